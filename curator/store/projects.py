"""Projects, and the aliases by which repositories and other stores know them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from curator.store.database import EACH, Database, Parameters, each


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    root: str | None
    """Its repository's first worktree; None while only another store's label is known."""
    trusted: bool = False
    """Whether the person has trusted any clone of it. `trust.is_trusted` answers for one clone."""

    @property
    def memory_fields(self) -> dict[str, Any]:
        """The fields that a memory of this project carries."""
        return {"project_id": self.id, "project": self.name, "repo_root": self.root}


class Projects:
    def __init__(self, db: Database) -> None:
        self.db = db

    def get(self, project_id: int) -> Project:
        return self._where("id = ?", (project_id,))[0]

    def all(self) -> list[Project]:
        return self._where("1", ())

    def known_as(self, aliases: Collection[str]) -> list[Project]:
        return self._where(
            f"id IN (SELECT project_id FROM project_aliases WHERE alias IN {EACH})", (each(aliases),)
        )

    def aliases(self, project_id: int) -> set[str]:
        return set(self.db.column("SELECT alias FROM project_aliases WHERE project_id = ?", (project_id,)))

    def create(self, name: str, root: str | None, aliases: Collection[str]) -> Project:
        project_id = self.db.insert("INSERT INTO projects (name, root) VALUES (?, ?)", (name, root))
        self.add_aliases(project_id, aliases)
        return self.get(project_id)

    def add_aliases(self, project_id: int, aliases: Collection[str]) -> None:
        rows = [(alias, project_id) for alias in aliases]
        self.db.execute_many("INSERT OR IGNORE INTO project_aliases VALUES (?, ?)", rows)

    def move(self, project: Project, name: str, root: str) -> Project:
        """Say where a project's repository is."""
        self.db.execute("UPDATE projects SET name = ?, root = ? WHERE id = ?", (name, root, project.id))
        if name != project.name:
            self.db.execute("UPDATE memories SET project = ? WHERE project_id = ?", (name, project.id))
        return self.get(project.id)

    def drop_aliases(self, project_id: int) -> None:
        self.db.execute("DELETE FROM project_aliases WHERE project_id = ?", (project_id,))

    def remove_aliases(self, project_id: int, aliases: Collection[str]) -> None:
        sql = f"DELETE FROM project_aliases WHERE project_id = ? AND alias IN {EACH}"
        self.db.execute(sql, (project_id, each(aliases)))

    def first_commits(self) -> set[str]:
        """Return the first commits of all projects."""
        aliases = self.db.column("SELECT alias FROM project_aliases WHERE alias GLOB 'history:*'")
        return {alias.removeprefix("history:") for alias in aliases}

    def set_trusted(self, project_id: int, trusted: bool) -> None:
        self.db.execute("UPDATE projects SET trusted = ? WHERE id = ?", (trusted, project_id))

    def wordings(self, project_ids: Collection[int]) -> list[tuple[str, str]]:
        """Return every text that a memory of these projects has or has had, each after the memory's id."""
        return self.db.rows(
            "SELECT DISTINCT m.id, t.body FROM memories m LEFT JOIN log l ON l.memory_key = m.key "
            "JOIN texts t ON t.id IN (l.version, m.version, m.previous_version) "
            f"WHERE m.project_id IN {EACH}",
            (each(project_ids),),
        )

    def _where(self, condition: str, parameters: Parameters) -> list[Project]:
        rows = self.db.rows(
            f"SELECT id, name, root, trusted FROM projects WHERE {condition} ORDER BY id", parameters
        )
        return [Project(project_id, name, root, bool(trusted)) for project_id, name, root, trusted in rows]
