"""What stands in the card's place when a list is empty: why, and what to do next."""

from textual.content import Content

from curator.clients import SEARCHED
from curator.review.lists import Counts, ListKind
from curator.text.display import count
from curator.tui import styled_text
from curator.tui.commands import key_of
from curator.tui.page import Page
from curator.tui.tab_state import TabState

_FILTER_EXAMPLES = "is:conflict  owner:ana  type:decision  source:rekal  path:src/auth  -is:new"


def draw_empty(page: Page, deck: TabState, counts: Counts, *, busy: bool) -> None:
    if deck.query:
        _say(
            page, "Nothing here fits that filter.", f"Words are sought in the text. Terms: {_FILTER_EXAMPLES}"
        )
        _steps(page, ("back", "clears the filter; the help then lists every term"))
    elif busy:
        _say(page, "Looking for memories…", f"In {SEARCHED}.")
    elif deck.shelf is ListKind.GRAVE:
        _say(page, "The grave is empty.", "What you bury or supersede, and what expires, is kept here.")
    elif deck.shelf is ListKind.ACTIVE:
        _say(page, "No memory is active yet.", "What you approve is listed here, and given to agents.")
        _steps(page, ("queue", "opens the queue"))
    else:
        _empty_queue(page, counts)


def _empty_queue(page: Page, counts: Counts) -> None:
    page.text(Content.styled("✓ Nothing to review.", f"bold {styled_text.GOOD}"))
    steps = [
        ("health", "shows each source that was found"),
        ("add", "adds a memory of your own"),
        ("palette", "can scan a file, export or server that you name"),
    ]
    if counts.active:
        steps.insert(0, ("memories", f"lists {count(counts.active, 'active memory')}"))
    if counts.folded:
        steps.insert(0, ("unfold", f"unfolds {count(counts.folded, 'low-confidence candidate')}"))
    _steps(page, *steps)
    page.gap()
    page.text(Content.styled(f"Searched: {SEARCHED}.", styled_text.MUTED))


def _say(page: Page, headline: str, detail: str) -> None:
    page.text(Content.styled(headline, "bold"))
    page.gap()
    page.text(Content.styled(detail, styled_text.MUTED))


def _steps(page: Page, *steps: tuple[str, str]) -> None:
    """Each step is a command's name and what the command does here."""
    page.gap()
    width = max(len(key_of(command)) for command, _ in steps)
    for command, effect in steps:
        page.text(effect, Content.styled(f"{key_of(command):>{width}}  ", styled_text.KEY))
