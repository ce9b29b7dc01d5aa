"""A folder of Claude Code's topic files, and short ways to review it."""

import os
from datetime import UTC, datetime

from curator.apply import carry_out, plan
from curator.clients import claude_slug
from curator.ingest.refresh import refresh
from curator.ingest.scan import scan
from curator.review.group_words import title_of
from curator.review.lists import Browser, ListKind
from tests.support import write_files

WRITTEN = datetime(2026, 11, 10, tzinfo=UTC).timestamp()
BODY = "def draw():\n    return 'a body long enough for git to follow its renames'\n"


def topic(description, *paragraphs):
    return f"---\ndescription: {description}\n---\n\n" + "\n\n".join(paragraphs) + "\n"


class Topics:
    def __init__(self, workspace, home):
        self.workspace = workspace
        self.folder = home / ".claude/projects" / claude_slug(workspace.repo.root) / "memory"

    def write(self, unlisted=(), **texts):
        """Each topic's index line ends with its description."""
        files = {f"{name}.md": text for name, text in texts.items()}
        lines = [
            f"- [{name}]({name}.md) — {text.splitlines()[1].removeprefix('description: ')}\n"
            for name, text in texts.items()
            if name not in unlisted
        ]
        write_files(self.folder, files | {"MEMORY.md": "".join(lines)})
        for path in self.folder.iterdir():
            os.utime(path, (WRITTEN, WRITTEN))
        scan(self.workspace)

    def rows(self, query=""):
        scan(self.workspace)
        refresh(self.workspace)
        return Browser(self.workspace).rows(ListKind.QUEUE, query)

    def titles(self, query=""):
        rows = self.rows(query)
        memories = self.workspace.store.memories
        return [
            title_of(rows.groups[key]) if key in rows.groups else memories.get(key).content
            for key in rows.keys
        ]

    def group(self, title):
        (group,) = [one for one in self.rows().groups.values() if title_of(one).endswith(title)]
        return group

    def apply(self):
        assert carry_out(self.workspace, plan(self.workspace)).is_complete

    @property
    def files(self):
        return {path.name: path.read_text("utf-8") for path in self.folder.iterdir()}


def lay_game(topics, shop):
    """Three documents, three alike plans, and a commit that moves one file and deletes another."""
    shop.commit({"src/fog.py": BODY, "src/sky.py": "SKY = 1\n"}, "Add weather", date="2026-11-02T12:00:00Z")
    shop.move("src/fog.py", "game/fog.py")
    shop.git("rm", "--quiet", "src/sky.py")
    shop.commit(message="Move to game/", date="2026-11-20T12:00:00Z")
    topics.write(
        fog=topic(
            "How `src/fog.py` hides the far map",
            "**Fog** is drawn in `src/fog.py`, and follows [[clock]].",
            "Its colour comes from `src/sky.py`.",
            "## Tuning\n\n- The default distance is 800.\n- A slider changes it.",
        ),
        clock=topic("The clock of the game", "A day lasts 24 minutes.", "Dusk thickens `src/fog.py`."),
        water=topic("Flat water", "Lakes fade out through `src/fog.py`."),
        doors_plan=topic("Open doors (done)", "Doors swing on a hinge.", "Each has one sound."),
        wheels_plan=topic("Spin wheels (done)", "Wheels turn with the speed."),
        glass_plan=topic("Draw glass (done)", "Windows take two passes."),
    )


def lay_unproven_move(topics, shop):
    """Two files have had the ending that the topic gives."""
    shop.commit({"old/draw/fog.py": BODY}, date="2026-11-02T12:00:00Z")
    shop.commit({"old/draw/fog.py": None, "src/draw/fog.py": BODY}, date="2026-11-03T12:00:00Z")
    shop.commit({"src/draw/fog.py": None, "game/fog.py": BODY}, date="2026-11-20T12:00:00Z")
    topics.write(fog=topic("Fog", "Fog is drawn in `draw/fog.py`.", "It is grey."))
