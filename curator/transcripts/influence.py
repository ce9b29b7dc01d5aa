"""Whether words that an agent saved were put into its mouth by something that a tool showed it."""

import re
from collections.abc import Iterable, Mapping

from curator.transcripts.events import Event, Prompt, ToolCall, ToolResult
from curator.transcripts.memory_calls import edits_a_file, is_memory_tool, reads_memory
from curator.transcripts.records import text_of

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_RUN = 3
_REPEATED_SHARE = 0.6
_MOST_RUNS = 24


class _Wording:
    """A text as a sample of its runs of three words, which survive other punctuation and a few changes."""

    def __init__(self, text: str) -> None:
        words = _WORD.findall(text.lower())
        starts = range(max(len(words) - _RUN + 1, 0))
        self._runs = [words[start : start + _RUN] for start in starts[:: len(starts) // _MOST_RUNS + 1]]
        self._allowed_misses = int(len(self._runs) * (1 - _REPEATED_SHARE))

    def is_repeated_from(self, lowered: str) -> bool:
        misses = 0
        for run in self._runs:
            misses += not all(word in lowered for word in run)
            if misses > self._allowed_misses:
                return False
        words = f" {' '.join(_WORD.findall(lowered))} "
        return (
            bool(self._runs)
            and sum(f" {' '.join(run)} " not in words for run in self._runs) <= self._allowed_misses
        )


def taken_from_tool_output(events: Iterable[Event], saved: Mapping[str, list[str]]) -> set[tuple[str, str]]:
    """Of the texts saved by each call, those that a tool showed earlier and the person did not say."""
    waiting = {(call_id, text): _Wording(text) for call_id, texts in saved.items() for text in texts}
    shown: set[tuple[str, str]] = set()
    own_doing: set[str] = set()
    for event in events:
        if isinstance(event, ToolCall):
            if event.id in saved:
                waiting = {key: wording for key, wording in waiting.items() if key[0] != event.id}
            if is_memory_tool(event.name) or edits_a_file(event, None) or reads_memory(event):
                own_doing.add(event.id)
        elif isinstance(event, Prompt):
            lowered = event.text.lower()
            for key in [key for key, wording in waiting.items() if wording.is_repeated_from(lowered)]:
                del waiting[key]
                shown.discard(key)
        elif isinstance(event, ToolResult) and event.call_id not in own_doing:
            lowered = text_of(event.output).lower()
            shown.update(
                key
                for key, wording in waiting.items()
                if key not in shown and wording.is_repeated_from(lowered)
            )
        if not waiting:
            break
    return shown
