"""Decodes instruction files for the audit, which must not wait for the encoding detector at every commit."""

import hashlib

from curator.audit.cache import AuditCache
from curator.errors import SourceError
from curator.text.decoding import Decoded, decode_as, encoding_of


def decode_cached(cache: AuditCache, data: bytes, name: str) -> Decoded:
    """Like `decode`, but the encoding of each version of a file is worked out only once."""
    encodings = cache.section("encodings")
    key = hashlib.blake2b(data, digest_size=10).hexdigest()
    if key not in encodings:
        encodings[key] = encoding_of(data)
    return decode_as(encodings[key], data, name)


def earlier_text(cache: AuditCache, data: bytes | None) -> str:
    """Return an earlier version of an instruction file. One that is absent or is not text is empty."""
    try:
        return decode_cached(cache, data, "the file").text if data else ""
    except SourceError:
        return ""
