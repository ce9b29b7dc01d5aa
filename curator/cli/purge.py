"""The `purge` verb."""

import typer

from curator.cli.options import Db, Id, Repo, Yes
from curator.cli.output import confirm, has_terminal, say, warn
from curator.errors import RefusedError
from curator.ingest.outside_changes import open_workspace
from curator.text.display import count, home_relative, one_line

_MOST_NAMED = 10


def purge(memory_id: Id, yes: Yes = False, repo: Repo = None, db: Db = None) -> None:
    """Scrub a memory's text from the store, its log and the caches, for good."""
    from curator.ingest.refresh import look_up
    from curator.review import purge as purging

    with open_workspace(repo, db) as workspace:
        (memory,) = look_up(workspace, [memory_id])
        question = f"Purge “{one_line(memory.content, 70)}”? This cannot be undone."
        if not yes and has_terminal() and not confirm(question):
            raise RefusedError("Nothing was purged", "`memcurate bury` can be undone.")
        purged = purging.purge(workspace, memory.key)
    for blank in purged.memories:
        say("Purged", blank.id)
    for origin in purged.origins:
        say("Still held by", home_relative(origin))
    for transcript in purged.transcripts:
        say("Still in the transcript", home_relative(transcript))
    if purged.origins:
        warn("`memcurate apply` takes it out of each origin that can be written to.")
    if purged.similar:
        ids = " ".join(one.id for one in purged.similar[:_MOST_NAMED])
        warn(f"Quoted or reworded by {count(len(purged.similar), 'other memory', 'other memories')}: {ids}")
    if not purged.is_finished:
        warn("Another program is reading the store, so old pages remain. Close it and purge this id again.")
        raise typer.Exit(1)
