"""The person's word on a value that is masked on a guess."""

import pytest

from curator.errors import RefusedError
from curator.findings.open import findings_of
from curator.ingest.refresh import look_up
from curator.review import secrets, verdicts
from curator.review.undo import undo
from curator.text.redaction import MASK
from tests.helpers import current
from tests.made_up import made_up
from tests.sources.kit import Reviewer

PASSWORD = "k4" + made_up(12)
OTHER_PASSWORD = "z9" + made_up(14)[::-1]
LINE = f"The staging password is {PASSWORD}"


def scanned(workspace, text):
    (workspace.repo.root / "CLAUDE.local.md").write_text(text)
    reviewer = Reviewer(workspace)
    reviewer.scan()
    return reviewer.memory("password")


def rules_against(workspace, memory):
    (memory,) = look_up(workspace, [memory.id], audited=True)
    found = findings_of(workspace.store, workspace.view, [memory], workspace.now())[memory.key]
    return [(finding.rule, finding.severity) for finding in found]


def say(workspace, memory, *, is_secret):
    (value,) = secrets.masked_values(workspace, current(workspace, memory))
    return secrets.answer(workspace, memory.key, value, is_secret=is_secret)


def is_stored(workspace, value):
    return any(value.encode() in path.read_bytes() for path in workspace.store.path.parent.glob("*.db*"))


def test_a_guess_is_masked_in_the_store_and_is_only_a_warning(workspace):
    memory = scanned(workspace, f"- {LINE}\n")
    assert memory.content == f"The staging password is {MASK}"
    assert rules_against(workspace, memory) == [("possible-secret", "warning")]
    (value,) = secrets.masked_values(workspace, memory)
    assert value.is_open and PASSWORD not in repr(value)


def test_a_confirmed_value_is_an_error_even_after_its_warning_was_accepted(workspace):
    memory = scanned(workspace, f"- {LINE}\n")
    look_up(workspace, [memory.id], audited=True)
    verdicts.approve(workspace, [memory.key])
    say(workspace, memory, is_secret=True)
    assert rules_against(workspace, memory) == [("secret", "error")]
    assert not is_stored(workspace, PASSWORD)


def test_a_denied_value_is_shown_until_the_answer_is_undone(workspace):
    memory = scanned(workspace, f"- {LINE}\n")
    assert say(workspace, memory, is_secret=False).content == LINE
    assert rules_against(workspace, memory) == []
    assert not undo(workspace).outcome.refused
    assert current(workspace, memory).content == memory.content
    assert rules_against(workspace, memory) == [("possible-secret", "warning")]


def test_changing_no_to_yes_takes_the_value_out_of_the_store_again(workspace):
    memory = scanned(workspace, f"- {LINE}\n")
    say(workspace, memory, is_secret=False)
    assert say(workspace, memory, is_secret=True).content == memory.content
    assert not is_stored(workspace, PASSWORD)


def test_an_answer_does_not_hold_for_the_next_password(workspace):
    say(workspace, scanned(workspace, f"- {LINE}\n"), is_secret=False)
    memory = scanned(workspace, f"- The staging password is {OTHER_PASSWORD}\n")
    assert not is_stored(workspace, OTHER_PASSWORD)
    assert rules_against(workspace, memory) == [("possible-secret", "warning")]


def test_a_new_wording_may_not_write_the_mask_over_a_guess(workspace):
    memory = scanned(workspace, f"- {LINE}\n")
    look_up(workspace, [memory.id], audited=True)
    with pytest.raises(RefusedError, match="masked on a guess"):
        verdicts.supersede(workspace, [memory.key], f"The test password is {MASK}")


@pytest.mark.parametrize(
    "frame",
    [
        "| Host | Password |\n|---|---|\n| db | {} |\n| password server | none |\n",
        "- The staging password:\n  - {}\n",
        "The admin password is:\n\n```\n{}\n```\n",
    ],
)
def test_a_password_in_another_entry_than_its_name_is_not_stored(workspace, frame):
    scanned(workspace, frame.format(PASSWORD))
    assert not is_stored(workspace, PASSWORD)


def test_the_command_asks_which_of_several_values_is_meant(shop, workspace):
    memory = scanned(workspace, f"- {LINE}, and the admin password is {OTHER_PASSWORD}\n")
    assert "--number" in shop.run("secret", memory.id, "no", expect=2).stderr
    shop.run("secret", memory.id, "no", "--number", "2")
    assert current(workspace, memory).content.endswith(f"{MASK}, and the admin password is {OTHER_PASSWORD}")
