"""From a file or a stored memory to the claims that it makes."""

import functools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from curator.audit.cache import Shelf
from curator.audit.checks import CHECKS
from curator.audit.claims import Claim, Form, Stance
from curator.audit.patterns import lazy
from curator.audit.reading import diagrams
from curator.audit.reading.passage import Passage, context_of
from curator.audit.reading.path_names import header_claim
from curator.model.memory import Memory, entry_id
from curator.text.decoding import split_lines

ARRIVALS = "arrivals"
"""Stands in a trigger for the check of a denial, which only something new can break."""

_GLOB_FIELDS = ("globs", "paths", "applyTo")
_ITEM_START = lazy(r"\n(?=[ \t]*(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]|\n)")


class Citation(NamedTuple):
    check: str
    claim: Claim
    """Its line counts from 0 in the whole file or memory."""
    memory: str | None = None
    """The id of the entry that holds it."""


def trigger(citation: Citation) -> str:
    """What a change must touch to break a claim."""
    check, claim, _ = citation
    return f"{ARRIVALS if claim.stance is Stance.DENIES else check} {claim.key}"


def in_passage(passage: Passage, first_line: int = 0, memory: str | None = None) -> Iterator[Citation]:
    for name, check in CHECKS.items():
        for claim in check.claims(passage):
            if claim.stance is not Stance.NONE and claim.key:
                yield Citation(
                    name, claim._replace(line=claim.line + first_line) if first_line else claim, memory
                )


def in_file(path: str, text: str) -> list[Citation]:
    """Secrets are masked first, since claims are cached. Raises SourceError for a file beyond the limits."""
    # Imported late: most commits leave the instruction files as they were.
    from curator.text.markdown import BlockKind, parse_markdown
    from curator.text.redaction import redact

    document = parse_markdown(text, path)
    header = split_lines(text)[: document.frontmatter.line_count]
    found = [
        Citation("paths", claim)
        for field in _GLOB_FIELDS
        for glob in map(redact, document.frontmatter.items(field))
        if (claim := header_claim(glob, next((n for n, line in enumerate(header) if glob in line), 0)))
    ]
    masked = functools.cache(redact)
    for block in document.blocks:
        content = masked(block.text)
        if block.kind is BlockKind.HTML and content.startswith("<!--"):
            continue
        introductions = tuple(map(masked, filter(None, (block.lead, *block.parents))))
        context = context_of(tuple(map(masked, block.headings)), introductions)
        if block.kind is BlockKind.HEADING:
            context = context_of((*map(masked, block.headings), content))
        passage = Passage(content, context, block.language if block.kind is BlockKind.CODE else None)
        memory = None if block.kind is BlockKind.HEADING else entry_id(path, content)
        found += in_passage(passage, block.line - 1, memory)
    return list(dict.fromkeys(found))


def in_memory(memory: Memory) -> list[Citation]:
    headings = tuple(memory.title.split(" › ")) if memory.title and memory.file else ()
    passages = _passages(memory.content, headings)
    return [found for line, passage in passages for found in in_passage(passage, line, memory.id)]


def _passages(text: str, headings: tuple[str, ...]) -> Iterator[tuple[int, Passage]]:
    """Without the Markdown parser, which takes longer to load than a few memories take to check."""
    context = context_of(headings)
    if "\n" not in text:
        yield 0, Passage(text, context)
        return
    line = 0
    for index, part in enumerate(re.split(r"(?m)^[ \t]*```", text)):
        if index % 2:
            language, _, code = part.partition("\n")
            yield line + 1, Passage(code, context, language.strip().lower())
        elif diagrams.is_diagram(part.split("\n")):
            yield line, Passage(part, context, "")
        else:
            at = line
            for item in _ITEM_START.split(part):
                yield at, Passage(item, context)
                at += item.count("\n") + 1
                if item.rstrip("*_ \n").endswith((":", "：")):
                    context = context_of(headings, (item.strip(),))
                elif item.startswith("#"):
                    context = context_of((item.partition("\n")[0],))
        line += part.count("\n")


class FileCitations:
    """The citations of instruction files, extracted once for each content."""

    def __init__(self, shelf: Shelf, blobs: Mapping[str, str], read: Callable[[str], str]) -> None:
        self._shelf = shelf
        self._blobs = blobs
        self._read = read
        for path in shelf.keys() - blobs.keys():
            del shelf[path]

    def of(self, path: str, triggers: set[str] | None = None) -> list[Citation]:
        """With `triggers`, only those that one of them sets off."""
        if self._shelf.get(path, [None])[0] != self._blobs[path]:
            found = in_file(path, self._read(path))
            listed = "\n".join(sorted(set(map(trigger, found))))
            # Kept as text, so that a file that no change concerns costs nothing to load.
            self._shelf[path] = [self._blobs[path], listed, json.dumps(found, separators=(",", ":"))]
        _, listed, rows = self._shelf[path]
        if triggers is not None and triggers.isdisjoint(listed.split("\n")):
            return []
        found = [_citation(*row) for row in json.loads(rows)]
        return found if triggers is None else [one for one in found if trigger(one) in triggers]


def _citation(check: str, fields: list[Any], memory: str | None) -> Citation:
    ref, name, key, line, form, stance, detail, places = fields
    return Citation(
        check, Claim(ref, name, key, line, Form(form), Stance(stance), detail, tuple(places)), memory
    )
