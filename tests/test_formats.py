"""What users stored with an earlier version opens whole. These fixtures are never rewritten."""

import gzip
import json

import pytest

from curator.ingest.outside_changes import open_workspace
from curator.review import verdicts
from curator.review.cards import card_for
from curator.review.undo import undo
from tests.support import PROJECT

STORES = PROJECT / "tests" / "fixtures" / "stores"


@pytest.mark.parametrize("version", [1, 2])
def test_a_store_of_each_released_format_opens_whole(version, shop, home):
    db = home / "memory.db"
    db.write_bytes(gzip.decompress((STORES / f"format-{version}.db.gz").read_bytes()))
    expected = json.loads((STORES / f"format-{version}.json").read_text("utf-8"))
    shop.git("remote", "add", "origin", "https://example.com/team/shop.git")

    records = {one["id"]: one for one in shop.json("list", "--status", "all", "--json", "--db", db)}
    with open_workspace(shop.root, db) as workspace:
        for old in expected["memories"]:
            history = [entry.action for entry in card_for(workspace, workspace.find(old["id"]).key).history]
            now = records[old["id"]] | {"history": history}
            now["evidence"] = [one["quote"] for one in now["evidence"]]
            now["occurrences"] = [one["presence"] for one in now["occurrences"]]
            assert {name: now[name] for name in old} == old
        assert workspace.store.db.value("SELECT count(*) FROM stashes") == expected["stashes"]
        assert workspace.store.db.value("SELECT count(*) FROM opinions") == expected.get("opinions", 0)
        assert workspace.store.search.mentioning(["whole cents"])
        assert undo(workspace).outcome.changed
        buried = [workspace.find(one["id"]).key for one in expected["memories"] if one["status"] == "buried"]
        assert verdicts.restore(workspace, buried).changed
        assert workspace.store.db.integrity_problems() == []
