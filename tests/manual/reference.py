"""Writes the pages of the manual that are made from the code: `python -m tests.manual.reference`."""

from tests.manual import (
    commands_page,
    keys_page,
    python_page,
    rules_page,
    settings_page,
    stores_page,
    wording_rules_page,
)
from tests.support import PROJECT

FOLDER = PROJECT / "docs/reference"
NOTICE = "<!-- `python -m tests.manual.reference` writes this page from the code. -->\n\n"
PAGES = {
    "commands.md": commands_page.render,
    "keys.md": keys_page.render,
    "python.md": python_page.render,
    "rules.md": rules_page.render,
    "settings.md": settings_page.render,
    "stores.md": stores_page.render,
    "wording-rules.md": wording_rules_page.render,
}


def text_of(name):
    return NOTICE + PAGES[name]()


if __name__ == "__main__":
    for name in PAGES:
        (FOLDER / name).write_text(text_of(name), "utf-8")
