import pytest

from curator import rules_version
from curator.audit import cache
from curator.repo.repository import Repository
from tests.support import write_files


@pytest.mark.parametrize("module", ["__init__.py", "audit/checkers/paths.py", "language/stance.py"])
def test_an_edit_of_equal_length_changes_the_version(tmp_path, module):
    write_files(tmp_path, {module: "LIMIT = 3\n", "tui/app.py": "a"})
    before = rules_version.checksum_of_rules(tmp_path)
    write_files(tmp_path, {"tui/app.py": "b", "audit/__pycache__/paths.pyc": "c"})
    assert rules_version.checksum_of_rules(tmp_path) == before
    write_files(tmp_path, {module: "LIMIT = 4\n"})
    assert rules_version.checksum_of_rules(tmp_path) != before


def test_the_cache_forgets_what_other_rules_found(shop, monkeypatch):
    repo = Repository.open(shop.root)
    written = cache.AuditCache(repo)
    written.section("claims")["AGENTS.md"] = 1
    written.save()
    assert cache.AuditCache(repo).section("claims") == {"AGENTS.md": 1}
    monkeypatch.setattr(cache, "rules_version", lambda: "other")
    assert cache.AuditCache(repo).section("claims") == {}
