import fcntl
import os
import pickle
import tracemalloc
from datetime import datetime

import pytest

from curator import apply
from curator.sources.discovery import open_source
from curator.sources.sqlite import qdrant_folder
from tests.sources.kit import sql, texts_of
from tests.sources.small_stores import LIVE, STORES, pickled_point


@pytest.fixture
def storage(home):
    path = STORES["qdrant"].build(home / "qdrant/collection/mem0/storage.sqlite")
    (home / "qdrant/meta.json").write_text('{"collections": {"mem0": {}}, "aliases": {}}')
    (home / "qdrant/.lock").write_text("tmp lock file")
    return path


def test_a_pickle_runs_nothing_and_a_bad_one_hides_no_other(home, storage, reviewer):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(home / "made"),)

    reviewer.scan(storage)
    for bad in pickle.dumps(MakesFolder()), pickled_point({"data": "Cut.", "hash": ""})[:-9], "no bytes":
        sql(storage, "UPDATE points SET point = ? WHERE id = 'a'", bad)
        (result,) = reviewer.scan()
        assert (result.entries, result.vanished) == (1, 0) and "1 of its rows" in result.partial
    assert not (home / "made").exists()


@pytest.mark.parametrize("damage", [pickle.LONG_BINPUT, pickle.BINBYTES, pickle.BYTEARRAY8])
def test_a_damaged_length_allocates_nothing(storage, damage):
    point = pickled_point({"data": "Damaged.", "hash": ""}, vector=[0.5] * 3)
    point = point.replace(pickle.BINFLOAT + b"?\xe0" + bytes(6), b"N" + damage + b"\0\0\0\1" + bytes(3), 1)
    sql(storage, "UPDATE points SET point = ? WHERE id = 'a'", point)
    source = open_source(str(storage))
    tracemalloc.start()
    try:
        assert [entry.content for entry in source.read()] == LIVE[1:]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_long_text_and_a_vector_of_several_frames_are_read(storage):
    text = "A long note. " * 6000 + "End."
    point = pickled_point({"document": text}, vector=[0.5] * 20_001)
    sql(storage, "UPDATE points SET point = ? WHERE id = 'a'", point)
    assert texts_of(storage) == [text, LIVE[1]]


def test_plain_values_that_older_clients_stored_are_no_obstacle(storage):
    point = pickled_point({"document": "Dated.", "metadata": {"seen": datetime(2026, 1, 1), 7: {1, 2}}})
    sql(storage, "UPDATE points SET point = ? WHERE id = 'a'", point)
    source = open_source(str(storage))
    assert [entry.content for entry in source.read()] == ["Dated.", LIVE[1]] and source.partial is None


def test_a_folder_is_read_under_its_lock_but_not_written(home, storage, reviewer):
    with (home / "qdrant/.lock").open() as lock:
        (result,) = reviewer.scan(home / "qdrant")
        reviewer.bury(LIVE[0])
        previewed = apply.plan(reviewer.workspace)
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "locked by a running program" in apply.plan(reviewer.workspace).origins[0].problem
        assert (
            "locked by a running program" in apply.carry_out(reviewer.workspace, previewed).origins[0].problem
        )
        assert (result.location, texts_of(storage)) == (str(storage), LIVE)
    reviewer.apply()
    assert texts_of(storage) == LIVE[1:]


def test_mem0s_default_folder_counts_only_for_somebody_who_has_run_mem0(home, storage, reviewer, monkeypatch):
    monkeypatch.setattr(qdrant_folder, "MEM0_FOLDER", home / "qdrant")
    assert reviewer.scan() == []
    (home / ".mem0").mkdir()
    assert [result.entries for result in reviewer.scan()] == [2]
