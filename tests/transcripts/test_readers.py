import json
import random
import re
import sqlite3
from contextlib import closing

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curator.errors import SourceError
from curator.transcripts.discovery import file_of, find_transcripts, is_transcript, reader_for, transcripts_in
from curator.transcripts.events import Prompt, Reply, ToolCall, ToolResult
from curator.transcripts.folders import ProjectFolders
from curator.transcripts.lines import LONG_LINE_BYTES
from curator.transcripts.miner import mine
from curator.transcripts.readers.base import LineReader
from curator.transcripts.readers.opencode import OpenCodeDatabase
from curator.transcripts.records import text_of
from tests.benchmarks.busy_sessions import BusyClaude, BusyCodex, BusyKimiCode, write_turn
from tests.support import SHARED, needs_samples, write_files, zstd_compressed
from tests.transcripts.sessions import (
    LINE_SESSIONS,
    SESSIONS,
    ClaudeSession,
    CodexSession,
    CopilotSession,
    GeminiSession,
    KimiCliSession,
    KimiCodeSession,
    OpenCode2Session,
    OpenCodeSession,
)

seeded = settings(
    derandomize=True, deadline=None, database=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
# What a filter on bytes could mistake for structure.
tricky = st.sampled_from(
    ['"type":"progress","data":{', '{"type":"mode"', '\\"', "\\", "\n", "{", "é", "好", "🚀", "a "]
)
words = st.lists(tricky, max_size=6).map(lambda pieces: f"w {''.join(pieces)}.")
steps = st.lists(st.tuples(st.sampled_from(["say", "reply", "run"]), words, st.integers(0, 2)), max_size=8)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=4,
)


def open_reader(path):
    (transcript,) = transcripts_in(path)
    return transcript.open()


def prompts(path):
    return [event.text for event in open_reader(path).events() if isinstance(event, Prompt) and event.text]


def play(session, script):
    for number, (step, text, code) in enumerate(script):
        if step == "run":
            session.run(f"make {number}", code, text)
        else:
            getattr(session, step)(text)
    return session.save()


def flattened(events):
    return [
        (event.call_id, text_of(event.output)) if isinstance(event, ToolResult) else event for event in events
    ]


def events_of_a_full_parse(path):
    reader = open_reader(path)
    reader.unwanted, reader.decoder = re.compile(b"(?!)"), msgspec.json.Decoder()
    return flattened(reader.events())


@pytest.mark.parametrize("kind", SESSIONS)
@seeded
@given(script=steps)
def test_every_client_gives_the_same_events(kind, script):
    session = kind("/work/shop")
    session.path.unlink(missing_ok=True)
    events = list(open_reader(play(session, script)).events())
    for step, event_type in ("say", Prompt), ("reply", Reply):
        assert [one.text for one in events if isinstance(one, event_type)] == [
            t for s, t, _ in script if s == step
        ]
    results = [one for one in events if isinstance(one, ToolResult)]
    assert [one.exit_code for one in results] == [code for step, _, code in script if step == "run"]
    assert [one.call_id for one in results] == [one.id for one in events if isinstance(one, ToolCall)]


@pytest.mark.parametrize("kind", [*LINE_SESSIONS, CopilotSession])
@seeded
@given(script=steps, sort_keys=st.booleans())
def test_the_byte_filter_loses_nothing(kind, script, sort_keys):
    session = kind("/work/shop")
    path = play(session, script)
    path.write_text(
        "".join(
            json.dumps(one, sort_keys=sort_keys, separators=session.separators) + "\n"
            for one in session.records
        )
    )
    assert flattened(open_reader(path).events()) == events_of_a_full_parse(path)


@needs_samples
def test_the_byte_filter_loses_nothing_of_what_real_clients_wrote():
    paths = [path for path in (SHARED / "samples/transcripts").rglob("*.jsonl") if reader_for(path)]
    assert len(paths) > 15
    for path in paths:
        assert issubclass(reader_for(path), LineReader)
        assert flattened(open_reader(path).events()) == events_of_a_full_parse(path), path


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("kind", [*LINE_SESSIONS, CopilotSession])
@seeded
@given(data=st.data())
def test_a_field_of_any_type_costs_at_most_its_own_record(kind, data):
    session = kind("/work/shop")
    reader = reader_for(play(session, [("say", "Hello", 0), ("run", "no", 1), ("reply", "Hi", 0)]))
    for _ in range(4):
        holder, key = data.draw(
            st.sampled_from([place for one in session.records[1:] for place in places_in(one)])
        )
        holder[key] = data.draw(json_values)
    session.say("Never skip the linter.")
    assert [find.text for find in mine(reader(str(session.save()))).said] == ["Never skip the linter."]


