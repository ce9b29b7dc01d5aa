"""Every screen and dialog as text, which a diff shows well; and a few as pictures, for their colours.

After a deliberate change: `pytest tests/tui/test_snapshots.py --snapshot-update`, and read the diff.
"""

import os
import re
from datetime import timedelta

import pytest

from tests.helpers import propose
from tests.review.topics import Topics, lay_game, lay_unproven_move
from tests.tui.driving import TODAY, Review, app_on, find, settle

SMALL = (80, 24)
PLUGIN_VARIABLES = {name: value for name, value in os.environ.items() if name.startswith("TEXTUAL_SNAPSHOT")}
CARDS = {
    "planted": [],
    "secret": find("password"),
    "renamed": find("cartTotal"),
    "opposed": find("Use npm"),
    "cluster": find("dark mode"),
    "edited": find("photos"),
}
TABS = {
    "selected": ["/", *"is:conflict", "enter", "space", "space"],
    "memories": ["2"],
    "grave": ["3"],
    "health": ["4"],
}
DIALOGS = {
    "bury": ["B"],
    "approve all": ["*", "a"],
    "approve with changes": [*find("Postgres"), "A"],
    "supersede": [*find("session.py"), "s", *" Soon.", "enter"],
    "pick": ["s", "ctrl+o", *"release"],
    "dismiss": ["d"],
    "edit": [*find("cartTotal"), "e"],
    "add": ["+"],
    "transcript": [*find("British"), "enter"],
    "file": [*find("sample products"), "enter"],
    "records": [*find("Postgres"), "enter"],
    "packet": ["v"],
    "apply": ["w"],
    "projects": ["p"],
    "palette": [":"],
    "purge": [":", *"purge", "enter"],
    "share": [":", *"share", "enter"],
    "export": [":", *"export", "enter"],
    "trust": [":", *"trust", "enter"],
    "scan": [":", *"scan a path", "enter"],
    "help": ["?"],
}

ROWS = {
    "cause": [],
    "document": ["j"],
    "scrolled": ["j", "tab", "G"],
    "unfolded": ["j", "enter", "space"],
    "one part": ["j", "j", "j"],
    "alike": ["G"],
    "code": ["j", "c"],
    "links": ["j", "j", "b"],
    "merge": ["j", "s"],
}


def steady(text):
    """Claude Code names a project's folder after its whole path, which is a temporary one."""
    return re.sub(r"(?<=~/\.claude/projects/)[^│]*(?=│)", lambda found: "…".ljust(len(found[0])), text)


async def check(app, snapshot, views):
    for name, keys in views.items():
        await app.press_slowly(*keys)
        assert steady(app.text) == snapshot(name=name)
        await app.press("escape", "escape", "1", "g")


@pytest.mark.anyio
@pytest.mark.parametrize("views", [CARDS, TABS, DIALOGS], ids=["cards", "tabs", "dialogs"])
async def test_at_80_by_24(demo, review, snapshot, views):
    async with review(demo, size=SMALL) as app:
        await check(app, snapshot, views)


@pytest.mark.anyio
async def test_side_by_side(demo, review, snapshot):
    async with review(demo, size=(200, 50)) as app:
        await check(app, snapshot, {"queue": find("cartTotal")})


@pytest.mark.anyio
@pytest.mark.parametrize("size", [SMALL, (140, 36)], ids=["small", "wide"])
async def test_documents_and_causes(empty, shop, home, review, snapshot, size):
    lay_game(Topics(empty, home), shop)
    views = ROWS if size == SMALL else {name: ROWS[name] for name in ("document", "code")}
    async with review(empty, size=size) as app:
        await check(app, snapshot, views)


@pytest.mark.anyio
async def test_a_probable_move_and_a_deleted_topic(empty, shop, home, review, snapshot):
    topics = Topics(empty, home)
    lay_unproven_move(topics, shop)
    async with review(empty, size=SMALL) as app:
        await check(app, snapshot, {"probable": ["f"]})
        (topics.folder / "fog.md").unlink()
        await app.run("scan")
        await check(app, snapshot, {"deleted": []})


@pytest.mark.anyio
async def test_leaving_and_applying(demo, review, snapshot):
    async with review(demo, size=SMALL) as app:
        await app.press("b")
        await app.press("q")
        assert app.text == snapshot(name="leaving")
        await app.press_slowly("escape", *find("sample products"), "f")
        await app.press("w", "enter")
        assert app.text == snapshot(name="applied")


@pytest.mark.anyio
async def test_empty_and_wrong(empty, shop, review, snapshot):
    shop.write({".kimimemory.json": "{"})
    views = {
        "queue": [],
        "memories": ["2"],
        "grave": ["3"],
        "no match": ["/", *"nothing"],
        "bad filter": ["/", *"type:x"],
        "nothing to undo": ["u"],
        "unreadable source": ["4"],
    }
    async with review(empty, size=SMALL) as app:
        await check(app, snapshot, views)


@pytest.mark.anyio
async def test_sweeping(empty, review, snapshot):
    propose(empty, "Logos are kept as SVG.", expires_at=TODAY - timedelta(days=1))
    async with review(empty, size=SMALL) as app:
        await app.press("x")
        assert app.text == snapshot(name="sweep")
        await app.press("enter")
        assert app.text == snapshot(name="bury the expired")


@pytest.mark.parametrize(
    "environment", [{}, {"COLORFGBG": "0;15"}, {"NO_COLOR": "1"}], ids=["dark", "light", "no-color"]
)
def test_colours(demo, snap_compare, monkeypatch, environment):
    for name, value in (PLUGIN_VARIABLES | environment).items():
        monkeypatch.setenv(name, value)

    async def go_to_a_conflict(pilot):
        await settle(pilot)
        await Review(pilot).press_slowly(*find("session.py"))

    assert snap_compare(
        app_on(demo.repo.root, demo.store.path), terminal_size=SMALL, run_before=go_to_a_conflict
    )
