import sys
from threading import Event

import pytest

from curator.inference.choice import open_route
from curator.inference.failures import AskError, QuotaError, SignInError, StoppedError, TimedOutError
from curator.inference.request import ModelRequest, Usage
from curator.inference.route import Patience, Scratch
from tests.inference.small_server import completion, refusal, serving

REQUEST = ModelRequest("Judge this.", {"text": "Amounts are cents."}, {"type": "object"})


@pytest.fixture
def ask(tmp_path):
    def send(server, patience=None):
        return open_route(server.url, "small").ask(REQUEST, Scratch(tmp_path), patience or Patience(60))

    return send


def test_a_job_is_sent_with_its_schema_and_the_key(ask, monkeypatch):
    monkeypatch.setenv("MEMCURATE_API_KEY", "ours")
    with serving(lambda _: completion('{"ok": true}')) as server:
        reply = ask(server)
    assert (reply.answer(), reply.usage, reply.model) == ({"ok": True}, Usage(100, 20), "served-model")
    (body,) = server.requests
    assert (body["model"], server.keys) == ("small", ["ours"])
    assert body["response_format"]["json_schema"]["schema"] == REQUEST.schema
    assert "tools" not in body


def test_upper_limits_are_told_to_the_model_but_not_left_to_the_server(tmp_path):
    request = ModelRequest("Judge this.", {}, {"anyOf": [{"type": "string", "maxLength": 2000}]})
    with serving(lambda _: completion("{}")) as server:
        open_route(server.url, "small").ask(request, Scratch(tmp_path), Patience(60))
    (body,) = server.requests
    assert body["response_format"]["json_schema"]["schema"] == {"anyOf": [{"type": "string"}]}
    assert "maxLength" in body["messages"][-1]["content"]


def test_openais_key_goes_to_no_other_host(ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    with serving(lambda _: completion("{}", usage=None)) as server:
        reply = ask(server)
    assert server.keys == ["none"]
    assert reply.usage.is_estimate and reply.usage.input_tokens == REQUEST.tokens()


def test_a_server_that_takes_no_schema_is_asked_for_plain_json(ask):
    def respond(body):
        takes_it = body["response_format"]["type"] == "json_object"
        return completion('{"ok": 1}') if takes_it else refusal(400, "Unknown response format")

    with serving(respond) as server:
        assert ask(server).answer() == {"ok": 1}


@pytest.mark.parametrize(
    ("response", "error", "words"),
    [
        (refusal(401, "The key hunter-two is wrong"), SignInError, "refused the key.*MEMCURATE_API_KEY"),
        (refusal(429, "Out of credit"), QuotaError, "Out of credit"),
        (refusal(404, "No model small"), AskError, "No model small.*404"),
        ((307, ""), AskError, "307"),
        ((200, "<html>Welcome</html>"), AskError, "did not answer with a chat completion"),
    ],
)
def test_a_refusal_names_its_cause(ask, monkeypatch, response, error, words):
    monkeypatch.setenv("MEMCURATE_API_KEY", "hunter-two")
    with serving(lambda _: response) as server, pytest.raises(error, match=words) as raised:
        ask(server)
    assert "hunter-two" not in str(raised.value)


def test_a_key_that_no_header_can_hold_is_not_sent(ask, monkeypatch):
    monkeypatch.setenv("MEMCURATE_API_KEY", "“pasted”")
    with serving(lambda _: completion("{}")) as server, pytest.raises(SignInError, match="characters"):
        ask(server)
    assert not server.requests


def test_a_silent_server_is_given_up(ask):
    with serving(lambda _: None) as server, pytest.raises(TimedOutError, match="--timeout"):
        ask(server, Patience(0.2))


def test_another_thread_can_stop_the_wait(ask):
    stop = Event()
    with serving(lambda _: stop.set()) as server, pytest.raises(StoppedError):
        ask(server, Patience(60, stop))


@pytest.mark.parametrize(
    ("url", "model", "words"),
    [
        ("http://localhost/v1", None, "--model"),
        ("http://me:secret@localhost/v1", "m", "no password"),
        ("http://localhost/v1?key=secret", "m", "no password"),
        ("http://localhost:port/v1", "m", "cannot be read"),
        ("http://", "m", "cannot be read"),
        ("localhost:8080", "m", "There is no agent"),
    ],
)
def test_an_unusable_url_is_refused_before_anything_is_sent(url, model, words):
    with pytest.raises(AskError, match=words):
        open_route(url, model)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(AskError, match=r"\[endpoint\]"):
        open_route("http://localhost/v1", "m")