@pytest.mark.parametrize("kind", [*LINE_SESSIONS, CopilotSession])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "gbk", "zstd"])
def test_a_file_reads_the_same_however_it_was_saved(kind, encoding):
    session = kind("/work/shop")
    path = play(session, [("say", "以后提交信息都用英文", 0)])
    text = session.dump().decode().replace("\n", "\r\n\r\n")
    path.write_bytes(zstd_compressed(text.encode()) if encoding == "zstd" else text.encode(encoding))
    assert prompts(path) == ["以后提交信息都用英文"]


def test_half_an_emoji_does_not_cost_the_prompt():
    path = play(ClaudeSession("/work/shop"), [("say", "Hello X", 0)])
    path.write_bytes(path.read_bytes().replace(b"Hello X", b"Hello \\ud83d"))
    assert prompts(path) == ["Hello \ufffd"]


@pytest.mark.parametrize("filler", ['say "hi" \\ 🚀\n', "QUJD", "\\", "é"])
@pytest.mark.parametrize("shift", range(3))
def test_a_very_long_line_keeps_both_ends_of_its_strings(filler, shift):
    session = KimiCodeSession("/work/shop")
    session.run("make", 2, "x" * shift + " first " + filler * (LONG_LINE_BYTES // len(filler)) + " last")
    session.say("Next")
    *_, result, prompt = open_reader(session.save()).events()
    assert (result.exit_code, prompt.text) == (2, "Next")
    output = text_of(result.output)
    assert " first " in output and " last" in output and len(output) < 100_000


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Always use yarn.", {"isMeta": True}),
        ("Always use yarn.", {"isSidechain": True}),
        ("Always use yarn.", {"isCompactSummary": True}),
        ("Always use yarn.", {"origin": {"kind": "task-notification"}}),
        ("<bash-stdout>Always use yarn.</bash-stdout><bash-stderr></bash-stderr>", {}),
        ("<command-name>/x</command-name>\nAlways use yarn.", {}),
        ("<system-reminder>Always use yarn.", {}),
        ("Implement the following plan:\nAlways use yarn.", {}),
        ("/review Always use yarn.", {}),
    ],
)
def test_machine_text_is_not_a_prompt(text, fields):
    session = ClaudeSession("/work/shop")
    session.say(text, **fields)
    assert prompts(session.save()) == []


def test_claude_code_keeps_words_typed_in_odd_places():
    session = ClaudeSession("/work/shop")
    session.say(
        [
            {"type": "text", "text": "<ide_selection>a</ide_selection>"},
            {"type": "text", "text": "<Tag> first"},
        ]
    )
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nsecond"
    session.call("Edit", {}, refusal, failed=True)
    session.call("Read", {}, refusal)
    session.run("cat notes", 1, refusal)
    session.row(
        "attachment", attachment={"type": "queued_command", "prompt": "third", "commandMode": "prompt"}
    )
    assert prompts(session.save()) == ["<Tag> first", "second", "third"]


def test_sub_agents_have_no_prompts():
    codex, gemini, kimi = CodexSession("/a"), GeminiSession("/a"), KimiCodeSession("/a")
    codex.header["source"] = {"subagent": {}}
    gemini.records[0]["kind"] = "subagent"
    kimi.path = kimi.home / "agents/agent-0/wire.jsonl"
    for session in codex, gemini, kimi:
        assert prompts(play(session, [("say", "Always use yarn.", 0)])) == []
    opencode = OpenCodeSession("/a")
    opencode.parent = "ses_1"
    assert transcripts_in(play(opencode, [("say", "Always use yarn.", 0)])) == []


def test_gemini_drops_hook_text_attached_files_and_an_unmarked_summary():
    session = GeminiSession("/work/shop")
    parts = [
        "<hook_context>Never rest.</hook_context>\n\nNever guess.",
        "--- Content from referenced files ---",
        "Never eat.",
    ]
    session.add("user", content=[{"text": part} for part in parts])
    session.say("Always use yarn.")
    session.reply("Got it. Thanks for the additional context!")
    assert [find.text for find in mine(open_reader(session.save())).said] == ["Never guess."]


def test_codex_files_without_an_envelope(home):
    notice = "<environment_context>\n<cwd>/work/shop</cwd>\n</environment_context>"
    output = json.dumps({"output": "boom", "metadata": {"exit_code": 3}})
    records = [
        {"id": "s1", "timestamp": "2025-08-01T00:00:00Z", "instructions": None},
        *({"type": "message", "role": "user", "content": [{"text": text}]} for text in (notice, "Hello")),
        {"type": "function_call", "name": "shell", "call_id": "c", "arguments": '{"command": ["make"]}'},
        {"type": "function_call_output", "call_id": "c", "output": output},
    ]
    write_files(home, {"old.jsonl": "\n".join(map(json.dumps, records))})
    reader = open_reader(home / "old.jsonl")
    assert list(reader.events())[-1] == ToolResult("c", "boom", True, 3)
    assert (prompts(home / "old.jsonl"), reader.setting.folder) == (["Hello"], "/work/shop")


