import pytest

from curator.findings.diff import audit_since
from curator.repo.repository import Repository
from tests.audit.support import brief, full, staged

TEXT = "- Start at `src/a.py`.\n- End at `src/b.py`.\n"
A_GONE, B_GONE = "error deleted-path src/a.py", "error deleted-path src/b.py"


@pytest.fixture
def shop(shop):
    shop.commit({"AGENTS.md": TEXT, "src/a.py": "a", "src/b.py": "b", "src/c.py": "c"})
    return shop


def stage(shop, files):
    shop.write(files)
    shop.git("add", "--all")


def test_the_index_is_judged_and_not_the_work_tree(shop):
    shop.git("rm", "--cached", "src/a.py")
    shop.write({"AGENTS.md": "- End at `src/b.py`.\n", "src/b.py": None})
    assert brief(staged(shop)) == [A_GONE]


def test_old_debt_never_blocks_even_when_its_line_or_file_changes(shop):
    shop.commit({"src/a.py": None})
    stage(shop, {"AGENTS.md": None, "CLAUDE.md": TEXT.replace("Start", "Begin")})
    assert staged(shop) == []
    assert brief(full(shop)) == ["warning deleted-path src/a.py"]


def test_what_a_commit_adds_is_judged(shop):
    shop.commit({"src/c.py": None})
    stage(shop, {"AGENTS.md": f"{TEXT}- Then `src/c.py` and `src/d.py`.\n- Key: ghp_{'x7Kq2LmZ9' * 4}\n"})
    expected = ["warning deleted-path src/c.py", "warning missing-path src/d.py", "error secret None"]
    assert brief(staged(shop)) == expected


def test_the_first_commit(shop):
    shop.git("checkout", "--orphan", "fresh")
    stage(shop, {"src/a.py": None})
    assert brief(staged(shop)) == ["warning missing-path src/a.py"]


def test_only_staged_settings_count(shop):
    stage(shop, {"src/a.py": None})
    shop.write({".memcurate/config.toml": '[audit]\nexclude = ["AGENTS.md"]\n'})
    assert brief(staged(shop)) == [A_GONE]
    stage(shop, {})
    assert staged(shop) == []


def test_a_merge_answers_only_for_its_own_changes(shop):
    shop.git("switch", "-c", "side")
    shop.commit({"src/a.py": None, "src/c.py": "side"})
    shop.git("switch", "main")
    shop.commit({"src/c.py": "main"})
    shop.git("merge", "side", check=False)
    assert brief(full(shop)) == [A_GONE]
    stage(shop, {"src/c.py": "both"})
    assert staged(shop) == []
    stage(shop, {"src/b.py": None})
    assert brief(staged(shop)) == [B_GONE]


@pytest.mark.parametrize(("ours", "theirs"), [("main", "side"), ("side", "main")])
def test_a_merge_is_blocked_if_one_side_cites_what_the_other_deletes(shop, ours, theirs):
    shop.commit({"src/c.py": "c"})
    shop.git("branch", "side")
    shop.commit({"CLAUDE.md": "- See `src/c.py`.\n"})
    shop.git("switch", "side")
    shop.commit({"src/c.py": None})
    shop.git("switch", ours)
    shop.git("merge", "--no-commit", theirs)
    assert [(one.rule, one.severity) for one in staged(shop)] == [("deleted-path", "error")]


def test_a_rebase_stopped_at_a_conflict(shop):
    shop.git("switch", "-c", "side")
    shop.commit({"src/a.py": None, "src/c.py": "side"})
    shop.git("switch", "main")
    shop.commit({"src/c.py": "main"})
    shop.git("rebase", "main", "side", check=False)
    assert brief(staged(shop)) == brief(full(shop)) == [A_GONE]


def test_since_covers_the_branch_and_names_its_commit(shop):
    shop.commit({"src/a.py": None})
    shop.git("switch", "-c", "side")
    commit = shop.commit({"src/b.py": None})
    shop.commit()
    (finding,) = audit_since(Repository.open(shop.root), "main", None).findings
    assert (brief([finding]), finding.broken_by.id) == ([B_GONE], commit)
