"""Reads the answers that `memcurate answer` is given."""

import json
import re
from collections.abc import Iterator

from curator.asking.exchange import take_answer
from curator.asking.jobs import Receipt, Refusal
from curator.model.opinion import Answerer
from curator.workspace import Workspace

# Models like to wrap their JSON in a code fence, or several answers in a list.
_BETWEEN_ANSWERS = re.compile(r"(?:[\s\[\],]|```\w*)*")
_NEXT_ANSWER = re.compile(r"^\{", re.MULTILINE)
_SHAPE = 'An answer is {"job": ID, "answer": {...}}.'


def take_answers(workspace: Workspace, text: str, answerer: Answerer) -> Iterator[Receipt]:
    """Take JSON objects that follow each other, on one line each or on many. A broken one spoils no other.

    An answer's own `agent` and `model` take the place of the answerer's.
    """
    for line, record in _records(text):
        if isinstance(record, dict) and isinstance(record.get("job"), str) and "answer" in record:
            agent, model = (record.get(name) for name in ("agent", "model"))
            who = Answerer(str(agent or answerer.agent), str(model) if model else answerer.model)
            yield take_answer(workspace, record["job"], record["answer"], who)
        else:
            problem = f"It is not JSON: {record}. " if isinstance(record, Exception) else ""
            yield Receipt(f"line {line}", refused=[Refusal("answer", problem + _SHAPE)])


def _records(text: str) -> Iterator[tuple[int, object]]:
    """Yield each value, or the error in reading it, with the line on which it starts."""
    decoder, position = json.JSONDecoder(), 0
    while (between := _BETWEEN_ANSWERS.match(text, position)) and between.end() < len(text):
        start = between.end()
        try:
            record, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            following = _NEXT_ANSWER.search(text, start + 1)
            record, position = error, following.start() if following else len(text)
        yield text.count("\n", 0, start) + 1, record
