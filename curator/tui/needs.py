"""What each command needs before it can run, and what the app says when that is missing."""

from collections.abc import Callable
from dataclasses import dataclass

from curator.model.finding import Finding
from curator.model.memory import LIVING, Presence, Status
from curator.review.cards import alarms_among, has_fix
from curator.review.groups import has_vanished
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


def _is_alive(screen: ScreenState) -> bool:
    return bool(screen.group or (screen.card and screen.card.memory.status in LIVING))


def _has_file(screen: ScreenState) -> bool:
    if screen.group:
        return screen.group.is_one_file
    return bool(screen.card and screen.card.memory.file)


def _findings(screen: ScreenState) -> list[Finding]:
    if screen.group:
        return [finding for _, finding in screen.group.findings]
    return screen.card.findings if screen.card else []


def _may_be_fixable(screen: ScreenState) -> bool:
    """Only the fix itself can tell whether a selection, or the summaries and links of a document, need it."""
    if screen.tab in (Tab.GRAVE, Tab.HEALTH):
        return False
    return bool(screen.tab_state.selected or screen.group) or any(map(has_fix, _findings(screen)))


def _can_be_buried(screen: ScreenState) -> bool:
    if screen.card is None:
        return screen.group is not None
    return bool(screen.tab_state.selected) or screen.card.memory.status in (*LIVING, Status.EXPIRED)


def _can_be_restored(screen: ScreenState) -> bool:
    if screen.card is None:
        return has_vanished(_findings(screen))
    is_missed = any(one.presence is Presence.VANISHED for one in screen.card.occurrences)
    return screen.tab is Tab.GRAVE or is_missed


NOTHING = Need(lambda _: True, "")
LIST = Need(
    lambda screen: screen.tab is not Tab.HEALTH, "That works in a list: press {queue}, {memories} or {grave}."
)
ROW = Need(lambda screen: screen.card or screen.group, "There is no memory under the cursor.")
QUEUED = Need(lambda screen: screen.tab is Tab.QUEUE and ROW.holds(screen), "That needs a row of the queue.")
MEMORIES = Need(lambda screen: screen.tab is Tab.MEMORIES, "That works among the memories: press {memories}.")
CARD = Need(lambda screen: screen.card, "That needs one memory under the cursor.")
ALIVE = Need(_is_alive, "That needs a memory in the queue or an active one.")
ONE_ALIVE = Need(
    lambda screen: screen.card and _is_alive(screen), "That needs one memory in the queue, or an active one."
)
IN_FILE = Need(_has_file, "That needs one document, or a memory that stands in a text file.")
UNBURIED = Need(
    _can_be_buried,
    "That needs a memory that is not buried yet.",
)
LOST = Need(
    _can_be_restored,
    "Only what is in the grave, or has vanished from its origin, can be restored.",
)
FIXABLE = Need(
    _may_be_fixable,
    "git recorded no replacement for this one. Press {supersede} to reword it.",
)
ALARM = Need(
    lambda screen: alarms_among(_findings(screen)), "The audit has raised no alarm about this memory."
)
MASKED = Need(_may_hold_secret, "Nothing is masked in this memory.")
ASKABLE = Need(lambda screen: screen.session.stop_asking or _is_alive(screen), ALIVE.otherwise)
REWRITE = Need(
    lambda screen: screen.card and screen.card.proposal,
    "No agent has proposed a rewrite of this memory. Press {verify} to ask yours.",
)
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
OPENABLE = Need(lambda screen: ROW.holds(screen) or screen.tab is Tab.HEALTH, ROW.otherwise)
