"""Writing the demo's repository, store and transcripts in the forms that the real programs use."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5

from curator.clients import CLAUDE_CODE, claude_slug
from curator.demo.story import DemoCommit, DemoNote, DemoSession
from curator.model.memory import text_hash
from curator.model.times import format_time
from curator.repo.git import Git

_FAILURE = "Exit code 1\nERR_PNPM_NO_SCRIPT Missing script: seed"
_REKAL = """
CREATE TABLE IF NOT EXISTS memories (
    id TEXT PRIMARY KEY, content TEXT NOT NULL, project TEXT, tags TEXT, created_at TEXT, updated_at TEXT
);
CREATE VIRTUAL TABLE IF NOT EXISTS memories_fts USING fts5 (content, content = 'memories');
CREATE TABLE IF NOT EXISTS memory_vec_rowids (rowid INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL);
CREATE TRIGGER IF NOT EXISTS indexed AFTER INSERT ON memories BEGIN
    INSERT INTO memories_fts (rowid, content) VALUES (NEW.rowid, NEW.content);
END;
CREATE TRIGGER IF NOT EXISTS unindexed AFTER DELETE ON memories BEGIN
    INSERT INTO memories_fts (memories_fts, rowid, content) VALUES ('delete', OLD.rowid, OLD.content);
END;
CREATE TRIGGER IF NOT EXISTS reindexed AFTER UPDATE ON memories BEGIN
    INSERT INTO memories_fts (memories_fts, rowid, content) VALUES ('delete', OLD.rowid, OLD.content);
    INSERT INTO memories_fts (rowid, content) VALUES (NEW.rowid, NEW.content);
END;
"""


def commit(root: Path, change: DemoCommit, today: datetime) -> None:
    for name, text in change.files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            path.unlink()
        else:
            path.write_bytes(text.encode())
    date = format_time(today - timedelta(days=change.days_ago))
    git = Git(root, {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_CONFIG_NOSYSTEM": "1"})
    if not (root / ".git").exists():
        git.run("init", "--quiet", "--initial-branch=main")
        git.run("config", "user.name", "Dev")
        git.run("config", "user.email", "dev@example.com")
    git.run("add", "--all")
    git.run("commit", "--quiet", "--message", change.subject)


def write_rekal(home: Path, notes: Sequence[DemoNote], today: datetime) -> None:
    path = home / ".rekal" / "memory.db"
    path.parent.mkdir(exist_ok=True)
    rows = [
        (
            text_hash(f"{note.text} {note.days_ago} {copy}"),
            note.text,
            f"{today - timedelta(days=note.days_ago):%Y-%m-%d %H:%M:%S}",
        )
        for note in notes
        if not note.rewrites
        for copy in range(note.copies)
    ]
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_REKAL)
        db.executemany("INSERT INTO memories VALUES (?1, ?2, 'shop', NULL, ?3, ?3)", rows)
        edits = [(note.text, note.rewrites) for note in notes if note.rewrites]
        db.executemany("UPDATE memories SET content = ? WHERE content = ?", edits)


def write_transcript(root: Path, sessions: Iterable[DemoSession], today: datetime) -> None:
    folder = CLAUDE_CODE.root / "projects" / claude_slug(root)
    folder.mkdir(parents=True, exist_ok=True)
    for session in sessions:
        session_id = str(uuid5(NAMESPACE_OID, session.turns[0]))
        common = {"sessionId": session_id, "cwd": str(root), "gitBranch": "main", "isSidechain": False}
        lines = []
        for number, (role, content) in enumerate(_messages(session)):
            at = today - timedelta(days=session.days_ago, minutes=10 - number)
            row = {"type": role, "uuid": str(uuid5(NAMESPACE_OID, f"{session_id} {number}"))}
            row |= {"timestamp": format_time(at)}
            message = {"message": {"role": role, "content": content}}
            lines.append(json.dumps(row | common | message, separators=(",", ":")) + "\n")
        (folder / f"{session_id}.jsonl").write_text("".join(lines), encoding="utf-8")


def _messages(session: DemoSession) -> Iterator[tuple[str, object]]:
    for number, text in enumerate(session.turns):
        if text.startswith(("$ ", "! ")):
            call = f"toolu_{session.days_ago}_{number}"
            yield (
                "assistant",
                [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": text[2:]}}],
            )
            result = {"content": "ok"} if text[0] == "$" else {"content": _FAILURE, "is_error": True}
            yield "user", [{"type": "tool_result", "tool_use_id": call, **result}]
        elif number % 2:
            yield "assistant", [{"type": "text", "text": text}]
        else:
            yield "user", text
