"""Reading memories, and keeping the columns that are derived and so not logged."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime

from curator.model.memory import Memory, Status
from curator.model.times import format_time
from curator.store.database import EACH, Database, Parameters, each
from curator.store.rows import COLUMNS, decode, encode, to_memory
from curator.store.view import LIVING_SQL, View

_PAGE = 2000


class Memories:
    def __init__(self, db: Database) -> None:
        self.db = db

    def where(self, condition: str, parameters: Parameters = ()) -> list[Memory]:
        """For the store's own modules: the rows of `memories m` that fit an SQL condition."""
        return list(
            map(to_memory, self.db.rows(f"SELECT {COLUMNS} FROM memories m WHERE {condition}", parameters))
        )

    def get(self, key: int) -> Memory:
        (memory,) = self.get_many([key])
        return memory

    def get_many(self, keys: Sequence[int]) -> list[Memory]:
        """In the order given. A key that names nothing is left out."""
        found = self.where(f"m.key IN {EACH} AND +m.project_id IS NOT NULL", (each(keys),))
        by_key = {memory.key: memory for memory in found}
        return [by_key[key] for key in keys if key in by_key]

    def pages(self, keys: Sequence[int]) -> Iterator[list[Memory]]:
        """The same for more memories than should be held at once."""
        for start in range(0, len(keys), _PAGE):
            yield self.get_many(keys[start : start + _PAGE])

    def keys(self, view: View, statuses: Collection[Status], *, tracked: bool | None = None) -> list[int]:
        kind = "" if tracked is None else f"AND m.tracked = {tracked:d}"
        sql = f"SELECT key FROM memories m WHERE {view.sees()} AND m.status IN {EACH} {kind}"
        return self.db.column(sql, (each(statuses),))

    def living_among(self, view: View, keys: Collection[int]) -> list[int]:
        sql = f"SELECT key FROM memories m WHERE m.key IN {EACH} AND m.status {LIVING_SQL} AND {view.sees()}"
        return self.db.column(sql, (each(keys),))

    def by_id(self, view: View, memory_id: str) -> Memory | None:
        found = self.where("m.id = ? AND (m.project_id = ? OR NOT m.tracked)", (memory_id, view.project_id))
        return found[0] if found else None

    def by_id_prefix(self, view: View, prefix: str, limit: int = 6) -> list[Memory]:
        condition = "m.id >= ?1 AND m.id < ?1 || x'f5' AND (m.project_id = ?2 OR NOT m.tracked) LIMIT ?3"
        return self.where(condition, (prefix, view.project_id, limit))

    def by_text(self, hashes: Collection[str]) -> dict[tuple[int, str], int]:
        """The key of each stored memory with one of these text hashes, by project id and hash."""
        rows = self.db.rows(
            f"SELECT project_id, text_hash, key FROM memories WHERE text_hash IN {EACH} AND NOT tracked "
            f"ORDER BY status {LIVING_SQL}, key DESC",
            (each(hashes),),
        )
        return {(project_id, digest): key for project_id, digest, key in rows}

    def with_answers_on_secrets(self) -> list[Memory]:
        return self.where("m.confirmed_secrets <> '[]' OR m.not_secrets <> '[]'", ())

    def not_secrets(self) -> frozenset[str]:
        """Return the fingerprints of all values that the person has said are no secrets."""
        lists = self.db.column("SELECT not_secrets FROM memories WHERE not_secrets <> '[]'")
        return frozenset(one for listed in lists for one in decode("not_secrets", listed))

    def watching(self, project_id: int) -> list[Memory]:
        """Return the project's active memories that have a `review_when`."""
        return self.where("m.status = 'active' AND m.project_id = ? AND m.review_when <> '[]'", (project_id,))

    def past_lease(self, view: View, at: datetime) -> list[Memory]:
        return self.where(
            f"m.expires_at <= ? AND m.status {LIVING_SQL} AND {view.sees()}", (format_time(at),)
        )

    def predecessors(self, memory: Memory) -> list[Memory]:
        """What it superseded."""
        condition = "m.superseded_by = ? AND m.project_id IS NOT NULL AND (NOT ? OR m.project_id = ?)"
        return self.where(condition, (memory.id, memory.tracked, memory.project_id))

    def successors(self, view: View, memory_id: str | None) -> list[Memory]:
        """Return the memory with this id, then what superseded it, and so on. A circle is followed once."""
        chain: dict[str, Memory] = {}
        while memory_id and memory_id not in chain and (memory := self.by_id(view, memory_id)):
            chain[memory_id] = memory
            memory_id = memory.superseded_by
        return list(chain.values())

    def cluster_of(self, view: View, memory: Memory, limit: int = -1) -> list[Memory]:
        """Its near-duplicates, the living first."""
        return self.where(
            f"m.cluster = ? AND m.key <> ? AND {view.sees()} ORDER BY m.status NOT {LIVING_SQL}, m.key LIMIT ?",
            (memory.cluster, memory.key, limit),
        )

    def living_clusters(self, view: View) -> list[tuple[int, int, int]]:
        """For each cluster with a stored memory and another alive: that one's key, another's, and its size."""
        return self.db.rows(
            "SELECT max(key) FILTER (WHERE NOT tracked) AS stored, "
            "coalesce(min(key) FILTER (WHERE tracked), min(key)), count(*) FROM memories m "
            f"WHERE cluster IS NOT NULL AND status {LIVING_SQL} AND {view.sees()} "
            "GROUP BY cluster HAVING count(*) > 1 AND stored IS NOT NULL"
        )

    def links(self, keys: Collection[int]) -> list[tuple[int, int, str, str, str | None]]:
        """Each link of these memories: key, the other's key and id, the relation, and why."""
        return self.db.rows(
            "SELECT l.memory_key, o.key, o.id, l.relation, l.why FROM links l "
            f"JOIN memories o ON o.key = l.other_key WHERE l.memory_key IN {EACH}",
            (each(keys),),
        )

    def files(self, view: View, project_id: int) -> list[str]:
        """Return the files in which a project's living memories stand."""
        return self.db.column(
            "SELECT DISTINCT m.file FROM memories m "
            f"WHERE m.file IS NOT NULL AND +m.project_id = ? AND m.status {LIVING_SQL} AND {view.sees()}",
            (project_id,),
        )

    def files_of(self, keys: Collection[int]) -> list[tuple[int, str]]:
        """Return the project id and the name of each file in which one of these memories stands."""
        sql = f"SELECT DISTINCT project_id, file FROM memories WHERE key IN {EACH} AND file IS NOT NULL"
        return self.db.rows(sql, (each(keys),))

    def in_files(self, view: View, project_id: int, files: Collection[str]) -> list[Memory]:
        """Return a project's living memories in these files, in file order."""
        return self.where(
            f"m.file IN {EACH} AND +m.project_id = ? AND m.status {LIVING_SQL} AND {view.sees()} "
            "ORDER BY m.file, m.line, m.key",
            (each(files), project_id),
        )

    def of_project(self, project_id: int) -> list[int]:
        return self.db.column("SELECT key FROM memories WHERE project_id = ?", (project_id,))

    def unplaced(self, project_id: int) -> list[int]:
        return self.db.column("SELECT key FROM memories WHERE project_id = ? AND NOT placed", (project_id,))

    def text_of(self, version: int) -> str | None:
        text: str | None = self.db.value("SELECT body FROM texts WHERE id = ?", (version,))
        return text

    def set_place(self, memories: Iterable[Memory]) -> None:
        """Keep what a repository said of these memories. `Batch.place` calls this, and logs it."""
        names = ("paths", "owner", "revision", "revision_inferred", "key")
        self.db.execute_many(
            "UPDATE memories SET placed = 1, paths = ?, owner = ?, revision = ?, revision_inferred = ? WHERE key = ?",
            [[encode(name, getattr(memory, name)) for name in names] for memory in memories],
        )

    def set_positions(self, positions: Iterable[tuple[int, str | None, int | None]]) -> None:
        """Each is a key, a file and a line. A memory that stands in two files keeps the first."""
        sql = "UPDATE memories SET file = ?2, line = ?3 WHERE key = ?1 AND coalesce(file, ?2) = ?2"
        self.db.execute_many(sql, positions)

    def recount_sightings(self, keys: Collection[int]) -> None:
        self.db.execute(
            "UPDATE memories SET sightings = max(1, "
            "(SELECT count(*) FROM occurrences WHERE memory_key = memories.key AND presence = 'present') + "
            "(SELECT count(*) FROM evidence WHERE memory_key = memories.key AND role = 'human')) "
            f"WHERE key IN {EACH}",
            (each(keys),),
        )
