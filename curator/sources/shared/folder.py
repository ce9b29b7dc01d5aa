"""Reads the shared folder of one checkout as it is on the disk."""

import hashlib
from functools import cached_property
from pathlib import Path
from stat import S_ISREG
from typing import TYPE_CHECKING

from curator.config import SHARED_MEMORIES
from curator.errors import RefusedError, SourceError
from curator.model.finding import Finding
from curator.repo.branches import default_tips
from curator.repo.history import shallow_boundary
from curator.repo.repository import Repository
from curator.text.decoding import Decoded, read_text
from curator.text.files import is_inside, write_atomically

if TYPE_CHECKING:
    from curator.sources.shared.files import Shared, SharedFile

_MAX_FILE_BYTES = 1 << 20


class SharedFolder:
    """This reads each thing once. It imports the format late, since the folder is mostly absent or unchanged."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.path = repo.root / SHARED_MEMORIES
        self._unreadable: list[Finding] = []

    def exists(self) -> bool:
        return is_inside(self.path, self.repo.root) and self.path.is_dir()

    def stamp(self) -> str:
        """Return a hash of all that decides which memories hold. Worktrees that agree have the same."""
        tips = default_tips(self.repo)
        request = "".join(f"{commit}:{SHARED_MEMORIES}\n" for commit in ("HEAD", *tips)).encode()
        listed = self.repo.git.attempt("cat-file", "--batch-check", stdin=request).output.splitlines()
        trees = [line for line in listed if not line.endswith(b" missing")]
        copies_differ = len(set(listed[1:])) > 1 and bool(trees)
        facts = (trees, tips if copies_differ else None, shallow_boundary(self.repo))
        digest = hashlib.blake2b(ascii(facts).encode(), digest_size=8)
        for path in self._paths:
            digest.update(ascii((path.name, _bytes_of(path))).encode())
        return digest.hexdigest()

    @cached_property
    def shared(self) -> "Shared":
        from curator.sources.shared.files import parse_shared

        shared = parse_shared({name: decoded.text for name, decoded in self._texts.items()})
        shared.findings.extend(self._unreadable)
        return shared

    @cached_property
    def committed(self) -> set[str]:
        """Return the files that say what HEAD says. git's own status would pass over an ignored one."""
        at_head = self.at_head.files
        return {
            file.path
            for shared_id, file in self.shared.files.items()
            if shared_id in at_head and file.says_the_same_as(at_head[shared_id])
        }

    @cached_property
    def at_head(self) -> "Shared":
        from curator.sources.shared.history import shared_at

        return shared_at(self.repo, "HEAD")

    def write(self, file: "SharedFile") -> None:
        write_atomically(self.repo.root / file.path, self.encoded(file))

    def encoded(self, file: "SharedFile") -> bytes:
        """Return the bytes that `write` would give the file, or raise RefusedError."""
        from curator.sources.shared.files import render_shared

        path = self.repo.root / file.path
        if path.is_symlink() or not is_inside(path, self.repo.root):
            raise RefusedError(f"{file.path} is a link, or lies behind one", "Remove the link.")
        if problem := next((one for one in self.shared.findings if one.file == file.path), None):
            raise RefusedError(f"Cannot write {file.path}", f"{problem.message}.")
        form = self._texts.get(file.path, Decoded(""))
        text = render_shared(file).replace("\n", form.newline)
        try:
            return form.encode(text)
        except UnicodeEncodeError:
            return text.encode()

    @cached_property
    def _paths(self) -> list[Path]:
        return sorted(self.path.iterdir()) if self.exists() else []

    @cached_property
    def _texts(self) -> dict[str, Decoded]:
        from curator.sources.shared.files import is_shared_file, unusable

        texts = {}
        for path in self._paths:
            if not is_shared_file(name := f"{SHARED_MEMORIES}/{path.name}"):
                continue
            try:
                if path.is_symlink():
                    raise SourceError("It is a link", "Replace it with a file.")
                texts[name] = read_text(path, _MAX_FILE_BYTES)
            except SourceError as error:
                self._unreadable.append(unusable(name, str(error).rstrip(".")))
        return texts


def _bytes_of(path: Path) -> bytes | None:
    try:
        status = path.lstat()
        return path.read_bytes() if S_ISREG(status.st_mode) and status.st_size <= _MAX_FILE_BYTES else None
    except OSError:
        return None
