"""Whatever the order of verdicts, reuse, time and undo, nothing is lost and the log explains it all."""

from contextlib import suppress
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from curator.errors import RefusedError
from curator.ingest.outside_changes import open_workspace, take_inbox
from curator.ingest.renewal import Renewer
from curator.model.history import Action
from curator.model.lifecycle import RENEWAL_CAP
from curator.model.memory import MemoryType, Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.sweep import sweep
from curator.review.undo import undo
from tests.helpers import let_days_pass, propose, run_sql
from tests.support import Checkout

WORDINGS = st.sampled_from([f"Parcels ship from depot {name}." for name in "ABCDEF"])
SIDES = st.integers(0, 1)
PICKS = st.integers(0, 20)


class Curation(RuleBasedStateMachine):
    """Two projects share a store and its global memories, so that one's undo meets the other's verdicts."""

    def __init__(self, roots, db):
        super().__init__()
        self.sides = [open_workspace(root, db) for root in roots]
        self.store = self.sides[0].store
        self.seen = set()

    def teardown(self):
        for side in self.sides:
            side.close()

    def memories(self):
        return self.store.memories.where("1")

    def key(self, pick):
        memories = self.memories()
        return memories[pick % len(memories)].key

    @initialize()
    def start(self):
        for text in "Parcels ship from depot A.", "Parcels ship from depot B.":
            propose(self.sides[0], text, is_global=True)

    @rule(side=SIDES, text=WORDINGS, kind=st.sampled_from(MemoryType), is_global=st.booleans())
    def add(self, side, text, kind, is_global):
        propose(self.sides[side], text, type=kind, is_global=is_global)

    @rule(
        side=SIDES,
        verdict=st.sampled_from([verdicts.approve, verdicts.bury, verdicts.restore]),
        picks=st.lists(PICKS, min_size=1, max_size=3),
    )
    def judge(self, side, verdict, picks):
        verdict(self.sides[side], [self.key(pick) for pick in picks])

    @rule(side=SIDES, pick=PICKS, text=WORDINGS)
    def supersede(self, side, pick, text):
        with suppress(RefusedError):
            verdicts.supersede(self.sides[side], [self.key(pick)], text)

    @rule(side=SIDES, pick=PICKS, successor=PICKS)
    def supersede_by(self, side, pick, successor):
        with suppress(RefusedError):
            verdicts.supersede_by(self.sides[side], [self.key(pick)], self.key(successor))

    @rule(side=SIDES, pick=PICKS, pinned=st.booleans())
    def pin(self, side, pick, pinned):
        verdicts.edit(self.sides[side], [self.key(pick)], Adjustments(pinned=pinned))

    @rule(pick=PICKS, event=st.sampled_from("uvwxyz"))
    def reuse(self, pick, event):
        workspace, key = self.sides[0], self.key(pick)
        before = self.store.memories.get(key)
        with workspace.system_batch(Action.REUSE) as batch:
            Renewer(workspace).reused(batch, key, event, workspace.now())
        after = self.store.memories.get(key)
        if before.status is Status.ACTIVE:
            assert (
                before.expires_at
                <= after.expires_at
                <= max(before.expires_at, before.approved_at + RENEWAL_CAP)
            )

    @rule(pick=PICKS, text=WORDINGS)
    def edit_outside(self, pick, text):
        run_sql(self.store.path, "UPDATE memories SET content = ? WHERE key = ?", (text, self.key(pick)))
        take_inbox(self.sides[0])

    @rule(days=st.sampled_from([1, 20, 100, 400]), side=SIDES)
    def wait_and_sweep(self, days, side):
        for workspace in self.sides:
            let_days_pass(workspace, days)
        sweep(self.sides[side])

    @rule(side=SIDES, times=st.integers(1, 3))
    def undo(self, side, times):
        with suppress(RefusedError):
            for _ in range(times):
                undo(self.sides[side])

    @invariant()
    def nothing_is_lost(self):
        ids = {memory.id for memory in self.memories()}
        assert self.seen <= ids
        self.seen = ids

    @invariant()
    def supersessions_end(self):
        successors = {memory.id: memory.superseded_by for memory in self.memories()}
        for memory in self.memories():
            assert (memory.status is Status.SUPERSEDED) == (memory.superseded_by is not None)
            chain = [memory.id]
            while successors[chain[-1]]:
                assert successors[chain[-1]] not in chain
                chain.append(successors[chain[-1]])

    @invariant()
    def the_log_explains_every_state(self):
        for memory in self.memories():
            state, approved_versions = {}, set()
            for entry in self.store.log.history(memory.key):
                assert all(state.get(name, value) == value for name, value in (entry.before or {}).items())
                state |= {**entry.after, "version": entry.version}
                if entry.action is Action.APPROVE:
                    approved_versions.add(entry.version)
            assert state == {name: getattr(memory, name) for name in state}
            assert {"status", "expires_at"} <= state.keys()
            assert self.store.memories.text_of(memory.version) == memory.content
            assert memory.status is not Status.ACTIVE or memory.version in approved_versions

    @invariant()
    def the_index_holds_just_the_active(self):
        active = {memory.key for memory in self.memories() if memory.status is Status.ACTIVE}
        assert self.store.search.mentioning(["parcels"]) == active


def test_random_orders_of_verdicts_reuse_time_and_undo(home):
    roots, numbers = [Checkout(home / name).root for name in ("shop", "blog")], count()
    run_state_machine_as_test(
        lambda: Curation(roots, home / f"{next(numbers)}.db"),
        settings=settings(
            max_examples=25,
            stateful_step_count=40,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
