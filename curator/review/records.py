"""Memories and findings as the JSON that scripts read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from curator.findings.open import findings_of
from curator.model.history import LogEntry
from curator.model.memory import GRAVE, Evidence, Memory, Occurrence
from curator.model.times import format_time
from curator.workspace import Workspace

Record = dict[str, Any]

_MEMORY_FIELDS = """
    id type project repo_root branch scope title content source confidence status superseded_by created_at
    updated_at tags owner revision revision_inferred paths expires_at review_when pinned approved_at
    reuse_count asked_again tracked file line proposed_by
""".split()  # noqa: SIM905
_EVIDENCE_FIELDS = "session role quote client model at file line context after_tool_output".split()  # noqa: SIM905
_OCCURRENCE_FIELDS = ("kind", "location", "key", "presence", "line", "access_count", "masked", "note")


def memory_records(workspace: Workspace, keys: Sequence[int]) -> Iterator[Record]:
    store = workspace.store
    for page in store.memories.pages(keys):
        page_keys = [memory.key for memory in page]
        findings = findings_of(store, workspace.view, page, workspace.now())
        evidence, occurrences = store.evidence.of(page_keys), store.origins.occurrences(page_keys)
        deaths = store.log.status_changes([memory.key for memory in page if memory.status in GRAVE])
        related = defaultdict(list)
        for key, _, other_id, relation, _ in store.memories.links(page_keys):
            related[key].append({"id": other_id, "relation": relation})
        for memory in page:
            key = memory.key
            yield _record(memory, _MEMORY_FIELDS) | {
                "findings": [finding.as_json() for finding in findings[key]],
                "evidence": [_record(one, _EVIDENCE_FIELDS) for one in evidence[key]],
                "related": related[key],
                "occurrences": [_record(one, _OCCURRENCE_FIELDS) for one in occurrences[key]],
                "death": log_record(deaths[key]) if key in deaths else None,
            }


def log_record(entry: LogEntry) -> Record:
    return {
        "action": entry.action,
        "at": format_time(entry.at),
        "who": entry.actor.name,
        "via": entry.actor.via,
        "revision": entry.actor.revision,
        "reason": entry.reason,
    }


def _record(item: Memory | Evidence | Occurrence, names: Sequence[str]) -> Record:
    values = ((name, getattr(item, name)) for name in names)
    return {name: format_time(value) if isinstance(value, datetime) else value for name, value in values}
