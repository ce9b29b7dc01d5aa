"""The command by which other programs start memcurate, and how to know it again in their settings."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from curator.config import store_path

_OUR_HOOK = re.compile(r"""(?:(?<![\w.-])memcurate(?:\.exe)?['"]?| -m curator) hook [\w-]+""", re.IGNORECASE)


def own_command(*verb: str, db: Path | None) -> list[str]:
    """By its full path, and with a store that is not the default: a client may have neither in its environment."""
    script = shutil.which("memcurate", path=Path(sys.executable).parent)
    # Without -P, a `curator` folder in the agent's repository would be run in our place.
    program = [script] if script else [sys.executable, "-P", "-m", "curator"]
    is_named = db or os.environ.get("MEMCURATE_DB")
    return [*program, *verb, *(["--db", str(store_path(db))] if is_named else [])]


def shell_line(command: list[str]) -> str:
    """Forward slashes suit both Windows and the bash that clients and git use there."""
    return shlex.join(word.replace(os.sep, "/") for word in command)


def is_our_hook(line: object) -> bool:
    return isinstance(line, str) and _OUR_HOOK.search(line) is not None


def program_of(line: str) -> str:
    try:
        return next(iter(shlex.split(line)), "")
    except ValueError:
        return line
