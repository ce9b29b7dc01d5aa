import json
import random

import pytest

from curator.asking.exchange import open_jobs, take_answer
from curator.asking.jobs import Request
from curator.asking.tidy import drafts
from curator.asking.tidy import job as job_module
from curator.config import REPO_SETTINGS
from curator.ingest.outside_changes import open_workspace
from curator.ingest.scan import scan_named
from curator.model.opinion import Answerer
from curator.review import verdicts
from curator.review.cards import card_for
from curator.review.lists import ListKind
from tests.helpers import approved, current, named, propose, texts, write_store
from tests.made_up import made_up
from tests.support import Checkout

KEY = "ghp_" + made_up(36)
ROLLBAR, SENTRY = "Errors are reported to Rollbar.", "Since March, crashes land in Sentry and nowhere else."
ASK, COSTS = "Ask before running live tests.", "The paid suite is started only on request."


def jobs(workspace, *targets, **options):
    return list(open_jobs(workspace, Request("tidy", targets, **options)))


def judged(found):
    return [one["text"] for job in found for one in job.input["memories"] if not one.get("for_comparison")]


def proposal(job, kind, *named_texts, **fields):
    ids = {one["text"]: one["id"] for one in job.input["memories"]}
    return {
        "kind": kind,
        "ids": [ids.get(text, text) for text in named_texts],
        "reason": "I read it.",
        **fields,
    }


def answer(workspace, job, *proposals):
    return take_answer(workspace, job.id, {"proposals": list(proposals)}, Answerer("codex", "model-9"))


def card(workspace, text):
    return card_for(workspace, named(workspace, text).key)


def made_up_rows(size, project="shop"):
    draw = random.Random(size)
    words = ["".join(draw.choices("bdgklmprt", k=3)) + "an" + draw.choice("dkmt") for _ in range(size)]
    return [(f"{project}{number}", " ".join(draw.sample(words, 6)), project) for number in range(size)]


def test_a_contradiction_is_a_link_that_names_the_agent_and_buries_neither(workspace):
    memories = [approved(workspace, text) for text in (ROLLBAR, SENTRY)]
    (job,) = jobs(workspace)
    assert not answer(workspace, job, proposal(job, "contradiction", ROLLBAR, SENTRY)).refused
    assert [current(workspace, memory) for memory in memories] == memories
    shown = card(workspace, ROLLBAR)
    assert (shown.rival.memory.content, shown.rival.why) == (SENTRY, "codex (model-9) says: I read it.")
    assert shown.findings[0].said_by.startswith("codex (model-9) at ")
    assert (texts(workspace), jobs(workspace)) == ([ROLLBAR, SENTRY], [])
    verdicts.approve(workspace, [memory.key for memory in memories])
    assert texts(workspace) == []


def test_a_duplicate_is_queued_beside_its_twin_and_never_shares_a_verdict(workspace):
    first, second = (approved(workspace, text) for text in (ASK, COSTS))
    (job,) = jobs(workspace)
    answer(workspace, job, proposal(job, "duplicate", ASK, COSTS))
    assert texts(workspace) == [COSTS] and set(texts(workspace, ListKind.ACTIVE, "is:duplicate")) == {
        ASK,
        COSTS,
    }
    shown = card(workspace, COSTS)
    assert (shown.rival.memory.key, shown.rival.relation, shown.memory.cluster) == (
        first.key,
        "duplicate",
        None,
    )
    verdicts.supersede_by(workspace, [first.key], second.key)
    assert texts(workspace) == []


@pytest.mark.parametrize("settings", ["", 'contradiction = "error"'])
def test_entries_of_files_are_reported_and_no_answer_fails_a_strict_audit(workspace, shop, settings):
    lines = (ROLLBAR, SENTRY, ASK, COSTS, "Step three is done.")
    shop.commit({"AGENTS.md": "# Notes\n\n" + "".join(f"- {line}\n" for line in lines)})
    (job,) = jobs(workspace)
    assert job.input["memories"][0].items() >= {"file": "AGENTS.md", "heading": "Notes"}.items()
    pairs = proposal(job, "contradiction", ROLLBAR, SENTRY), proposal(job, "duplicate", ASK, COSTS)
    answer(workspace, job, *pairs, proposal(job, "leftover", lines[-1]))
    shop.write({REPO_SETTINGS: '[audit.rules]\nparaphrase = "warning"\n' + settings})
    findings = shop.json("audit", "--strict", "--format", "json")["findings"]
    assert sorted((one["line"], one["rule"]) for one in findings) == [
        *((3, "contradiction"), (4, "contradiction"), (6, "paraphrase"), (7, "leftover"))
    ]


def test_opposites_leave_the_cluster_that_the_rules_gave_them(workspace):
    pair = "Tests live in the `tests/` directory.", "All tests live in `tests/`."
    for text in pair:
        propose(workspace, text)
    (job,) = jobs(workspace)
    assert named(workspace, pair[0]).cluster == named(workspace, pair[1]).cluster is not None
    answer(workspace, job, proposal(job, "contradiction", *pair), proposal(job, "duplicate", *pair))
    assert named(workspace, pair[0]).cluster != named(workspace, pair[1]).cluster
    assert [one.relation for one in card(workspace, pair[0]).related] == ["contradiction"]


