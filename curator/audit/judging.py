"""From citations to findings."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from curator.audit.cache import Cache
from curator.audit.checkers import CHECKS
from curator.audit.claims import Claim, ClaimLocation, Problem
from curator.audit.extraction import LocatedClaim
from curator.audit.facts.history import History
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of
from curator.audit.facts.words import longest_word
from curator.ecosystems.folders import SELF_CONTAINED
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Commit, Finding, Severity
from curator.repo import history
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.patterns import lazy

_EXCERPT_LENGTH = 160
_CLIENT_FOLDER = lazy(r"(?:^|/)(?:\.[^/]+|memory-bank)(?:/.*)?$")


class AuditedText(NamedTuple):
    """A file or a stored memory, with the citations of it that are to be judged."""

    text: str
    citations: list[LocatedClaim]
    origin: ClaimLocation
    file: str | None
    first_line: int | None = 1


def origin_of(file: str) -> ClaimLocation:
    """Rules under `app/.cursor/rules/` speak of `app/`."""
    return ClaimLocation(file, _CLIENT_FOLDER.sub("", folder_of(file)))


class Judge:
    def __init__(self, past: History, cache: Cache) -> None:
        self.scene = RepoFacts(past, cache)
        self._problems: dict[tuple[str, Claim, ClaimLocation], Problem | None] = {}

    def expect(self, subjects: Iterable[AuditedText]) -> None:
        """Call it before judging many subjects, which are then looked up together."""
        words, paths = set(), set()
        for subject in subjects:
            for check, claim, _ in subject.citations:
                words.add(longest_word(basename(claim.key)))
                if check == "paths" and not claim.name.startswith(".."):
                    words.add(longest_word(claim.name))
                    paths.update([claim.name, f"{subject.origin.folder}/{claim.name}".lstrip("/")])
        self.scene.expect(words, paths)

    def findings(self, subject: AuditedText) -> Iterator[Finding]:
        reported = set()
        lines: list[str] = []
        for check, claim, memory in subject.citations:
            problem = self._problem(check, claim, subject.origin)
            if problem is None or (claim.line, claim.ref) in reported:
                continue
            reported.add((claim.line, claim.ref))
            lines = lines or split_lines(subject.text)
            loss = problem.loss
            yield Finding(
                rule=problem.rule,
                severity=problem.severity,
                concern=problem.concern,
                message=_masked(problem.message),
                file=subject.file,
                line=subject.first_line and subject.first_line + claim.line,
                memory=memory,
                ref=claim.ref,
                broken_by=self._commit(loss.commit) if loss and loss.commit else None,
                changed_path=loss.path if loss else None,
                replacement=problem.replacement and _masked(problem.replacement),
                fix=problem.fix,
                excerpt=excerpt(lines[min(claim.line, len(lines) - 1)], claim.ref),
            )

    def confirms(self, citation: LocatedClaim, origin: ClaimLocation) -> bool:
        check, claim, _ = citation
        return claim.stance is not Stance.DENIES and CHECKS[check].confirms(claim, origin, self.scene)

    def _problem(self, check: str, claim: Claim, origin: ClaimLocation) -> Problem | None:
        # Only the search of old code starts from a revision. A store has thousands, which would defeat this memo.
        key = check, claim._replace(line=0), origin._replace(revision=None)
        if key not in self._problems:
            problem = CHECKS[check].judge(claim, origin, self.scene)
            self._problems[key] = None if problem and self._is_excused(problem, claim, origin) else problem
        return self._problems[key]

    def _is_excused(self, problem: Problem, claim: Claim, origin: ClaimLocation) -> bool:
        if problem.loss and self.scene.is_behind_a_link(problem.loss.path):
            return True  # Its folder became a submodule, where it may live on unseen.
        if origin.file is None:
            return False
        if specimen := SELF_CONTAINED.match(f"{origin.folder}/"):
            return problem.loss is None or not problem.loss.path.startswith(specimen[0])
        if claim.form is Form.LINK or basename(origin.file).lower() != "skill.md":
            return False
        from curator.audit import library_skills  # Imported late: most audits find nothing.

        if problem.loss and problem.severity is Severity.ERROR:
            return library_skills.means_its_users_project(origin.file, claim, problem)
        return self.scene.once(library_skills.is_about_something_else, origin.file)

    def _commit(self, commit_id: str) -> Commit:
        def describe() -> list[str]:
            commit = history.describe(self.scene.now.repo, commit_id)
            return [_masked(commit.subject), commit.author, commit.date.isoformat()]

        subject, author, date = self.scene.past.remember(f"commit {commit_id}", describe)
        return Commit(commit_id, subject, author, datetime.fromisoformat(date))


def excerpt(line: str, ref: str = "") -> str:
    """The line, or the part of a long one that holds `ref`."""
    text = one_line(_masked(line))
    start = max(0, min(text.find(ref) - (_EXCERPT_LENGTH - len(ref)) // 2, len(text) - _EXCERPT_LENGTH))
    end = start + _EXCERPT_LENGTH
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _masked(text: str) -> str:
    from curator.text.redaction import redact  # Imported late: most audits find nothing.

    return redact(text)
