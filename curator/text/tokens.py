"""What a text costs in a model's context, estimated without a tokenizer."""

import re

_IDEOGRAPH = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
# Each match is about one token: a short word or part of a long one, digits, marks, or a line break.
_TOKEN = re.compile(
    rf"[A-Z]?[a-z]{{1,8}}|[A-Z]{{1,4}}|\d{{1,3}}|[!-/:-@\[-`{{-~]{{1,3}}|\n+|[{_IDEOGRAPH}]|[^\W\d_]{{1,3}}|\S"
)


def estimate_tokens(text: str) -> int:
    """Close enough for budgets and comparisons. Chinese, Japanese and Korean count a token a character."""
    return _TOKEN.subn("", text)[1]
