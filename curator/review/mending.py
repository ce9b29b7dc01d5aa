"""Fixes references in stored memories, and turns links that lead nowhere into plain words. Neither approves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from curator.errors import RefusedError
from curator.model.finding import Finding
from curator.model.history import Action
from curator.model.memory import LIVING, Memory
from curator.review import summaries
from curator.review.cards import probable_fix
from curator.review.links import TopicLink, dangling_in, links_lost_with
from curator.review.lists import open_findings
from curator.review.replacing import fixed_text
from curator.review.succession import Outcome, Succession
from curator.review.verdicts import bury_in
from curator.sources.files.topics import Link, SummaryPart, without_links
from curator.store.batch import Batch
from curator.text.display import count
from curator.workspace import Workspace

_MOST_NAMED_FIXES = 3


def fix(
    workspace: Workspace, keys: Sequence[int], commit_id: str | None = None, *, probable: bool = False
) -> Outcome:
    """Fix all that can be fixed in these memories and in their topics' summaries, or what one commit broke.

    With `probable`, the person has also agreed to the `probable_moves`.
    """
    memories = [one for one in workspace.store.memories.get_many(keys) if one.status in LIVING]
    findings = open_findings(workspace, memories)
    if probable:
        findings = {key: list(map(_with_probable_fix, listed)) for key, listed in findings.items()}
    fixable = {one.key: _fixable(findings[one.key], commit_id) for one in memories}
    links = [] if commit_id else dangling_in(workspace, memories)
    outcome = fix_findings(workspace, memories, fixable, links, commit_id)
    _audit_mended(workspace, outcome)
    return outcome


def probable_moves(workspace: Workspace, keys: Sequence[int], commit_id: str | None = None) -> list[Finding]:
    """Return the findings whose fix is only probable, each with that fix."""
    findings = open_findings(workspace, workspace.store.memories.get_many(keys))
    unfixed = (finding for listed in findings.values() for finding in listed if not finding.fix)
    return _fixable(map(_with_probable_fix, unfixed), commit_id)


def fix_findings(
    workspace: Workspace,
    memories: Sequence[Memory],
    findings: Mapping[int, Sequence[Finding]],
    links: Iterable[TopicLink] = (),
    commit_id: str | None = None,
) -> Outcome:
    """Make one batch of these fixes. `findings` are given by the memory's key."""
    texts = _unlinked({one.key: fixed_text(one.content, findings[one.key]) for one in memories}, links)
    new_summaries = _fixed_summaries(workspace, memories, findings, commit_id)
    reason = _reason([finding for listed in findings.values() for finding in listed])
    with workspace.batch(Action.FIX, reason) as batch:
        corrected = sum(summaries.correct(workspace, batch, one, new) for one, new in new_summaries)
        outcome = _mend_each(workspace, batch, memories, texts)
    outcome.summaries = corrected
    outcome.refused += [
        (one, "the stale name could not be told from the words around it")
        for one in memories
        if findings[one.key] and texts[one.key] == one.content
    ]
    return outcome


def bury_and_unlink(workspace: Workspace, keys: Sequence[int], reason: str | None = None) -> Outcome:
    """Bury memories, and in the same batch turn the links to the topics that go with them into plain words."""
    with workspace.batch(Action.BURY, reason) as batch:
        links = links_lost_with(workspace, keys)
        # A line of a tracked index is a memory of its own, and is worth nothing without its topic.
        index_lines = [link.memory.key for link in links if link.is_index_line]
        outcome = bury_in(workspace, batch, [*keys, *index_lines])
        links = [link for link in links if not link.is_index_line]
        linking = list({link.memory.key: link.memory for link in links}.values())
        texts = _unlinked({memory.key: memory.content for memory in linking}, links)
        unlinked = _mend_each(workspace, batch, linking, texts)
    outcome.refused += unlinked.refused
    outcome.mended = unlinked.mended
    _audit_mended(workspace, outcome)
    return outcome


def extent_of(outcome: Outcome) -> str:
    """Say how much a fix changed, such as `3 memories and 1 summary`."""
    amounts = {"memory": len(outcome.mended), "summary": outcome.summaries}
    return " and ".join(count(number, name) for name, number in amounts.items() if number) or "nothing"


def _audit_mended(workspace: Workspace, outcome: Outcome) -> None:
    """What else is wrong with the new wordings must show before the next verdict is given."""
    if outcome.mended:
        from curator.ingest.refresh import audit_stored  # Imported late: most verdicts need no audit.

        audit_stored(workspace, list(outcome.mended.values()))


def _with_probable_fix(finding: Finding) -> Finding:
    return replace(finding, fix=finding.fix or probable_fix(finding))


def _fixable(findings: Iterable[Finding], commit_id: str | None) -> list[Finding]:
    return [
        finding
        for finding in findings
        if finding.fix and commit_id in (None, finding.broken_by and finding.broken_by.id)
    ]


def _unlinked(texts: Mapping[int, str], links: Iterable[TopicLink]) -> dict[int, str]:
    by_key: dict[int, set[Link]] = defaultdict(set)
    for one in links:
        if one.link:
            by_key[one.memory.key].add(one.link)
    return {key: without_links(text, by_key[key]) for key, text in texts.items()}


def _fixed_summaries(
    workspace: Workspace,
    memories: Sequence[Memory],
    findings: Mapping[int, Sequence[Finding]],
    commit_id: str | None,
) -> list[tuple[Memory, dict[SummaryPart, str]]]:
    """Return one memory of each topic, with the topic's summaries as the fix leaves them."""
    by_file: dict[str | None, list[Memory]] = defaultdict(list)
    for memory in memories:
        by_file[memory.file].append(memory)
    current = {parts[0]: summaries.correctable_summaries(workspace, parts[0]) for parts in by_file.values()}
    stale = summaries.stale_references(workspace, current)
    fixed = []
    for memory, lines in current.items():
        known = [finding for part in by_file[memory.file] for finding in findings[part.key]]
        known += _fixable(stale[memory.key], commit_id)
        fixed.append((memory, {line.part: fixed_text(line.text, known) for line in lines}))
    return fixed


def _mend_each(
    workspace: Workspace, batch: Batch, memories: Sequence[Memory], texts: Mapping[int, str]
) -> Outcome:
    outcome, succession = Outcome(), Succession(workspace, batch)
    for seen in memories:
        if texts[seen.key] == seen.content:
            continue
        try:
            old, successor = succession.mend(seen, texts[seen.key])
        except RefusedError as error:
            outcome.refused.append((seen, error.cause))
        else:
            outcome.changed.append(old)
            outcome.mended[old.key] = successor
    return outcome


def _reason(findings: Sequence[Finding]) -> str:
    changes = list(dict.fromkeys(f"{finding.ref} is now {finding.fix}" for finding in findings))
    if len(changes) > _MOST_NAMED_FIXES:
        return f"{count(len(changes), 'reference')} moved"
    return "; ".join(changes) or "a link led nowhere"
