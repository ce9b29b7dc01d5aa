import pytest

from curator.ingest.outside_changes import open_workspace
from curator.sources.sqlite import connection
from tests.sources.kit import Reviewer


@pytest.fixture
def reviewer(shop, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    with open_workspace(shop.root) as workspace:
        yield Reviewer(workspace)
