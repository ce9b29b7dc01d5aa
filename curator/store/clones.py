"""What the store remembers of each clone: enough to know it again without asking git, and whether it is trusted."""

import json
from dataclasses import astuple, dataclass
from pathlib import Path

from curator.store.database import Database


@dataclass(frozen=True, slots=True)
class Clone:
    """One `.git` folder, as it was last seen. Its worktrees share it."""

    project_id: int
    clone_alias: str
    stamp: str | None
    """While `settings_stamp` gives the same, it is the same clone with the same remote. None asks git again."""
    trust_alias: str
    """The alias that the person must have trusted: its remote or, lacking one, this very clone."""


@dataclass(frozen=True, slots=True)
class ProjectDoubt:
    """A clone was taken for a project that it may not be. This is what it takes to part them again."""

    reason: str
    former_name: str
    former_root: str
    added_aliases: list[str]


class Clones:
    def __init__(self, db: Database) -> None:
        self.db = db

    def at(self, common_dir: Path) -> Clone | None:
        stored = self.db.get_meta(f"clone:{common_dir}")
        return Clone(*json.loads(stored)) if stored else None

    def unchanged_at(self, common_dir: Path) -> Clone | None:
        """Return the clone at this place, if two looks at the disk show that it is the one last seen."""
        clone = self.at(common_dir)
        if clone is None or clone.stamp is None or clone.stamp != settings_stamp(common_dir):
            return None
        return clone

    def save(self, common_dir: Path, clone: Clone) -> None:
        self.db.set_meta(f"clone:{common_dir}", json.dumps(astuple(clone)))

    def trusted_aliases(self, project_id: int) -> set[str] | None:
        """Return the remotes and clones that trust was given to; None if the store does not say, as in format 1."""
        stored = self.db.get_meta(f"trusted:{project_id}")
        return None if stored is None else set(json.loads(stored))

    def set_trusted_aliases(self, project_id: int, aliases: set[str] | None) -> None:
        self.db.set_meta(f"trusted:{project_id}", None if aliases is None else json.dumps(sorted(aliases)))

    def move_checkout(self, old_root: str, new_root: str) -> None:
        """Carry a checkout's record to where it is now, so that its exports are still known."""
        sql = "UPDATE OR IGNORE checkouts SET root = ?, fingerprint = NULL WHERE root = ?"
        self.db.execute(sql, (new_root, old_root))

    def doubt_at(self, common_dir: Path) -> ProjectDoubt | None:
        stored = self.db.get_meta(f"doubt:{common_dir}")
        return ProjectDoubt(*json.loads(stored)) if stored else None

    def set_doubt(self, common_dir: Path, doubt: ProjectDoubt | None) -> None:
        self.db.set_meta(f"doubt:{common_dir}", json.dumps(astuple(doubt)) if doubt else None)


def clone_alias(common_dir: Path) -> str:
    """Return a name for a `.git` folder that survives a move, but neither a copy nor a new clone.

    The system gives a deleted folder's inode to the next one, so the name includes the time of `description`,
    which git writes once, when it makes the repository. Without that file, `config` has to do.
    """
    try:
        witness = common_dir / "description"
        if not witness.exists():
            witness = common_dir / "config"
        return f"clone:{common_dir.stat().st_ino}-{witness.stat().st_mtime_ns}"
    except OSError:
        return f"clone:{common_dir}"


def settings_stamp(common_dir: Path) -> str | None:
    """Return a value that changes whenever the repository is made anew or its remotes are changed."""
    try:
        status = (common_dir / "config").stat()
    except OSError:
        return None
    return f"{clone_alias(common_dir)} {status.st_ino} {status.st_size} {status.st_ctime_ns}"
