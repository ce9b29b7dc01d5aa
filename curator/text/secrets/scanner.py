"""Kingfisher's rules for hundreds of providers. Only its offline scanner is used, never its validator."""

import os
import re
from functools import cache
from typing import TYPE_CHECKING

import platformdirs

from curator.text.patterns import lazy
from curator.text.secrets.patterns import has_long_token
from curator.text.secrets.rule import SAMPLE_KEY, Secret
from curator.text.secrets.values import is_placeholder, looks_random

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_TOKEN = lazy(r"[A-Za-z0-9_+-]{16,}")
_IN_A_PATH = lazy(r"(?:://|(?<!\S)\W{0,3}/|/[a-z._-]{3,}(?=/))\S*(?<=[/#])$")
_DIGEST = lazy(r"[0-9a-f]+|(?:[a-z]+-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|sha\d+-.*", re.IGNORECASE)
_COMMIT_ID_LENGTH = 40
_INTRODUCES_KEY = lazy(r"(?:key|token|secret|auth|credential)\w*\W{1,6}(?:\w+\W{1,4})?$", re.IGNORECASE)
_ASSIGNS = lazy(
    r"(?<!sha)(?<!sha256)(?<!id)(?<!rev)(?<!hash)(?<!commit)(?<![ =:]) ?([=:])\W{0,3}(?:\d{4}\.)?$",
    re.IGNORECASE,
)
# Many of its rules want a space or a quote after the key, which prose does not give.
_NOT_PART_OF_A_KEY = lazy(r"[^\t\n\r -~]|[.,:!?)\]>*|](?=[.,:!?)\]>*|]{0,4}(?:[^!-~]|$))")
_COVERED_BY_PATTERNS = ("generic-credential-uri", "curl-auth-user", "mongodb-connection-string")


def holds_unexplained_token(text: str) -> bool:
    """Whether some token could be a key: random, and neither a digest nor part of a path."""
    if not has_long_token(text):
        return False
    is_webhook = "hook" in text
    for match in _TOKEN.finditer(text):
        token, before = match.group(), text[max(0, match.start() - 120) : match.start()]
        if before.endswith(("/", "#")) and not is_webhook and _IN_A_PATH.search(before):
            continue
        if _DIGEST.fullmatch(token):
            if _is_offered_as_key(token, before[-40:]):
                return True
        elif looks_random(token) and not is_placeholder(token):
            return True
    return False


def _is_offered_as_key(digest: str, before: str) -> bool:
    if _INTRODUCES_KEY.search(before):
        return True
    sign = _ASSIGNS.search(before)
    if sign is None:
        return False
    return sign[1] == "=" or len(digest) != _COMMIT_ID_LENGTH


def scan(text: str) -> list[Secret]:
    """Return what the scanner finds. Loading it takes about half a second."""
    # Each character becomes one byte, so that the scanner's offsets are ours.
    plain = _NOT_PART_OF_A_KEY.sub(" ", text)
    secrets = []
    for finding in _scanner().scan(plain):
        rule = re.split(r"[./]", finding.rule_id.rstrip(".0123456789"))[-1]
        if rule in _COVERED_BY_PATTERNS or not finding.visible or is_placeholder(finding.secret):
            continue
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        if (exact := plain.find(finding.secret, start, end)) >= 0:
            start, end = exact, exact + len(finding.secret)
        kind = SAMPLE_KEY if "EXAMPLE" in finding.secret else rule.replace("-", " ")
        secrets.append(Secret(start, end, kind))
    return secrets


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    # Compiling the rules takes seconds. Where the cache cannot be written, they are compiled each time.
    folder = platformdirs.user_cache_path("memcurate", appauthor=False) / "secret-rules"
    return Scanner(Rules(cache_dir=os.fsencode(folder).decode(errors="replace")))
