"""What lies behind a card and takes git or a file to find: distance, hunks, and the lines around an entry."""

from dataclasses import dataclass, field
from pathlib import Path

from curator.errors import SourceError
from curator.ingest.relate import verdict_of_repository
from curator.model.finding import Finding
from curator.model.memory import Memory, Presence, Relation
from curator.repo.hunks import breaking_hunk
from curator.review.cards import Card
from curator.text.decoding import read_text, split_lines
from curator.text.redaction import redact
from curator.workspace import Workspace

_MOST_HUNKS = 3
_LINES_AROUND = 150

Distances = dict[str, int | None]
"""What is known of each revision's distance from HEAD. Its holder empties it when HEAD moves."""


@dataclass(frozen=True, slots=True)
class CardGitDetails:
    behind: int | None
    """Commits since its revision; None if this clone lacks it."""
    hunks: dict[str, str] = field(default_factory=dict)
    """The breaking lines of a diff, masked, by the finding's signature."""
    borne_out: tuple[Memory, str] | None = None
    """The side of its contradiction that the repository supports, and how."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    path: Path
    line: int
    lines: dict[int, str]
    """The masked text of each line, by its number."""


def details_without_git(card: Card, distances: Distances) -> CardGitDetails | None:
    """Return the card's details if git need not be asked for any of them."""
    revision = card.memory.revision
    lacks_distance = bool(revision) and revision not in distances
    if _proven(card) or _opposite(card) or lacks_distance:
        return None
    return CardGitDetails(distances.get(revision or ""))


def git_details_for(workspace: Workspace, card: Card, distances: Distances) -> CardGitDetails:
    repo, memory = workspace.repo, card.memory
    proven, opposite = _proven(card), _opposite(card)
    if memory.revision and memory.revision not in distances:
        distances[memory.revision] = repo.commits_since(memory.revision)
    return CardGitDetails(
        behind=distances.get(memory.revision or ""),
        hunks={one.signature: redact(hunk) for one in proven if (hunk := breaking_hunk(repo, one))},
        borne_out=verdict_of_repository(repo, memory, opposite) if opposite else None,
    )


def excerpt_for(workspace: Workspace, card: Card) -> Excerpt | None:
    """Return the lines around a memory in the text file that holds it, or None if no such file can be read."""
    root, memory = workspace.repo.root, card.memory
    places = [
        (root / (one.file or one.location), one.line)
        for one in card.occurrences
        if one.line and one.presence is Presence.PRESENT
    ]
    if memory.tracked and memory.file and (root / memory.file).resolve().is_relative_to(root):
        places.append((root / memory.file, memory.line or 1))
    for path, line in places:
        try:
            lines = split_lines(redact(read_text(path).text, cleared=memory.not_secrets))
        except (SourceError, OSError):
            continue
        shown = range(max(line - _LINES_AROUND, 1), min(line + _LINES_AROUND, len(lines)) + 1)
        return Excerpt(path, line, {number: lines[number - 1].rstrip("\r\n") for number in shown})
    return None


def _proven(card: Card) -> list[Finding]:
    return [finding for finding in card.findings if finding.broken_by][:_MOST_HUNKS]


def _opposite(card: Card) -> Memory | None:
    return card.rival.memory if card.rival and card.rival.relation is Relation.CONTRADICTION else None
