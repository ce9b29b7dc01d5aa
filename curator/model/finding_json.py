"""Stores a finding as JSON and reads it back. The hook does not import this, since msgspec is slow to load."""

import json

import msgspec

from curator.model.finding import Finding


def encode_finding(finding: Finding) -> str:
    fields = msgspec.to_builtins(finding)
    # Stores of format 1 hold the commit as a list, and leave out what is not set.
    if finding.broken_by:
        fields["broken_by"] = list(fields["broken_by"].values())
    # The standard library writes the text, since msgspec refuses a file name that is not valid UTF-8.
    return json.dumps({name: value for name, value in fields.items() if value not in (None, ())})


def decode_finding(text: str) -> Finding:
    fields = json.loads(text)
    if "broken_by" in fields:
        fields["broken_by"] = dict(zip(("id", "subject", "author", "date"), fields["broken_by"], strict=True))
    return msgspec.convert(fields, Finding)
