"""The manual's page on the settings, made from the docstrings of their schema."""

import ast
import inspect
from itertools import pairwise

import msgspec

from curator.config import schema
from tests.manual.tables import table

INTRODUCTION = """# Settings

memcurate works without settings. It reads two TOML files if they exist, and the second is laid over the first. An
unknown key is an error, since it is most likely a misspelt one.

| File | Is for |
|---|---|
| `config.toml` in your settings folder, which is `~/.config/memcurate/` on Linux | You, in every repository |
| `.memcurate/config.toml` in a repository | Everyone who works on it. Commit it |

```toml
[lifecycle]
lease_days = { fact = 30, decision = 730 }

[audit]
include = ["docs/architecture.md"]
exclude = ["templates/**"]

[audit.rules]
missing-path = "off"
```
"""
TABLES = {
    "[lifecycle]": schema.LifecycleTable,
    "[audit]": schema.AuditTable,
    "[[audit.dismiss]]": schema.DismissTable,
    "[ask]": schema.AskTable,
}
ENDING = """## `[keys]`

Each line names a [command of the app](keys.md) and the keys that replace its usual ones. Only your own file can have
this table. The app refuses to start if two commands share a key.

```toml
[keys]
approve = "y"
bury = "delete,X"
```

## Environment variables

| Variable | Meaning |
|---|---|
| `MEMCURATE_DB` | The [store](../store.md) to use in place of the usual one |
| `MEMCURATE_API_KEY` | The key for the endpoint that [`ask --with URL`](../asking.md) names |
| `VISUAL`, `EDITOR` | The editor that the app opens |
| `NO_COLOR` | If it is set, commands print no colours |
| `TEXTUAL_THEME` | The app's theme |

memcurate also follows the variables that move a [client's](../clients.md) or a [memory store's](stores.md) files.
"""


def render():
    assert set(TABLES.values()) == set(schema._Table.__subclasses__()) - {schema.SettingsFile}
    return "\n".join([INTRODUCTION, *(section(*one) for one in TABLES.items()), ENDING])


def section(heading, settings):
    (definition,) = ast.parse(inspect.getsource(settings)).body
    meanings = {
        line.target.id: following.value.value
        for line, following in pairwise(definition.body)
        if isinstance(line, ast.AnnAssign)
    }
    rows = [[f"`{one.encode_name}`", meanings[one.name]] for one in msgspec.structs.fields(settings)]
    return f"## `{heading}`\n\n{settings.__doc__}\n\n{table(['Key', 'Meaning'], rows)}"
