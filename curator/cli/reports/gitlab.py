"""The audit's findings as a GitLab Code Quality report."""

from typing import Any

from curator.cli.output import print_json
from curator.cli.reports.messages import message_at
from curator.findings.full import Report
from curator.findings.review_places import PlacedFinding, placed
from curator.model.finding import Concern, Finding, Severity


def show(report: Report) -> None:
    print_json([_issue(one) for one in placed(report)])


def _issue(one: PlacedFinding) -> dict[str, Any]:
    place = one.cause or one.statement or one.fallback
    return {
        "description": message_at(one, place),
        "check_name": one.finding.rule,
        "fingerprint": one.identity,
        "severity": _severity(one.finding),
        "location": {"path": place.path, "lines": {"begin": place.line}},
    }


def _severity(finding: Finding) -> str:
    if finding.severity is Severity.ERROR:
        return "critical" if finding.concern is Concern.RISK else "major"
    return "info" if finding.concern is Concern.NOTICE else "minor"
