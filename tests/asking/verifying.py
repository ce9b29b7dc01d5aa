"""Short ways to answer `verify` jobs as an agent would, and to see what follows."""

from curator.asking.exchange import open_jobs, take_answer
from curator.asking.jobs import Request
from curator.findings.run import run_audit
from curator.model.opinion import Answerer

CLIENT = "def fetch(url):\n    for attempt in range(3):\n        send(url, 'GET')\n"
LOOP = {"path": "net/client.py", "quote": "for attempt in range(3):"}
FILES = {"AGENTS.md": "# Notes\n\n- Requests are tried three times.\n", "net/client.py": CLIENT}
AGENT = Answerer("codex", "large")


def jobs(workspace, *targets, **options):
    return list(open_jobs(workspace, Request("verify", targets, **options)))


def open_texts(workspace, *targets, **options):
    return [one["text"] for job in jobs(workspace, *targets, **options) for one in job.input["statements"]]


def results_for(job_input, verdict="holds", citations=(LOOP,), **fields):
    result = {"verdict": verdict, "reason": "See the loop.", "citations": list(citations), **fields}
    return {"results": [{"id": one["id"], **result} for one in job_input["statements"]]}


def judge(workspace, verdict="holds", *citations, targets=(), **fields):
    """Give every open statement this answer, and return the receipt."""
    (job,) = jobs(workspace, *targets)
    return take_answer(
        workspace, job.id, results_for(job.input, verdict, citations or [LOOP], **fields), AGENT
    )


def agents_warnings(workspace, db=None, **options):
    return [one for one in run_audit(workspace.repo, db, **options).findings if one.said_by]
