"""How a memory's text is drawn."""

from curator.model.memory import Memory
from curator.tui.page import Page
from curator.tui.prose import draw_part
from curator.tui.styled_text import literal


def test_code_and_hidden_characters_stand_out():
    content = literal("Run `make`\u200b now")
    assert [content.plain[span.start : span.end] for span in content.spans] == ["`make`", "<U+200B>"]


def test_a_paragraph_is_wrapped_anew():
    page = Page(80)
    draw_part(page, Memory(id="m1", content="Prices are\n  in cents."), [])
    assert [line.plain for line in page.lines] == ["  Prices are in cents."]
