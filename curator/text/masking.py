"""Which of an entry's secrets are masked where, given the proof that we have and what the person has said.

Our own copies are masked on a guess. An origin is masked only for a proven token, or for a value that the person
has confirmed. A guess is never dropped from an origin, because we could not put it back.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import Memory
from curator.text.display import one_line
from curator.text.redaction import (
    MASK,
    SAMPLE_KEY,
    find_secrets,
    fingerprint,
    mask_spans,
    passwords_apart,
    redact,
)
from curator.text.secrets.proof import is_proven

_WORDS_BEFORE = 50


@dataclass(frozen=True, slots=True)
class FoundSecret:
    value: str = field(repr=False)
    kind: str
    is_proven: bool
    excerpt: str
    """The masked words that lead up to it."""

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.value)


def secrets_in_text(text: str, known: Collection[str] = ()) -> Iterator[FoundSecret]:
    secrets = find_secrets(text, known)
    for number, secret in enumerate(secrets):
        line = mask_spans(text[: secret.start], secrets[:number]).rpartition("\n")[2]
        excerpt = one_line(line[-_WORDS_BEFORE:] + MASK)
        yield FoundSecret(text[secret.start : secret.end], secret.kind, is_proven(text, secret), excerpt)


def secrets_in_entry(entry: Entry) -> list[FoundSecret]:
    """Return each distinct secret of the entry's text and title."""
    known = known_values(entry)
    found: dict[str, FoundSecret] = {}
    for secret in (*secrets_in_text(entry.content, known), *secrets_in_text(entry.title or "", known)):
        if secret.is_proven or secret.value not in found:
            found[secret.value] = secret
    return list(found.values())


def known_values(entry: Entry) -> frozenset[str]:
    """Return the values that the entry's file, or its title, shows to be secrets."""
    could_be_only_a_value = entry.title is not None and entry.content.count(" ") < 5
    if could_be_only_a_value:
        return entry.known_secrets | passwords_apart(f"{entry.title}\n{entry.content}")
    return entry.known_secrets


def summary_of_secrets(entry: Entry) -> str:
    """Return what an occurrence records: JSON that says of each fingerprint whether it is proven, or nothing."""
    real = {one.fingerprint: one.is_proven for one in secrets_in_entry(entry) if one.kind != SAMPLE_KEY}
    return json.dumps(real) if real else ""


def masked_wording(entry: Entry, cleared: Collection[str]) -> dict[str, str | None]:
    """Return the entry's `content` and `title` as our store may hold them."""
    known = known_values(entry)
    title = redact(entry.title, known, cleared) if entry.title else None
    return {"content": redact(entry.content.strip(), known, cleared), "title": title}


@dataclass(frozen=True)
class Masking:
    """How a writer masks one entry. Without arguments it knows of no answers and refuses nothing."""

    certain: frozenset[str] = frozenset()
    """The fingerprints of the values that are proven or confirmed."""
    cleared: frozenset[str] = frozenset()
    """The fingerprints of the values that the person has said are no secrets."""
    known: frozenset[str] = field(default=frozenset(), repr=False)
    """The entry's secrets, which are recognised even where their name does not stand beside them."""
    asking_about: str | None = None
    """The id of the memory. If it is given, `for_stash` refuses a guess instead of masking it."""

    @classmethod
    def of(cls, entry: Entry, memory: Memory) -> "Masking":
        secrets = secrets_in_entry(entry)
        proven = {one.fingerprint for one in secrets if one.is_proven}
        return cls(
            certain=frozenset(proven.union(memory.confirmed_secrets)),
            cleared=frozenset(memory.not_secrets),
            known=entry.known_secrets | {one.value for one in secrets},
            # Nothing of a purged memory is ever put back, so its guesses need no answer.
            asking_about=None if memory.purged else memory.id,
        )

    def for_origin(self, text: str) -> str:
        """Mask only what is proven or confirmed."""
        certain = [
            secret
            for secret in find_secrets(text, self.known, self.cleared)
            if fingerprint(text[secret.start : secret.end]) in self.certain or is_proven(text, secret)
        ]
        return mask_spans(text, certain)

    def for_stash(self, text: str) -> str:
        """Mask a text that leaves its origin, and that we keep in order to put it back."""
        if self.asking_about:
            rest = self.for_origin(text)
            guesses = {rest[one.start : one.end] for one in find_secrets(rest, self.known, self.cleared)}
            if guesses & self.known:
                raise RefusedError(
                    "It may hold a secret. We keep no copy of that part, so it could not be put back",
                    f"Say whether it is one with `memcurate secret {self.asking_about}`, then apply again.",
                )
            if guesses:
                raise RefusedError(
                    "Something that is stored with its text may be a secret, and could not be put back",
                    f"Remove it by hand, or for good with `memcurate purge {self.asking_about}` and apply.",
                )
        return redact(text, self.known, self.cleared)

    def changes(self, entry: Entry) -> bool:
        """Whether the entry still holds something that may be masked in its origin."""
        return any(self.for_origin(text) != text for text in (entry.content, entry.title or ""))


NO_ANSWERS = Masking()
