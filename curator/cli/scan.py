"""`scan` and `sources`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import AsJson, Db, Repo
from curator.cli.output import paint, print_json, progress_bar, say, warn
from curator.errors import CuratorError
from curator.text.display import count, home_relative, one_line

if TYPE_CHECKING:
    from curator.curation.ingest import SourceResult

Locations = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH|URL]...", help="Read these, and again in later scans.", show_default=False),
]
Maps = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="FIELD=COLUMN", help="Where an export keeps a field, such as content=fact."
    ),
]
Forget = Annotated[bool, typer.Option("--forget", help="Stop reading these sources. Their memories stay.")]


def scan(
    locations: Locations = None, maps: Maps = None, forget: Forget = False, repo: Repo = None, db: Db = None
) -> None:
    """Read memory files, stores and transcripts, and queue what is new."""
    from curator.curation import scan as scanning
    from curator.curation.workspace import Workspace

    if (maps or forget) and not locations:
        raise CuratorError("--map and --forget need a source", "Name its path or URL.")
    with Workspace.open(repo, db) as workspace:
        if forget:
            for location in locations or ():
                scanning.forget(workspace, location)
                say(f"Forgot {location}")
            return
        with progress_bar() as progress:
            if locations:
                results = scanning.scan_named(workspace, locations, _pairs(maps or []), progress)
            else:
                results = scanning.scan(workspace, progress)
    _report(results)
    if any(result.error and result.named for result in results):
        raise typer.Exit(2)


def sources(as_json: AsJson = False, repo: Repo = None, db: Db = None) -> None:
    """Show what was found, how much, and what could not be read and why."""
    from dataclasses import asdict

    from curator.clients import SEARCHED
    from curator.curation.inventory import inventory
    from curator.curation.workspace import Workspace

    with Workspace.open(repo, db) as workspace:
        found = inventory(workspace)
    if as_json:
        print_json([asdict(source) for source in found])
        return
    width = max((len(source.kind) for source in found), default=0)
    for source in found:
        amount = (
            "unreadable" if source.error else "not scanned" if source.amount is None else source.amount_text
        )
        say(
            paint(source.kind.ljust(width), bold=True),
            amount.rjust(15),
            "",
            one_line(home_relative(source.location)),
        )
        read_only = f"read-only: {source.read_only}" if source.read_only else None
        for remark in filter(None, [source.error] if source.error else [source.note, read_only]):
            say(" " * (width + 17), paint(one_line(remark), "red" if source.error else None, dim=True))
    if not found:
        say(f"No sources found. Looked for {SEARCHED}. Name another with `memcurate scan PATH`.")


def _pairs(maps: list[str]) -> dict[str, str]:
    pairs = [item.partition("=") for text in maps for item in text.split(",")]
    if not all(field and column for field, _, column in pairs):
        raise CuratorError("--map takes FIELD=COLUMN", "For example, --map content=fact.")
    return {field.strip(): column.strip() for field, _, column in pairs}


def _report(results: list["SourceResult"]) -> None:
    for result in results:
        changes = [
            f"{number:,} {name}"
            for name in ("new", "edited", "vanished")
            if (number := getattr(result, name))
        ]
        if changes:
            say(
                paint(result.kind, bold=True),
                f"{one_line(home_relative(result.location))}: {', '.join(changes)}",
            )
        if result.error:
            warn(f"memcurate: {one_line(result.error)}")
    readable = [result for result in results if not result.error]
    arrived = sum(result.new + result.edited for result in results)
    if arrived:
        say(f"{count(arrived, 'memory')} to review from {count(len(readable), 'source')}. Run `memcurate`.")
    elif readable or not any(result.named for result in results):
        say(f"Nothing new in {count(len(readable), 'source')}. `memcurate sources` says what was searched.")
    if any(result.vanished for result in results):
        say(
            "See what vanished with `memcurate list is:vanished --status all`; `restore` and `apply` put it back."
        )
