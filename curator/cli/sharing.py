"""The verbs that put memory in files: export, share and trust."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from curator.cli.options import Db, Repo, one_of
from curator.cli.output import say, warn
from curator.config import CITATIONS_FILE, SHARED_MEMORIES
from curator.errors import CuratorError
from curator.model.finding import Finding
from curator.model.memory import Status
from curator.text.display import count, home_relative

_FORMATS = ("memory-md", "agents-md", "skills", "constraints", "kimimemory", "obsidian", "json")
_OUT_HELP = "Default: AGENTS.md, .agents/skills or .memcurate/vault for those formats; else standard output."


def export(
    name: Annotated[str, one_of("FORMAT", _FORMATS)],
    out: Annotated[Path | None, typer.Option("--out", metavar="PATH", help=_OUT_HELP)] = None,
    personal: Annotated[
        bool, typer.Option("--personal", help="Keep global memories and local paths in files for agents.")
    ] = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Write memory as files for agents, people or other programs."""
    from curator.exports import formats
    from curator.ingest.outside_changes import open_workspace

    with open_workspace(repo, db) as workspace:
        done = formats.export(workspace, name, out, personal=personal)
    if done.place is None:
        sys.stdout.buffer.write(done.text.encode())
    elif done.written or done.removed:
        removed = f", removed {len(done.removed):,}" if done.removed else ""
        say(f"{home_relative(str(done.place))}: wrote {count(len(done.written), 'file')}{removed}.")
    else:
        say(f"{home_relative(str(done.place))}: nothing to change.")
    for message in done.kept:
        warn(message)
    if withheld := done.selection.withheld:
        warn(f"Left out {count(withheld, 'memory')} with a proven conflict or a risk: see `memcurate list`.")
    if private := done.selection.private:
        warn(f"Left out {count(private, 'personal memory')}: --personal keeps them in.")


def share(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Memories' ids, or their beginnings.")
    ] = None,
    repo: Repo = None,
    db: Db = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A heading for the file.")] = None,
    why: Annotated[str | None, typer.Option(metavar="TEXT", help="Why it holds, for its reviewers.")] = None,
    links: Annotated[
        list[str] | None,
        typer.Option(
            "--link", metavar="SOURCE", help="A commit, pull request, issue or document. Repeatable."
        ),
    ] = None,
    citations: Annotated[
        bool, typer.Option("--citations", help="Write what `ask verify` found, in place of memories.")
    ] = False,
) -> None:
    """Write approved memories into the repository, to be reviewed and to travel by git."""
    if bool(ids) == citations:
        raise CuratorError("share needs one thing to share", "Give either ids or --citations.")
    if not ids:
        _share_citations(repo, db)
        return
    from curator.ingest.outside_changes import open_workspace
    from curator.ingest.refresh import look_up
    from curator.sharing import share as sharing
    from curator.sharing.writer import Rationale

    with open_workspace(repo, db) as workspace:
        _warn_of(sharing.sync_shared(workspace))
        keys = [memory.key for memory in look_up(workspace, ids)]
        paths = sharing.share(workspace, keys, Rationale(title, why, tuple(links) if links else None))
        for path in paths:
            say(path)
        if sharing.unexplained(workspace, paths):
            warn("A reviewer will ask why it holds: share it again with --why, --title and --link.")
        warn(f"Commit {SHARED_MEMORIES}. Teammates get it once they have run `memcurate trust`.")


def trust(
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Make its shared memories candidates again.")
    ] = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Count the memories committed to this repository as approved."""
    from curator.ingest.outside_changes import open_workspace
    from curator.sharing.share import set_trust, shared_memories

    with open_workspace(repo, db) as workspace:
        _warn_of(set_trust(workspace, not revoke))
        statuses = [memory.status for memory in shared_memories(workspace)]
        say(
            f"{workspace.project.name} is {'not ' * revoke}trusted. Shared memories: "
            f"{statuses.count(Status.ACTIVE):,} active, {statuses.count(Status.CANDIDATE):,} to review."
        )


def _share_citations(repo: Path | None, db: Path | None) -> None:
    from curator.ingest.outside_changes import open_workspace
    from curator.sharing.citations import share_citations

    with open_workspace(repo, db) as workspace:
        written = share_citations(workspace)
    say(CITATIONS_FILE)
    warn(
        f"It holds {count(written, 'answer')}. Commit it, and your teammates' hooks and CI watch their citations."
    )


def _warn_of(problems: Sequence[Finding]) -> None:
    for problem in problems:
        warn(f"{problem.file}:{problem.line}: {problem.message}.")
