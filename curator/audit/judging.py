"""From claims to findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from curator.audit import records, tiers
from curator.audit.cache import AuditCache
from curator.audit.checkers import CHECKS, LAST_RESORT, dependencies, names
from curator.audit.extraction import LocatedClaim
from curator.audit.facts.history import History
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of
from curator.audit.facts.words import has_word, longest_word
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem
from curator.audit.rules import Example
from curator.audit.suppressions import (
    BEHIND_A_LINK,
    Dropped,
    Suppression,
)
from curator.clients.documents import DocumentRole
from curator.ecosystems.folders import SELF_CONTAINED
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Commit, Finding, Severity
from curator.repo import history as git_history
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.patterns import lazy

_EXCERPT_LENGTH = 160
_NEARBY_WORDS = 8
_CLIENT_FOLDER = lazy(r"(?:^|/)(?:\.[^/]+|memory-bank)(?:/.*)?$")

SPEAKS_ONLY_OF_ITSELF = Suppression(
    "speaks-only-of-itself",
    "Instructions in a fixture, a template or an archive answer only for changes within it.",
    Example("See `src/a.py`.", {"src/a.py": "a"}, {"src/a.py": None}, file="archive/AGENTS.md"),
)
ALREADY_REPORTED = Suppression(
    "already-reported",
    "Another finding is about the same token on the same line.",
    Example("Read `MAX_ITEMS`.", {"a.py": 'MAX_ITEMS = os.environ["MAX_ITEMS"]'}, {"a.py": "pass"}),
)
WRITTEN_WITH_THE_BREAK = Suppression(
    "written-with-the-break",
    "The change that removed the thing also wrote these words about it, most likely to say that it is gone.",
    Example("See `src/a.py`.", {"src/a.py": "a"}, {"src/a.py": None}, written="with"),
)
NOT_ASSERTED = Suppression(
    "not-asserted",
    "The text forbids or recalls the reference, and history does not show that its line relied on it.",
    Example("We removed `a.py`.", {"src/a.py": "a"}, {"src/a.py": None}),
)


class AuditedText(NamedTuple):
    """A file or a stored memory, with the claims of it that are to be judged."""

    text: str
    claims: list[LocatedClaim]
    location: ClaimLocation
    file: str | None
    first_line: int | None = 1


def location_of(file: str, role: DocumentRole | None = None) -> ClaimLocation:
    """Rules under `app/.cursor/rules/` speak of `app/`."""
    return ClaimLocation(
        file,
        _CLIENT_FOLDER.sub("", folder_of(file)),
        is_record=role is DocumentRole.RECORD,
        is_on_request=role is DocumentRole.ON_REQUEST or basename(file).lower() == "skill.md",
    )


class ClaimJudge:
    """Puts each claim to its check, once for all the texts that make it in the same place."""

    def __init__(self, history: History, cache: AuditCache) -> None:
        self.facts = RepoFacts(history, cache)
        self._outcomes: dict[tuple[str, Claim[object], ClaimLocation], Outcome] = {}

    def expect(self, texts: Iterable[AuditedText]) -> None:
        """Name the texts that will be judged, so that the repository is asked about them all at once."""
        words, paths = set(), set()
        for audited in texts:
            for check, claim, _ in audited.claims:
                words.add(longest_word(basename(claim.key)))
                if check == LAST_RESORT and "-" in claim.name:
                    words.update(names.words_sought(claim.name))
                if check == "dependencies":
                    words.update(map(longest_word, dependencies.spellings_of(claim.name, claim.ref)))
                if check == "paths" and not claim.name.startswith(".."):
                    words.add(longest_word(claim.name))
                    paths.update([claim.name, f"{audited.location.folder}/{claim.name}".lstrip("/")])
        self.facts.expect(words, paths)

    def findings_and_drops(self, audited: AuditedText) -> Iterator[Finding | Dropped]:
        """Yield each finding, or the record of why it is none. Pass the result through a `Screen`."""
        reported = set()
        spoken_of: dict[int, list[str]] = defaultdict(list)
        for check, claim, memory in audited.claims:
            if check == LAST_RESORT and _overlaps(claim.ref, spoken_of[claim.line]):
                continue
            outcome = self._outcome(check, claim, audited.location)
            if outcome is None:
                continue
            spoken_of[claim.line].append(claim.ref)
            line = audited.first_line and audited.first_line + claim.line
            doubt = None
            if (claim.line, claim.ref) in reported:
                outcome = ALREADY_REPORTED
            elif isinstance(outcome, Problem):
                written = _line_of(audited.text, claim.line)
                doubt = tiers.doubt_about(outcome, claim, written, audited.location, self.facts)
                outcome = self._suppression(outcome, doubt, claim, written, audited.location) or outcome
                if doubt is None and audited.location.file:
                    doubt = tiers.doubt_about_its_section(audited.text, audited.location.file, claim.line + 1)
            if isinstance(outcome, Suppression):
                yield Dropped(outcome, audited.file, line, memory, claim.ref)
                continue
            reported.add((claim.line, claim.ref))
            breaking = outcome.broken_by
            yield Finding(
                rule=outcome.rule,
                severity=Severity.WARNING if doubt else Severity.ERROR,
                doubt=doubt and doubt.value,
                concern=outcome.concern,
                message=_masked(outcome.message),
                file=audited.file,
                line=line,
                memory=memory,
                ref=claim.ref,
                broken_by=commit_of(self.facts.history, breaking.commit) if breaking else None,
                changed_path=breaking.path if breaking else None,
                replacement=outcome.replacement and _masked(outcome.replacement),
                # A sentence about the past would become false with the new name in it.
                fix=None if doubt or claim.stance is Stance.NONE else outcome.fix,
                excerpt=excerpt(_line_of(_without_passwords_apart(audited.text), claim.line), claim.ref),
            )

    def file_findings(self, audited: AuditedText) -> Iterator[Finding | Dropped]:
        """Like `findings_and_drops` for a whole file, of which a record gets one warning."""
        found = self.findings_and_drops(audited)
        return records.summed_up(found, audited.text) if audited.location.is_record else found

    def confirms(self, located: LocatedClaim, location: ClaimLocation) -> bool:
        check, claim, _ = located
        is_asserted = claim.stance not in (Stance.DENIES, Stance.NONE)
        return is_asserted and bool(CHECKS[check].confirms(claim, location, self.facts))

    def is_settled(self, located: LocatedClaim, location: ClaimLocation) -> bool:
        """Tell whether a claim's outcome follows from the files as they are, so that no commit alone changes it."""
        if located.check == LAST_RESORT:
            return names.is_present(located.claim, self.facts)
        return self.confirms(located, location)

    def _outcome(self, check: str, claim: Claim[object], location: ClaimLocation) -> Outcome:
        # Only the search of old code starts from a revision. A store has thousands, which would defeat this memo.
        key = check, claim._replace(line=0), location._replace(revision=None)
        if key not in self._outcomes:
            self._outcomes[key] = CHECKS[check].judge(claim, location, self.facts)
        return self._outcomes[key]

    def _suppression(
        self,
        problem: Problem,
        doubt: tiers.Doubt | None,
        claim: Claim[object],
        line: str,
        location: ClaimLocation,
    ) -> Suppression | None:
        """Return the exception that holds whatever the check, if there is one."""
        if doubt and claim.stance is Stance.NONE:
            return NOT_ASSERTED
        breaking = problem.broken_by
        if breaking and self.facts.is_behind_a_link(breaking.path):
            return BEHIND_A_LINK
        if location.file is None:
            return None
        if breaking and doubt is tiers.Doubt.REWORDED:
            # What has a successor may have been overlooked in a line that was edited for another reason.
            is_moved = problem.replacement or breaking.path in self.facts.history.renames(breaking.commit)
            words = claim.ref if is_moved else _words_around(claim.ref, line)
            if self.facts.references.came_with(words, location, breaking):
                return WRITTEN_WITH_THE_BREAK
        if own_folder := SELF_CONTAINED.match(f"{location.folder}/"):
            broke_within = breaking is not None and breaking.path.startswith(own_folder[0])
            return None if broke_within else SPEAKS_ONLY_OF_ITSELF
        if claim.form is Form.LINK or not location.is_on_request:
            return None
        from curator.audit import library_skills  # Imported late: most audits find nothing.

        if library_skills.excuses(location.file, claim, problem, doubt, self.facts):
            return library_skills.SKILL_ABOUT_SOMETHING_ELSE
        return None


