"""The app as a program on a real terminal, and its manual."""

import os
import subprocess
import sys

import pytest

from curator.model.query import CHOICE_FIELDS, FLAGS, RANGE_FIELDS, TEXT_FIELDS
from curator.tui.commands import COMMANDS
from tests.helpers import current, propose
from tests.support import MEMCURATE, PROJECT

MANUAL = (PROJECT / "docs" / "reviewing.md").read_text(encoding="utf-8")


@pytest.fixture
def terminal():
    pytest.importorskip("pty")
    from tests.tui.terminal import Terminal

    opened = []

    def start(folder, *args):
        opened.append(Terminal([*MEMCURATE, *args], folder))
        return opened[-1]

    yield start
    for one in opened:
        one.close()


def test_keys_typed_in_one_burst_and_the_summary(empty, terminal):
    first, second = propose(empty, "Logos are \x1b]0;SVG\x07."), propose(empty, "The blog is static.")
    app = terminal(empty.repo.root)
    app.wait_for("Expires")
    app.type("Bnot true\raq")
    assert app.finish() == 0
    assert "1 buried, 1 approved. The queue is empty." in app.output
    assert "\x1b]0;SVG" not in app.output
    assert (current(empty, first).status, current(empty, second).status) == ("buried", "active")


def test_outside_a_repository_one_line_follows_the_restored_screen(home, terminal):
    app = terminal(home, "grave")
    assert app.finish() == 2
    assert "Traceback" not in app.output
    assert "is not in a git work tree" in app.output.rpartition("\x1b[?1049l")[2]


def test_the_first_paint_needs_neither_git_nor_the_audit():
    script = "import sys, curator.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, env=os.environ).split()
    assert not {"git", "sqlite_utils", "rapidfuzz", "curator.audit", "curator.sources"} & set(loaded)


def test_every_command_has_an_action_and_keys_of_its_own():
    keys = [key for command in COMMANDS.values() for key in command.shown_keys]
    assert len(keys) == len(set(keys))
    assert all(callable(command.action) for command in COMMANDS.values())


def test_the_manual_names_every_term_of_the_filter_language():
    terms = [f"{field}:" for field in (*TEXT_FIELDS, *RANGE_FIELDS, *CHOICE_FIELDS)]
    assert [term for term in (*terms, *FLAGS) if f"`{term}" not in MANUAL] == []
