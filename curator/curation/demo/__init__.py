"""The demo: a small shop whose agents have remembered too much, built on the spot and scanned for real."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from curator.curation import verdicts
from curator.curation.adjustments import Adjustments
from curator.curation.demo import story
from curator.curation.demo.writers import commit, write_rekal, write_transcript
from curator.curation.refresh import refresh
from curator.curation.scan import scan
from curator.curation.shelves import Shelf, browse
from curator.curation.workspace import Workspace
from curator.model import times
from curator.model.history import Via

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
    """The demo in a temporary folder, which stands in for the home folder until the block ends."""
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
    first_review = today - timedelta(days=story.FIRST_REVIEW_DAYS_AGO)
    commit(demo.repo, story.FIRST_COMMIT, today)
    write_rekal(home, story.OLD_NOTES, today)
    with Workspace.open(demo.repo, demo.db, Via.APP) as workspace:
        workspace.now = lambda: first_review
        _hold_first_review(workspace)
        for change in story.LATER_COMMITS:
            commit(demo.repo, change, today)
        write_rekal(home, story.NEW_NOTES, today)
        write_transcript(demo.repo, story.SESSIONS, today)
        workspace.now = lambda: today
        scan(workspace)
        refresh(workspace)
    return demo


def _hold_first_review(workspace: Workspace) -> None:
    """An earlier day's verdicts, so that there are leases and a grave."""
    scan(workspace)
    keys = {
        memory.content: memory.key
        for memory in workspace.store.memories.get_many(browse(workspace, Shelf.ALL).keys)
    }
    for note in story.OLD_NOTES:
        if note.successor:
            verdicts.supersede(workspace, [keys[note.text]], note.successor, note.reason)
        elif note.reason:
            verdicts.bury(workspace, [keys[note.text]], note.reason)
        else:
            verdicts.approve(workspace, [keys[note.text]], Adjustments(type=note.type))
