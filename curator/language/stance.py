"""Whether a clause asserts what it mentions, or forbids it, recalls it or makes it up.

Every function takes an outline: a text whose code spans and link targets are filled with FILLER, so
that only the writer's own words and punctuation are read.
"""

import re
from enum import StrEnum
from functools import lru_cache

from curator.language.negation import FILLER as FILLER
from curator.language.negation import ends_negated, last_clause
from curator.language.sentences import REACH, sentence_end, sentence_start
from curator.text.patterns import lazy


class Stance(StrEnum):
    """What the words around a reference make of it."""

    STATES = "states"
    EXAMPLE = "example"
    """It may be made up, so only history can show it to be stale."""
    MAKES = "makes"
    """Something to be created or generated, or found at run time: it need not be there."""
    DENIES = "denies"
    """As in "there is no X"."""
    NONE = "none"
    """A prohibition, a piece of history, or about another repository."""


def _words(pattern: str) -> re.Pattern[str]:
    return lazy(pattern, re.IGNORECASE | re.VERBOSE)


_NOT_ASSERTED = _words(
    r"""\b(?:unlike
        |former(?:ly)?|previously|originally|historically|used\sto\s(?:be|live|have)|old|legacy
        |obsolete|retired|deprecated|removed|deleted|dropped|replac(?:es|ed|ing)|supersed(?:es|ed)
        |(?:was|were)(?=\W*$|\s(?:in|at|called|named|located)\b)|renamed|removal\sof|removing|predecessor|wrong|bad
        |git\shistory|(?:commit|tag|revision|release)s?\s(?:that|which)\s(?:still\s)?(?:contain\w*|ha[sd]|have)
        |(?:extracted|moved|migrat\w+|ported|split|switched|derived|adapted|copied)
         \s(?:\w+\s){0,2}(?:from|out\sof)
        )\b(?![-/.]\w)
    | 已删除|已移除|废弃|旧的|原来|以前"""
)
_MORE_REFERENCES = r"(?:[\s,/+*_)\]]|¤|\band\b|\bor\b){0,200}+"
_GONE = _words(
    _MORE_REFERENCES
    + r"""(?:[\w-]+\s){0,3}?
    (?: (?:is|are|was|were|ha(?:s|ve)\sbeen|got)\s(?:\w+ly\s|now\s|all\s|both\s|since\s)?[*_]*
        (?:gone|removed|deleted|deprecated|dropped|retired|renamed|moved|replaced|superseded|merged|split
          |folded|obsolete|legacy|dead|banned|forbidden|not\s(?:used|supported|allowed))
      | no\slonger | used\sto\s(?:be|live|have) | do(?:es)?(?:\snot|n['’]t)\sexist | became | moved\sto )\b
    | """
    + _MORE_REFERENCES
    + r"""(?:[(:—–|-]\s?[*_]*(?:now\s)?
        (?:removed|deleted|deprecated|legacy|old|gone|obsolete|retired|renamed|replaced|no\slonger)\b
      | 已(?:被|经)?(?:删除|移除|废弃))"""
)
_DENIAL = _words(
    r"""(?:\bthere(?:\sis|\sare|['’]s)\s(?:currently\s|still\s)?no|\b(?:we|project|repo\w*)\sha(?:ve|s)\sno
    |没有|不存在)\s?[*_]*$"""
)
_DENIED_AFTER = _words(r"\s?(?:does(?:\snot|n['’]t)\sexist|is\snot\s(?:yet\s)?implemented)(?:\syet)?\W*$")
_WHOLE_DENIAL = _words(
    r"[*_]*(?:\s(?:yet|file|folder|directory|function|class|module|here|any\w+))*\s*(?:[.;,:—–(-]|$|in\sth\w+\s(?:repo|project|code))"
)
_EXAMPLE = _words(
    r"""\be\.?g\b | \b(?:examples?|for\sinstance|such\sas|like|say|suppose|imagine|patterns?
        |prefix\w*|suffix\w*|if|might|could|would|may)\b | ¤\sor\s$ | 例如|比如"""
)
_MAKES = _words(
    r"""\b(?:creat\w+|generat\w+|produc\w+|outputs?|writ(?:es|ten)|write\s(?:\w+\s){0,4}to|emit\w*|sav(?:e|es|ed)
        |stored|stores|cach\w+|download\w*|install(?:s|ed)|new|copy|optional\w*|\w*ignored?|exclud\w+|untracked
        |defaults\sto|temporary|runtime|planned|future|will|todo|user['’]?s?|your|reads|loads|looks\sfor|discover\w*
        |artifacts?|scaffold\w*|add\san?|naming|named|(?:pascal|camel|kebab|snake)[-_]?case)\b(?![-/.]\w)
    | ^[\s*_-]*(?:name\s[a-z]|add\s$) | 生成|创建"""
)
_MADE_AFTER = _words(
    r".{0,60}?\b(?:generated|created|(?:git-?)?ignored|untracked|optional|not\s(?:committed|tracked|checked)"
    r"|(?:if|when)\s(?:it\s|they\s)?(?:an?|exists?|present|any|available|needed)|planned|future|todo|at\sruntime|output)\b"
)
_ELSEWHERE = _words(
    r"""\b(?:in|from|of|see)\s(?:the|an?)\s
        (?!(?:same|current|whole|entire|main|root|git|local|this)\s)[\w¤./*-]{1,80}\s(?:repo|repository)\b(?!\sroot)
    | \b(?:another|separate|other|external|sibling|upstream)\s(?:repo|repository|project)\b"""
)
_OWNER = lazy(r"([\w-]+)['’]s\s$")
_PAST_HEADING = _words(
    r"""^\W*(?:deprecated|removed|legacy|old|obsolete|retired|before|bad|wrong|incorrect|don['’]?ts?|do\snot|never
        |avoid|forbidden|anti-?patterns?|history|changelog|completed)\b(?!\s(?:\w+ing|you|and\sdo|a\b|each|every|commit|push))
    | \b(?:change\s?log|release\snotes|migration\s(?:history|notes)|recent\s(?:changes|updates)
        |what\snot\sto|historical|no\slonger\s(?:present|used|exists?|supported))\b"""
)
_PLACEHOLDER = lazy(
    r"""(?:^|[^A-Za-z])(?i:foo|bar|baz|qux|xxx+|xyz|yyyy\w*|nnn+|my|your|some|path/to)(?![a-z])
    | [a-z](?:Foo|Xxx|Xyz|Your)(?![a-z]) | (?:^|/)[Tt]est_?(?:[Nn]ame|[Ff]unction|[Ff]ile|[Ss]omething)\b
    | ^(?:file|filename|script|example)\.\w+$""",
    re.VERBOSE,
)


