"""Reduces words to terms, so that `Formatting`, `formats` and `formatter` are one."""

import re
from collections import defaultdict
from dataclasses import dataclass

from curator.language.tools import alternative_tools
from curator.relations import rivals, vocabulary

Terms = frozenset[str]

_SUFFIX = re.compile(
    r"""(?: (?<=..)(?:ies|ied) | (?<=..[^su])s | (?<=...)(?:ing|(?<!e)ed)
          | (?<=...at)ions? | (?<=...ic)al(?:ly)? )$""",
    re.VERBOSE,
)
_ENDING = re.compile(r"(?<=...)[ey]$|(?<=..([b-df-hj-km-rtv-z]))\1$")
"""This is the final vowel or doubled consonant that `make` and `stopp` have over `mak` and `stop`."""


def _stem(word: str) -> str:
    if not word.isalpha() or word == "named":
        return word
    if word.endswith("ings"):
        word = word[:-1]
    return _ENDING.sub("", _SUFFIX.sub("", word))


_BY_STEM = {_stem(word): meaning for word, meaning in vocabulary.SYNONYMS.items() if meaning.isalpha()}


def term_of(word: str) -> str:
    """Return the term for a word that is in lower case."""
    stem = _stem(vocabulary.SYNONYMS.get(word, word))
    return _stem(_BY_STEM[stem]) if stem in _BY_STEM else stem


def terms_of(words: str) -> frozenset[str]:
    return frozenset(map(term_of, words.split()))


LIGHT_VERBS = terms_of(vocabulary.LIGHT_VERBS)
LIGHT_NOUNS = terms_of(vocabulary.LIGHT_NOUNS)
LIGHT = LIGHT_VERBS | LIGHT_NOUNS | {"may", "atmost", "atleast", "optional"}
SCOPES = terms_of(vocabulary.SCOPE_WORDS)
REVERSING = terms_of(vocabulary.REVERSING_WORDS)
ATTRIBUTES = terms_of(vocabulary.ATTRIBUTES)
MANNERS = terms_of(vocabulary.MANNERS)
LABELS = terms_of(vocabulary.LABELS)
CONSENT = terms_of("ask approve permission")
UNPROMPTED = terms_of("automatic")
OPPOSED_VERBS = frozenset(map(terms_of, rivals.OPPOSED_VERBS.split(";")))


@dataclass(frozen=True, slots=True, eq=False)
class ExclusiveGroup:
    """Terms of which one excludes the others."""

    name: str
    purpose: frozenset[str]
    """What goes without saying once a member is named."""
    of_tools: bool = False
    two_sided: bool = False


def _groups_by_member() -> dict[str, frozenset[ExclusiveGroup]]:
    by_member: dict[str, set[ExclusiveGroup]] = defaultdict(set)

    def enter(purpose: list[str], members: list[str], **kind: bool) -> None:
        group = ExclusiveGroup("|".join(members), frozenset(map(term_of, purpose)), **kind)
        for member in members:
            by_member[term_of(member)].add(group)

    for purpose, tools in alternative_tools():
        enter(purpose, tools, of_tools=True)
    for line in rivals.CHOICES.strip().splitlines():
        subject, _, choices = line.partition(":")
        enter(subject.split(), choices.split())
    for pair in rivals.OPPOSITES.split(";"):
        enter([], pair.split(), two_sided=True)
    return {member: frozenset(found) for member, found in by_member.items()}


RIVALRIES = _groups_by_member()
"""This gives the groups to which each term belongs."""


def rivalries_of(term: str) -> frozenset[ExclusiveGroup]:
    return RIVALRIES.get(term, frozenset())


def tool_purposes(terms: Terms) -> Terms:
    """Return what the tools among these terms are for."""
    rivalries = (rivalry for term in terms for rivalry in rivalries_of(term) if rivalry.of_tools)
    return frozenset().union(*(rivalry.purpose for rivalry in rivalries))
