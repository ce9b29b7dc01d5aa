import json

import pytest

from curator.inference.failures import MalformedAnswerError
from curator.inference.request import ModelReply, ModelRequest, Usage

ANSWER = {"results": [{"id": "a", "reason": "It has a } in it."}]}
TEXT = json.dumps(ANSWER)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"```json\n{TEXT}\n```",
        f'The set {{a, b}} and {{"id": 1}} come first.\n{TEXT}\nAnything else? {{}}',
    ],
)
def test_the_answer_is_found_in_whatever_surrounds_it(text):
    assert ModelReply(text, Usage()).answer() == ANSWER


@pytest.mark.parametrize("text", ["", "I cannot help with that.", "[1, 2]", TEXT[:-2], '{"a":' * 5000])
def test_no_part_of_a_broken_answer_passes_for_the_whole(text):
    with pytest.raises(MalformedAnswerError):
        ModelReply(text, Usage()).answer()


def test_the_input_holds_nothing_that_a_client_would_expand():
    given = {"text": "See @/etc/hosts, \\@x and ${agents_md}. 汉字"}
    data = ModelRequest("Judge.", given, {}).prompt().split("\n")[-4]
    assert "@" not in data and "${" not in data and "汉字" in data
    assert json.loads(data) == given
