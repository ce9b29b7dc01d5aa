"""Who owns a path, by the repository's CODEOWNERS file, which GitHub and GitLab read differently."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator.errors import SourceError
from curator.text.decoding import read_text
from curator.text.files import is_inside
from curator.text.globs import matches

_GITHUBS, _GITLABS = ".github/CODEOWNERS", ".gitlab/CODEOWNERS"
_COMMON_PLACES = ("CODEOWNERS", "docs/CODEOWNERS")
_MAX_BYTES = 3 * 1024 * 1024
_SECTION = re.compile(r"\^?\[(?P<name>[^\]]+)\](?:\[\d+\])?(?P<owners>\s.*)?")
_SPACE = re.compile(r"(?<!\\)\s+")


class OwnerRule(NamedTuple):
    glob: str
    """This is matched against whole paths."""
    owners: tuple[str, ...]
    section: str = ""
    is_exclusion: bool = False


class CodeOwners:
    """`remote` is the repository's `host/owner/name`, which may tell whose reading applies."""

    def __init__(self, root: Path, remote: str | None = None) -> None:
        self.rules = _read_rules(root, (remote or "").partition("/")[0])
        self._by_path: dict[str, str | None] = {}

    def of(self, path: str) -> str | None:
        """Return the owners with spaces between them. In each section, the last rule that fits counts."""
        if path not in self._by_path:
            fitting = [rule for rule in self.rules if matches(rule.glob, path)]
            excluded = {rule.section for rule in fitting if rule.is_exclusion}
            last = {rule.section: rule for rule in fitting if rule.section not in excluded}
            owners = dict.fromkeys(owner for rule in last.values() for owner in rule.owners)
            self._by_path[path] = " ".join(owners) or None
        return self._by_path[path]

    def of_any(self, paths: Iterable[str | None]) -> str | None:
        """Return the owners of the first path that has any."""
        return next((owners for path in paths if path and (owners := self.of(path))), None)


def _read_rules(root: Path, host: str) -> list[OwnerRule]:
    first, last = ((), (_GITLABS, _GITHUBS)) if "gitlab" in host else ((_GITHUBS,), (_GITLABS,))
    for place in (*first, *_COMMON_PLACES, *last):
        path = root / place
        if is_inside(path, root) and path.is_file() and path.stat().st_size <= _MAX_BYTES:
            try:
                lines = [line.strip() for line in read_text(path).text.splitlines()]
            except SourceError:
                return []
            lines = [line for line in lines if line and not line.startswith("#")]
            return _gitlab_rules(lines) if _is_gitlabs(root, host, place, lines) else _github_rules(lines)
    return []


def _is_gitlabs(root: Path, host: str, place: str, lines: list[str]) -> bool:
    if place not in _COMMON_PLACES:
        return place == _GITLABS
    if "github" in host or "gitlab" in host:
        return "gitlab" in host
    return (root / ".gitlab-ci.yml").exists() or any(map(_SECTION.fullmatch, lines))


def _github_rules(lines: list[str]) -> list[OwnerRule]:
    """Patterns are those of .gitignore, but brackets are literal and nothing can be excluded."""
    rules = []
    for line in lines:
        pattern, *words = _SPACE.split(re.split(r"\s#", line)[0].strip())
        glob = _unescaped(re.sub(r"(?<!\\)\[", r"\\[", pattern)).strip("/")
        if "/" not in pattern.rstrip("/"):
            glob = f"**/{glob}"
        # `docs/*` stops at that folder. Any other pattern that fits a folder takes all below it.
        rules.append(OwnerRule(glob if pattern.endswith("/*") else f"{glob}/**", _owners_among(words)))
    return rules


def _gitlab_rules(lines: list[str]) -> list[OwnerRule]:
    """Only a leading slash ties a pattern to the root, and only a final one makes it mean a folder."""
    rules = []
    section, defaults = "", _owners_among([])
    for line in lines:
        if heading := _SECTION.fullmatch(line):
            section, defaults = heading["name"].lower(), _owners_among((heading["owners"] or "").split())
            continue
        pattern, *words = _SPACE.split(line.removeprefix("!"))
        glob = _unescaped(pattern)
        glob = glob[1:] if glob.startswith("/") else f"**/{glob}"
        if pattern.endswith("/"):
            glob += "**"
        rules.append(OwnerRule(glob, _owners_among(words) or defaults, section, line.startswith("!")))
    return rules


def _unescaped(pattern: str) -> str:
    """Our globs have no escapes, so a literal wildcard goes in brackets."""
    return re.sub(r"\\(.)", lambda found: f"[{found[1]}]" if found[1] in "[*?" else found[1], pattern)


def _owners_among(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if "@" in word)
