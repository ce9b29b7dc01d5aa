"""The quotes that show where a memory came from."""

from collections.abc import Collection

from curator.model.memory import Evidence, Role
from curator.model.times import format_time, parse_time
from curator.store.database import EACH, Database, each
from curator.text.redaction import redact

_COLUMNS = (
    "memory_key, event, role, quote, client, model, session, at, file, line, context, after_tool_output"
)


class Quotes:
    def __init__(self, db: Database) -> None:
        self.db = db

    def add(self, key: int, evidence: Evidence) -> bool:
        """False if the memory has this event already."""
        values = (
            *(
                key,
                evidence.event,
                str(evidence.role),
                redact(evidence.quote),
                evidence.client,
                evidence.model,
            ),
            *(evidence.session, evidence.at and format_time(evidence.at), evidence.file, evidence.line),
            *(evidence.context and redact(evidence.context), evidence.after_tool_output),
        )
        sql = f"INSERT OR IGNORE INTO evidence ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, values).rowcount == 1

    def of(self, keys: Collection[int]) -> dict[int, list[Evidence]]:
        """Each memory's evidence, oldest first."""
        found: dict[int, list[Evidence]] = {key: [] for key in keys}
        sql = f"SELECT {_COLUMNS} FROM evidence WHERE memory_key IN {EACH} ORDER BY at, rowid"
        for row in self.db.rows(sql, (each(keys),)):
            key, event, role, quote, client, model, session, at, file, line, context, after_tool_output = row
            found[key].append(
                Evidence(
                    event=event,
                    role=Role(role),
                    quote=quote,
                    client=client,
                    model=model,
                    session=session,
                    at=parse_time(at),
                    file=file,
                    line=line,
                    context=context,
                    after_tool_output=bool(after_tool_output),
                )
            )
        return found

    def withdraw(self, events: Collection[str]) -> set[int]:
        """Drop the quotes of these events, and return the keys of the memories that had one."""
        keys = set(self.db.column(f"SELECT memory_key FROM evidence WHERE event IN {EACH}", (each(events),)))
        self.db.execute(f"DELETE FROM evidence WHERE event IN {EACH}", (each(events),))
        return keys
