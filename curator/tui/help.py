"""The help: every key, the filter language and the signs."""

from collections.abc import Iterable

from textual.content import Content

from curator.model.query import FLAGS
from curator.tui import styled_text
from curator.tui.commands import GROUPS
from curator.tui.page import Page

_TWO_COLUMNS_FROM = 100
_TERMS = (
    ("words", "All of them, in the text or title. A slip is forgiven when nothing fits as typed"),
    ('"a phrase"', "Exactly that"),
    ("owner: source: path:", "Any part of it. Also tag: project: rule: reason: id:"),
    ("type: confidence:", "Such as type:decision. The first letters are enough"),
    ("age: expires:", "Days: 7, 7..30, 90.. or ..0"),
    ("reuse: copies:", "Times, in the same forms"),
    ("is:", " ".join(FLAGS)),
    ("-term", "Leaves out what fits it"),
)
_SIGNS = (
    ("! risk", "A secret, or a planted or dangerous instruction"),
    ("✗ conflict", "git or a manifest proves it wrong"),
    ("≠ opposed", "Another memory says the opposite"),
    ("◷ due", "Its lease ended, or a file that it watches changed"),
    ("? doubtful", "Probably wrong, but not proven"),
    ("→ moved", "What it cites still exists, under another path or name"),
    ("▸ ▾", "A document, alike documents or a commit, folded and unfolded"),
    ("● ○", "Selected; spared from a verdict on the row above it"),
    ("×12", "Copies and near-copies, which take one verdict"),
    ("↻2", "Asked for again since it died"),
    ("90d ∞", "Days left of its lease, or no end"),
)


def draw_help(page: Page) -> None:
    columns = page.split(2, "   ") if page.width >= _TWO_COLUMNS_FROM else [page]
    for number, (title, commands) in enumerate(GROUPS.items()):
        rows = [(" ".join(one.shown_keys), one.help) for one in commands if one.key]
        _table(columns[0 if number in (0, 2) else -1], title, rows, 10)
    if len(columns) > 1:
        page.join(columns, "   ")
    page.heading("Only in the palette")
    page.text(", ".join(one.label for commands in GROUPS.values() for one in commands if not one.key))
    _table(page, "Filters", _TERMS, 22)
    _table(page, "Signs", _SIGNS, 22)


def _table(page: Page, title: str, rows: Iterable[tuple[str, str]], width: int) -> None:
    page.heading(title)
    for name, meaning in rows:
        page.text(meaning, Content.styled(name.ljust(width), styled_text.KEY))
