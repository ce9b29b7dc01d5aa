"""The records of mem0 and of mcp-server-qdrant, which look the same in a Qdrant file and on a server."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from curator.model.times import now
from curator.sources.columns import match_columns, record_of
from curator.sources.fields import Record, project_in_tags
from curator.sources.stash_masking import mask_record
from curator.text.masking import Masking

_SEARCH_COPY = "text_lemmatized"
"""mem0 keeps the text again in this field, in a form in which a secret may not be recognised."""


def payload_text(payload: object) -> str | None:
    """Return the memory that a Qdrant point holds. mem0's entities have a `data` too, but no `hash`."""
    if not isinstance(payload, dict):
        return None
    text = payload.get("data") if "hash" in payload else payload.get("document")
    return text if isinstance(text, str) else None


def payload_fields(payload: Mapping[str, Any], text: object) -> Record:
    """Return the fields of an entry, or none if mem0 hides it. The caller's metadata is read like an export."""
    if _has_expired(payload.get("expiration_date")):
        return {}
    metadata = payload.get("metadata")
    row = {**metadata, **payload} if isinstance(metadata, dict) else payload
    fields = {**record_of(row, _columns_among(tuple(row))), "content": text}
    if "tags" in fields and not fields.get("project"):
        fields["project"] = project_in_tags(fields["tags"])
    return fields


def masked_payload(payload: dict[str, Any], masking: Masking) -> dict[str, Any]:
    clean = mask_record({name: value for name, value in payload.items() if name != _SEARCH_COPY}, masking)
    if _SEARCH_COPY in payload:
        is_same_text = payload_text(clean) == payload_text(payload)
        clean[_SEARCH_COPY] = payload[_SEARCH_COPY] if is_same_text else payload_text(clean)
    return clean


@lru_cache(maxsize=256)
def _columns_among(names: tuple[object, ...]) -> Mapping[str, list[str]]:
    """A pickled payload may have keys that are no texts."""
    return match_columns([name for name in names if isinstance(name, str)], {})


def _has_expired(last_day: object) -> bool:
    try:
        return bool(last_day) and date.fromisoformat(str(last_day)) < now().date()
    except ValueError:
        return False
