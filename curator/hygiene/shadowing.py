"""Finds the instruction files that an installed client would load, were it not for another file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from posixpath import basename

from curator.clients import CLIENTS, Client
from curator.clients.loading import Loading
from curator.model.finding import Concern, Finding, Severity
from curator.text.display import home_relative, one_line


def check_shadowing(files: Mapping[str, str], root: Path) -> Iterator[Finding]:
    """`files` holds the texts of the tracked instruction files. The answer depends on this machine."""
    loading = Loading(root)
    installed = [client for client in CLIENTS.values() if client.installed]
    for name, text in files.items():
        path = root / name
        for client in installed:
            if basename(name) not in loading.rules(client).names or loading.loads(client, path):
                continue
            shadows = loading.named_files(client, path.parent)
            if not shadows or _reaches_anyway(loading, client, path, text):
                continue
            shadow = shadows[-1].relative_to(root).as_posix() if shadows[-1].is_relative_to(root) else None
            # A team may keep a file for each of its clients, which is no fault while one of them is in use.
            if shadow not in files or not any(loading.loads(other, path) for other in installed):
                yield _finding(client, name, shadow or home_relative(str(shadows[-1])))


def _reaches_anyway(loading: Loading, client: Client, path: Path, text: str) -> bool:
    """What the client does load may send it to the file, or repeat most of it."""
    loaded = "\n".join(loading.texts(client, path.parent))
    lines = {line.strip() for line in text.splitlines()} - {""}
    return path.name in loaded or 2 * len(lines & set(map(str.strip, loaded.splitlines()))) >= len(lines)


def _finding(client: Client, name: str, shadow: str) -> Finding:
    remedy = "import it there with `@`" if client.import_hops else "move its rules there"
    return Finding(
        rule="not-loaded",
        severity=Severity.WARNING,
        concern=Concern.NOTICE,
        message=f"{client.name} does not load this file, since it finds {one_line(shadow)}; {remedy}",
        file=name,
        line=1,
    )
