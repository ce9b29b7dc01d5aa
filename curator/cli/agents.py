"""The verbs through which agents get memory: context, mcp, hook and setup."""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from curator.cli.options import AsJson, Db, DryRun, Repo, Yes, one_of
from curator.cli.output import confirm, has_terminal, paint, print_json, say, warn
from curator.clients import CLIENTS
from curator.config.own_runs import inside_own_run
from curator.errors import CuratorError, NotARepositoryError, RefusedError
from curator.ingest.any_folder import open_anywhere
from curator.text.display import home_relative, one_line

HOOK_SECONDS = 8.0

_DIFF_COLOURS = {"+": "green", "-": "red"}
_DIFF_WIDTH = 400


def context(
    task: Annotated[str, typer.Argument(metavar="[TASK]", help="What the agent is about to do.")] = "",
    paths: Annotated[
        list[str] | None,
        typer.Option("--path", metavar="P", help="A file or folder in hand. Default: the uncommitted ones."),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(min=1, metavar="TOKENS", help="Default: 4,000 tokens, within 200 lines and 25 KB."),
    ] = None,
    as_json: AsJson = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Print the approved memory that an agent should start with."""
    from curator.serving import build_packet

    # A path is the working folder's where it exists there, and otherwise the repository's.
    named = [
        str(Path(path).absolute()) if not repo and os.path.lexists(path) else path for path in paths or ()
    ]
    with open_anywhere(repo, db) as workspace:
        packet = build_packet(workspace, task, named, budget)
    for problem in packet.problems:
        warn(f"{problem.file}:{problem.line}: {problem.message}.")
    if as_json:
        print_json(packet.as_json())
    else:
        say(packet.text.rstrip("\n"))


def mcp(repo: Repo = None, db: Db = None) -> None:
    """Serve memory to an agent over MCP, on standard input and output."""
    if inside_own_run():
        return
    try:
        from curator.agents.server import open_server
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "pydantic"):
            raise
        from curator.agents.setup.plan import MCP_REMEDY

        raise CuratorError("The MCP server needs the `mcp` extra", MCP_REMEDY) from None
    with open_server(repo, db) as server:
        server.run()


def hook(
    client: Annotated[str, one_of("CLIENT", [*CLIENTS])] = "",
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Answer a client's hook event, read from standard input. `setup` installs this."""
    if inside_own_run():
        return
    # Clients wait for a hook and take its exit code 2 for a veto, so this one gives up early and exits 0.
    watchdog = threading.Timer(HOOK_SECONDS, _give_up)
    watchdog.daemon = True
    watchdog.start()
    try:
        output = _answer(client, repo, db)
    except NotARepositoryError:
        output = ""
    except Exception as error:
        warn(f"memcurate: no memory was given: {one_line(str(error))}")
        output = ""
    watchdog.cancel()
    sys.stdout.buffer.write(output.encode())


def setup(
    target: Annotated[str, one_of("CLIENT|git", [*CLIENTS, "git"])],
    remove: Annotated[bool, typer.Option("--remove", help="Take memcurate out again.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Connect a coding agent to memcurate, or audit each commit in this repository."""
    from curator.agents.setup import notes_on, plan

    edits = plan(target, repo, db, remove=remove)
    for edit in edits:
        say(paint(home_relative(str(edit.path)), bold=True))
        for line in edit.diff():
            say(paint(line[:_DIFF_WIDTH], _DIFF_COLOURS.get(line[0]), dim=line[0] == "@"))
    if not edits:
        say(f"{target} is not set up." if remove else f"{target} is set up already.")
    elif not dry_run:
        if has_terminal() and not yes and not confirm("Make this change?"):
            raise RefusedError("Nothing was changed")
        for edit in edits:
            edit.write()
        say(f"Removed memcurate from {target}." if remove else f"Set up {target}.")
    for note in () if remove else notes_on(target, repo):
        warn(note)


def _answer(client: str, repo: Path | None, db: Path | None) -> str:
    from curator.agents.hooks import answer

    if client not in CLIENTS:
        raise CuratorError(f"There is no client {client!r}", f"Name one of {', '.join(CLIENTS)}.")
    try:
        payload = json.loads(b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise CuratorError(
            "Standard input holds no hook event", "To see the packet, run `memcurate context`."
        )
    return answer(CLIENTS[client], payload, repo, db)


def _give_up() -> None:
    os.write(2, f"memcurate: no memory was given: it took over {HOOK_SECONDS:.0f} s.\n".encode())
    os._exit(0)
