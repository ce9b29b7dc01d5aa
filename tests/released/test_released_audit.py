"""These run in their own process, since importing an old name adapts the audit's classes."""

import subprocess
import sys

PROGRAM = """
from pathlib import Path
from curator.audit.cache import Cache
from curator.audit.checks import CHECKS, tasks
from curator.audit.claims import Claim, Form, Origin, Stance
from curator.audit.evidence.past import Past
from curator.audit.extraction import Citation, in_file, trigger
from curator.audit.judging import Judge, Subject, origin_of
from curator.repo.repository import Repository
from curator.repo.snapshot import WorkTree

repo = Repository.open(Path.cwd())
cache = Cache(repo)
judge = Judge(past=Past(now=WorkTree(repo), head=repo.head(), cache=cache), cache=cache)
assert "Makefile" in judge.scene.now.files and cache.shelf("unused") == {}

claim = Claim("seed", "seed", "seed", 0, Form.SPAN, Stance.STATES, detail="make ")
problem = tasks.judge(claim, origin=Origin(), scene=judge.scene)
assert (problem.rule, problem.loss.path) == ("removed-task", "Makefile")
assert CHECKS["tasks"].judge(claim._replace(name="a/b"), Origin(), judge.scene) is None

(read,) = (one for one in in_file("AGENTS.md", "Run `make seed`.") if one.check == "tasks")
assert isinstance(read.claim, Claim) and read.claim.detail == "make "
assert trigger(citation=read) == "tasks seed"
subject = Subject("Run it.", citations=[Citation("tasks", claim)], origin=origin_of("AGENTS.md"), file="AGENTS.md")
print(*(finding.rule for finding in judge.findings(subject=subject)))
"""


def test_a_program_written_for_the_release_still_judges_claims(shop):
    shop.commit({"Makefile": "seed:\n\ttrue\nlint:\n", "AGENTS.md": "Run `make seed`.\n"})
    shop.commit({"Makefile": "lint:\n"})
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=shop.root, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "removed-task\n")


def test_using_a_released_name_changes_no_result_of_the_audit(shop):
    shop.commit({"logs/app.log": "a", "AGENTS.md": "See `logs/app.log`.\n"})
    shop.commit({"logs/app.log": None})
    program = """
from pathlib import Path
from curator.audit.claims import Loss
from curator.config import Settings
from curator.findings.full import audit_everything
from curator.repo.repository import Repository

report = audit_everything(Repository.open(Path.cwd()), Settings(), None)
print(report.findings, *(one.suppression.name for one in report.dropped))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=shop.root, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "[] log-file\n")
