"""The audit's findings as GitHub Actions annotations."""

from curator.cli.reports.text import described, summary
from curator.findings.full import Report
from curator.text.display import one_line


def show(report: Report) -> None:
    for finding in report.findings:
        message = finding.message if finding.file else f"Memory {finding.memory}: {finding.message}"
        if finding.broken_by:
            message += f". Since {described(finding.broken_by)}"
        properties = {"title": f"memcurate ({finding.rule})", "file": finding.file, "line": finding.line}
        listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
        print(f"::{finding.severity} {listed}::{_data(message)}")
    print(f"Audited {report.scope}. {summary(report)}")


def _data(text: str) -> str:
    """On one line, so that a memory's text cannot start a workflow command of its own."""
    return one_line(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
