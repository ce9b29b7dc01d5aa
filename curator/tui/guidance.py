"""What the bottom lines suggest: the keys that apply here, and what is on offer."""

from textual.content import Content

from curator.text.display import count
from curator.tui import styled_text
from curator.tui.commands import COMMANDS, KEY_BARS, hint_for
from curator.tui.screen_state import ScreenState, Tab

_STATUS_BAR_PADDING = 2


def key_hints(screen: ScreenState) -> tuple[list[Content], Content]:
    """Return the hints for the key bar, the most useful first, and the one that always shows."""
    if screen.is_filtering:
        hints = {"enter": "keep filter", "esc": "clear", "→": "complete", "↑↓": "move"}
        return [styled_text.hint(key, label) for key, label in hints.items()], Content("")
    usable = [
        name for name in (*KEY_BARS[screen.tab], "palette", "leave") if COMMANDS[name].needs.holds(screen)
    ]
    shown = [_hint(screen, name) for name in usable if name != "apply" or screen.pending]
    return shown, _hint(screen, "show_help")


def offer(screen: ScreenState) -> Content:
    """Return as many suggestions as fit on one line."""
    if screen.is_filtering:  # Every key that is offered would be typed into it.
        return Content("")
    offers = _offers(screen)
    while (
        len(offers) > 1 and styled_text.dotted(*offers).cell_length > screen.size.width - _STATUS_BAR_PADDING
    ):
        offers.pop()
    return styled_text.dotted(*offers).stylize_before(styled_text.MUTED)


def _offers(screen: ScreenState) -> list[Content]:
    counts = screen.counts
    in_queue = screen.tab is Tab.QUEUE
    offers = []
    if (unreadable := screen.watcher.unreadable) and screen.tab is not Tab.HEALTH:
        offers.append(
            hint_for("health", f"says why {count(unreadable, 'source')} could not be read").stylize_before(
                styled_text.WARN
            )
        )
    if counts.run_out:
        offers.append(hint_for("sweep", f"sweeps {count(counts.run_out, 'memory')} whose lease ran out"))
    elif counts.expired and screen.tab is Tab.GRAVE:
        offers.append(hint_for("sweep", f"buries the {counts.expired:,} expired"))
    if in_queue and screen.card and not screen.tab_state.selected:
        offers.append(
            hint_for("bury", f"buries it as “{screen.card.likely_reason}”, ")
            + hint_for("bury_because", "asks why")
        )
    if in_queue and counts.folded and "is:low" not in screen.tab_state.query:
        offers.append(hint_for("unfold", f"unfolds {counts.folded:,} of low confidence"))
    return offers


def _hint(screen: ScreenState, name: str) -> Content:
    command = COMMANDS[name]
    label = f"{command.label} ({screen.pending:,})" if name == "apply" else command.label
    return styled_text.clickable(hint_for(name, label), f"screen.command('{name}')")
