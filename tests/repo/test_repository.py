import pytest

from curator.errors import NotARepositoryError
from curator.model.times import parse_time
from curator.repo.provenance import Timeline, blame
from curator.repo.repository import Repository, normal_remote
from curator.repo.state import read_state
from tests.support import Checkout


def test_before_the_first_commit_there_is_no_revision(shop):
    repo = Repository.open(shop.root)
    assert (repo.head(), repo.branch(), repo.commits_since("a" * 40)) == (None, "main", None)


def test_a_plain_folder_is_refused(home):
    with pytest.raises(NotARepositoryError, match="--repo"):
        Repository.open(home)


def test_a_hooks_variables_reach_only_the_committing_repository(shop, home, monkeypatch):
    shop.commit({"ours.txt": ""})
    blog = Checkout(home / "blog")
    blog.commit({"theirs.txt": ""})
    monkeypatch.chdir(shop.root)
    monkeypatch.setenv("GIT_DIR", str(shop.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    ours, theirs = Repository.open(shop.root), Repository.open(blog.root)
    assert (ours.in_commit_hook, ours.tracked_files()) == (True, ["ours.txt"])
    assert (theirs.in_commit_hook, theirs.tracked_files()) == (False, ["theirs.txt"])


def test_the_fingerprint_follows_edits_and_commits(shop):
    repo = Repository.open(shop.root)
    seen = []
    for step in lambda: shop.write({"a": "1"}), lambda: shop.write({"a": "22"}), shop.commit:
        step()
        seen.append(read_state(repo).fingerprint)
    assert len(set(seen)) == 3
    assert read_state(repo).fingerprint == seen[-1]


def test_a_stored_revision_is_never_an_option(shop, home):
    shop.commit()
    assert Repository.open(shop.root).commits_since(f"--output={home}/written") is None
    assert not list(home.glob("written*"))


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Team/shop.git",
        "https://dev:word@example.com/team/shop/",
        "ssh://git@example.com:22/team/shop",
    ],
)
def test_remotes_are_spelled_one_way_without_credentials(url):
    assert normal_remote(url) == "example.com/team/shop"


def test_blame_and_timeline(shop):
    first = shop.commit({"née notes.md": "one\n"}, date="2026-01-01T00:00:00Z")
    second = shop.commit({"née notes.md": "one\ntwo\n"}, date="2026-02-01T00:00:00Z")
    shop.write({"née notes.md": "one\nuncommitted\ntwo\n"})
    repo = Repository.open(shop.root)
    assert {line: commit.id for line, commit in blame(repo, "née notes.md").items()} == {1: first, 3: second}
    dates = ["2025-12-01", "2026-01-15", "2026-03-01"]
    assert [Timeline(repo).commit_at(parse_time(date)) for date in dates] == [None, first, second]
