"""The demo: a small shop whose agents have remembered too much, built on the spot and scanned for real."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from curator.demo import story
from curator.demo.answers import give_example_answers
from curator.demo.writers import commit, write_rekal, write_transcript
from curator.ingest.outside_changes import open_workspace
from curator.ingest.refresh import refresh
from curator.ingest.scan import scan
from curator.model import times
from curator.model.history import Via
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.lists import ListKind, browse
from curator.workspace import Workspace

# All else is hidden, so that no variable can lead the demo to the user's own files.
_KEPT_VARIABLES = (
    *("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TMP", "TEMP", "TZ", "LANG", "LC_", "EDITOR", "VISUAL"),
    *("TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "TEXTUAL", "WT_SESSION", "PYTEST_"),
)


@dataclass(frozen=True, slots=True)
class Demo:
    home: Path
    repo: Path
    db: Path


@contextmanager
def demo_home(now: datetime | None = None) -> Iterator[Demo]:
    """Build the demo in a temporary folder, which stands in for the home folder until the block ends."""
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="memcurate-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        os.environ.clear()
        os.environ.update(
            {name: value for name, value in environment.items() if name.startswith(_KEPT_VARIABLES)}
        )
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(home)))
        try:
            yield build_demo(home, now)
        finally:
            os.environ.clear()
            os.environ.update(environment)


def build_demo(home: Path, now: datetime | None = None) -> Demo:
    """Fill `home`, which must be this process's home folder. Every date is counted back from `now`."""
    today = now or times.now()
    demo = Demo(home, home / "shop", home / "memcurate.db")
    commit(demo.repo, story.COMMITS[0], today)
    with open_workspace(demo.repo, demo.db, Via.APP) as workspace:
        for earlier, days_ago in pairwise((story.COMMITS[0].days_ago, *story.REVIEWS, 0)):
            _let_days_pass(demo, range(days_ago, earlier), today)
            workspace.now = _stopped_clock(today - timedelta(days=days_ago))
            scan(workspace)
            for verdict in story.REVIEWS.get(days_ago, ()):
                _give(workspace, verdict)
        give_example_answers(workspace)
        refresh(workspace)
    return demo


def _stopped_clock(moment: datetime) -> Callable[[], datetime]:
    return lambda: moment


def _let_days_pass(demo: Demo, days_ago: range, today: datetime) -> None:
    for change in story.COMMITS:
        if change.days_ago in days_ago:
            commit(demo.repo, change, today)
    write_rekal(demo.home, [note for note in story.NOTES if note.days_ago in days_ago], today)
    write_transcript(demo.repo, [one for one in story.SESSIONS if one.days_ago in days_ago], today)


def _give(workspace: Workspace, verdict: story.DemoVerdict) -> None:
    keys = browse(workspace, ListKind.ALL, f'"{verdict.text}"').keys
    if verdict.successor:
        verdicts.supersede(workspace, keys, verdict.successor, verdict.reason)
    elif verdict.reason:
        verdicts.bury(workspace, keys, verdict.reason)
    else:
        verdicts.approve(workspace, keys, Adjustments(type=verdict.type, pinned=verdict.pinned))
