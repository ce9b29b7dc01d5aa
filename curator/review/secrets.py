"""The person's word on one masked value: it is a secret, or it is not. The answer is logged and can be undone."""

from dataclasses import dataclass

from curator.errors import RefusedError
from curator.ingest.instructions import raw_entries_of
from curator.ingest.remasking import remask
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import Memory, Presence
from curator.sources.base import Source
from curator.sources.discovery import open_source
from curator.sources.files.markdown import markdown_source
from curator.sources.files.source import FileScope
from curator.store.scrub import finish_scrub
from curator.text.display import home_relative
from curator.text.masking import FoundSecret, secrets_in_entry
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class MaskedValue:
    """One value that we mask, described without giving it away."""

    fingerprint: str
    kind: str
    excerpt: str
    place: str
    """Where the person can see the value itself."""
    is_proven: bool
    is_secret: bool | None
    """What the person has said, if anything."""

    @property
    def is_open(self) -> bool:
        return self.is_secret is None and not self.is_proven

    @property
    def standing(self) -> str:
        if self.is_secret is None:
            return "proven" if self.is_proven else "a guess"
        return "a secret, by your word" if self.is_secret else "no secret, by your word"


def masked_values(workspace: Workspace, memory: Memory) -> list[MaskedValue]:
    """Read the memory's origins, since the store does not hold the values. Raises RefusedError if there is none."""
    values: dict[str, MaskedValue] = {}
    for source, entry in _raw_entries(workspace, memory):
        place = home_relative(source.location) + (f":{entry.line}" if entry.line else "")
        for secret in secrets_in_entry(entry):
            values.setdefault(secret.fingerprint, _describe(secret, place, memory))
    if not values:
        raise RefusedError(
            f"No origin of {memory.id} holds anything that looks like a secret",
            "If its file has changed, run `memcurate scan`.",
        )
    return list(values.values())


def answer(workspace: Workspace, key: int, value: MaskedValue, *, is_secret: bool) -> Memory:
    """A secret is masked in its origin by the next apply. A value that is none is shown and served again."""
    entries = [entry for _, entry in _raw_entries(workspace, workspace.store.memories.get(key))]
    action = Action.CONFIRM_SECRET if is_secret else Action.DENY_SECRET
    with workspace.batch(action) as batch:
        memory = workspace.store.memories.get(key)
        confirmed = set(memory.confirmed_secrets) - {value.fingerprint}
        cleared = set(memory.not_secrets) - {value.fingerprint}
        (confirmed if is_secret else cleared).add(value.fingerprint)
        changed = remask(
            batch,
            memory,
            entries,
            frozenset(cleared),
            action=action,
            confirmed_secrets=tuple(sorted(confirmed)),
            not_secrets=tuple(sorted(cleared)),
            # An approval may have accepted the warning, which would keep a confirmed secret out of the queue.
            accepted=tuple(one for one in memory.accepted if not one.endswith(value.fingerprint)),
        )
    finish_scrub(workspace.store.db)
    return changed


def _describe(secret: FoundSecret, place: str, memory: Memory) -> MaskedValue:
    is_secret = None
    if secret.fingerprint in (*memory.confirmed_secrets, *memory.not_secrets):
        is_secret = secret.fingerprint in memory.confirmed_secrets
    return MaskedValue(
        fingerprint=secret.fingerprint,
        kind=secret.kind,
        excerpt=secret.excerpt,
        place=place,
        is_proven=secret.is_proven,
        is_secret=is_secret,
    )


def _raw_entries(workspace: Workspace, memory: Memory) -> list[tuple[Source, Entry]]:
    """Return the entries that the memory stands for, unmasked. One that has changed since the scan is left out."""
    root, origins = workspace.repo.root, workspace.store.origins
    if memory.tracked and memory.file:
        file = markdown_source(root / memory.file, FileScope(str(root), confined=True))
        return [(file, entry) for entry in raw_entries_of(memory, file.read())]
    found: list[tuple[Source, Entry]] = []
    for place in origins.occurrences([memory.key])[memory.key]:
        record = origins.source(place.location)
        if record and place.presence is Presence.PRESENT:
            source = open_source(record.location, record.options)
            found += [
                (source, entry)
                for entry in source.read()
                if entry.key == place.key and entry.raw_hash == place.raw_hash
            ]
    return found
