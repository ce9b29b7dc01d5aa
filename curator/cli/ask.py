"""The verbs `ask` and `answer`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from curator.asking.exchange import open_jobs
from curator.asking.jobs import KINDS, Request
from curator.cli.options import Db, Repo, one_of
from curator.cli.output import print_json_line, progress_bar, say, warn
from curator.errors import CuratorError
from curator.ingest.outside_changes import open_workspace
from curator.model.history import Via
from curator.model.opinion import Answerer
from curator.text.decoding import decode, read_bytes
from curator.text.display import one_line


def ask(
    kind: Annotated[str, one_of("KIND", KINDS)],
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TARGET]...", help="An id, FILE, FILE:LINE or a filter.", show_default=False),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="Only what the changes since this revision touch.")
    ] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Include other projects.")] = False,
    print_jobs: Annotated[
        bool, typer.Option("--print", help="Print the open jobs as JSON Lines, and send nothing.")
    ] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="At most so many jobs.")] = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Ask your own agent about the memories. Whatever it quotes is checked."""
    if not print_jobs:
        raise CuratorError(
            "Nobody is named to ask", "Add --print, and give the answers to `memcurate answer`."
        )
    request = Request(kind, targets or (), since, all_projects)
    with open_workspace(repo, db) as workspace, progress_bar() as progress:
        for job in islice(open_jobs(workspace, request, progress), limit):
            print_json_line(job.as_json())


def answer(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Answers as JSON Lines. Default: standard input.")
    ] = None,
    agent: Annotated[str, typer.Option(metavar="NAME", help="Who answered, for the record.")] = "an agent",
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Its model, for the record.")] = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Take an agent's answers to printed jobs. Exits with 1 if any part was refused."""
    from curator.asking.answers import take_answers

    text = _answers_in(file)
    has_refused = False
    with open_workspace(repo, db, Via.AGENT) as workspace:
        for receipt in take_answers(workspace, text, Answerer(agent, model)):
            for line in receipt.taken:
                say(one_line(line))
            for subject, reason in receipt.refused:
                warn(one_line(f"Refused {subject} of {receipt.job}: {reason}"))
                has_refused = True
    if has_refused:
        raise typer.Exit(1)


def _answers_in(file: Path | None) -> str:
    remedy = "Name a file of answers, or pipe them in."
    if file is None or str(file) == "-":
        if sys.stdin.isatty():
            raise CuratorError("There are no answers to read", remedy)
        name, data = "Standard input", sys.stdin.buffer.read()
    else:
        name, data = str(file), read_bytes(file)
    if not data.strip():
        raise CuratorError(f"{name} holds no answer", remedy)
    return decode(data, name).text
