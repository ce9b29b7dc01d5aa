"""Writing files so that a crash leaves either the old bytes or the new."""

import os
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file's bytes, keeping its mode and any link to it. `mode` is for a new file."""
    target = path.resolve()
    if target.exists() and not is_writable(target):
        raise PermissionError(13, "the file is read-only", str(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.memcurate-tmp")
    scratch.unlink(missing_ok=True)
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
