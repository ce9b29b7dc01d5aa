"""Writing verdicts back to the agents' own files and stores."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import Db, DryRun, Repo, Yes
from curator.cli.output import confirm, has_terminal, paint, say, warn
from curator.errors import CuratorError, RefusedError
from curator.text.display import count, home_relative, one_line

if TYPE_CHECKING:
    from curator.apply import Applied, Change, Origin, Plan

_MOST_COPIES_SHOWN = 10
_TEXT_WIDTH = 90
_MOST_READ_ONLY_LINES = 5
_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_COLOURS = {"remove": "red", "restore": "green", "put back": "green"}


def apply(
    dry_run: DryRun = False,
    yes: Yes = False,
    keep_secrets: Annotated[
        bool, typer.Option("--keep-secrets", help="Do not mask the secrets that origins hold.")
    ] = False,
    repo: Repo = None,
    db: Db = None,
    allows_untried: Annotated[
        bool,
        typer.Option(
            "--allow-untried",
            help="From now on, write to the stores in this preview that were never tried against the real program.",
        ),
    ] = False,
) -> None:
    """Write the verdicts back to where the agents read, after a preview."""
    from curator.apply import allow_untried, carry_out, plan
    from curator.ingest.outside_changes import open_workspace

    with open_workspace(repo, db) as workspace:
        previewed = plan(workspace, mask_secrets=not keep_secrets)
        _preview(previewed)
        _say_diffs(previewed)
        for sentence in *previewed.waiting, *previewed.untried.values():
            say(one_line(sentence))
        if previewed.is_empty:
            say(
                "Nothing to apply: change those where they came from."
                if previewed.read_only
                else "Nothing to apply."
            )
        elif dry_run:
            say(f"{count(previewed.size, 'change')} to apply. Nothing was written.")
        else:
            _require_consent(previewed, yes)
            for kind in previewed.untried:
                if allows_untried or (not yes and confirm(f"Write to {kind} all the same, now and later?")):
                    allow_untried(workspace, kind)
            _report(carry_out(workspace, previewed))


def _require_consent(previewed: "Plan", given: bool) -> None:
    if given:
        return
    if not has_terminal():
        raise CuratorError(
            "There is no terminal to ask in, so nothing was written", "Run `memcurate apply --yes`."
        )
    if not confirm(f"Make {count(previewed.size, 'change')} in {count(len(previewed.origins), 'origin')}?"):
        raise RefusedError("Nothing was written")


def _preview(previewed: "Plan") -> None:
    for origin in previewed.origins:
        say(paint(_name(origin), bold=True))
        if origin.interrupted:
            say("  An earlier apply was cut short here, and will be finished.")
        for change, copies in _distinct(origin.changes):
            _say_change(change, copies)
        for remark in filter(None, (origin.problem, origin.caution)):
            say(" ", paint(one_line(remark), "yellow"))
        say()
    for origin in previewed.read_only:
        say(paint(_name(origin), bold=True), f"is read-only: {origin.read_only}.")
        memories = [change.memory for change, _ in _distinct(origin.changes)]
        for memory in memories[:_MOST_READ_ONLY_LINES]:
            say("  still holds", paint(memory.id[:8], dim=True), one_line(memory.content, _TEXT_WIDTH))
        if len(memories) > _MOST_READ_ONLY_LINES:
            say(f"  and {len(memories) - _MOST_READ_ONLY_LINES:,} more")
        say()


def _say_diffs(previewed: "Plan") -> None:
    from curator.apply.preview import unified_diff

    for file in previewed.files:
        for number, line in enumerate(unified_diff(file, previewed.root)):
            is_header = number < 2
            say(paint(line, None if is_header else _DIFF_COLOURS.get(line[0]), bold=is_header))
        say()


def _say_change(change: "Change", copies: int) -> None:
    where = f"×{copies:,} " if copies > 1 else f"line {change.line}: " if change.line else ""
    verb = paint(f"{change.kind:<8}", _COLOURS.get(change.kind, "yellow"))
    say(
        " ", verb, paint(change.memory.id[:8], dim=True), where + one_line(change.memory.content, _TEXT_WIDTH)
    )
    if change.detail:
        say(" " * 10, one_line(change.detail, _TEXT_WIDTH + 20))
    if change.problem:
        say(" " * 10, paint(one_line(change.problem), "red"))


def _report(applied: "Applied") -> None:
    for origin in applied.origins:
        if origin.problem:
            warn(f"Not applied to {_name(origin)}: {one_line(origin.problem)}")
            continue
        for change, _ in _distinct([change for change in origin.changes if change.problem]):
            warn(f"Refused {change.memory.id[:8]} in {_name(origin)}: {one_line(change.problem or '')}")
    refused = f"; {len(applied.refused):,} refused" if applied.refused else ""
    say(f"Applied {count(len(applied.done), 'change')}{refused}.")
    for copy in applied.copies[:_MOST_COPIES_SHOWN]:
        say(
            f"A copy of {copy.memory.id[:8]} remains in {one_line(home_relative(copy.location))} ({copy.why})."
        )
    if further := applied.copies[_MOST_COPIES_SHOWN:]:
        files = dict.fromkeys(re.sub(r":\d+$", "", home_relative(copy.location)) for copy in further)
        say(f"Further copies ({len(further):,}) remain in {one_line(', '.join(files))}.")
    for note in applied.notes:
        say(one_line(note))
    if not applied.is_complete:
        raise typer.Exit(RefusedError.exit_code)


def _distinct(changes: list["Change"]) -> list[tuple["Change", int]]:
    """One line for all the copies of a memory that fare alike."""
    kinds = [(change.kind, change.memory.key, change.problem) for change in changes]
    copies = Counter(kinds)
    return [(change, copies.pop(kind)) for change, kind in zip(changes, kinds, strict=True) if kind in copies]


def _name(origin: "Origin") -> str:
    place = origin.tracked_file or home_relative(origin.location)
    return one_line(place if place.endswith(origin.label) else f"{origin.label} ({place})")
