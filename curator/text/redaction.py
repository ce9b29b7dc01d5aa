"""Secrets in text: where they stand, and the same text without them.

Our own copies are masked on a guess. Whether a secret is proven matters for findings and for changes to an origin,
which `curator.text.masking` decides.
"""

import re
from collections.abc import Callable, Collection

from curator.model.memory import text_hash
from curator.text.secrets.apart import passwords_apart
from curator.text.secrets.extra_patterns import EXTRA_RULES
from curator.text.secrets.patterns import match_patterns
from curator.text.secrets.proof import has_common_format
from curator.text.secrets.public import is_public
from curator.text.secrets.rule import MASK, SAMPLE_KEY, Secret, apply_rules
from curator.text.secrets.scanner import holds_unexplained_token, scan
from curator.text.secrets.values import is_sample

__all__ = [
    "MASK",
    "SAMPLE_KEY",
    "Secret",
    "find_secrets",
    "fingerprint",
    "has_mask",
    "holds_real_secret",
    "mask_spans",
    "masked_for_id",
    "passwords_apart",
    "redact",
]

_LINE = re.compile(r"\S[^\r\n]*")
_SHORTEST_REPEAT = 8
_MOST_REPEATED = 200


def redact(text: str, known: Collection[str] = (), cleared: Collection[str] = ()) -> str:
    """Return the text with its secrets masked, on as many lines. A clean text comes back as the same object.

    `known` and `cleared` are as for `find_secrets`.
    """
    return _mask_all(text, lambda current: find_secrets(current, known, cleared))


def masked_for_id(text: str) -> str:
    """Mask the text by the fixed rules from which the ids of tracked entries are made. This is not for showing."""
    return _mask_all(text, lambda current: _with_repeats(current, _by_fixed_rules(current)))


def has_mask(text: str) -> bool:
    return MASK in text


def holds_real_secret(text: str) -> bool:
    """Whether the text holds a secret, proven or guessed, that is more than a sample."""
    return any(secret.kind != SAMPLE_KEY for secret in find_secrets(text))


def fingerprint(value: str) -> str:
    """Return the name under which we remember what the person said of a value, without keeping the value."""
    return text_hash(f"secret {value}")


def find_secrets(text: str, known: Collection[str] = (), cleared: Collection[str] = ()) -> list[Secret]:
    """Return each secret, proven or guessed, in order and without overlaps.

    `known` are values that the rest of the text's file shows to be secrets; see `passwords_apart`.
    `cleared` are the fingerprints of values that the person has said are no secrets.
    """
    found = _by_fixed_rules(text) + apply_rules(EXTRA_RULES, text)
    if apart := passwords_apart(text).union(known):
        found += _places_of(apart, text)
    if not found:
        return found
    private = [one for one in found if has_common_format(text, one) or not is_public(text, one)]
    secrets = _with_repeats(text, private)
    return [one for one in secrets if fingerprint(text[one.start : one.end]) not in cleared]


def mask_spans(text: str, secrets: list[Secret]) -> str:
    """Mask exactly these secrets, which must be in order. Line ends are kept."""
    pieces, position = [], 0
    for start, end, _ in secrets:
        pieces += [text[position:start], _LINE.sub(MASK, text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _mask_all(text: str, find: Callable[[str], list[Secret]]) -> str:
    """Masking one secret can reveal the next, so this goes on until nothing changes."""
    while secrets := find(text):
        masked = mask_spans(text, secrets)
        if masked == text:
            break
        text = masked
    return text


def _by_fixed_rules(text: str) -> list[Secret]:
    found = match_patterns(text)
    # The scanner is slow to load, so it sees only texts with a key-like token that no pattern explains.
    unexplained = _without(text, _merge(found)) if found else text
    if holds_unexplained_token(unexplained):
        found += scan(text)
    return found


def _places_of(values: Collection[str], text: str) -> list[Secret]:
    return [
        Secret(*place.span(), SAMPLE_KEY if is_sample(value) else "password")
        for value in values
        if value in text
        for place in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", text)
    ]


def _with_repeats(text: str, secrets: list[Secret]) -> list[Secret]:
    """A value that is a secret in one place is one wherever it stands, in any letter case."""
    kinds = {text[start:end]: kind for start, end, kind in secrets[:_MOST_REPEATED]}
    repeats = [
        Secret(*again.span(), kind)
        for value, kind in kinds.items()
        if len(value) >= _SHORTEST_REPEAT and text.lower().count(value.lower()) > 1
        for again in re.finditer(re.escape(value), text, re.IGNORECASE)
    ]
    return _merge(secrets + repeats)


def _merge(secrets: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def _without(text: str, secrets: list[Secret]) -> str:
    starts = [0, *(secret.end for secret in secrets)]
    ends = [*(secret.start for secret in secrets), len(text)]
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
