"""Tells a person's words from the machine text that clients file under the same role."""

import re
from collections.abc import Iterable

from curator.config.own_runs import holds_a_job

_MACHINE_OPENINGS = (
    "# AGENTS.md instructions",
    "[Cross-session idle notice]",
    "[Request interrupted",
    "Analyze this codebase to generate or update",
    "Another Claude session sent a message",
    "Base directory for this skill",
    "Caveat: The messages below",
    "For the code present, we get this error",
    "I ran the following shell command",
    "Implement the following plan",
    "Operation stopped by hook",
    "Please analyze this codebase and create a",
    "Stop hook feedback",
    "The conversation so far has been compacted",
    "The user wants to clarify these questions",
    "This session is being continued",
    "Warning: apply_patch",
    "Your task is to create a detailed summary",
)
_WHOLLY_MACHINE = (
    "<command-name>",
    "<command-message>",
    "<state_snapshot>",
    "<system>Previous context",
    "Implement the plan as specified, it is attached",
)
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_OPENING_TAG = re.compile(r"\s*<([A-Za-z][\w-]{0,60})(?:\s[^<>]{0,500})?>")
_INJECTED_TAG = re.compile(
    r"<(system[-_]reminder|hook_context|hook_result|ide_\w{1,30}|memcurate[\w-]{0,30})[\s>]"
)
_OTHER_AGENTS_MESSAGE = re.compile(r"<(?:teammate|agent|cross-session)-message[\s>].*", re.DOTALL)
"""The client follows such a message with advice of its own, so all that comes after the tag goes."""
_MEMORY_SHORTCUT = re.compile(r"\A<user-memory-input>(.*)</user-memory-input>", re.DOTALL)
"""What a person typed after Claude Code's `#`."""
_EDITOR_REQUEST = "## My request for Codex:"


def persons_words(parts: Iterable[str]) -> str:
    """Return a user message without injected context, summaries, commands and other agents' words."""
    parts = list(parts)
    if any(marker in part for part in parts for marker in _WHOLLY_MACHINE) or any(map(holds_a_job, parts)):
        return ""
    parts = [_OTHER_AGENTS_MESSAGE.sub("", part) for part in parts]
    parts = [_MEMORY_SHORTCUT.sub(r"Remember: \1", part) for part in parts]
    words = [_without_injections(part.rpartition(_EDITOR_REQUEST)[2]) for part in parts]
    text = "\n\n".join(part for part in words if part and not part.startswith(_MACHINE_OPENINGS))
    return "" if _SLASH_COMMAND.match(text) else text


def _without_injections(text: str) -> str:
    """Any tagged block that opens the text goes, and the known ones wherever they stand."""
    if "<" not in text:
        return text.strip()
    position = 0
    while tag := _OPENING_TAG.match(text, position):
        end = _end_of_block(text, tag)
        if end is None and tag[1].isalnum():
            break  # Such as `<Button> must always have a label`.
        position = end or len(text)
    kept = []
    while tag := _INJECTED_TAG.search(text, position):
        kept.append(text[position : tag.start()])
        position = _end_of_block(text, tag) or len(text)
    return "".join([*kept, text[position:]]).strip()


def _end_of_block(text: str, tag: re.Match[str]) -> int | None:
    closing = f"</{tag[1]}>"
    start = text.find(closing, tag.end())
    return start + len(closing) if start >= 0 else None
