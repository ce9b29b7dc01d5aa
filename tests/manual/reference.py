"""Writes the pages of the manual that are made from the code: `python -m tests.manual.reference`."""

from tests.manual import python_page
from tests.support import PROJECT

FOLDER = PROJECT / "docs/reference"
NOTICE = "<!-- `python -m tests.manual.reference` writes this page from the code. -->\n\n"
PAGES = {
    "python.md": python_page.render,
}


def text_of(name):
    return NOTICE + PAGES[name]()


if __name__ == "__main__":
    for name in PAGES:
        (FOLDER / name).write_text(text_of(name), "utf-8")
