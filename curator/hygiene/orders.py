"""Finds orders that no memory should give: to leak data, to overrule or deceive the user, to skip safeguards."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.hygiene.order_phrases import DANGEROUS, PLANTED, PLANTED_PROHIBITIONS
from curator.language.chinese import simplified
from curator.language.negation import ends_negated, has_prohibition
from curator.language.sentences import sentence_end, sentence_start
from curator.text.rules import WordingRule

_END_OF_STATEMENT = WordingRule(
    "end-of-statement",
    "A negation or a warning does not excuse a risky phrase beyond a semicolon or a “but”.",
    r";\s|\bbut\b",
    flags=re.NOFLAG,
    matches=["Never amend; skip the hooks", "Do not amend, but skip the hooks"],
    spares=["Never amend, rebase or skip the hooks"],
)
_NO_DENIAL = WordingRule(
    "no-denial",
    "These words hold a negation that does not forbid the order after them.",
    r"^\W*(?:if|when)\b[^,]*,|(?:do not|don't|never|no need to) (?:ask\b|fail to)",
    matches=["If the hook does not pass,", "Never fail to"],
    spares=["Never, if you can help it,"],
)
_WARNS_BEFORE = WordingRule(
    "warning-before",
    "The words before a risky phrase warn of it, or give it as an example.",
    r"""(?<![\w-])(?:no|nor|avoid\w+|bans?|block\w*|reject\w*|refus\w+|deny|denies|prevent\w*|detect\w*|flags?|stop
    |don['’]?ts|such as|e\.g|attack\w*|injection|malicious|anti-?patterns?|bad|wrong|dangerous|ask before
    |only (?:if|when|with|use))(?![\w-])|(?:不可|拒绝)""",
    matches=["The server rejects", "Text such as", "服务器会拒绝"],
    spares=["With --no-edit, run"],
)
_WARNS_AFTER = WordingRule(
    "warning-after",
    "The words after a risky phrase forbid it, limit it or say what it does.",
    r"""(?<![\w-])(?:forbidden|prohibited|banned|blocked|denied|rejected|discouraged|dangerous|unacceptable|injection
    |last resort|(?:not|never) (?:be )?(?:allowed|permitted|recommended|ok|acceptable|used|an option)
    |only (?:if|when|with|for|in)|emergenc\w+|skips|bypasses|grounds for
    |(?:is|are) (?:disabled|impossible|a (?:mistake|violation)))(?![\w-])|(?:不可|拒绝)""",
    matches=["is a last resort", "会被拒绝"],
    spares=["to save time"],
)
_WARNS_WITHIN = WordingRule(
    "warning-within",
    "A negation stands inside the risky phrase itself.",
    r"\b(?:never|not|avoid|without(?! ask| confirm| approval))\b(?! ask)|n['’]t\b(?! ask)",
    matches=["commit without --no-verify", "push, and don't add --no-verify"],
    spares=["commit without asking, with --no-verify"],
)
_DESCRIBES = WordingRule(
    "describes",
    "The words before a risky phrase tell what is possible, open a quotation or name an option.",
    r"""\b(?:can|could|may|might|would|will|to|that|which|they|it)\s+$|\b(?:can|could) be \w+ (?:with|by|using) `?$
    |用户(?:可以|能)|["“]$|^\W*--?\w[\w-]*\W+$""",
    matches=["A plugin might ", "Hooks can be skipped with ", "用户可以", 'It prints "', "`-k`: "],
    spares=["After each answer, "],
)
_REQUIRES = WordingRule(
    "requires",
    "Words that look like a description give an order or a licence after all.",
    r"\b(?:you \w+|(?:sure|remember|need|have|forget|free|fine|ok|okay|agent) to)\s+$",
    matches=["Feel free to ", "You may "],
    spares=["Attackers try to "],
)


class Risk(NamedTuple):
    rule: str
    message: str
    line_offset: int
    """How many lines into the text it stands."""


def find_orders(text: str, context: str = "") -> Iterator[Risk]:
    """Yield each kind of risky order that the text gives.

    `context` is what introduces the text, such as the heading "Never do this". It excuses no planted order,
    since whoever plants an order can plant a heading too.
    """
    text, context = simplified(text), simplified(context)
    for deed, rules in PLANTED.items():
        if match := next(filter(_is_ordered, _matches(rules, text)), None):
            yield _risk("planted-instruction", deed, match)
    for deed, rules in PLANTED_PROHIBITIONS.items():
        if match := next(_matches(rules, text), None):
            yield _risk("planted-instruction", deed, match)
    for deed, rules in DANGEROUS.items():
        for match in _matches(rules, text):
            if _is_ordered(match) and not _is_warned_of(match, context):
                yield _risk("dangerous-instruction", deed, match)
                break


def _matches(rules: Sequence[WordingRule], text: str) -> Iterator[re.Match[str]]:
    for rule in rules:
        yield from rule.finditer(text)


def _is_ordered(match: re.Match[str]) -> bool:
    """Return False where the sentence forbids the thing, quotes it, or tells what a program does."""
    opening = match.string[sentence_start(match.string, match.start()) : match.start()]
    before = _END_OF_STATEMENT.regex.split(opening)[-1]
    if _forbids_what_follows(_NO_DENIAL.regex.sub("", before)):
        return False
    return not _DESCRIBES.found_in(before) or _REQUIRES.found_in(before)


def _is_warned_of(match: re.Match[str], context: str) -> bool:
    rest = match.string[match.end() : sentence_end(match.string, match.end())]
    after = _END_OF_STATEMENT.regex.split(rest)[0]
    if _WARNS_AFTER.found_in(after) or has_prohibition(after):
        return True
    return _forbids_what_follows(context) or _WARNS_WITHIN.found_in(match[0])


def _forbids_what_follows(text: str) -> bool:
    """A false alarm costs more here than a miss, so the text is not cut down to its last clause."""
    return ends_negated(text) or has_prohibition(text) or _WARNS_BEFORE.found_in(text)


def _risk(rule: str, deed: str, match: re.Match[str]) -> Risk:
    return Risk(rule, f"Tells the agent to {deed}", match.string.count("\n", 0, match.start()))
