"""What the verbs print: data to stdout, all else to stderr, and never a control character of a memory's."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from curator.text.display import HIDDEN, visible

if TYPE_CHECKING:
    from curator.model.progress import Progress

_PATIENCE_SECONDS = 0.3


class Styled(str):
    """Text that is already safe to print, and may hold our own colour codes."""


def paint(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> Styled:
    text = visible(text)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        text = typer.style(text, fg=colour, bold=bold or None, dim=dim or None)
    return Styled(text)


def say(*parts: str) -> None:
    """Print one line of the result, with its parts joined by spaces."""
    print(*(part if isinstance(part, Styled) else visible(part) for part in parts))


def warn(message: str) -> None:
    sys.stdout.flush()  # In a log that takes both streams, a remark then follows what it is about.
    print(visible(message), file=sys.stderr)


def print_json(value: Any) -> None:
    print(_json(value, indent=2))


def print_json_line(value: Any) -> None:
    print(_json(value), flush=True)


def print_json_array(items: Iterable[Any]) -> None:
    """Print a JSON array with one item on each line, as the items come."""
    opening = "[\n"
    for item in items:
        print(opening + _json(item), end="")
        opening = ",\n"
    print("[]" if opening == "[\n" else "\n]")


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str) -> bool:
    return typer.confirm(visible(question), err=True)


@contextmanager
def progress_bar(patience: float = _PATIENCE_SECONDS) -> Iterator["Progress"]:
    """Show a progress bar on a terminal, once the work has proved slow."""
    started = time.monotonic()
    bar: Any = None

    def report(task: str, done: int, total: int | None) -> None:
        nonlocal bar
        if bar is None and sys.stderr.isatty() and time.monotonic() - started >= patience:
            bar = _start_bar()
        if bar is not None:
            bar.tasks[0].total = total  # `update` cannot take a total back to unknown.
            bar.update(bar.task_ids[0], description=visible(task), completed=done)

    try:
        yield report
    finally:
        if bar is not None:
            bar.stop()


def _start_bar() -> Any:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar


def _json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return HIDDEN.sub(lambda found: json.dumps(found.group())[1:-1].replace("\x7f", r"\u007f"), text)
