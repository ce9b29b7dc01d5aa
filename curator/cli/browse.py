"""`list`, `show` and `grave`. None of them scans."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import AsJson, Db, Repo
from curator.cli.output import has_terminal, print_json, print_json_array, progress_bar, warn
from curator.errors import CuratorError
from curator.ingest.any_folder import in_other_projects, open_anywhere, open_for_memory
from curator.ingest.outside_changes import open_workspace, sync_shared

if TYPE_CHECKING:
    from curator.workspace import Workspace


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
IdOrFile = Annotated[
    str, typer.Argument(metavar="ID", help="A memory's id or its beginning, or a Markdown file of memories.")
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
    grouped: Annotated[
        bool, typer.Option("--grouped", help="One row for each document and cause, as in the app.")
    ] = False,
) -> None:
    """List the queue, most harmful first."""
    from curator.cli.tables import print_memories, print_queue
    from curator.ingest.refresh import refresh
    from curator.review.lists import ListKind, browse
    from curator.review.records import memory_records

    if grouped and status:
        raise CuratorError("Only the queue is grouped", "Leave out --grouped or --status.")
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
        if grouped and _list_rows(workspace, query, all_projects, as_json):
            return
        listing = browse(
            workspace, ListKind.ALL if status else ListKind.QUEUE, query, all_projects=all_projects
        )
        if as_json:
            print_json_array(memory_records(workspace, listing.keys))
        elif status:
            print_memories(workspace, listing)
        else:
            print_queue(workspace, listing, filtered=bool(query))


def show(memory_id: IdOrFile, as_json: AsJson = False, repo: Repo = None, db: Db = None) -> None:
    """Show one memory with its evidence, findings and history, or a document with its parts."""
    from curator.cli.card import print_card
    from curator.ingest.refresh import look_up
    from curator.review.cards import card_for
    from curator.review.records import log_record, memory_records

    with open_for_memory(memory_id, repo, db) as workspace:
        if _show_document(workspace, memory_id, as_json):
            return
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


def _list_rows(workspace: "Workspace", query: str, all_projects: bool, as_json: bool) -> bool:
    """Return False if there are no rows, for the plain list to say why."""
    from curator.cli.rows import print_rows
    from curator.review.lists import Browser, ListKind
    from curator.review.row_records import row_records

    rows = Browser(workspace, guesses_meaning=False).rows(ListKind.QUEUE, query, all_projects=all_projects)
    if rows.keys and as_json:
        print_json_array(row_records(workspace, rows))
    elif rows.keys:
        print_rows(workspace, rows)
    return bool(rows.keys)


def _show_document(workspace: "Workspace", name: str, as_json: bool) -> bool:
    """Return False if the name is an id."""
    from curator.clients.file_kinds import is_markdown
    from curator.ingest.refresh import refresh
    from curator.review.named_files import memories_in_file

    if is_markdown(name):
        refresh(workspace)
    parts = memories_in_file(workspace, name)
    if not parts:
        return False
    from curator.cli.rows import print_document
    from curator.review.group_cards import details_of, whole_document
    from curator.review.row_records import document_record

    document = whole_document(workspace, parts)
    (details,) = details_of(workspace, [document]).values()
    if as_json:
        print_json(document_record(workspace, document, details))
    else:
        print_document(workspace, document, details)
    return True
