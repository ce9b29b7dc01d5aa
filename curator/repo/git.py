"""Running git. GitPython's command wrapper is used alone: its own readers misread a hook's index."""

import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator.errors import GitError

# What git exports to a hook. Inherited, they would point a call in any repository at the committing one.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")

# A stranger's repository must not make git run a program, reach a host or read a path as a pattern.
_SAFE_OPTIONS = (
    *("-c", "core.fsmonitor=false"),
    *("-c", "protocol.allow=never"),
    *("-c", "log.showSignature=false"),
    *("-c", "diff.autoRefreshIndex=false"),
    *("-c", "core.quotePath=false"),
    *("-c", "color.ui=false"),
)
_SAFE_ENVIRONMENT = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_environment_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Result:
    status: int
    output: bytes
    errors: str


@dataclass(frozen=True, slots=True)
class Git:
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)

    def start(self, *args: str) -> Any:
        """A running git with all three pipes open. It is stopped once the returned handle is dropped."""
        try:
            import git  # Imported late: the app paints before its first git call.
        except ImportError:
            raise GitError("git was not found", "Install git and put it on your PATH.") from None
        try:
            with _environment_lock, _without_hook_variables():
                return git.Git(self.folder).execute(
                    ["git", *_SAFE_OPTIONS, *args],
                    as_process=True,
                    istream=subprocess.PIPE,
                    env={**_SAFE_ENVIRONMENT, **self.environment},
                )
        except git.GitCommandNotFound as error:
            raise GitError(f"Cannot run git in {self.folder}: {error.status}", "Check the folder.") from None

    def attempt(self, *args: str, stdin: bytes = b"") -> Result:
        """Run git and leave its exit status to the caller."""
        process = self.start(*args)
        output, errors = process.communicate(stdin)
        return Result(process.returncode, output, errors.decode(errors="replace").strip())

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        result = self.attempt(*args, stdin=stdin)
        if result.status:
            cause = result.errors.splitlines()[-1] if result.errors else f"exit status {result.status}"
            raise GitError(f"git {args[0]} failed in {self.folder}: {cause}", "Check it with `git fsck`.")
        return result.output

    def value(self, *args: str) -> str | None:
        """The one thing that a query prints; None when git has no answer."""
        result = self.attempt(*args)
        return None if result.status else os.fsdecode(result.output).strip() or None

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The NUL-separated output of a call made with `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]


@contextmanager
def _without_hook_variables() -> Iterator[None]:
    # GitPython can add to the environment but not take from it.
    hidden = {name: os.environ.pop(name) for name in _HOOK_VARIABLES if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)
