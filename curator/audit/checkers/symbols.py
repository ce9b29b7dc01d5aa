"""Functions, types and members that were removed, renamed, or moved out of the file named for them."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from curator.audit.checkers.symbol_guesses import never_defined
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, definition_of, mention_of
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import has_word, is_compound, lines_with, text_of
from curator.audit.model import BreakingChange, Claim, ClaimLocation, Outcome, Problem, error_if
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import WRITTEN_AFTER_THE_BREAK
from curator.audit.symbol_claims import SymbolDetail, symbol_claims
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

_OVERRIDE = lazy(r"\b[Oo]verride\b")
_SIGNATURE = lazy(r"(?!def\b)[^{=\n]*\([^{]*\)[^{=\n]*")
_TOTAL = {"cart.py": "def cart_total(cart):\n    return 1\n"}
_CITED = "Totals come from `cart_total()`."
SUBJECT = "a symbol"
RULES = [
    Rule(
        "removed-symbol",
        Severity.ERROR,
        "A function, type or member was defined, and no code names it any more.",
        reports=Example(_CITED, _TOTAL, {"cart.py": "pass"}),
        spares="We no longer call `cart_total()`.",
    ),
    Rule(
        "renamed-symbol",
        Severity.ERROR,
        "A symbol is gone, and one commit changed only the name in its definition.",
        reports=Example(_CITED, _TOTAL, {"cart.py": "def cart_sum(cart):\n    return 1\n"}),
        spares="Totals come from `cart_sum()`.",
    ),
    Rule(
        "missing-symbol",
        Severity.WARNING,
        "A name that looks like one of the project's own is nowhere in its code.",
        reports=Example("See `cart_weight` in `cart.py`.", _TOTAL),
        spares="Sort with `cmp_to_key`.",
    ),
    Rule(
        "moved-symbol",
        Severity.WARNING,
        "A symbol is no longer defined in the file that the memory names for it.",
        reports=Example(
            "See `cart_total` in `cart.py`.", _TOTAL, {"cart.py": "pass", "sums.py": _TOTAL["cart.py"]}
        ),
        spares=_CITED,
    ),
]

Detail = SymbolDetail


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    return symbol_claims(passage)


def touched(change: CodeChange) -> set[str]:
    return change.code_words | {name.partition(".")[0] for name in change.vanished_names if is_compound(name)}


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return facts.code.find(mention_of(claim.name))


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    if is_placeholder(claim.name):
        return None
    if claim.stance is Stance.DENIES:
        return _now_exists(claim, location, facts)
    return (
        _removed(claim, location, facts)
        or _moved(claim, location, facts)
        or never_defined(claim, location, facts)
    )


def _removed(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    breaking = _breaking_change(claim, location, facts)
    if breaking is None:
        return None
    defined = definition_of(name)
    is_quoted = claim.form in (Form.SPAN, Form.COMMAND) and facts.code.find(mention_of(name)) is None
    # An example of how to name things stays good after the thing has gone.
    severity = error_if(
        is_quoted and claim.stance is not Stance.EXAMPLE and _was_defined_once(name, breaking, facts)
    )
    held_at = partial(facts.code.held_at, defined, breaking.path)
    if new_name := _new_name(name, breaking, facts):
        message = f"`{name}` was renamed to `{new_name}`"
        return Problem("renamed-symbol", severity, message, breaking, new_name, new_name, held_at=held_at)
    message = f"`{name}` was removed from `{breaking.path}`"
    return Problem("removed-symbol", severity, message, breaking, held_at=held_at)


def _was_defined_once(name: str, breaking: BreakingChange, facts: RepoFacts) -> bool:
    """An interface's signature and a test's stand-in are no further definitions. An override is another's name."""
    holders = facts.code.holders_before(definition_of(name), breaking)
    before = facts.history.before(breaking)
    definitions = [
        CodeFile(path, facts.snapshot.objects.read_at(before, path) or b"").definition(name) or ""
        for path in [path for path in holders if not is_test(path)] or holders
    ]
    implemented = [text for text in definitions if not _SIGNATURE.fullmatch(text)] or definitions
    return len(implemented) == 1 and not _OVERRIDE.search(implemented[0].partition(name)[0])


