import os
import sys
from pathlib import Path

import pytest

from curator.errors import RefusedError
from curator.text import file_changes
from curator.text.file_changes import FileWrite, StagedFiles

OLD, NEW = b"- Stays.\n- Goes.\n", b"- Stays.\n"


@pytest.fixture
def path(home):
    (home / "notes.md").write_bytes(OLD)
    return home / "notes.md"


def just_before(monkeypatch, method, act):
    """Let another program act in the last instant before we rename or delete the file."""
    original = getattr(Path, method)

    def late(*args, **options):
        monkeypatch.setattr(Path, method, original)
        act()
        return original(*args, **options)

    monkeypatch.setattr(Path, method, late)


def append(path):
    with path.open("ab") as file:
        file.write(b"- Learnt.\n")


def test_a_line_appended_since_the_file_was_read_survives(path):
    append(path)
    FileWrite(path, OLD, NEW).write()
    assert path.read_bytes() == NEW + b"- Learnt.\n"


def test_a_line_appended_after_the_last_look_survives(path, monkeypatch):
    just_before(monkeypatch, "replace", lambda: append(path))
    FileWrite(path, OLD, NEW).write()
    assert path.read_bytes() == NEW + b"- Learnt.\n"


def test_a_file_that_gains_a_line_as_it_is_deleted_stays(path, monkeypatch):
    just_before(monkeypatch, "unlink", lambda: append(path))
    with pytest.raises(RefusedError, match="another program"):
        FileWrite(path, OLD, None).write()
    assert path.read_bytes() == OLD + b"- Learnt.\n"


def test_a_file_rewritten_after_the_last_look_is_left_as_its_writer_wanted(path, monkeypatch):
    just_before(monkeypatch, "replace", lambda: path.write_bytes(b"- All new.\n"))
    with pytest.raises(RefusedError, match="another program"):
        FileWrite(path, OLD, NEW).write()
    assert path.read_bytes() == b"- All new.\n"


def test_a_file_that_appeared_meanwhile_is_not_overwritten(path):
    with pytest.raises(RefusedError, match="another program"):
        FileWrite(path, None, NEW).write()
    assert path.read_bytes() == OLD


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who has a file open.")
def test_a_file_that_is_held_open_for_writing_is_refused(path, monkeypatch):
    monkeypatch.setattr(file_changes, "WRITER_PATIENCE_SECONDS", 0.02)
    with path.open("ab"), pytest.raises(RefusedError, match="open for writing"):
        FileWrite(path, OLD, NEW).write()
    assert path.read_bytes() == OLD


def test_a_hard_link_is_not_broken(path):
    os.link(path, path.with_name("twin.md"))
    with pytest.raises(RefusedError, match="hard link"):
        FileWrite(path, OLD, NEW).check()
    with pytest.raises(PermissionError):
        FileWrite(path, OLD, NEW).write()
    assert path.stat().st_nlink == 2


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away.")
def test_the_owner_is_kept(path):
    os.chown(path, 1234, 4321)
    FileWrite(path, OLD, NEW).write()
    assert (path.stat().st_uid, path.stat().st_gid, path.read_bytes()) == (1234, 4321, NEW)


def test_staged_changes_add_up_and_touch_nothing(path):
    files = StagedFiles()
    files.stage(FileWrite(path, files.read(path), NEW))
    files.stage(FileWrite(path, files.read(path), None))
    assert files.changes == [FileWrite(path, OLD, None)]
    assert (files.read(path), path.read_bytes()) == (None, OLD)
