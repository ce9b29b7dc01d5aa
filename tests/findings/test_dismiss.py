import pytest

from curator.config import REPO_SETTINGS, user_settings_path
from curator.errors import SettingsError
from curator.findings.dismiss import dismiss
from curator.repo.repository import Repository
from tests.audit.support import brief, full, stored


@pytest.fixture
def repo(shop):
    shop.commit({"AGENTS.md": "See `src/a.py` and `src/b.py`.", "src/a.py": "a", "src/b.py": "b"})
    shop.commit({"src/a.py": None, "src/b.py": None})
    return Repository.open(shop.root)


@pytest.mark.parametrize(
    "settings",
    ["", "# Ours\r\n[audit]\r\nexclude = []\r\n", "audit = { dismiss = [] }\n", "[audit]\ndismiss = []\n"],
)
def test_a_tracked_files_dismissal_joins_the_repositorys_settings(shop, repo, settings):
    shop.write({REPO_SETTINGS: settings})
    finding = full(shop)[0]
    written = dismiss(repo, finding, 'It is "generated"').read_bytes()
    assert dismiss(repo, finding, "Again").read_bytes() == written
    assert written.startswith(settings.encode()[:7])
    assert brief(full(shop)) == ["error deleted-path src/b.py"]


def test_a_stored_memorys_dismissal_is_the_users_own(shop, repo):
    (finding,) = stored(shop, "See `src/a.py`.")
    assert dismiss(repo, finding, "On another branch") == user_settings_path()
    assert stored(shop, "See `src/a.py`.") == []
    assert len(full(shop)) == 2


def test_settings_that_link_out_are_not_written(shop, repo, home):
    finding = full(shop)[0]
    (shop.root / ".memcurate").symlink_to(home)
    with pytest.raises(SettingsError):
        dismiss(repo, finding, "No")
    assert not (home / "config.toml").exists()
