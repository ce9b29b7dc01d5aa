"""Random sequences of verdicts, applies, outside edits and switches of branch.

Every preview must equal its write, and undoing everything must give the first bytes, outside edits aside.
For a long run, set PYTEST_SEQUENCES to the number of sequences. They are then drawn from a new seed.
"""

import os
import shutil
from collections import Counter
from contextlib import ExitStack, suppress

from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from curator import apply
from curator.apply import ChangeKind
from curator.clients import claude_slug
from curator.errors import RefusedError
from curator.ingest.outside_changes import open_workspace
from curator.ingest.refresh import refresh
from curator.ingest.scan import scan
from curator.model.memory import GRAVE, LIVING
from curator.review import verdicts
from curator.review.undo import undo
from tests.sources.kit import assert_sound, make_rekal, sql
from tests.support import Checkout, write_files

LONG_RUN = int(os.environ.get("PYTEST_SEQUENCES", "0"))

NOTES = """\
# Release

1. Freeze the schema.
2. Take a backup.
3. Run the migration.

Never do these:

- Push on Fridays.
- Edit the lock file
  by hand.
  - Not even its version.

## Tools

```sh
make clean
```

| Tool | Use |
|---|---|
| ruff | Linting |

- Push on Fridays.

Prices are in cents."""
AGENTS = "# Rules\n\n- Write small commits.\n- Name tests plainly.\n- Keep logs short.\n\nAsk before deleting data.\n"
AGENTS_ON_OTHER = "# Rules\n\n- Write small commits.\n- Review every query.\n- Keep logs short.\n"
CLAUDE = {
    "MEMORY.md": "# Memory\n\n- [Money](money.md) — rounding\n- [Database](db.md) — which one\n"
    "- A loose note.\n- [Style](style.md) — tone\n",
    "db.md": "---\nname: db\ndescription: Which one\n---\n\nThe database is PostgreSQL.\n\n**Why:** habit.\n",
    "money.md": "---\nname: money\ndescription: Rounding\n---\n- Round down.\n- Show two digits.\n",
    "style.md": "Answers stay brief.",
}
ROWS = ["Orders are never deleted.", "Invoices go out monthly.", "Refunds need a receipt."]
WORDINGS = [
    "Wording {} is new.",
    "Wording {0} has\ntwo lines, as {0} should.",
    "Wording {0} says to run:\n\n```sh\nmake target{0}\n```",
    "| Wording {} | Row |",
]
OUTSIDE = b"Outside"
OTHER_BRANCH = {"main": "other", "other": "main"}

picks = st.integers(0, 23)


class World:
    """A home folder with every kind of origin, scanned once and copied afresh for each sequence."""

    def __init__(self, home):
        self.home, self.template = home, home.with_name("template")
        self.shop = Checkout(home / "shop")
        self.shop.commit({"AGENTS.md": AGENTS, ".gitignore": "memory.md\n"})
        self.shop.git("switch", "--create", "other")
        self.shop.commit({"AGENTS.md": AGENTS_ON_OTHER})
        self.shop.git("switch", "main")
        self.notes, self.agents = self.shop.root / "memory.md", self.shop.root / "AGENTS.md"
        self.shop.write({"memory.md": NOTES.replace("\n", "\r\n")})
        self.claude = home / ".claude/projects" / claude_slug(self.shop.root) / "memory"
        write_files(self.claude, CLAUDE)
        self.rekal = make_rekal(home, *ROWS)
        with open_workspace(self.shop.root) as workspace:
            scan(workspace)
            refresh(workspace)
        shutil.rmtree(self.shop.root / ".git/hooks", ignore_errors=True)
        shutil.copytree(home, self.template)

    def reset(self):
        shutil.rmtree(self.home)
        shutil.copytree(self.template, self.home)

    def files(self):
        return {path: path.read_bytes() for path in (self.notes, self.agents, *sorted(self.claude.iterdir()))}

    def rows(self):
        return sql(self.rekal, "SELECT * FROM memories ORDER BY id")


