"""What a shared memory watches reaches the person who makes the change, with no store."""

import pytest

from curator.exports.formats import export
from curator.findings.run import run_audit
from curator.repo.repository import Repository
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.sharing.share import pending_tombstones, share, write_tombstones
from tests.helpers import approved, texts
from tests.support import Checkout

FILE = ".memcurate/memories/a.md"
RULE = "Amounts are whole cents."


def audit(checkout, db=None, **scope):
    checkout.git("add", "--all")
    no_store = checkout.root / ".git/none.db"
    return run_audit(Repository.open(checkout.root), db or no_store, **scope).findings


def rules(checkout, **scope):
    return [finding.rule for finding in audit(checkout, **scope)]


def apply(workspace):
    write_tombstones(workspace, pending_tombstones(workspace))


@pytest.fixture
def watching(workspace, shop):
    """A memory that watches `pay`. It is shared beside uncommitted work there, and the branch is squashed."""
    shop.commit({"pay/cart.py": "a = 1\n", ".gitattributes": "*.py text\n"})
    shop.git("switch", "-qc", "topic")
    shop.commit({"other.py": "a = 1\n"})
    shop.write({"pay/cart.py": "a = 2\r\n", "pay/new.py": "b = 1\n"})
    memory = approved(workspace, RULE, review_when=("pay/**",), owner="@shop/pay")
    share(workspace, [memory.key])
    assert rules(shop, staged=True) == []
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "--squash", "topic")
    shop.commit()
    return memory


def test_a_watched_change_warns_in_the_hook_and_in_ci_until_it_is_approved(watching, workspace, shop, home):
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), home / "ci")
    ci = Checkout(home / "ci")
    assert rules(ci) == []
    ci.write({"pay/cart.py": "a = 3\n"})
    (in_hook,) = audit(ci, staged=True)
    commit = ci.commit()
    (in_ci,) = audit(ci, since="origin/main")
    for finding in in_hook, in_ci, *audit(ci):
        assert (finding.rule, finding.changed_path) == ("review-due", "pay/cart.py")
        assert finding.message.endswith("Owner: @shop/pay")
    assert in_ci.broken_by.id == commit
    ci.write({"other.py": "a = 2\n"})
    assert rules(ci, staged=True) == []

    shop.write({"pay/new.py": None})
    assert rules(shop, staged=True) == ["review-due"]
    shop.commit({"pay/cart.py": "a = 3\n"})
    verdicts.edit(workspace, [watching.key], Adjustments(owner="@new"))
    apply(workspace)
    assert rules(shop) == ["review-due"] and texts(workspace) == [RULE]
    verdicts.approve(workspace, [watching.key])
    apply(workspace)
    assert rules(shop) == rules(shop, since="HEAD~") == [] and texts(workspace) == []


def test_a_file_of_format_1_needs_no_commit_that_a_squash_dropped(shop):
    header = f"---\nrevision: {'a' * 40}\nreview_when: [pay]\n---\n"
    shop.commit({FILE: header + RULE, "pay/cart.py": "a = 1\n", "CODEOWNERS": "/pay/ @shop/pay\n"})
    assert rules(shop) == []
    shop.commit({"pay/cart.py": "a = 2\n"})
    (finding,) = audit(shop)
    assert finding.rule == "review-due" and "@shop/pay" in finding.message


def test_ones_own_memory_warns_in_the_hook_too(workspace, shop):
    approved(workspace, RULE, review_when=("pay",))
    shop.write({"pay/cart.py": "a = 1\n"})
    assert rules(shop, db=workspace.store.path, staged=True) == ["review-due"]


def test_an_ended_lease_and_a_moved_path_name_the_owner(shop):
    header = "---\nowner: '@shop/pay'\npaths: [pay, planned]\nexpires_at: 2020-01-01\n---\n"
    shop.commit({FILE: header + RULE, "pay/cart.py": "a = 1\n"})
    shop.move("pay", "money")
    for scope in {"staged": True}, {"since": "HEAD"}, {}:
        found = {finding.rule: finding for finding in audit(shop, **scope)}
        assert found.keys() == {"governed-path-gone", "lease-ended"}
        assert found["governed-path-gone"].replacement == "money"
        assert all("@shop/pay" in one.message and one.severity == "warning" for one in found.values())


def test_what_the_default_branch_has_retired_blocks_no_older_branch(shop):
    shop.commit({FILE: "---\nid: a\n---\nSee `pay/cart.py`.", "pay/cart.py": "a = 1\n"})
    shop.git("branch", "old")
    shop.commit({FILE: "---\nstatus: buried\n---\n"})
    shop.git("switch", "-q", "old")
    shop.write({"pay/cart.py": None})
    assert rules(shop, staged=True) == rules(shop) == []


def test_a_merge_answers_for_what_its_sides_do_to_each_other(watching, shop):
    shop.git("switch", "-qc", "side", "main~")
    shop.commit({"pay/tax.py": "c = 1\n"})
    shop.git("switch", "-q", "main")
    shop.git("merge", "--no-commit", "side")
    assert rules(shop, staged=True) == ["review-due"]


def test_the_exported_block_is_audited_and_never_fixed(workspace, shop):
    shop.commit({"src/mail.py": "def send(): pass\n"})
    approved(workspace, "Mail is sent from `src/mail.py`.")
    export(workspace, "agents-md")
    shop.commit()
    shop.move("src/mail.py", "src/post.py")
    for scope in {"staged": True}, {}:
        (finding,) = audit(shop, **scope)
        assert (finding.file, finding.ref, finding.severity) == ("AGENTS.md", "src/mail.py", "error")
        assert finding.fix is None and "export again" in finding.message


def test_ci_tells_when_the_exported_block_is_behind(workspace, shop):
    memory = approved(workspace, f"{RULE}\n- Round half up.", paths=("README.md",))
    share(workspace, [memory.key])
    export(workspace, "agents-md")
    shop.commit()
    assert rules(shop) == []
    verdicts.supersede(workspace, [memory.key], "Amounts are floats.")
    apply(workspace)
    assert rules(shop) == rules(shop, staged=True) == ["export-behind"] * 2
    shop.commit()
    assert rules(shop, staged=True) == []
    export(workspace, "agents-md")
    assert rules(shop) == []


def test_a_block_that_loses_a_memory_is_behind_unless_that_memory_is_broken(workspace, shop):
    shop.commit({"src/mail.py": "a = 1\n"})
    share(workspace, [approved(workspace, text).key for text in (RULE, "Mail is sent from `src/mail.py`.")])
    export(workspace, "agents-md")
    shop.commit({"src/mail.py": None})
    export(workspace, "agents-md")
    block = (shop.root / "AGENTS.md").read_text()
    assert "mail.py" not in block and rules(shop, staged=True) == []
    shop.write({"AGENTS.md": block.replace(f"- {RULE}\n", "")})
    (finding,) = audit(shop, staged=True)
    assert (finding.rule, finding.changed_path) == ("export-behind", "AGENTS.md") and RULE in finding.message


def test_a_file_with_no_expiry_has_the_lease_of_its_type(shop):
    shop.commit({FILE: f"---\napproved_at: 2020-01-01\n---\n{RULE}"})
    assert rules(shop) == ["lease-ended"]
