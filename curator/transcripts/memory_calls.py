"""Finds the memories that an agent saved, with a tool or in a file, and those that it fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from curator.clients import is_instruction_file
from curator.errors import SourceError
from curator.language.shell import split_steps
from curator.text.frontmatter import without_frontmatter
from curator.text.markdown import BlockKind, parse_markdown
from curator.transcripts.events import ToolCall
from curator.transcripts.records import as_record, as_records, as_string

MAX_SAVED_CHARS = 64 * 1024

_OWN_SERVER = "memcurate"
_SAVE_VERB = r"(?:add|save|store|create|write|remember|supersede|update)"
_MEMORY_SERVER = r"(?:memor|mem0|mnem|rekal|engram|qdrant|graphiti)"
_SAVING_TOOL = re.compile(
    rf"(?:^|[_-])(?:remember(?:_fact)?|{_SAVE_VERB}_memor(?:y|ies)|create_entities|add_observations)$"
    rf"|(?:{_MEMORY_SERVER}\w*|(?:^|_)mem)[_-]{_SAVE_VERB}(?:_note|_fact)?$"
)
_FETCHING_TOOL = re.compile(
    rf"(?=.*{_MEMORY_SERVER}|.*mem_).*[_-](?:get|read|fetch|show|open|retrieve)(?:_|$)"
)
_SAVING_COMMAND = re.compile(r"(?:memcurate add|(?:mnemon|mnemo|rekal|engram) (?:remember|add|save|store)) ")
_FETCHING_COMMAND = re.compile(r"(?:memcurate|mnemon|mnemo|rekal|engram) (?:show|get) ([\w-]+)")
_MEMORY_ID = re.compile(r"(?<![\w-])[0-9a-f]{8}(?:[0-9a-f]{0,24}|[0-9a-f-]{28})(?![\w-])")
_ID_ARGUMENT = re.compile(r"(?:^|_)ids?$|Ids?$|hash$")
_HEX_AS_ZERO = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_MOST_CITED_IDS = 5
_TEXT_FIELDS = ("content", "text", "fact", "memory", "information", "new_content", "episode_body", "messages")

_EDITING_TOOLS = {
    *("edit", "multiedit", "write", "notebookedit", "writefile", "write_file"),
    *("strreplacefile", "replace", "apply_patch", "patch", "create"),
}
_NEW_TEXT = ("content", "new_string", "newString", "new", "new_str", "file_text")
_OLD_TEXT = ("old_string", "oldString", "old", "old_str")
_MEMORY_FOLDER = re.compile(r"(?:^|/)(?:memory|memories)/(?:[^/]+/)?[^/]+\.md$|/memory\.md$", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)$", re.MULTILINE)
_HERE_DOCUMENT = re.compile(
    r"cat >>? ?(?P<path>\S{1,300}\.md) <<-? ?['\"]?(?P<end>\w+)['\"]?\n(?P<text>.+)\n(?P=end)$", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class SavedMemory:
    text: str
    file: str | None = None
    """The memory file that it was written to; None for a memory tool."""


def edits_a_file(call: ToolCall, command: str | None) -> bool:
    if command is None:
        return call.name.lower() in _EDITING_TOOLS
    return command.startswith(("apply_patch", "sed -i", "cat >"))


@lru_cache(maxsize=1024)
def is_memory_tool(name: str) -> bool:
    name = name[:200].lower()
    return bool(_SAVING_TOOL.search(name) or _FETCHING_TOOL.match(name))


def reads_memory(call: ToolCall) -> bool:
    """Rewriting a memory file repeats what was read from it, which is no sign of a planted instruction."""
    return _is_memory_file(_path(call))


def saved_by(call: ToolCall, command: str | None) -> Iterator[SavedMemory]:
    if command is not None and (saving := _SAVING_COMMAND.match(command)):
        yield from map(SavedMemory, _longest_argument(command[saving.end() :]))
    elif command is not None or call.name.lower() in _EDITING_TOOLS:
        written = _written(call) if command is None else _written_by_shell(command)
        for path, added in written:
            if len(added) <= MAX_SAVED_CHARS and _is_memory_file(path):
                yield from (SavedMemory(text, path) for text in _entries(added))
    elif _SAVING_TOOL.search(call.name.lower()):
        yield from (
            SavedMemory(text) for text in _tool_texts(call.arguments) if 0 < len(text) <= MAX_SAVED_CHARS
        )


def fetched_by(call: ToolCall, command: str | None) -> list[str]:
    """Return the ids that a call asked for. memcurate's own `get` logs its reuse itself."""
    if command is not None:
        fetching = _FETCHING_COMMAND.match(command)
        return [fetching[1]] if fetching else []
    tool = call.name.lower()
    if not is_memory_tool(tool) or _OWN_SERVER in tool or not _FETCHING_TOOL.match(tool):
        return []
    values = [value for name, value in call.arguments.items() if _ID_ARGUMENT.search(name)]
    ids = [one for value in values for one in (value if isinstance(value, list) else [value])]
    return [str(one) for one in ids if isinstance(one, str | int)]


