"""Reports duplicates and contradictions among the entries of instruction files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Memory, Relation
from curator.relations.note import Note
from curator.relations.pairs import Pair, find_pairs
from curator.text.display import one_line

_CLIENT_OF_FILE = re.compile(
    r"claude|gemini|cursor|copilot|instructions|cline|windsurf|roo|serena|kimi", re.IGNORECASE
)
_FEWEST_WORDS = 2
_MOST_LISTED = 3


def relation_findings(memories: Iterable[Memory]) -> list[Finding]:
    """Return a warning at the later entry of each pair. The entries must carry their file, line and headings."""
    entries = list(memories)
    notes = [
        Note(index, entry.content, title=entry.title, file=entry.file, scope=entry.scope, tracked=True)
        for index, entry in enumerate(entries, 1)
    ]
    findings = []
    repeats: dict[tuple[str | None, str | None], list[Finding]] = defaultdict(list)
    for pair in find_pairs(notes):
        first, second = (entries[key - 1] for key in sorted((pair.new.key, pair.known.key)))
        if pair.relation is Relation.CONTRADICTION:
            findings.append(_finding(pair, first, second))
        elif _is_wasteful(pair):
            repeats[first.file, second.file].append(_finding(pair, first, second))
    for repeated in repeats.values():
        if len(repeated) > _MOST_LISTED:
            findings.append(_as_one(repeated))
        else:
            findings += repeated
    return findings


def _as_one(repeated: list[Finding]) -> Finding:
    """A file that copies much of another, or of itself, has one thing wrong with it."""
    return replace(
        repeated[0], message=f"{repeated[0].message}, and {len(repeated) - 1:,} more entries of that file"
    )


def _is_wasteful(pair: Pair) -> bool:
    """Saying a thing once for each client is no waste: no agent reads it twice."""
    text = pair.new.content
    is_sentence = len(text.split()) >= _FEWEST_WORDS or not text.isascii()
    return is_sentence and _client(pair.new) == _client(pair.known)


def _client(note: Note) -> str:
    named = _CLIENT_OF_FILE.search(note.file or "")
    return named.group().lower() if named else "agents"


def _finding(pair: Pair, first: Memory, second: Memory) -> Finding:
    place = (
        f"line {first.line}" if first.file == second.file else f"{one_line(first.file or '')}:{first.line}"
    )
    quoted = f'{place}, "{one_line(first.content, 80)}"'
    return Finding(
        rule=str(pair.relation),
        severity=Severity.WARNING,
        concern=Concern.CONTRADICTION if pair.difference else Concern.NOTICE,
        message=f"Contradicts {quoted}: {pair.difference}" if pair.difference else f"Repeats {quoted}",
        file=second.file,
        line=second.line,
        memory=second.id,
        other=first.id,
        excerpt=one_line(second.content, 200),
    )
