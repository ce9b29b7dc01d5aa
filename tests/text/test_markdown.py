import pytest

from curator.errors import SourceError
from curator.text.markdown import MANAGED_END, MANAGED_START, MAX_LINE_LENGTH, MAX_LINES, parse_markdown

DOCUMENT = """\
# Shop

## Layout

The parts:

- `api/` serves
  the storefront.
  - [x] Routes are in `routes.py`.

| Script | Does |
|---|---|
| `seed` | Loads products |

```sh
# not a heading
make test
```

## Style

<!-- for agents only -->
"""


def test_each_entry_has_its_line_and_context():
    entries = parse_markdown(DOCUMENT).entries
    assert [(entry.kind, entry.line, entry.text) for entry in entries] == [
        ("paragraph", 5, "The parts:"),
        ("bullet", 7, "`api/` serves\nthe storefront."),
        ("bullet", 9, "Routes are in `routes.py`."),
        ("row", 13, "| `seed` | Loads products |"),
        ("code", 16, "# not a heading\nmake test"),
        ("html", 22, "<!-- for agents only -->"),
    ]
    nested = entries[2]
    assert (nested.title, nested.parents, nested.lead) == ("Shop › Layout", (entries[1].text,), "The parts:")
    assert entries[-1].title == "Shop › Style"


@pytest.mark.parametrize(
    "marker", ["- ", "* ", "+ ", "• ", "– ", "1. ", "1) ", "(1) ", "1、", "-\t", "-\xa0"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_other_bullets_and_line_ends_read_alike(marker, newline):
    entries = parse_markdown(f"{marker}One.{newline}{marker}Two.{newline}").entries
    assert [(entry.text, entry.line) for entry in entries] == [("One.", 1), ("Two.", 2)]


@pytest.mark.parametrize(
    "header",
    [
        '---\nglobs: ["*.{js,ts}", "src/**"]\n---\n',
        "---\nglobs: *.{js,ts}, src/**\n---\n",
        "\n---\nglobs:\n  - *.{js,ts}\n  - src/**\n---\n",
        "---\nglobs: *.{js,ts},src/**\n\n",
        "---\ndescription: one line\nand a stray one\nglobs: *.{js,ts},src/**\n---\n",
    ],
)
def test_frontmatter_is_read_even_when_broken(header):
    document = parse_markdown(header + "- A rule.\n")
    assert document.frontmatter.items("globs") == ["*.{js,ts}", "src/**"]
    assert [(entry.text, entry.line) for entry in document.entries] == [("A rule.", header.count("\n") + 1)]


def test_a_leading_rule_is_not_frontmatter():
    assert [entry.text for entry in parse_markdown("---\n\n- A rule.\n\n---\n").entries] == ["A rule."]


def test_our_own_block_is_skipped():
    text = f"- Theirs.\n\n{MANAGED_START}\n- Ours.\n{MANAGED_END}\n\n- Theirs too.\n"
    assert [(entry.text, entry.line) for entry in parse_markdown(text).entries] == [
        ("Theirs.", 1),
        ("Theirs too.", 7),
    ]


@pytest.mark.parametrize(
    "text", ["x" * (MAX_LINE_LENGTH + 1), ">" * 500 + " deep", "- " * 500 + "deep"], ids=len
)
def test_past_a_limit_the_file_is_refused(text):
    with pytest.raises(SourceError, match=r"notes\.md"):
        parse_markdown(text, "notes.md")


def test_a_file_of_too_many_lines_is_refused():
    with pytest.raises(SourceError, match=f"{MAX_LINES:,} lines"):
        parse_markdown("- a\n" * (MAX_LINES + 1))


def test_an_endless_heading_is_not_repeated_in_every_entry():
    (entry,) = parse_markdown(f"# Shop\n## {'word ' * 5000}\n- Prices are final.\n").entries
    assert entry.title == "Shop"


def test_an_entry_takes_up_no_blank_line_at_its_edges():
    paragraph, comment = parse_markdown("\f\nPrices are final.\n\n<!-- never closed\n \n\n").entries
    assert paragraph.text == "Prices are final."
    assert (paragraph.line, paragraph.span, comment.span) == (2, (1, 2), (3, 4))


@pytest.mark.parametrize(
    "block",
    [
        "<claude-mem-context></claude-mem-context>",
        "<claude-mem-context>\n# Memory Context\n\nNo previous sessions found.\n</claude-mem-context>",
        "<claude-mem-context>\n### May 6\n\n| ID | Title |\n|--|--|\n| 1 | Fixed it |\n</claude-mem-context>",
    ],
)
def test_a_block_that_a_tool_generates_holds_no_entries(block):
    entries = parse_markdown(f"# Rules\n\n- Before.\n\n{block}\n\n- After.\n").entries
    assert [(entry.text, entry.title) for entry in entries] == [("Before.", "Rules"), ("After.", "Rules")]
    assert entries[1].line == 7 + block.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "<claude-mem-context>\n\n- Never rebase.\n",
        "```\n<claude-mem-context>\nNever rebase.\n</claude-mem-context>\n```\n",
        "- Leave `<claude-mem-context>` alone.\n- Never rebase.\n- It ends at </claude-mem-context>\n",
    ],
)
def test_an_unclosed_or_quoted_mark_hides_nothing(text):
    assert any("Never rebase." in entry.text for entry in parse_markdown(text).entries)
