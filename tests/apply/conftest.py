import pytest

from curator.sources.sqlite import connection
from curator.workspace import Workspace
from tests.sources.kit import Reviewer


@pytest.fixture
def reviewer(shop, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    with Workspace.open(shop.root) as workspace:
        yield Reviewer(workspace)
