"""One memory's card as text."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from itertools import islice

from curator.cli.output import paint, say
from curator.cli.tables import finding_line, short_id
from curator.findings.opinions.citation_text import describe_citation
from curator.model.memory import GRAVE, Evidence, Memory, Occurrence
from curator.review.cards import Card
from curator.review.describe import expiry_text, place_text, reuse_text, revision_text, step_text
from curator.sharing.share import shared_file_of
from curator.text.display import one_line
from curator.workspace import Workspace

_MOST_LINES = 10
_DIFF_HEADER_LINES = 3


def print_card(workspace: Workspace, card: Card) -> None:
    memory = card.memory
    if memory.title:
        say(paint(one_line(memory.title), dim=True))
    say(paint(memory.content, bold=True))
    if card.previous_text is not None:
        say()
        diff = unified_diff(card.previous_text.split("\n"), memory.content.split("\n"), lineterm="")
        for line in islice(diff, _DIFF_HEADER_LINES, None):
            say(paint(line, {"-": "red", "+": "green"}.get(line[:1])))
    if card.findings:
        say()
    for finding in card.findings:
        say(finding_line(finding))
    say()
    print_facts(_facts(workspace, card))


def print_facts(facts: Iterable[tuple[str, Sequence[str | None]]]) -> None:
    for name, values in facts:
        lines = [value for value in values if value]
        if len(lines) > _MOST_LINES and name != "Rewrite":  # Nobody should accept what they have not seen.
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES:,} more"]
        for number, line in enumerate(lines):
            say(paint(("" if number else name).ljust(10), dim=True), one_line(line))


def _facts(workspace: Workspace, card: Card) -> Iterator[tuple[str, list[str | None]]]:
    memory = card.memory
    standing = "" if memory.status in GRAVE else ", an authority" if card.is_authority else ", a hint"
    yield "Id", [memory.id]
    yield (
        "Status",
        ["shared on another branch" if memory.is_on_another_branch else f"{memory.status}{standing}"],
    )
    yield "Type", [f"{memory.type}, {memory.confidence} confidence"]
    yield "Project", [memory.project]
    own_place = f"{memory.file}:{memory.line}" if memory.tracked else memory.source
    yield "Source", [*map(_occurrence, card.occurrences)] or [own_place or "none given"]
    if shared := shared_file_of(workspace, memory):
        yield "Shared in", [shared.path]
        yield "Why", [*(shared.why or "").split("\n")]
        yield "Links", [*shared.links]
    yield "Learnt by", [memory.proposed_by]
    yield "Revision", [revision_text(memory, workspace.repo.commits_since(memory.revision or ""))]
    yield "Owner", [memory.owner or "nobody yet"]
    yield "Expires", [f"{expiry_text(memory, workspace.now())}, {reuse_text(memory)}"]
    yield "Paths", [", ".join(memory.paths)]
    yield "Review on", [", ".join(memory.review_when)]
    yield "Tags", [", ".join(memory.tags)]
    yield "Evidence", [*map(_evidence, card.evidence)]
    if opinion := card.opinion:
        yield "Verified", [f"{opinion.assessment}, says {opinion.byline}", opinion.reason]
        yield "Cites", [*map(describe_citation, opinion.citations)]
    if card.proposal:
        accepting = f"`memcurate supersede {short_id(memory)} --rewrite` accepts it"
        yield "Rewrite", [*(card.proposal.rewrite or "").split("\n"), accepting]
    yield "Related", [f"{one.relation} of {_headline(one.memory)}" for one in card.related]
    yield "Replaced", [*map(_headline, card.predecessors)]
    yield "Successor", [_headline(card.successor)] if card.successor else []
    yield "History", [f"{entry.at:%Y-%m-%d} {step_text(entry)}" for entry in reversed(card.history)]


def _occurrence(occurrence: Occurrence) -> str:
    facts = (place_text(occurrence), None if occurrence.line else occurrence.key, occurrence.note)
    return " · ".join(filter(None, facts))


def _evidence(evidence: Evidence) -> str:
    facts = (
        evidence.role,
        evidence.client,
        evidence.model,
        f"{evidence.at:%Y-%m-%d}" if evidence.at else None,
    )
    return f"“{evidence.quote}” ({', '.join(filter(None, facts))})"


def _headline(memory: Memory) -> str:
    return f"{short_id(memory)} ({memory.status}) {one_line(memory.content, 100)}"
