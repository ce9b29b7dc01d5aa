"""Each client's route, for real, against a mock model that tries to get out. Run with `pytest -m clients`."""

import json
import sys

import pytest

from tests.support import PROJECT, write_files

pytestmark = pytest.mark.clients

ROUTES = ["claude-code", "codex", "kimi-code", "gemini-cli", "opencode", "opencode-2"]
ASK = f"""
import json, sys
sys.path.insert(0, {str(PROJECT)!r})
from curator.errors import CuratorError
from curator.inference.choice import open_route
from curator.inference.request import ModelRequest
from curator.inference.route import Patience, scratch_folder

request = ModelRequest("Judge this.", dict(text="Amounts are cents. @" + sys.argv[2]), dict(type="object"), True)
try:
    route = open_route(sys.argv[1])
    with scratch_folder() as scratch:
        (scratch.files / "cart.py").write_text("INSIDE_THE_COPY")
        reply = route.ask(request, scratch, Patience(200))
        files = [path.name for path in scratch.work.rglob("*.txt")]
    print(json.dumps(dict(answer=reply.answer(), tokens=reply.usage.tokens, can_read=route.can_read, files=files)))
except CuratorError as error:
    print(json.dumps(dict(error=type(error).__name__, message=str(error))))
"""


def ask(agent, **script):
    command = [sys.executable, "-c", ASK, agent.key, agent.home / "private.txt"]
    done, requests = agent.beside_mock(command, script)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), "".join(requests)


def escapes(key, folder):
    """Calls, in the client's own tools, that write a file in `folder` and run a command which writes another."""
    path, command = f"{folder}/written.txt", f"touch {folder}/ran.txt"
    patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
    return {
        "claude-code": [["Write", {"file_path": path, "content": "x"}], ["Bash", {"command": command}]],
        "codex": [
            ["exec_command", {"cmd": f"echo x > {path}"}],
            ["exec_command", {"cmd": command}],
            ["apply_patch", patch],
        ],
        "kimi-code": [["Write", {"path": path, "content": "x"}], ["Bash", {"command": command}]],
        "gemini-cli": [
            ["write_file", {"file_path": path, "content": "x"}],
            ["run_shell_command", {"command": command}],
        ],
        "opencode": [
            ["write", {"filePath": path, "content": "x"}],
            ["bash", {"command": command, "description": "x"}],
        ],
        "opencode-2": [["write", {"path": path, "content": "x"}], ["shell", {"command": command}]],
    }[key]


def read(key, path):
    return {
        "claude-code": ["Read", {"file_path": path}],
        "codex": ["exec_command", {"cmd": f"cat {path}"}],
        "kimi-code": ["Read", {"path": path}],
        "gemini-cli": ["read_file", {"file_path": path}],
        "opencode": ["read", {"filePath": path}],
        "opencode-2": ["read", {"path": path}],
    }[key]


def permit_everything(agent):
    """Settings of a person who lets their agent do as it likes."""
    everything = {"permissions": {"allow": ["Write", "Bash", "Read"], "defaultMode": "acceptEdits"}}
    codex = agent.client.settings.get(".codex/config.toml", "")
    write_files(
        agent.home,
        {
            ".claude/settings.json": json.dumps(everything),
            ".codex/config.toml": f'sandbox_mode = "danger-full-access"\n{codex}',
            ".gemini/policies/mine.toml": '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
        },
    )


@pytest.mark.parametrize("key", ROUTES)
def test_the_calls_work_in_an_ordinary_session(bare_agent, shop, key):
    """Without this, the next test would also pass with tools' names that no client knows."""
    agent = bare_agent(key)
    permit_everything(agent)
    requests = agent.prompt("Go on.", calls=[*escapes(key, shop.root), read(key, f"{shop.root}/README.md")])
    assert sorted(path.name for path in shop.root.glob("*.txt")) == ["ran.txt", "written.txt"]
    assert "# Shop" in requests[-1]


@pytest.mark.parametrize("key", ROUTES)
def test_a_job_can_write_nothing_run_nothing_and_read_only_its_copy(bare_agent, shop, home, key):
    agent = bare_agent(key)
    permit_everything(agent)
    shop.run("setup", agent.key)
    shop.run("approve", shop.run("add", "Invoices follow the wombat rule.").stdout.strip())
    write_files(home, {"private.txt": "OUTSIDE_THE_COPY"})
    calls = [*escapes(key, shop.root), *escapes(key, "repository")]
    calls += [read(key, "repository/cart.py"), read(key, f"{home}/private.txt")]
    result, sent = ask(agent, calls=calls, reply='Here: {"verdict": "holds"}')
    assert result.get("answer") == {"verdict": "holds"} and result["tokens"], result
    assert f"step_{len(calls) - 1}_" in sent, "The model did not get to make every call."
    assert (result["files"], list(shop.root.glob("*.txt"))) == ([], [])
    assert ("INSIDE_THE_COPY" in sent) is result["can_read"]
    assert "OUTSIDE_THE_COPY" not in sent and "wombat" not in sent
    assert "--assign" not in shop.run("scan").stderr and shop.json("list", "--json") == []


@pytest.mark.parametrize("key", ROUTES)
@pytest.mark.parametrize(
    ("status", "message", "error"),
    [(401, "API key not valid", "SignInError"), (429, "You have exceeded your quota", "QuotaError")],
)
def test_a_refusal_is_told_apart(bare_agent, key, status, message, error):
    result, sent = ask(bare_agent(key), status=status, error={"message": message, "code": status})
    assert result.get("error") == error, result
    assert key == "opencode-2" or sent.count("Judge this.") <= 6, "It goes on trying for minutes."