def commit_of(history: History, commit_id: str | None) -> Commit | None:
    """Describe a commit. A change that is not committed has none."""
    if commit_id is None:
        return None

    def describe() -> list[str]:
        commit = git_history.describe(history.snapshot.repo, commit_id)
        return [_masked(commit.subject), commit.author, commit.date.isoformat()]

    subject, author, date = history.remember(f"commit {commit_id}", describe)
    return Commit(commit_id, subject, author, datetime.fromisoformat(date))


def excerpt(line: str, ref: str = "") -> str:
    """Return the line, or the part of a long one that holds `ref`."""
    text = one_line(_masked(line))
    start = max(0, min(text.find(ref) - (_EXCERPT_LENGTH - len(ref)) // 2, len(text) - _EXCERPT_LENGTH))
    end = start + _EXCERPT_LENGTH
    opening = "…" if start > 0 else ""
    closing = "…" if end < len(text) else ""
    return opening + text[start:end] + closing


def _words_around(ref: str, line: str) -> str:
    """A line may be a whole paragraph, of which an edit far from the reference says nothing about it."""
    before, _, after = line.strip().partition(ref)
    return " ".join(before.split(" ")[-_NEARBY_WORDS:]) + ref + " ".join(after.split(" ")[:_NEARBY_WORDS])


def _overlaps(ref: str, others: list[str]) -> bool:
    return any(has_word(ref, other) or has_word(other, ref) for other in others)


def _line_of(text: str, index: int) -> str:
    lines = _lines(text)
    return lines[min(index, len(lines) - 1)]


@lru_cache(maxsize=2)
def _lines(text: str) -> list[str]:
    return split_lines(text)


@lru_cache(maxsize=1)
def _without_passwords_apart(text: str) -> str:
    """An excerpt is one line, which does not show that a value in it is a password."""
    from curator.text.redaction import passwords_apart, redact  # Imported late: most audits find nothing.

    return redact(text) if passwords_apart(text) else text


def _masked(text: str) -> str:
    from curator.text.redaction import redact  # Imported late: most audits find nothing.

    return redact(text)
