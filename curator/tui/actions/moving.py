"""Moving the cursor, the focus and between tabs."""

from curator.tui.actions.judging import current_card
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.tui.widgets.lines import PageView

_ALL_THE_WAY = 10**9


async def down(screen: ReviewScreen) -> None:
    _step(screen, 1)


async def up(screen: ReviewScreen) -> None:
    _step(screen, -1)


async def page_down(screen: ReviewScreen) -> None:
    _step(screen, _page_height(screen))


async def page_up(screen: ReviewScreen) -> None:
    _step(screen, -_page_height(screen))


async def first(screen: ReviewScreen) -> None:
    _step(screen, -_ALL_THE_WAY)


async def last(screen: ReviewScreen) -> None:
    _step(screen, _ALL_THE_WAY)


async def skip(screen: ReviewScreen) -> None:
    screen.tally.skipped.add(screen.tab_state.keys[screen.tab_state.cursor])
    if screen.tab_state.cursor == len(screen.tab_state.keys) - 1:
        screen.say("Skipped. That was the last row; g goes back to the first.", "·")
    screen.pane.move_to(screen.tab_state.cursor + 1)


async def other_pane(screen: ReviewScreen) -> None:
    pane = screen.pane
    if screen.health and screen.tab is Tab.HEALTH:
        screen.health.next_chart()
    else:
        screen.set_focus(pane.card_view if screen.focused is pane.list else pane.list)


async def earlier(screen: ReviewScreen) -> None:
    await _follow_chain(screen, -1)


async def later(screen: ReviewScreen) -> None:
    await _follow_chain(screen, 1)


async def queue(screen: ReviewScreen) -> None:
    await screen.show_tab(Tab.QUEUE)


async def memories(screen: ReviewScreen) -> None:
    await screen.show_tab(Tab.MEMORIES)


async def grave(screen: ReviewScreen) -> None:
    await screen.show_tab(Tab.GRAVE)


async def health(screen: ReviewScreen) -> None:
    await screen.show_tab(Tab.HEALTH)


def _step(screen: ReviewScreen, lines: int) -> None:
    if isinstance(screen.focused, PageView):
        screen.focused.step(lines)
    else:
        screen.pane.move_to(screen.tab_state.cursor + lines)


def _page_height(screen: ReviewScreen) -> int:
    if isinstance(screen.focused, PageView):
        return max(screen.focused.size.height - screen.focused.page.pinned - 1, 1)
    return max(screen.pane.list.size.height - 1, 1)


async def _follow_chain(screen: ReviewScreen, direction: int) -> None:
    card = current_card(screen)
    position = [memory.key for memory in card.chain].index(card.memory.key) + direction
    if not 0 <= position < len(card.chain):
        screen.say(f"This is the {'newest' if direction > 0 else 'oldest'} of its chain.", "·")
        return
    memory = card.chain[position]
    await screen.show_tab(Tab.of(memory.status), "", seek=[memory.key])
