from datetime import timedelta

import pytest

from curator.clients import claude_slug
from curator.health.stats import Bucket, stats
from curator.ingest import intake
from curator.ingest.refresh import refresh
from curator.ingest.scan import scan
from curator.model.entry import Entry
from curator.model.memory import MemoryType
from curator.review import verdicts
from curator.review.lists import browse
from curator.text.tokens import estimate_tokens
from tests.support import write_files

RULE = "Invoices are numbered by year."


def counts(buckets):
    return {bucket.label: bucket.count for bucket in buckets if bucket.count}


@pytest.fixture
def stocked(shop, workspace):
    shop.commit({"AGENTS.md": f"- {RULE}\n- Prices include tax.\n"})
    texts = ("Carts are saved hourly.", "Refunds take a week.", "Currently debugging PR 12345")
    kept, buried, _ = (
        intake.add(workspace, Entry(key="", content=text, type=MemoryType.DECISION, owner="Ann Lee")).key
        for text in texts
    )
    verdicts.approve(workspace, [kept])
    verdicts.bury(workspace, [buried], 'said "no" twice')
    refresh(workspace)
    return workspace


def test_counts(stocked):
    found = stats(stocked)
    assert found.living == 4
    assert counts(found.by_status) == {"candidate": 1, "active": 3, "buried": 1}
    assert counts(found.by_type) == {"decision": 2, "fact": 2}
    assert counts(found.by_owner) == {"Ann Lee": 2, "Dev": 2}
    assert counts(found.by_source)["AGENTS.md"] == 2
    assert counts(found.attention) == {"task leftovers": 1, "approved, never reused": 1}
    assert counts(found.deaths) == {'buried: said "no" twice': 1}


def test_time_moves_memories_between_buckets(stocked):
    later = stocked.now() + timedelta(days=360)
    stocked.now = lambda: later
    found = stats(stocked)
    assert counts(found.age) == {"3 to 12 months": 4}
    assert counts(found.expiry) == {"within a week": 2}
    assert counts(found.attention)["due within 14 days"] == 1


def test_every_bucket_leads_to_its_memories(stocked):
    found = stats(stocked)
    charts = [getattr(found, name) for name in found.__slots__]
    buckets = [one for chart in charts if isinstance(chart, list) for one in chart if isinstance(one, Bucket)]
    assert len(buckets) > 30
    for bucket in buckets:
        assert len(browse(stocked, bucket.shelf, bucket.query).keys) == bucket.count, bucket


def test_apply_saves_the_tokens_of_what_was_buried(stocked):
    assert stats(stocked).tokens_apply_saves == 0
    verdicts.bury(stocked, browse(stocked, "all", "Invoices").keys)
    assert stats(stocked).tokens_apply_saves == estimate_tokens(RULE)


def test_each_file_shows_its_cost_and_who_loads_it(shop, workspace):
    shop.commit({"AGENTS.md": f"- {RULE}\n" * 1100, "CLAUDE.md": "- Be brief.\n"})
    found = stats(workspace)
    agents, claude = found.files
    assert (agents.tokens, claude.loaded_by) == (
        estimate_tokens(f"- {RULE}\n") * 1100,
        ["Claude Code", "Copilot CLI"],
    )
    assert "Claude Code" not in agents.loaded_by
    assert {load.client for load in found.loads if load.lost_entries} == {"Codex", "Kimi CLI"}


def test_claudes_index_is_measured_against_its_nearest_limit(home, shop, workspace):
    index = "".join(f"- Note {number}\n" for number in range(238))
    write_files(home, {f".claude/projects/{claude_slug(shop.root)}/memory/MEMORY.md": index})
    scan(workspace)
    (load,) = stats(workspace).loads
    assert (load.amount, load.limit, load.unit, load.lost_entries) == (238, 200, "lines", 38)


def test_the_verb_prints_text_and_json(shop, stocked):
    assert "shop: 4 living memories" in shop.run("stats").stdout
    assert shop.json("stats", "--json")["by_status"][0] == {
        "label": "candidate",
        "count": 1,
        "query": "is:candidate",
        "shelf": "all",
    }
