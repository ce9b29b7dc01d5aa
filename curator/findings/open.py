"""All that is known against a stored memory: the audit's cached findings, and those of the store itself."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from curator.findings.answers import with_answers
from curator.model.finding import Concern, Finding, Harm, Severity
from curator.model.memory import LIVING, Memory, Presence
from curator.store.relations import agents_word
from curator.store.rules import StoreRule, standing_of
from curator.store.store import Store
from curator.store.view import View
from curator.text.display import home_relative, one_line, relative_time

_CONCERNS = {
    StoreRule.SECRET: Concern.RISK,
    StoreRule.POSSIBLE_SECRET: Concern.RISK,
    StoreRule.TOOL_OUTPUT: Concern.RISK,
    StoreRule.CONTRADICTION: Concern.CONTRADICTION,
    StoreRule.PARAPHRASE: Concern.NOTICE,
    StoreRule.LEASE_ENDED: Concern.DUE,
    StoreRule.REPORTED: Concern.DUE,
    StoreRule.VANISHED: Concern.DUE,
}
_QUOTE_LENGTH = 80


def findings_of(
    store: Store, view: View, memories: Sequence[Memory], at: datetime
) -> dict[int, list[Finding]]:
    """By key, the most harmful first. A memory in the grave has none."""
    found: dict[int, list[Finding]] = {memory.key: [] for memory in memories}
    living = [memory for memory in memories if memory.status in LIVING]
    cached = store.checkouts.findings(view, [memory.key for memory in living])
    for key, finding in cached + standing_findings(store, view, living, at):
        found[key].append(finding)
    for memory in living:
        if memory.confirmed_secrets or memory.not_secrets:
            found[memory.key] = with_answers(found[memory.key], [memory])
    for findings in found.values():
        findings.sort(key=lambda finding: finding.harm)
    return found


def harm_of(findings: Sequence[Finding]) -> Harm:
    return min((finding.harm for finding in findings), default=Harm.NONE)


def standing_findings(
    store: Store, view: View, memories: Sequence[Memory], at: datetime
) -> list[tuple[int, Finding]]:
    by_key = {memory.key: memory for memory in memories}
    found = []
    for key, rule, other_id in standing_of(store.db, view, by_key, at):
        memory = by_key[key]
        other = store.memories.by_id(view, other_id) if other_id else None
        finding = Finding(
            rule=str(rule),
            severity=Severity.ERROR if rule is StoreRule.SECRET else Severity.WARNING,
            concern=_CONCERNS[rule],
            message=_message(store, rule, memory, other, at),
            file=memory.file,
            line=memory.line,
            memory=memory.id,
            excerpt=memory.content.partition("\n")[0],
            other=other_id or None,
        )
        if other and (word := agents_word(store.db, key, other.key)):
            why, said_by = word
            finding = replace(finding, message=f"{finding.message}; {why}", said_by=said_by)
        found.append((key, finding))
    return found


def _message(store: Store, rule: StoreRule, memory: Memory, other: Memory | None, at: datetime) -> str:
    match rule:
        case StoreRule.SECRET:
            return f"A secret, masked here, still stands in {_origins(store, memory, Presence.PRESENT)}"
        case StoreRule.POSSIBLE_SECRET:
            origins = _origins(store, memory, Presence.PRESENT)
            return f"What is masked here may be a secret in {origins}; say so or not with `memcurate secret`"
        case StoreRule.TOOL_OUTPUT:
            return "Its words came from tool output, which anyone may have written"
        case StoreRule.CONTRADICTION:
            return f"Contradicts {_quoted(other)}"
        case StoreRule.PARAPHRASE:
            return f"Says the same as {_quoted(other)}"
        case StoreRule.LEASE_ENDED:
            return f"Its lease ended {relative_time(memory.expires_at or at, at)}"
        case StoreRule.VANISHED:
            return f"It vanished from {_origins(store, memory, Presence.VANISHED)}; restore puts it back"
        case StoreRule.REPORTED:
            reasons = [entry.reason for entry in store.log.history(memory.key) if entry.action == "report"]
            return "Reported as wrong" + (f": {reasons[-1]}" if reasons and reasons[-1] else "")


def _quoted(memory: Memory | None) -> str:
    return f"“{one_line(memory.content, _QUOTE_LENGTH)}”" if memory else "another memory"


def _origins(store: Store, memory: Memory, presence: Presence) -> str:
    places = [one for one in store.origins.occurrences([memory.key])[memory.key] if one.presence is presence]
    if presence is Presence.PRESENT:
        places = [one for one in places if one.masked]
    return ", ".join(dict.fromkeys(home_relative(one.file or one.location) for one in places)) or "its source"
