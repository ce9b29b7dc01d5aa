"""Who owns a path, by the repository's CODEOWNERS file."""

import os
import re
from pathlib import Path

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_MAX_BYTES = 3 * 1024 * 1024
_SECTION = re.compile(r"\^?\[")


def read_codeowners(root: Path) -> list[tuple[str, str | None]]:
    """Each rule as a glob over whole paths, with its owners, in the order in which they win."""
    for place in _PLACES:
        path = Path(os.path.realpath(root / place))
        if path.is_relative_to(root) and path.is_file() and path.stat().st_size <= _MAX_BYTES:
            lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
            return [rule for line in reversed(lines) if (rule := _rule(line.strip()))]
    return []


def _rule(line: str) -> tuple[str, str | None] | None:
    if not line or line.startswith("#") or _SECTION.match(line):
        return None
    pattern, *owners = re.split(r"(?<!\\)\s+", line.split(" #")[0].strip())
    pattern = pattern.replace("\\ ", " ")
    anchored = "/" in pattern.rstrip("/")
    glob = pattern.strip("/") if anchored else f"**/{pattern.strip('/')}"
    # `docs/*` stops at that folder; any other pattern that fits a folder takes all below it.
    return glob if pattern.endswith("/*") else f"{glob}/**", " ".join(owners) or None
