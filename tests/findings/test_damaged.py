"""A damaged instruction file is reported by the hook at the commit that does it, and by the full audit after."""

import pytest

from curator.findings.diff import audit_since
from curator.repo.repository import Repository
from tests.audit.support import after_change, full, staged

RULES = "".join(f"- The job number {number} runs at night.\n" for number in range(30))
CONFLICT = "<<<<<<< HEAD\n- Use tabs.\n||||||| base\n=======\n- Use spaces.\n>>>>>>> topic\n"
DAMAGE = {"conflict-markers", "unclosed-block", "flattened-link", "gutted-file", "unreadable-file"}


def after_writing(shop, before, after, others=None):
    findings = after_change(shop, before, {}, {"AGENTS.md": after, **(others or {})})
    return [(finding.rule, finding.line) for finding in findings]


def link(shop, name, target):
    (shop.root / name).parent.mkdir(exist_ok=True)
    (shop.root / name).symlink_to(target)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"# Notes\n\n{CONFLICT}", ("conflict-markers", 3)),
        (f"# Notes\n\n{CONFLICT}".replace("\n", "\r\n").encode("utf-16"), ("conflict-markers", 3)),
        ("- Use tabs.\n\n>>>>>>> topic\n", ("conflict-markers", 3)),
        ("```sh\n<<<<<<< HEAD\nBe brief.\n=======\nls\n>>>>>>> topic\n```\n", ("conflict-markers", 2)),
        ("~~~\nx = 1\n\n## Layout\n", ("unclosed-block", 1)),
        ("````\nx = 1\n```\n\n## Layout\n", ("unclosed-block", 1)),
        ("```sh\nls\n\n## Layout\n\n```python\nx = 1\n```\n", ("unclosed-block", 1)),
        ("<!-- to do\n\n## Layout\n", ("unclosed-block", 1)),
    ],
)
def test_the_marks_of_an_accident(shop, text, expected):
    found = after_writing(shop, "Be brief.", text)
    assert [one for one in found if one[0] in DAMAGE] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        f"Resolve a conflict like this one:\n\n```\n{CONFLICT}```\n",
        "Title\n=======\n\nLook for `<<<<<<< HEAD`.\n",
        "````md\n```sh\nls\n```\n````\n",
        "- Run:\n  ```sh\n  ls\n- Then rest.\n",
    ],
)
def test_what_only_looks_like_them(shop, text):
    assert after_writing(shop, "Be brief.", text) == []


@pytest.mark.parametrize("left", ["", RULES[:70] + "\n[其余内容不变]\n"])
def test_a_file_that_lost_most_of_its_lines(shop, left):
    assert after_writing(shop, RULES, left) == [("gutted-file", None)]
    shop.commit({"AGENTS.md": RULES})
    assert full(shop) == []


@pytest.mark.parametrize(
    ("left", "others"),
    [
        ("Be brief.\n", {"docs/jobs.md": RULES}),
        ("See jobs.md.\n", {"jobs.md": "All jobs run at night.\n"}),
        (
            "".join(
                f"- Write no {word}.\n" for word in ["poems", "jokes", "songs", "tales", "lists", "puns"]
            ),
            {},
        ),
    ],
    ids=["moved", "replaced by a page", "rewritten"],
)
def test_a_file_that_was_shortened_on_purpose(shop, left, others):
    assert after_writing(shop, RULES, left, others) == []


def test_a_journal_may_be_cleared(shop):
    journal = "memory-bank/progress.md"
    assert after_change(shop, RULES, {}, {journal: ""}, file=journal) == []


def test_old_damage_is_left_to_the_full_audit(shop):
    first = shop.commit({"AGENTS.md": CONFLICT})
    shop.write({"AGENTS.md": f"# Notes\n\n{CONFLICT}"})
    shop.git("add", "--all")
    assert staged(shop) == []
    assert [(finding.line, finding.broken_by.id) for finding in full(shop)] == [(3, first)]


def test_a_merge_that_is_committed_with_its_marks(shop):
    shop.commit({"AGENTS.md": "```sh\nmake\n```\n"})
    shop.git("switch", "--create", "topic")
    shop.commit({"AGENTS.md": "```sh\nls\n```\n"})
    shop.git("switch", "main")
    shop.commit({"AGENTS.md": "```sh\npwd\n```\n"})
    shop.git("merge", "topic", check=False)
    shop.git("add", "--all")
    assert [finding.rule for finding in staged(shop)] == ["conflict-markers"]
    shop.commit()
    assert [finding.rule for finding in full(shop)] == ["conflict-markers"]


def test_a_link_that_is_committed_as_a_plain_file(shop):
    link(shop, ".github/copilot-instructions.md", "../AGENTS.md")
    shop.commit({"AGENTS.md": "Be brief."})
    shop.write({".github/copilot-instructions.md": None})
    shop.write({".github/copilot-instructions.md": "../AGENTS.md"})
    shop.git("add", "--all")
    assert [finding.rule for finding in (*staged(shop), *full(shop))] == ["flattened-link"] * 2
    commit = shop.commit()
    (finding,) = audit_since(Repository.open(shop.root), "HEAD~", None).findings
    assert finding.broken_by.id == commit


def test_a_link_that_git_checked_out_as_a_plain_file(shop):
    link(shop, "CLAUDE.md", "AGENTS.md")
    shop.commit({"AGENTS.md": "Be brief."})
    shop.git("config", "core.symlinks", "false")
    shop.write({"CLAUDE.md": None})
    shop.git("checkout", "CLAUDE.md")
    assert [(finding.rule, finding.file) for finding in full(shop)] == [("flattened-link", "CLAUDE.md")]


@pytest.mark.parametrize(("name", "target"), [("CLAUDE.md", "notes/a.md"), (".claude/skills", "../notes")])
def test_a_link_that_loses_its_target(shop, name, target):
    link(shop, name, target)
    (finding,) = after_change(shop, "Be brief.", {"notes/a.md": "Be kind."}, {"notes/a.md": None})
    assert (finding.rule, finding.file) == ("unreadable-file", name)
