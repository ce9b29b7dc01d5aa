import pytest

from curator.config import REPO_SETTINGS
from curator.errors import SettingsError
from curator.findings.levels import fails
from curator.findings.run import run_audit
from curator.model.finding import Concern, Finding, Severity
from curator.repo.repository import Repository
from tests.audit.support import after_change, brief, full

FILES = {"lib/mail.py": "mail = 1\n"}


def levels(*lines):
    return {REPO_SETTINGS: "\n".join(["[audit.rules]", *lines])}


@pytest.mark.parametrize(
    ("ref", "level", "expected"),
    [("mail.py", "error", ["error"]), ("lib/mail.py", "warning", ["warning"]), ("lib/mail.py", "off", [])],
)
def test_a_repository_chooses_the_level_of_a_rule(shop, ref, level, expected):
    before = FILES | levels(f'deleted-path = "{level}"')
    findings = after_change(shop, f"See `{ref}`.", before, dict.fromkeys(FILES))
    assert [finding.severity for finding in findings] == expected


def test_a_pedantic_rule_runs_when_it_is_asked_for(shop):
    shop.commit({"AGENTS.md": "See `send_all` in `lib/mail.py`.", **FILES})
    assert full(shop) == []
    expected = ["warning missing-symbol send_all"]
    assert brief(run_audit(Repository.open(shop.root), None, pedantic=True).findings) == expected
    shop.write(levels('missing-symbol = "warning"'))
    assert brief(full(shop)) == expected


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('moved-paths = "off"', "Did you mean `moved-path`"),
        ('moved-path = "fatal"', "'fatal'"),
        ('disputed = "error"', "an agent's word"),
    ],
)
def test_a_level_that_cannot_be_set(shop, line, complaint):
    shop.commit(levels(line))
    with pytest.raises(SettingsError, match=complaint):
        full(shop)


@pytest.mark.parametrize(("rule", "expected"), [("missing-path", True), ("disputed", False)])
def test_strict_ignores_what_rests_on_an_agents_word(rule, expected):
    finding = Finding(rule=rule, severity=Severity.WARNING, concern=Concern.CONFLICT, message="")
    assert fails(finding, strict=True) is expected
