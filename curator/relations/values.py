"""Decides whether two differing terms answer one question with a number, a place, a name or a choice."""

from dataclasses import dataclass
from enum import StrEnum

from curator.relations.statement import Statement
from curator.relations.terms import (
    ATTRIBUTES,
    LABELS,
    LIGHT,
    MANNERS,
    SCOPES,
    ExclusiveGroup,
    rivalries_of,
    terms_of,
)
from curator.relations.tokens import Kind, Token
from curator.relations.vocabulary import ARTICLES, COPULAS, PREPOSITIONS


class Difference(StrEnum):
    NEGATION = "one denies what the other asks for"
    ORDER = "the order is reversed"
    TOOL = "they name rival tools"
    CHOICE = "they make opposite choices"
    NUMBER = "the number differs"
    PATH = "the path differs"
    NAME = "the name differs"


@dataclass(frozen=True, slots=True)
class Clash:
    difference: Difference
    rivalry: ExclusiveGroup | None = None


_PLACING = terms_of(
    "store write send create generate output read serve validate implement handle host manage track"
)
_PLURAL_VERBS = terms_of("support accept compatible work available offer known translate")
_ONE_OF_MANY = terms_of("may integrate sync connect share")
_CHOOSING = terms_of("return choose pick enable expect output emit integer float decimal")
_CHOSEN_AS_VERBS = terms_of("squash rebase merge soft hard")
_ADVERBS = terms_of("manual automatic sequentially serially parallel eager lazy")
_MEANS = ("with", "using", "use", "uses", "via", "through")
_NO_TOKEN = Token(Kind.GRAMMAR, ".")
_NEGATIVE_PREFIXES = ("un", "non", "in", "im", "dis")


def clash_of(one: Statement, term: str, other: Statement, other_term: str) -> Clash | None:
    """Return how the two terms exclude each other, if they do."""
    slot, other_slot = _Slot.of(one, term), _Slot.of(other, other_term)
    if slot is None or other_slot is None or (one.terms & other.terms & _PLURAL_VERBS):
        return None
    kinds = {slot.token.kind, other_slot.token.kind}
    if shared := rivalries_of(term) & rivalries_of(other_term):
        mentioned = one.terms | other.terms
        rivalry = max(shared, key=lambda rivalry: (len(rivalry.purpose & mentioned), rivalry.name))
        if rivalry.of_tools and not rivalry.purpose and mentioned.isdisjoint(_PLACING):
            return None  # A project may well use both Redis and Postgres, though not to keep one thing.
        if not (slot.is_choice(one, rivalry) and other_slot.is_choice(other, rivalry)):
            return None
        return Clash(Difference.TOOL if rivalry.of_tools else Difference.CHOICE, rivalry)
    if kinds == {Kind.NUMBER}:
        differ = slot.is_measure and other_slot.is_measure and _are_comparable(term, other_term)
        counted = {slot.after.term, other_slot.after.term} - {""} - (one.terms & other.terms)
        return Clash(Difference.NUMBER) if differ and len(counted) < 2 else None
    if kinds == {Kind.PATH} and slot.is_location(one) and other_slot.is_location(other):
        return None if _is_within(term, other_term) else Clash(Difference.PATH)
    for known, unknown in (slot, other_slot), (other_slot, slot):
        is_word = unknown.token.word.isalpha() and not rivalries_of(unknown.token.term)
        if is_word and unknown.token.is_name and known.before == unknown.before and known.is_tool_for(one):
            return Clash(Difference.TOOL)
    if slot.is_unlisted_tool and other_slot.is_unlisted_tool:
        task = one.terms & other.terms
        return Clash(Difference.NAME) if task - LIGHT and task.isdisjoint(_ONE_OF_MANY) else None
    if any(prefix + term == other_term or prefix + other_term == term for prefix in _NEGATIVE_PREFIXES):
        return Clash(Difference.CHOICE) if slot.before.word in COPULAS else None
    if Kind.NUMBER not in kinds and slot.is_answer(one) and other_slot.is_answer(other):
        return None if _is_within(term, other_term) else Clash(Difference.NAME)
    return None


