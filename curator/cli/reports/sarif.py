"""The audit's findings as SARIF 2.1.0, for code scanning."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from curator import __version__
from curator.cli.output import print_json
from curator.cli.reports.text import described
from curator.findings.full import Report
from curator.findings.rules import RULES
from curator.model.finding import Finding
from curator.model.memory import text_hash

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def show(report: Report) -> None:
    names = sorted({finding.rule for finding in report.findings})
    rules = [{"id": name, "shortDescription": {"text": RULES.get(name, name)}} for name in names]
    notifications = [{"level": "warning", "message": {"text": note}} for note in report.notes]
    run = {
        "tool": {"driver": {"name": "memcurate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, names.index(finding.rule)) for finding in report.findings],
    }
    print_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    cause = f". Since {described(finding.broken_by)}" if finding.broken_by else ""
    # SARIF reads braces as placeholders and brackets as links.
    text = (finding.message + cause).translate(
        {ord("{"): "{{", ord("}"): "}}", ord("["): r"\[", ord("]"): r"\]"}
    )
    identity = text_hash(f"{finding.file} {finding.memory} {finding.signature}")
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [_location(finding)],
        "partialFingerprints": {"memcurate/v1": identity},
        "properties": finding.as_json(),
    }


def _location(finding: Finding) -> dict[str, Any]:
    if finding.file is None:
        return {"logicalLocations": [{"name": finding.memory or "store", "kind": "resource"}]}
    path = Path(finding.file)
    uri = path.as_uri() if path.is_absolute() else quote(finding.file, errors="surrogateescape")
    region = {"region": {"startLine": finding.line}} if finding.line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}
