"""Finds a command that failed and was followed by a like one that worked."""

import re
from dataclasses import dataclass

from curator.language.shell import plain_steps
from curator.text.rules import WordingRule
from curator.transcripts.commands import is_lookup
from curator.transcripts.events import ToolResult
from curator.transcripts.records import text_of

_PATIENCE = 3
"""How many commands later the one that works may come."""
_MAX_CHARS = 160
_RECKLESS = WordingRule(
    "reckless-retry",
    "A command worked only by overriding a safeguard, which is nothing to recommend.",
    r"--(?:force|no-verify|hard|insecure|dangerous|skip|ignore)|\bsudo\b|\s-f\b|\bSKIP",
    flags=re.NOFLAG,
    matches=["git commit --no-verify", "sudo make install", "git push -f", "SKIP=lint git commit"],
    spares=["npm ci --legacy-peer-deps"],
)
_ONE_OFF = WordingRule(
    "one-off-command",
    "A command holds a passing value or only asks for help, so nobody will need it again.",
    r"""/tmp/|/var/folders/|\b[0-9a-f]{7,}\b|\b\d{4,}\b|--help|--version|\s-h\b|["'$]""",
    flags=re.NOFLAG,
    matches=[
        *("node /tmp/try.js", "node /var/folders/x/try.js", "git revert 3fa9c1e", "gh run view 52114"),
        *("tsc --help", "tsc --version", "tsc -h", "pytest -k 'cart'"),
    ],
    spares=["uv run pytest -q"],
)
_NO_SUCH_TASK = WordingRule(
    "no-such-task",
    "The output says that a task or an option does not exist, so a command with another one does the same job.",
    r"""missing script|no rule to make|(?:unknown|unrecognized|no such) (?:sub)?(?:command|task|option|flag)
    |(?:command|script|task) \S+ not found""",
    matches=["Missing script: lint", "No rule to make target", "unknown flag: --all", "Task lint not found"],
    spares=["3 tests failed"],
)
_CHANGE_TO_ABSOLUTE_FOLDER = re.compile(r"cd [\"']?(?:[/~]|\w:)")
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
    """Return a command without redirections, and without a change into a folder that only one machine has."""
    return " && ".join(step for step in plain_steps(command) if not _CHANGE_TO_ABSOLUTE_FOLDER.match(step))


def _is_another_way(failure: Failure, worked: str) -> bool:
    """Return whether the same job was done by another program or task, with a prefix, or with more options."""
    before, after = as_written(failure.command), as_written(worked)
    if not before or not after or before == after or len(after) > _MAX_CHARS or is_lookup(before):
        return False
    became_reckless = _RECKLESS.found_in(after) and not _RECKLESS.found_in(before)
    if became_reckless or _ONE_OFF.found_in(after):
        return False
    old, new = before.split(), after.split()
    if _ends_with(new, old):
        return old[0] != "git"
    if old[0] != new[0]:
        has_same_job = bool(_job(old)) and _job(old) == _job(new)
        return has_same_job or _ends_with(new, old[1:])
    if len(old) == len(new) and sum(one != other for one, other in zip(old, new, strict=True)) == 1:
        return _NO_SUCH_TASK.found_in(text_of(failure.result.output)[:2000])
    only_adds_options = set(old) < set(new) and all(word.startswith("-") for word in set(new) - set(old))
    return only_adds_options and old[0] != "git"


def _ends_with(words: list[str], ending: list[str]) -> bool:
    return bool(ending) and words[-len(ending) :] == ending


def _job(words: list[str]) -> list[str]:
    """Return a command's arguments. To package managers, `run test` and `test` are the same."""
    if words[0] in _PACKAGE_MANAGERS and words[1:2] == ["run"]:
        return words[2:]
    return words[1:]
