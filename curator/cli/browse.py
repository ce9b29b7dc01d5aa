"""`list`, `show` and `grave`. None of them scans."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from curator.cli.options import AsJson, Db, Id, Repo
from curator.cli.output import has_terminal, print_json, print_json_array, progress_bar, warn
from curator.ingest.any_folder import in_other_projects, open_anywhere, open_for_memory
from curator.ingest.outside_changes import open_workspace, sync_shared


class StatusChoice(StrEnum):
    CANDIDATE = "candidate"
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    BURIED = "buried"
    EXPIRED = "expired"
    ALL = "all"


Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="QUERY", help="Words, and terms such as type:bug or is:conflict.", show_default=False
    ),
]
WithStatus = Annotated[
    StatusChoice | None,
    typer.Option("--status", metavar="STATUS", help=f"Instead of the queue: {', '.join(StatusChoice)}."),
]
AllProjects = Annotated[
    bool, typer.Option("--all-projects", help="Include other projects. Works in any folder.")
]


def list_memories(
    words: Words = None,
    status: WithStatus = None,
    all_projects: AllProjects = False,
    as_json: AsJson = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """List the queue, most harmful first."""
    from curator.cli.tables import print_memories, print_queue
    from curator.ingest.refresh import refresh
    from curator.review.lists import ListKind, browse
    from curator.review.records import memory_records

    query = " ".join(words or ())
    if status and status is not StatusChoice.ALL:
        query = f"is:{status} {query}"
    with (open_anywhere if all_projects else open_workspace)(repo, db) as workspace:
        with progress_bar() as progress:
            problems = (
                in_other_projects(workspace, partial(refresh, progress=progress)) if all_projects else []
            )
            refresh(workspace, progress)
        for problem in problems:
            warn(problem)
        workspace.view = replace(workspace.view, all_projects=all_projects)
        listing = browse(
            workspace, ListKind.ALL if status else ListKind.QUEUE, query, all_projects=all_projects
        )
        if as_json:
            print_json_array(memory_records(workspace, listing.keys))
        elif status:
            print_memories(workspace, listing)
        else:
            print_queue(workspace, listing, filtered=bool(query))


def show(memory_id: Id, as_json: AsJson = False, repo: Repo = None, db: Db = None) -> None:
    """Show one memory with its evidence, findings and history."""
    from curator.cli.card import print_card
    from curator.ingest.refresh import look_up
    from curator.review.cards import card_for
    from curator.review.records import log_record, memory_records

    with open_for_memory(memory_id, repo, db) as workspace:
        (memory,) = look_up(workspace, [memory_id], audited=True)
        card = card_for(workspace, memory.key)
        if as_json:
            (record,) = memory_records(workspace, [memory.key])
            print_json(record | {"history": [log_record(entry) for entry in card.history]})
        else:
            print_card(workspace, card)


def grave(
    words: Words = None,
    all_projects: AllProjects = False,
    as_json: AsJson = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Show what was superseded, buried or expired: when, by whom and why."""
    query = " ".join(words or ())
    if has_terminal() and not as_json and not all_projects:
        from curator.tui.app import run_app

        run_app(repo, db, tab="grave", query=query, scan=False)
        return
    from curator.cli.tables import print_grave
    from curator.review.lists import ListKind, browse
    from curator.review.records import memory_records

    with (open_anywhere if all_projects else open_workspace)(repo, db) as workspace:
        sync_shared(workspace)
        for problem in in_other_projects(workspace, sync_shared) if all_projects else ():
            warn(problem)
        listing = browse(workspace, ListKind.GRAVE, query, all_projects=all_projects)
        if as_json:
            print_json_array(memory_records(workspace, listing.keys))
        else:
            print_grave(workspace, listing)
