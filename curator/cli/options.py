"""The options that many verbs share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

Repo = Annotated[
    Path | None,
    typer.Option(
        "--repo", metavar="DIR", help="The repository. Default: the current one.", show_default=False
    ),
]
Db = Annotated[
    Path | None,
    typer.Option(
        "--db", metavar="FILE", help="The store. Default: MEMCURATE_DB, or yours.", show_default=False
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="A memory's id, or its beginning.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID", help="Memories' ids, or their beginnings.")]


def one_of(metavar: str, names: Sequence[str]) -> Any:
    """Make an argument that the shell completes. The use case refuses any other name, with a remedy."""
    return typer.Argument(metavar=metavar, help=f"One of {', '.join(names)}.", autocompletion=lambda: names)
