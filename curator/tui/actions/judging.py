"""What all verdicts share: whom they are for, and writing them without keeping the next key waiting."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from curator.errors import CuratorError, RefusedError
from curator.review.cards import Card
from curator.review.group_words import title_of
from curator.review.groups import Group, GroupKind
from curator.review.succession import Outcome
from curator.text.display import count, one_line
from curator.tui.commands import with_keys
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.workspace import Workspace

Verdict = Callable[[Workspace], Outcome]

_QUOTE_LENGTH = 40


@dataclass(frozen=True, slots=True)
class Targets:
    cards: list[int]
    keys: list[int]
    """These are the keys of all the memories that the rows stand for."""
    name: str
    is_bulk: bool = False
    group: Group | None = None
    """This is set when the verdict is for one document, one group of alike documents or one cause."""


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
    """Return the selection if there is one, or else the row that the cursor is on or has spared parts of."""
    state = screen.tab_state
    rows = state.targets
    keys = state.memories_of(rows)
    if state.selected:
        name = count(len(keys), "memory") + (
            f" in {count(len(rows), 'row')}" if len(rows) < len(keys) else ""
        )
        return Targets(rows, keys, name, is_bulk=True)
    group = state.groups.get(rows[0]) if rows else None
    if group is None:
        return this_card(current_card(screen))
    if not keys:
        raise RefusedError("Every part is spared", with_keys("Press {back} to spare none."))
    name = title_of(group)
    if group.commit:
        name = f"{count(len(keys), 'part')} that {group.commit.short} broke"
    elif group.kind is GroupKind.ALIKE:
        files = sum(bool(state.memories_of([key])) for key in group.children)
        name = count(files, "document")
    elif len(keys) < len(group.members) or not group.is_whole_file:
        name = f"{count(len(keys), 'part')} of {PurePath(group.name).name}"
    return Targets(rows, keys, name, is_bulk=not group.is_one_file, group=group)


def judge(
    screen: ReviewScreen,
    verdict: Verdict,
    news: str | Callable[[Outcome], str],
    *,
    settles: Sequence[int] = (),
    outcome_name: str | None = None,
) -> None:
    """Take the settled rows off the list now, and tell the news once the verdict is written."""
    state, pane = screen.tab_state, screen.pane
    if any(key in state.groups or key in state.parents for key in (*state.targets, *settles)):
        screen.hold_keys(judge_and_list(screen, verdict, news, outcome_name))
        return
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


async def judge_and_list(
    screen: ReviewScreen, verdict: Verdict, news: str | Callable[[Outcome], str], outcome_name: str | None
) -> None:
    """Write a verdict, and then read the list again. Only that tells what is left of a group, and which it joins."""
    state, pane = screen.tab_state, screen.pane
    rows = state.targets
    async with pane.listing_lock:
        outcome = await screen.working("Writing verdicts", screen.session.writer.run(verdict))
    if outcome.changed or outcome.summaries:
        tallied = screen.tally.add(0)
        tallied.outcomes = Counter(outcome_name or _OUTCOMES[one.status] for one in outcome.changed)
        pane.count_settled_in(tallied)
        screen.tally.skipped.difference_update(rows)
    if len(rows) == 1 and rows[0] in state.unfolded:
        state.fold(rows[0])  # What is left of it is the next to be judged.
    state.rename({key: successor.key for key, successor in outcome.mended.items()})
    state.keep_apart()
    state.selected.clear()
    state.spared.clear()
    pane.reload()
    _tell(screen, news if isinstance(news, str) else news(outcome), outcome)
    if outcome.successor or outcome.mended:
        screen.watcher.wake()


_OUTCOMES = {"active": "approved", "superseded": "superseded", "buried": "buried"}


def _tell(screen: ReviewScreen, news: str, outcome: Outcome) -> None:
    if outcome.refused:
        screen.warn(f"{news} {left_out(outcome)}" if outcome.changed else left_out(outcome))
        screen.pane.reload()
    else:
        screen.say(news if outcome.changed or outcome.summaries else "Nothing had to change.")


def left_out(outcome: Outcome) -> str:
    memory, why = outcome.refused[0]
    such_as = f"{len(outcome.refused):,}, such as " if len(outcome.refused) > 1 else ""
    return f"Left out {such_as}{quoted(memory.content)}: {why}."
