"""The audit's findings as SARIF 2.1.0, for code scanning."""

from typing import Any
from urllib.parse import quote

from curator import __version__
from curator.cli.output import print_json
from curator.cli.reports.messages import message_at
from curator.findings.full import Report
from curator.findings.review_places import PlacedFinding, ReviewPlace, placed
from curator.findings.rules import RULES

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# SARIF reads braces as placeholders and brackets as links.
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})


def show(report: Report) -> None:
    names = sorted({finding.rule for finding in report.findings})
    rules = [{"id": name, "shortDescription": {"text": RULES.get(name, name)}} for name in names]
    notifications = [{"level": "warning", "message": {"text": note}} for note in report.notes]
    run = {
        "tool": {"driver": {"name": "memcurate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(one, names.index(one.finding.rule)) for one in placed(report)],
    }
    print_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(one: PlacedFinding, rule_index: int) -> dict[str, Any]:
    # An alert outlives the change, so it stands on the statement. GitHub refuses an upload if one has no file.
    place = one.statement or one.cause or one.fallback
    result = {
        "ruleId": one.finding.rule,
        "ruleIndex": rule_index,
        "level": one.finding.severity,
        "message": {"text": message_at(one, place).translate(_ESCAPES)},
        "locations": [_location(place)],
        # GitHub reads only the first of these.
        "partialFingerprints": {"primaryLocationLineHash": one.identity, "memcurate/v1": one.identity},
        "properties": one.finding.as_json(),
    }
    if one.cause and one.cause != place:
        result["relatedLocations"] = [_location(one.cause) | {"message": {"text": "The change that did it"}}]
    return result


def _location(place: ReviewPlace) -> dict[str, Any]:
    artifact = {"uri": quote(place.path, errors="surrogateescape")}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": place.line}}}
