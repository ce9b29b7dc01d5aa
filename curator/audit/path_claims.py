"""Turns the paths that a passage names into claims."""

from collections.abc import Iterator

from curator.audit.claims import Claim
from curator.language.passage import Form, Passage
from curator.language.paths import has_extension, named_paths, normal_path
from curator.language.stance import Stance
from curator.text.globs import is_glob

ANY_FILE = "*"
"""The key of a glob, which the loss of any file may leave without a match."""
ROOT_LABEL = "root:"
"""Starts the detail of a diagram's name, before the top folder, which may stand for the repository."""


def path_claims(passage: Passage) -> Iterator[Claim]:
    for named in named_paths(passage):
        detail = f"{ROOT_LABEL}{named.diagram_top}" if named.form is Form.TREE else named.cited_line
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


def header_claim(glob: str, line: int) -> Claim | None:
    name = normal_path(glob)
    return Claim(glob, name, key_of(name), line, Form.HEADER, Stance.STATES) if name else None


def key_of(name: str) -> str:
    """A file's name; for anything else the last two parts, since one would be an ordinary word."""
    parts = name.removesuffix("/*").split("/")
    key = parts[-1] if has_extension(parts[-1]) or len(parts) == 1 else "/".join(parts[-2:])
    return ANY_FILE if is_glob(key) else key
