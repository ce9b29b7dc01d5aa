"""Reads OpenCode's `opencode.db`, or one JSON file for each object under `storage/` in older versions."""

import os
import sqlite3
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from curator.clients import OPENCODE
from curator.errors import SourceError
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, derive_id
from curator.transcripts.folders import ProjectFolders, entries, files_in
from curator.transcripts.readers.base import Position, Transcript, TranscriptReader
from curator.transcripts.records import (
    Record,
    as_number,
    as_record,
    as_records,
    as_string,
    parse_record,
    read_record,
    text_of,
)
from curator.transcripts.speech import persons_words

_SQLITE_MAGIC = b"SQLite format 3\0"
_SESSION_TABLES = ("session", "message", "part", "session_v2", "session_message")
_MESSAGES_OF = {"session": "part", "session_v2": "session_message"}
"""Versions 1 and 2 each have a table of sessions, and one whose rows change as a session goes on."""
_PROBES = {
    "session": "SELECT directory, message.data, part.data FROM session, message, part LIMIT 0",
    "session_v2": "SELECT directory, data FROM session_v2, session_message LIMIT 0",
}


class _OpenCode(TranscriptReader):
    client = OPENCODE.key
    erases_undone_turns = True

    @abstractmethod
    def _read(self) -> Iterator[tuple[Record, Record, Iterable[Record]]]:
        """Read the session, each of its messages in order, and that message's parts."""

    def events(self, start: Position | None = None) -> Iterator[Event]:
        for session, message, parts in self._read():
            if session.get("parentID") or message.get("id") == as_record(session.get("revert")).get(
                "messageID", ""
            ):
                return
            model = message.get("modelID") or as_record(message.get("model")).get("modelID")
            self.note(session=session.get("id"), folder=session.get("directory"), model=model)
            time = as_record(message.get("time")).get("created")
            if message.get("role") == "user":
                yield from _prompt(as_string(message.get("id")), parts, time)
            elif message.get("summary") is not True:
                for part in parts:
                    yield from _assistant_part(part, time)


def _prompt(message_id: str, parts: Iterable[Record], time: object) -> Iterator[Event]:
    typed = [part for part in parts if part.get("type") == "text" and not part.get("synthetic")]
    if text := persons_words(_unquoted(as_string(part.get("text")).strip()) for part in typed):
        # A fork gives its copies new ids, but keeps their times.
        yield Prompt(derive_id(time or message_id, text), text, time)


def _unquoted(text: str) -> str:
    """`opencode run` wraps its argument in quotes, and escapes those inside."""
    inner = text[1:-1]
    is_wrapped = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in inner.replace('\\"', "")
    return inner.replace('\\"', '"') if is_wrapped else text


def _assistant_part(part: Record, time: object) -> Iterator[Event]:
    state = as_record(part.get("state"))
    if part.get("type") == "text":
        yield Reply(derive_id(time), as_string(part.get("text")), time)
    elif part.get("type") == "tool" and state.get("status") not in ("pending", "streaming", "running"):
        call_id, code = as_string(part.get("callID")), as_number(as_record(state.get("metadata")).get("exit"))
        yield ToolCall(call_id, as_string(part.get("tool")), as_record(state.get("input")), time)
        yield ToolResult(call_id, state.get("output"), state.get("status") == "error" or bool(code), code)


class OpenCodeDatabase(_OpenCode):
    """A location is `<database>#<session>`."""

    @property
    def path(self) -> Path:
        return Path(self.location.rpartition("#")[0])

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        for path in _usual_databases():
            try:
                yield from cls.sessions_in(path, project)
            except SourceError:
                yield Transcript(cls, f"{path}#", "unreadable")

    @classmethod
    def working_folders(cls) -> Iterator[str]:
        for path in _usual_databases():
            with suppress(SourceError), _connect(path) as db:
                yield from (as_string(session["directory"]) for _, session in _sessions(db))

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return head.startswith(_SQLITE_MAGIC)

    @staticmethod
    def has_sessions(path: Path) -> bool:
        """Tell this database from any other."""
        try:
            with _connect(path) as db:
                for table in _session_tables(db):
                    db.execute(_PROBES[table])
        except SourceError:
            return False
        return True

    @classmethod
    def sessions_in(cls, path: Path, project: ProjectFolders | None = None) -> list[Transcript]:
        with _connect(path) as db:
            found = []
            for table, session in _sessions(db):
                if project is None or as_string(session["directory"]) in project:
                    query = (
                        f"SELECT count(*), max(time_updated) FROM {_MESSAGES_OF[table]} WHERE session_id = ?"
                    )
                    parts = tuple(db.execute(query, [session["id"]]).fetchone())
                    fingerprint = derive_id(session["time_updated"], dict(session).get("revert"), parts)
                    found.append(Transcript(cls, f"{path}#{session['id']}", fingerprint))
            return found

    def _read(self) -> Iterator[tuple[Record, Record, Iterable[Record]]]:
        session_id = self.location.rpartition("#")[2]
        with _connect(self.path) as db:
            for table, row in _sessions(db, session_id):
                session = dict(row) | {"revert": _data(dict(row).get("revert"))}
                read = _messages_of_version_1 if table == "session" else _messages_of_version_2
                for message, parts in read(db, session_id):
                    yield session, message, parts


