"""Remakes docs/images/ from the real app: `python -m tests.tui.screenshots [FOLDER]`.

Needs the fonts DejaVu Sans Mono, Fira Code and Noto Sans CJK (on Debian: fonts-dejavu-core,
fonts-dejavu-extra, fonts-firacode and fonts-noto-cjk).
"""

import asyncio
import html
import os
import re
import shutil
import sys
from pathlib import Path

import resvg_py
from rich.cells import cell_len

from curator.demo import demo_home
from curator.ingest.outside_changes import open_workspace
from tests.benchmarks.measure import throwaway_home
from tests.review.topics import Topics, lay_game
from tests.support import PROJECT, Checkout
from tests.tui.driving import TODAY, Review, app_on, find, settle, steady_ids

SIZE = (136, 32)
CELL_WIDTH = 12.2
LETTERS, LINES, WIDE = "DejaVu Sans Mono", "Fira Code", "Noto Sans CJK SC"


PICTURES = {
    "queue": (SIZE, find("cartTotal")),
    "contradiction": (SIZE, ["b", *find("use npm")]),
    "supersede": (
        SIZE,
        [*find("session.py"), "s", *["left"] * 23, *["backspace"] * 10, *"tokens.py"],
    ),
    "apply": (SIZE, [*find("sample"), "f", *find("session.py"), "f", *find("dark"), "b", "w"]),
    "memories": (SIZE, ["2", *find("checkout tests")]),
    "grave": (SIZE, ["3"]),
    "health": (SIZE, ["4"]),
    "small": ((80, 24), find("session.py")),
    # This comes last, since the app remembers its theme.
    "light": (SIZE, [":", *"light", "enter", *find("dark")]),
}
TOPIC_PICTURES = {"document": (SIZE, ["j"]), "code": ((136, 24), ["j", "c"])}
"""These show a folder of Claude Code's topics, and the others show the demo."""

_RUN = re.compile(r'<text class="([\w-]+-r\d+)" x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</text>')


def png_of(svg):
    """Rich sizes a run of text by characters, not cells, so each character is placed by itself."""

    def place(run):
        style, x, y = run[1], float(run[2]), run[3]
        pieces = []
        for character in html.unescape(run[4]):
            font = LINES if "\u2500" <= character <= "\u259f" else LETTERS
            font = WIDE if cell_len(character) == 2 else font
            if not character.isspace():
                place = f'x="{x:.1f}" y="{y}" style="font-family: {font}"'
                pieces.append(f'<text class="{style}" {place}>{html.escape(character)}</text>')
            x += CELL_WIDTH * cell_len(character)
        return "".join(pieces)

    svg = _RUN.sub(place, svg).replace("font-family: arial", "font-family: DejaVu Sans Mono")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


def missing_fonts():
    """The renderer leaves a blank where it lacks a font, and says nothing."""

    def drawn(font, character):
        text = f'<text y="20" font-size="20" style="font-family: {font}">{character}</text>'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{text}</svg>'
        return resvg_py.svg_to_bytes(svg_string=svg)

    samples = {LETTERS: "a", LINES: "─", WIDE: "退"}
    return [font for font, character in samples.items() if drawn(font, character) == drawn(font, "")]


async def take(repo, db, size, keys):
    app = app_on(repo, db)
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        await Review(pilot).press_slowly(*keys)
        await pilot.pause()
        return app.export_screenshot()


def take_each(folder, pictures, repo, db):
    """Each picture gets its own copy of the store, since some keys give verdicts."""
    for name, (size, keys) in pictures.items():
        svg = asyncio.run(take(repo, shutil.copy(db, db.with_stem(name)), size, keys))
        (folder / f"{name}.png").write_bytes(png_of(svg))
        print(folder / f"{name}.png")


def main(folder, pictures=PICTURES, topic_pictures=TOPIC_PICTURES):
    folder.mkdir(exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    with steady_ids(), demo_home(TODAY) as demo:
        take_each(folder, pictures, demo.repo, demo.db)
    with steady_ids(), throwaway_home() as home:
        game, db = Checkout(home / "game"), home / "game.db"
        game.commit({"README.md": "# Game\n"}, date="2026-11-01T12:00:00Z")
        with open_workspace(game.root, db) as workspace:
            workspace.now = lambda: TODAY
            lay_game(Topics(workspace, home), game)
        take_each(folder, topic_pictures, game.root, db)


if __name__ == "__main__":
    if missing := missing_fonts():
        sys.exit(f"Install these fonts first: {', '.join(missing)}")
    main(Path(sys.argv[1]) if sys.argv[1:] else PROJECT / "docs/images")
