"""The store repeats the rules of authority and expiry in SQL, for speed. Both must give the same answers."""

from dataclasses import replace
from datetime import timedelta
from itertools import product

from curator.findings.open import findings_of
from curator.model.history import Action
from curator.model.lifecycle import is_past_lease
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Memory, Status
from curator.review.lists import counts
from curator.review.sweep import run_out
from curator.store.serving import Servable


def test_sql_and_python_agree_on_every_kind_of_memory(workspace):
    store, view, policy, at = workspace.store, workspace.view, workspace.settings.policy, workspace.now()
    workspace.now = lambda: at
    edges = [edge + timedelta(seconds=gap) for edge in (at, policy.grace_start(at)) for gap in (-1, 0, 1)]
    choices = {
        "status": Status,
        "project_id": (view.project_id, GLOBAL_PROJECT, UNASSIGNED_PROJECT),
        "expires_at": (None, *edges),
        "pinned": (False, True),
        "tracked": (False, True),
        "source": (None, "", "manual"),
        "owner": (None, "", "Ana"),
    }
    made = [
        Memory(id=str(number), content="A text.", file="AGENTS.md", **dict(zip(choices, values, strict=True)))
        for number, values in enumerate(product(*choices.values()))
    ]
    with workspace.system_batch(Action.PROPOSE) as batch:
        keys = batch.create(made, placed_in=view.project_id)
        store.checkouts.set_entries(view, keys)
    memories = [replace(memory, key=key) for memory, key in zip(made, keys, strict=True)]

    authorities = {one.key for one in memories if policy.is_authority(one, at, in_conflict=False)}
    servable = Servable(store.db, view, policy, at)
    assert servable.among(keys) == {outline.key for outline in servable.outlines()} == authorities
    assert servable.best_matches("text", len(keys)).keys() == authorities

    expiring = {one.key for one in memories if policy.has_run_out(one, at)}
    assert {one.key for one in run_out(workspace)} == expiring
    assert counts(workspace).run_out == len(expiring)

    due = {one.key for one in memories if one.status is Status.ACTIVE and is_past_lease(one, at)}
    assert {key for key, found in findings_of(store, view, memories, at).items() if found} == due
    assert authorities and expiring and due
