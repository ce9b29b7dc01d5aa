"""Facts about a checkout that are slow to find out again. Losing them costs only time."""

import hashlib
import json
import os
import threading
import zlib
from contextlib import suppress
from itertools import chain
from typing import Any

from curator.config import cache_folder
from curator.repo.repository import Repository
from curator.rules_version import rules_version

CacheSection = dict[str, Any]


class AuditCache:
    """Sections, each read on first use and written back only if it changed."""

    def __init__(self, repo: Repository) -> None:
        name = hashlib.sha256(os.fsencode(repo.git_dir)).hexdigest()[:16]
        self._folder = cache_folder() / "audit" / name
        self._sections: dict[str, tuple[CacheSection, bytes]] = {}
        self._texts: dict[str, tuple[dict[str, str], dict[str, str]]] = {}

    def section(self, name: str) -> CacheSection:
        """Return a section whose values are JSON."""
        if name not in self._sections:
            data = self._read(name) or b"{}"
            self._sections[name] = json.loads(data), data
        return self._sections[name][0]

    def texts(self, name: str) -> dict[str, str]:
        """Return a section of texts without NUL. However large, it costs little to load and to leave as it is."""
        if name not in self._texts:
            fields = self._read(name).decode(errors="surrogatepass").split("\0")
            loaded = dict(zip(fields[::2], fields[1::2], strict=False))
            self._texts[name] = dict(loaded), loaded
        return self._texts[name][0]

    def save(self) -> None:
        for name, (section, loaded) in self._sections.items():
            data = json.dumps(section, separators=(",", ":")).encode()
            if data != loaded:
                self._write(name, data)
        for name, (texts, earlier) in self._texts.items():
            if texts != earlier:
                self._write(name, "\0".join(chain(*texts.items())).encode(errors="surrogatepass"))

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            seal, _, data = (self._folder / name).read_bytes().partition(b"\n")
            if seal == _seal(data):
                return data
        return b""

    def _write(self, name: str, data: bytes) -> None:
        # Not synced to disk, which would take longer than the audit: the seal catches a torn file.
        scratch = self._folder / f"{name}.{os.getpid()}.{threading.get_ident()}"
        with suppress(OSError):  # A read-only home folder is no reason to fail a commit.
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            try:
                scratch.write_bytes(_seal(data) + b"\n" + data)
                scratch.replace(self._folder / name)
            finally:
                scratch.unlink(missing_ok=True)


def _seal(data: bytes) -> bytes:
    return f"{rules_version()} {zlib.crc32(data)}".encode()
