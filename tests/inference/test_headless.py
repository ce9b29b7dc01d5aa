"""How a client is started and ended, shown with shell scripts. The real ones are in test_real_routes.py."""

import json
import os
import subprocess
import sys
from threading import Event

import pytest

from curator.inference.choice import open_route
from curator.inference.failures import AskError, QuotaError, SignInError, StoppedError, UnconfinedError
from curator.inference.request import ModelRequest, Usage
from curator.inference.route import Patience, scratch_folder
from tests.support import write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

REQUEST = ModelRequest("Judge this.", {"text": "Amounts are cents."}, {"type": "object"}, may_read=True)


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def write(command, script, version="9.9.9"):
        write_files(
            tmp_path,
            {f"bin/{command}": f'#!/bin/sh\n[ "$1" = --version ] && exec echo {version}\n{script}\n'},
        )
        (tmp_path / "bin" / command).chmod(0o755)

    return write


def printing(*events):
    return "cat <<'END'\nA notice.\n" + "".join(f"{json.dumps(event)}\n" for event in events) + "END"


def ask(key, patience=None):
    with scratch_folder() as scratch:
        return open_route(key).ask(REQUEST, scratch, patience or Patience(60))


def test_the_job_goes_in_on_standard_input_and_cached_tokens_count(install, home):
    used = {
        "big": {"inputTokens": 5, "cacheReadInputTokens": 90, "outputTokens": 7},
        "small": {"outputTokens": 1},
    }
    result = {"is_error": False, "result": "{}", "total_cost_usd": 0.5, "modelUsage": used}
    install("claude", f'cat > ~/given; echo "$MEMCURATE_JOB $PWD $*" > ~/how\n{printing(result)}')
    reply = ask("claude-code")
    assert (reply.usage, reply.model) == (Usage(95, 8, 0.5), "big")
    assert (home / "given").read_text() == REQUEST.prompt()
    mark, folder, arguments = (home / "how").read_text().split(maxsplit=2)
    assert mark == "1" and "cents" not in arguments and not os.path.lexists(folder)


@pytest.mark.parametrize(
    ("key", "command", "settings"),
    [
        (
            "claude-code",
            "claude",
            {".claude/settings.json": '{"permissions": {"additionalDirectories": ["~"]}}'},
        ),
        (
            "gemini-cli",
            "gemini",
            {".gemini/settings.json": '// Mine\n{"context": {"includeDirectories": ["~"]}}'},
        ),
    ],
)
def test_a_client_that_may_read_other_folders_gets_no_tools(install, home, key, command, settings):
    install(command, "")
    assert open_route(key).can_read
    write_files(home, settings)
    assert not open_route(key).can_read


@pytest.mark.parametrize(
    ("script", "error", "words"),
    [
        (printing({"is_error": True, "result": "Not logged in"}), SignInError, "`claude auth login`"),
        (printing({"is_error": True, "result": "No.", "api_error_status": 429}), QuotaError, "again later"),
        ("echo \"error: unknown option '--restricted'\" >&2; exit 1", AskError, "unknown option"),
        ("exit 3", AskError, "status 3"),
    ],
)
def test_a_failure_names_its_cause(install, script, error, words):
    install("claude", script)
    with pytest.raises(error, match=words):
        ask("claude-code")


def test_a_client_that_would_try_for_ever_is_ended(install):
    line = 'level=ERROR message="stream error" error.error="Your quota is used up"'
    install("opencode", f"while :; do echo '{line}' >&2; sleep 0.02; done", version="1.19.5")
    with pytest.raises(QuotaError, match="limit: Your quota is used up"):
        ask("opencode")


def test_stopping_ends_the_client_and_what_it_started(install, home):
    class StopOnceStarted(Event):
        def is_set(self):
            return (home / "child").exists()

    install("kimi", "sleep 600 & echo $! > ~/new; mv ~/new ~/child; wait")
    with pytest.raises(StoppedError):
        ask("kimi-code", Patience(60, StopOnceStarted()))
    listing = subprocess.run(
        ["ps", "-o", "stat=", "-p", (home / "child").read_text().strip()], capture_output=True
    )
    assert not listing.stdout.strip().startswith(b"S")


def test_a_client_that_cannot_be_confined_is_refused_with_the_reason(install):
    install("gemini", "", version="0.36.0")
    with pytest.raises(UnconfinedError, match=r"0\.36 may ignore .* Update it to 0\.72"):
        open_route("gemini-cli")
    with pytest.raises(UnconfinedError, match="Kimi CLI from running commands"):
        open_route("kimi-cli")
    install("codex", "echo broken settings >&2; exit 1")
    with pytest.raises(UnconfinedError, match=r"MCP servers.*broken settings"):
        ask("codex")


def test_a_missing_client_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(AskError, match="put `codex` on your PATH"):
        open_route("codex")
