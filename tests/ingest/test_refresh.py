"""After an edit only the memories that it can touch are audited again, and the findings are those of all."""

import random

import pytest

from curator.findings.full import MemoryChecker, audit_memories
from curator.ingest.refresh import look_up, refresh
from curator.model.history import Action
from curator.model.memory import Memory, Status

FILES = {
    "src/cart.py": "MAX_ITEMS = 20\n\n\ndef cart_total(items):\n    return 1\n",
    "src/mail.py": "def send_mail():\n    return 1\n",
    "docs/setup.md": "# Setup\n\n## Database\n",
    "Makefile": "seed:\n\ttrue\n",
    ".nvmrc": "20\n",
    "src/events.py": 'EVENTS = ["order-paid"]\n',
}
EDITS = {
    "src/cart.py": [
        FILES["src/cart.py"].replace(*edit) for edit in [("1", "2"), ("20", "9"), ("cart_", "all_")]
    ],
    "src/mail.py": ["def post_mail():\n    return 1\n", ""],
    "src/tax.py": ["def tax_rate():\n    return 1\n", "def cart_total():\n    return 3\n"],
    "docs/setup.md": ["# Setup\n"],
    "Makefile": ["fill:\n\ttrue\n"],
    ".nvmrc": ["24\n"],
    "src/events.py": ["EVENTS = []\n", "def order_paid(): ...\n"],
    ".gitignore": ["src/tax.py\n"],
}
TEXTS = {
    "total": "Totals come from `cart_total()`.",
    "limit": "The limit is `MAX_ITEMS = 20`.",
    "mail": "Mail leaves through `send_mail()` in `src/mail.py`.",
    "tax": "Taxes are in `src/tax.py`.",
    "absent": "`tax_rate` does not exist yet.",
    "seed": "Run `make seed` first.",
    "node": "We use Node 20.",
    "pages": "The manual is `docs/*.md`.",
    "event": "Wait for `order-paid`.",
    "plain": "Be brief.",
}


@pytest.fixture
def memories(workspace, shop):
    revision = shop.commit(FILES)
    with workspace.batch(Action.PROPOSE) as batch:
        common = {"source": "manual", "created_at": batch.at, **workspace.project.memory_fields}
        made = [
            Memory(id=name * 2, content=text, status=Status.ACTIVE, revision=revision, **common)
            for name, text in TEXTS.items()
        ]
        batch.create(made, placed_in=workspace.project.id)
    refresh(workspace)
    return [workspace.find(memory.id) for memory in made]


def kept(workspace, memories):
    return {
        finding
        for _, finding in workspace.store.checkouts.findings(workspace.view, [m.key for m in memories])
    }


def test_an_edit_audits_only_the_memories_that_cite_what_is_in_the_file(
    workspace, shop, memories, monkeypatch
):
    audited, check = [], MemoryChecker.check

    def noting(self, listed, **options):
        audited.extend(memory.content for memory in listed)
        return check(self, listed, **options)

    monkeypatch.setattr(MemoryChecker, "check", noting)
    shop.write({"src/cart.py": EDITS["src/cart.py"][0]})
    refresh(workspace)
    assert audited == [TEXTS["total"], TEXTS["limit"]]
    audited.clear()
    shop.write({"src/mail.py": ""})
    refresh(workspace)
    assert audited == [TEXTS["mail"]]


def test_a_look_between_two_refreshes_leaves_no_mark(workspace, shop, memories):
    shop.write({"src/mail.py": ""})
    look_up(workspace, ["mailmail"], audited=True)
    shop.write({"src/mail.py": FILES["src/mail.py"], "README.md": "Other"})
    refresh(workspace)
    assert [finding for finding in kept(workspace, memories) if finding.memory == "mailmail"] == []


def test_after_any_edits_the_findings_are_those_of_a_full_audit(workspace, shop, memories):
    chance = random.Random(1)
    for _ in range(25):
        path = chance.choice(list(EDITS))
        content = chance.choice([*EDITS[path], FILES.get(path), None])
        if content is not None or (shop.root / path).exists():
            shop.write({path: content})
        if (draw := chance.random()) < 0.25:
            shop.commit()
        elif draw < 0.35:
            shop.git("reset", "--hard", "HEAD~", check=False)
        refresh(workspace)
        assert kept(workspace, memories) == set(audit_memories(workspace.repo, workspace.settings, memories))
