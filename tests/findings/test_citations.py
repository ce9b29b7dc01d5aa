import pytest

from curator.config import CITATIONS_FILE
from curator.findings.run import run_audit
from curator.ingest.outside_changes import open_workspace
from curator.review.cards import card_for
from curator.sharing.citations import share_citations
from curator.sharing.share import share
from tests.asking.verifying import CLIENT, FILES, LOOP, agents_warnings, judge, open_texts
from tests.helpers import approved, named

CHANGED = {"net/client.py": CLIENT.replace("3", "1")}
MOVED = {"net/client.py": None, "web/http.py": CLIENT}


@pytest.fixture(autouse=True)
def files(shop):
    shop.commit(FILES)


def warned_of(workspace, shop, change, db=None):
    """Stage a change, see that the hook and the full audit agree, and take it back."""
    shop.write(change)
    shop.git("add", "--all")
    staged, full = (agents_warnings(workspace, db, staged=is_staged) for is_staged in (True, False))
    shop.git("reset", "--hard")
    assert [(one.rule, one.memory) for one in staged] == [(one.rule, one.memory) for one in full]
    return [one.rule for one in staged] == ["evidence-changed"]


def test_a_quote_is_watched_through_moves_and_reformatting(workspace, shop):
    judge(workspace, "holds", LOOP, {**LOOP, "quote": "send(url, 'GET')"})
    formatted = 'def fetch(url):\r\n\tfor attempt in range( 3 ):\r\n\t\tsend(\r\n url,\r\n "GET",\r\n)\r\n'
    reworded = {**CHANGED, "AGENTS.md": "# Notes\n\n- Requests are tried once.\n"}
    for harmless in {"net/client.py": formatted}, MOVED, reworded:
        assert not warned_of(workspace, shop, harmless)
    for old, new in ("3", "30"), ("'GET'", "'GET', 5"), ("    send", "    # send"):
        assert warned_of(workspace, shop, {"net/client.py": CLIENT.replace(old, new)})
    assert warned_of(workspace, shop, {"net/client.py": None})
    shop.commit(MOVED)
    assert warned_of(workspace, shop, {"web/http.py": CLIENT.replace("3", "1")})


def test_a_copy_elsewhere_does_not_hide_a_change_even_if_its_words_are_common(workspace, shop):
    shop.commit({f"lib/m{number}.py": CLIENT for number in range(25)})
    judge(workspace)
    assert not warned_of(workspace, shop, {"lib/m1.py": None})
    shop.commit({"net/client.py": None, "web/client.py": CLIENT})
    assert warned_of(workspace, shop, {"web/client.py": CLIENT.replace("3", "1")})


def test_counts_and_absences_break_by_addition(workspace, shop):
    judge(workspace, "holds", {"absent": "redis", "in": "**/*.py"}, {"count": 1, "in": "net/*.py"})
    assert not warned_of(workspace, shop, {"docs/plan.md": "redis", "net/deep/a.py": "", **CHANGED})
    assert warned_of(workspace, shop, {"cache.py": "import redis\n"})
    assert warned_of(workspace, shop, {"net/server.py": ""})


def test_the_warning_names_its_commit_and_later_commits_are_not_warned_again(workspace, shop):
    memory = approved(workspace, "Fetching is retried.")
    judge(workspace, targets=[memory.id])
    base, breaking = shop.git("rev-parse", "HEAD"), shop.commit(CHANGED)
    shop.write({"net/client.py": CLIENT.replace("3", "2")})
    shop.git("add", "--all")
    assert not agents_warnings(workspace, staged=True)
    assert [one.broken_by.id for one in agents_warnings(workspace)] == [breaking]
    assert [one.memory for one in agents_warnings(workspace, since=base)] == [memory.id]
    assert open_texts(workspace, memory.id) == [memory.content]


def test_a_dispute_lapses_with_the_code_that_it_quotes(workspace, shop):
    judge(workspace, "false")
    shop.commit(CHANGED)
    assert not agents_warnings(workspace) and open_texts(workspace)


def test_committed_citations_serve_ci_and_a_teammate_but_leave_personal_memories_out(workspace, shop, home):
    approved(workspace, "My own note on fetching.")
    share(workspace, [approved(workspace, "Fetching is retried.").key])
    judge(workspace)
    assert share_citations(workspace) == 2
    base = shop.commit()
    with open_workspace(shop.root, home / "teammate.db") as teammate:
        assert open_texts(teammate) == []
        assert card_for(teammate, named(teammate, "Requests are tried three times.").key).opinion.citations
    shop.commit(CHANGED)
    assert len(agents_warnings(workspace, home / "none.db", since=base)) == 2
    shop.write({"AGENTS.md": "- Be brief.\n"})
    assert share_citations(workspace) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_committed_file_with_a_merge_conflict_is_still_used(workspace, shop, home, encoding):
    judge(workspace)
    share_citations(workspace)
    line = (shop.root / CITATIONS_FILE).read_text().strip()
    shop.commit({CITATIONS_FILE: f'{line}\r\n=======\r\n{{"watch": [], "memory": 1}}\r\n'.encode(encoding)})
    assert warned_of(workspace, shop, CHANGED, home / "none.db")
    assert "Line 2 and 1 more" in run_audit(workspace.repo, home / "none.db").notes[0]


def test_the_hook_imports_no_model_and_no_http_library(workspace, shop):
    judge(workspace)
    share_citations(workspace)
    shop.write(CHANGED)
    shop.git("add", "--all")
    done = shop.run("audit", "--staged", "--strict", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "evidence-changed" in done.stdout and "curator.findings.opinions.watch" in imported
    unwanted = {
        "curator.asking",
        "curator.inference",
        "openai",
        "httpx",
        "http.client",
        "urllib3",
        "onnxruntime",
    }
    assert not imported & unwanted
