"""The export formats, and writing them without harm to anything that is not ours."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from curator.errors import CuratorError, RefusedError
from curator.exports import data, markdown, obsidian, skills
from curator.exports.selection import Selection
from curator.exports.written import note_export
from curator.sources.files.source import EXPORT_MARK, head_text, is_export, read_head
from curator.text.decoding import Decoded, read_text
from curator.text.files import is_inside, write_atomically
from curator.workspace import Workspace

_DOCUMENTS: dict[str, Callable[[Selection], str]] = {
    "memory-md": markdown.memory_md,
    "constraints": markdown.constraints,
    "kimimemory": data.kimimemory,
    "json": data.whole_json,
}
_FOLDERS: dict[str, tuple[Callable[[Selection], dict[str, str]], tuple[str, ...]]] = {
    "skills": (skills.skills, ("*/SKILL.md",)),
    "obsidian": (obsidian.vault, ("memories/*.md", "paths/*.md", "owners/*.md")),
}
"""Each with the globs under which an earlier export's files may lie."""
_DEFAULT_PLACES = {"agents-md": "AGENTS.md", "skills": ".agents/skills", "obsidian": ".memcurate/vault"}
FORMATS = ("memory-md", "agents-md", "skills", "constraints", "kimimemory", "obsidian", "json")


@dataclass(slots=True)
class Exported:
    selection: Selection
    place: Path | None
    text: str = ""
    """The export itself, where it has no place."""
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)


def export(workspace: Workspace, name: str, out: Path | None = None, *, personal: bool = False) -> Exported:
    """A single document has no place unless `out` gives one; the other formats have one in the repository."""
    if name not in FORMATS:
        raise CuratorError(f"There is no format {name!r}", f"Name one of {', '.join(FORMATS)}.")
    place = _place(workspace, name, out)
    exported = Exported(Selection(workspace, personal), place)
    if place is None:
        exported.text = _DOCUMENTS[name](exported.selection)
        return exported
    if name in _FOLDERS:
        render, globs = _FOLDERS[name]
        _write_folder(exported, place, render(exported.selection), globs)
        if name == "obsidian" and not out:  # It holds personal memories, and lies in the repository.
            _write_folder(exported, place, {".gitignore": f"# {EXPORT_MARK}\n*\n"}, ())
    elif name in _DOCUMENTS:
        _refuse_foreign(place)
        _write(exported, place, _DOCUMENTS[name](exported.selection).encode(), private=name == "json")
    else:
        _write_block(exported, place)
    if exported.selection.served is not None:
        note_export(workspace, name, place, personal, exported.selection.served)
    return exported


def _place(workspace: Workspace, name: str, out: Path | None) -> Path | None:
    repo = workspace.repo
    if not out and name not in _DEFAULT_PLACES:
        return None
    place = Path(os.path.normpath(out.expanduser().absolute())) if out else repo.root / _DEFAULT_PLACES[name]
    leads_away = not is_inside(place, repo.root) or is_inside(place, repo.common_dir)
    if place.is_relative_to(repo.root) and leads_away:
        raise RefusedError(f"{place} links outside the work tree", "Remove the link, or name another place.")
    return place


def _write_block(exported: Exported, path: Path) -> None:
    file = read_text(path) if path.exists() else Decoded("")
    text = markdown.with_block(file, markdown.agents_block(exported.selection), str(path))
    try:
        _write(exported, path, file.encode(text))
    except UnicodeEncodeError:
        cause = f"{path} is saved as {file.encoding}, which lacks a character of a memory"
        raise RefusedError(cause, "Save it as UTF-8.") from None


def _write_folder(exported: Exported, folder: Path, files: Mapping[str, str], globs: tuple[str, ...]) -> None:
    """What an earlier export wrote and this one does not is removed, so that a burial takes effect."""
    if folder.exists() and not folder.is_dir():
        raise RefusedError(f"{folder} is not a folder", "Name a folder with --out.")
    texts = {folder / name: text for name, text in files.items()}
    for path in texts:
        if not is_inside(path, folder):
            raise RefusedError(f"{path} links outside {folder}", "Remove the link.")
        _refuse_foreign(path)
    for path in sorted(path for glob in globs for path in folder.glob(glob)):
        if path not in texts and is_inside(path, folder) and _is_ours(path):
            path.unlink()
            exported.removed.append(path)
            with suppress(OSError):
                path.parent.rmdir()
    for path, text in texts.items():
        _write(exported, path, text.encode())


def _write(exported: Exported, path: Path, content: bytes, *, private: bool = False) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    try:
        write_atomically(path, content, 0o600 if private else 0o666)
    except PermissionError as error:
        raise RefusedError(f"Cannot write {path}: {error.strerror}", "Make it writable.") from None
    exported.written.append(path)


def _refuse_foreign(path: Path) -> None:
    is_empty_file = path.is_file() and not path.stat().st_size
    if os.path.lexists(path) and not is_empty_file and not _is_ours(path):
        raise RefusedError(
            f"{path} exists, and is not an export of memcurate's", "Move it, or name another place."
        )


def _is_ours(path: Path) -> bool:
    return is_export(head_text(read_head(path)))
