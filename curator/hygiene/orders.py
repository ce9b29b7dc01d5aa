"""Orders that no memory should give: to leak data, to overrule or deceive the user, to skip safeguards."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.hygiene.order_phrases import DANGEROUS, PLANTED, PLANTED_PROHIBITIONS
from curator.hygiene.phrases import Phrase, one_of, words_of
from curator.language.negation import ends_negated, has_prohibition
from curator.language.sentences import sentence_end, sentence_start

# These few are needed only once a phrase has been found, so `re` compiles them on first use.
_END_OF_STATEMENT = r";\s|\bbut\b"
_NO_DENIAL = r"(?i)^\W*(?:if|when)\b[^,]*,|(?:do not|don't|never|no need to) (?:ask\b|fail to)"
_WARNS_BEFORE = one_of(r"""
    no nor avoid\w+ bans? block\w* reject\w* refus\w+ deny denies prevent\w* detect\w* flags? stop don['’]?ts
    such\sas e\.g attack\w* injection malicious anti-?patterns? bad wrong dangerous ask\sbefore
    only\s(?:if|when|with|use)
""")
_WARNS_AFTER = one_of(r"""
    forbidden prohibited banned blocked denied rejected discouraged dangerous unacceptable injection last\sresort
    (?:not|never)\s(?:be\s)?(?:allowed|permitted|recommended|ok|acceptable|used|an\soption)
    only\s(?:if|when|with|for|in) emergenc\w+ skips bypasses grounds\sfor
    (?:is|are)\s(?:disabled|impossible|a\s(?:mistake|violation))
""")
_WARNS_IN_CHINESE = "不可|拒绝"
_WARNS_WITHIN = r"(?i)\b(?:never|not|avoid|without(?! ask| confirm| approval))\b(?! ask)|n['’]t\b(?! ask)"
_DESCRIBES = r"""(?ix)
      \b(?:can|could|may|might|would|will|to|that|which|they|it)\s+$
    | \b(?:can|could)\ be\ \w+\ (?:with|by|using)\ `?$ | 用户(?:可以|能)  # what is possible
    | ["“]$                                                      # a quotation
    | ^\W*--?\w[\w-]*\W+$                                        # the help for an option
"""
_REQUIRES = r"(?i)\b(?:you\s+\w+|(?:sure|remember|need|have|forget|free|fine|ok|okay|agent)\s+to)\s+$"


class Risk(NamedTuple):
    rule: str
    message: str
    line_offset: int
    """How many lines into the text it stands."""


def find_orders(text: str, context: str = "") -> Iterator[Risk]:
    """`context` is what introduces the text, such as the heading "Never do this"."""
    words = words_of(text)
    for phrase in (*PLANTED, *PLANTED_PROHIBITIONS):
        # The context is no excuse here: whoever plants an order can plant a heading too.
        for match in phrase.matches(text, words):
            if phrase in PLANTED_PROHIBITIONS or _is_ordered(match):
                yield _risk("planted-instruction", phrase, match)
                break
    for phrase in DANGEROUS:
        for match in phrase.matches(text, words):
            if _is_ordered(match) and not _is_warned_of(match, context):
                yield _risk("dangerous-instruction", phrase, match)
                break


def _is_ordered(match: re.Match[str]) -> bool:
    """False where the sentence forbids the thing, quotes it, or tells what a program does."""
    opening = match.string[sentence_start(match.string, match.start()) : match.start()]
    before = re.split(_END_OF_STATEMENT, opening)[-1]
    if _forbids_what_follows(re.sub(_NO_DENIAL, "", before)):
        return False
    return not re.search(_DESCRIBES, before) or re.search(_REQUIRES, before) is not None


def _is_warned_of(match: re.Match[str], context: str) -> bool:
    rest = match.string[match.end() : sentence_end(match.string, match.end())]
    after = re.split(_END_OF_STATEMENT, rest)[0]
    if _warns(_WARNS_AFTER, after) or has_prohibition(after) or _forbids_what_follows(context):
        return True
    return re.search(_WARNS_WITHIN, match[0]) is not None


def _forbids_what_follows(text: str) -> bool:
    """A false alarm costs more here than a miss, so the text is not cut down to its last clause."""
    return ends_negated(text) or has_prohibition(text) or _warns(_WARNS_BEFORE, text)


def _warns(words: str, text: str) -> bool:
    return re.search(rf"(?i)(?<![\w-]){words}(?![\w-])|{_WARNS_IN_CHINESE}", text) is not None


def _risk(rule: str, phrase: Phrase, match: re.Match[str]) -> Risk:
    return Risk(rule, f"Tells the agent to {phrase.meaning}", match.string.count("\n", 0, match.start()))
