"""Reads directory trees that are drawn in code blocks, with box characters or with indentation alone."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.text.patterns import lazy

_ROW = lazy(
    r"((?:[\s│├└─┬┣┗┃━╰|]|[`+\\]-|(?<=[-|])-){0,200}+)(?:[-*]\s|[📁📂📄]\s?)?((?:\([\w.-]+\)/|[^\s#,()])+)(.*)"
)
"""Brackets open a remark, except round a whole folder's name, as in a web framework's `(public)/`."""
_BRANCH = lazy(r"[├└┣┗╰]|[|`+]--")
_FILE_NAME = lazy(r"[\w.@\[\]()*{}<>/-]*(?:/|\.[A-Za-z]\w{0,9})")
_NAME = lazy(r"[\w.@\[\]()*{}<>/~$+-]+")
_REMARK = lazy(r"\s*$|\s{2}|\s*(?:#|//|<-|←|→|[-—–:(,])")


class Node(NamedTuple):
    line: int
    label: str
    path: str
    remark: str
    top: str
    """The outermost folder above it, or itself."""


def is_diagram(lines: list[str]) -> bool:
    """Return whether enough lines name a file: a third where branches are drawn, and otherwise two thirds."""
    rows = [row for line in lines if (row := _ROW.match(line))]
    named = sum(1 for row in rows if _FILE_NAME.fullmatch(row[2]) and _REMARK.match(row[3]))
    if any(_BRANCH.search(row[1]) for row in rows):
        return named * 3 >= len(rows)
    return named * 3 >= len(rows) * 2 and any(row[2].endswith("/") for row in rows)


def nodes(lines: list[str]) -> Iterator[Node]:
    """Yield each row that names something, with the path that its indentation gives it."""
    above: list[tuple[int, str]] = []
    for number, line in enumerate(lines):
        row = _ROW.match(line)
        if not row or not _NAME.fullmatch(row[2]):
            continue
        depth, label, remark = len(row[1]), row[2], row[3]
        if not _FILE_NAME.fullmatch(label) and not _REMARK.match(remark):
            continue
        while above and above[-1][0] >= depth:
            above.pop()
        path = f"{above[-1][1]}/{label}".rstrip("/") if above else label.rstrip("/")
        if not label.strip("./"):
            continue  # The row is `.` or `...`.
        top = above[0][1] if above else path
        yield Node(number, label, path, remark, top)
        may_be_folder = label.endswith("/") or "." not in label[1:]
        if may_be_folder:
            above.append((depth, path))