def _usual_databases() -> list[Path]:
    if moved := os.environ.get("OPENCODE_DB"):
        return [path for path in [OPENCODE.root / moved] if path.exists()]
    return [Path(path) for path in files_in(OPENCODE.root, ".db") if Path(path).name.startswith("opencode")]


def _session_tables(db: sqlite3.Connection) -> list[str]:
    tables = [table for table in _MESSAGES_OF if db.execute(f"PRAGMA table_info({table})").fetchone()]
    if not tables:
        raise sqlite3.DatabaseError("it has no table of sessions")
    return tables


def _sessions(db: sqlite3.Connection, only: str | None = None) -> list[tuple[str, sqlite3.Row]]:
    """Return the sessions that are no sub-agent's, each after the name of its table.

    Version 2 copies the sessions of version 1 once. Either version may go on with one, so the later copy counts.
    """
    condition, parameters = ("id = ?", [only]) if only is not None else ("parent_id IS NULL", [])
    rows = [
        (table, row)
        for table in _session_tables(db)
        for row in db.execute(f"SELECT * FROM {table} WHERE {condition}", parameters)
    ]
    rows.sort(key=lambda found: (str(found[1]["id"]), as_number(found[1]["time_updated"]) or 0))
    return list({row["id"]: (table, row) for table, row in rows}.values())


def _messages_of_version_1(
    db: sqlite3.Connection, session_id: str
) -> Iterator[tuple[Record, Iterable[Record]]]:
    messages = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for message_id, data in db.execute(messages, [session_id]):
        parts = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [message_id])
        yield _data(data) | {"id": message_id}, (_data(part) for (part,) in parts)


def _messages_of_version_2(
    db: sqlite3.Connection, session_id: str
) -> Iterator[tuple[Record, Iterable[Record]]]:
    """Give each row the shape of version 1, whose events then keep their identity after an upgrade.

    Injected text, skills, summaries and the person's own shell commands are rows of other types.
    """
    rows = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
    for message_id, kind, data in db.execute(rows, [session_id]):
        row = _data(data)
        model = as_record(row.get("model")).get("id")
        message = {"id": message_id, "role": kind, "time": row.get("time"), "modelID": model}
        if kind == "user":
            yield message, [{"type": "text", "text": row.get("text")}]
        else:
            yield message, map(_as_part, as_records(row.get("content"))) if kind == "assistant" else ()


def _as_part(block: Record) -> Record:
    state = as_record(block.get("state"))
    output = text_of(state.get("content"))
    return block | {"callID": block.get("id"), "tool": block.get("name"), "state": state | {"output": output}}


def _data(column: object) -> Record:
    return (parse_record(column) or {}) if isinstance(column, str | bytes) else {}


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=2)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = lambda data: data.decode(errors="replace")
            db.set_authorizer(_only_session_tables)
            yield db
    except (sqlite3.Error, IndexError, UnicodeDecodeError) as error:  # The last comes of a damaged schema.
        raise SourceError(f"Cannot read {path} as OpenCode's database: {error}", "Check the file.") from None


def _only_session_tables(action: int, table: str | None, *_: str | None) -> int:
    """The same database holds the user's credentials."""
    is_other_table = action == sqlite3.SQLITE_READ and table not in _SESSION_TABLES
    return sqlite3.SQLITE_DENY if is_other_table else sqlite3.SQLITE_OK


class OpenCodeFiles(_OpenCode):
    """A location is `storage/session/<project>/<session>.json`."""

    @classmethod
    def find(cls, project: ProjectFolders) -> Iterator[Transcript]:
        for folder in entries(OPENCODE.root / "storage" / "session"):
            yield from cls.files(files_in(folder.path, ".json"))

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return (
            (parse_record(head) or {}).keys() >= {"id", "projectID", "time"}
            if b'"projectID"' in head
            else False
        )

    def belongs_to(self, project: ProjectFolders) -> bool:
        self.note(folder=read_record(self.path).get("directory"))
        return project.ran(self.setting)

    def _read(self) -> Iterator[tuple[Record, Record, Iterable[Record]]]:
        session, storage = read_record(self.path), self.path.parent.parent.parent
        if not session:
            raise SourceError(f"{self.location} is not whole JSON", "Scan again once OpenCode has saved it.")
        for message in _objects(storage / "message", session.get("id")):
            yield session, message, _objects(storage / "part", message.get("id"))


def _objects(folder: Path, owner: object) -> Iterator[Record]:
    """An id names a folder here, so one that is a path is not followed."""
    if isinstance(owner, str) and owner.replace("-", "_").isidentifier():
        yield from (read_record(Path(path)) for path in files_in(folder / owner, ".json"))
