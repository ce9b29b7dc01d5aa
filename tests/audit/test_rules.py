"""One loop tries the examples of every rule and every suppression of the audit, in real repositories."""

import re

import pytest

from curator.audit.rules import Example
from curator.findings.levels import PEDANTIC
from curator.findings.rules import AUDIT_RULES
from tests.audit.examples import all_suppressions, audit_example
from tests.support import PROJECT

each_rule = pytest.mark.parametrize("rule", AUDIT_RULES, ids=lambda rule: rule.name)


@each_rule
def test_a_rule_reports_its_example(shop, rule):
    findings = audit_example(shop, rule.reports, pedantic=rule.name in PEDANTIC).findings
    assert [finding.rule for finding in findings] == [rule.name]
    assert findings[0].severity >= rule.at_most  # An error sorts before a warning.


@each_rule
def test_a_rule_spares_its_other_example(shop, rule):
    example = rule.reports._replace(text=rule.spares) if isinstance(rule.spares, str) else rule.spares
    assert audit_example(shop, example, pedantic=rule.name in PEDANTIC).findings == []


@pytest.mark.parametrize("suppression", all_suppressions(), ids=lambda one: one.name)
def test_a_suppression_is_recorded_for_its_example(shop, suppression):
    report = audit_example(shop, suppression.example)
    assert suppression.name in [one.suppression.name for one in report.dropped]


def test_what_was_dropped_is_found_by_file_and_line(shop):
    files = {"logs/app.log": "a", "src/a.py": "b"}
    report = audit_example(
        shop, Example("- See `src/a.py`.\n- See `logs/app.log`.", files, dict.fromkeys(files))
    )
    assert [finding.line for finding in report.findings] == [1]
    assert report.dropped_at("AGENTS.md", 1) == []
    assert [(one.suppression.name, one.ref) for one in report.dropped_at("AGENTS.md", 2)] == [
        ("log-file", "logs/app.log")
    ]


def test_every_rule_that_a_check_reports_is_declared_once():
    sources = "".join(path.read_text("utf-8") for path in (PROJECT / "curator/audit").rglob("*.py"))
    names = [one.name for one in (*AUDIT_RULES, *all_suppressions())]
    assert set(re.findall(r'Problem\(\s*"([a-z-]+)"', sources)) <= set(names)
    assert len(names) == len(set(names))
