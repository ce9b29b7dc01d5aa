import sys
from pathlib import Path

from curator.health.doctor import Diagnosis, _version_check
from tests.support import write_files


def test_a_fresh_installation_is_well_and_nothing_is_created(shop, home):
    before = sorted(home.rglob("*"))
    assert "All is well" in shop.run("doctor").stdout
    assert sorted(home.rglob("*")) == before


def test_each_fault_is_named_with_its_remedy(shop, home):
    db = home / "memory.db"
    shop.run("add", "Stock is counted weekly.", "--db", db)
    db.chmod(0o644)
    shop.write({".memcurate/config.toml": "[lifecycle"})
    write_files(
        home, {".rekal/memory.db": b"SQLite format 3\0" + b"\xff" * 2000, ".claude/settings.json": "{"}
    )
    report = shop.run("doctor", "--db", db, expect=1).stdout
    faults = {line.split()[1] for line in report.splitlines() if line.startswith("✗")}
    assert faults == {"store", "settings", "rekal", "claude-code"}
    assert "chmod 600" in report


def test_a_damaged_store_is_found(shop, home):
    db = home / "memory.db"
    shop.run("add", "Stock is counted weekly.", "--db", db)
    whole = db.read_bytes()
    db.write_bytes(whole[:16384] + b"\xff" * 8192 + whole[24576:])
    assert "backup" in shop.run("doctor", "--db", db, expect=1).stdout


def test_a_missing_git_is_said_in_one_line(shop):
    without_git = {"PATH": str(Path(sys.executable).parent / "nothing")}
    assert "Install git" in shop.run("doctor", expect=1, env=without_git).stdout
    assert shop.run("list", expect=2, env=without_git).stderr.count("\n") == 1


def test_a_version_is_compared_by_its_numbers():
    assert _version_check("git", "2.100.1", (2, 31), "Upgrade git.") == Diagnosis("git", "2.100.1")
    assert "Upgrade git." in str(_version_check("git", "2.9.5", (2, 31), "Upgrade git."))
