"""What an export would do to each file. Planning writes nothing, so a plan also serves as a preview."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curator.errors import CuratorError, RefusedError
from curator.exports.merging import MarkdownExportFile, NotOursError, foreign_file_error, merged_json
from curator.exports.seals import Authorship, Sealer
from curator.exports.selection import Selection
from curator.text.decoding import Decoded, decode, read_bytes
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.files import is_inside
from curator.text.own_block import EXPORT_MARK

_MAX_JSON_BYTES = 1 << 30


@dataclass
class ExportPlan:
    name: str
    """The export's format."""
    place: Path
    selection: Selection
    sealer: Sealer
    staged: StagedFiles
    """The changes that will be made before this export's."""
    changes: list[FileWrite] = field(default_factory=list)
    kept: list[NotOursError] = field(default_factory=list)
    """Why some files of a folder are left as they are, although the export would replace them."""
    stale: list[NotOursError] = field(default_factory=list)
    """Why some files of a folder stay, although their memory is no longer exported."""

    def add_block(self, path: Path, block: str) -> None:
        """Plan to put our block into a file that is somebody else's."""
        before, file = self._read(path)
        markdown = MarkdownExportFile(file, str(path))
        # The unsealed block of release 0.1.0 told its readers that edits would be overwritten.
        if markdown.is_export or markdown.is_sealed:
            markdown.require_ours(self.sealer)
        self._add(path, before, file, markdown.with_export(self.sealer.sealed_markdown(block)))

    def add_markdown(self, path: Path, export: str) -> None:
        """Plan to write a file that is new, or that an earlier export made."""
        before, file = self._read(path)
        markdown = MarkdownExportFile(file, str(path))
        if before and not markdown.is_export:
            raise foreign_file_error(path)
        markdown.require_ours(self.sealer)
        self._add(path, before, file, markdown.with_export(self.sealer.sealed_markdown(export)))

    def add_json(self, path: Path, export: str, mode: int) -> None:
        before, file = self._read(path)
        self._add(path, before, file, merged_json(export, file, path, self.sealer), mode)

    def add_folder(self, exports: Mapping[str, str], globs: Sequence[str]) -> None:
        """Plan to write these files, and to take out what only an earlier export wrote under the globs."""
        folder = self.place
        if folder.exists() and not folder.is_dir():
            raise RefusedError(f"{folder} is not a folder", "Name a folder with --out.")
        texts = {folder / name: text for name, text in exports.items()}
        for path in sorted(path for glob in globs for path in folder.glob(glob)):
            if path not in texts and is_inside(path, folder):
                self._add_removal(path)
        for path, text in texts.items():
            if not is_inside(path, folder):
                raise RefusedError(f"{path} links outside {folder}", "Remove the link.")
            try:
                self.add_markdown(path, text)
            except NotOursError as error:
                self.kept.append(error)

    def add_gitignore(self) -> None:
        """Plan to hide the folder from git, unless a file there already says what to hide."""
        path = self.place / ".gitignore"
        if not path.is_symlink() and not path.exists():
            self.changes.append(FileWrite(path, None, f"# {EXPORT_MARK}\n*\n".encode()))

    def _add_removal(self, path: Path) -> None:
        try:
            before, file = self._read(path)
            markdown = MarkdownExportFile(file, str(path))
        except CuratorError:
            return  # What cannot be read as an export is not ours to remove.
        if not markdown.is_export:
            return
        try:
            markdown.require_ours(self.sealer)
        except NotOursError as error:
            if error.authorship is Authorship.EDITED:
                self.stale.append(error)
            return
        self._add(path, before, file, markdown.without_export())

    def _add(
        self, path: Path, before: bytes | None, file: Decoded, text: str | None, mode: int = 0o666
    ) -> None:
        try:
            after = None if text is None else file.encode(text)
        except UnicodeEncodeError:
            cause = f"{path} is saved as {file.encoding}, which lacks a character of a memory"
            raise RefusedError(cause, "Save it as UTF-8.") from None
        if after != before:
            change = FileWrite(path, before, after, mode)
            change.check()
            self.changes.append(change)

    def _read(self, path: Path) -> tuple[bytes | None, Decoded]:
        if path.is_dir():
            raise foreign_file_error(path)
        if self.name == "json" and path.exists():  # A whole store is larger than any memory file.
            data: bytes | None = read_bytes(path, _MAX_JSON_BYTES)
        else:
            data = self.staged.read(path)
        return data, decode(data or b"", str(path))
