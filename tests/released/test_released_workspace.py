from curator.curation.inbox import take_inbox
from curator.curation.sharing.share import sync_shared
from curator.curation.workspace import Workspace

from curator.model.history import Action, Via
from tests.helpers import run_sql


def insert(workspace, name):
    run_sql(workspace.store.path, "INSERT INTO memories (id, content) VALUES (?, ?)", (name, f"Use {name}."))


def test_the_released_workspace_takes_in_the_inbox(workspace):
    insert(workspace, "before")
    with Workspace.open(workspace.repo.root) as opened, opened.reopen() as second:
        assert opened.find("before").content == "Use before."
        insert(workspace, "method")
        second.take_inbox()
        assert second.find("method").content == "Use method."
        insert(workspace, "function")
        take_inbox(second)
        assert second.find("function").content == "Use function."
        assert sync_shared(second) == []


def test_an_observation_is_a_system_batch(workspace):
    with Workspace.open(workspace.repo.root) as opened, opened.observation(Action.EXPIRE) as batch:
        assert batch.actor.via is Via.SCAN
