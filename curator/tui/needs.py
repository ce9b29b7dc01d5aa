"""What each command needs before it can run, and what the app says when that is missing."""

from collections.abc import Callable
from dataclasses import dataclass

from curator.model.memory import LIVING, Presence, Status
from curator.text.redaction import has_mask
from curator.tui.screen_state import ScreenState, Tab


@dataclass(frozen=True, slots=True)
class Need:
    holds: Callable[[ScreenState], object]
    otherwise: str
    """The app says this when the need is not met. A command's `{name}` stands for its key."""


def _may_hold_secret(screen: ScreenState) -> bool:
    if screen.card is None:
        return False
    memory = screen.card.memory
    return has_mask(f"{memory.title} {memory.content}") or bool(memory.not_secrets)


def _can_be_buried(screen: ScreenState) -> bool:
    if screen.card is None:
        return False
    return bool(screen.tab_state.selected) or screen.card.memory.status in (*LIVING, Status.EXPIRED)


def _can_be_restored(screen: ScreenState) -> bool:
    if screen.card is None:
        return False
    has_vanished = any(one.presence is Presence.VANISHED for one in screen.card.occurrences)
    return screen.tab is Tab.GRAVE or has_vanished


NOTHING = Need(lambda _: True, "")
LIST = Need(
    lambda screen: screen.tab is not Tab.HEALTH, "That works in a list: press {queue}, {memories} or {grave}."
)
QUEUED = Need(lambda screen: screen.tab is Tab.QUEUE and screen.card, "That needs a card of the queue.")
MEMORIES = Need(lambda screen: screen.tab is Tab.MEMORIES, "That works among the memories: press {memories}.")
CARD = Need(lambda screen: screen.card, "There is no memory under the cursor.")
ALIVE = Need(
    lambda screen: screen.card and screen.card.memory.status in LIVING,
    "That needs a memory in the queue or an active one.",
)
UNBURIED = Need(
    _can_be_buried,
    "That needs a memory that is not buried yet.",
)
LOST = Need(
    _can_be_restored,
    "Only what is in the grave, or has vanished from its origin, can be restored.",
)
FIXABLE = Need(
    lambda screen: screen.card and any(finding.fix for finding in screen.card.findings),
    "git recorded no replacement for this one. Press {supersede} to reword it.",
)
ALARM = Need(
    lambda screen: screen.card and screen.card.alarms, "The audit has raised no alarm about this memory."
)
MASKED = Need(_may_hold_secret, "Nothing is masked in this memory.")
PAIRED = Need(
    lambda screen: screen.tab is not Tab.GRAVE and screen.card and screen.card.rival,
    "This memory has no opposite or duplicate beside it.",
)
CHAINED = Need(
    lambda screen: screen.card and screen.card.chain, "This memory is in no chain of supersessions."
)
ELSEWHERE = Need(
    lambda screen: screen.card and screen.card.memory.project_id != screen.session.workspace.project.id,
    "This memory belongs to this project already.",
)
FOLDED = Need(
    lambda screen: screen.tab is Tab.QUEUE and (screen.counts.folded or "is:low" in screen.tab_state.query),
    "Nothing is folded away here.",
)
OPENABLE = Need(lambda screen: screen.card or screen.tab is Tab.HEALTH, CARD.otherwise)
