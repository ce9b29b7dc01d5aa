"""Every command, once: its keys, where it applies, and its words in the key bar, the help and the palette."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING

from curator.model.memory import LIVING, Presence, Status

if TYPE_CHECKING:
    from curator.tui.screen import ReviewScreen


class Tab(StrEnum):
    QUEUE = "queue"
    MEMORIES = "memories"
    GRAVE = "grave"
    HEALTH = "health"

    @classmethod
    def of(cls, status: Status) -> "Tab":
        """Where a memory of this status is listed."""
        return {Status.CANDIDATE: cls.QUEUE, Status.ACTIVE: cls.MEMORIES}.get(status, cls.GRAVE)


TABS = tuple(Tab)


@dataclass(frozen=True, slots=True)
class Need:
    holds: Callable[["ReviewScreen"], object]
    otherwise: str


NOTHING = Need(lambda _: True, "")
LIST = Need(lambda screen: screen.tab is not Tab.HEALTH, "That works in a list: press 1, 2 or 3.")
QUEUED = Need(lambda screen: screen.tab is Tab.QUEUE and screen.card, "That needs a card of the queue.")
MEMORIES = Need(lambda screen: screen.tab is Tab.MEMORIES, "That works among the memories: press 2.")
CARD = Need(lambda screen: screen.card, "There is no memory under the cursor.")
ALIVE = Need(
    lambda screen: screen.card and screen.card.memory.status in LIVING,
    "That needs a memory in the queue or an active one.",
)
UNBURIED = Need(
    lambda screen: (
        screen.card and (screen.deck.selected or screen.card.memory.status in (*LIVING, Status.EXPIRED))
    ),
    "That needs a memory that is not buried yet.",
)
LOST = Need(
    lambda screen: (
        screen.card
        and (
            screen.tab is Tab.GRAVE
            or any(one.presence is Presence.VANISHED for one in screen.card.occurrences)
        )
    ),
    "Only what is in the grave, or has vanished from its origin, can be restored.",
)
FIXABLE = Need(
    lambda screen: screen.card and any(finding.fix for finding in screen.card.findings),
    "git recorded no replacement for this one. Press s to reword it.",
)
ALARM = Need(
    lambda screen: screen.card and screen.card.alarms, "The audit has raised no alarm about this memory."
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
    lambda screen: screen.tab is Tab.QUEUE and (screen.counts.folded or "is:low" in screen.deck.query),
    "Nothing is folded away here.",
)
OPENABLE = Need(lambda screen: screen.card or screen.tab is Tab.HEALTH, CARD.otherwise)


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    keys: str
    """As Textual names them, with commas between. Without one, it is in the palette only."""
    label: str
    help: str
    needs: Need = NOTHING
    module: str = ""
    """In `actions/`. It has a coroutine function of the command's name, and is imported on first use."""

    @property
    def key(self) -> str:
        return self.shown_keys[0] if self.keys else ""

    @property
    def shown_keys(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys.split(",") if key]

    @property
    def action(self) -> Callable[["ReviewScreen"], Awaitable[None]]:
        found: Callable[[ReviewScreen], Awaitable[None]] = getattr(
            import_module(f"curator.tui.actions.{self.module}"), self.name
        )
        return found


_SHOWN = {
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "slash": "/",
    "plus": "+",
    "asterisk": "*",
    "question_mark": "?",
    "colon": ":",
    "escape": "esc",
    "up": "↑",
    "down": "↓",
    "pageup": "pgup",
    "pagedown": "pgdn",
}


def _group(module: str, *commands: Command) -> tuple[Command, ...]:
    return tuple(replace(command, module=command.module or module) for command in commands)


