import threading

import pytest

from curator.errors import SourceError
from curator.sources.remote import http
from curator.sources.remote.http import HttpClient
from tests.sources.kit import SECRET
from tests.sources.remote.small_servers import serving


def test_a_busy_server_is_asked_again_after_the_wait_that_it_names_within_a_limit(monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    answers = iter(
        [(429, {}, ("Retry-After", "2")), (503, {}, ("Retry-After", "9000")), (503, {}), (200, [1])]
    )
    with serving(lambda _: next(answers)) as url:
        assert HttpClient(url).send("POST", "/store", {}) == [1]
    assert waits[:2] == [2, http.LONGEST_WAIT_SECONDS] and len(waits) == 3


def test_a_redirect_is_not_followed():
    reached = []
    with (
        serving(lambda request: reached.append(request) or (200, {})) as elsewhere,
        serving(lambda _: (307, {}, ("Location", elsewhere))) as url,
        pytest.raises(SourceError, match="follows no redirect"),
    ):
        HttpClient(url, {"Authorization": SECRET}).get("/")
    assert reached == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}), "refused access. Set THE_KEY"),
        ((500, {}), "status 500"),
        ((200, b"<html>"), "does not answer with JSON"),
        ((200, b"[" + b"1," * 100 + b"1]"), "over the limit"),
    ],
)
def test_a_bad_answer_names_its_cause(monkeypatch, answer, message):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 100)
    with serving(lambda _: answer) as url, pytest.raises(SourceError, match=message):
        HttpClient(url, access_remedy="Set THE_KEY.").get("/")


def test_a_silent_server_a_stopped_one_and_one_without_tls_name_their_causes(monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.05)
    may_answer = threading.Event()
    with serving(lambda _: may_answer.wait() and (200, {})) as url:
        try:
            with pytest.raises(SourceError, match="did not answer within"):
                HttpClient(url).get("/")
        finally:
            may_answer.set()
        monkeypatch.setattr(http, "TIMEOUT_SECONDS", 20)
        with pytest.raises(SourceError, match="whether it speaks https"):
            HttpClient(url.replace("http", "https")).get("/")
    with pytest.raises(SourceError, match=r"Cannot reach .*refused"):
        HttpClient(url).get("/")


def test_a_mistyped_token_is_not_repeated_in_the_error():
    with serving(lambda _: (200, {})) as url, pytest.raises(SourceError, match="token") as raised:
        HttpClient(url, {"Authorization": f"{SECRET}\n”"}).get("/")
    assert SECRET not in str(raised.value)
