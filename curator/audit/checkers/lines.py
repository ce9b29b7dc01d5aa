"""A line number that was right for the symbol beside it, and is now far from it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import CodeFile, language_of
from curator.audit.facts.history import Fact
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename
from curator.audit.facts.words import has_word, text_of
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.audit.symbol_claims import symbol_claims
from curator.language.passage import Passage
from curator.language.paths import normal_path
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

_SETTLE = "def settle_invoice():\n    pass\n"
SUBJECT = "a line number"
RULES = [
    Rule(
        "drifted-line",
        Severity.WARNING,
        "The line in `path:line` was right for the symbol beside it, which is now far from there.",
        reports=Example(
            "See `settle_invoice()` (`pay.py:1`).", {"pay.py": _SETTLE}, {"pay.py": "pass\n" * 80 + _SETTLE}
        ),
        spares="See `settle_invoice()` (`pay.py:75`).",
    ),
]

_FAR = 50
"""A reader who opens the file this many lines from the symbol does not see it."""
_MAX_SYMBOLS = 8
_CITATION = lazy(r"(?P<path>[^\s:#]+)(?::|#L)(?P<first>\d{1,7})(?:[-–]L?(?P<last>\d{1,7})|:\d+)?")
_HAS_A_CITATION = lazy(r"\w(?::|#L)\d")


class Detail(NamedTuple):
    first: int
    last: int
    symbols: tuple[str, ...]
    """The symbols on the same line of the text. The number may be that of any of them."""

    def __str__(self) -> str:
        return f"line {self.first} of {' or '.join(self.symbols)}"


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    if not _HAS_A_CITATION.search(passage.text):
        return
    symbols = list(symbol_claims(passage))
    for mention in passage.mentions:
        found = _CITATION.fullmatch(mention.text)
        path = found and normal_path(found["path"].replace("\\", "/"))
        if not found or not path or not language_of(path):
            continue
        line = passage.line_of(mention, mention.text)
        beside = tuple(dict.fromkeys(one.name for one in symbols if one.line == line))
        if 0 < len(beside) <= _MAX_SYMBOLS:
            detail = Detail(int(found["first"]), int(found["last"] or found["first"]), beside)
            yield claim_in(passage, mention, mention.text, path, basename(path), detail)


def touched(change: CodeChange) -> set[str]:
    """A number that drifts a little with each commit is left to the full audit."""
    names = set()
    for one in change.files:
        if one.old and one.new and language_of(one.path):
            before, after = change.contents(one)
            if abs(before.count(b"\n") - after.count(b"\n")) > _FAR:
                names.add(basename(one.path))
    return names


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    path = _file_meant(claim, facts)
    return path if path and _is_near(claim.about, path, facts.snapshot.read(path) or b"") else None


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    path = _file_meant(claim, facts)
    if path is None or claim.stance is Stance.DENIES:
        return None
    data = facts.snapshot.read(path) or b""
    if claim.about.first > data.count(b"\n") + 1 or _is_near(claim.about, path, data):
        return None  # A line past the end is `missing-line`.
    place = next(_definitions(claim.about.symbols, path, data), None)
    if place is None:
        return None
    fact = Fact(f"near {claim.about.last} {claim.about}", "", partial(_is_near, claim.about))
    breaking = facts.history.last_break([path], fact)
    if breaking is None or not facts.references.was_cited(claim.ref, location, breaking):
        return None
    symbol, line, _ = place
    message = f"`{symbol}` is now at line {line} of `{path}`, not at line {claim.about.first}"
    return Problem("drifted-line", Severity.WARNING, message, breaking, f"{path}:{line}")


def _file_meant(claim: Claim[Detail], facts: RepoFacts) -> str | None:
    found = [claim.name] if claim.name in facts.snapshot.files else facts.files.ending_in(claim.name)
    return found[0] if len(found) == 1 else None


def _is_near(cited: Detail, path: str, data: bytes) -> bool:
    """Tell whether the cited lines are close to a use of a symbol, or lie within its definition."""
    window = "\n".join(text_of(data).split("\n")[max(0, cited.first - 1 - _FAR) : cited.last + _FAR])
    if any(has_word(window, symbol) for symbol in cited.symbols):
        return True
    return any(first <= cited.first <= last for _, first, last in _definitions(cited.symbols, path, data))


def _definitions(symbols: tuple[str, ...], path: str, data: bytes) -> Iterator[tuple[str, int, int]]:
    """Yield each symbol that the file defines, with the first and last line of its definition."""
    source = CodeFile(path, data)
    for symbol in symbols:
        definition = source.definition(symbol) if has_word(source.text, symbol) else None
        if definition and (start := source.text.find(definition)) >= 0:
            first = source.text.count("\n", 0, start) + 1
            yield symbol, first, first + definition.count("\n")
