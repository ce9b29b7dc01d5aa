"""Decides whether an agent saved words that a tool had shown it."""

import re
import string
from collections import deque
from collections.abc import Iterable, Mapping

from curator.text.patterns import IDEOGRAPHS
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult
from curator.transcripts.memory_calls import edits_a_file, is_memory_tool, reads_memory
from curator.transcripts.records import text_of

_WORD = re.compile(rf"[{IDEOGRAPHS}]{{1,2}}|[^\s{IDEOGRAPHS}]+")
_SEPARATORS = (string.punctuation + string.whitespace).encode()
_LOWER_CASE = bytes(range(256)).lower()
_RUN = 3
_MOST_RUNS = 10
_REPEATED_SHARE = 0.6
_LOOK_BACK = 200
"""How many tool results, and how many prompts, before a save are compared with it."""
_COMPARED_CHARS = 100_000


def _squeezed(text: str) -> bytes:
    """Return the text without what a retelling changes first: case, spacing and punctuation."""
    return text[:_COMPARED_CHARS].encode(errors="replace").translate(_LOWER_CASE, _SEPARATORS)


class _Wording:
    """A text as a sample of its runs of three words, most of which survive a few changes."""

    def __init__(self, text: str) -> None:
        words = list(filter(None, map(_squeezed, _WORD.findall(text))))
        starts = range(max(len(words) - _RUN + 1, 0))
        self._runs = [b"".join(words[at : at + _RUN]) for at in starts[:: len(starts) // _MOST_RUNS + 1]]
        self._allowed_misses = int(len(self._runs) * (1 - _REPEATED_SHARE))

    def is_repeated_from(self, squeezed: bytes) -> bool:
        misses = 0
        for run in self._runs:
            misses += run not in squeezed
            if misses > self._allowed_misses:
                return False
        return bool(self._runs)


def taken_from_tool_output(events: Iterable[Event], saved: Mapping[str, list[str]]) -> set[tuple[str, str]]:
    """Return each call or reply, with its text, where a tool showed the text first and the person did not say it."""
    outputs: deque[bytes] = deque(maxlen=_LOOK_BACK)
    prompts: deque[bytes] = deque(maxlen=_LOOK_BACK)
    own_doing: set[str] = set()
    taken = set()
    for event in events:
        if isinstance(event, Prompt):
            prompts.append(_squeezed(event.text))
        elif isinstance(event, ToolResult) and event.call_id not in own_doing:
            outputs.append(_squeezed(text_of(event.output)))
        elif isinstance(event, ToolCall):
            deals_with_memory = event.id in saved or is_memory_tool(event.name) or reads_memory(event)
            if deals_with_memory or edits_a_file(event, None):
                own_doing.add(event.id)
        if isinstance(event, ToolCall | Reply):
            for text in saved.get(event.id, ()):
                repeats = _Wording(text).is_repeated_from
                if any(map(repeats, outputs)) and not any(map(repeats, prompts)):
                    taken.add((event.id, text))
    return taken
