import shutil

import pytest

from curator.errors import RefusedError
from curator.exports.formats import export
from curator.exports.written import outdated_exports
from curator.findings.stored import StoredMemories
from curator.repo.git import Git
from curator.repo.repository import Repository
from curator.review import verdicts
from curator.sharing.share import set_trust
from curator.store.project_identity import open_question, settle_question
from curator.workspace import Workspace
from tests.helpers import approved, named, shelved
from tests.support import Checkout

MEMORY = "Acme pays net 60."
ACME, FORK = "https://example.com/acme/shop.git", "https://example.com/rival/shop.git"


def remember(checkout, remote=None, *, format_1=False):
    """Give the repository a memory, and trust it."""
    if remote:
        checkout.git("remote", "add", "origin", remote)
    with Workspace.open(checkout.root) as workspace:
        approved(workspace, MEMORY)
        set_trust(workspace, True)
        if format_1:
            with workspace.store.transaction():
                workspace.store.db.execute(
                    "DELETE FROM meta WHERE name GLOB 'clone:*' OR name GLOB 'trusted:*'"
                )
                workspace.store.db.execute("DELETE FROM project_aliases WHERE alias GLOB 'clone:*'")


def standing(root):
    """Return which of `memory`, `trust` and `question` the repository has. The audit must see the same."""
    stored = StoredMemories.open(Repository.open(root), None)
    audited = MEMORY in [memory.content for memory in stored.living()]
    stored.close()
    with Workspace.open(root) as workspace:
        has = {
            "memory": MEMORY in [memory.content for memory in shelved(workspace)],
            "trust": workspace.is_trusted(),
            "question": open_question(workspace.store, workspace.repo),
        }
    assert audited == has["memory"]
    return " ".join(name for name, value in has.items() if value)


def clone(checkout, place, remote=None, *options):
    checkout.git("clone", "--quiet", *options, f"file://{checkout.root}", place)
    if remote:
        checkout.git("-C", place, "remote", "set-url", "origin", remote)
    return place


@pytest.fixture
def shop(shop):
    shop.commit({"README.md": "# Shop\n"})
    shop.commit({"cart.py": ""})
    return shop


@pytest.mark.parametrize("format_1", [False, True])
@pytest.mark.parametrize(("old", "new"), [(ACME, FORK), (None, None), (ACME, None), (None, FORK)])
def test_another_repository_at_an_old_path_starts_empty(shop, home, old, new, format_1):
    remember(shop, old, format_1=format_1)
    shop.root.rename(home / "archive")
    other = Checkout(shop.root)
    if new:
        other.commit({"other.txt": ""})
        other.git("remote", "add", "origin", new)
    assert standing(other.root) == ""
    assert standing(home / "archive").startswith("memory")
    assert standing(other.root) == ""


@pytest.mark.parametrize(
    ("old", "new", "options", "expected"),
    [
        (ACME, ACME, ["--depth=1"], "memory trust"),
        (ACME, FORK, [], "memory question"),
        (None, None, [], "memory"),
        (None, ACME, [], "memory"),
        (None, None, ["--depth=1"], "memory question"),
    ],
)
def test_a_new_clone_in_place_of_the_old(shop, home, old, new, options, expected):
    remember(shop, old)
    fresh = clone(shop, home / "fresh", new, *options)
    shutil.rmtree(shop.root)
    assert standing(fresh.rename(shop.root)) == expected


@pytest.mark.parametrize("format_1", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "expected"), [(ACME, FORK, ""), (None, FORK, ""), (None, None, "memory")]
)
def test_shared_history_carries_no_trust(shop, home, old, new, expected, format_1):
    remember(shop, old, format_1=format_1)
    assert standing(clone(shop, home / "fork", new)) == expected
    assert standing(shop.root) == "memory trust"


@pytest.mark.parametrize(
    ("old", "command", "expected"),
    [
        (None, f"remote add origin {ACME}", "memory trust"),
        (ACME, "remote rename origin upstream", "memory trust"),
        (ACME, f"remote set-url origin {FORK}", "memory question"),
        (None, "checkout --quiet --orphan pages", "memory trust"),
    ],
)
def test_a_clone_that_is_changed_and_moved(shop, home, old, command, expected):
    remember(shop, old)
    shop.git(*command.split())
    shop.commit({"index.html": ""})
    assert standing(shop.root.rename(home / "moved")) == expected


def test_a_clone_of_a_remote_that_was_added_unseen(shop, home):
    remember(shop)
    shop.git("remote", "add", "origin", ACME)
    assert standing(clone(shop, home / "second", ACME)).startswith("memory")


def test_a_repository_without_a_commit(home):
    first = Checkout(home / "new")
    remember(first)
    first.root.rename(home / "moved")
    assert standing(Checkout(home / "new").root) == ""
    assert standing(home / "moved") == "memory trust"


def test_an_empty_repository_that_gets_a_known_remote_brings_its_memories(shop, home):
    shop.git("remote", "add", "origin", ACME)
    Workspace.open(shop.root).close()
    empty = Checkout(home / "empty")
    remember(empty)
    empty.git("remote", "add", "origin", ACME)
    Workspace.open(empty.root).close()
    assert standing(shop.root) == "memory"


@pytest.mark.parametrize(("is_same", "expected"), [(True, "memory"), (False, "")])
def test_the_person_settles_a_doubt(shop, home, is_same, expected):
    remember(shop, ACME)
    shop.git("remote", "set-url", "origin", FORK)
    with Workspace.open(shop.root) as workspace:
        settle_question(workspace.store, workspace.repo, is_same_project=is_same)
        with pytest.raises(RefusedError, match="no doubt"):
            settle_question(workspace.store, workspace.repo, is_same_project=False)
    assert standing(shop.root) == expected
    assert standing(clone(shop, home / "upstream", ACME)) == "memory trust"


def test_the_command_asks_and_takes_the_answer(shop):
    remember(shop, ACME)
    shop.git("remote", "set-url", "origin", FORK)
    assert "Is it the same project?" in shop.run("project").stdout
    assert "starts empty" in shop.run("project", "--separate").stdout


def test_exports_move_with_their_repository(shop, home):
    remember(shop)
    with Workspace.open(shop.root) as workspace:
        export(workspace, "agents-md")
        verdicts.bury(workspace, [named(workspace, MEMORY).key])
    shop.root.rename(home / "moved")
    shutil.copy(home / "moved/AGENTS.md", Checkout(shop.root).root)
    with Workspace.open(shop.root) as other, Workspace.open(home / "moved") as moved:
        assert outdated_exports(other) == []
        assert [one.place for one in outdated_exports(moved)] == [home / "moved/AGENTS.md"]


def test_opening_a_known_checkout_asks_git_only_where_it_is(shop, monkeypatch):
    remember(shop, ACME)
    commands, start = [], Git.start
    monkeypatch.setattr(Git, "start", lambda git, *args: commands.append(args[0]) or start(git, *args))
    with Workspace.open(shop.root) as workspace:
        assert workspace.is_trusted()
    assert commands == ["rev-parse"]
