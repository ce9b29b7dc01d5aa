"""Facts about a checkout that are slow to find out again. Losing them costs only time."""

import hashlib
import json
import os
import threading
import zlib
from contextlib import suppress
from typing import Any

from curator.config import cache_folder
from curator.repo.repository import Repository
from curator.rules_version import rules_version

CacheSection = dict[str, Any]


class AuditCache:
    """Sections of JSON, each read on first use and written back only if it changed."""

    def __init__(self, repo: Repository) -> None:
        name = hashlib.sha256(os.fsencode(repo.git_dir)).hexdigest()[:16]
        self._folder = cache_folder() / "audit" / name
        self._sections: dict[str, tuple[CacheSection, bytes]] = {}

    def section(self, name: str) -> CacheSection:
        if name not in self._sections:
            self._sections[name] = self._load(name)
        return self._sections[name][0]

    def save(self) -> None:
        for name, (section, loaded) in self._sections.items():
            data = json.dumps(section, separators=(",", ":")).encode()
            if data != loaded:
                with suppress(OSError):  # A read-only home folder is no reason to fail a commit.
                    self._write(name, data)

    def _load(self, name: str) -> tuple[CacheSection, bytes]:
        with suppress(OSError):
            seal, _, data = (self._folder / name).read_bytes().partition(b"\n")
            if seal == _seal(data):
                return json.loads(data), data
        return {}, b"{}"

    def _write(self, name: str, data: bytes) -> None:
        # Not synced to disk, which would take longer than the audit: the seal catches a torn file.
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        scratch = self._folder / f"{name}.{os.getpid()}.{threading.get_ident()}"
        try:
            scratch.write_bytes(_seal(data) + b"\n" + data)
            scratch.replace(self._folder / name)
        finally:
            scratch.unlink(missing_ok=True)


def _seal(data: bytes) -> bytes:
    return f"{rules_version()} {zlib.crc32(data)}".encode()
