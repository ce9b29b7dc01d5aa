"""What a person may set on a memory, apart from its wording."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from curator.errors import CuratorError, RefusedError
from curator.model.memory import GLOBAL_PROJECT, Memory, MemoryType
from curator.model.times import parse_time
from curator.store.projects import Project
from curator.text.redaction import redact
from curator.workspace import Workspace

_SPAN = re.compile(r"\+?(\d{1,4}) ?(d|w|m|y)[a-z]*")
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}


@dataclass(frozen=True, slots=True, kw_only=True)
class Adjustments:
    """A field that is None stays as it is."""

    type: MemoryType | None = None
    owner: str | None = None
    expires_at: datetime | None = None
    tags: tuple[str, ...] | None = None
    paths: tuple[str, ...] | None = None
    review_when: tuple[str, ...] | None = None
    pinned: bool | None = None
    project: str | None = None
    """`this`, `global`, or a project's name."""

    def fields(self, workspace: Workspace, memory: Memory) -> dict[str, Any]:
        """The memory's fields to change."""
        if memory.tracked and (self.expires_at or self.project):
            cause = f"{memory.id} stands in {memory.file}, which git tracks, so it has no lease and no other project"
            raise RefusedError(cause, "Edit or move it in that file.")
        fields: dict[str, Any] = {"type": self.type, "expires_at": self.expires_at, "pinned": self.pinned}
        for name in "tags", "paths", "review_when":
            if (items := getattr(self, name)) is not None:
                fields[name] = tuple(redact(item.strip()) for item in items if item.strip())
        fields = {name: value for name, value in fields.items() if value is not None}
        if self.expires_at:
            fields["expiry_chosen"] = True
        if self.owner is not None:
            fields["owner"] = redact(self.owner.strip()) or None
        if self.project:
            fields |= project_named(workspace, self.project).memory_fields
        return fields


def project_named(workspace: Workspace, name: str) -> Project:
    if name in ("this", ".", workspace.project.name):
        return workspace.project
    if name == "global":
        return workspace.store.projects.get(GLOBAL_PROJECT)
    projects = workspace.store.projects.all()
    fitting = [project for project in projects if name in (project.name, project.root)]
    if len(fitting) != 1:
        known = ", ".join(project.root or project.name for project in fitting or projects)
        raise CuratorError(
            f"{'Several projects are' if fitting else 'No project is'} named {name!r}",
            f"Give `this` or one of {known}.",
        )
    return fitting[0]


def parse_moment(text: str, at: datetime) -> datetime:
    """A date such as 2027-03-01, or a span from `at` such as 90d, 6w, 3m or 1y."""
    if found := _SPAN.fullmatch(text.strip().lower()):
        return at + timedelta(days=min(int(found[1]) * _DAYS_IN[found[2]], 36_500))
    moment = parse_time(text)
    if moment is None or not 1970 <= moment.year < 9000:
        raise CuratorError(f"{text!r} is not a date", "Write it as 2027-03-01, or as a span such as 90d.")
    return moment
