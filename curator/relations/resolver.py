"""Settles a disagreement by the checkout's lockfiles, manifests, pinned versions and paths."""

import posixpath
import re
from contextlib import closing
from functools import cached_property

from curator.ecosystems.manifests import MANIFEST_NAMES
from curator.ecosystems.tools import marker_files
from curator.ecosystems.versions import BARE_VERSION_FILES, COMPOSE_FILES, SHARED_VERSION_FILES
from curator.relations.statement import Statement, parse
from curator.relations.terms import rivalries_of, term_of
from curator.relations.tokens import Kind, Token
from curator.repo.branches import read_branches
from curator.repo.repository import Repository
from curator.repo.snapshot import WorkTree, parents_of

_MARKERS = {term_of(tool): starts for tool, starts in marker_files().items()}
_KNOWN_BY_LOCKFILE = frozenset(map(term_of, ("npm", "pnpm", "yarn", "bun", "pip", "uv", "node")))
"""A manifest may name these without the project using them."""
_MANIFESTS = (*MANIFEST_NAMES, *COMPOSE_FILES)
_VERSION_FILES = (*SHARED_VERSION_FILES, "Dockerfile", *_MANIFESTS)
_VERSION_ALONE = {term_of(tool): names for tool, names in BARE_VERSION_FILES.items()}
_LONGEST_READ = 200_000


class ContradictionResolver:
    """Looks in the root, or for an entry of an instruction file in the nearest folder with a manifest."""

    def __init__(self, repo: Repository, file: str | None = None) -> None:
        self._repo = repo
        with closing(WorkTree(repo)) as tree:
            self._paths = set(tree.files) | parents_of(tree.files)
            self._folder = self._package_of(file or "")
            names = (*_VERSION_FILES, *(name for names in _VERSION_ALONE.values() for name in names))
            read = {name: tree.read(posixpath.join(self._folder, name)) for name in names}
        self._texts = {
            name: data[:_LONGEST_READ].decode(errors="replace") for name, data in read.items() if data
        }

    def bears_out(self, text: str, opposite: str) -> str | None:
        """Return a fact that supports something which only `text` asserts."""
        statement, other = parse(text), parse(opposite)
        own = statement.asserted - other.asserted
        facts = (self._fact(token, statement) for token in statement.tokens if token.term in own)
        return next(filter(None, facts), None)

    def _fact(self, token: Token, statement: Statement) -> str | None:
        if any(rivalry.of_tools for rivalry in rivalries_of(token.term)) or token.term in _MARKERS:
            return self._tool(token)
        if token.kind is Kind.NUMBER:
            return self._version(token.term, statement)
        if token.kind is Kind.PATH:
            path = self._lower_paths.get(posixpath.join(self._folder.lower(), token.term))
            return path and f"{path} exists"
        if "branch" in statement.terms and token.word == read_branches(self._repo).default:
            return f"the default branch is {token.word}"
        return None

    def _tool(self, token: Token) -> str | None:
        for folder in dict.fromkeys((self._folder, "")):
            starts = tuple(posixpath.join(folder, start) for start in _MARKERS.get(token.term, ()))
            if marker := min((path for path in self._paths if path.startswith(starts)), default=None):
                return f"the repository has {marker}"
        if token.term in _KNOWN_BY_LOCKFILE:
            pattern = rf'"{re.escape(token.word)}@'  # The field `packageManager` names it this way.
        else:
            pattern = rf"(?<![\w-]){re.escape(token.word)}(?![\w-])"
        manifest = self._first_with(pattern, _MANIFESTS)
        return manifest and f"{manifest} names {token.word}"

    def _version(self, version: str, statement: Statement) -> str | None:
        number = rf"v?{re.escape(version)}(?!\d)"
        for token in statement.tokens:
            if token.kind is not Kind.WORD:
                continue
            named = rf"""\b{re.escape(token.word)}(?:js)?["'\s:=@^~>]{{1,8}}{number}"""
            own_file = self._first_with(rf"\A\s*{number}", _VERSION_ALONE.get(token.term, ()))
            if file := own_file or self._first_with(named, _VERSION_FILES):
                return f"{file} has {token.word} {version}"
        return None

    def _first_with(self, pattern: str, names: tuple[str, ...]) -> str | None:
        holding = (name for name in names if re.search(pattern, self._texts.get(name, ""), re.IGNORECASE))
        return next((posixpath.join(self._folder, name) for name in holding), None)

    def _package_of(self, file: str) -> str:
        folder = posixpath.dirname(file).strip("/")
        while folder and not any(f"{folder}/{name}" in self._paths for name in _MANIFESTS):
            folder = posixpath.dirname(folder)
        return folder

    @cached_property
    def _lower_paths(self) -> dict[str, str]:
        return {path.lower(): path for path in self._paths}
