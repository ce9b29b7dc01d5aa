"""What every store must pass. A file joins in small_stores.py, and a server in small_servers.py."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from curator import apply
from curator.review.undo import undo
from curator.sources.discovery import open_source
from curator.sources.remote.catalog import SERVERS
from curator.sources.sqlite.catalog import LAYOUTS
from tests.sources.kit import SECRET, all_rows, assert_sound, make_database, sql, texts_of
from tests.sources.remote.small_servers import STAND_INS
from tests.sources.small_stores import JSON_STORES, LIVE, STORES

EVERY_STORE = [*STORES, *JSON_STORES, *STAND_INS]
READ_ONLY = [server.kind for server in SERVERS if server.read_only]
WRITABLE = [name for name in EVERY_STORE if name not in READ_ONLY]
WRITABLE_SERVERS = [name for name in STAND_INS if name in WRITABLE]


@dataclass
class FileStore:
    name: str
    location: Path

    @property
    def first(self):
        return STORES[self.name].first if self.name in STORES else {}

    def contents(self):
        """Return a database's rows, once it is found sound, or a JSON file's bytes."""
        assert list(self.location.parent.iterdir()) == [self.location]
        if self.name in JSON_STORES:
            return self.location.read_bytes()
        assert_sound(self.location)
        return all_rows(make_database(self.location, STORES[self.name].without_traces))


@pytest.fixture
def build(home, monkeypatch, request):
    def build(name, texts=LIVE):
        if name in STAND_INS:
            running = STAND_INS[name](texts).running(monkeypatch)
            request.addfinalizer(lambda: running.__exit__(None, None, None))
            return running.__enter__()
        if name in STORES:
            return FileStore(name, STORES[name].build(home / "store" / "no hint é?#", texts))
        file, text = JSON_STORES[name]
        (home / "store").mkdir()
        (home / "store" / file).write_bytes(text.format(*texts).encode())
        return FileStore(name, home / "store" / file)

    return build


def scan_and_allow(reviewer, store):
    (result,) = reviewer.scan(store.location)
    apply.allow_untried(reviewer.workspace, result.kind)


def test_every_store_in_the_catalogs_is_here():
    assert [one.kind for one in LAYOUTS if all(small.layout is not one for small in STORES.values())] == []
    assert {server.kind for server in SERVERS} == STAND_INS.keys()


@pytest.mark.parametrize("name", EVERY_STORE)
def test_a_store_is_recognised_and_read_without_a_trace(build, name):
    store = build(name)
    snapshot = store.contents if name in STAND_INS else store.location.read_bytes
    before = snapshot()
    source = open_source(str(store.location))
    entries = list(source.read())

    assert (source.kind, source.partial) == (name.removesuffix("-1"), None)
    assert [entry.content for entry in entries] == LIVE
    assert {field: getattr(entries[0], field) for field in store.first} == store.first
    assert snapshot() == before and store.contents()


@pytest.mark.parametrize("name", WRITABLE)
def test_a_burial_and_a_supersession_take_effect_and_can_be_undone(build, reviewer, name):
    store = build(name)
    before = store.contents()
    scan_and_allow(reviewer, store)

    reviewer.bury(LIVE[0])
    assert apply.plan(reviewer.workspace).size == 1 and store.contents() == before
    reviewer.apply()
    assert texts_of(store.location) == LIVE[1:] and store.contents() != before
    reviewer.restore(LIVE[0])
    reviewer.apply()
    assert store.contents() == before

    reviewer.supersede(LIVE[0], "Prices are in euros.")
    reviewer.apply()
    written = ["Prices are in euros."] if open_source(str(store.location)).can_rewrite else []
    assert texts_of(store.location) == written + LIVE[1:] and store.contents() != before
    undo(reviewer.workspace)
    reviewer.apply()
    assert store.contents() == before


@pytest.mark.parametrize("name", ["qdrant", "ai-memory", *WRITABLE_SERVERS])
def test_no_secret_is_kept_and_the_memory_still_comes_back(build, reviewer, name):
    store = build(name, [f"{'Long ago. ' * 6}The password={SECRET} opens the till.", LIVE[1]])
    scan_and_allow(reviewer, store)
    reviewer.answer("the till", is_secret=True)
    reviewer.bury("the till")
    reviewer.apply()

    (stash,) = reviewer.workspace.store.db.column("SELECT data FROM stashes")
    blobs = [base64.b64decode(blob).decode("latin-1") for blob in re.findall(r'"blob": ?"(.*?)"', stash)]
    assert SECRET[:6].lower() not in "".join([stash, *blobs]).lower()
    reviewer.restore("the till")
    assert reviewer.try_to_apply().is_complete
    assert sum(text.endswith("opens the till.") for text in texts_of(store.location)) == 1


@pytest.mark.parametrize("name", WRITABLE_SERVERS)
def test_a_record_that_changed_on_a_server_is_refused_and_the_rest_go_on(build, reviewer, name):
    server = build(name)
    scan_and_allow(reviewer, server)
    reviewer.bury(*LIVE)
    previewed = apply.plan(reviewer.workspace)
    server.change_text(0, "Prices are in yen.")
    (refused,) = apply.carry_out(reviewer.workspace, previewed).refused
    assert "has changed there" in refused.problem
    assert texts_of(server.location) == ["Prices are in yen."]


@pytest.mark.parametrize("name", WRITABLE_SERVERS)
def test_a_server_that_fails_halfway_is_finished_by_the_next_run(build, reviewer, name):
    server = build(name, [*LIVE, "Stock is counted on Mondays."])
    before = server.contents()
    scan_and_allow(reviewer, server)
    reviewer.bury(*LIVE, "Stock is")

    server.statuses = [422, None, 503]
    assert "503" in reviewer.try_to_apply().origins[0].problem
    server.statuses = [422]
    applied = reviewer.try_to_apply()
    assert len(applied.done) == 2 and "422" in applied.refused[0].problem
    reviewer.apply()
    assert texts_of(server.location) == []
    reviewer.restore(*LIVE, "Stock is")
    reviewer.apply()
    assert server.contents() == before


@pytest.mark.parametrize("name", STORES)
def test_a_newer_schema_is_left_alone(build, reviewer, name):
    store = build(name)
    sql(store.location, "PRAGMA user_version = 1000")
    before = store.location.read_bytes()
    scan_and_allow(reviewer, store)
    reviewer.bury(LIVE[0])
    assert "schema version 1000" in reviewer.try_to_apply().origins[0].problem
    assert store.location.read_bytes() == before


@pytest.mark.parametrize("name", READ_ONLY)
def test_a_read_only_store_says_why(build, reviewer, name):
    reviewer.scan(build(name).location)
    reviewer.bury(LIVE[0])
    previewed = apply.plan(reviewer.workspace)
    assert previewed.is_empty and "language model" in previewed.read_only[0].read_only


@pytest.mark.parametrize("name", ["vestige", "qdrant-server"])
def test_a_write_that_never_met_its_program_waits_for_consent_once(build, reviewer, name):
    store = build(name)
    reviewer.scan(store.location)
    reviewer.bury(LIVE[0])
    assert list(apply.plan(reviewer.workspace).untried) == [name]
    assert "--allow-untried" in reviewer.try_to_apply().origins[0].problem
    assert texts_of(store.location) == LIVE

    apply.allow_untried(reviewer.workspace, name)
    reviewer.apply()
    reviewer.bury(LIVE[1])
    assert not apply.plan(reviewer.workspace).untried
