"""Opening the review app: on the user's repository, or on a throwaway one."""

from pathlib import Path

from curator.cli.options import Db, Repo
from curator.cli.output import has_terminal, progress_bar, warn
from curator.ingest.outside_changes import open_workspace
from curator.text.display import one_line


def review(repo: Path | None, db: Path | None) -> None:
    """Open the app. With no terminal, scan and print the queue instead."""
    if has_terminal():
        from curator.tui.app import run_app

        run_app(repo, db)
        return
    from curator.cli.browse import list_memories
    from curator.ingest.scan import scan

    with open_workspace(repo, db) as workspace, progress_bar() as progress:
        results = scan(workspace, progress)
    for error in filter(None, (result.error for result in results)):
        warn(f"memcurate: {one_line(error)}")
    for result in results:
        if result.notice:
            warn(f"memcurate: {one_line(result.location)}: {one_line(result.notice)}")
    list_memories(repo=repo, db=db)


def demo(repo: Repo = None, db: Db = None) -> None:
    """Try the app on a throwaway repository, store and transcript. Nothing of yours is touched."""
    from curator.demo import demo_home

    if repo or db:
        warn("The demo uses a repository and a store of its own, so --repo and --db are ignored.")
    with demo_home() as built:
        review(built.repo, built.db)
