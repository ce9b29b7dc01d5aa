"""Reads OpenCode's `opencode.db`, or one JSON file for each object under `storage/` in older versions."""

import os
import sqlite3
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from curator.clients import OPENCODE
from curator.errors import SourceError
from curator.transcripts.events import Event, Prompt, Reply, ToolCall, ToolResult, derive_id
from curator.transcripts.folders import ProjectFolders, entries, files_in
from curator.transcripts.readers.base import Position, Transcript, TranscriptReader
from curator.transcripts.records import Record, as_number, as_record, as_string, parse_record, read_record
from curator.transcripts.speech import persons_words

_SQLITE_MAGIC = b"SQLite format 3\0"
_SESSION_TABLES = ("session", "message", "part")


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
    elif part.get("type") == "tool" and state.get("status") not in ("pending", "running"):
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
        moved = os.environ.get("OPENCODE_DB")
        usual = [
            Path(path) for path in files_in(OPENCODE.root, ".db") if Path(path).name.startswith("opencode")
        ]
        for path in [OPENCODE.root / moved] if moved else usual:
            try:
                yield from cls.sessions_in(path, project) if path.exists() else ()
            except SourceError:
                yield Transcript(cls, f"{path}#", "unreadable")

    @classmethod
    def recognises(cls, head: bytes, records: list[Record]) -> bool:
        return head.startswith(_SQLITE_MAGIC)

    @staticmethod
    def has_sessions(path: Path) -> bool:
        """Tells this database from any other."""
        try:
            with _connect(path) as db:
                db.execute("SELECT directory, message.data, part.data FROM session, message, part LIMIT 0")
        except SourceError:
            return False
        return True

    @classmethod
    def sessions_in(cls, path: Path, project: ProjectFolders | None = None) -> list[Transcript]:
        with _connect(path) as db:
            found = []
            for session in db.execute("SELECT * FROM session WHERE parent_id IS NULL ORDER BY id"):
                if project is None or as_string(session["directory"]) in project:
                    query = "SELECT count(*), max(time_updated) FROM part WHERE session_id = ?"
                    parts = tuple(db.execute(query, [session["id"]]).fetchone())
                    fingerprint = derive_id(session["time_updated"], dict(session).get("revert"), parts)
                    found.append(Transcript(cls, f"{path}#{session['id']}", fingerprint))
            return found

    def _read(self) -> Iterator[tuple[Record, Record, Iterable[Record]]]:
        session_id = self.location.rpartition("#")[2]
        with _connect(self.path) as db:
            session = dict(db.execute("SELECT * FROM session WHERE id = ?", [session_id]).fetchone() or {})
            session["revert"] = _data(session.get("revert"))
            messages = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
            for message_id, data in db.execute(messages, [session_id]):
                parts = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [message_id])
                yield session, _data(data) | {"id": message_id}, (_data(part) for (part,) in parts)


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
    except (sqlite3.Error, IndexError) as error:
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
