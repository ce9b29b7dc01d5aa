"""What a client puts in its model's context by itself, which a hook need not say again."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.clients import (
    CLAUDE_CODE,
    CLAUDE_INDEX_BYTE_LIMIT,
    CLAUDE_INDEX_LINE_LIMIT,
    GEMINI_CLI,
    Client,
    claude_slug,
)
from curator.errors import SourceError
from curator.repo.repository import Repository
from curator.text.decoding import read_text
from curator.text.files import is_inside
from curator.text.frontmatter import frontmatter_of

_MARKER = re.compile(r"^(?:(?:[-*+>•◦▪▫‣●○■□·–—]|\(?\d{1,3}[.)]|\[[ xX]\]) )+")
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]{1,300})")
_MOST_FILES = 500


class LoadedText:
    """Goes by lines, so that it sees a text in any loaded file: tracked, personal or our own export."""

    def __init__(self, client: Client, repo: Repository, folder: Path) -> None:
        self._client, self._repo, self._folder = client, repo, folder
        self._seen: set[Path] = set()
        self._lines = {_bare(line) for text in self._texts() for line in text.splitlines()} | {""}

    def holds(self, text: str) -> bool:
        return all(_bare(line) in self._lines for line in text.splitlines())

    def _texts(self) -> Iterator[str]:
        client = self._client
        for path in client.user_paths:
            yield from self._with_imports(path, client.import_hops, confined=False)
        texts = [
            text
            for path in self._project_files()
            for text in self._with_imports(path, client.import_hops, True)
        ]
        yield _first_bytes("\n".join(texts), client.project_byte_limit)
        if client is CLAUDE_CODE:
            yield from self._claude_texts()
        if client is GEMINI_CLI:
            for mark in (client.root / "tmp").glob("*/.project_root"):
                if self._read(mark, confined=False).strip() == str(self._folder):
                    yield self._read(mark.parent / "memory/MEMORY.md", confined=False)

    def _project_files(self) -> Iterator[Path]:
        downwards = (*reversed(self._folder.parents), self._folder)
        for folder in (one for one in downwards if one.is_relative_to(self._repo.root)):
            for group in self._client.project_files:
                yield from [folder / name for name in group if (folder / name).is_file()][:1]

    def _claude_texts(self) -> Iterator[str]:
        memory = CLAUDE_CODE.root / "projects" / claude_slug(self._repo.main_root) / "memory"
        index = self._read(memory / "MEMORY.md", confined=False).splitlines()[:CLAUDE_INDEX_LINE_LIMIT]
        yield _first_bytes("\n".join(index), CLAUDE_INDEX_BYTE_LIMIT)
        own_rules = [self._read(path, confined=False) for path in (CLAUDE_CODE.root / "rules").rglob("*.md")]
        folder = self._repo.root / ".claude/rules"
        paths = folder.rglob("*.md") if is_inside(folder, self._repo.root) else ()
        rules = own_rules + [self._read(path, confined=True) for path in paths]
        yield from (text for text in rules if "paths" not in frontmatter_of(text).fields)

    def _with_imports(self, path: Path, hops: int, confined: bool) -> Iterator[str]:
        yield (text := self._read(path, confined=confined))
        for name in _IMPORT.findall(text) if hops else ():
            imported = Path.home() / name[2:] if name.startswith("~/") else path.parent / name.rstrip(".")
            yield from self._with_imports(imported, hops - 1, confined)

    def _read(self, path: Path, *, confined: bool) -> str:
        if path in self._seen or len(self._seen) > _MOST_FILES:
            return ""
        if confined and not is_inside(path, self._repo.root):
            return ""
        try:
            text = read_text(path).text
        except SourceError:
            return ""
        self._seen.add(path)
        return text


def _bare(line: str) -> str:
    return _MARKER.sub("", " ".join(line.split()))


def _first_bytes(text: str, limit: int | None) -> str:
    return text.encode(errors="replace")[:limit].decode(errors="ignore")
