"""The verbs `ask` and `answer`."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.asking.exchange import open_jobs
from curator.asking.jobs import KINDS, Receipt, Request, tally
from curator.cli.options import Db, Repo, Yes, one_of
from curator.cli.output import confirm, has_terminal, print_json_line, progress_bar, say, warn
from curator.errors import CuratorError, RefusedError
from curator.ingest.outside_changes import open_workspace
from curator.model.history import Via
from curator.model.opinion import Answerer
from curator.text.decoding import decode, read_bytes
from curator.text.display import count, one_line
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.asking.running import Run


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
    again: Annotated[bool, typer.Option("--again", help="Also what has been answered before.")] = False,
    print_jobs: Annotated[
        bool, typer.Option("--print", help="Print the open jobs as JSON Lines, and send nothing.")
    ] = False,
    agent: Annotated[
        str | None,
        typer.Option(
            "--with",
            metavar="CLIENT|URL",
            help="Send the jobs to claude-code, codex, kimi-code, gemini-cli, opencode, or an OpenAI-compatible URL.",
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the client's usual one.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Start no job beyond this. Default: 1,000,000.")
    ] = None,
    timeout: Annotated[
        int | None, typer.Option(metavar="SECONDS", min=1, help="The wait for one answer. Default: 600.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="At most so many jobs.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go where, and send nothing.")
    ] = False,
    yes: Yes = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Ask your own agent about the memories. Whatever it quotes is checked.

    `verify` asks whether each statement is true of the code. `learn` asks what in the transcripts is worth keeping.
    `tidy` asks what repeats, contradicts, is left over or was planted.
    """
    if print_jobs and agent is not None:
        raise CuratorError("--print and --with exclude each other", "Give one of them.")
    request = Request(kind, targets or (), since, all_projects, again)
    with open_workspace(repo, db, Via.AGENT) as workspace:
        if print_jobs:
            with progress_bar() as progress:
                for job in islice(open_jobs(workspace, request, progress), limit):
                    print_json_line(job.as_json())
        else:
            from curator.asking.running import Run

            run = Run(request, workspace.settings.ask.overridden(agent, model, max_tokens, timeout), limit)
            _run_jobs(workspace, run, dry_run=dry_run, has_agreed=yes)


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
    with open_workspace(repo, db, Via.AGENT) as workspace:
        receipts = list(take_answers(workspace, text, Answerer(agent, model)))
    _show_receipts(receipts)
    say(f"Read {count(len(receipts), 'answer')} ({tally(receipts)}).")
    if any(receipt.refused for receipt in receipts):
        raise typer.Exit(1)


def _run_jobs(workspace: Workspace, run: "Run", *, dry_run: bool, has_agreed: bool) -> None:
    with progress_bar() as progress:
        estimate = run.estimate(workspace, progress)
    if not estimate.jobs:
        say("No job is open, so nothing was sent.")
        return
    say(estimate.description)
    if dry_run:
        return
    if not has_agreed and not has_terminal():
        raise CuratorError("There is no terminal to ask in, so nothing was sent", "Add --yes.")
    if not has_agreed and not confirm("Send them?"):
        raise RefusedError("Nothing was sent")
    with progress_bar(patience=0) as progress:
        report = run.send(workspace, estimate, progress)
    _show_receipts(report.receipts)
    say(report.summary)
    if any(receipt.to_review for receipt in report.receipts):
        say("Run `memcurate` to review what was found.")
    if report.is_over_budget:
        warn("The budget is used up. Ask again to go on, or raise --max-tokens.")
    if failure := report.failure:
        if report.receipts:
            warn("The answers so far are kept. The same command goes on from here.")
        raise failure
    if any(receipt.refused for receipt in report.receipts):
        warn("What was refused stays open, and is asked about next time.")
        raise typer.Exit(1)


def _show_receipts(receipts: list[Receipt]) -> None:
    for receipt in receipts:
        for line in receipt.to_review:
            say(one_line(line))
        for subject, reason in receipt.refused:
            warn(one_line(f"Refused {subject} of {receipt.job}: {reason}"))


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
