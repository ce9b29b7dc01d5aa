"""Takes the secrets out of a record that we keep in order to put it back."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from curator.errors import RefusedError
from curator.sources.files.json_text import mask_strings
from curator.text.decoding import is_unicode
from curator.text.masking import Masking
from curator.text.redaction import MASK, find_secrets, fingerprint

_SHORTEST_TELLING_PREFIX = 4


def text_masker(texts: Iterable[str], masking: Masking) -> Callable[[str], str]:
    """Return a function that masks any of a record's texts. A secret that one shows is masked in all."""
    found = {text[start:end] for text in texts for start, end, _ in find_secrets(text, masking.known)}
    # A guess that awaits the person's answer is left for `for_stash` to refuse.
    secrets = {one for one in found if not masking.asking_about or fingerprint(one) in masking.certain}
    return partial(_mask, secrets=secrets, masking=masking)


def mask_record(record: dict[str, Any], masking: Masking) -> dict[str, Any]:
    """Mask the texts of a JSON object, at any depth."""
    texts = list(_texts_in(record))
    if not all(map(is_unicode, texts)):
        cause = "Its record holds text that is not valid Unicode, and could not be put back exactly"
        raise RefusedError(cause, "Remove it with the program that owns the store.")
    mask = text_masker(texts, masking)
    return {name: _with_masked_texts(value, mask) for name, value in record.items()}


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(inner)


def _with_masked_texts(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _with_masked_texts(inner, mask) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_with_masked_texts(inner, mask) for inner in value]
    return mask(value) if isinstance(value, str) else value


def _mask(value: str, secrets: set[str], masking: Masking) -> str:
    is_json = _is_json(value)
    text = mask_strings(value, masking.for_origin) if is_json else masking.for_origin(value)
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_TELLING_PREFIX and (
            _is_json(bare := text.replace(secret, MASK)) or not is_json
        ):
            text = bare
        # A title is often the text cut short, which can end inside a secret.
        start = text.rfind(secret[:_SHORTEST_TELLING_PREFIX])
        if start > 0 and secret.startswith(text[start:].rstrip(".…")):
            text = text[:start] + MASK
    return mask_strings(text, masking.for_stash) if is_json else masking.for_stash(text)


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False
