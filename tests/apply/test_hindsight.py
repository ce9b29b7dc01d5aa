"""Hindsight's REST API, against a stand-in on loopback. `test_programs` runs the real server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from curator.errors import SourceError
from curator.review.undo import undo
from curator.sources import hindsight
from tests.sources.kit import SECRET, texts_of

PAGE = 20


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.tokens.append(self.headers["Authorization"])
        server.may_answer.wait()
        if url.path == "/v1/default/banks":
            return self.reply({"banks": [{"bank_id": "shop"}]})
        valid = [fact for fact in server.facts if fact["state"] == "valid"]
        offset = 0 if server.ignores_offset else int(parse_qs(url.query)["offset"][0])
        return self.reply({"items": valid[offset : offset + PAGE], "total": len(valid)})

    def do_PATCH(self):
        fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.server.patches_left:
            return self.send_error(503)
        self.server.patches_left -= 1
        self.server.facts[int(self.path.rpartition("/")[2])].update(fields)
        return self.reply({})

    def reply(self, document):
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.body or json.dumps(document).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.facts = [
            {"id": number, "text": f"Rule {number} holds.", "fact_type": "world", "state": "valid"}
            for number in range(47)
        ]
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.status, server.body, server.tokens = 200, None, []
        server.ignores_offset, server.patches_left = False, 100
        server.may_answer = threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.mark.parametrize("path", ["", "/", "/v1/default/banks/shop", "/v1/default/banks/shop/memories/list"])
def test_it_pages_to_the_end(server, path):
    assert texts_of(server.url + path) == [fact["text"] for fact in server.facts]


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("ignores_offset", True, "only 20 of 47 records"),
        ("status", 401, "HINDSIGHT_API_KEY"),
        ("status", 302, "status 302"),
        ("body", b"<html>", "does not answer as Hindsight"),
        ("body", b'{"banks": [1]}', "does not answer as Hindsight"),
    ],
)
def test_a_bad_answer_names_its_cause(server, setting, value, message):
    setattr(server, setting, value)
    with pytest.raises(SourceError, match=message):
        texts_of(server.url)


def test_it_times_out(server, monkeypatch):
    monkeypatch.setattr(hindsight, "TIMEOUT_SECONDS", 0.05)
    server.may_answer.clear()
    with pytest.raises(SourceError, match="did not answer"):
        texts_of(server.url)


def test_a_token_is_sent_and_never_stored(server, reviewer, monkeypatch):
    (result,) = reviewer.scan(server.url.replace("//", f"//dev:{SECRET}@") + f"?key={SECRET}")
    assert (result.location, result.new) == (server.url, 47)
    monkeypatch.setenv("HINDSIGHT_API_KEY", SECRET)
    reviewer.scan()
    assert set(server.tokens) == {f"Bearer {SECRET}"}
    for file in reviewer.workspace.store.path.parent.iterdir():
        assert SECRET.encode() not in file.read_bytes()


def test_verdicts_are_patched_in_and_out(server, reviewer):
    before = texts_of(server.url)
    reviewer.scan(server.url)
    reviewer.bury("Rule 3 ")
    reviewer.supersede("Rule 4 ", "Rule four is new.")
    reviewer.apply()
    assert (server.facts[3]["state"], server.facts[4]["text"]) == ("invalidated", "Rule four is new.")
    undo(reviewer.workspace)
    reviewer.restore("Rule 3 ")
    reviewer.apply()
    assert texts_of(server.url) == before


def test_a_derived_observation_is_refused(server, reviewer):
    server.facts[3]["fact_type"] = "observation"
    reviewer.scan(server.url)
    reviewer.bury("Rule 3 ")
    assert "derived" in reviewer.try_to_apply().refused[0].problem


def test_a_server_that_fails_midway_is_finished_next_time(server, reviewer):
    reviewer.scan(server.url)
    reviewer.bury("Rule 3 ", "Rule 4 ")
    server.patches_left = 1
    assert "503" in reviewer.try_to_apply().origins[0].problem
    server.patches_left = 100
    assert len(reviewer.apply().done) == 2
    assert len(texts_of(server.url)) == 45
