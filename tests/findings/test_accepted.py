"""The audit, the queue's query and its rows agree on which warnings an approval settles."""

from curator.findings.stored import StoredMemories
from curator.review import verdicts
from curator.review.lists import rows_for
from tests.helpers import approved, let_days_pass, texts


def open_rules(workspace, memory):
    """Return what the audit and the queue's row have against the memory, and whether it is queued."""
    is_queued = memory.content in texts(workspace)
    audited = StoredMemories(workspace.store, workspace.view).standing_findings(workspace.settings)
    row = rows_for(workspace, [memory.key], {})[memory.key]
    return (
        [one.rule for one in audited if one.memory == memory.id],
        [one.rule for one in row.findings],
        is_queued,
    )


def test_a_lease_that_ends_again_is_reported_again(workspace):
    let_days_pass(workspace, -3000)
    memory = approved(workspace, "The blog is static.")
    for _ in range(2):
        let_days_pass(workspace, 1000)
        assert open_rules(workspace, memory) == (["lease-ended"], ["lease-ended"], True)
        verdicts.approve(workspace, [memory.key])


def test_a_second_report_is_reported_again(workspace):
    memory = approved(workspace, "The blog is static.")
    for _ in range(2):
        verdicts.report(workspace, memory.key, "It has comments now.")
        assert open_rules(workspace, memory) == (["reported"], ["reported"], True)
        verdicts.approve(workspace, [memory.key])
        assert open_rules(workspace, memory) == ([], [], False)


def test_an_accepted_contradiction_stays_settled(workspace):
    memory = approved(workspace, "Always squash commits before merging.")
    approved(workspace, "Never squash commits before merging.")
    assert open_rules(workspace, memory) == (["contradiction"], ["contradiction"], True)
    verdicts.approve(workspace, [memory.key])
    assert open_rules(workspace, memory) == ([], [], False)
