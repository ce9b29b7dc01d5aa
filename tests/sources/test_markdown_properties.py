"""Whatever a Markdown file looks like, its entries can leave and come back without a byte going astray."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from curator.errors import RefusedError
from curator.sources.base import PlaceEditedError
from curator.sources.discovery import open_source

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)

WORDS = ["use", "pnpm", "never", "`src/a.py`", "résumé", "café", "ports", "**only**", "8080", "CI", "tests"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(
    lambda words: "Do " + " ".join(words)
)


@st.composite
def lists(draw, indent=""):
    marker = draw(st.sampled_from(["- ", "* ", "+ ", "• ", "1. ", "- [ ] ", "-   "]))
    inner = indent + " " * len(marker.replace("[ ] ", ""))
    lines = []
    for number in range(1, draw(st.integers(2, 4))):
        lines.append(indent + marker.replace("1", str(number)) + draw(sentences))
        if draw(st.integers(0, 3)) == 0:
            lines.append(inner + draw(sentences))
        if not indent and draw(st.integers(0, 3)) == 0:
            lines += draw(lists(inner))
    return lines


blocks = st.one_of(
    lists(),
    st.lists(sentences, min_size=1, max_size=2),
    st.tuples(sentences, lists()).map(lambda pair: [pair[0], *pair[1]]),
    sentences.map(lambda text: [f"## {text}"]),
    sentences.map(lambda text: [f"> {text}"]),
    sentences.map(lambda text: [f"<!-- {text} -->"]),
    sentences.map(lambda text: ["Before", "```sh", text, "", "```", "After"]),
    st.lists(sentences, max_size=2).map(lambda rows: ["| a |", "|---|", *(f"| {row} |" for row in rows)]),
)


@st.composite
def files(draw):
    header = draw(st.sampled_from([[], ["---\nname: notes\n---"]]))
    parts = header + ["\n".join(lines) for lines in draw(st.lists(blocks, min_size=1, max_size=5))]
    text = "\n\n".join(parts) + draw(st.sampled_from(["", "\n", "\n\n"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode(encoding, errors="replace")


class Notes:
    def __init__(self, folder, data):
        self.path = Path(folder) / "notes.md"
        self.path.write_bytes(data)
        self.source = open_source(str(self.path))
        self.held = []

    def entries(self):
        return list(self.source.read())

    def texts(self):
        return Counter(entry.content for entry in self.source.read())

    def change(self, work):
        with self.source.edit(self.held) as edit:
            stashes = work(edit) or []
            edit.check()
            edit.commit()
        self.held += json.loads(json.dumps(stashes))

    def bury(self, text):
        keys = [entry.key for entry in self.entries() if entry.content == text]
        self.change(lambda edit: [edit.remove(key) for key in keys])
        return self.held[-len(keys) :]

    def restore(self, stashes):
        self.change(lambda edit: [edit.restore(stash) for stash in stashes] and None)
        self.held = [stash for stash in self.held if stash not in stashes]


@seeded
@given(files())
def test_each_entry_has_its_own_key_and_names_its_line(data):
    with tempfile.TemporaryDirectory() as folder:
        notes = Notes(folder, data)
        entries = notes.entries()
    lines = notes.source.decode(data).text.splitlines()
    assert len({entry.key for entry in entries}) == len(entries)
    for entry in entries:
        assert entry.content.splitlines()[0] in lines[entry.line - 1]


@seeded
@given(files(), st.data())
def test_entries_buried_one_by_one_come_back_in_any_order(data, choices):
    with tempfile.TemporaryDirectory() as folder:
        notes = Notes(folder, data)
        expected = notes.texts()
        assume(expected)
        buried = []
        for text in choices.draw(
            st.lists(st.sampled_from(sorted(expected)), unique=True, min_size=1, max_size=5)
        ):
            buried.append((text, expected.pop(text), notes.bury(text)))
            assert notes.texts() == expected
        for text, copies, stashes in choices.draw(st.permutations(buried)):
            notes.restore(stashes)
            expected[text] = copies
            assert notes.texts() == expected
        assert notes.path.read_bytes() == data


def test_the_first_entry_comes_back_above_a_passage_that_is_repeated(tmp_path):
    data = b"Do pnpm\n\nBefore\n```sh\nDo use\n\n```\nAfter\n\nBefore\n```sh\nDo pnpm\n\n```\nAfter"
    notes = Notes(tmp_path, data)
    for stashes in [notes.bury(text) for text in ("After", "Before", "Do pnpm")]:
        notes.restore(stashes)
    assert notes.path.read_bytes() == data


@seeded
@given(files(), st.data(), st.sampled_from(["A new rule", "Two\nlines", "Apart\n\nby a gap", "| a cell |"]))
def test_a_replacement_takes_one_entrys_place_and_gives_it_back(data, choices, text):
    with tempfile.TemporaryDirectory() as folder:
        notes = Notes(folder, data)
        before = notes.entries()
        assume(before)
        old = choices.draw(st.sampled_from(before))
        try:
            notes.change(lambda edit: [edit.replace(old.key, text)])
        except RefusedError:
            assert notes.path.read_bytes() == data
            assert old.content.startswith("|")
            return
        wanted = " ".join(text if entry is old else entry.content for entry in before)
        assert " ".join(entry.content for entry in notes.entries()).split() == wanted.split()
        assume(sum(entry.content == old.content for entry in before) == 1)
        notes.restore(notes.held)
        assert notes.path.read_bytes() == data


@seeded
@given(files(), st.data())
def test_an_entry_comes_back_into_a_file_that_has_grown(data, choices):
    with tempfile.TemporaryDirectory() as folder:
        notes = Notes(folder, data)
        before = notes.texts()
        assume(before)
        stashes = notes.bury(choices.draw(st.sampled_from(sorted(before))))
        form = notes.source.decode(data)
        text = notes.source.decode(notes.path.read_bytes()).text
        opening = "" if text.startswith("---") else "# Added\n\nFirst\n\n"
        added = form.newline.join((opening + "\0\n\n# Also added\n\nLast\n").split("\n"))
        notes.path.write_bytes(form.encode(added.replace("\0", text)))
        try:
            notes.restore(stashes)
        except PlaceEditedError:
            # Where a passage is repeated, a place beside it cannot be told from the one beside its copy.
            lines = [line.strip() for line in form.text.splitlines() if line.strip()]
            assert len(set(lines)) < len(lines)
            return
        assert notes.texts() == before + Counter(["Last"] + ["First"] * bool(opening))
