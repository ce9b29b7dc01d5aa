"""Shell commands: those an agent ran, those a memory names, and how a failure is put in a few words."""

import re
from collections.abc import Iterator

from curator.language.negation import is_negated
from curator.language.shell import plain_steps, split_steps, without_variables
from curator.text.redaction import redact
from curator.transcripts.events import ToolCall
from curator.transcripts.records import text_of

_SHELL_TOOLS = {"bash", "shell", "powershell", "run_shell_command", "exec_command", "shell_command"}
_LOOKUPS = re.compile(
    r"(?:cd|ls|cat|head|tail|grep|rg|find|fd|wc|echo|printf|pwd|which|type|test|\[|stat|file|tree|diff|sed|awk|sleep"
    r"|rm|mv|cp|mkdir|touch|kill|pkill|ps|lsof|curl|true|for|if|export"
    r"|git(?: -C \S+)? (?:status|log|diff|show|branch|add|ls-\w+|rev-\w+|cat-file|grep|blame))(?: |$)"
)
_NAMED_COMMAND = re.compile(
    r"`(?:\$ )?(?P<quoted>[^`\n]{3,200})`"
    r"|(?<![\w`./-])(?P<bare>(?:(?:npm|pnpm|yarn|bun|deno|uv|poetry|mise) (?:run |task |exec )?|cargo |npx |uvx |"
    r"(?<=[Rr]un )(?:make|just|go|docker compose) )[a-z][\w:-]*)"
)
_NAMES_A_FAILURE = re.compile(
    r"err|fail|fatal|not found|no such|cannot|can't|unable|denied|missing|unknown|invalid|require|错误|失败",
    re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_FAILURE_LINES = 3
_FAILURE_LINE_CHARS = 160


def shell_command(call: ToolCall) -> str | None:
    """The command line, if this is a call to the shell."""
    if call.name.lower() not in _SHELL_TOOLS:
        return None
    command = call.arguments.get("command") or call.arguments.get("cmd")
    if isinstance(command, list):
        words = [word for word in command if isinstance(word, str)]
        command = words[-1] if len(words) == 3 and words[1] in ("-c", "-lc", "-Command") else " ".join(words)
    return command.strip() if isinstance(command, str) else None


def runs_in_background(call: ToolCall) -> bool:
    return bool(call.arguments.get("run_in_background") or call.arguments.get("is_background"))


def is_lookup(command: str) -> bool:
    """Looking around and moving files, which fail and succeed for reasons not worth remembering."""
    if not _LOOKUPS.match(command):
        return False
    return "&&" not in command or all(step.operator != "&&" for step in split_steps(command))


def commands_named_in(memory: str) -> Iterator[str]:
    """Those that a memory's text recommends, which leaves out the one in "never run `npm test`"."""
    for found in _NAMED_COMMAND.finditer(memory):
        if not is_negated(memory, found.start()):
            for step in map(without_variables, plain_steps(found["quoted"] or found["bare"])):
                if not is_lookup(step) and (
                    " " in step or step.startswith("./") or _follows_run(memory, found.start())
                ):
                    yield step


def _follows_run(memory: str, position: int) -> bool:
    return (
        memory[max(0, position - 5) : position].lower().endswith(("run ", "运行", "运行 ", "执行", "执行 "))
    )


def failure_lines(output: object) -> str:
    """The few lines of a command's output that say what went wrong, masked."""
    lines = [line.strip() for line in redact(_COLOUR.sub("", _both_ends(text_of(output)))).splitlines()]
    telling = [line for line in lines if _NAMES_A_FAILURE.search(line) and "exit code" not in line.lower()]
    chosen = telling[:_FAILURE_LINES] or [line for line in lines if line][-1:]
    return "\n".join(line[:_FAILURE_LINE_CHARS] for line in chosen)


def _both_ends(output: str, size: int = 4000) -> str:
    """Cut between lines only, so that no key is left in part."""
    if len(output) <= 2 * size:
        return output
    return output[:size].rpartition("\n")[0] + "\n" + output[-size:].partition("\n")[2]
