import pytest

from curator.ingest.outside_changes import open_workspace
from curator.sources.remote import http
from curator.sources.sqlite import connection
from tests.sources.kit import Reviewer


@pytest.fixture
def reviewer(shop, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    monkeypatch.setattr(http, "BACKOFF_SECONDS", 0)
    with open_workspace(shop.root) as workspace:
        yield Reviewer(workspace)