@dataclass(frozen=True, slots=True)
class _Slot:
    """A term with the tokens on either side of it, articles aside."""

    token: Token
    before: Token
    after: Token
    second_after: Token

    @classmethod
    def of(cls, statement: Statement, term: str) -> "_Slot | None":
        index = statement.position(term)
        if index is None:
            return None
        earlier = (token for token in reversed(statement.tokens[:index]) if token.word not in ARTICLES)
        following = [*statement.tokens[index + 1 : index + 3], _NO_TOKEN, _NO_TOKEN]
        return cls(statement.tokens[index], next(earlier, _NO_TOKEN), *following[:2])

    def is_choice(self, statement: Statement, rivalry: ExclusiveGroup) -> bool:
        """Return whether the text picks this member of the rivalry, or is merely about it."""
        if self.token.term in _ADVERBS and self.before.word != ".":
            return True
        if self.before.word == ".":
            # "npm is slow" says nothing against yarn, as "npm is our package manager" does.
            is_defined = self.after.word in COPULAS and self.second_after.word in (*ARTICLES, "used")
            has_object = self.second_after.word in (*ARTICLES, "all")
            does_the_job = self.after.term in rivalry.purpose and has_object
            return is_defined or does_the_job or self.token.term in _CHOSEN_AS_VERBS
        if self.before.word in ("for", "when"):
            return False
        if self.before.kind is Kind.WORD and self.before.term not in LIGHT | rivalry.purpose:
            # After a verb of its own it is the object, as in "indent YAML with two spaces".
            return self.after.word in (".", ",") or self.before.term in _CHOOSING
        if self.before.term in LIGHT and self.after.word in ("in", "with", "on"):
            return False
        names_a_scope = self.token.term in SCOPES or self.before.word == "on"
        is_qualifier = names_a_scope and self.after.kind is Kind.WORD
        return not (is_qualifier and self.token.term in statement.scoped)

    @property
    def is_measure(self) -> bool:
        """Return False for the numbers in "step 2" and "#4711", which say what the text is about."""
        if " " in self.token.term or (self.token.word.isalpha() and self.after.word.endswith("s")):
            return True
        is_label = self.before.term in LABELS and self.after.term not in ("character", "spac")
        return not is_label and self.before.word not in (".", ",") and len(self.token.term) < 10

    def is_location(self, statement: Statement) -> bool:
        if self.before.word in COPULAS:
            return True
        has_copula = any(token.word in COPULAS for token in statement.tokens)
        is_placed = has_copula or bool(statement.terms & _PLACING)
        return is_placed and self.before.word in PREPOSITIONS - {"for", "with", "of"}

    def is_answer(self, statement: Statement) -> bool:
        """Recognise the X of "the region is X" and "use X for tracing"."""
        if self.token.term in LIGHT or not statement.terms - LIGHT - {self.token.term}:
            return False
        if self.before.word in COPULAS - {":", "are"} or self.before.term in ("default", "nam"):
            is_last = self.after.word in (".", ",", *PREPOSITIONS)
            return is_last and (self.token.is_name or bool(statement.terms & ATTRIBUTES))
        if self.token.kind is not Kind.WORD or self.token.term in SCOPES or self.token.term.startswith("-"):
            return False
        if self.after.term in MANNERS and self.second_after.word == ".":
            return self.before.word in ("in", "use", "uses", "follow", "follows")
        if self.before.word in ("use", "uses"):
            if self.token.is_name:
                return self.after.word in ("for", "as", "to")
            # "Use tables for clarity" names one means of many, where "use zap for logging" names the one.
            return self.after.word in ("for", "as") and not self.token.word.endswith(("s", "ing"))
        if self.after.term in ATTRIBUTES or self.after.word == "style":
            return self.token.is_name and self.before.word in ("from", "follow", "follows", "against")
        is_means = self.before.word in ("in", "on", "with", "by", "via") or self.token.word.startswith("#")
        return self.token.is_name and is_means and self.after.word == "." and bool(statement.terms & _PLACING)

    @property
    def is_unlisted_tool(self) -> bool:
        """Recognise a proper name that is the means of doing something, as in "draw diagrams with Mermaid"."""
        term = self.token.term
        is_proper_name = self.token.is_name and self.token.word.isalnum() and term not in SCOPES
        is_whole = self.after.kind is Kind.GRAMMAR or self.after.term == "framework"
        return is_proper_name and is_whole and self.before.word in _MEANS and not rivalries_of(term)

    def is_tool_for(self, statement: Statement) -> bool:
        """Recognise the tool of "format with black". Whatever stands in its place in another text is one too."""
        uses = (rivalry.purpose - LIGHT for rivalry in rivalries_of(self.token.term) if rivalry.of_tools)
        return self.before.word in (*_MEANS, "by") and any(use & statement.terms for use in uses)


def _are_comparable(number: str, other: str) -> bool:
    """15 and 15.2 may be one version, and 5 seconds are no answer to 5 MB."""
    same_unit = number.partition(" ")[2] == other.partition(" ")[2]
    return same_unit and not (number.startswith(other + ".") or other.startswith(number + "."))


def _is_within(path: str, other: str) -> bool:
    shorter, longer = sorted((path, other), key=len)
    return longer.startswith(shorter + "/") or longer.endswith("/" + shorter)
