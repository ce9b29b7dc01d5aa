"""Turns the paths that a passage names into claims."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.model import Claim
from curator.language.passage import Form, Passage
from curator.language.paths import has_extension, named_paths, normal_path
from curator.language.stance import Stance
from curator.text.globs import is_glob

ANY_FILE = "*"
"""The key of a glob, which the loss of any file may leave without a match."""


class PathDetail(NamedTuple):
    cited_line: int | None = None
    """The number in `path:line`."""
    diagram_top: str | None = None
    """The top folder of the diagram that holds the path. It may stand for the repository."""

    def __str__(self) -> str:
        if self.diagram_top is not None:
            return f"root:{self.diagram_top}"
        return "" if self.cited_line is None else str(self.cited_line)


def path_claims(passage: Passage) -> Iterator[Claim[PathDetail]]:
    for named in named_paths(passage):
        if named.form is Form.TREE:
            detail = PathDetail(diagram_top=str(named.diagram_top))
        else:
            detail = PathDetail(cited_line=int(named.cited_line) if named.cited_line else None)
        yield Claim(
            named.ref,
            named.path,
            key_of(named.path),
            named.line,
            named.form,
            named.stance,
            detail,
            named.places,
        )


def header_claim(glob: str, line: int) -> Claim[PathDetail] | None:
    name = normal_path(glob)
    return Claim(glob, name, key_of(name), line, Form.HEADER, Stance.STATES, PathDetail()) if name else None


def key_of(name: str) -> str:
    """Return a file's name, or else the last two parts, since one would be an ordinary word."""
    parts = name.removesuffix("/*").split("/")
    key = parts[-1] if has_extension(parts[-1]) or len(parts) == 1 else "/".join(parts[-2:])
    return ANY_FILE if is_glob(key) else key
