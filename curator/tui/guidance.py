"""What the bottom lines suggest: the keys that apply here, and what is on offer."""

from textual.content import Content

from curator.review.cards import has_fix
from curator.review.group_words import likely_reason_of, title_of
from curator.text.display import count
from curator.tui import styled_text
from curator.tui.commands import COMMANDS, GROUP_KEY_BAR, KEY_BARS, hint_for
from curator.tui.screen_state import ScreenState, Tab

_STATUS_BAR_PADDING = 2


def key_hints(screen: ScreenState) -> tuple[list[Content], Content]:
    """Return the hints for the key bar, the most useful first, and the one that always shows."""
    if screen.is_filtering:
        hints = {"enter": "keep filter", "esc": "clear", "→": "complete", "↑↓": "move"}
        return [styled_text.hint(key, label) for key, label in hints.items()], Content("")
    offered = dict.fromkeys(GROUP_KEY_BAR if screen.group else KEY_BARS[screen.tab])
    usable = [name for name in (*offered, "palette", "leave") if COMMANDS[name].needs.holds(screen)]
    shown = [_hint(screen, name) for name in usable if _is_worth_a_hint(screen, name)]
    return shown, _hint(screen, "show_help")


def _is_worth_a_hint(screen: ScreenState, name: str) -> bool:
    if name == "fix" and screen.group:
        return any(has_fix(finding) for _, finding in screen.group.findings)
    return name != "apply" or screen.pending > 0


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
    if screen.session.stop_asking:
        offers.append(hint_for("verify", "stops asking"))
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
    if in_queue and not screen.tab_state.selected:
        offers += _verdict_offers(screen)
    if in_queue and counts.folded and "is:low" not in screen.tab_state.query:
        offers.append(hint_for("unfold", f"unfolds {counts.folded:,} of low confidence"))
    return offers


def _verdict_offers(screen: ScreenState) -> list[Content]:
    state, offers = screen.tab_state, []
    group = state.groups.get(state.targets[0]) if state.keys else None
    if group and state.spared:
        others = count(len(state.memories_of([group.key])), "part")
        return [styled_text.line(f"The next verdict is for the other {others} of {title_of(group)}")]
    if state.current in state.parents:
        offers.append(hint_for("select", "spares it from a verdict on the whole"))
    if reason := screen.card.likely_reason if screen.card else group and likely_reason_of(group):
        offers.append(hint_for("bury", f"buries it as “{reason}”, ") + hint_for("bury_because", "asks why"))
    return offers


def _hint(screen: ScreenState, name: str) -> Content:
    command = COMMANDS[name]
    label = command.label
    if name == "apply":
        label += f" ({screen.pending:,})"
    elif name == "select" and screen.tab_state.current in screen.tab_state.parents:
        label = "spare"
    elif name == "open_source" and screen.group and not screen.card:
        label = "fold" if screen.group.key in screen.tab_state.unfolded else "unfold"
    return styled_text.clickable(hint_for(name, label), f"screen.command('{name}')")
