"""The export formats, and writing them without harm to anything that is not ours."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from curator.errors import CuratorError, RefusedError
from curator.exports import data, markdown, obsidian, skills
from curator.exports.merging import merged_json
from curator.exports.notes import note_export, noted_exports
from curator.exports.plan import ExportPlan
from curator.exports.seals import Sealer
from curator.exports.selection import Selection
from curator.text.decoding import Decoded
from curator.text.file_changes import StagedFiles
from curator.text.files import is_inside
from curator.workspace import Workspace

_MARKDOWN: dict[str, Callable[[Selection], str]] = {
    "memory-md": markdown.memory_md,
    "constraints": markdown.constraints,
}
_JSON: dict[str, Callable[[Selection], str]] = {"kimimemory": data.kimimemory, "json": data.whole_json}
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
    kept: list[str] = field(default_factory=list)
    """A message for each file of a folder that was left alone, because it is no longer ours to change."""


def export(workspace: Workspace, name: str, out: Path | None = None, *, personal: bool = False) -> Exported:
    """Write an export. A single document is only returned, unless `out` gives it a place."""
    if name not in FORMATS:
        raise CuratorError(f"There is no format {name!r}", f"Name one of {', '.join(FORMATS)}.")
    if out:
        place = Path(os.path.normpath(out.expanduser().absolute()))
    elif name in _DEFAULT_PLACES:
        place = workspace.repo.root / _DEFAULT_PLACES[name]
    else:
        return _as_text(workspace, name, personal)
    plan = plan_export(workspace, name, place, personal)
    if name == "obsidian" and not out:  # The vault holds personal memories, and lies in the repository.
        plan.add_gitignore()
    return write_export(plan)


def plan_export(
    workspace: Workspace, name: str, place: Path, personal: bool, files: StagedFiles | None = None
) -> ExportPlan:
    """Work out each file's new bytes, and write nothing. Raises RefusedError for what cannot be written."""
    repo = workspace.repo
    leads_away = not is_inside(place, repo.root) or is_inside(place, repo.common_dir)
    if place.is_relative_to(repo.root) and leads_away:
        raise RefusedError(f"{place} links outside the work tree", "Remove the link, or name another place.")
    selection = Selection(workspace, personal)
    plan = ExportPlan(name, place, selection, Sealer(workspace), files or StagedFiles())
    if name == "agents-md":
        plan.add_block(place, markdown.agents_block(selection))
    elif name == "skills":
        plan.add_folder(skills.skills(selection), ["*/SKILL.md"])
    elif name == "obsidian":
        plan.add_folder(obsidian.vault(selection), ["memories/*.md", "paths/*.md", "owners/*.md"])
    elif name in _JSON:
        plan.add_json(place, _JSON[name](selection), mode=0o600 if name == "json" else 0o666)
    else:
        plan.add_markdown(place, _MARKDOWN[name](selection))
    return plan


def write_export(plan: ExportPlan) -> Exported:
    """Carry out a plan, and note which memories the export now gives to agents."""
    selection = plan.selection
    exported = Exported(selection, plan.place, kept=[str(error) for error in [*plan.kept, *plan.stale]])
    for change in plan.changes:
        try:
            change.write()
        except PermissionError as error:
            raise RefusedError(f"Cannot write {change.path}: {error.strerror}", "Make it writable.") from None
        if change.after is None:
            exported.removed.append(change.path)
            with suppress(OSError):  # A folder that holds anything else stays.
                change.path.parent.rmdir()
        else:
            exported.written.append(change.path)
    if selection.served is not None:
        keys = set(selection.served)
        earlier = noted_exports(selection.workspace).get(plan.place)
        if earlier and plan.stale:  # An edited file still holds one of these, so the export stays outdated.
            keys.update(earlier.keys)
        note_export(selection.workspace, plan.name, plan.place, selection.personal, sorted(keys))
    return exported


def _as_text(workspace: Workspace, name: str, personal: bool) -> Exported:
    selection = Selection(workspace, personal)
    sealer = Sealer(workspace)
    if name in _JSON:
        text = merged_json(_JSON[name](selection), Decoded(""), Path(), sealer)
    else:
        text = sealer.sealed_markdown(_MARKDOWN[name](selection))
    return Exported(selection, None, text)
