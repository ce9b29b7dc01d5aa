"""What is particular to single servers. `test_every_store` has what they share."""

import sys

import pytest

from curator import apply
from curator.errors import RefusedError, SourceError
from curator.review.undo import undo
from curator.sources.discovery import open_source
from curator.sources.remote import falkordb, mem0
from tests.sources.kit import SECRET, texts_of
from tests.sources.remote import small_servers
from tests.sources.remote.small_servers import STAND_INS, serving

RULES = [f"Rule {number} holds." for number in range(5)]


@pytest.fixture
def server(request, monkeypatch):
    with STAND_INS[request.param](RULES).running(monkeypatch) as running:
        yield running


def on(*kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True)


@pytest.mark.parametrize(
    ("url", "kind", "location"),
    [
        (
            "HTTP://Host/x/v1/default/banks/shop/memories/list",
            "hindsight",
            "http://host/x/v1/default/banks/shop",
        ),
        ("https://host/v1/default/banks/", "hindsight", "https://host"),
        (
            "http://[::1]:6333/collections/memories/points",
            "qdrant-server",
            "http://[::1]:6333/collections/memories",
        ),
        ("http://host/memories?user_id=a b&key=x", "mem0-server", "http://host/memories?user_id=a+b"),
        ("http://host/agentmemory/memories", "agentmemory-server", "http://host"),
        ("http://host/api/v1/datasets/7/data", "cognee", "http://host/api/v1/datasets/7"),
        ("redis://:word@host:6379/0", "graphiti", "redis://host:6379"),
        ("rediss://host/main", "graphiti", "rediss://host/main"),
    ],
)
def test_a_url_that_tells_its_program_needs_no_request(url, kind, location):
    source = open_source(url)
    assert (source.kind, source.location) == (kind, location)
    assert open_source(location, source.options).location == location


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("bolt://host", {}, "redis://HOST:PORT"),
        ("http://host:port", {}, "not a valid URL"),
        ("http://host", {"server": "graphiti"}, "KIND is one of qdrant-server"),
    ],
)
def test_a_wrong_url_says_what_is_wanted(url, options, message):
    with pytest.raises(SourceError, match=message):
        open_source(url, options)


def test_an_unknown_server_is_sent_no_token(monkeypatch):
    monkeypatch.setenv("HINDSIGHT_API_KEY", SECRET)
    seen = []
    with serving(lambda request: seen.append(str(request.headers)) or (404, b"<html>")) as url:
        with pytest.raises(SourceError, match="any memory server that memcurate knows"):
            open_source(url)
        assert seen and SECRET not in "".join(seen)


@pytest.mark.parametrize("kind", [kind for kind in STAND_INS if kind != "graphiti"])
@pytest.mark.parametrize(
    "body", [b"<html>", b"7", b'{"banks": [1], "result": [], "results": {}, "memories": 1}']
)
def test_an_answer_of_another_shape_is_an_error_and_no_empty_list(kind, body):
    with serving(lambda _: (200, body)) as url, pytest.raises(SourceError, match="does not answer"):
        texts_of(url, server=kind)


@pytest.mark.parametrize(
    ("server", "variable", "header", "sent"),
    [
        ("hindsight", "HINDSIGHT_API_KEY", "Authorization", f"Bearer {SECRET}"),
        ("mem0-server", "MEM0_API_KEY", "X-API-Key", SECRET),
    ],
    indirect=["server"],
    ids=["hindsight", "mem0"],
)
def test_a_token_is_sent_and_never_stored(server, reviewer, monkeypatch, variable, header, sent):
    for _ in range(2):
        (result,) = reviewer.scan(server.location.replace("//", f"//dev:{SECRET}@") + f"?key={SECRET}")
        assert (result.location, result.entries, server.requests[-1][header]) == (server.location, 5, sent)
    server.requests.clear()
    monkeypatch.setenv(variable, SECRET)
    reviewer.scan()
    assert {headers[header] for headers in server.requests} == {sent}
    for file in reviewer.workspace.store.path.parent.iterdir():
        assert SECRET.encode() not in file.read_bytes()


