"""What all verdicts share: whom they are for, and writing them without keeping the next key waiting."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from curator.errors import CuratorError, RefusedError
from curator.review.cards import Card
from curator.review.succession import Outcome
from curator.text.display import count, one_line
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.workspace import Workspace

Verdict = Callable[[Workspace], Outcome]

_QUOTE_LENGTH = 40


@dataclass(frozen=True, slots=True)
class Targets:
    cards: list[int]
    keys: list[int]
    """These are the keys of all the memories that the cards stand for."""
    name: str
    is_bulk: bool = False


def current_card(screen: ReviewScreen) -> Card:
    if screen.card is None:
        raise RefusedError("There is no memory under the cursor")
    return screen.card


def quoted(text: str, limit: int = _QUOTE_LENGTH) -> str:
    return f"“{one_line(text, limit)}”"


def this_card(card: Card) -> Targets:
    others = len(card.members) - 1
    name = quoted(card.memory.content) + (f" and {count(others, 'near-copy')}" if others else "")
    return Targets([card.memory.key], list(card.members), name)


def targets_of(screen: ReviewScreen) -> Targets:
    """Return the selection if there is one, or else the card under the cursor."""
    state = screen.tab_state
    if not state.selected:
        return this_card(current_card(screen))
    cards = state.targets
    keys = state.memories_of(cards)
    name = count(len(keys), "memory") + (f" on {count(len(cards), 'card')}" if len(cards) < len(keys) else "")
    return Targets(cards, keys, name, is_bulk=True)


def judge(
    screen: ReviewScreen,
    verdict: Verdict,
    news: str | Callable[[Outcome], str],
    *,
    settles: Sequence[int] = (),
    outcome_name: str | None = None,
) -> None:
    """Take the settled cards off the list now, and tell the news once the verdict is written."""
    state, pane = screen.tab_state, screen.pane
    before = len(state.keys)
    state.drop(settles)
    state.selected.clear()
    settled = before - len(state.keys) if screen.tab is Tab.QUEUE else 0
    pane.queued = max(pane.queued - settled, 0)
    tallied = screen.tally.add(settled)
    screen.tally.skipped.difference_update(settles)
    written = screen.session.writer.run(verdict)
    pane.settling.update(settles)
    pane.judged.update(state.memories_of(settles))
    pane.redraw()

    async def tell() -> None:
        try:
            outcome = await screen.status_bar.waiting_for("Writing verdicts", written)
        except CuratorError:
            screen.tally.forget(tallied)
            pane.reload(seek=settles[:1])
            raise
        finally:
            pane.settling.difference_update(settles)
        pane.reload_when_calm()
        tallied.outcomes = Counter(outcome_name or _OUTCOMES[one.status] for one in outcome.changed)
        if not outcome.changed:
            screen.tally.forget(tallied)
        _tell(screen, news if isinstance(news, str) else news(outcome), outcome)
        if outcome.successor:
            screen.watcher.wake()

    screen.in_background(tell())


_OUTCOMES = {"active": "approved", "superseded": "superseded", "buried": "buried"}


def _tell(screen: ReviewScreen, news: str, outcome: Outcome) -> None:
    if outcome.refused:
        screen.warn(f"{news} {left_out(outcome)}" if outcome.changed else left_out(outcome))
        screen.pane.reload()
    else:
        screen.say(news if outcome.changed else "Nothing had to change.")


def left_out(outcome: Outcome) -> str:
    memory, why = outcome.refused[0]
    such_as = f"{len(outcome.refused):,}, such as " if len(outcome.refused) > 1 else ""
    return f"Left out {such_as}{quoted(memory.content)}: {why}."
