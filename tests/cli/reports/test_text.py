"""The text report by cause, and `--explain`."""

import shlex

import pytest

from curator.cli.reports import explanation, text
from curator.errors import CuratorError
from curator.findings.explain import explain
from curator.findings.run import run_audit
from curator.repo.repository import Repository

MOVED = {f"src/job{number}.py": f"def job{number}():\n    return {number}\n" for number in range(15)}
NOTES = """# Shop

- Totals come from `cart_total()` in `cart/sums.py`; check with `make test` and `a + b`.
- Mail is sent from `src/mail.py`.
- Logs go to `logs/app.log`. We removed `old_total()`.
- Be brief.
"""


@pytest.fixture
def causes(shop):
    """One commit moves 15 cited files, and a later one deletes another."""
    lines = "".join(f"- See `{path}`.\n" for path in (*MOVED, "src/mail.py"))
    shop.commit({"AGENTS.md": lines, **MOVED, "src/mail.py": "mail", "src/keep.py": "keep"})
    moved = {path.replace("src", "jobs"): content for path, content in MOVED.items()}
    first = shop.commit({**dict.fromkeys(MOVED), **moved}, "Move the jobs", "2025-02-03T00:00:00Z")
    return first[:8], shop.commit({"src/mail.py": None}, "Drop mail", "2025-03-04T00:00:00Z")[:8]


@pytest.fixture
def explained(shop, capsys):
    files = {
        "src/cart/sums.py": "def cart_total(): ...\n",
        "Makefile": "test:\n\ttrue\n",
        "README.md": "Shop",
    }
    shop.commit({"AGENTS.md": NOTES, **files, "src/mail.py": "mail", "logs/app.log": "log"})
    shop.commit({"src/mail.py": None, "logs/app.log": None}, "Drop mail")

    def explained(place):
        explanation.show(explain(Repository.open(shop.root), None, place))
        return capsys.readouterr().out

    return explained


def test_a_long_report_folds_each_cause_and_gives_its_command(shop, causes, capsys):
    move, deletion = causes
    text.show(run_audit(Repository.open(shop.root), None))
    assert capsys.readouterr().out.splitlines()[2:-2] == [
        f"Since {move} Move the jobs (Dev, 2025-02-03): 15 errors and 0 warnings",
        *(
            f"  AGENTS.md:{n + 1}: error[moved-path] `src/job{n}.py` was moved to `jobs/job{n}.py`"
            for n in range(3)
        ),
        "  and 12 more, in AGENTS.md (12)",
        f"  Fix 15 of these: memcurate audit --cause {move} --fix",
        "",
        f"Since {deletion} Drop mail (Dev, 2025-03-04): 1 error and 0 warnings",
        "  AGENTS.md:16: error[deleted-path] `src/mail.py` was deleted",
        f"  See the change: git show {deletion} -- src/mail.py",
        "",
        "Found 16 errors and 0 warnings.",
        "  List them all: memcurate audit --full",
    ]


def test_the_printed_commands_work_and_keep_the_mode(shop, causes):
    def run(report, label):
        (line,) = [line for line in report.splitlines() if label in line]
        assert "--since HEAD~2" in line.replace("'", "")
        return shop.run(*shlex.split(line.partition(": memcurate ")[2]), expect=None).stdout

    report = shop.run("audit", "--since", "HEAD~2", expect=1).stdout
    assert run(report, "List them all").count("error[") == 16
    assert "Fixed 15 references" in run(report, "Fix 15 of these")
    assert "No finding has the cause" in shop.run("audit", "--cause", causes[0], expect=2).stderr


def test_what_holds_says_what_it_resolved_to(explained):
    said = explained("AGENTS.md:3")
    assert "`cart/sums.py` is read as a path\n  It resolves to src/cart/sums.py.\n  No finding" in said
    assert "`cart_total` is read as a symbol\n  It resolves to src/cart/sums.py." in said
    assert "`test` is read as a task\n  It resolves to Makefile." in said
    assert "`a + b` is read as no claim" in said


def test_a_finding_comes_with_its_change_and_its_tier(explained):
    said = explained("./AGENTS.md:4")
    assert "error[deleted-path]" in said and "Drop mail" in said and "Why it is an error" in said


def test_silence_comes_with_its_reason(explained):
    said = explained("AGENTS.md:5")
    assert "(log-file)" in said and "forbid it, recall it" in said
    assert "names nothing" in explained("AGENTS.md:6")
    assert "Add it to `include`" in explained("README.md:1")


@pytest.mark.parametrize("place", ["AGENTS.md", "AGENTS.md:0", "AGENTS.md:99", "NOTES.md:1", ""])
def test_a_place_that_is_none(explained, place):
    with pytest.raises(CuratorError):
        explained(place)


def test_a_stored_memory_is_explained_by_its_id(shop, explained):
    memory = shop.run("add", "Mail is sent from `src/mail.py`.").stdout.strip()
    said = shop.run("audit", "--explain", memory[:8]).stdout
    assert "warning[deleted-path]" in said and "Nobody has approved the memory." in said


def test_a_memory_that_is_due_is_to_be_approved(shop, printed):
    shop.commit(
        {".memcurate/memories/cents.md": "---\nexpires_at: 2020-01-01\n---\nAmounts are whole cents."}
    )
    assert "memcurate approve cents && memcurate apply" in printed(text)
