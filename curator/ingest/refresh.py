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
from curator.store.audit_inputs import AuditInputs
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
    basis = f"{rules_version()} {workspace.settings} {view}"
    fingerprint = text_hash(f"{basis} {read_state(workspace.repo).fingerprint}")
    if earlier == AuditMark(fingerprint, store.log.last_id()):
        return False
    # Imported late, here and below: most commands find everything up to date.
    from curator.findings.full import MemoryChecker
    from curator.findings.inputs import CheckoutState, changed_inputs, state_of
    from curator.ingest.provenance import place_remaining
    from curator.ingest.relate import relate

    inputs = AuditInputs(store.db, view)
    saved = inputs.state(text_hash(f"{basis} {earlier.fingerprint}"))
    state = before = saved and CheckoutState(*saved)
    changed: set[int] | None = set()
    if fingerprint != earlier.fingerprint:
        with MemoryChecker(workspace.repo, workspace.settings) as checker:
            snapshot = checker.facts.snapshot
            state = state_of(snapshot, checker.facts.history.head, before)
            changed = changed_inputs(snapshot, before, state) if before and state else None
            _audit_tracked(workspace, checker, progress)
    place_remaining(workspace)
    relate(workspace, progress)
    mark = AuditMark(fingerprint, store.log.last_id())
    if changed is None:
        keys = store.memories.keys(view, LIVING, tracked=False)
    else:
        touched = inputs.keys_depending_on(changed) if changed else set()
        keys = store.memories.living_among(view, touched.union(store.log.keys_changed_after(earlier.log_id)))
    if keys:
        # One checker serves all the chunks, so that they share its passes over the code.
        with MemoryChecker(workspace.repo, workspace.settings) as checker:
            for start in range(0, len(keys), _AUDIT_CHUNK):
                progress("Auditing memories", start, len(keys))
                chunk = store.memories.get_many(keys[start : start + _AUDIT_CHUNK])
                _audit_own(workspace, checker, _own_among(workspace, chunk), is_refresh=True)
    with store.transaction():
        store.checkouts.set_mark(view, mark)
        inputs.set_state(text_hash(f"{basis} {fingerprint}"), state)
    return True


def look_up(workspace: Workspace, ids: Sequence[str], *, audited: bool = False) -> list[Memory]:
    """Return the memories with these ids. With `audited`, their findings are brought up to date as well."""
    sync_shared(workspace)
    try:
        memories = [workspace.find(memory_id) for memory_id in ids]
    except UnknownMemoryError:  # The audit prints ids of tracked entries that the store has not seen.
        _read_checkout(workspace)
        memories = [workspace.find(memory_id) for memory_id in ids]
    else:
        if audited and any(memory.tracked for memory in memories):
            _read_checkout(workspace)
    if audited:
        audit_stored(workspace, memories)
    return memories


def audit_stored(workspace: Workspace, memories: Sequence[Memory]) -> None:
    """Check these memories against the checkout now, and keep the findings."""
    from curator.findings.full import MemoryChecker

    if own := _own_among(workspace, memories):
        with MemoryChecker(workspace.repo, workspace.settings) as checker:
            _audit_own(workspace, checker, own, is_refresh=False)


def _own_among(workspace: Workspace, memories: Sequence[Memory]) -> list[Memory]:
    return [one for one in memories if one.project_id in workspace.view.project_ids and not one.tracked]


def _audit_own(
    workspace: Workspace, checker: "MemoryChecker", own: list[Memory], *, is_refresh: bool
) -> None:
    from curator.findings.inputs import ANY_CHANGE

    findings, _ = checker.check(own, confirming=False)
    inputs = checker.inputs_of_checked(findings)
    ids = {(memory.file, memory.line): memory.id for memory in own}
    findings += [replace(one, memory=ids.get((one.file, one.line))) for one in checker.personal_findings()]
    opinions = _opinions(workspace, [memory.id for memory in own])
    findings += checker.screen.keep(checker.opinions.warnings(opinions, own))
    judged = {opinion.memory for opinion in checker.opinions.known(opinions)}
    for memory in own:
        # No record is kept of the checkout between two refreshes, of a citation's files, or of an index's length.
        if not is_refresh or memory.id in judged or (memory.file or "").endswith("MEMORY.md"):
            inputs[memory.key].add(ANY_CHANGE)
    with workspace.store.transaction():
        _save_findings(workspace, {memory.id: memory.key for memory in own}, findings)
        AuditInputs(workspace.store.db, workspace.view).replace(inputs)


def _read_checkout(workspace: Workspace) -> None:
    from curator.findings.full import MemoryChecker

    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        _audit_tracked(workspace, checker, quietly)


def _audit_tracked(workspace: Workspace, checker: "MemoryChecker", progress: Progress) -> None:
    from curator.ingest.instructions import mirror_instructions

    progress("Auditing instruction files", 0, None)
    keys = mirror_instructions(workspace, checker.files.texts(checker.files.paths))
    opinions = _opinions(workspace, keys)
    warnings = checker.opinions.warnings(opinions, checker.opinions.entries_judged(opinions))
    _save_findings(workspace, keys, checker.check_files() + checker.screen.keep(warnings))


def _opinions(workspace: Workspace, memory_ids: Collection[str]) -> list[Opinion]:
    return OpinionRows(workspace.store.db).of(workspace.project.id, memory_ids)


def _save_findings(workspace: Workspace, keys: dict[str, int], findings: list[Finding]) -> None:
    keyed = [(keys[finding.memory], finding) for finding in findings if finding.memory in keys]
    with workspace.store.transaction():
        workspace.store.checkouts.replace_findings(workspace.view, keys.values(), keyed)
