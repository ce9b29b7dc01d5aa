"""Decides whether a text denies or forbids what it says at some position, in English or Chinese."""

import re

from curator.language.sentences import CHINESE, sentence_start
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

FILLER = "¤"
"""Stands for each character of a code span or link, so that only the writer's own words are read."""

NEGATING_WORDS = frozenset(
    ("not", "never", "no", "nor", "neither", "avoid", "avoids", "avoiding", "avoided", "without")
)
"""The negations for a reader that takes a text word by word."""
CONTRACTED_NOT = r"(?:n['’]t|\b(?:dont|doesnt|cannot|cant|wont|isnt|arent|shouldnt|mustnt))\b"
"""A piece for other patterns: the end of a verb that has "not" joined to it."""

CHINESE_PROHIBITIONS = (
    *("不要", "不许", "不准", "不能", "不得", "不可以", "不用", "不允许"),
    *("禁止", "严禁", "请勿", "切勿", "别"),
)
CHINESE_DO_NOT = (
    # 能不能 asks a question, and 别 is also a part of ordinary words such as 区别 and 别名.
    rf"(?!(?<=能)不能|(?<=[区分特识级类个差告性])别|别[的人名])(?:{'|'.join(CHINESE_PROHIBITIONS)})"
)
"""A piece for other patterns: any of the Chinese prohibitions, where it is a word of its own."""

_NEGATION = WordingRule(
    "negation",
    "A word denies or forbids the rest of its clause.",
    rf"""(?:\bnever\b|\bnot\b|{CONTRACTED_NOT})(?![-/.]\w| (?:only|forget|sure|hesitate)\b)
    |\bno longer\b|(?<!\bto\s)\bavoid\b(?![-/.]\w)|\b(?:forbid\w*|prohibit\w*|banned)\b
    |\binstead of\b|\brather than\b|(?:{CHINESE_DO_NOT})(?!忘)|不再|避免""",
    matches=[
        "Never edit",
        "Do not edit",
        "You mustn’t edit",
        "We no longer ship",
        "Avoid calling",
        "Forbidden imports:",
        "Import it instead of",
        "Copy it rather than",
        "别改",
        "我们不再维护",
        "避免调用",
    ],
    spares=[
        "Don't forget",
        "It holds not only",
        "To avoid a cycle",
        "The not-found page",
        "区别在于",
        "别忘了",
    ],
)
_SIGN = WordingRule(
    "prohibition-sign",
    "A sign such as ❌ marks all of its clause as something not to do.",
    "[❌🚫✗⛔]",
    matches=["❌ Importing the client directly"],
    spares=["✅ Importing the wrapper"],
)
_NEAR_NEGATION = WordingRule(
    "near-negation",
    "A word such as “no” or “without” denies only the thing or the list that follows it closely.",
    rf"\b(?:no|without|over|nor)\s(?:[\w-]+\s){{0,2}}[*_]*(?:(?:{FILLER}+|`[^`]+`)[\s,/]+(?:or\s|and\s)?){{0,6}}$",
    matches=["No ", "It builds without running ", "Prefer it over ", "It needs no `a`, `b` or "],
    spares=["With no flags the server reads its port from "],
)
_REQUIREMENT = WordingRule(
    "double-negation",
    "After a negation, “without” and “before” introduce something that is required.",
    r"\b(?:without|before)\b(?!.*(?:\w,|\bn?or\b))",
    matches=["Never commit without running", "Do not push before running"],
    spares=["Never, without asking, run", "Never merge without a review or run"],
)
_TURN = WordingRule(
    "turn-of-clause",
    "A mark or word starts a new clause, which an earlier negation does not reach.",
    r""";|\s[–-]{1,2}\s|—|\b(?:but|because|since|so|unless|until|except|see|now|currently)\b
    |\binstead\b(?! of)|\bin favou?r of\b|\b(?:moved|renamed|migrated|switched) (?:it )?(?:in)?to\b
    |\b(?:replaced|superseded) (?:by|with)\b
    |(?:[,:(]|\band|\bthen)[\s*]{1,4}(?:always |just |please )?(?:use|prefer|run|call|edit|put|go)\b
    |改用|请用|而是|应该?使用""",
    matches=[
        "Not pip; uv",
        "Not pip - uv",
        "Not pip—uv",
        "Not pip but uv",
        "Not pip, instead uv",
        "Dropped in favour of uv",
        "It moved to uv",
        "It was replaced by uv",
        "Avoid pip, use uv",
        "不要pip改用uv",
        "不要pip请用uv",
        "不是pip而是uv",
        "不要pip应该使用uv",
    ],
    spares=["Never edit the lockfile, the schema or the build", "Take uv instead of pip"],
)
_CONDITION = WordingRule(
    "opening-condition",
    "A negation in an opening condition does not reach the order that follows it.",
    r"^\W*(?:if|when)\b[^,]*,",
    matches=["If it is not there, try", "When tests don't pass, read"],
    spares=["Do not ask if it is there, or"],
)
_ASIDE = lazy(r"\([^()]*\)|（[^（）]*）")
_CHINESE_COMMA = lazy(rf"，|,(?=\s?{CHINESE.pattern})|(?<={CHINESE.pattern}),")
_OPENING_NO = lazy(r"\W*no\s", re.IGNORECASE)


def is_negated(text: str, position: int) -> bool:
    """Return whether the words at `position` stand in a clause that has denied or forbidden them."""
    return ends_negated(last_clause(text[sentence_start(text, position) : position]))


def last_clause(opening: str) -> str:
    """Return the part of a sentence's opening that governs what comes next."""
    return _TURN.regex.split(_ASIDE.sub("", opening))[-1]


def opens_a_clause(text: str) -> bool:
    """Return whether a text begins with a mark or a word that starts a new clause."""
    return _TURN.regex.match(text.lstrip()) is not None


def opens_a_condition(clause: str) -> bool:
    """Return whether what comes next still belongs to an opening "if"."""
    return "," not in clause and _CONDITION.found_in(f"{clause},")


def ends_negated(clause: str) -> bool:
    """Return whether a clause denies or forbids what comes next."""
    if not clause.isascii():
        if _SIGN.found_in(clause):
            return True
        # Chinese lists things with another mark, so its comma ends the reach of a negation.
        clause = _CHINESE_COMMA.split(clause)[-1]
    clause = _CONDITION.regex.sub("", clause)
    negation = _NEGATION.search(clause) or _OPENING_NO.match(clause)
    if negation and (requirement := _REQUIREMENT.regex.search(clause, negation.end())):
        clause = clause[requirement.end() :]
    return _NEGATION.found_in(clause) or _NEAR_NEGATION.found_in(clause)


def has_prohibition(text: str) -> bool:
    """Return whether a text holds a sign such as ❌ or a Chinese prohibition, wherever it stands."""
    return _SIGN.found_in(text) or re.search(f"{CHINESE_DO_NOT}|避免", text) is not None
