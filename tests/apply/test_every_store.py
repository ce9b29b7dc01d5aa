"""What every store must pass, on small databases that the tests build. A store joins in small_stores.py."""

import pytest

from curator.review.undo import undo
from curator.sources.discovery import open_source
from curator.sources.sqlite.catalog import LAYOUTS
from tests.sources.kit import all_rows, assert_sound, sql, texts_of
from tests.sources.small_stores import JSON_STORES, LIVE, STORES

WRITABLE = [name for name, store in STORES.items() if not store.layout.read_only]


def build(name, folder):
    if name in STORES:
        return STORES[name].build(folder / "store" / "no hint é?#")
    file, text = JSON_STORES[name]
    (folder / "store").mkdir()
    (folder / "store" / file).write_bytes(text.format(*LIVE).encode())
    return folder / "store" / file


def contents(name, path):
    """A database's rows, once it is found sound, or a JSON file's bytes."""
    if name in JSON_STORES:
        return path.read_bytes()
    assert_sound(path)
    return all_rows(path)


def test_every_store_in_the_catalog_is_here():
    assert [
        layout.kind for layout in LAYOUTS if all(one.layout is not layout for one in STORES.values())
    ] == []


@pytest.mark.parametrize("name", [*STORES, *JSON_STORES])
def test_a_store_is_recognised_and_read_without_a_trace(home, name):
    path = build(name, home)
    before = path.read_bytes()
    source = open_source(str(path))
    entries = list(source.read())

    assert source.kind == name.removesuffix("-1")
    assert [entry.content for entry in entries] == LIVE
    expected = STORES[name].first if name in STORES else {}
    assert {field: getattr(entries[0], field) for field in expected} == expected
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", [*WRITABLE, *JSON_STORES])
def test_a_burial_and_a_supersession_take_effect_and_can_be_undone(home, reviewer, name):
    path = build(name, home)
    before = contents(name, path)
    reviewer.scan(path)

    reviewer.bury(LIVE[0])
    reviewer.apply()
    assert texts_of(path) == LIVE[1:] and contents(name, path) != before
    reviewer.restore(LIVE[0])
    reviewer.apply()
    assert contents(name, path) == before

    reviewer.supersede(LIVE[0], "Prices are in euros.")
    reviewer.apply()
    written = ["Prices are in euros."] if open_source(str(path)).can_rewrite else []
    assert texts_of(path) == written + LIVE[1:] and contents(name, path) != before
    undo(reviewer.workspace)
    reviewer.apply()
    assert contents(name, path) == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", STORES)
def test_a_store_that_was_never_tried_or_is_newer_is_left_alone(home, reviewer, name):
    path = build(name, home)
    if name in WRITABLE:
        sql(path, "PRAGMA user_version = 1000")
    before = path.read_bytes()
    reviewer.scan(path)
    reviewer.bury(LIVE[0])
    assert not reviewer.try_to_apply().done
    assert path.read_bytes() == before and texts_of(path) == LIVE
