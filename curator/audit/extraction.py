"""From a file or a stored memory to the claims that it makes."""

import functools
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from curator.audit.cache import AuditCache, CacheSection
from curator.audit.checkers import CHECKS
from curator.audit.model import Claim
from curator.audit.path_claims import header_claim
from curator.language.blocks import passage_of, passages_in
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.memory import Memory
from curator.text.decoding import split_lines
from curator.text.own_block import MANAGED_START, exported_lines

if TYPE_CHECKING:
    from curator.text.markdown import Block

ARRIVALS = "arrivals"
"""This stands in a trigger for the check of a denial, which only something new can break."""

_JUDGED_HOWEVER_WORDED = ("paths", "tasks")
"""History can show that a line relied on one of these, even if it reads like a prohibition."""
_GLOB_FIELDS = ("globs", "paths", "applyTo")


class LocatedClaim(NamedTuple):
    check: str
    claim: Claim[Any]
    """Its line counts from 0 in the whole file or memory."""
    memory: str | None = None
    """The id of the entry that holds it."""


def trigger_of(located: LocatedClaim) -> str:
    """Return what a change must touch to break a claim."""
    check, claim, _ = located
    return f"{ARRIVALS if claim.stance is Stance.DENIES else check} {claim.key}"


def in_passage(passage: Passage, first_line: int = 0, memory: str | None = None) -> Iterator[LocatedClaim]:
    for name, check in CHECKS.items():
        for claim in check.claims(passage):
            if claim.key and (claim.stance is not Stance.NONE or name in _JUDGED_HOWEVER_WORDED):
                yield LocatedClaim(
                    name, claim._replace(line=claim.line + first_line) if first_line else claim, memory
                )


def in_file(path: str, text: str, entries: CacheSection | None = None) -> list[LocatedClaim]:
    """Secrets are masked first, since claims are cached. Raises SourceError for a file beyond the limits.

    `entries` holds what was found in each entry of the file's last version, and is left holding this one's.
    """
    # Imported late: most commits leave the instruction files as they were.
    from curator.text.markdown import parse_markdown
    from curator.text.redaction import passwords_apart, redact

    document = parse_markdown(text, path)
    header = split_lines(text)[: document.frontmatter.line_count]
    found = [
        LocatedClaim("paths", claim)
        for field in _GLOB_FIELDS
        for glob in map(redact, document.frontmatter.items(field))
        if (claim := header_claim(glob, next((n for n, line in enumerate(header) if glob in line), 0)))
    ]
    known = passwords_apart(text)
    masked, earlier = functools.cache(lambda part: redact(part, known)), dict(entries or {})
    entries = {} if entries is None else entries
    entries.clear()
    for block in document.blocks:
        parts = (
            block.kind,
            block.text,
            block.headings,
            block.lead,
            block.parents,
            block.language,
            sorted(known),
        )
        mark = hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()
        entries[mark] = earlier[mark] if mark in earlier else _in_block(path, block, masked)
        for check, claim, memory in (_located(*row) for row in entries[mark]):
            found.append(LocatedClaim(check, claim._replace(line=claim.line + block.line - 1), memory))
    if MANAGED_START in text:  # What we exported is no entry, but agents read it like one.
        for block in parse_markdown("\n".join(exported_lines(split_lines(text))), path).blocks:
            found += in_passage(passage_of(block, mask=masked), block.line - 1)
    return list(dict.fromkeys(found))


def _in_block(path: str, block: "Block", masked: Callable[[str], str]) -> list[LocatedClaim]:
    from curator.text.entry_ids import tracked_id
    from curator.text.markdown import BlockKind

    passage = passage_of(block, mask=masked)
    memory = None if block.kind is BlockKind.HEADING else tracked_id(path, block.text)
    return list(in_passage(passage, memory=memory))


def in_memory(memory: Memory) -> list[LocatedClaim]:
    headings = tuple(memory.title.split(" › ")) if memory.title and memory.file else ()
    passages = passages_in(memory.content, headings)
    return [found for line, passage in passages for found in in_passage(passage, line, memory.id)]


class FileClaims:
    """The claims of instruction files, extracted once for each content."""

    def __init__(self, cache: AuditCache, blobs: Mapping[str, str], read: Callable[[str], str]) -> None:
        self._cache = cache
        self._section = section = cache.texts("claims")
        self._blobs = blobs
        self._read = read
        for path in section.keys() - blobs.keys():
            del section[path]

    def of(self, path: str, triggers: set[str] | None = None) -> list[LocatedClaim]:
        """Return the file's claims, or with `triggers` only those that one of them sets off."""
        if not self._section.get(path, "").startswith(f"{self._blobs[path]}\n"):
            found = self._extract(path)
            # Each claim has its own line of JSON, so that a change loads only those that it sets off.
            lines = map(json.dumps, (list(map(trigger_of, found)), *found))
            self._section[path] = "\n".join([self._blobs[path], *lines])
        _, listed, *rows = self._section[path].split("\n")
        if triggers is not None:
            rows = [row for trigger, row in zip(json.loads(listed), rows, strict=True) if trigger in triggers]
        return [_located(*row) for row in json.loads(f"[{','.join(rows)}]")]

    def _extract(self, path: str) -> list[LocatedClaim]:
        """An edit leaves most of a file's entries as they were, so only the others are read again."""
        by_path = self._cache.texts("entries")
        for gone in by_path.keys() - self._blobs.keys():
            del by_path[gone]
        entries = json.loads(by_path.get(path, "{}"))
        found = in_file(path, self._read(path), entries)
        by_path[path] = json.dumps(entries, separators=(",", ":"))
        return found


def _located(check: str, fields: list[Any], memory: str | None) -> LocatedClaim:
    """Make a claim from its row in the cache, where JSON has turned each tuple into a list."""
    ref, name, key, line, form, stance, about, places = fields
    if isinstance(about, list):
        values = (tuple(value) if isinstance(value, list) else value for value in about)
        about = cast(Any, CHECKS[check]).Detail(*values)
    claim = Claim(ref, name, key, line, Form(form), Stance(stance), about, tuple(places))
    return LocatedClaim(check, claim, memory)