def _breaking_change(
    claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts
) -> BreakingChange | None:
    name, owner = claim.name, claim.about.owner
    find_break = partial(facts.code.breaking_change, name, location)
    if found := find_break(then=definition_of(name), now=mention_of(name)):
        return found
    if claim.about.is_plain_call:
        # A plain word lives on in many places that are not this function.
        return find_break(
            then=_query("function", name, _is_a_function), now=_query("callable", name, _is_callable)
        )
    if owner:
        then = CodeQuery(
            f"member {owner} {name}", name, lambda file: file.mentions(owner) and file.defines(name), (owner,)
        )
        now = CodeQuery(
            f"both {owner} {name}", name, lambda file: file.mentions(owner) and file.mentions(name), (owner,)
        )
        found = find_break(then=then, now=now)
        return found if found and facts.code.find(mention_of(owner)) else None
    return None


def _query(label: str, name: str, test: Callable[[CodeFile, str], bool]) -> CodeQuery:
    return CodeQuery(f"{label} {name}", name, lambda source: test(source, name))


def _is_a_function(source: CodeFile, name: str) -> bool:
    return f"{name}(" in (source.definition(name) or "")


def _is_callable(source: CodeFile, name: str) -> bool:
    uses = lines_with(source.text, name)
    return any(
        after.startswith(("(", "<", "!", "::<", " = (", " = async", " = function")) for _, after in uses
    ) or source.quotes(name)


def _moved(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    matches = ((place, facts.files.ending_in(place)) for place in claim.places)
    files = {
        found[0]: place for place, found in matches if len(found) == 1 and found[0] in facts.snapshot.files
    }
    if not files or claim.stance is not Stance.STATES:
        return None
    name, defined = claim.name, definition_of(claim.name)
    changes = (
        facts.code.breaking_change_in(file, (name, place), location, defined) for file, place in files.items()
    )
    breaking = next(filter(None, changes), None)
    if breaking is None or any(facts.code.holds_in(defined, file) for file in files):
        return None
    new_home = facts.code.find(defined)
    message = f"`{name}` is no longer defined in `{breaking.path}`"
    if new_home:
        message += f", but in `{new_home}`"
    return Problem("moved-symbol", Severity.WARNING, message, breaking, new_home)


def _now_exists(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    defined = CodeQuery(f"product {name}", name, lambda file: not is_test(file.path) and file.defines(name))
    path = facts.code.find(defined)
    arrival = facts.code.arrival(defined, path) if path else None
    if arrival is None:
        return None
    if not facts.references.was_cited(name, location, arrival):
        return WRITTEN_AFTER_THE_BREAK
    return Problem("now-exists", Severity.WARNING, f"`{name}` now exists, in `{path}`", arrival)


def _new_name(name: str, breaking: BreakingChange, facts: RepoFacts) -> str | None:
    def find() -> str | None:
        before, after = facts.history.around(breaking)
        return _renamed(name, CodeFile(breaking.path, before), text_of(after))

    new_name = facts.history.remember(f"new name {name} {breaking}", find) if breaking.commit else find()
    return new_name if new_name and facts.code.find(mention_of(new_name)) else None


def _renamed(name: str, before: CodeFile, after: str) -> str | None:
    """Return the one new word that stands in the name's place, in a definition that otherwise starts the same."""
    definition = before.definition(name) or ""
    start = before.text.rfind("\n", 0, before.text.find(definition)) + 1
    lines = before.text[start : start + len(definition) + 200].splitlines()
    opening = "\n".join(lines[: min(definition.count("\n") + 1, 3)])[:400]
    first, *rest = map(re.escape, re.split(rf"\b{name}\b", opening))
    if not rest:
        return None
    pattern = "^" + first + r"(\w+)" + r"\1".join(rest)
    found = re.findall(pattern, after.replace("\r\n", "\n"), re.MULTILINE)
    new = {word for word in found if not has_word(before.text, word)}
    return new.pop() if len(new) == 1 else None
