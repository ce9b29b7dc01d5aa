"""The tables and keys that a settings file may hold."""

from typing import Annotated, Literal

import msgspec

from curator.model.memory import MemoryType

Days = Annotated[int, msgspec.Meta(ge=0, le=36_500)]


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    """An unknown key is refused, because it is most likely a misspelt one."""


class LifecycleTable(_Table):
    """This table says how long an approval holds."""

    lease_days: dict[MemoryType, Days] = {}
    """The days of a lease, for each type of memory whose usual lease does not suit you."""
    grace_days: Days | None = None
    """The days for which agents still get a memory after its lease has ended. The default is 14."""


class DismissTable(_Table):
    """Each of these tables silences a false alarm. `memcurate dismiss` writes them. A missing key fits any finding."""

    reason: str = ""
    """Why it is a false alarm. It is required, with at least one other key."""
    rule: str | None = None
    """The rule that raised the alarm."""
    file: str | None = None
    """The path of the instruction file, or a glob."""
    ref: str | None = None
    """The path or name that the finding is about."""
    memory: str | None = None
    """The id of a stored memory."""

    def __post_init__(self) -> None:
        names_nothing = all(value is None for value in (self.rule, self.file, self.ref, self.memory))
        if not self.reason or names_nothing:
            raise ValueError("Each dismissal needs a reason, and a rule, file, ref or memory")


class AuditTable(_Table):
    """This table says what the audit reads and what it reports."""

    include: tuple[str, ...] = ()
    """Paths or globs of further documents to audit."""
    exclude: tuple[str, ...] = ()
    """Globs of instruction files that are not about this repository, such as templates."""
    dismiss: tuple[DismissTable, ...] = ()
    """The false alarms, as described below."""
    rules: dict[str, Literal["error", "warning", "off"]] = {}
    """A level for any rule: `"error"`, `"warning"` or `"off"`."""


class AskTable(_Table):
    """This table holds the defaults of `memcurate ask` and of the app. Only your own file can have it."""

    agent: str | None = msgspec.field(default=None, name="with")
    """The client to ask, such as `"claude-code"`, or the URL of an OpenAI-compatible endpoint."""
    model: str | None = None
    """The model. The default is the client's usual one."""
    max_tokens: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """The budget of one run, input and output together. The default is 1,000,000."""
    timeout: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """The seconds to wait for one answer. The default is 600."""


class SettingsFile(_Table):
    lifecycle: LifecycleTable = msgspec.field(default_factory=LifecycleTable)
    audit: AuditTable = msgspec.field(default_factory=AuditTable)
    ask: AskTable | None = None
    keys: dict[str, str] = {}


def parse_settings(text: str) -> SettingsFile:
    """Raises ValueError, with the place of the mistake, if the text is not a valid settings file."""
    return msgspec.toml.decode(text, type=SettingsFile)
