from curator.ingest.outside_changes import open_workspace
from curator.ingest.provenance import ProvenanceResolver
from curator.repo.repository import Repository
from tests.helpers import named, write_store
from tests.sources.kit import Reviewer
from tests.support import Checkout


def test_a_memory_governs_the_very_paths_that_it_names(tmp_path):
    shop = Checkout(tmp_path / "shop")
    shop.commit({"app/(auth)/login.tsx": "", "docs/index.md": ""})
    text = "Read and/or edit `app/(auth)/login.tsx`, docs/ and lib/new.py, as shop.de/help.html says."
    paths = ProvenanceResolver(Repository.open(shop.root)).cited_paths(text)
    assert paths == ("app/(auth)/login.tsx", "docs", "lib/new.py")


def test_placing_a_memory_of_another_repository_is_logged(home, workspace):
    blog = Checkout(home / "blog")
    blog.commit({"posts/first.md": ""})
    with open_workspace(blog.root) as there:
        source = write_store(home / "notes.db", [("1", "Drafts go in `posts/first.md`.", str(blog.root))])
        Reviewer(workspace).scan(source)
        memory = named(there, "Drafts go in `posts/first.md`.")
        entry = there.store.log.history(memory.key)[-1]
    assert memory.paths == ("posts/first.md",)
    assert (entry.action, entry.before["paths"], entry.after["paths"]) == ("place", (), memory.paths)
