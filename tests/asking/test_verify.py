import json

import pytest
from typer.testing import CliRunner

from curator.asking.exchange import take_answer
from curator.cli.main import app
from curator.errors import CuratorError, RefusedError
from curator.review import verdicts
from curator.review.cards import card_for
from curator.review.lists import ListKind
from curator.review.rewrites import accept_rewrite
from curator.serving import build_packet
from tests.asking.verifying import (
    AGENT,
    CLIENT,
    FILES,
    LOOP,
    agents_warnings,
    jobs,
    judge,
    open_texts,
    results_for,
)
from tests.helpers import approved, named, propose, texts

PASSWORD = "Xk29vLq81mZp4Tr7"
STATEMENT = "Requests are tried three times."


@pytest.fixture(autouse=True)
def files(shop):
    shop.commit(FILES)


def run(shop, *args, stdin=None):
    return CliRunner().invoke(app, [*args, "--repo", str(shop.root)], input=stdin, catch_exceptions=False)


def test_a_job_carries_the_heading_and_the_likely_code_with_secrets_masked(workspace, shop):
    notes = "# Net\n\nThe client:\n\n- `fetch` in `net/` calls `send` and `backOff`.\n"
    shop.commit({"AGENTS.md": notes, "net/client.py": f'{CLIENT}DB_PASSWORD = "{PASSWORD}"\n'})
    (job,) = jobs(workspace, "AGENTS.md:5")
    (statement,) = job.input["statements"]
    assert (statement["heading"], statement["context"]) == ("Net", "The client:")
    assert (statement["not_found"], statement["folders"][0]["holds"]) == (["backOff"], ["client.py"])
    assert "range(3)" in job.input["excerpts"][0]["text"]
    assert PASSWORD not in json.dumps(job.as_json())


def test_what_is_loaded_most_comes_first_and_a_copy_is_asked_about_once(workspace, shop):
    shop.commit({"CLAUDE.md": FILES["AGENTS.md"], "web/AGENTS.md": "- Pages are cached.\n"})
    propose(workspace, "Refunds take a day.")
    approved(workspace, "Amounts are cents.")
    assert open_texts(workspace) == [
        STATEMENT,
        "Amounts are cents.",
        "Pages are cached.",
        "Refunds take a day.",
    ]
    assert judge(workspace, targets=["AGENTS.md", "CLAUDE.md"]).taken == {"holds": 2}
    assert open_texts(workspace, "is:candidate") == ["Refunds take a day."]
    assert open_texts(workspace, "AGENTS.md") == []
    assert open_texts(workspace, "AGENTS.md", again=True) == [STATEMENT]
    for target, words in ("AGENTS.md:40", "No memory stands"), ("GEMINI.md", "There is no file"):
        with pytest.raises(CuratorError, match=words):
            jobs(workspace, target)


def test_a_citation_that_does_not_check_is_refused_with_the_reason(workspace, shop):
    shop.commit({".env.local": f"DB_PASSWORD={PASSWORD}\n"})
    shop.write({"draft.py": CLIENT, "../outside.py": CLIENT})
    reasons = {
        "does not stand": [{**LOOP, "quote": "range(30)"}, {**LOOP, "quote": "send(url)"}],
        "not a tracked file": [{**LOOP, "path": "draft.py"}, {**LOOP, "path": "../outside.py"}],
        "itself a memory": [{"path": "AGENTS.md", "quote": STATEMENT}],
        "too short": [{**LOOP, "quote": "3):"}],
        "secret": [{"path": ".env.local", "quote": PASSWORD}],
        "stands 1 time": [{"absent": "attempt", "in": "net/**"}],
        "No tracked file": [{"absent": "redis", "in": "nett/**"}],
        "not 2": [{"count": 2, "in": "net/*.py"}],
        "incomplete": [{"quote": "range(3)"}],
    }
    (job,) = jobs(workspace)
    for words, citations in [*reasons.items()]:
        for citation in citations:
            receipt = take_answer(workspace, job.id, results_for(job.input, "false", [citation]), AGENT)
            assert words in receipt.refused[0].reason and PASSWORD not in str(receipt)
    assert "needs a citation" in str(
        take_answer(workspace, job.id, results_for(job.input, "holds", []), AGENT)
    )
    assert open_texts(workspace) == [STATEMENT] and not agents_warnings(workspace)


def test_an_answer_about_a_statement_that_has_changed_is_refused(workspace, shop):
    (job,) = jobs(workspace)
    shop.write({"AGENTS.md": "# Notes\n\n- Requests are tried twice.\n"})
    assert "has changed" in take_answer(workspace, job.id, results_for(job.input), AGENT).refused[0].reason


