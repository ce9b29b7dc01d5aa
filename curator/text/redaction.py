"""Secrets in text: where they stand, and the same text without them."""

import re

from curator.text.secrets.patterns import MASK, SAMPLE_KEY, Secret, match_patterns
from curator.text.secrets.scanner import holds_unexplained_token, scan

__all__ = ["MASK", "SAMPLE_KEY", "Secret", "find_secrets", "has_mask", "holds_real_secret", "redact"]

_LINE = re.compile(r"\S[^\r\n]*")
_SHORTEST_REPEAT = 8
_MOST_REPEATED = 200


def redact(text: str) -> str:
    """`text` with its secrets masked, on as many lines. A clean text comes back as the same object."""
    while secrets := find_secrets(text):
        masked = _mask(text, secrets)
        if masked == text:
            break
        text = masked
    return text


def has_mask(text: str) -> bool:
    return MASK in text


def holds_real_secret(text: str) -> bool:
    """Whether it holds a secret that is more than a sample, and so is cause for an error."""
    return any(secret.kind != SAMPLE_KEY for secret in find_secrets(text))


def find_secrets(text: str) -> list[Secret]:
    """The start, end and kind of each secret, in order and without overlaps."""
    found = match_patterns(text)
    # The scanner is slow to load, so it sees only texts with a key-like token that no pattern explains.
    if holds_unexplained_token(_blank(text, _merge(found)) if found else text):
        found += scan(text)
    return _merge(found + _repeats(text, found)) if found else found


def _repeats(text: str, secrets: list[Secret]) -> list[Secret]:
    """A value that is a secret in one place is one wherever it stands, in any letter case."""
    kinds = {text[start:end]: kind for start, end, kind in secrets[:_MOST_REPEATED]}
    return [
        Secret(*again.span(), kind)
        for value, kind in kinds.items()
        if len(value) >= _SHORTEST_REPEAT and text.lower().count(value.lower()) > 1
        for again in re.finditer(re.escape(value), text, re.IGNORECASE)
    ]


def _merge(secrets: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def _mask(text: str, secrets: list[Secret]) -> str:
    pieces, position = [], 0
    for start, end, _ in secrets:
        pieces += [text[position:start], _LINE.sub(MASK, text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _blank(text: str, secrets: list[Secret]) -> str:
    starts = [0, *(secret.end for secret in secrets)]
    ends = [*(secret.start for secret in secrets), len(text)]
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
