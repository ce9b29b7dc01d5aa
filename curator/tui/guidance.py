"""What the bottom lines suggest: the keys that apply here, and what is on offer."""

from typing import TYPE_CHECKING

from textual.content import Content

from curator.text.display import count
from curator.tui import styled_text
from curator.tui.commands import COMMANDS, KEY_BARS, Tab

if TYPE_CHECKING:
    from curator.tui.screen import ReviewScreen


def key_hints(screen: "ReviewScreen") -> tuple[list[Content], Content]:
    """The most useful first; and the one that always shows."""
    if screen.focused is screen.pane.filter_box:
        hints = {"enter": "keep filter", "esc": "clear", "→": "complete", "↑↓": "move"}
        return [styled_text.hint(key, label) for key, label in hints.items()], Content("")
    usable = [
        name for name in (*KEY_BARS[screen.tab], "palette", "leave") if COMMANDS[name].needs.holds(screen)
    ]
    shown = [_hint(screen, name) for name in usable if name != "apply" or screen.pending]
    return shown, _hint(screen, "show_help")


def offer(screen: "ReviewScreen") -> Content:
    """As much as fits on a line."""
    if screen.focused is screen.pane.filter_box:  # Every key that is offered would be typed into it.
        return Content("")
    offers = _offers(screen)
    while len(offers) > 1 and styled_text.dotted(*offers).cell_length > screen.status_bar.size.width:
        offers.pop()
    return styled_text.dotted(*offers).stylize_before(styled_text.MUTED)


def _offers(screen: "ReviewScreen") -> list[Content]:
    counts, in_queue, offers = screen.counts, screen.tab is Tab.QUEUE, []
    if (unreadable := screen.watcher.unreadable) and screen.tab is not Tab.HEALTH:
        offers.append(
            styled_text.hint("4", f"says why {count(unreadable, 'source')} could not be read").stylize_before(
                styled_text.WARN
            )
        )
    if counts.run_out:
        offers.append(styled_text.hint("x", f"sweeps {count(counts.run_out, 'memory')} whose lease ran out"))
    elif counts.expired and screen.tab is Tab.GRAVE:
        offers.append(styled_text.hint("x", f"buries the {counts.expired:,} expired"))
    if in_queue and screen.card and not screen.deck.selected:
        offers.append(
            styled_text.hint("b", f"buries it as “{screen.card.likely_reason}”, ")
            + styled_text.hint("B", "asks why")
        )
    if in_queue and counts.folded and "is:low" not in screen.deck.query:
        offers.append(styled_text.hint("z", f"unfolds {counts.folded:,} of low confidence"))
    return offers


def _hint(screen: "ReviewScreen", name: str) -> Content:
    command = COMMANDS[name]
    label = f"{command.label} ({screen.pending:,})" if name == "apply" else command.label
    return styled_text.clickable(styled_text.hint(command.key, label), f"screen.command('{name}')")
