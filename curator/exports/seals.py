"""Who wrote an export, and whether anyone has edited it since.

An export carries a seal: a hash that names its project, and a hash of its own text. The seal is in the file and
not in the store, so that it also holds in a teammate's clone and for an export that was piped to a file.
"""

import json
import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import Any

from curator.model.memory import text_hash
from curator.text.display import one_line, visible
from curator.text.own_block import MANAGED_END, MANAGED_START, MARK_COMMENT
from curator.workspace import Workspace

_HASH_LENGTH = 12
_SEAL_LINE = re.compile(r"^ *<!-- memcurate:seal (\w+ \w+) -->\s*?\n", re.MULTILINE)
# The lines that release 0.1.0 wrote around the memories' own: headings, footnotes, fences and links.
_LAYOUT = re.compile(
    r"#{1,3} .*|\((?:applies to|id) .*\)|`{3,}(?:text)?|(?:\w+(?: by)?: )?\[\[.*\]\]"
    r"|(?:generator|name|description|id|type|status|project|source|revision|expires|tags): .*"
)
_MEMORY_LINK = re.compile(r"^- \[\[memories/[^|]*?(\w{8})\|", re.MULTILINE)


class Authorship(Enum):
    OURS = auto()
    """This project exported it, and it is as it was written."""
    EDITED = auto()
    OTHER_PROJECT = auto()
    UNKNOWN = auto()
    """It has no seal, and holds text that this project never had."""


class Sealer:
    """Seals the exports of one project, and checks the seals of those that it finds."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def sealed_markdown(self, text: str) -> str:
        start = f"{MANAGED_START}\n"
        return text.replace(start, f"{start}<!-- memcurate:seal {self._seal(text)} -->\n", 1)

    def json_seal(self, document: dict[str, Any]) -> str:
        return self._seal(_canonical(document))

    def author_of_markdown(self, text: str) -> Authorship:
        """`text` is our block, after our front matter if the file has it."""
        if found := _SEAL_LINE.search(text):
            return self._check(found[1], text.replace(found[0], "", 1))
        if not set(_MEMORY_LINK.findall(text)) <= self._id_hashes:
            return Authorship.UNKNOWN
        marks = ("", MANAGED_START, MANAGED_END, MARK_COMMENT)
        lines = [_bare(line) for line in text.splitlines() if line.strip() != "---"]
        return self._check_unsealed(
            line for line in lines if line not in marks and not _LAYOUT.fullmatch(line)
        )

    def author_of_json(self, document: dict[str, Any]) -> Authorship:
        """`document` is the part of a JSON export that has the form in which we write."""
        if "seal" in document:
            return self._check(str(document["seal"]), _canonical(document))
        lines = []
        for records in document.values():
            for record in records if isinstance(records, list) else ():
                text = record.get("text") or record.get("content") if isinstance(record, dict) else record
                lines += [_bare(line) for line in visible(str(text)).splitlines() if line.strip()]
        return self._check_unsealed(lines)

    def _seal(self, text: str) -> str:
        return f"{self._project_hashes[0]} {_digest(text)}"

    def _check(self, seal: str, text: str) -> Authorship:
        project, _, digest = seal.partition(" ")
        if project not in self._project_hashes:
            return Authorship.OTHER_PROJECT
        return Authorship.OURS if digest == _digest(text) else Authorship.EDITED

    def _check_unsealed(self, lines: Iterable[str]) -> Authorship:
        """An export without a seal is ours if each of its lines is, or once was, in one of our memories."""
        if all(line in self._known_lines for line in lines):
            return Authorship.OURS
        return Authorship.UNKNOWN

    @cached_property
    def _project_hashes(self) -> list[str]:
        """One hash for each name that the project has had. New seals get the first, which clones share."""
        workspace = self._workspace
        aliases = workspace.store.projects.aliases(workspace.project.id)
        remote = workspace.repo.remote()
        names = [f"remote:{remote}"] if remote else []
        for kind in "history:", "clone:", "git:", "remote:":
            names += sorted(alias for alias in aliases if alias.startswith(kind))
        return [text_hash(name)[:_HASH_LENGTH] for name in names]

    @cached_property
    def _wordings(self) -> list[tuple[str, str]]:
        return self._workspace.store.projects.wordings(self._workspace.view.project_ids)

    @cached_property
    def _id_hashes(self) -> set[str]:
        return {text_hash(memory_id)[:8] for memory_id, _ in self._wordings}

    @cached_property
    def _known_lines(self) -> set[str]:
        lines: set[str] = set()
        for _, text in self._wordings:
            lines.update(_bare(line) for line in visible(text).splitlines())
            lines.add(_bare(f"No longer true: {one_line(text)}"))
        return lines


def has_seal(text: str) -> bool:
    return _SEAL_LINE.search(text) is not None


def _bare(line: str) -> str:
    """Return a line without what an export adds to a memory's own: bullets, indentation and our escape."""
    return " ".join(line.replace("memcurate: ", "memcurate:").split()).lstrip("- ")


def _digest(text: str) -> str:
    """White space is left out, since git and formatters change line ends and wrap lines."""
    return text_hash("".join(text.split()))[:_HASH_LENGTH]


def _canonical(document: dict[str, Any]) -> str:
    return json.dumps({name: value for name, value in document.items() if name != "seal"}, sort_keys=True)
