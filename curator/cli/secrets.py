"""Saying whether a masked value is a secret."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import Db, Id, Repo
from curator.cli.output import say, warn
from curator.errors import CuratorError
from curator.text.display import count, one_line

if TYPE_CHECKING:
    from curator.review.secrets import MaskedValue


class Answer(StrEnum):
    YES = "yes"
    NO = "no"


def secret(
    memory_id: Id,
    answer: Annotated[
        Answer | None,
        typer.Argument(
            metavar="[yes|no]", help="Whether it is a secret. Leave it out to list what is masked."
        ),
    ] = None,
    number: Annotated[
        int | None, typer.Option("--number", metavar="N", min=1, help="Which value, if there are several.")
    ] = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Say whether a value that is masked in a memory is a secret."""
    from curator.ingest.outside_changes import open_workspace
    from curator.ingest.refresh import look_up
    from curator.review import secrets

    with open_workspace(repo, db) as workspace:
        (memory,) = look_up(workspace, [memory_id], audited=True)
        values = secrets.masked_values(workspace, memory)
        if answer is None:
            for position, value in enumerate(values, 1):
                say(one_line(f"{position}. {value.excerpt} ({value.kind}; {value.standing}; {value.place})"))
            option = " --number N" if len(values) > 1 else ""
            warn(f"Answer with `memcurate secret {memory.id} yes{option}`, or with `no`.")
            return
        value = _chosen(values, number, memory.id)
        secrets.answer(workspace, memory.key, value, is_secret=answer is Answer.YES)
    if answer is Answer.YES:
        say(f"A secret: {value.excerpt}")
        warn("`memcurate apply` masks it in its origin, for good. Replace it if it was ever shared.")
    else:
        say(f"No secret: {value.excerpt}")
        warn("It is no longer masked. `memcurate undo` takes this back.")


def _chosen(values: list["MaskedValue"], number: int | None, memory_id: str) -> "MaskedValue":
    if number is None and len(values) == 1:
        return values[0]
    if number is None or number > len(values):
        raise CuratorError(
            f"{memory_id} holds {count(len(values), 'masked value')}",
            f"List them with `memcurate secret {memory_id}`, and name one with --number.",
        )
    return values[number - 1]
