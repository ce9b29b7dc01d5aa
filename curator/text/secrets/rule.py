"""A secret that was found, and the kind of rule that finds one."""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from curator.text.rules import WordingRule
from curator.text.secrets.values import is_sample

MASK = "[REDACTED]"
SAMPLE_KEY = "sample key"
"""The kind of a key that says it is an example. It is masked all the same, but raises no finding."""

_SCRAMBLED = "".join((string.ascii_letters + string.digits)[step * 27 % 62] for step in range(1, 125))


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def made_up(length: int) -> str:
    """Return random-looking characters for an example, so that no key stands in the source."""
    return _SCRAMBLED[:length]


class SecretRule(WordingRule):
    """A pattern whose group `value` is a secret of one kind, provided that `accepts` agrees with the match.

    The pattern is tried only on a text that holds one of the `hints`, in any letter case.
    """

    def __init__(
        self,
        name: str,
        purpose: str,
        pattern: str,
        *,
        kind: str,
        hints: tuple[str, ...],
        matches: Sequence[str],
        spares: Sequence[str],
        accepts: Callable[[re.Match[str]], bool] = bool,
        flags: int = re.IGNORECASE,
    ) -> None:
        super().__init__(name, purpose, pattern, matches=matches, spares=spares, flags=flags | re.ASCII)
        self.kind = kind
        self.hints = hints
        self.accepts = accepts

    def secrets_in(self, text: str) -> Iterator[Secret]:
        for match in self.regex.finditer(text):
            if self.accepts(match):
                yield Secret(*match.span("value"), SAMPLE_KEY if is_sample(match["value"]) else self.kind)

    def fires_on(self, example: str) -> bool:
        return bool(apply_rules([self], example))


def apply_rules(rules: Sequence[SecretRule], text: str) -> list[Secret]:
    """Return what the rules find. Every stored text comes through here, so the hints are tried in plain loops."""
    lowered = text.lower()
    found: list[Secret] = []
    for rule in rules:
        for hint in rule.hints:
            if hint in lowered:
                found += rule.secrets_in(text)
                break
    return found