@pytest.mark.parametrize("kind", ["leftover", "planted", "rewrite"])
def test_another_proposal_is_a_warning_with_its_rewrite(workspace, kind):
    memory = approved(workspace, SENTRY)
    (job,) = jobs(workspace)
    answer(workspace, job, proposal(job, kind, SENTRY, text="Crashes go to Sentry.", reason=f"See {KEY}"))
    (finding,) = card(workspace, SENTRY).findings
    assert (finding.rule, finding.severity, finding.rewrite) == (kind, "warning", "Crashes go to Sentry.")
    assert KEY not in finding.message and current(workspace, memory) == memory


@pytest.mark.parametrize(
    ("kind", "named_texts", "fields", "reason"),
    [
        ("duplicate", [ROLLBAR, ROLLBAR], {}, "takes two"),
        ("duplicate", [ROLLBAR, "ffffffff"], {}, "has no memory"),
        ("contradiction", [ROLLBAR, SENTRY, ASK], {}, "between two"),
        ("rewrite", [ROLLBAR, SENTRY], {"text": "Short."}, "one memory"),
        ("rewrite", [ROLLBAR], {"text": f"Use {KEY}"}, "secret"),
        ("leftover", [ROLLBAR], {"reason": " "}, "no reason"),
    ],
)
def test_what_fails_its_check_stays_open_and_the_rest_is_taken(workspace, kind, named_texts, fields, reason):
    for text in ROLLBAR, SENTRY, ASK, COSTS:
        approved(workspace, text)
    (job,) = jobs(workspace)
    receipt = answer(
        workspace, job, proposal(job, kind, *named_texts, **fields), proposal(job, "leftover", COSTS)
    )
    assert [reason in refusal.reason for refusal in receipt.refused] == [True]
    assert (set(judged(jobs(workspace))), texts(workspace)) == (set(named_texts) - {"ffffffff"}, [COSTS])


def test_a_memory_that_has_changed_or_was_cut_short_takes_no_proposal(workspace):
    old, long = approved(workspace, ROLLBAR), approved(workspace, "A long story. " * 2000)
    (job,) = jobs(workspace)
    verdicts.supersede(workspace, [old.key], SENTRY)
    proposals = proposal(job, "leftover", ROLLBAR), proposal(job, "rewrite", long.id, text="A story.")
    changed, cut = answer(workspace, job, *proposals).refused
    assert "has changed" in changed.reason and "Only the start" in cut.reason


def test_a_new_or_named_memory_is_compared_with_the_others(workspace):
    first = approved(workspace, ROLLBAR)
    approved(workspace, ASK)
    (job,) = jobs(workspace, first.id)
    assert (judged([job]), len(job.input["memories"])) == ([ROLLBAR], 2)
    answer(workspace, job)
    propose(workspace, SENTRY)
    (job,) = jobs(workspace)
    assert judged([job]) == [ASK, SENTRY]
    assert not answer(workspace, job, proposal(job, "contradiction", ROLLBAR, SENTRY)).refused


def test_other_projects_are_sent_only_on_request_and_keep_their_own_answers(workspace, home):
    blog = Checkout(home / "blog")
    blog.commit({"AGENTS.md": f"- {ASK}\n- {COSTS}\n- {SENTRY}\n"})
    propose(workspace, ROLLBAR)
    with open_workspace(blog.root) as other:
        assert len(judged(jobs(other))) == 3
        assert [one["text"] for one in jobs(workspace)[0].input["memories"]] == [ROLLBAR]
        (job,) = jobs(workspace, all_projects=True)
        assert [one["project"] for one in job.input["memories"]] == ["shop", "blog", "blog", "blog"]
        (refusal,) = answer(workspace, job, proposal(job, "contradiction", ROLLBAR, SENTRY)).refused
        assert "different projects" in refusal.reason
        answer(workspace, job, proposal(job, "duplicate", ASK, COSTS), proposal(job, "leftover", SENTRY))
        assert (set(texts(other)), jobs(other)) == ({COSTS, SENTRY}, [])


def test_a_large_project_costs_in_step_with_its_size_and_related_memories_meet(workspace, home, monkeypatch):
    for module in drafts, job_module:
        monkeypatch.setattr(module, "MEMORIES_IN_A_JOB", 20)
    pair = "Install packages with npm.", "Dependencies come from pnpm, and nothing else."
    sent_for_each = []
    for project, size in ("small", 100), ("large", 400):
        rows = [
            ("a" + project, pair[0], project),
            *made_up_rows(size, project),
            ("b" + project, pair[1], project),
        ]
        scan_named(workspace, [str(write_store(home / f"{project}.db", rows))], {})
        found = jobs(workspace, f"project:{project}", all_projects=True)
        assert sorted(judged(found)) == sorted(row[1] for row in rows)
        assert any(all(text in json.dumps(job.input) for text in pair) for job in found)
        sent_for_each.append(sum(len(job.input["memories"]) for job in found) / size)
    assert sent_for_each[1] < min(sent_for_each[0] * 1.4, 6)