class Sequence(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        world.reset()
        self.world, self.cleanup = world, ExitStack()
        self.workspace = self.cleanup.enter_context(open_workspace(world.shop.root))
        self.first_files, self.first_rows = world.files(), world.rows()
        self.branch, self.has_switched = "main", False
        self.serial = self.verdicts = 0
        self.outside = {}
        """The lines that others have added, by branch and file."""
        self.disturbed = set()
        """The files in which others have put a line between two of ours. Only there may a restore be refused."""
        self.outside_rows = []

    @initialize(
        focus=st.sampled_from(["notes", "claude", "agents", "rekal", "all"]),
        pick=picks,
        wording=st.sampled_from([None, *WORDINGS[:3]]),
    )
    def begin_with_a_write(self, focus, pick, wording):
        """Faults show when verdicts meet in one place, so most sequences keep to one origin."""
        self.focus = focus
        self.place = getattr(self.world, focus, self.world.home)
        if wording:
            self.supersede(pick, wording, applies=True)
        else:
            self.bury(pick, applies=True)

    @rule(pick=picks, applies=st.booleans())
    def bury(self, pick, applies):
        self.judge(LIVING, pick, applies, lambda keys: verdicts.bury(self.workspace, keys))

    @rule(pick=picks, wording=st.sampled_from(WORDINGS), applies=st.booleans())
    def supersede(self, pick, wording, applies):
        self.serial += 1
        text = wording.format(self.serial)
        self.judge(LIVING, pick, applies, lambda keys: verdicts.supersede(self.workspace, keys, text))

    @rule(pick=picks, applies=st.booleans())
    def restore(self, pick, applies):
        self.judge(GRAVE, pick, applies, lambda keys: verdicts.restore(self.workspace, keys))

    @rule(applies=st.booleans())
    def undo(self, applies):
        with suppress(RefusedError):
            undo(self.workspace)
        if applies:
            self.apply()

    @rule()
    def apply(self):
        self.apply_as_previewed()

    def apply_as_previewed(self):
        files, rows = self.world.files(), self.world.rows()
        plan = apply.plan(self.workspace)
        assert (self.world.files(), self.world.rows()) == (files, rows)
        foreseen = outcomes(plan.origins)
        note(f"{[outcome[1:] for outcome in foreseen]}\n{plan.diff()}")
        applied = apply.carry_out(self.workspace, plan)
        assert outcomes(applied.origins) == foreseen
        for change in plan.files:
            assert files.pop(change.path, None) == change.before
            files |= {} if change.after is None else {change.path: change.after}
        assert self.world.files() == files
        assert Counter(row[1] for row in self.world.rows()) == self.texts_foreseen(plan, rows)
        assert not applied.is_complete or apply.pending_count(self.workspace) == 0
        return applied

    @rule(pick=picks, appends=st.booleans(), scans=st.booleans())
    def edit_outside(self, pick, appends, scans):
        self.serial += 1
        text = f"Outside note {self.serial}."
        paths = [path for path in (*self.world.files(), self.world.rekal) if path.is_relative_to(self.place)]
        path = paths[pick % len(paths)]
        if path == self.world.rekal:
            sql(path, "INSERT INTO memories (id, content, project) VALUES (?, ?, 'shop')", text, text)
            self.outside_rows.append(text)
        else:
            lines, new = path.read_bytes().splitlines(keepends=True), f"- {text}".encode()
            bullets = [number for number, line in enumerate(lines) if line.startswith(b"- ")]
            if appends or not bullets:
                lines += [b"" if not lines or lines[-1].endswith(b"\n") else b"\n", new + b"\n"]
            else:
                lines.insert(bullets[pick % len(bullets)], new + b"\n")
                self.disturbed.add(path)
            path.write_bytes(b"".join(lines))
            self.outside.setdefault(self.name_of(path), []).append(new)
        if scans:
            scan(self.workspace)
            if path == self.world.agents:
                refresh(self.workspace)

    @precondition(lambda self: self.focus in ("agents", "all"))
    @rule()
    def switch_branch(self):
        self.branch, self.has_switched = OTHER_BRANCH[self.branch], True
        self.world.shop.git("commit", "--quiet", "--all", "--message=Change", check=False)
        self.world.shop.git("switch", "--quiet", self.branch)
        self.workspace.reload()
        refresh(self.workspace)

    def teardown(self):
        with self.cleanup:
            with suppress(RefusedError):
                while self.verdicts:
                    assert not undo(self.workspace).outcome.refused
            self.assert_as_at_first()
            if self.has_switched:
                self.switch_branch()
                self.assert_as_at_first()

    def assert_as_at_first(self):
        applied = self.apply_as_previewed()
        stuck = [origin.location for origin in applied.origins if any(one.problem for one in origin.changes)]
        problems = [change.problem for change in applied.refused]
        # A topic cannot return without its line in the index.
        excused = self.disturbed | {
            path for path in self.first_files if path.with_name("MEMORY.md") in self.disturbed
        }
        assert set(stuck) <= set(map(str, excused)), problems
        assert not problems or any("edited since" in problem for problem in problems), problems
        files = self.world.files()
        first = self.first_files | (
            {self.world.agents: AGENTS_ON_OTHER.encode()} if self.branch == "other" else {}
        )
        assert set(files) <= set(first)
        for path, original in first.items():
            if str(path) in stuck or (path.name == "MEMORY.md" and stuck):
                continue
            if added := self.outside.get(self.name_of(path)):
                lines = filled(files[path])
                assert sorted(line for line in lines if OUTSIDE in line) == sorted(added)
                assert [line for line in lines if OUTSIDE not in line] == filled(original)
            else:
                assert files.get(path) == original
        rows = self.world.rows()
        assert [row for row in rows if row[0] not in self.outside_rows] == self.first_rows
        assert [row[1] for row in rows if row[0] in self.outside_rows] == sorted(self.outside_rows)
        assert_sound(self.world.rekal)

    def judge(self, statuses, pick, applies, verdict):
        store = self.workspace.store
        memories = store.memories.get_many(sorted(store.memories.keys(self.workspace.view, list(statuses))))
        places = store.origins.occurrences([memory.key for memory in memories])
        chosen = [memory for memory in memories if self.is_in_focus(memory, places[memory.key])]
        if chosen:
            memory = chosen[pick % len(chosen)]
            note(memory.content)
            with suppress(RefusedError):
                verdict([memory.key])
                self.verdicts += 1
        if applies:
            self.apply()

    def is_in_focus(self, memory, places):
        if memory.tracked:
            return self.world.agents.is_relative_to(self.place)
        return not places or any(place.location.startswith(str(self.place)) for place in places)

    def name_of(self, path):
        return (self.branch if path == self.world.agents else None, path)

    def texts_foreseen(self, plan, rows):
        """Return the texts that the store should hold after the plan. Each of them is in it only once."""
        by_id = {row[0]: row[1] for row in rows}
        for origin in (one for one in plan.origins if one.location == str(self.world.rekal)):
            for change in (one for one in origin.changes if not one.problem):
                written = {ChangeKind.RESTORE: change.memory, ChangeKind.REPLACE: change.successor}.get(
                    change.kind
                )
                by_id[change.key] = written and written.content
        return Counter(filter(None, by_id.values()))


def outcomes(origins):
    return [(origin.location, one.kind, one.key, one.problem) for origin in origins for one in origin.changes]


def filled(data):
    return [line for line in data.splitlines() if line.strip()]


def test_every_preview_is_its_write_and_undo_gives_the_first_bytes(home):
    world = World(home)
    options = settings(
        max_examples=LONG_RUN or 20,
        stateful_step_count=10,
        derandomize=not LONG_RUN,
        database=None,
        deadline=None,
        # A sequence is short enough to read as it is, and shrinking one would take many minutes.
        report_multiple_bugs=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Sequence(world), settings=options)