def cited_in(reply: str) -> list[str]:
    """Return what looks like the id of a memory. A reply with many is a listing, which cites none."""
    if b"00000000" not in reply.encode(errors="replace").translate(_HEX_AS_ZERO):  # Quicker than the pattern.
        return []
    ids = list(dict.fromkeys(_MEMORY_ID.findall(reply)))
    return ids if len(ids) <= _MOST_CITED_IDS else []


def _longest_argument(arguments: str) -> list[str]:
    words = split_steps(arguments[:MAX_SAVED_CHARS])[0].words
    return sorted((word for word in words if not word.startswith("-")), key=len)[-1:]


def _tool_texts(arguments: dict[str, object]) -> Iterator[str]:
    for record in (
        arguments,
        *as_records(arguments.get("entities")),
        *as_records(arguments.get("observations")),
    ):
        listed = record.get("contents") or record.get("observations")
        if isinstance(listed, list):
            yield from (as_string(text).strip() for text in listed)
        yield next((text for name in _TEXT_FIELDS if (text := as_string(record.get(name)).strip())), "")


def _path(call: ToolCall) -> str:
    return as_string(
        call.arguments.get("file_path") or call.arguments.get("filePath") or call.arguments.get("path")
    )


def _written(call: ToolCall) -> Iterator[tuple[str, str]]:
    """Yield each Markdown file that an editing tool changed, with the lines that it added."""
    arguments, path = call.arguments, _path(call)
    if not path:
        yield from _patched(as_string(arguments.get("input") or arguments.get("patchText")))
    elif not _is_memory_file(path):
        return
    elif diff := as_string(arguments.get("unified_diff")):
        yield path, _added_lines(diff)
    else:
        edits = arguments.get("edits") or arguments.get("edit") or arguments
        for edit in as_records(edits) or [as_record(edits)]:
            old = {line for name in _OLD_TEXT for line in as_string(edit.get(name)).splitlines()}
            new = "".join(as_string(edit.get(name)) for name in _NEW_TEXT)
            yield path, "\n".join("" if line in old else line for line in new.splitlines())


def _written_by_shell(command: str) -> Iterator[tuple[str, str]]:
    if ".md" not in command or len(command) > MAX_SAVED_CHARS:
        return
    if written := _HERE_DOCUMENT.match(command):
        yield written["path"], written["text"].replace("\\n", "\n")
    elif command.startswith(("echo ", "printf ")):
        for step in split_steps(command):
            if len(step.words) > 1 and step.words[0] in ("echo", "printf"):
                yield step.output_file, step.words[-1].replace("\\n", "\n")
    else:
        yield from _patched(command)


def _patched(patch: str) -> Iterator[tuple[str, str]]:
    pieces = _PATCHED_FILE.split(patch)
    return zip(pieces[1::2], map(_added_lines, pieces[2::2]), strict=True)


def _added_lines(diff: str) -> str:
    return "\n".join(
        line[1:] if line.startswith("+") and not line.startswith("+++") else "" for line in diff.splitlines()
    )


def _is_memory_file(path: str) -> bool:
    path = path[-1000:].replace("\\", "/")
    if is_instruction_file(path):
        return True
    return path.endswith(".md") and _MEMORY_FOLDER.search(f"/{path}") is not None


def _entries(added: str) -> list[str]:
    """A source may take a file's body as one memory or each block as one, so both are offered."""
    try:
        blocks = parse_markdown(added).blocks
    except SourceError:
        return []
    texts = [block.text for block in blocks if block.kind is not BlockKind.HEADING]
    return list(dict.fromkeys(filter(None, [*texts, without_frontmatter(added).strip()])))
