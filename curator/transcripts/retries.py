"""A command that failed, followed by a like one that worked."""

import re
from dataclasses import dataclass

from curator.language.shell import plain_steps
from curator.transcripts.commands import is_lookup
from curator.transcripts.events import ToolResult
from curator.transcripts.records import text_of

_PATIENCE = 3
"""How many commands later the one that works may come."""
_MAX_CHARS = 160
_RECKLESS = re.compile(
    r"--force|--no-verify|--hard|--insecure|--dangerous|--skip|--ignore|\bsudo\b| -f\b|\bSKIP"
)
_ONE_OFF = re.compile(r"/tmp/|/var/folders/|\b[0-9a-f]{7,}\b|\b\d{4,}\b|--help|--version| -h\b|[\"'$]")
_NO_SUCH_TASK = re.compile(
    r"missing script|no rule to make|(?:unknown|unrecognized|no such) (?:sub)?(?:command|task|option|flag)"
    r"|(?:command|script|task) \S+ not found",
    re.IGNORECASE,
)
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}


@dataclass(frozen=True, slots=True)
class Failure:
    command: str
    result: ToolResult


class Retries:
    def __init__(self) -> None:
        self._recent: list[Failure | None] = []

    def forget(self) -> None:
        """After an edit, the edit may be what made a command work."""
        self._recent.clear()

    def mended_by(self, command: str, result: ToolResult) -> Failure | None:
        """Take note of a finished command, and return the failure that it put right."""
        if result.exit_code:
            self._recent = [*self._recent[1 - _PATIENCE :], Failure(command, result)]
            return None
        if not self._recent:
            return None
        for failure in filter(None, self._recent):
            if _is_another_way(failure, command):
                self.forget()
                return failure
        self._recent = [*self._recent[1 - _PATIENCE :], None] if any(self._recent) else []
        return None


def as_written(command: str) -> str:
    """Without redirections, and without a change into a folder that only one machine has."""
    return " && ".join(step for step in plain_steps(command) if not re.match(r"cd [\"']?(?:[/~]|\w:)", step))


def _is_another_way(failure: Failure, worked: str) -> bool:
    """The same job: by another program or task name, with something in front, or with more options."""
    before, after = as_written(failure.command), as_written(worked)
    if not before or not after or before == after or len(after) > _MAX_CHARS or is_lookup(before):
        return False
    if _ONE_OFF.search(after) or (_RECKLESS.search(after) and not _RECKLESS.search(before)):
        return False
    old, new = before.split(), after.split()
    if new[-len(old) :] == old:
        return not before.startswith("git ")
    if old[0] != new[0]:
        return _job(old) == _job(new) != [] or new[-len(old) + 1 :] == old[1:] != []
    if len(old) == len(new) and sum(one != other for one, other in zip(old, new, strict=True)) == 1:
        return _NO_SUCH_TASK.search(text_of(failure.result.output)[:2000]) is not None
    added = [word for word in new if word not in old]
    return (
        bool(added)
        and set(old) <= set(new)
        and all(word.startswith("-") for word in added)
        and old[0] != "git"
    )


def _job(words: list[str]) -> list[str]:
    """A command's arguments. To package managers, `run test` and `test` are the same."""
    return words[2:] if words[0] in _PACKAGE_MANAGERS and words[1:2] == ["run"] else words[1:]
