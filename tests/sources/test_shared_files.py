import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from curator.ingest.outside_changes import sync_shared
from curator.model.memory import Confidence, Memory, MemoryType, Status
from curator.review.lists import ListKind
from curator.sharing.share import set_trust
from curator.sources.shared.files import SharedFile, is_shared_file, parse_shared, render_shared
from tests.helpers import texts
from tests.support import PROJECT

FORMAT_1 = PROJECT / "tests/fixtures/shared-format-1"
"""Never changed: every later version must open it whole."""
FORMAT_2 = PROJECT / "tests/fixtures/shared-format-2"
FILES = {path.name: path.read_text(encoding="utf-8") for path in FORMAT_1.iterdir()}
TEXTS = ["Amounts are whole cents.\n\nRound half up, and only once.", "Never log card numbers."]


def test_format_1_opens_whole():
    shared = parse_shared(FILES)
    assert shared.findings == [] and [memory.content for memory in shared.memories] == TEXTS
    approved_at = datetime(2026, 12, 1, 9, 30, tzinfo=UTC)
    assert shared.memories[0] == Memory(
        id="3f9a1c0e5b7d2486",
        content=TEXTS[0],
        title="Money: 金额",
        type=MemoryType.DECISION,
        status=Status.ACTIVE,
        confidence=Confidence.HIGH,
        owner="@shop/pay",
        source="claude-code",
        revision="9c1e7b2d4f6a8c0e1b3d5f7a9c1e7b2d4f6a8c0e",
        created_at=approved_at,
        approved_at=approved_at,
        expires_at=approved_at.replace(year=2027),
        pinned=True,
        scope="backend",
        tags=("money", "rounding, half up"),
        paths=("src/pay",),
        review_when=("src/pay/**/*.py",),
        file="3f9a1c0e5b7d2486.md",
        line=22,
    )
    assert shared.successors["b40d6e2f8a1c3957"].edition == 3
    assert shared.files["e81f4a7c2d9b6035"].is_tombstone
    assert {file.path: render_shared(file) for file in shared.files.values()} == FILES


def test_format_2_opens_whole():
    texts = {path.name: path.read_text(encoding="utf-8") for path in FORMAT_2.iterdir()}
    shared = parse_shared(texts)
    assert shared.findings == [] and [memory.content for memory in shared.memories] == TEXTS
    record = shared.files["3f9a1c0e5b7d2486"]
    assert record.memory == replace(parse_shared(FILES).memories[0], expiry_chosen=True, line=24)
    assert record.why == "Floats lost a cent on split refunds."
    assert record.links == ("https://example.com/shop/pull/41", "docs/money.md")
    assert record.watched == ("5d41c3a09e7b2f68",)
    assert shared.retired == {"b40d6e2f8a1c3957", "e81f4a7c2d9b6035"}
    assert {file.path: render_shared(file) for file in shared.files.values()} == texts


@pytest.mark.parametrize("title", [None, "## Why"])
@pytest.mark.parametrize(
    "text", ["# Not a title\n\n# Nor this", "A\n\n## Why\n\nB\n## sources:", "\\# A\n\\## Why"]
)
def test_a_text_that_looks_like_our_headings_stays_as_it_is(title, text):
    file = SharedFile(
        "a.md", Memory(id="a", content=text, title=title, status=Status.ACTIVE), format=2, why=text
    )
    (read,) = parse_shared({"a.md": render_shared(file)}).files.values()
    assert (read.memory.title, read.memory.content, read.why, read.links) == (title, text, text, ())


@pytest.mark.parametrize(
    ("fixture", "encoding", "newline"),
    [(FORMAT_1, "utf-8", "\n"), (FORMAT_2, "utf-8-sig", "\r\n"), (FORMAT_1, "utf-16", "\r\n")],
)
def test_a_folder_is_taken_in_however_it_was_saved(workspace, shop, fixture, encoding, newline):
    folder = shutil.copytree(fixture, shop.root / ".memcurate/memories")
    for path in folder.iterdir():
        path.write_bytes(path.read_text("utf-8").replace("\n", newline).encode(encoding))
    shop.commit({folder / "README.md": "What this folder is.", folder / "picture.md": b"\x89PNG\0\0\0\1"})
    assert [finding.file for finding in set_trust(workspace, True)] == [".memcurate/memories/picture.md"]
    assert sorted(texts(workspace, ListKind.ACTIVE)) == TEXTS
    last_entry = workspace.store.log.last_id()
    shop.commit({folder / "picture.md": None})
    assert sync_shared(workspace) == [] and workspace.store.log.last_id() == last_entry


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no frontmatter"),
        ("Just words.", "no frontmatter"),
        ("---\nid: b\n---\n\n", "no text"),
        ("---\nformat: 2\n---\n# Only a title\n## Why\nNone.", "no text"),
        ("---\nid: ../../x\n---\nText.", "An id takes"),
        ("---\nid: a\n---\nText.", "same id as a.md"),
        ("---\nformat: 3\n---\nText.", "upgrade"),
        ("---\nedition: ²\n---\nText.", "whole number"),
        ("---\nstatus: deleted\n---\nText.", "one of active, buried, superseded"),
        ("---\nexpires_at: soon\n---\nText.", "must be a date"),
        ("---\nid: b\n---\n" + "x" * 100_001, "over the limit"),
        (
            "---\nid: b\n<<<<<<< HEAD\nedition: 2\n=======\nedition: 3\n>>>>>>> x\n---\nText.",
            "conflict markers",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_file_is_a_finding_and_hides_no_other(text, message):
    shared = parse_shared({"a.md": "---\nnew_field: 1\n---\nTitle\n=======", "b.md": text})
    (finding,) = shared.findings
    assert finding.file == "b.md" and message in finding.message
    assert [memory.id for memory in shared.memories] == ["a"]


def test_a_circle_of_supersessions_buries_nobody():
    files = {
        f"{own}.md": f"---\nsupersedes: [{old}]\n---\nText {own}." for own, old in ("ab", "ba", "cd", "de")
    }
    shared = parse_shared(files)
    assert [memory.id for memory in shared.memories] == ["a", "b", "c"]
    assert sorted(finding.file for finding in shared.findings) == ["a.md", "b.md"]


def test_secrets_are_masked_and_a_revision_is_only_ever_a_commit_id():
    text = "---\nrevision: --output=x\ntitle: password=Tr0ub4dor-and-3\n---\nUse password=Tr0ub4dor-and-3."
    (memory,) = parse_shared({"a.md": text}).memories
    assert memory.revision is None and "Tr0ub4dor" not in repr(memory)


def test_which_paths_are_shared_files():
    names = ["a.md", "B.MD", "README.md", "a.txt", "deeper/a.md"]
    assert [name for name in names if is_shared_file(f".memcurate/memories/{name}")] == ["a.md", "B.MD"]
