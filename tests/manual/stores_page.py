"""The manual's page on the memory stores."""
# ruff: noqa: E501

from curator.sources.base import Trial
from curator.sources.configured import AGENTMEMORY_VARIABLE, GRAPH_VARIABLE
from curator.sources.remote.catalog import SERVERS
from curator.sources.sqlite.catalog import LAYOUTS
from curator.sources.sqlite.layout import Flag
from tests.manual.tables import code, table

INTRODUCTION = """# Memory stores

[Sources](../sources.md) says how
stores are found, and what `apply` promises.

| Tried | Meaning |
|---|---|
| program | `pytest -m programs` starts the real program, with a stand-in for its embedding model. Its own search drops a buried memory, and finds a restored one |
| sample | The tests read a file that the real program wrote. The statements that apply uses were checked once against that program's search |
| stand-in | The tests use a stand-in that is built on the program's API description. The first write needs your consent |
| schema | The statements follow the program's source, and were checked once on its own schema with its own search statement. The first write needs your consent |

Where **Rewrites** says no, superseding a memory only removes the old text. Agents get the new one from
`memcurate context`.
"""
JSON_FILES = [
    [
        "server-memory",
        "`memory.jsonl` in the npx cache",
        f"`{GRAPH_VARIABLE}`",
        "Removes the observation",
        "yes",
        Trial("program", "2026.8.31"),
    ],
    [
        "agentmemory, without its engine",
        "`~/.agentmemory/standalone.json`",
        f"`{AGENTMEMORY_VARIABLE}`",
        "Removes the record",
        "no",
        Trial("program", "0.9.29"),
    ],
]


def render():
    files = [*map(file_row, LAYOUTS), *JSON_FILES]
    remarks = {one.name or one.kind: one.caution for one in (*LAYOUTS, *SERVERS) if one.caution}
    remarks |= {one.name: f"It is read-only, because {one.read_only}." for one in SERVERS if one.read_only}
    return "\n".join(
        [
            INTRODUCTION,
            section("Files", ["Store", "Usual place", "Moved by", "Burial", "Rewrites", "Tried"], files),
            section(
                "Servers",
                ["Server", "`server=`", "URL", "Token", "Burial", "Rewrites", "Tried"],
                map(server_row, SERVERS),
            ),
            section(
                "What to know before a burial", ["Store", "What the preview says"], map(list, remarks.items())
            ),
        ]
    )


def file_row(layout):
    if isinstance(layout.burial, Flag):
        burial = f"Sets `{layout.burial.column}`"
    elif layout.burial.archive:
        burial = f"Moves the row to `{layout.burial.archive.table}`"
    else:
        burial = (
            "Deletes the row, and those that belong to it" if layout.burial.companions else "Deletes the row"
        )
    rewrites = "yes" if layout.rewritable else "no"
    return [
        layout.name or layout.kind,
        layout.usual_place,
        code(layout.named_by),
        burial,
        rewrites,
        layout.tried,
    ]


def server_row(server):
    names = [
        server.name,
        code([server.kind]),
        code(server.example_urls),
        code(filter(None, [server.token_variable])),
    ]
    return [*names, server.burial, "yes" if server.can_rewrite else "no", server.tried]


def section(title, head, rows):
    cells = [[": ".join(cell) if isinstance(cell, Trial) else cell for cell in row] for row in rows]
    return f"## {title}\n\n" + table(head, sorted(cells, key=lambda row: row[0].lower()))
