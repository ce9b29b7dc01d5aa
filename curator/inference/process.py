"""Runs a client to its end, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from curator.config import own_runs
from curator.inference.failures import AskError
from curator.inference.route import CHECK_SECONDS, Patience, Scratch

MOST_ATTEMPTS = 3
"""Left to themselves, clients go on for many minutes against a quota that is used up."""


@dataclass(frozen=True, slots=True)
class Launch:
    arguments: Sequence[str]
    stdin: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    """It is added to the person's own, which holds their sign-in."""
    retry_notice: str = ""
    """A client that has no limit on its attempts prints this for each that fails."""


def run_program(
    program: str, launch: Launch, scratch: Scratch, patience: Patience
) -> subprocess.CompletedProcess[str]:
    ours = {"PWD": str(scratch.work), "NO_COLOR": "1", own_runs.VARIABLE: "1"}
    # Files in place of pipes, because a server that the client started may keep a pipe open for ever.
    given, output, errors = (scratch.root / name for name in ("stdin", "stdout", "stderr"))
    given.write_bytes(launch.stdin.encode())
    try:
        with given.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            process = subprocess.Popen(
                [program, *launch.arguments],
                cwd=scratch.work,
                env={**os.environ, **ours, **launch.environment},
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
    except OSError as error:
        raise AskError(f"Cannot start {program}: {error.strerror}", "Install it again.") from None
    try:
        while process.returncode is None:
            patience.check()
            if launch.retry_notice and _text(errors).count(launch.retry_notice) >= MOST_ATTEMPTS:
                break
            with suppress(subprocess.TimeoutExpired):
                process.wait(CHECK_SECONDS)
    finally:
        _end_group(process)
    return subprocess.CompletedProcess(process.args, process.wait(), _text(output), _text(errors))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
