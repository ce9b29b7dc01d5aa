"""Writing files so that a crash leaves either the old bytes or the new."""

import errno
import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH = ".memcurate-tmp"


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file's bytes, keeping its mode, owner and symbolic links. `mode` is for a new file."""
    target = path.resolve()
    with scratch_copy(target, data, mode) as scratch:
        scratch.replace(target)


@contextmanager
def scratch_copy(target: Path, data: bytes, mode: int) -> Iterator[Path]:
    """Write `data` to a file beside `target` that is ready to be renamed over it."""
    require_replaceable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    _clear_leftovers(target)
    scratch = target.with_name(f".{target.name}.{os.getpid()}.{secrets.token_hex(4)}{_SCRATCH}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with os.fdopen(os.open(scratch, flags, mode), "wb") as file:
            if target.exists():
                _copy_ownership(target, scratch)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def require_replaceable(path: Path) -> None:
    """Raise PermissionError if a new file in this one's place would lose something that it has."""
    if not path.exists():
        return
    status = path.stat()
    if not is_writable(path):
        reason = "the file is read-only"
    elif status.st_nlink > 1:
        reason = "it has a hard link, which would keep the old text; use a symbolic link instead"
    elif not _can_give_to(status.st_uid, status.st_gid, path.parent):
        reason = "it belongs to another user or group, which would lose it; run this as its owner"
    else:
        return
    raise PermissionError(errno.EACCES, reason, str(path))


def is_writable(path: Path) -> bool:
    """Honours a read-only mode even for root, whom the system would let through."""
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` stays within `folder` once every link is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _can_give_to(user: int, group: int, folder: Path) -> bool:
    if os.name != "posix" or os.geteuid() == 0:
        return True
    # A new file may also get its group from its folder.
    groups = {os.getegid(), *os.getgroups(), folder.stat().st_gid}
    return user == os.geteuid() and group in groups


def _copy_ownership(original: Path, copy: Path) -> None:
    """Give the copy the original's owner, group, mode and access lists."""
    wanted, given = original.stat(), copy.stat()
    if (wanted.st_uid, wanted.st_gid) != (given.st_uid, given.st_gid):
        os.chown(copy, wanted.st_uid, wanted.st_gid)
    shutil.copystat(original, copy)
    os.utime(copy)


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
