"""The `stats` verb."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from curator.cli.options import AsJson, Db, Repo
from curator.cli.output import paint, print_json, progress_bar, say
from curator.ingest.outside_changes import open_workspace
from curator.text.display import count, home_relative, one_line

if TYPE_CHECKING:
    from curator.health.costs import ClientLoad
    from curator.health.stats import Bucket, Stats

_MOST_ROWS = 8
_LABEL_WIDTH = 32
_BAR_WIDTH = 24


def stats(as_json: AsJson = False, repo: Repo = None, db: Db = None) -> None:
    """Count the memories, show what needs attention, and what each memory file costs."""
    from curator.health import stats as health
    from curator.ingest.refresh import refresh

    with open_workspace(repo, db) as workspace:
        with progress_bar() as progress:
            refresh(workspace, progress)
        found = health.stats(workspace)
    if as_json:
        print_json(asdict(found))
    else:
        _print(found)


def _print(found: "Stats") -> None:
    say(paint(f"{found.project}: {count(found.living, 'living memory')}", bold=True))
    charts = {
        "Status": found.by_status,
        "Needs attention": [bucket for bucket in found.attention if bucket.count],
        "Type": found.by_type,
        "Source": found.by_source,
        "Owner": found.by_owner,
        "Age": found.age,
        "Lease ends": found.expiry,
        "Reused": found.reuse,
        "Deaths": found.deaths,
    }
    for title, buckets in charts.items():
        if any(bucket.count for bucket in buckets):
            _print_chart(title, buckets, len(buckets) if title == "Needs attention" else _MOST_ROWS)
    if found.files:
        _heading("Tokens in each file, estimated")
        for file in found.files[:_MOST_ROWS]:
            readers = [paint(f"({', '.join(file.loaded_by)})", dim=True)] if file.loaded_by else []
            say(f"{file.tokens:>9,} ", one_line(home_relative(file.path)), *readers)
        _print_rest(len(found.files) - _MOST_ROWS)
    if found.loads:
        _heading("Tokens that each client loads")
        for load in found.loads:
            _print_load(load)
    say()
    saved = found.tokens_apply_saves
    say(f"`memcurate apply` would {'add' if saved < 0 else 'save'} {count(abs(saved), 'token')}.")


def _print_chart(title: str, buckets: list["Bucket"], rows: int) -> None:
    _heading(title)
    largest = max(bucket.count for bucket in buckets)
    for bucket in buckets[:rows]:
        bar = "█" * round(_BAR_WIDTH * bucket.count / largest)
        label = one_line(bucket.label, _LABEL_WIDTH)
        say(f"{bucket.count:>9,} ", *((label.ljust(_LABEL_WIDTH), paint(bar, dim=True)) if bar else (label,)))
    _print_rest(len(buckets) - rows)


def _print_load(load: "ClientLoad") -> None:
    line = f"{load.client}, {one_line(home_relative(load.place))}"
    if load.limit:
        line += f": {load.amount:,} of {load.limit:,} {load.unit}"
    if load.lost_entries:
        line += f", {count(load.lost_entries, 'entry')} never loaded"
    say(f"{load.tokens:>9,} ", paint(line, "yellow" if load.lost_entries else None))


def _heading(title: str) -> None:
    say()
    say(paint(title, bold=True))


def _print_rest(hidden: int) -> None:
    if hidden > 0:
        say(" " * 10, paint(f"and {hidden:,} more; --json has them all", dim=True))
