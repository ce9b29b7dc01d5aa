"""`scan` and `sources`."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import AsJson, Db, Repo
from curator.cli.output import paint, print_json, progress_bar, say, warn
from curator.errors import CuratorError
from curator.text.display import count, home_relative, one_line

if TYPE_CHECKING:
    from curator.ingest.source_reading import SourceResult

_AMOUNT_WIDTH = 15

Locations = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH|URL", help="Read these, and again in later scans.", show_default=False),
]
Maps = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="FIELD=COLUMN", help="Where an export keeps a field, such as content=fact."
    ),
]
Forget = Annotated[bool, typer.Option("--forget", help="Stop reading these sources. Their memories stay.")]
Assign = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FOLDER", help="Take the transcripts that ran in this folder for this repository's."
    ),
]


def scan(
    locations: Locations = None,
    maps: Maps = None,
    forget: Forget = False,
    repo: Repo = None,
    db: Db = None,
    assign: Assign = None,
) -> None:
    """Read memory files, stores and transcripts, and queue what is new."""
    from curator.ingest import scan as scanning
    from curator.ingest.mining import assignment
    from curator.ingest.outside_changes import open_workspace
    from curator.store.project_identity import open_question

    if (maps or forget) and not locations:
        raise CuratorError("--map and --forget need a source", "Name its path or URL.")
    with open_workspace(repo, db) as workspace:
        if forget:
            for location in locations or ():
                for_good = scanning.forget(workspace, location)
                say(
                    f"Forgot {location}" + ("." if for_good else ", but scans find what is in a usual place.")
                )
            return
        for folder in assign or ():
            assignment.assign_folder(workspace, folder)
        with progress_bar() as progress:
            if locations:
                results = scanning.scan_named(workspace, locations, _pairs(maps or []), progress)
            else:
                results = scanning.scan(workspace, progress)
        if question := open_question(workspace.store, workspace.repo):
            warn(question)
        if not locations and (folders := assignment.likely_own_folders(workspace)):
            others = f" and {count(len(folders) - 1, 'other folder')}" if len(folders) > 1 else ""
            warn(f"memcurate: {one_line(home_relative(folders[0]))}{others}: {assignment.HOW_TO_ASSIGN}.")
    _report(results)
    if any(result.error and result.named for result in results):
        raise typer.Exit(2)


def sources(as_json: AsJson = False, repo: Repo = None, db: Db = None) -> None:
    """Show what was found, how much, and what could not be read and why."""
    from dataclasses import asdict

    from curator.clients import SEARCHED
    from curator.ingest.inventory import inventory
    from curator.ingest.outside_changes import open_workspace

    with open_workspace(repo, db) as workspace:
        found = inventory(workspace)
    if as_json:
        print_json([asdict(source) for source in found])
        return
    width = max((len(source.kind) for source in found), default=0)
    for source in found:
        place = one_line(home_relative(source.location))
        say(paint(source.kind.ljust(width), bold=True), source.amount_text.rjust(_AMOUNT_WIDTH), "", place)
        read_only = f"read-only: {source.read_only}" if source.read_only else None
        for remark in filter(None, [source.error] if source.error else [source.note, read_only]):
            shown = paint(one_line(remark), "red" if source.error else None, dim=True)
            say(" " * (width + _AMOUNT_WIDTH + 2), shown)
    if not found:
        say(f"No sources found. Looked for {SEARCHED}. Name another with `memcurate scan PATH`.")


def _pairs(maps: list[str]) -> dict[str, str]:
    pairs = [item.partition("=") for text in maps for item in text.split(",")]
    if not all(field and column for field, _, column in pairs):
        raise CuratorError("--map takes FIELD=COLUMN", "For example, --map content=fact.")
    return {field.strip(): column.strip() for field, _, column in pairs}


def _report(results: list["SourceResult"]) -> None:
    for result in results:
        if news := _news(result):
            say(paint(result.kind, bold=True), f"{one_line(home_relative(result.location))}: {news}")
        if result.notice:
            warn(f"memcurate: {one_line(home_relative(result.location))}: {one_line(result.notice)}")
        if result.error:
            warn(f"memcurate: {one_line(result.error)}")
    readable = [result for result in results if not result.error]
    if arrived := sum(result.new + result.edited - result.elsewhere for result in results):
        say(f"{count(arrived, 'new or edited memory')}. Run `memcurate` to review the queue.")
    elif any(result.elsewhere for result in results):
        say("Nothing new for this project. `memcurate list --all-projects` shows the others.")
    elif not results:
        say("Found no memory beyond the files that git tracks. `memcurate sources` says what was searched.")
    elif readable and not any(result.vanished or result.note for result in results):
        say(f"Nothing new in {count(len(readable), 'source')}. `memcurate sources` lists them.")
    if any(result.vanished for result in results):
        say(
            "`memcurate list is:vanished --status all` shows what vanished; `restore` and `apply` put it back."
        )


def _news(result: "SourceResult") -> str:
    elsewhere = f" ({result.elsewhere:,} of other projects)" if result.elsewhere else ""
    parts = [
        result.new and f"{result.new:,} new{elsewhere}",
        result.edited and f"{result.edited:,} edited",
        result.vanished and f"{result.vanished:,} vanished",
        result.note,
    ]
    return ", ".join(part for part in parts if part)
