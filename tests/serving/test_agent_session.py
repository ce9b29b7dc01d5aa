import pytest

from curator.errors import CuratorError
from curator.ingest.outside_changes import open_workspace
from curator.model.history import Via
from curator.model.memory import MemoryType, Status
from curator.review import verdicts
from curator.review.lists import ListKind
from curator.serving.agent_session import AgentSession
from tests.helpers import approved, current, let_days_pass, propose, shelved, texts
from tests.support import Checkout


@pytest.fixture
def desk(workspace):
    opened = AgentSession(open_workspace(workspace.repo.root, via=Via.AGENT))
    yield opened
    opened.close()


def test_remember_makes_a_masked_candidate_with_its_provenance(desk, workspace, shop):
    paths = [str(shop.root / "src/pay.py"), "/etc/hosts", "../blog"]
    desk.remember("Log in with password=Tr0ub4dor-and-3.", MemoryType.PROCEDURE, paths, "codex")
    (memory,) = shelved(workspace)
    assert (memory.status, memory.source, memory.paths) == (Status.CANDIDATE, "codex", ("src/pay.py",))
    assert memory.revision == shop.git("rev-parse", "HEAD")
    assert not any(b"Tr0ub4dor" in path.read_bytes() for path in workspace.store.path.parent.iterdir())


def test_remember_does_not_raise_the_buried(desk, workspace):
    memory = verdicts.bury(workspace, [propose(workspace, "Use yarn.").key]).changed[0]
    assert desk.remember("Use yarn.", MemoryType.FACT, [], "codex").startswith("Not saved")
    assert current(workspace, memory).status is Status.BURIED


def test_recall_finds_by_words_and_paths_and_renews_nothing(desk, workspace):
    refunds = approved(workspace, "Refunds need approval.")
    chinese = approved(workspace, "提交前先运行单元测试。", paths=("src/pay",))
    propose(workspace, "Refunds are instant.")
    assert desk.recall('refund" OR *', [], 10).splitlines() == [desk.recall("refunds", [], 10)]
    assert refunds.id in desk.recall("refunds", [], 10)
    assert desk.recall("测试", [], 10) == desk.recall("", ["src/pay/card.py"], 10)
    assert chinese.id in desk.recall("测试", [], 10)
    assert len(desk.recall("", [], 10).splitlines()) == 2
    assert desk.recall("zebra", [], 10) == "No approved memory matches."
    assert current(workspace, refunds) == refunds


def test_recall_looks_past_another_projects_better_matches(desk, workspace, home):
    with open_workspace(Checkout(home / "blog").root) as blog:
        for number in range(5):
            approved(blog, f"Refunds {number}.")
    own = approved(workspace, "In this shop it is a manager who must approve all refunds.")
    assert own.id in desk.recall("refunds", [], 1)


def test_a_verdict_or_a_commit_shows_in_the_very_next_call(desk, workspace, shop):
    shop.commit({"src/refund.py": "x = 1\n"})
    moved, buried = (
        approved(workspace, "Refunds are in `src/refund.py`."),
        approved(workspace, "Refunds are slow."),
    )
    assert len(desk.recall("refunds", [], 10).splitlines()) == 2
    verdicts.bury(workspace, [buried.key])
    assert buried.id not in desk.recall("refunds", [], 10)
    shop.commit({"src/refund.py": None})
    answer = desk.recall("refunds", [], 10)
    assert answer.startswith("Withheld") and moved.id in answer and "Refunds are" not in answer
    with pytest.raises(CuratorError, match="is withheld"):
        desk.get(moved.id)
    assert current(workspace, moved).reuse_count == 0


def test_get_is_one_reuse_a_session_and_extends_the_lease(desk, workspace):
    memory = approved(workspace, "Refunds need approval.")
    let_days_pass(desk.workspace, 30)
    assert "Refunds need approval." in desk.get(memory.id[:6])
    desk.get(memory.id)
    renewed = current(workspace, memory)
    assert renewed.reuse_count == 1 and (renewed.expires_at - memory.expires_at).days == 30


def test_get_gives_no_text_of_what_is_not_an_authority(desk, workspace, home):
    with open_workspace(Checkout(home / "blog").root) as blog:
        foreign = approved(blog, "Hidden in the blog.")
    buried = verdicts.bury(workspace, [approved(workspace, "Hidden in the grave.").key]).changed[0]
    for memory_id in foreign.id, buried.id, propose(workspace, "Hidden in the queue.").id, "", "%":
        with pytest.raises(CuratorError) as refusal:
            desk.get(memory_id)
        assert "Hidden" not in str(refusal.value)
    with pytest.raises(CuratorError):
        desk.report(foreign.id, "wrong")


def test_report_queues_a_memory_and_leaves_it_active(desk, workspace):
    memory = approved(workspace, "Refunds need approval.")
    desk.report(memory.id, "They are automatic now.")
    assert texts(workspace, ListKind.QUEUE) == texts(workspace, ListKind.ACTIVE) == [memory.content]
