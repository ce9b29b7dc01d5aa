"""Follows what one text for agents makes them read: its `@imports`, and the pages of a skill."""

import posixpath
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from curator.clients.description import Client, LoadRules
from curator.clients.documents import DocumentRole, folders_down_to, role_of, skill_of
from curator.clients.registry import CLIENTS
from curator.errors import SourceError
from curator.text.globs import matches
from curator.text.patterns import lazy

_Path = TypeVar("_Path", bound=Hashable)

_IMPORT = lazy(r"(?<![^\s*])@((?=[A-Za-z0-9._~/-])(?:\\ |\S){1,300})")
_SPAN_OR_COMMENT = lazy(r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->", re.DOTALL)
_PAGE = lazy(r"(?<![\w./-])[\w./-]{1,300}\.md\b")
_MOST_SKILL_HOPS = 3
_DOCUMENT_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt", "readme")


def imports_in(text: str) -> list[str]:
    """Return what follows each `@` that is not in code or in a comment."""
    if "@" not in text or not _IMPORT.search(text):
        return []
    from curator.text.markdown import BlockKind, parse_markdown  # Imported late: few files import any.

    try:
        blocks = parse_markdown(text).blocks
    except SourceError:
        return []
    prose = (block.text for block in blocks if block.kind not in (BlockKind.CODE, BlockKind.HTML))
    return [name for text in prose for name in _IMPORT.findall(_SPAN_OR_COMMENT.sub(" ", text))]


def imported_name(written: str, client: Client) -> str:
    """Return the name of the file that the client takes an import to mean."""
    if not client.trims_imports:
        return written
    return written.partition("#")[0].replace("\\ ", " ").rstrip(".,;:!?)*")


def references_in(text: str) -> tuple[list[str], list[str]]:
    """Return a text's imports and the Markdown files that it names. The result can be cached as JSON."""
    return imports_in(text), sorted(set(_PAGE.findall(text)))


def is_document(name: str) -> bool:
    """Whether an imported file is prose. Code and manifests can be imported too, and are no memory."""
    return name.lower().endswith(_DOCUMENT_ENDINGS)


def reached_from(starts: Iterable[_Path], step: Callable[[_Path], Iterable[_Path]], hops: int) -> list[_Path]:
    """Return the starts, and all that can be reached from them in so many steps."""
    found = dict.fromkeys(starts)
    newest = list(found)
    for _ in range(hops):
        newest = list(dict.fromkeys(path for source in newest for path in step(source) if path not in found))
        found.update(dict.fromkeys(newest))
    return list(found)


class FurtherDocuments:
    """Finds the files among `paths` that agents read although their names do not say so."""

    def __init__(
        self, root: Path, paths: Collection[str], references: Callable[[str], tuple[list[str], list[str]]]
    ) -> None:
        self._root = root
        self._paths = paths
        self._references = references

    def beyond(self, known: Collection[str]) -> dict[str, DocumentRole]:
        """Return each file that settings or the `known` files lead to, with its role."""
        skills = [path for path in known if posixpath.basename(path).lower() == "skill.md"]
        found = dict.fromkeys(reached_from(skills, self._pages_of, _MOST_SKILL_HOPS), DocumentRole.ON_REQUEST)
        for client in CLIENTS.values():
            rules = client.load_rules(self._root)
            starts = list(self._named_by_settings(client, rules))
            if client.import_hops:
                endings = tuple(f"/{name}" for name in rules.names)
                starts += [path for path in known if f"/{path}".endswith(endings) or _is_rule(client, path)]
            loaded = reached_from(starts, partial(self._imports_of, client), client.import_hops)
            found |= dict.fromkeys(loaded, DocumentRole.INSTRUCTIONS)
        return {path: role for path, role in found.items() if role_of(path) is None}

    def _named_by_settings(self, client: Client, rules: LoadRules) -> Iterator[str]:
        usual = {name for group in (*client.project_files, *client.fallback_files) for name in group}
        for name in rules.names - usual:
            for path in self._paths:
                if path == name or path.endswith(f"/{name}"):
                    folders = folders_down_to(path.removesuffix(name))
                    if path in rules.named_files(folders, self._paths.__contains__):
                        yield path
        for glob in rules.further_globs:
            yield from (path for path in self._paths if is_document(path) and matches(glob, path))

    def _imports_of(self, client: Client, path: str) -> Iterator[str]:
        for written in self._references(path)[0]:
            imported = _beside(path, imported_name(written, client))
            if imported in self._paths and is_document(imported):
                yield imported

    def _pages_of(self, path: str) -> Iterator[str]:
        """A page is named from its own folder, from its skill's or from the root."""
        skill = skill_of(path, self._paths.__contains__) or path
        folder = posixpath.dirname(skill)
        for name in self._references(path)[1]:
            for page in _beside(path, name), _beside(skill, name.lstrip("/")), name:
                if page.startswith(f"{folder}/") and page in self._paths:
                    yield page


def _is_rule(client: Client, path: str) -> bool:
    return client.rules_folder is not None and f"/{client.rules_folder}/" in f"/{path}"


def _beside(path: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
