"""The memories that a change adds, rewords and retires: shared ones, and the entries of instruction files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from curator.audit.cache import AuditCache
from curator.audit.facts.texts import earlier_text
from curator.clients import is_instruction_file, is_record
from curator.config import load_settings
from curator.ecosystems.owners import CodeOwners
from curator.errors import SourceError
from curator.findings.audited_files import InstructionFiles
from curator.language.paths import paths_in
from curator.model.memory import Memory
from curator.repo.repository import Repository
from curator.repo.snapshot import Snapshot, WorkTree
from curator.sources.shared.files import SharedFile, is_shared_file, parse_shared
from curator.sources.shared.history import changes_between
from curator.text.markdown import parse_markdown
from curator.text.redaction import passwords_apart, redact

_ALIKE = 50
"""An entry that replaces one which is less alike than this, of 100, is shown as a new one."""
_SHOWN_FIELDS = (
    *("title", "owner", "approved_at", "expires_at", "paths", "review_when"),
    *("type", "confidence", "scope", "tags", "pinned"),
)


class Effect(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    RETIRED = "retired"


class ChangedField(NamedTuple):
    name: str
    before: object
    after: object


class MemoryChange(NamedTuple):
    effect: Effect
    memory: Memory
    """A retired memory is given as it was, and the others as they are now."""
    before: Memory | None = None
    """A changed memory was this."""
    owner: str | None = None
    changed_fields: tuple[ChangedField, ...] = ()
    why: str | None = None
    """A shared memory that is added gives this reason."""
    successor: Memory | None = None


def memory_changes(repo: Repository, base: str, *, staged: bool) -> list[MemoryChange]:
    """Compare the work tree, or the index if `staged` is set, with the commit `base`."""
    with closing(Snapshot(repo) if staged else WorkTree(repo)) as snapshot:
        cache = AuditCache(repo)
        files = InstructionFiles(snapshot, load_settings(repo.root), cache)
        changed = {change.path: change.old for change in snapshot.changes_since(base)}
        known = {*files.paths, *files.shared_paths}
        gone = {path for path in changed if path not in snapshot.files and not files.is_excluded(path)}
        known.update(path for path in gone if is_instruction_file(path) or is_shared_file(path))
        # An unchanged shared file counts too, since another file can supersede it.
        paths = sorted(
            path for path in known if is_shared_file(path) or (path in changed and not is_record(path))
        )
        after = files.texts([path for path in paths if path in snapshot.files])
        before = {path: text for path, text in after.items() if path not in changed}
        for path in paths:
            if blob := changed.get(path):
                before[path] = earlier_text(cache, snapshot.objects.read(blob))
    owners = CodeOwners(repo.root, repo.remote())
    found = [*_of_shared_files(before, after), *_of_instruction_files(before, after)]
    return [change._replace(owner=_owner_of(change.memory, owners)) for change in found]


def _of_shared_files(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[MemoryChange]:
    old, new = (
        parse_shared({path: text for path, text in texts.items() if is_shared_file(path)})
        for texts in (before, after)
    )
    added, changed, retired = changes_between(old, new)
    for file in added:
        yield MemoryChange(Effect.ADDED, file.memory, why=file.why)
    for earlier, file in changed:
        fields = tuple(_changed_fields(earlier, file))
        yield MemoryChange(Effect.CHANGED, file.memory, earlier.memory, changed_fields=fields)
    unreadable = {finding.file for finding in new.findings}
    for file, successor in retired:
        if file.path not in unreadable:
            yield MemoryChange(Effect.RETIRED, file.memory, successor=successor.memory if successor else None)


def _changed_fields(old: SharedFile, new: SharedFile) -> Iterator[ChangedField]:
    fields = [
        ChangedField(name, getattr(old.memory, name), getattr(new.memory, name)) for name in _SHOWN_FIELDS
    ]
    fields += [ChangedField("why", old.why, new.why), ChangedField("sources", old.links, new.links)]
    return (field for field in fields if field.before != field.after)


def _of_instruction_files(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[MemoryChange]:
    """An entry that only moved, within its file or to another, has not changed."""
    paths = sorted(path for path in {*before, *after} if not is_shared_file(path))
    old, new = ({path: _entries(path, texts.get(path, "")) for path in paths} for texts in (before, after))
    kept = set.intersection(*({one.id for listed in side.values() for one in listed} for side in (old, new)))
    for path in paths:
        old_ids, new_ids = ([one.id for one in side[path]] for side in (old, new))
        matcher = SequenceMatcher(None, old_ids, new_ids, autojunk=False)
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            removed = [one for one in old[path][old_start:old_end] if one.id not in kept]
            for memory in (one for one in new[path][new_start:new_end] if one.id not in kept):
                if earlier := _earlier_wording(memory, removed):
                    removed.remove(earlier)
                yield MemoryChange(Effect.CHANGED if earlier else Effect.ADDED, memory, earlier)
            yield from (MemoryChange(Effect.RETIRED, memory) for memory in removed)


def _entries(path: str, text: str) -> list[Memory]:
    """Here an entry's id is its words, however they are wrapped."""
    with suppress(SourceError):  # The audit reports it.
        known = passwords_apart(text)
        return [
            Memory(
                id=" ".join(block.text.split()), content=redact(block.text, known), file=path, line=block.line
            )
            for block in parse_markdown(text, path).entries
        ]
    return []


def _earlier_wording(memory: Memory, removed: Iterable[Memory]) -> Memory | None:
    return next((one for one in removed if ratio(one.id, memory.id) >= _ALIKE), None)


def _owner_of(memory: Memory, owners: CodeOwners) -> str | None:
    return memory.owner or owners.of_any([*(memory.paths or paths_in(memory.content)), memory.file])
