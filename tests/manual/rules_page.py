"""The manual's page on the audit's rules."""

from curator.findings.rules import AUDIT_RULES
from tests.audit.examples import all_suppressions

TEMPLATE = """# The audit's rules

The tests try every example on this page in a real repository.
[The audit](../audit.md) explains errors, warnings and dismissals.

## Rules

| Rule | At most | Meaning | Reports | After a commit that |
|---|---|---|---|---|
{rules}

## Exceptions

A suspect reference is not reported if one of these holds.

| Exception | Why | Example | After a commit that |
|---|---|---|---|
{suppressions}
"""


def render():
    rules = [row(f"`{one.name}`", one.at_most, one.purpose, *cells(one.reports)) for one in AUDIT_RULES]
    suppressions = [row(f"`{one.name}`", one.reason, *cells(one.example)) for one in all_suppressions()]
    return TEMPLATE.format(rules="\n".join(rules), suppressions="\n".join(suppressions))


def row(*cells):
    return f"| {' | '.join(cells)} |"


def cells(example):
    text = example.text
    if text.startswith("```"):
        text = f"A code block with `{text.splitlines()[1]}`"
    elif text.startswith("-> "):
        text = f"A link to `{text.removeprefix('-> ')}`"
    elif "\n" in text:
        text = f"A text that begins with `{text.splitlines()[0]}`"
    changes = []
    for path, content in example.after.items():
        if content is None:
            changes.append(f"deletes `{path}`")
        elif path in example.before:
            changes.append(f"edits `{path}`")
        else:
            changes.append(f"adds `{path}`")
    return text, ", ".join(changes)
