"""A teammate: one clone of a bare repository, and a store that trusts it."""

from curator.ingest.outside_changes import open_workspace, sync_shared, take_inbox
from curator.model.memory import Status
from curator.serving.items import Serving
from curator.sharing.share import pending_tombstones, set_trust, share, write_tombstones
from tests.helpers import approved
from tests.support import Checkout

RULE = "Refunds need approval."
FOLDER = ".memcurate/memories"


class Mate:
    def __init__(self, origin, folder, stack, *clone_options):
        origin.git("clone", "--quiet", *clone_options, (origin.root / "bare.git").as_uri(), folder)
        self.checkout, self.db = Checkout(folder), folder.with_suffix(".db")
        self.git = self.checkout.git
        self.git("config", "user.name", folder.name)
        self.workspace = stack.enter_context(open_workspace(folder, self.db))
        set_trust(self.workspace, True)

    def run(self, *args, **options):
        return self.checkout.run(*args, "--db", self.db, **options)

    def share(self, text, **fields):
        memory = approved(self.workspace, text, **fields)
        share(self.workspace, [memory.key])
        return memory

    def apply(self):
        write_tombstones(self.workspace, pending_tombstones(self.workspace))
        assert pending_tombstones(self.workspace) == []

    def exchange(self):
        self.checkout.commit()
        self.git("pull", "--quiet", "--no-rebase", "--no-edit")
        self.git("push", "--quiet")
        sync_shared(self.workspace)

    def key(self, text):
        return [memory.key for memory in self.stored(*Status) if memory.content == text]

    def file_of(self, memory):
        return self.checkout.root / FOLDER / f"{memory.id}.md"

    @property
    def active(self):
        return sorted(memory.content for memory in self.stored(Status.ACTIVE))

    def served(self):
        with Serving(self.workspace) as serving:
            return self.workspace.store.memories.get_many([one.key for one in serving.servable.outlines()])

    def stored(self, *statuses):
        take_inbox(self.workspace)
        sync_shared(self.workspace)
        memories = self.workspace.store.memories
        return memories.get_many(memories.keys(self.workspace.view, statuses))


def exchange(*mates):
    for mate in *mates, *mates[:-1]:
        mate.exchange()
