import stat

import pytest

from curator.text.files import is_inside, write_atomically


def test_a_write_keeps_the_mode_and_the_link(tmp_path):
    target, link = tmp_path / "AGENTS.md", tmp_path / "CLAUDE.md"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target.name)
    write_atomically(link, b"new")
    assert (link.is_symlink(), target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (
        True,
        "new",
        0o640,
    )
    assert not list(tmp_path.glob(".*"))


def test_a_read_only_file_is_left_alone(tmp_path):
    path = tmp_path / "memory.md"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        write_atomically(path, b"new")
    assert path.read_text() == "old"


def test_a_link_can_lead_outside(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo" / "up").symlink_to("..")
    assert is_inside(tmp_path / "repo" / "new.md", tmp_path / "repo")
    assert not is_inside(tmp_path / "repo" / "up" / "secret", tmp_path / "repo")
