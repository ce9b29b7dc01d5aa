"""What a client puts in its model's context by itself, which a hook need not say again."""

import re
from pathlib import Path

from curator.clients import Client
from curator.clients.loading import Loading
from curator.repo.repository import Repository

_MARKER = re.compile(r"^(?:(?:[-*+>•◦▪▫‣●○■□·–—]|\(?\d{1,3}[.)]|\[[ xX]\]) )+")


class LoadedText:
    """Goes by lines, so that it sees a text in any loaded file: tracked, personal or our own export."""

    def __init__(self, client: Client, repo: Repository, folder: Path) -> None:
        texts = Loading(repo.root, repo.main_root).texts(client, folder)
        self._lines = {_bare(line) for text in texts for line in text.splitlines()} | {""}

    def holds(self, text: str) -> bool:
        return all(_bare(line) in self._lines for line in text.splitlines())


def _bare(line: str) -> str:
    return _MARKER.sub("", " ".join(line.split()))
