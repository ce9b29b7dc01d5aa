"""The store is one SQLite file, shared by all of a user's agents and repositories."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path

from curator.model.history import Action, Actor
from curator.store.batch import Batch
from curator.store.checkouts import Checkouts
from curator.store.database import Database
from curator.store.evidence import Quotes
from curator.store.inbox import Inbox
from curator.store.log import Log
from curator.store.memories import Memories
from curator.store.origins import Origins
from curator.store.projects import Projects
from curator.store.search import Search


class Store:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.memories = Memories(db)
        self.log = Log(db)
        self.projects = Projects(db)
        self.origins = Origins(db)
        self.evidence = Quotes(db)
        self.checkouts = Checkouts(db)
        self.search = Search(db)
        self.inbox = Inbox(db)

    @classmethod
    def open(cls, path: Path) -> "Store":
        return cls(Database.open(path))

    @classmethod
    def open_to_read(cls, path: Path) -> "Store | None":
        """Open the store without creating or changing anything. Return None if there is none yet."""
        db = Database.open_to_read(path)
        return cls(db) if db else None

    @property
    def path(self) -> Path:
        return self.db.path

    def close(self) -> None:
        self.db.close()

    def transaction(self) -> AbstractContextManager[None]:
        return self.db.transaction()

    @contextmanager
    def batch(
        self, actor: Actor, action: Action, at: datetime, reason: str | None = None, undoes: int | None = None
    ) -> Iterator[Batch]:
        with self.transaction():
            yield Batch(self.db, actor, action, at, reason, undoes)
