from datetime import datetime

from curator.model.finding import Commit, Concern, Finding, Severity
from curator.model.finding_json import decode_finding, encode_finding

FINDING = Finding(
    rule="moved-path",
    severity=Severity.ERROR,
    concern=Concern.CONFLICT,
    message="Moved",
    file="caf\udce9/AGENTS.md",
    broken_by=Commit("abc", "Split", "Dev", datetime.fromisoformat("2025-02-03T10:00:00+02:00")),
)
IN_FORMAT_1 = (
    '{"rule": "moved-path", "severity": "error", "concern": "conflict", "message": "Moved", '
    '"file": "caf\\udce9/AGENTS.md", "broken_by": ["abc", "Split", "Dev", "2025-02-03T10:00:00+02:00"]}'
)


def test_a_finding_is_stored_as_format_1_stored_it():
    assert encode_finding(FINDING) == IN_FORMAT_1
    assert decode_finding(IN_FORMAT_1) == FINDING
    assert decode_finding(IN_FORMAT_1).is_proven_conflict
