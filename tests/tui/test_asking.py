import json
from threading import Event

import pytest

from curator.config import user_settings_path
from tests.asking.verifying import CLIENT, results_for
from tests.helpers import current, named, propose
from tests.inference.small_server import completion, job_input, serving
from tests.support import write_files
from tests.tui.driving import find, until

pytestmark = pytest.mark.anyio

REWRITE = "Fetching is tried three times."


@pytest.fixture
def server(empty, shop, home):
    """An endpoint that the person has named. It disputes everything, once `may_answer` is set."""

    def dispute(body):
        return (
            completion(json.dumps(results_for(job_input(body), "false", rewrite=REWRITE)))
            if may_answer.wait(60)
            else None
        )

    may_answer = Event()
    shop.commit({"net/client.py": CLIENT})
    with serving(dispute) as endpoint:
        endpoint.may_answer = may_answer
        write_files(home, {user_settings_path(): f'[ask]\nwith = "{endpoint.url}"\nmodel = "small"\n'})
        yield endpoint
        may_answer.set()


async def test_one_key_asks_in_the_background_and_another_accepts_the_rewrite(empty, review, server):
    memory = propose(empty, "Fetching is tried five times.")
    async with review(empty) as app:
        await app.press_slowly("V")
        assert "This sends 1 job" in app.text and not server.requests
        await app.pilot.press("enter")
        await until(lambda: server.requests)
        propose(empty, "Prices are cents.")  # The app follows such a change, and still shows the run.
        app.main.watcher.wake()
        await until(lambda: "Prices are cents." in app.text and "Asking your agent" in app.text)
        await app.pilot.press("question_mark")
        await until(lambda: "Help" in app.text)
        await app.pilot.press("escape")
        server.may_answer.set()
        await until(lambda: "It is false" in app.text)
        assert all(words in app.text for words in ("served-model", "net/client.py:2", "range(3)", REWRITE))
        await until(lambda: "(false: 1, refused: 0)" in app.text and "Asking your agent" not in app.text)
        await app.press("R")
    assert current(empty, memory).superseded_by == named(empty, REWRITE).id


async def test_it_asks_about_the_filter_and_leaving_ends_the_run(empty, review, server):
    for text in "Fetching is slow.", "Fetching needs a proxy.", "Prices are cents.":
        propose(empty, text)
    async with review(empty) as app:
        await app.press_slowly("/", *"fetching", "enter", "V")
        assert "All that fit the filter: 2 memories" in app.text, app.text
        await app.press_slowly("down", "enter")
        await app.pilot.press("enter")
        await until(lambda: server.requests)
    assert len(job_input(server.requests[0])["statements"]) == 2 and not server.may_answer.is_set()


async def test_the_demo_shows_answers_that_are_marked_as_examples(demo, review):
    async with review(demo) as app:
        await app.press(*find("receipt email"))
        assert "It is false, says a made-up example" in app.text and "R accepts it" in app.text
        await app.press("2", *find("whole cents"))
        assert "It holds, says a made-up example" in app.text