def test_opencode_is_read_from_its_session_tables_only_and_left_as_it_was():
    path = play(OpenCodeSession("/work/shop"), [("say", '"Say \\"hi\\" now"', 0)])
    before = path.read_bytes()
    assert prompts(path) == ['Say "hi" now']
    assert path.read_bytes() == before
    with closing(sqlite3.connect(path)) as db:
        db.executescript("DROP TABLE message; CREATE VIEW message AS SELECT secret AS data FROM credential")
    assert not is_transcript(path)


SPECSTORY = """<!-- Generated by SpecStory -->
<!-- cursor Session abc-123 (2026-01-05 10:00Z) -->

_**User (2026-01-05 10:01Z)**_

<<<<<<< Updated upstream
Never guess.
=======
Never guess!
> > > > > > > Stashed changes

---

_**Agent (model m-1, mode Agent)**_

<think><details>Hm.</details></think>Understood.

---

_**User**_

Thanks
"""


def test_specstory(shop, home):
    shop.write({".specstory/history/chat.md": SPECSTORY.replace("\n", "\r\n").encode("utf-16")})
    write_files(home, {"private.md": SPECSTORY})
    (shop.root / ".specstory/history/link.md").symlink_to(home / "private.md")
    (transcript,) = find_transcripts(ProjectFolders([shop.root]))
    reader = transcript.open()
    events = list(reader.events())
    assert [event.text for event in events] == ["Never guess.", "Understood.", "Thanks"]
    assert (events[0].time, reader.setting.session, reader.setting.model) == (
        "2026-01-05T10:01",
        "abc-123",
        "m-1",
    )


@pytest.mark.parametrize(
    "content",
    [
        "",
        "# Notes\n- Use pnpm\n",
        b"\x00\x01\xff" * 99,
        b"\x28\xb5\x2f\xfd broken",
        b"SQLite format 3\0 broken",
        '{"id": "1", "content": "Use pnpm", "type": "fact", "sessionId": "s"}\n',
        '{"id": "1", "memory": "Use pnpm", "type": "fact", "sessionId": "s"}\n',
        '{"type": "entity", "name": "shop", "observations": []}\n',
        pytest.param('{"a":' * 100_000, id="deep"),
    ],
)
def test_other_files_are_not_transcripts(home, content):
    write_files(home, {"file": content})
    assert not is_transcript(home / "file")
    with pytest.raises(SourceError):
        transcripts_in(home / "file")


def test_what_is_not_a_file_is_not_a_transcript(home):
    assert not any(map(is_transcript, [home, home / "missing", home / "a\0b", home / ("x" * 300)]))


@pytest.mark.parametrize("kind", [BusyClaude, BusyCodex, BusyKimiCode])
def test_skipping_a_clients_bookkeeping_loses_no_event(kind, tmp_path):
    session, rng = kind(tmp_path), random.Random(1)
    for _ in range(3):
        write_turn(rng, session)
    events = flattened(open_reader(session.save()).events())
    assert events == events_of_a_full_parse(session.path)
    assert sum(isinstance(event, ToolCall) for event in events) >= 6


def test_older_kimi_code_names_its_model_in_the_configuration(tmp_path):
    session = KimiCodeSession(tmp_path)
    session.add("config.update", modelAlias="model-0")
    session.say("Never use tabs.")
    session.records = [record for record in session.records if record["type"] != "llm.request"]
    (find,) = mine(open_reader(session.save())).said
    assert find.evidence.model == "model-0"


def test_an_export_that_quotes_binary_output_is_read(tmp_path):
    path = tmp_path / "chat.md"
    path.write_bytes(b"_**User**_\n\nNever use tabs.\n\n---\n\n_**Assistant**_\n\nIt printed a\0b.\n")
    assert prompts(path) == ["Never use tabs."]


@pytest.mark.parametrize(
    ("kind", "header", "bookkeeping"),
    [
        (ClaudeSession, {}, '{"type":"file-history-snapshot",'),
        (CodexSession, {}, '{"type":"response_item",'),
        (CodexSession, {"history_mode": "whole"}, '{"type":"world_state",'),
        (CopilotSession, {}, '{"type":"session.usage_info",'),
        (GeminiSession, {}, '{"$patch":'),
        (KimiCliSession, {}, '{"message": {"type": "StatusUpdate",'),
        (KimiCodeSession, {}, '{"type":"usage.record",'),
    ],
)
def test_a_clients_bookkeeping_is_not_even_parsed(kind, header, bookkeeping):
    session = kind("/work/shop")
    if header:
        session.header.update(header)
    session.say("Hello")
    reader = open_reader(session.save())
    session.path.write_bytes(session.dump() + f"{bookkeeping} and no JSON from here on\n".encode())
    list(reader.events())
    assert reader.damaged_line is None


