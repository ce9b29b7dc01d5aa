"""The audit's findings as JSON."""

from curator.cli.output import print_json
from curator.findings.full import Report


def show(report: Report) -> None:
    findings = [finding.as_json() for finding in report.findings]
    print_json(
        {"scope": report.scope, "findings": findings, "fixed": len(report.fixed), "notes": report.notes}
    )
