from contextlib import closing

import pytest

from curator.audit.cache import AuditCache
from curator.audit.facts.history import History
from curator.audit.facts.scan import PastScan, Scan, words_among
from curator.repo.repository import Repository
from curator.repo.snapshot import Snapshot

FILES = {"a.py": b"cart", "b.py": b"cart.total", "c.py": b"total", "d.py": None}


def scan_for(words):
    return Scan(((path, words_among(words, data)) for path, data in FILES.items()), words)


@pytest.mark.parametrize("words", [frozenset(["cart", "total"]), None])
def test_a_holder_has_all_the_words(words):
    scan = scan_for(words)
    assert list(scan.holders("cart", ["total"])) == ["b.py"]
    assert list(scan.holders("total", [])) == ["b.py", "c.py"]


def test_a_word_that_was_not_looked_for_rules_no_file_out():
    assert list(scan_for(frozenset(["cart"])).holders("cart", ["total"])) == ["a.py", "b.py"]


def test_a_paragraph_counts_for_every_version_and_file_that_had_it(shop):
    first = shop.commit({"a.py": "cart\n\nx = 1\n"})
    second = shop.commit({"a.py": "cart\n\ntotal = 2\n", "b.py": "cart\n\ntotal = 2\n"})
    head = shop.commit({"a.py": "pass", "b.py": "pass"})
    repo = Repository.open(shop.root)
    with closing(Snapshot(repo)) as snapshot:
        past = PastScan(History(snapshot, head, AuditCache(repo)), None)
        assert past.holders(["cart", "total"], first) == []
        assert [path for path, _ in past.holders(["cart", "total"], second)] == ["a.py", "b.py"]
