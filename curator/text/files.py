"""Writing files so that a crash leaves either the old bytes or the new."""

import glob
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

_SCRATCH = ".memcurate-tmp"


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file's bytes, keeping its mode and any link to it. `mode` is for a new file."""
    target = path.resolve()
    if target.exists() and not is_writable(target):
        raise PermissionError(13, "the file is read-only", str(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    _clear_leftovers(target)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.{secrets.token_hex(4)}{_SCRATCH}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with os.fdopen(os.open(scratch, flags, mode), "wb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def is_writable(path: Path) -> bool:
    """Honours a read-only mode even for root, whom the system would let through."""
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` stays within `folder` once every link is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _clear_leftovers(target: Path) -> None:
    """Remove the scratch files of writers that were killed."""
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.*{_SCRATCH}"):
        writer = leftover.name.split(".")[-3]
        if writer.isdecimal() and not _is_running(int(writer)):
            with suppress(OSError):
                leftover.unlink()


def _is_running(process_id: int) -> bool:
    if os.name != "posix":
        return False  # Windows refuses to remove a file that its writer still has open.
    try:
        os.kill(process_id, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
