import json
from threading import Event

import pytest
from typer.testing import CliRunner

from curator.asking.file_copy import copy_tracked_files
from curator.asking.jobs import Request
from curator.asking.running import Run
from curator.cli.main import app
from curator.config import REPO_SETTINGS, AskSettings, load_settings, user_settings_path
from curator.errors import CuratorError, SettingsError
from curator.inference.failures import QuotaError, SignInError, StoppedError, TimedOutError
from curator.model.progress import quietly
from tests.asking.verifying import CLIENT, FILES, open_texts, results_for
from tests.inference.small_server import completion, job_input, refusal, serving
from tests.support import write_files


@pytest.fixture(autouse=True)
def four_jobs(shop):
    shop.commit({**FILES, "AGENTS.md": "".join(f"- Rule {number} is tried.\n" for number in range(40))})


def holds(body):
    return completion(json.dumps(results_for(job_input(body))), usage=(5000, 100))


def ask(shop, *args):
    return CliRunner().invoke(app, ["ask", "verify", *args, "--repo", str(shop.root)])


def send(workspace, server, stop=None, **settings):
    run = Run(Request("verify"), AskSettings(server.url, "small", **settings))
    return run.send(workspace, run.estimate(workspace), stop=stop)


def test_nothing_is_sent_without_consent_and_nothing_twice(shop):
    assert "No agent is named" in str(ask(shop).exception)
    with serving(holds) as server:
        named = ("--with", server.url, "--model", "small")
        dry = ask(shop, *named, "--dry-run")
        assert "4 jobs of about" in dry.stdout and f"the model small at {server.url}" in dry.stdout
        assert "no terminal" in str(ask(shop, *named).exception)
        assert not server.requests
        done = ask(shop, *named, "--yes")
        assert done.exit_code == 0
        assert "Ran 4 jobs (holds: 40, refused: 0). Used 20,000 input and 400 output tokens" in done.stdout
        assert "No job is open" in ask(shop, *named, "--yes").stdout
        assert len(server.requests) == 4


def test_a_run_lists_only_what_is_false_and_counts_the_rest(shop):
    def dispute_one(body):
        answer = results_for(job_input(body))
        answer["results"][1]["verdict"] = "false"
        return completion(json.dumps(answer))

    with serving(dispute_one) as server:
        lines = ask(
            shop, "--with", server.url, "--model", "small", "--limit", "1", "--yes"
        ).stdout.splitlines()
    assert lines[1] == "AGENTS.md:2 false: See the loop."
    assert lines[2].startswith("Ran 1 job (false: 1, holds: 11, refused: 0).")


def test_only_the_persons_own_settings_name_an_agent(shop, home):
    write_files(home, {user_settings_path(): '[ask]\nwith = "codex"\nmodel = "large"\n'})
    settings = load_settings(shop.root).ask
    assert settings == AskSettings("codex", "large")
    assert settings.overridden("opencode", None, 5, None) == AskSettings("opencode", None, 5)
    shop.write({REPO_SETTINGS: '[ask]\nwith = "codex"\n'})
    with pytest.raises(SettingsError, match="A repository cannot choose"):
        load_settings(shop.root)


def test_the_budget_counts_what_was_really_used(workspace):
    with serving(holds) as server:
        report = send(workspace, server, max_tokens=10_000)
        assert (report.is_over_budget, len(server.requests)) == (True, 2)
        with pytest.raises(CuratorError, match="first job alone"):
            send(workspace, server, max_tokens=10)


@pytest.mark.parametrize(
    ("response", "failure"),
    [(refusal(401, "No key"), SignInError), (refusal(402, "No credit"), QuotaError), (None, TimedOutError)],
)
def test_a_failure_keeps_the_answers_so_far(workspace, response, failure):
    with serving(lambda body: holds(body) if len(server.requests) == 1 else response) as server:
        report = send(workspace, server, timeout=60 if response else 5)
    assert isinstance(report.failure, failure) and len(open_texts(workspace)) == 28


def test_the_person_can_stop_a_run(workspace):
    stop = Event()
    with serving(lambda body: holds(body) if len(server.requests) == 1 else stop.set()) as server:
        report = send(workspace, server, stop)
    assert isinstance(report.failure, StoppedError) and len(open_texts(workspace)) == 28


def test_one_malformed_answer_spoils_no_other_and_three_in_a_row_end_the_run(workspace):
    with serving(lambda _: completion("Sorry, no.")) as server:
        assert "stronger model" in str(send(workspace, server).failure) and len(server.requests) == 3
    with serving(
        lambda body: completion("Sorry, no.") if len(server.requests) == 1 else holds(body)
    ) as server:
        report = send(workspace, server)
    assert "no whole JSON object" in report.receipts[0].refused[0].reason
    assert report.failure is None and len(open_texts(workspace)) == 12


def test_the_copy_holds_only_masked_tracked_files_that_no_client_obeys(workspace, shop, tmp_path):
    (shop.root / "link.py").symlink_to(shop.root.parent / ".gitconfig")
    obeyed = dict.fromkeys(
        [".claude/settings.json", "web/.Gemini/settings.json", ".mcp.json", "opencode.json"], "{}"
    )
    shop.commit({**obeyed, "db.env": "DB_PASSWORD=Xk29vLq81mZp4Tr7\n"})
    shop.write({"untracked.py": "A = 1\n"})
    for folder in "earlier", "copy":  # The second time, it knows which files hold no secret.
        copy_tracked_files(workspace, tmp_path / folder, quietly)
    copied = {path.name: path.read_text() for path in (tmp_path / "copy").rglob("*") if path.is_file()}
    assert copied.keys() == {"README.md", "client.py", "db.env"}
    assert copied["client.py"] == CLIENT and "Xk29" not in copied["db.env"]
