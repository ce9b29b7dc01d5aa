"""Qdrant's local storage, in which mem0 and mcp-server-qdrant keep each memory as a pickle."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from curator.clients.places import at_home, children, from_variable, is_file, is_folder
from curator.errors import RefusedError
from curator.sources.payloads import masked_payload, payload_fields, payload_text
from curator.sources.sqlite.qdrant_pickle import payload_of, with_texts_replaced
from curator.text.masking import Masking

MEM0_FOLDER = Path("/tmp/qdrant")


def read_point(record: dict[str, Any]) -> None:
    """Add the fields of the memory that the record's pickled `point` holds, if it holds one."""
    payload = payload_of(record["point"])
    if text := payload_text(payload):
        record.update(payload_fields(payload, text))


def mask_point(point: bytes, masking: Masking) -> bytes:
    """Return the pickle with its secrets masked. One without secrets keeps its bytes."""
    payload = payload_of(point)
    masked = dict(_changed_texts(payload, masked_payload(payload, masking)))
    return with_texts_replaced(point, masked) if masked else point


@contextmanager
def holding_lock(storage: Path) -> Iterator[None]:
    """A running client holds this lock and answers from memory, so a change beneath it would do nothing."""
    collections = storage.resolve().parent.parent
    lock = collections.with_name(".lock") if collections.name == "collection" else None
    if lock is None or not is_file(lock):
        yield
        return
    if os.name == "nt":
        raise RefusedError("memcurate cannot take Qdrant's lock on Windows", "Have the agent delete it.")
    import fcntl

    with lock.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            cause = f"{lock.parent} is locked by a running program, which would go on serving the memory"
            raise RefusedError(cause, "Close the agent that started it, then run apply again.") from None
        yield


def mem0_storage() -> list[Path]:
    """Anybody can write to mem0's default folder, so it counts only for an owner who has run mem0."""
    with suppress(OSError):
        has_run_mem0 = is_folder(from_variable("MEM0_DIR") or at_home(".mem0"))
        if has_run_mem0 and MEM0_FOLDER.lstat().st_uid == Path.home().stat().st_uid:
            return [folder / "storage.sqlite" for folder in children(MEM0_FOLDER / "collection")]
    return []


def is_folder_description(path: Path) -> bool:
    """Whether this is the file that lists the collections of a Qdrant folder, and holds no memories."""
    return path.name == "meta.json" and is_folder(path.with_name("collection"))


def _changed_texts(before: Any, after: Any) -> Iterator[tuple[str, str]]:
    if isinstance(before, dict):
        for name in before:
            yield from _changed_texts(before[name], after[name])
    elif isinstance(before, list | tuple):
        for pair in zip(before, after, strict=True):
            yield from _changed_texts(*pair)
    elif isinstance(before, str) and before != after:
        yield before, after
