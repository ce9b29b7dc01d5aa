"""Runs the commands of the guides, and writes their output into them: `python -m tests.manual.guides`.

A command is a line that begins with `$ ` in a `console` block. The comment `<!-- test: NAME -->` runs the function of
that name in `guide_setups.py`, for what the reader has already or cannot be shown typing.
"""

import os
import re
import subprocess
import sys
import tempfile
from datetime import UTC, date, datetime
from hashlib import sha256
from pathlib import Path

import pytest

from curator.clients import claude_slug
from tests.conftest import throwaway_home
from tests.manual import guide_setups
from tests.support import PROJECT

GUIDES = [PROJECT / "README.md", *sorted((PROJECT / "docs/guides").glob("*.md"))]
PROGRAMS = str(Path(sys.executable).parent)
SHOWN_TODAY = date(2027, 1, 12)

_STEP = re.compile(r"^<!-- test: (\w+) -->$|^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
_ID = re.compile(r"\b[0-9a-f]{8,40}\b")
_DATE = re.compile(r"\b(20\d\d-\d\d-\d\d)(?:([ T])\d\d:\d\d(:\d\d)?)?")


class Terminal:
    """Shows each id, date and path in a way that is the same in every run."""

    def __init__(self, guide):
        self.guide = guide
        self.folder = Path.home()
        self.real_ids = {}
        self.shown_texts = {
            PROGRAMS: "/home/dev/.local/bin",
            claude_slug(Path.home()): "-home-dev",
            str(Path.home()): "/home/dev",
        }

    def run(self, command):
        typed = _ID.sub(lambda shown: self.real_ids.get(shown[0][:8], shown[0])[: len(shown[0])], command)
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {typed}\npwd"],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        *lines, self.folder = done.stdout.splitlines()
        output = "".join(f"{line.rstrip()}\n" for line in lines)
        for real, shown in self.shown_texts.items():
            output = output.replace(real, shown)
        return _DATE.sub(shown_date, _ID.sub(self.shown_id, output))

    def shown_id(self, found):
        real = found[0]
        known = [one[:8] for one in self.real_ids.values()]
        number = known.index(real[:8]) if real[:8] in known else len(known)
        shown = sha256(f"{self.guide.name} {number}".encode()).hexdigest()
        self.real_ids[shown[:8]] = max(real, self.real_ids.get(shown[:8], ""), key=len)
        return shown[: len(real)]


def shown_date(found):
    day = SHOWN_TODAY + (date.fromisoformat(found[1]) - datetime.now(UTC).date())
    time = f"{found[2]}09:30" if found[2] else ""
    return f"{day}{time}{':00' if found[3] else ''}"


def with_real_output(guide, monkeypatch):
    """Return the guide's text, with each command followed by what it prints now."""
    terminal = Terminal(guide)
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path.home() / "bin"), PROGRAMS, os.environ["PATH"]]))

    def step(found):
        if found[1]:
            getattr(guide_setups, found[1])(terminal, monkeypatch)
            return found[0]
        shown = [f"$ {command}\n{terminal.run(command)}" for command in _COMMAND.findall(found[2])]
        return f"```console\n{''.join(shown)}```"

    return _STEP.sub(step, guide.read_text("utf-8"))


if __name__ == "__main__":
    for guide in [Path(name).resolve() for name in sys.argv[1:]] or GUIDES:
        with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
            throwaway_home(Path(folder), monkeypatch)
            guide.write_text(with_real_output(guide, monkeypatch), "utf-8")
