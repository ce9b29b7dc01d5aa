"""`embed`."""

from typing import Annotated

import typer

from curator.cli.options import Db, Repo
from curator.cli.output import progress_bar, say
from curator.errors import CuratorError
from curator.text.display import count, home_relative, one_line

Model = Annotated[
    str | None,
    typer.Argument(
        metavar="[MODEL]",
        help="A name on Hugging Face, or a folder. Default: the installed one, or else all-MiniLM-L6-v2 (23 MB).",
        show_default=False,
    ),
]
Remove = Annotated[bool, typer.Option("--remove", help="Delete the model and the vectors.")]


def embed(model: Model = None, remove: Remove = False, repo: Repo = None, db: Db = None) -> None:
    """Turn on search by meaning: get a small model once, and embed the memories with it."""
    from contextlib import closing

    from curator import meaning
    from curator.config import store_path
    from curator.store.store import Store

    if remove and model:
        raise CuratorError("--remove takes no model", "Run `memcurate embed --remove`.")
    with closing(Store.open(store_path(db))) as store:
        if remove:
            say("Search by meaning is off." if meaning.turn_off(store) else "Search by meaning was not on.")
            return
        installed = meaning.turn_on(model)
        with progress_bar() as progress:
            embedded = meaning.Meaning(store, installed).embed_all(progress)
    name = one_line(home_relative(installed.name))
    say(f"Search by meaning is on, with {name}. Embedded {count(embedded, 'memory')}.")
