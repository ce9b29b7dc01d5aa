"""Every command, once: its keys, where it applies, and its words in the key bar, the help and the palette."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from textual.content import Content

from curator.tui import keymap, needs, styled_text
from curator.tui.needs import NOTHING, Need
from curator.tui.screen_state import Tab


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    keys: str
    """Its default keys as Textual names them, with commas between. With none, it is only in the palette."""
    label: str
    help: str
    needs: Need = NOTHING
    module: str = ""
    """The module in `actions/` that has a coroutine function of this name. It is imported on first use."""

    @property
    def key(self) -> str:
        """The key that hints show, or nothing if the command has none."""
        shown = self.shown_keys
        return shown[0] if shown else ""

    @property
    def shown_keys(self) -> list[str]:
        """The keys that run it now, as a person reads them."""
        return [keymap.shown(key) for key in keymap.chosen.get(self.name, self.keys).split(",") if key]

    @property
    def action(self) -> Callable[[Any], Awaitable[None]]:
        """The function that does it, which takes the main screen."""
        module = import_module(f"curator.tui.actions.{self.module}")
        function: Callable[[Any], Awaitable[None]] = getattr(module, self.name)
        return function


def _group(module: str, *commands: Command) -> tuple[Command, ...]:
    return tuple(replace(command, module=command.module or module) for command in commands)


GROUPS = {
    "Verdicts": _group(
        "verdicts",
        Command("approve", "a", "approve", "Approve, or renew the lease", needs.ALIVE),
        Command(
            "adjust",
            "A",
            "approve with changes",
            "Approve with another wording, type, owner or expiry",
            needs.ONE_ALIVE,
        ),
        Command("supersede", "s", "supersede", "Supersede with new text or an existing memory", needs.ALIVE),
        Command("bury", "b", "bury", "Bury, for the likely reason", needs.UNBURIED),
        Command(
            "bury_because", "B", "bury with a reason", "Bury, for a reason that you type", needs.UNBURIED
        ),
        Command("skip", "n", "skip", "Skip: leave it for later", needs.QUEUED, "moving"),
        Command(
            "keep_this", "less_than_sign", "keep this", "Of two side by side, keep this one", needs.PAIRED
        ),
        Command(
            "keep_other",
            "greater_than_sign",
            "keep other",
            "Of two side by side, keep the other",
            needs.PAIRED,
        ),
        Command(
            "fix",
            "f",
            "fix",
            "Fix stale references with what git recorded; approves nothing",
            needs.FIXABLE,
            "alarms",
        ),
        Command("dismiss", "d", "dismiss", "Dismiss a false alarm, with a reason", needs.ALARM, "alarms"),
        Command("secret", "i", "secret?", "Say whether a masked value is a secret", needs.MASKED, "secrets"),
        Command(
            "restore", "r", "restore", "Restore from the grave, or to the origin it vanished from", needs.LOST
        ),
        Command("undo", "u", "undo", "Undo the last verdict, also from an earlier day"),
        Command(
            "apply", "w", "apply", "Write the verdicts to the agents' files, after a preview", module="apply"
        ),
    ),
    "Your agent": _group(
        "asking",
        Command(
            "verify", "V", "ask agent", "Ask your agent whether it is true; or stop asking", needs.ASKABLE
        ),
        Command("accept_rewrite", "R", "accept rewrite", "Accept the agent's rewrite", needs.REWRITE),
        Command("tidy", "", "ask what to tidy", "Ask your agent what repeats, contradicts or is left over"),
        Command(
            "learn", "", "ask what to learn", "Ask your agent what the transcripts hold that is worth keeping"
        ),
    ),
    "Moving": _group(
        "moving",
        Command("down", "j,down", "down", "Next row"),
        Command("up", "k,up", "up", "Previous row"),
        Command("page_down", "pagedown", "page down", "A page down"),
        Command("page_up", "pageup", "page up", "A page up"),
        Command("first", "g,home", "first", "First row"),
        Command("last", "G,end", "last", "Last row"),
        Command("other_pane", "tab", "next", "To the card and back; or to the next chart"),
        Command(
            "open_source",
            "enter",
            "open",
            "Unfold or fold a row; or open a memory's transcript or file",
            needs.OPENABLE,
            "reading",
        ),
        Command("cited_code", "c", "code", "The cited code, beside the text", needs.ROW, "documents"),
        Command("edit_file", "E", "$EDITOR", "Open its file in your editor", needs.IN_FILE, "documents"),
        Command("earlier", "left_square_bracket", "earlier", "Go to what it superseded", needs.CHAINED),
        Command("later", "right_square_bracket", "later", "Go to its successor", needs.CHAINED),
        Command("queue", "1", "queue", "The queue"),
        Command("memories", "2", "memories", "The active memories"),
        Command("grave", "3", "grave", "The grave"),
        Command("health", "4", "health", "Health and sources"),
    ),
    "Choosing": _group(
        "choosing",
        Command("start_filter", "slash", "filter", "Filter as you type", needs.LIST),
        Command("mine", "m", "mine", "Only what you own, and back", needs.LIST),
        Command("unfold", "z", "unfold", "The low-confidence candidates, and back", needs.FOLDED),
        Command(
            "select", "space", "select", "Select this row; in an unfolded row, spare this part", needs.ROW
        ),
        Command("select_all", "asterisk", "select all", "Select all that fit the filter", needs.ROW),
        Command("back", "escape", "back", "Clear the selection, then fold, then clear the filter"),
        Command("order", "o", "order", "Order by path, owner, expiry or newest", needs.MEMORIES),
        Command("project", "p", "project", "Switch to another project, or to all"),
    ),
    "Upkeep": _group(
        "upkeep",
        Command("add", "plus", "add", "Add a memory of your own"),
        Command("edit", "e", "edit", "Edit type, owner, expiry, paths, tags, project and pin", needs.ALIVE),
        Command("preview", "v", "agent's view", "Preview exactly what an agent is given", module="reading"),
        Command("sweep", "x", "sweep", "Sweep what has run out, then bury the expired"),
        Command("pin", "", "pin or unpin", "A pinned memory never expires", needs.ONE_ALIVE),
        Command(
            "claim",
            "",
            "move to this project",
            "For a global memory that is true of this one only",
            needs.ELSEWHERE,
        ),
        Command("purge", "", "purge", "Scrub every trace of this text, for good", needs.CARD),
        Command(
            "share", "", "share", "Write it to a file for the team to review in git", needs.ALIVE, "sharing"
        ),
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
MOVES = ("down", "up", "page_down", "page_up", "first", "last")
"""These commands go on working while a slow command keeps the other keys waiting."""


def key_of(name: str) -> str:
    """Return the key to name in a hint. A command with no key is reached through the palette."""
    return COMMANDS[name].key or COMMANDS["palette"].key


def hint_for(name: str, effect: str) -> Content:
    return styled_text.hint(key_of(name), effect)


def with_keys(sentence: str) -> str:
    """Put each command's key in the place of its `{name}`."""
    return sentence.format_map({name: key_of(name) for name in COMMANDS})


def command_for(key: str) -> str | None:
    """Return the name of the command that a pressed key runs."""
    shown = keymap.shown(key)
    return next((command.name for command in COMMANDS.values() if shown in command.shown_keys), None)


_VERDICTS = ("approve", "supersede", "bury", "fix", "accept_rewrite", "keep_this", "keep_other")
KEY_BARS = {
    Tab.QUEUE: (
        *_VERDICTS,
        "restore",
        "undo",
        "apply",
        "start_filter",
        "skip",
        "secret",
        "dismiss",
        "select",
        "open_source",
        "cited_code",
        "mine",
        "verify",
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
        "verify",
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
GROUP_KEY_BAR = ("approve", "bury", "fix", "open_source", "cited_code", "edit_file", *KEY_BARS[Tab.QUEUE])
"""A document, alike documents or a cause offers these first."""
