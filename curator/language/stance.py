"""Decides whether a clause asserts what it mentions, or forbids it, recalls it or makes it up.

The functions take an outline: a text whose code spans and link targets are filled with FILLER, so that only
the writer's own words and punctuation are read.
"""

from enum import StrEnum
from functools import lru_cache

from curator.language import stance_rules as rules
from curator.language.negation import FILLER as FILLER
from curator.language.negation import ends_negated, last_clause, opens_a_clause, opens_a_condition
from curator.language.sentences import REACH, sentence_end, sentence_start

_CELL_BORDER = " | "
_NEARBY = 60
_LONGEST_LABEL = 40
"""A shorter paragraph or bullet, such as "**Deprecated:**", may do the work of a heading."""


class Stance(StrEnum):
    """What the words around a reference make of it, from the strongest stance to the weakest."""

    STATES = "states"
    EXAMPLE = "example"
    """It may be made up, so only history can show it to be stale."""
    MAKES = "makes"
    """It is to be created or generated, or is found at run time, so it need not be there."""
    DENIES = "denies"
    """The text says that it is not there, as in "there is no X"."""
    NONE = "none"
    """The text forbids it, recalls it from the past, or is about another repository."""


_WEAKNESS = {stance: rank for rank, stance in enumerate(Stance)}


def stance_at(outline: str, start: int, end: int) -> Stance:
    """Return the stance on the reference that stands at `outline[start:end]`."""
    opening = sentence_before(outline, start)
    clause = last_clause(opening)
    rest = sentence_after(outline, end)
    if rules.DENIAL.found_in(clause[-40:]) and rules.WHOLE_DENIAL.regex.match(rest):
        return Stance.DENIES
    if _is_said_not_to_exist(clause, rest):
        return Stance.DENIES
    if ends_negated(clause) or rules.PAST.found_in(clause) or rules.GONE.regex.match(rest):
        return Stance.NONE
    if rules.ELSEWHERE.found_in(f"{opening}{FILLER}{rest}") or _is_owned_by_a_repository(outline, start):
        return Stance.NONE
    if rules.MAKES.found_in(clause) or _is_said_to_be_made(rest):
        return Stance.MAKES
    if rules.EXAMPLE.found_in(opening):
        return Stance.EXAMPLE
    return Stance.STATES


@lru_cache(maxsize=512)
def stance_under(introduction: str, *, is_heading: bool) -> Stance:
    """Return what a heading, a parent bullet or a leading paragraph makes of everything below it."""
    text = introduction.rstrip("*_ ")
    is_label = is_heading or len(text) < _LONGEST_LABEL
    if is_label and rules.PAST_HEADING.found_in(text):
        return Stance.NONE
    if is_heading and rules.EXAMPLE_HEADING.found_in(text):
        return Stance.EXAMPLE
    if is_heading or not text.endswith((":", "：")):
        return Stance.STATES
    stance = stance_at(text, len(text), len(text))
    return Stance.NONE if stance is Stance.DENIES else stance


def weaker(one: Stance, other: Stance) -> Stance:
    return one if _WEAKNESS[one] >= _WEAKNESS[other] else other


def is_placeholder(name: str) -> bool:
    """Return whether a name is made up, as `path/to/file.py`, `my_tool` and `XxxError` are."""
    return rules.PLACEHOLDER.found_in(name)


def sentence_before(outline: str, start: int) -> str:
    """Return the sentence up to `start`. In a table, each cell stands alone."""
    return outline[sentence_start(outline, start) : start].rpartition(_CELL_BORDER)[2]


def sentence_after(outline: str, end: int) -> str:
    """Return the sentence from `end` on. In a table, each cell stands alone."""
    return outline[end : sentence_end(outline, end)].partition(_CELL_BORDER)[0]


def _is_said_not_to_exist(clause: str, rest: str) -> bool:
    """Where the sentence goes on, the reference must be its subject, and the denial a whole clause."""
    denial = rules.DENIED_AFTER.regex.match(rest)
    if denial is None or opens_a_condition(clause):
        return False
    tail = rest[denial.end() :]
    if not any(map(str.isalnum, tail)) and FILLER not in tail:
        return True
    is_subject = len(clause.rpartition(":")[2].strip("*_ ").split()) <= 1
    is_whole = denial["yet"] or rules.WHOLE_DENIAL.regex.match(tail) or opens_a_clause(tail)
    return is_subject and bool(is_whole)


def _is_said_to_be_made(rest: str) -> bool:
    """Only a word that follows the reference closely, on its own line, is about that reference."""
    found = rules.MADE_AFTER.search(rest.partition("\n")[0])
    return found is not None and found.start() <= _NEARBY


def _is_owned_by_a_repository(outline: str, start: int) -> bool:
    """Recognise wording such as "Invoices come from the billing repo. Run billing's `build`"."""
    owner = rules.OWNER.search(outline[max(0, start - _NEARBY) : start])
    return owner is not None and f"{owner[1]} repo" in outline[max(0, start - 4 * REACH) : start]