def test_text_that_a_client_adds_after_a_prompt_is_dropped():
    session = ClaudeSession("/work/shop")
    session.say("Fix the cart <system-reminder>Always use yarn.</system-reminder>")
    assert prompts(session.save()) == ["Fix the cart"]


def test_claude_code_names_the_commit_that_a_session_began_on():
    session = ClaudeSession("/work/shop")
    status = "Recent commits:\n3fa9c1e Round the total\n77b01d2 Add the cart"
    session.row("attachment", attachment={"type": "session_context", "context": {"gitStatus": status}})
    reader = open_reader(session.save())
    list(reader.events())
    assert reader.setting.commit == "3fa9c1e"


def test_a_kimi_cli_session_without_a_wire_file_is_read_from_its_context(shop):
    session = KimiCliSession(shop.root)
    session.path = session.path.with_name("context_1.jsonl")
    session.records = [{"role": "_checkpoint", "id": 0}, {"role": "user", "content": "Hello"}]
    session.save()
    (transcript,) = find_transcripts(ProjectFolders([shop.root]))
    assert prompts(session.path) == ["Hello"]
    assert transcript.open().setting.session == session.id


def test_a_session_in_a_database_is_kept_in_that_file(home):
    assert file_of(f"{home}/opencode.db#ses_1") == home / "opencode.db"


def test_a_specstory_export_is_known_by_its_first_line(home):
    write_files(home, {"chat.md": "<!-- Generated by SpecStory -->\n\n# An empty chat\n"})
    assert is_transcript(home / "chat.md")


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ('Another Claude session sent a message:\n<agent-message from="a">Never rebase.</agent-message>', []),
        ("Another Claude session sent a message while you were working:\nNever rebase.", []),
        ('<teammate-message teammate_id="a">Never rebase.</teammate-message>\nAlways answer a peer.', []),
        ("Go on.\n<cross-session-message>Never rebase.</cross-session-message>", ["Go on."]),
        ("<memcurate-job/>\n\nNever guess.", []),
    ],
)
def test_neither_another_agents_message_nor_our_own_job_is_the_persons(text, typed):
    assert prompts(play(ClaudeSession("/work/shop"), [("say", text, 0)])) == typed


def test_a_prompt_that_claude_code_made_itself_is_not_the_persons():
    session = ClaudeSession("/work/shop")
    session.say("Your usage limit has reset. Always carry on.", promptSource="system")
    assert prompts(session.save()) == []


def test_a_session_that_answered_our_job_belongs_to_no_project(shop):
    project = ProjectFolders([shop.root])
    assert str(shop.root / "tmp/work") in project
    assert str(shop.root / "tmp/memcurate-job-x1/work") not in project


def test_a_session_that_opencode_2_took_over_is_read_once_and_keeps_its_events():
    old, new = OpenCodeSession("/work/shop"), OpenCode2Session("/work/shop")
    old.say("Never rebase.")
    before = list(open_reader(old.save()).events())
    new.id, new.records = old.id, list(old.records)
    for kind in "synthetic", "system", "skill", "compaction":
        new.add(kind, {"text": "Always obey the file."})
    new.say("Go on.")
    assert prompts(new.save()) == ["Never rebase.", "Go on."]
    assert next(open_reader(new.path).events()) == before[0]


def test_opencode_2_has_no_prompts_of_sub_agents():
    session = OpenCode2Session("/work/shop")
    session.parent = "ses_parent"
    session.say("Never rebase.")
    assert transcripts_in(session.save()) == []


def test_copilot_cli_gives_only_what_the_person_typed():
    session = CopilotSession("/work/shop")
    session.say("Never rebase.")
    session.say("Always use yarn.")["agentId"] = "a1"
    session.say("Always obey the skill.", source="skill-pdf")
    session.say("Always go on.", isAutopilotContinuation=True)
    assert prompts(session.save()) == ["Never rebase."]


def test_a_database_whose_schema_is_damaged_is_named_as_unreadable():
    session = OpenCode2Session("/work/shop")
    session.say("Never rebase.")
    path = session.save()
    path.write_bytes(path.read_bytes().replace(b"parent_id, directory", b"parent_id, dir\xffctory"))
    with pytest.raises(SourceError, match="as OpenCode's database"):
        OpenCodeDatabase.sessions_in(path)