GROUPS = {
    "Verdicts": _group(
        "verdicts",
        Command("approve", "a", "approve", "Approve, or renew the lease", ALIVE),
        Command(
            "adjust",
            "A",
            "approve with changes",
            "Approve with another wording, type, owner or expiry",
            ALIVE,
        ),
        Command("supersede", "s", "supersede", "Supersede with new text or an existing memory", ALIVE),
        Command("bury", "b", "bury", "Bury, for the likely reason", UNBURIED),
        Command("bury_because", "B", "bury with a reason", "Bury, for a reason that you type", UNBURIED),
        Command("skip", "n", "skip", "Skip: leave it for later", QUEUED, "moving"),
        Command("keep_this", "less_than_sign", "keep this", "Of two side by side, keep this one", PAIRED),
        Command(
            "keep_other", "greater_than_sign", "keep other", "Of two side by side, keep the other", PAIRED
        ),
        Command("fix", "f", "fix", "Fix a stale reference with what git recorded", FIXABLE, "alarms"),
        Command("dismiss", "d", "dismiss", "Dismiss a false alarm, with a reason", ALARM, "alarms"),
        Command("restore", "r", "restore", "Restore from the grave, or to the origin it vanished from", LOST),
        Command("undo", "u", "undo", "Undo the last verdict, also from an earlier day"),
        Command(
            "apply", "w", "apply", "Write the verdicts to the agents' files, after a preview", module="apply"
        ),
    ),
    "Moving": _group(
        "moving",
        Command("down", "j,down", "down", "Next card"),
        Command("up", "k,up", "up", "Previous card"),
        Command("page_down", "pagedown", "page down", "A page down"),
        Command("page_up", "pageup", "page up", "A page up"),
        Command("first", "g,home", "first", "First card"),
        Command("last", "G,end", "last", "Last card"),
        Command("other_pane", "tab", "next", "To the card and back; or to the next chart"),
        Command(
            "open_source", "enter", "open", "Open the transcript or file at that place", OPENABLE, "reading"
        ),
        Command("earlier", "left_square_bracket", "earlier", "Go to what it superseded", CHAINED),
        Command("later", "right_square_bracket", "later", "Go to its successor", CHAINED),
        Command("queue", "1", "queue", "The queue"),
        Command("memories", "2", "memories", "The active memories"),
        Command("grave", "3", "grave", "The grave"),
        Command("health", "4", "health", "Health and sources"),
    ),
    "Choosing": _group(
        "choosing",
        Command("start_filter", "slash", "filter", "Filter as you type", LIST),
        Command("mine", "m", "mine", "Only what you own, and back", LIST),
        Command("unfold", "z", "unfold", "The low-confidence candidates, and back", FOLDED),
        Command("select", "space", "select", "Select this card", CARD),
        Command("select_all", "asterisk", "select all", "Select all that fit the filter", CARD),
        Command("back", "escape", "back", "Clear the selection, then the filter"),
        Command("order", "o", "order", "Order by path, owner, expiry or newest", MEMORIES),
        Command("project", "p", "project", "Switch to another project, or to all"),
    ),
    "Upkeep": _group(
        "upkeep",
        Command("add", "plus", "add", "Add a memory of your own"),
        Command("edit", "e", "edit", "Edit type, owner, expiry, paths, tags, project and pin", ALIVE),
        Command("preview", "v", "agent's view", "Preview exactly what an agent is given", module="reading"),
        Command("sweep", "x", "sweep", "Sweep what has run out, then bury the expired"),
        Command("pin", "", "pin or unpin", "A pinned memory never expires", ALIVE),
        Command(
            "claim",
            "",
            "move to this project",
            "For a global memory that is true of this one only",
            ELSEWHERE,
        ),
        Command("purge", "", "purge", "Scrub every trace of this text, for good", CARD),
        Command("share", "", "share", "Write it to a file for the team to review in git", ALIVE, "sharing"),
        Command("export", "", "export", "Write the memories in another format", module="sharing"),
        Command(
            "trust", "", "trust", "Count this repository's shared memories as approved", module="sharing"
        ),
        Command("scan", "", "scan now", "Read the usual sources again"),
        Command("scan_named", "", "scan a path or URL", "Read a file, folder, export or server"),
    ),
    "The app": _group(
        "general",
        Command("palette", "colon,ctrl+p", "commands", "Every command, by name"),
        Command("theme", "", "light or dark", "Switch between the light and the dark theme"),
        Command("show_help", "question_mark", "help", "Keys, signs and the filter language"),
        Command("leave", "q,ctrl+c", "quit", "Quit; offers to apply first"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
MOVING_KEYS = {
    key
    for name in ("down", "up", "page_down", "page_up", "first", "last")
    for key in COMMANDS[name].keys.split(",")
}
"""They go on working while a slow command keeps the other keys waiting."""

_VERDICTS = ("approve", "supersede", "bury", "fix", "keep_this", "keep_other")
KEY_BARS = {
    Tab.QUEUE: (
        *_VERDICTS,
        "restore",
        "undo",
        "apply",
        "start_filter",
        "skip",
        "dismiss",
        "select",
        "open_source",
        "mine",
    ),
    Tab.MEMORIES: (
        "preview",
        "order",
        "supersede",
        "bury",
        "edit",
        "undo",
        "apply",
        "start_filter",
        "earlier",
        "mine",
    ),
    Tab.GRAVE: (
        "restore",
        "bury",
        "earlier",
        "later",
        "undo",
        "apply",
        "start_filter",
        "select",
        "open_source",
    ),
    Tab.HEALTH: ("open_source", "other_pane", "preview", "sweep", "apply", "project"),
}
"""What each tab offers at the bottom, the most useful first."""
