"""What the clients really load in one checkout, as it is on disk."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from posixpath import basename

from curator.clients.description import NOT_LOADED, Client, LoadRules
from curator.clients.documents import fits_layout, folders_down_to, role_of
from curator.clients.other_tools import OTHER_TOOLS
from curator.clients.places import files_below, is_file, markdown_below, named_path
from curator.clients.references import imported_name, imports_in, reached_from
from curator.clients.registry import CLIENTS
from curator.errors import SourceError
from curator.text.decoding import read_text
from curator.text.files import is_inside
from curator.text.frontmatter import frontmatter_of
from curator.text.globs import is_glob, matches

_COMMENT = re.compile(r"^ {0,3}<!--(?:(?!<!--).)*?-->", re.MULTILINE | re.DOTALL)
_MOST_IMPORTS = 500


class Loading:
    """Reads each file once, so keep it only as long as the files may be taken for unchanged."""

    def __init__(self, root: Path, main_root: Path | None = None) -> None:
        self._root = root
        self._main_root = main_root or root
        self._texts: dict[Path, str] = {}
        self._rules: dict[str, LoadRules] = {}
        self._project_files: dict[tuple[str, Path], list[Path]] = {}

    def texts(self, client: Client, folder: Path) -> Iterator[str]:
        """Yield all that the client gives its model when it starts in `folder`, cut where the client cuts it."""
        for path in self.personal_files(client):
            if not self._is_for_some_paths(client, path):
                yield self._visible_text(client, path)
        paths = [
            path for path in self.project_files(client, folder) if not self._is_for_some_paths(client, path)
        ]
        texts = [self._visible_text(client, path) for path in paths]
        joined = "\n".join(reversed(texts) if client.cuts_root_first else texts)
        yield _first_bytes(joined, self.rules(client).byte_limit)
        if index := client.memory_index(self._main_root, folder):
            lines = self._text(index.path).splitlines()[: index.line_limit]
            yield _first_bytes("\n".join(lines), index.byte_limit)

    def personal_files(self, client: Client) -> list[Path]:
        """Return the files that the client loads in every repository, with their imports."""
        paths = list(self.rules(client).user_paths)
        if client.rules_folder:
            paths += markdown_below(client.root / basename(client.rules_folder))
        paths = [path for path in paths if not self._is_excluded(client, path)]
        return reached_from(paths, partial(self._imports, client, None), client.import_hops)

    def project_files(self, client: Client, folder: Path) -> list[Path]:
        """Return the files that the client loads for the repository when it starts in `folder`."""
        if (client.key, folder) not in self._project_files:
            paths = [
                *self.named_files(client, folder),
                *self._rule_files(client, folder),
                *self._added_files(client),
            ]
            bound = self._root if client.imports_above_working_folder else folder
            loaded = reached_from(paths, partial(self._imports, client, bound), client.import_hops)
            self._project_files[client.key, folder] = loaded
        return self._project_files[client.key, folder]

    def named_files(self, client: Client, folder: Path) -> list[Path]:
        """Return those of the project files that the client finds by their names."""
        folders = [one.as_posix() for one in self._folders(client, folder)]
        found = self.rules(client).named_files(folders, lambda name: self._counts(client, Path(name)))
        return list(map(Path, found))

    def rules(self, client: Client) -> LoadRules:
        if client.key not in self._rules:
            self._rules[client.key] = client.load_rules(self._root)
        return self._rules[client.key]

    def loads(self, client: Client, path: Path) -> bool:
        """Whether the client loads an instruction file, at the start of some session or when it needs it."""
        if path in self.personal_files(client):
            return True
        if not path.is_relative_to(self._root):
            return path in self.project_files(client, self._root)
        name = path.relative_to(self._root).as_posix()
        if fits_layout(client.layout._replace(rules=()), name):
            return True
        # Nobody works in an agent's own folder, such as `.claude`.
        folders = [self._root / one for one in folders_down_to(name) if not basename(one).startswith(".")]
        real = path.resolve()
        return any(one.resolve() == real for folder in folders for one in self.project_files(client, folder))

    def why_not_loaded(self, path: Path) -> str | None:
        """Say so if no installed client loads an instruction file. Tools that we cannot detect may load theirs."""
        if path.is_relative_to(self._root):
            name = path.relative_to(self._root).as_posix()
            if role_of(name) is None or any(fits_layout(layout, name) for layout in OTHER_TOOLS.values()):
                return None
        is_loaded = any(client.installed and self.loads(client, path) for client in CLIENTS.values())
        return None if is_loaded else NOT_LOADED

    def _folders(self, client: Client, folder: Path) -> list[Path]:
        downwards = (*reversed(folder.parents), folder)
        return [one for one in downwards if client.looks_above_repository or one.is_relative_to(self._root)]

    def _rule_files(self, client: Client, folder: Path) -> Iterator[Path]:
        if client.rules_folder:
            for above in self._folders(client, folder):
                rules = above / client.rules_folder
                if not above.is_relative_to(self._root) or is_inside(rules, self._root):
                    yield from (path for path in markdown_below(rules) if self._counts(client, path))

    def _added_files(self, client: Client) -> Iterator[Path]:
        for glob in self.rules(client).further_globs:
            fixed = self._root / next(one for one in reversed(folders_down_to(glob)) if not is_glob(one))
            if is_inside(fixed, self._root):
                for path in files_below(fixed) if is_glob(glob) else [self._root / glob]:
                    if matches(glob, path.relative_to(self._root).as_posix()) and self._counts(client, path):
                        yield path

    def _counts(self, client: Client, path: Path) -> bool:
        """Whether a project file exists for the client. We follow no link out of the repository."""
        if not is_file(path) or path in client.user_paths or self._is_excluded(client, path):
            return False
        return not path.is_relative_to(self._root) or is_inside(path, self._root)

    def _is_excluded(self, client: Client, path: Path) -> bool:
        return any(matches(glob, path.as_posix()) for glob in self.rules(client).excluded_globs)

    def _is_for_some_paths(self, client: Client, path: Path) -> bool:
        is_rule = client.rules_folder is not None and basename(client.rules_folder) in path.parts
        header = frontmatter_of(self._text(path) if is_rule else "")
        scope = header.items("paths") or header.items("applyTo")
        return bool(scope) and "**" not in scope

    def _imports(self, client: Client, bound: Path | None, path: Path) -> Iterator[Path]:
        for written in islice(imports_in(self._text(path)), _MOST_IMPORTS):
            if named := named_path(imported_name(written, client)):
                imported = Path(os.path.normpath(path.parent / named))
                if is_file(imported) and (bound is None or is_inside(imported, bound)):
                    yield imported

    def _visible_text(self, client: Client, path: Path) -> str:
        return self._text(path) if client.loads_comments else _COMMENT.sub("", self._text(path))

    def _text(self, path: Path) -> str:
        if path not in self._texts:
            try:
                self._texts[path] = read_text(path).text
            except SourceError:
                self._texts[path] = ""
        return self._texts[path]


def _first_bytes(text: str, limit: int | None) -> str:
    return text.encode(errors="replace")[:limit].decode(errors="ignore")
