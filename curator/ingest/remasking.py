"""Changing which parts of a stored text are masked, while the text itself and its verdict stay."""

from collections.abc import Sequence
from typing import Any

from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import Memory, text_hash
from curator.store.batch import Batch
from curator.store.scrub import erase_secret
from curator.text.masking import masked_wording, secrets_in_entry
from curator.text.redaction import has_mask, redact


def remask(
    batch: Batch,
    memory: Memory,
    entries: Sequence[Entry],
    cleared: frozenset[str],
    *,
    may_reveal: bool = True,
    action: Action = Action.REMASK,
    **fields: Any,
) -> Memory:
    """Mask the memory as its raw `entries` would be masked today, and set `fields` in the same logged step.

    A masked part is shown again only with `may_reveal`, and only if all of the entries agree on it.
    The caller runs `finish_scrub` after the transaction.
    """
    if memory.purged:
        return batch.change(memory, action, **fields)
    hidden = {
        one.value for entry in entries for one in secrets_in_entry(entry) if one.fingerprint not in cleared
    }
    wordings = [masked_wording(entry, cleared) for entry in entries]
    for name, stored in ("content", memory.content), ("title", memory.title):
        if stored:
            fresh = {wording[name] for wording in wordings} if may_reveal else set()
            fields[name] = _remasked(stored, fresh, hidden, cleared)
    changed = batch.change(memory, action, **fields)
    for value in hidden:
        if value in memory.content or value in (memory.title or ""):
            erase_secret(batch.db, value)
    return changed


def _remasked(stored: str, fresh: set[str | None], hidden: set[str], cleared: frozenset[str]) -> str:
    if has_mask(stored) and len(fresh) == 1:
        (agreed,) = fresh
        if agreed and text_hash(agreed) != text_hash(stored):
            return agreed
    return redact(stored, hidden, cleared)
