"""The tables and keys that a settings file may hold."""

from typing import Annotated, Literal

import msgspec

from curator.model.memory import MemoryType

Days = Annotated[int, msgspec.Meta(ge=0, le=36_500)]


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    """An unknown key is refused, because it is most likely a misspelt one."""


class LifecycleTable(_Table):
    lease_days: dict[MemoryType, Days] = {}
    grace_days: Days | None = None


class DismissTable(_Table):
    reason: str = ""
    rule: str | None = None
    file: str | None = None
    ref: str | None = None
    memory: str | None = None

    def __post_init__(self) -> None:
        names_nothing = all(value is None for value in (self.rule, self.file, self.ref, self.memory))
        if not self.reason or names_nothing:
            raise ValueError("Each dismissal needs a reason, and a rule, file, ref or memory")


class AuditTable(_Table):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    dismiss: tuple[DismissTable, ...] = ()
    rules: dict[str, Literal["error", "warning", "off"]] = {}


class AskTable(_Table):
    agent: str | None = msgspec.field(default=None, name="with")
    model: str | None = None
    max_tokens: Annotated[int, msgspec.Meta(ge=1)] | None = None
    timeout: Annotated[int, msgspec.Meta(ge=1)] | None = None


class SettingsFile(_Table):
    lifecycle: LifecycleTable = msgspec.field(default_factory=LifecycleTable)
    audit: AuditTable = msgspec.field(default_factory=AuditTable)
    ask: AskTable | None = None
    keys: dict[str, str] = {}


def parse_settings(text: str) -> SettingsFile:
    """Raises ValueError, with the place of the mistake, if the text is not a valid settings file."""
    return msgspec.toml.decode(text, type=SettingsFile)
