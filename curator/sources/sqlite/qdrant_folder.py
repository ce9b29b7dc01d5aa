"""Qdrant's local storage, in which mem0 and mcp-server-qdrant keep each memory as a pickle."""

import io
import os
import pickle
import pickletools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from curator.clients.places import at_home, children, from_variable, is_file, is_folder
from curator.errors import RefusedError, SourceError
from curator.sources.payloads import masked_payload, payload_fields, payload_text
from curator.text.masking import Masking

MEM0_FOLDER = Path("/tmp/qdrant")
MAX_POINT_BYTES = 16 * 1024 * 1024

_MODELS = "qdrant_client.http.models.models"
_PLAIN_VALUES = {
    *(("datetime", name) for name in ("date", "datetime", "time", "timedelta", "timezone")),
    *(("builtins", name) for name in ("set", "frozenset")),
    ("decimal", "Decimal"),
    ("uuid", "UUID"),
}


class _Inert:
    """This stands in for every class that a pickle names, and only keeps the state that it is given."""

    state: Any = None

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[_Inert]:
        """Nothing is imported, so nothing that the pickle names can run."""
        if module != _MODELS and (module, name) not in _PLAIN_VALUES:
            raise pickle.UnpicklingError(f"it names {module}.{name}")
        return _Inert


def read_point(record: dict[str, Any]) -> None:
    """Add the fields of the memory that the record's pickled `point` holds, if it holds one."""
    payload = _payload_of(record["point"])
    if text := payload_text(payload):
        record.update(payload_fields(payload, text))


def mask_point(point: bytes, masking: Masking) -> bytes:
    """Return the pickle with its secrets masked. One without secrets keeps its bytes."""
    payload = _payload_of(point)
    masked = dict(_changed_texts(payload, masked_payload(payload, masking)))
    if not masked:
        return point
    operations = list(pickletools.genops(point))
    ends = [*(start for _, _, start in operations[1:]), len(point)]
    written = bytearray()
    for (operation, argument, start), end in zip(operations, ends, strict=True):
        if "UNICODE" in operation.name and argument in masked:
            text = masked[argument].encode(errors="surrogatepass")
            written += pickle.BINUNICODE + len(text).to_bytes(4, "little") + text
        elif operation.name != "FRAME":  # Frames are optional, and their lengths would now be wrong.
            written += point[start:end]
    return bytes(written)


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


def _payload_of(point: object) -> Any:
    if not isinstance(point, bytes) or len(point) > MAX_POINT_BYTES:
        raise SourceError(f"a point is no pickle, or is over the limit of {MAX_POINT_BYTES >> 20} MiB")
    try:
        return _InertUnpickler(io.BytesIO(point)).load().state["__dict__"]["payload"]
    except Exception as error:  # A damaged pickle can raise anything.
        raise SourceError(f"a point is not one that Qdrant writes ({str(error)[:100]})") from None


def _changed_texts(before: Any, after: Any) -> Iterator[tuple[str, str]]:
    if isinstance(before, dict):
        for name in before:
            yield from _changed_texts(before[name], after[name])
    elif isinstance(before, list | tuple):
        for pair in zip(before, after, strict=True):
            yield from _changed_texts(*pair)
    elif isinstance(before, str) and before != after:
        yield before, after
