"""Exports that hold only a part of a list, or versions that their store has superseded."""

import json

import pytest

from curator.ingest.inventory import inventory
from curator.sources.discovery import open_source

ROWS = [{"id": number, "content": f"Rule {number} holds."} for number in range(4)]
MEM0 = [{"id": number, "memory": f"Rule {number} holds.", "hash": "0"} for number in range(20)]


def read(home, *documents):
    (home / "export.json").write_text("\n".join(map(json.dumps, documents)))
    source = open_source(str(home / "export.json"))
    return [entry.content for entry in source.read()], source.partial


@pytest.mark.parametrize(
    ("documents", "said"),
    [
        ([{"items": ROWS, "total": 63}], "4 of 63 records"),
        ([{"items": [], "total": 63}], "0 of 63 records"),
        ([{"count": 63, "next": "https://example.com/2", "results": ROWS}], "4 of 63 records"),
        ([{"data": ROWS, "meta": {"totalCount": "63"}}], "4 of 63 records"),
        ([{"facts": ROWS, "total": 63}], "4 of 63 records"),
        ([{"result": {"points": ROWS, "next_page_offset": 4}, "status": "ok"}], "another page follows"),
        ([{"memories": ROWS, "pagination": {"hasMore": True}}], "another page follows"),
        ([{"items": ROWS, "page": 3, "pages": 3}], "1 of 3 pages"),
        ([{"items": ROWS, "offset": 100}], "lacks the first pages"),
        ([{"items": ROWS, "limit": 4}], "exactly 4 records"),
        ([{"results": MEM0}], "exactly 20 records"),
        ([{"items": ROWS[:2], "total": 6}, {"items": ROWS[2:], "total": 6}], "4 of 6 records"),
    ],
)
def test_a_part_of_a_list_says_so(home, documents, said):
    assert said in read(home, *documents)[1]


@pytest.mark.parametrize(
    "documents",
    [
        [{"items": ROWS, "total": 4, "size": 4, "pages": 1}],
        [{"items": [*ROWS, {"id": 9, "content": "Old.", "state": "deleted"}], "total": 5}],
        [
            {"items": ROWS[:2], "total": 4, "next": "2", "offset": 0},
            {"items": ROWS[2:], "total": 4, "offset": 2},
        ],
        [{"result": {"points": ROWS, "next_page_offset": None}}],
        [{"items": ROWS, "limit": 100}],
        [{"content": "A total is in cents.", "total": 63}],
        [[row | {"count": 63} for row in ROWS]],
    ],
)
def test_a_whole_list_is_not_called_partial(home, documents):
    assert read(home, *documents)[1] is None


def test_what_a_partial_export_lacks_has_not_vanished(home, reviewer):
    texts = [row["content"] for row in ROWS]
    read(home, {"items": texts[:3]})
    reviewer.scan(home / "export.json")
    read(home, {"items": texts[2:], "total": 4})
    for new in 1, 0:
        (result,) = reviewer.scan()
        assert (result.new, result.edited, result.vanished) == (new, 0, 0) and "2 of 4" in result.notice
    assert "2 of 4" in inventory(reviewer.workspace)[0].note

    read(home, {"items": texts[2:], "total": 2})
    assert reviewer.scan()[0].vanished == 2 and inventory(reviewer.workspace)[0].note is None


def test_superseded_versions_stay_out_and_lessons_come_in(home):
    old = [{"isLatest": False}, {"is_current": 0}, {"metadata": {"is_latest": "false"}}, {"replacedBy": "m"}]
    export = {
        "memories": [*({"content": "Old.", **mark} for mark in old), {"content": "New.", "isLatest": True}],
        "lessons": [{"content": "Learnt."}, {"content": "Unlearnt.", "deleted": True}],
    }
    assert read(home, export) == (["New.", "Learnt."], None)