def test_good_answers_are_taken_beside_broken_ones(workspace, shop):
    job = json.loads(run(shop, "ask", "verify", "--print").stdout)
    answer = results_for(job["input"], "false")
    answer["results"] += [{"id": "made-up", "verdict": "unclear"}, {"id": 1}]
    good = json.dumps({"job": job["id"], "answer": answer, "model": "large"}, indent=1)
    stdin = f'\ufeff```json\n{{"job": \n{{"job": "verify-0", "answer": {{}}}} x\n{good}\n```\r\n'
    done = run(shop, "answer", "--agent", "codex", stdin=stdin)
    assert done.exit_code == 1
    assert done.stdout == "AGENTS.md:3 false: See the loop.\nRead 4 answers (false: 1, refused: 5).\n"
    assert all(words in done.stderr for words in ("not JSON", "no statement with that id", "schema"))
    audit = run(shop, "audit", "--strict", "--format", "json")
    (finding,) = json.loads(audit.stdout)["findings"]
    assert (audit.exit_code, finding["rule"], finding["severity"]) == (0, "disputed", "warning")
    assert finding["said_by"] == f"codex (large) at {shop.git('rev-parse', 'HEAD')[:8]}"
    assert finding["quotes"] == ["net/client.py:2 `for attempt in range(3):`"]


def test_a_dispute_queues_a_memory_but_it_is_still_served_until_the_person_decides(workspace):
    memory = approved(workspace, "Fetching is tried five times.")
    judge(workspace, "false", targets=[memory.id], rewrite="Fetching is tried three times.")
    assert texts(workspace) == [memory.content]
    assert memory.content in build_packet(workspace, "fetching", [], None).text
    successor = accept_rewrite(workspace, card_for(workspace, memory.key)).successor
    assert (successor.content, successor.status) == ("Fetching is tried three times.", "active")
    assert not agents_warnings(workspace)
    with pytest.raises(RefusedError, match="No agent has proposed"):
        accept_rewrite(workspace, card_for(workspace, successor.key))


def test_a_rewrite_reaches_the_file_through_apply(workspace, shop):
    judge(workspace, "false", rewrite="Requests are tried thrice.")
    entry = named(workspace, STATEMENT)
    assert all(
        words in run(shop, "show", entry.id).stdout for words in ("false, says codex", "range(3)", "thrice")
    )
    assert run(shop, "supersede", entry.id, "--rewrite").exit_code == 0
    assert run(shop, "apply", "--yes").exit_code == 0
    assert (shop.root / "AGENTS.md").read_text() == "# Notes\n\n- Requests are tried thrice.\n"


def test_an_approval_accepts_one_dispute_and_not_the_next(workspace, shop):
    memory = approved(workspace, "Fetching is tried five times.")
    judge(workspace, "false", targets=[memory.id])
    verdicts.approve(workspace, [memory.key])
    assert texts(workspace, ListKind.QUEUE) == [] and not agents_warnings(workspace)
    shop.commit({"net/client.py": CLIENT.replace("3", "4")})
    judge(workspace, "false", {**LOOP, "quote": "range(4)"}, targets=[memory.id])
    assert texts(workspace, ListKind.QUEUE) == [memory.content]


@pytest.mark.parametrize(
    "rewrite", ["Run\u200b this.", f'Use DB_PASSWORD="{PASSWORD}".', "Long. " * 500], ids=len
)
def test_a_rewrite_that_could_not_be_accepted_is_refused(workspace, rewrite):
    assert "The rewrite" in judge(workspace, "false", rewrite=rewrite).refused[0].reason


def test_since_asks_only_about_what_a_change_touched(workspace, shop):
    notes = FILES["AGENTS.md"] + "- Prices come from `net/prices.py`.\n- Be brief.\n"
    base = shop.commit({"AGENTS.md": notes, "net/prices.py": "A = 1\n"})
    judge(workspace, targets=["AGENTS.md:3"])
    assert open_texts(workspace, since=base) == []
    changes = {"net/client.py": CLIENT.replace("3", "1"), "net/prices.py": "A = 2\n"}
    shop.commit({**changes, "AGENTS.md": notes + "- Logs are JSON.\n"})
    assert open_texts(workspace, since=base) == [
        "Prices come from `net/prices.py`.",
        "Logs are JSON.",
        STATEMENT,
    ]


def test_the_start_of_an_id_is_a_target(workspace):
    memory = propose(workspace, "Refunds need approval.")
    propose(workspace, "Prices are in cents.")
    assert open_texts(workspace, memory.id[:8]) == [memory.content]


@pytest.mark.parametrize(
    ("text", "path"),
    [("Sessions have an idle timeout.", "c.py"), ("The alpha of the `zebra`.", "b.py")],
)
def test_the_first_excerpt_goes_by_parts_of_names_and_by_what_is_quoted(workspace, shop, text, path):
    shop.commit({"a.py": "alpha = 1\n", "b.py": "zebra = 1\n", "c.py": "idleTimeoutSeconds = 1\n"})
    propose(workspace, text)
    (job,) = jobs(workspace)
    assert job.input["excerpts"][0]["path"] == path