@on("hindsight", "agentmemory-server", "cognee")
def test_a_server_that_ignores_the_offset_gives_a_partial_list_and_nothing_vanishes(server, reviewer):
    reviewer.scan(server.location)
    server.page = lambda records, _: records[:2]
    (result,) = reviewer.scan()
    assert "partial" in result.notice and (result.error, result.vanished) == (None, 0)


@on("hindsight")
def test_a_deletion_between_two_pages_hides_no_other_record_for_good(server):
    source = open_source(server.location)
    entries = source.read()
    next(entries)
    del server.records["0"]
    assert len(list(entries)) == 3 and "deleted while" in source.partial


@on("mem0-server")
def test_a_cut_list_says_so_and_a_write_beyond_the_cut_is_read_back(server, reviewer, monkeypatch):
    reviewer.scan(server.location)
    monkeypatch.setattr(mem0, "MOST_LISTED", 2)
    (result,) = reviewer.scan()
    assert "at most 2 memories" in result.partial and not result.vanished
    reviewer.bury("Rule 4")
    reviewer.apply()
    reviewer.restore("Rule 4")
    reviewer.apply()
    assert server.records["4"]["expiration_date"] == "2999-01-01"


@on("hindsight", "mem0-server", "agentmemory-server", "heurchain")
def test_a_buried_memory_can_be_superseded_later_and_all_be_undone(server, reviewer):
    before = server.contents()
    reviewer.scan(server.location)
    reviewer.supersede("Rule 3", "Rule three is new.")
    reviewer.apply()
    reviewer.bury("Rule three")
    reviewer.apply()
    undo(reviewer.workspace)
    undo(reviewer.workspace)
    reviewer.apply()
    assert server.contents() == before


@on("hindsight")
def test_a_stash_of_the_first_release_is_restored(server):
    server.records["3"] |= {"state": "invalidated", "text": "Rule three is new."}
    with open_source(server.location).edit([]) as edit:
        edit.restore({"key": "shop/3", "text": RULES[3], "masked": False, "replacement": "0"})
        edit.commit()
    assert texts_of(server.location) == RULES


@pytest.mark.parametrize(
    ("server", "fields", "cause"),
    [
        ("hindsight", {"fact_type": "observation"}, "derived"),
        ("agentmemory-server", {"imageRef": "a"}, "image"),
    ],
    indirect=["server"],
)
def test_what_could_not_be_changed_back_is_refused(server, reviewer, fields, cause):
    server.records["3"] |= fields
    reviewer.scan(server.location)
    reviewer.bury("Rule 3")
    assert cause in apply.plan(reviewer.workspace).origins[0].changes[0].problem


@on("agentmemory-server")
def test_a_replacement_that_stopped_between_forget_and_import_is_finished(server, reviewer):
    reviewer.scan(server.location)
    reviewer.supersede("Rule 3", "Rule three is new.")
    server.statuses = [None, 500]
    assert not reviewer.try_to_apply().is_complete and "3" not in server.records
    reviewer.apply()
    assert server.records["3"]["content"] == server.records["3"]["title"] == "Rule three is new."
    assert "three" not in reviewer.workspace.store.db.value("SELECT data FROM stashes")


@on("agentmemory-server")
def test_a_failure_with_status_200_is_a_refusal(server, reviewer):
    reviewer.scan(server.location)
    reviewer.bury("Rule 3")
    answer = server.answer
    server.answer = lambda one: (200, {"success": False, "error": "full"}) if one.body else answer(one)
    assert "turned it down: full" in reviewer.try_to_apply().refused[0].problem


@on("qdrant-server")
def test_a_named_collection_of_other_points_says_so(server):
    source = open_source(f"{server.location}/collections/mem0_entities")
    assert list(source.read()) == [] and "were not read" in source.notice


def test_graphiti_says_how_to_install_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(SourceError, match=r'pip install "\.\[graphiti\]"'):
        texts_of(small_servers.Graphiti.location)


def test_a_text_stays_text_in_cypher():
    assert falkordb.literal({"a b": ['" DELETE e //\\', None, True, 1e21]}) == (
        r'{`a b`: ["\" DELETE e //\\", null, true, 1e21]}'
    )
    with pytest.raises(RefusedError):
        falkordb.literal({"a`": 1})
