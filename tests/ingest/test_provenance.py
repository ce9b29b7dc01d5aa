from curator.ingest.provenance import ProvenanceResolver
from curator.repo.repository import Repository
from tests.support import Checkout


def test_a_memory_governs_the_very_paths_that_it_names(tmp_path):
    shop = Checkout(tmp_path / "shop")
    shop.commit({"app/(auth)/login.tsx": "", "docs/index.md": ""})
    text = "Read and/or edit `app/(auth)/login.tsx`, docs/ and lib/new.py, as shop.de/help.html says."
    paths = ProvenanceResolver(Repository.open(shop.root)).cited_paths(text)
    assert paths == ("app/(auth)/login.tsx", "docs", "lib/new.py")
