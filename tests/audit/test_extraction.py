import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from curator.audit.extraction import in_file, in_memory
from curator.model.memory import Memory
from curator.text.decoding import split_lines

PIECES = [
    *"`[]()/.:*#@$|&<>{}-_=\"' \n\t",
    "```",
    "├── ",
    "../",
    "](",
    "src",
    "a.py",
    "npm run ",
    "cd ",
    "make ",
]
PIECES += [
    "cartTotal",
    "MAX_SIZE",
    "Python 3.9",
    "not ",
    "é",
    "测试",
    "- ",
    "mdc:",
    "()",
    "::",
    "origin/main",
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
PATHS = st.lists(st.text("bdgkqz", min_size=2, max_size=6), min_size=2, max_size=4).map(
    lambda p: "/".join(p) + ".py"
)
steady = settings(max_examples=100, deadline=None, database=None)


@seed(1)
@steady
@given(NOISE | st.text(max_size=60))
def test_every_claim_points_at_a_line_that_holds_its_token(text):
    for citations, lines in (
        (in_file("AGENTS.md", text), split_lines(text)),
        (in_memory(Memory(id="m", content=text)), split_lines(text)),
    ):
        for _, claim, _ in citations:
            assert claim.ref.split()[0] in "".join(lines[claim.line : claim.line + 2])


@seed(2)
@steady
@given(PATHS, st.sampled_from(["`{}`", "{}", "[x]({})", "**{}**", "({})", "`{}:12`"]), st.integers(0, 3))
def test_a_path_is_found_on_its_line_with_the_stance_of_its_clause(path, markup, blank_lines):
    def found(verb):
        text = "\r\n" * blank_lines + f"- {verb} {markup.format(path)}.\r\n"
        return [
            (claim.name, claim.line, claim.stance)
            for check, claim, _ in in_file("AGENTS.md", text)
            if check == "paths"
        ]

    assert found("Open") == [(path, blank_lines, "states")]
    assert found("Never open") == [(path, blank_lines, "none")]


@pytest.mark.parametrize(
    "unit", ["`", "a/", "[a](", "a.", "(", "`a/b.py` ", "aB_", "not ", "-", "{a,b}", "Go 1.", " "]
)
def test_a_hostile_line_is_read_to_its_end(unit):
    line = unit * (5_000 // len(unit))
    for text in f"x {line}", f"```\nx {line}\n```":
        assert "z/z.py" in {one.claim.ref for one in in_file("AGENTS.md", text + "\n\nOpen `z/z.py`.")}


def test_an_edited_file_reads_the_same_with_its_earlier_entries_at_hand():
    before = "## `api/`\n\n- See `routes.py`.\n\n```\nsrc/\n├── a/\n│   └── b.py\n```\n"
    entries = {}
    in_file("AGENTS.md", before, entries)
    for after in f"Intro.\n\n{before}", before.replace("api/", "web/"), before.replace("│   └", "└"):
        assert in_file("AGENTS.md", after, json.loads(json.dumps(entries))) == in_file("AGENTS.md", after)
