"""The manual's page on the wording rules."""

from tests.manual.tables import table
from tests.wording_rules import rules_by_module

INTRODUCTION = """# The wording rules

Each rule recognises one wording, and the code around it decides what follows from that,
so many examples are only a part of a sentence.
The table shows the first example of each kind. The tests try all of them, and fail if any top-level alternative
of a pattern can be deleted. In an example, `¤` stands for a code span and `⏎` for a line break.

The rules are frozen: a miss is not mended with another pattern or listed word. The rules in `curator.text.secrets`
are left out here, since a secret scanner would take their examples for real keys.
"""
HEAD = ["Rule", "What it recognises", "Matches", "Spares"]


def render():
    sections = [INTRODUCTION]
    for module, rules in sorted(rules_by_module().items()):
        if module.startswith("curator.text.secrets."):
            continue
        sections.append(f"## `{module}`\n\n{table(HEAD, map(row, rules))}")
    return "\n".join(sections)


def row(rule):
    return f"`{rule.name}`", rule.purpose, first_example(rule.matches), first_example(rule.spares)


def first_example(examples):
    """Return an example as a code span, so that no markup in it is rendered."""
    text = next(filter(str.strip, examples)).strip().replace("\n", "⏎")
    return f"`` {text} ``" if "`" in text else f"`{text}`"
