"""The verb that says which project a repository is taken for, and takes the person's answer if that is in doubt."""

from typing import Annotated

import typer

from curator.cli.options import Db, Repo
from curator.cli.output import say
from curator.errors import CuratorError


def project(
    keep: Annotated[bool, typer.Option("--keep", help="It is the same project: keep its memories.")] = False,
    separate: Annotated[
        bool, typer.Option("--separate", help="It is another project: start it empty.")
    ] = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Show which project this repository is, or settle a doubt about that."""
    from curator.ingest.outside_changes import open_workspace
    from curator.store.project_identity import open_question, settle_question

    if keep and separate:
        raise CuratorError("--keep and --separate contradict each other", "Give one of them.")
    with open_workspace(repo, db) as workspace:
        store = workspace.store
        if keep or separate:
            settled = settle_question(store, workspace.repo, is_same_project=keep)
            say(f"This is {settled.name}, with its memories." if keep else f"{settled.name} starts empty.")
        else:
            say(open_question(store, workspace.repo) or f"This is the project {workspace.project.name}.")