def stance_at(outline: str, start: int, end: int) -> Stance:
    """Of the reference that stands at `outline[start:end]`."""
    sentence = sentence_before(outline, start)
    clause = last_clause(sentence)
    rest = sentence_after(outline, end)
    if (_DENIAL.search(clause[-40:]) and _WHOLE_DENIAL.match(rest)) or _DENIED_AFTER.match(rest):
        return Stance.DENIES
    if (
        ends_negated(clause)
        or _NOT_ASSERTED.search(clause)
        or _GONE.match(rest)
        or _ELSEWHERE.search(f"{sentence}{FILLER}{rest}")
    ):
        return Stance.NONE
    if _belongs_to_another_repository(outline, start, clause):
        return Stance.NONE
    if _MAKES.search(clause) or _MADE_AFTER.match(rest):
        return Stance.MAKES
    return Stance.EXAMPLE if _EXAMPLE.search(sentence) else Stance.STATES


@lru_cache(maxsize=512)
def stance_under(introduction: str, *, is_heading: bool) -> Stance:
    """What a heading, or the outline of a parent bullet or leading paragraph, makes of all below it."""
    text = introduction.rstrip("*_ ")
    if is_heading or len(text) < 40:
        if _PAST_HEADING.search(text):
            return Stance.NONE
        if is_heading:
            return Stance.EXAMPLE if re.search(r"(?i)\b(?:example|template|naming)", text) else Stance.STATES
    if not text.endswith((":", "：")):
        return Stance.STATES
    stance = stance_at(text, len(text), len(text))
    return Stance.NONE if stance is Stance.DENIES else stance


def weaker(one: Stance, other: Stance) -> Stance:
    return max(one, other, key=list(Stance).index)


def is_placeholder(name: str) -> bool:
    """Such as `path/to/file.py`, `my_tool` and `XxxError`."""
    return _PLACEHOLDER.search(name) is not None


def sentence_before(outline: str, start: int) -> str:
    return outline[sentence_start(outline, start) : start].rpartition(" | ")[2]


def sentence_after(outline: str, end: int) -> str:
    return outline[end : sentence_end(outline, end)].partition(" | ")[0]


def _belongs_to_another_repository(outline: str, start: int, clause: str) -> bool:
    """As in "the web-app repo ... run web-app's `build`"."""
    owner = _OWNER.search(clause[-60:])
    return owner is not None and f"{owner[1]} repo" in outline[max(0, start - 4 * REACH) : start]
