"""Finds the commands that an agent ran or a memory names, and puts a failure in a few words."""

import re
from collections.abc import Iterator

from curator.language.negation import is_negated
from curator.language.shell import plain_steps, split_steps, without_variables
from curator.text.redaction import redact
from curator.text.rules import WordingRule
from curator.transcripts.events import ToolCall
from curator.transcripts.records import text_of

_SHELL_TOOLS = {"bash", "shell", "powershell", "run_shell_command", "exec_command", "shell_command"}
_LOOKUPS = re.compile(
    r"(?:cd|ls|cat|head|tail|grep|rg|find|fd|wc|echo|printf|pwd|which|type|test|\[|stat|file|tree|diff|sed|awk|sleep"
    r"|rm|mv|cp|mkdir|touch|kill|pkill|ps|lsof|curl|true|for|if|export"
    r"|git(?: -C \S+)? (?:status|log|diff|show|branch|add|ls-\w+|rev-\w+|cat-file|grep|blame))(?: |$)"
)
_NAMED_COMMAND = WordingRule(
    "command-in-a-memory",
    "A memory names a command, so running that command counts as a use of the memory.",
    r"""`(?:\$\s)?(?P<quoted>[^`\n]{3,200})`
    |(?<![\w`./-])(?:(?:npm|pnpm|yarn|bun|deno|uv|poetry|mise)[ ](?:run[ ]|task[ ]|exec[ ])?|(?:cargo|npx|uvx)[ ]
    |(?<=[Rr]un\s)(?:make|just|go|docker[ ]compose)[ ])[a-z][\w:-]*""",
    flags=re.NOFLAG,
    matches=["Ship with `./ship.sh`", "Run make check first"],
    spares=["Please make sure that it passes"],
)
_NAMES_A_FAILURE = WordingRule(
    "failure-line",
    "A line of a command's output says what went wrong, so it is quoted as evidence.",
    r"err|fail|fatal|not found|no such|cannot|denied|missing|unknown|invalid|require|(?:错误|失败)",
    matches=[
        *(
            "TypeError in cart",
            "2 failed",
            "fatal: bad object",
            "tsc: not found",
            "No such file",
            "Cannot bind",
        ),
        *(
            "Access denied",
            "Missing script",
            "Unknown flag",
            "Invalid port",
            "This requires Node 22",
            "编译失败",
        ),
    ],
    spares=["Compiling 14 files"],
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_FAILURE_LINES = 3
_FAILURE_LINE_CHARS = 160


def shell_command(call: ToolCall) -> str | None:
    """Return the command line, if this is a call to the shell."""
    if call.name.lower() not in _SHELL_TOOLS:
        return None
    command = call.arguments.get("command") or call.arguments.get("cmd")
    if isinstance(command, list):
        words = [word for word in command if isinstance(word, str)]
        is_given_to_a_shell = len(words) == 3 and words[1] in ("-c", "-lc", "-Command")
        return words[-1].strip() if is_given_to_a_shell else " ".join(words).strip()
    return command.strip() if isinstance(command, str) else None


def runs_in_background(call: ToolCall) -> bool:
    return bool(call.arguments.get("run_in_background") or call.arguments.get("is_background"))


def is_lookup(command: str) -> bool:
    """Return whether a command only looks around or moves files, so that its failure teaches nothing."""
    if not _LOOKUPS.match(command):
        return False
    return "&&" not in command or all(step.operator != "&&" for step in split_steps(command))


def commands_named_in(memory: str) -> Iterator[str]:
    """Yield the commands that a memory recommends, which leaves out the one in "never run `npm test`"."""
    for found in _NAMED_COMMAND.finditer(memory):
        if is_negated(memory, found.start()):
            continue
        words_before = memory[max(0, found.start() - 5) : found.start()].lower()
        is_said_to_run = words_before.endswith(("run ", "运行", "运行 ", "执行", "执行 "))
        for step in map(without_variables, plain_steps(found["quoted"] or found[0])):
            # A single word in a code span is mostly the name of something else.
            is_command = is_said_to_run or " " in step or step.startswith("./")
            if is_command and not is_lookup(step):
                yield step


def failure_lines(output: object) -> str:
    """Return the few lines of a command's output that say what went wrong, masked."""
    lines = [line.strip() for line in redact(_COLOUR.sub("", _both_ends(text_of(output)))).splitlines()]
    telling = [line for line in lines if _NAMES_A_FAILURE.found_in(line) and "exit code" not in line.lower()]
    chosen = telling[:_FAILURE_LINES] or [line for line in lines if line][-1:]
    return "\n".join(line[:_FAILURE_LINE_CHARS] for line in chosen)


def _both_ends(output: str, size: int = 4000) -> str:
    """Cut between lines only, so that no key is left in part."""
    if len(output) <= 2 * size:
        return output
    return output[:size].rpartition("\n")[0] + "\n" + output[-size:].partition("\n")[2]
