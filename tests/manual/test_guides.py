"""The commands of the README and the guides run, and print what those pages show."""

import re

import pytest

from tests.manual.guides import GUIDES, with_real_output


def without_estimates(text):
    """An estimate of tokens differs a little from run to run, with the random ids in a job."""
    return re.sub(r"about [\d,]+ tokens", "about N tokens", text)


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_shows_what_its_commands_print(guide, monkeypatch):
    written = guide.read_text("utf-8")
    assert "```console\n$ " in written
    printed = with_real_output(guide, monkeypatch)
    assert without_estimates(printed) == without_estimates(written), "Run `python -m tests.manual.guides`."
