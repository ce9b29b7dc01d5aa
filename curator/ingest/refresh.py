"""Updates what the store derives from a checkout: tracked entries, relations and findings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from curator.errors import UnknownMemoryError
from curator.ingest.outside_changes import sync_shared, take_inbox
from curator.model.finding import Finding
from curator.model.memory import LIVING, Memory, text_hash
from curator.model.opinion import Opinion
from curator.model.progress import Progress, quietly
from curator.repo.state import read_state
from curator.rules_version import rules_version
from curator.store.checkouts import AuditMark
from curator.store.opinions import OpinionRows
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.findings.full import MemoryChecker

_AUDIT_CHUNK = 5_000


def refresh(workspace: Workspace, progress: Progress = quietly) -> bool:
    """Redo only what a commit, an edit or a change to the store has outdated. Return False if nothing was."""
    take_inbox(workspace)
    workspace.reload()
    sync_shared(workspace)
    store, view = workspace.store, workspace.view
    earlier = store.checkouts.mark(view)
    checkout = read_state(workspace.repo).fingerprint
    fingerprint = text_hash(f"{rules_version()} {checkout} {workspace.settings} {view}")
    if earlier == AuditMark(fingerprint, store.log.last_id()):
        return False
    # Imported late, here and below: most commands find everything up to date.
    from curator.ingest.provenance import place_remaining
    from curator.ingest.relate import relate

    if fingerprint != earlier.fingerprint:
        _read_checkout(workspace, progress)
    place_remaining(workspace)
    relate(workspace, progress)
    mark = AuditMark(fingerprint, store.log.last_id())
    if fingerprint == earlier.fingerprint:
        keys = store.memories.living_among(view, store.log.keys_changed_after(earlier.log_id))
    else:
        keys = store.memories.keys(view, LIVING, tracked=False)
    for start in range(0, len(keys), _AUDIT_CHUNK):
        progress("Auditing memories", start, len(keys))
        audit_stored(workspace, store.memories.get_many(keys[start : start + _AUDIT_CHUNK]))
    with store.transaction():
        store.checkouts.set_mark(view, mark)
    return True


def look_up(workspace: Workspace, ids: Sequence[str], *, audited: bool = False) -> list[Memory]:
    """Return the memories with these ids. With `audited`, their findings are brought up to date as well."""
    sync_shared(workspace)
    try:
        memories = [workspace.find(memory_id) for memory_id in ids]
    except UnknownMemoryError:  # The audit prints ids of tracked entries that the store has not seen.
        _read_checkout(workspace, quietly)
        memories = [workspace.find(memory_id) for memory_id in ids]
    else:
        if audited and any(memory.tracked for memory in memories):
            _read_checkout(workspace, quietly)
    if audited:
        audit_stored(workspace, memories)
    return memories


def audit_stored(workspace: Workspace, memories: Sequence[Memory]) -> None:
    """Check these memories against the checkout now, and keep the findings."""
    from curator.findings.full import MemoryChecker

    own = [one for one in memories if one.project_id in workspace.view.project_ids and not one.tracked]
    if not own:
        return
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        findings, _ = checker.check(own, confirming=False)
        ids = {(memory.file, memory.line): memory.id for memory in own}
        findings += [
            replace(one, memory=ids.get((one.file, one.line))) for one in checker.personal_findings()
        ]
        findings += _opinion_warnings(workspace, checker, own)
    _save_findings(workspace, {memory.id: memory.key for memory in own}, findings)


def _read_checkout(workspace: Workspace, progress: Progress) -> None:
    from curator.findings.full import MemoryChecker
    from curator.ingest.instructions import mirror_instructions

    progress("Auditing instruction files", 0, None)
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        keys = mirror_instructions(workspace, checker.files.texts(checker.files.paths))
        entries = checker.opinions.entries_judged(_opinions(workspace, keys))
        _save_findings(
            workspace, keys, checker.check_files() + _opinion_warnings(workspace, checker, entries)
        )


def _opinions(workspace: Workspace, memory_ids: Collection[str]) -> list[Opinion]:
    return OpinionRows(workspace.store.db).of(workspace.project.id, memory_ids)


def _opinion_warnings(
    workspace: Workspace, checker: "MemoryChecker", memories: list[Memory]
) -> list[Finding]:
    opinions = _opinions(workspace, [memory.id for memory in memories])
    return checker.screen.keep(checker.opinions.warnings(opinions, memories))


def _save_findings(workspace: Workspace, keys: dict[str, int], findings: list[Finding]) -> None:
    keyed = [(keys[finding.memory], finding) for finding in findings if finding.memory in keys]
    with workspace.store.transaction():
        workspace.store.checkouts.replace_findings(workspace.view, keys.values(), keyed)
