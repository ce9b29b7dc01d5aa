import pytest

from curator.review import verdicts
from tests.helpers import approved, propose


def test_only_active_memories_are_indexed(workspace):
    kept = approved(workspace, "Tokens are checked in src/auth/session.py.")
    gone = approved(workspace, "Cookies are set in src/auth/session.py.")
    propose(workspace, "Logins are counted in src/auth/session.py.")
    verdicts.bury(workspace, [gone.key])
    assert workspace.store.search.mentioning(["session.py", "other.py"]) == {kept.key}


def test_a_chinese_word_is_found_inside_a_sentence(workspace):
    memory = approved(workspace, "提交之前先跑单元测试。")
    approved(workspace, "日志只保留七天。")
    assert list(workspace.store.search.best_matches(workspace.view, "测试", 5)) == [memory.key]


@pytest.mark.parametrize("text", ['"', "foo-bar", "a AND", "NEAR(", "*", "", "body: x", "^", "\0"])
def test_nothing_is_full_text_syntax(workspace, text):
    approved(workspace, "Refunds need two approvals.")
    assert workspace.store.search.best_matches(workspace.view, text, 5) == {}
    assert workspace.store.search.mentioning([text]) == set()
