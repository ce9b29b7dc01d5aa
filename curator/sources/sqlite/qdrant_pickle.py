"""Reads and changes the pickle of a Qdrant point, without importing or running anything that it names."""

import io
import pickle
import pickletools
import re
from collections.abc import Mapping
from typing import Any

from curator.errors import SourceError

MAX_POINT_BYTES = 16 * 1024 * 1024

_MODELS = "qdrant_client.http.models.models"
_PLAIN_VALUES = {
    *(("datetime", name) for name in ("date", "datetime", "time", "timedelta", "timezone")),
    *(("builtins", name) for name in ("set", "frozenset")),
    ("decimal", "Decimal"),
    ("uuid", "UUID"),
}


def _opcodes(argument_size: int) -> bytes:
    """Return a pattern for the operations whose argument has this size, except two that ask for memory."""
    codes = [
        operation.code
        for operation in pickletools.opcodes
        if (operation.arg.n if operation.arg else 0) == argument_size
        and operation.name not in ("FRAME", "LONG_BINPUT")
    ]
    return b"[%s]" % re.escape("".join(codes).encode("latin-1"))


_PIECES = {
    b"frame": pickle.FRAME + b".{8}",
    b"twenty_floats": (pickle.BINFLOAT + b"." * 8) * 20,
    b"fixed_size": b"|".join(_opcodes(size) + b"." * size for size in (0, 8, 1, 2, 4)),
    b"short_text": _opcodes(pickletools.TAKEN_FROM_ARGUMENT1),
    b"text": _opcodes(pickletools.TAKEN_FROM_ARGUMENT4U),
    b"class": pickle.GLOBAL + rb"[^\n]*\n[^\n]*\n",
}
_OPERATIONS = re.compile(
    rb"""(?P<unneeded> %(frame)s | (?:%(twenty_floats)s){1,1000} )
    | (?:%(fixed_size)s){0,16} (?: %(short_text)s (?P<short_length>.) | %(text)s (?P<length>....) | %(class)s )?"""
    % _PIECES,
    re.DOTALL | re.VERBOSE,
)
"""The next few operations, up to the first whose text follows it."""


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


def payload_of(point: object) -> Any:
    """Return the point's payload, for its texts. A long list of floats in it is cut short."""
    if not isinstance(point, bytes) or len(point) > MAX_POINT_BYTES:
        raise SourceError(f"a point is no pickle, or is over the limit of {MAX_POINT_BYTES >> 20} MiB")
    try:
        return _InertUnpickler(io.BytesIO(_checked(point))).load().state["__dict__"]["payload"]
    except Exception as error:  # A damaged pickle can raise anything.
        raise SourceError(f"a point is not one that Qdrant writes ({str(error)[:100]})") from None


def with_texts_replaced(point: bytes, replacements: Mapping[str, str]) -> bytes:
    operations = list(pickletools.genops(point))
    ends = [*(start for _, _, start in operations[1:]), len(point)]
    written = bytearray()
    for (operation, argument, start), end in zip(operations, ends, strict=True):
        if "UNICODE" in operation.name and isinstance(argument, str) and argument in replacements:
            text = replacements[argument].encode(errors="surrogatepass")
            written += pickle.BINUNICODE + len(text).to_bytes(4, "little") + text
        elif operation.name != "FRAME":  # Frames are optional, and their lengths would now be wrong.
            written += point[start:end]
    return bytes(written)


def _checked(point: bytes) -> bytes:
    """Return the pickle as one frame and without most of its vector, once every length in it is found true.

    The unpickler allocates whatever a length or a place in its memo asks for, so one damaged byte could cost
    gigabytes.
    """
    kept, start = bytearray(), 0
    while start < len(point):
        found = _OPERATIONS.match(point, start)
        if found is None or found.end() == start:
            raise pickle.UnpicklingError(f"byte {start} is no known operation")
        end = found.end() + int.from_bytes(found["short_length"] or found["length"] or b"", "little")
        if end > len(point):
            raise pickle.UnpicklingError("it is cut short")
        if found["unneeded"] is None:
            kept += point[start:end]
        start = end
    return pickle.FRAME + len(kept).to_bytes(8, "little") + kept
