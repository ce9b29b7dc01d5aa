"""Globs over repository paths. `*` does not cross `/`; `**` does."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_LITERAL_START = re.compile(r"^[^*?\[{]*")
_MAX_ALTERNATIVES = 64
MAX_PATTERN_LENGTH = 4096


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or _BRACES.search(text) is not None


@lru_cache(maxsize=4096)
def expand_braces(pattern: str) -> tuple[str, ...]:
    """`a.{js,ts}` as `a.js` and `a.ts`. A pattern longer than any path stands for nothing."""
    done: list[str] = []
    waiting = [pattern] if len(pattern) <= MAX_PATTERN_LENGTH else []
    while waiting and len(done) < _MAX_ALTERNATIVES:
        text = waiting.pop()
        if found := _BRACES.search(text):
            before, after = text[: found.start()], text[found.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(found[1].split(","))]
        else:
            done.append(text)
    return tuple(done)


def matches(pattern: str, path: str) -> bool:
    """Whether the whole of `path` fits `pattern`."""
    names = path.split("/")
    return any(_fits(choice.split("/"), names) for choice in expand_braces(pattern))


def covers(pattern: str, path: str) -> bool:
    """Whether `path` fits `pattern`, or lies in a folder that does."""
    return matches(pattern.removeprefix("./").strip("/") + "/**", path)


def covered_by(patterns: Sequence[str], paths: Iterable[str]) -> list[str]:
    """Return the paths that any of the patterns covers. It is quick over all the files of a repository."""
    starts = tuple(
        _LITERAL_START.findall(one.removeprefix("./").strip("/"))[0].rstrip("/") for one in patterns
    )
    return [path for path in paths if path.startswith(starts) and any(covers(one, path) for one in patterns)]


def _fits(parts: list[str], names: list[str]) -> bool:
    # Tracks every position reachable so far, so that no pattern can backtrack.
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                at + 1
                for at in reached
                if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
            }
        if not reached:
            return False
    return len(names) in reached
