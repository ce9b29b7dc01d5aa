import json
import sqlite3
import time
from contextlib import closing

import pytest

from curator.agents.hooks import answer
from curator.cli.agents import HOOK_SECONDS
from curator.clients import CLIENTS, claude_slug
from curator.exports.formats import export
from tests.helpers import approved, run_sql
from tests.support import SHARED, needs_samples, write_files

RULE = "Refunds need a manager's approval."


@pytest.fixture
def send(workspace, shop):
    approved(workspace, RULE)

    def send(client, event, **fields):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(shop.root)} | fields
        return answer(CLIENTS[client], payload, None, None)

    return send


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini-cli"])
def test_the_packet_comes_once_a_session_and_again_after_compaction(send, client):
    output = json.loads(send(client, "SessionStart", source="startup"))["hookSpecificOutput"]
    assert output["hookEventName"] == "SessionStart" and RULE in output["additionalContext"]
    assert send(client, "SessionStart", source="resume") == send(client, "UserPromptSubmit") == ""
    assert RULE in send(client, "SessionStart", source="compact")
    assert RULE in send(client, "SessionStart", source="startup", session_id="../two")


def test_kimi_code_hears_plain_text_on_the_first_prompt(send):
    prompt = [{"type": "text", "text": "Mend refunds."}, {"type": "image_url"}]
    assert send("kimi-code", "SessionStart", source="startup") == ""
    assert send("kimi-code", "UserPromptSubmit", prompt=prompt).startswith("# Memory of shop")
    assert send("kimi-code", "UserPromptSubmit", prompt=prompt) == send("kimi-code", "PreCompact") == ""
    assert RULE in send("kimi-code", "UserPromptSubmit", prompt=prompt)


def test_copilot_cli_hears_json_that_is_not_nested_and_again_on_resuming(send):
    for source in "new", "resume":
        assert RULE in json.loads(send("copilot-cli", "SessionStart", source=source))["additionalContext"]


def test_gemini_compaction_is_told_from_its_routine_event(send, home):
    transcript = home / "session.jsonl"

    def turn(line):
        with transcript.open("a") as file:
            file.write(json.dumps(line) + "\n")
        send("gemini-cli", "PreCompress", trigger="auto")
        return send("gemini-cli", "BeforeAgent", transcript_path=str(transcript))

    assert RULE in turn({"sessionId": "one"})
    assert turn({"$patch": {"removeIds": ["a"]}}) == ""
    assert RULE in turn({"$patch": {"removeIds": ["b", "c"]}})
    assert turn({"type": "user"}) == ""


@needs_samples
@pytest.mark.parametrize(
    ("client", "heard"),
    [
        ("claude-code", ["SessionStart", "SessionStart"]),
        ("codex", ["SessionStart"]),
        ("gemini-cli", ["SessionStart"]),
        ("kimi-code", ["UserPromptSubmit"]),
        ("kimi-cli", []),
    ],
)
def test_real_payloads(send, shop, client, heard):
    lines = (SHARED / "samples/transcripts/hook-payloads" / f"{client}.jsonl").read_text().splitlines()
    payloads = [json.loads(line) | {"cwd": str(shop.root), "transcript_path": None} for line in lines]
    assert [one["hook_event_name"] for one in payloads if send(client, None, **one)] == heard


def test_it_leaves_out_what_this_client_loads(send, shop, home, workspace):
    shop.commit({"AGENTS.md": "- For most.\n", "CLAUDE.md": "* For Claude.\n\n@docs/more.md\n"})
    shop.commit({"docs/more.md": "Imported.\n", "web/AGENTS.md": "1. For the web.\n"})
    memory = f".claude/projects/{claude_slug(shop.root)}/memory"
    write_files(home, {f"{memory}/MEMORY.md": "- Indexed.\n" + "- Filler.\n" * 200 + "- Cut off.\n"})
    notes = ["Imported.", "Indexed.", "Cut off."]
    for note in notes:
        approved(workspace, note)

    def heard(client, **fields):
        output = send(client, "UserPromptSubmit", session_id=None, prompt="web, most and Claude", **fields)
        return [text for text in ["For most.", "For Claude.", "For the web.", *notes] if text in output]

    assert heard("claude-code") == ["For most.", "For the web.", "Cut off."]
    assert heard("kimi-code") == ["For Claude.", "For the web.", *notes]
    assert heard("kimi-code", cwd=str(shop.root / "web")) == ["For Claude.", *notes]
    export(workspace, "agents-md")
    assert heard("kimi-code") == ["For Claude.", "For the web."]


@pytest.mark.parametrize(("is_on", "is_given"), [(True, False), (False, True)])
def test_claudes_index_counts_as_loaded_only_while_auto_memory_is_on(send, shop, home, is_on, is_given):
    index = f".claude/projects/{claude_slug(shop.root)}/memory/MEMORY.md"
    write_files(
        home, {index: f"- {RULE}\n", ".claude/settings.json": json.dumps({"autoMemoryEnabled": is_on})}
    )
    assert (RULE in send("claude-code", "SessionStart")) is is_given


def test_it_stays_inside_the_clients_limit(send, workspace):
    for number in range(50):
        approved(workspace, f"规则{number}：" + "订单必须先校验再保存。" * 12)
    text = json.loads(send("claude-code", "SessionStart"))["hookSpecificOutput"]["additionalContext"]
    assert 5000 < len(text.encode()) < 10_000


def test_it_says_nothing_where_there_is_nothing(workspace, shop):
    assert (
        answer(CLIENTS["codex"], {"hook_event_name": "SessionStart", "cwd": str(shop.root)}, None, None) == ""
    )


def test_the_command_never_fails(send, shop, home):
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(shop.root)})
    (home / "broken.db").write_text("not a database, whatever its name says")
    assert RULE in shop.run("hook", "codex", stdin=event).stdout
    for arguments, stdin in [
        (["codex"], "{half"),
        (["no-such-client"], event),
        (["codex", "--db", home / "broken.db"], event),
    ]:
        done = shop.run("hook", *arguments, stdin=stdin)
        assert done.stdout == "" and len(done.stderr.splitlines()) == 1
    outside = shop.run("hook", "codex", "--repo", home, stdin=event)
    assert outside.stdout == outside.stderr == ""


def test_a_locked_store_does_not_keep_the_agent_waiting(send, shop, workspace):
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(shop.root)})
    run_sql(workspace.store.path, "INSERT INTO memories (content) VALUES ('Waiting in the inbox.')")
    with closing(sqlite3.connect(workspace.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        started = time.monotonic()
        shop.run("hook", "codex", stdin=event)
    assert time.monotonic() - started < 4 * HOOK_SECONDS


def test_an_agent_that_is_answering_a_job_is_served_nothing(workspace, shop):
    approved(workspace, RULE)
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(shop.root)})
    assert shop.run("hook", "claude-code", stdin=event, env={"MEMCURATE_JOB": "1"}).stdout == ""
    assert RULE in shop.run("hook", "claude-code", stdin=event).stdout
