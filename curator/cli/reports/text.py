"""The audit's findings for a person: grouped by the commit that caused them, then what to do next."""

import shlex
import unicodedata
from collections import defaultdict

from curator.cli.output import paint, say
from curator.findings.full import Report
from curator.model.finding import AgentRule, Commit, Finding, Severity
from curator.text.display import count, one_line

_REWRITE_LENGTH = 300
_MOST_SHOWN = 200
"""Of stored memories, which may have thousands of findings. Those of files are all shown."""


def show(report: Report) -> None:
    fixed = f" Fixed {count(len(report.fixed), 'reference')}." if report.fixed else ""
    if not report.findings:
        say(f"Audited {_scope(report)}: nothing {'more' if fixed else 'is'} wrong.{fixed}")
        return
    say(f"Audited {_scope(report)}.")
    stored = sorted((one for one in report.findings if one.file is None), key=lambda one: one.severity)
    shown = [finding for finding in report.findings if finding.file] + stored[:_MOST_SHOWN]
    for heading, findings in _groups(shown, report):
        say()
        say(paint(heading, bold=True))
        for finding in findings:
            _show_finding(finding, None if finding.file else report.sources.get(finding.memory or ""))
    say()
    if hidden := len(stored[_MOST_SHOWN:]):
        say(f"{hidden:,} more are not shown: see them in `memcurate`, or with --format json.")
    say(paint(summary(report) + fixed, bold=True))
    _show_next_steps(report)


def summary(report: Report) -> str:
    errors = sum(finding.severity is Severity.ERROR for finding in report.findings)
    return f"Found {count(errors, 'error')} and {count(len(report.findings) - errors, 'warning')}."


def described(commit: Commit) -> str:
    return (
        f"{commit.short} {one_line(commit.subject, 100)} ({one_line(commit.author)}, {commit.date:%Y-%m-%d})"
    )


def _scope(report: Report) -> str:
    memories = f", {count(report.memories, 'memory')}" if report.memories else ""
    return f"{report.scope} ({count(report.files, 'instruction file')}{memories})"


def _groups(findings: list[Finding], report: Report) -> list[tuple[str, list[Finding]]]:
    """The uncommitted change first, then commits from the newest, then what no commit caused."""
    groups: dict[tuple[int, float, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if commit := finding.broken_by:
            groups[1, -commit.date.timestamp(), f"Since {described(commit)}"].append(finding)
        elif finding.changed_path:
            groups[0, 0, "With this commit" if report.is_staged else "With uncommitted changes"].append(
                finding
            )
        else:
            groups[2, 0, "Not traced to a commit"].append(finding)
    return [(key[2], groups[key]) for key in sorted(groups)]


def _show_finding(finding: Finding, source: str | None) -> None:
    colour = "red" if finding.severity is Severity.ERROR else "yellow"
    label = paint(f"{finding.severity}[{finding.rule}]", colour, bold=True)
    place = f"{_place(finding)} ({source})" if source else _place(finding)
    say(" ", paint(f"{one_line(place)}:", bold=True), label, one_line(finding.message))
    if excerpt := one_line(finding.excerpt or ""):
        bar = paint("    |", dim=True)
        say(bar, excerpt)
        ref = finding.ref or ""
        start = excerpt.find(f"`{ref}") + 1 or excerpt.find(ref)
        if ref and start >= 0:
            say(bar, paint(" " * _width(excerpt[:start]) + "^" * _width(ref), colour))
    for quote in finding.quotes:
        if quote not in finding.message:
            say(paint("    cites", dim=True), one_line(quote))
    if finding.rewrite:
        say(paint("    proposes", dim=True), one_line(finding.rewrite, _REWRITE_LENGTH))


def _show_next_steps(report: Report) -> None:
    if (
        fixable := sum(1 for one in report.findings if one.fix and one.is_proven_conflict)
    ) and not report.fixed:
        command = "memcurate audit --staged --fix" if report.is_staged else "memcurate audit --fix"
        say(f"  Fix {fixable:,} from what git recorded: {command}")
    if stored := next((one for one in report.findings if one.file is None and one.memory), None):
        say(f"  Review a stored memory: memcurate show {shlex.quote(_place(stored))}")
    if any(one.rule == AgentRule.EVIDENCE_CHANGED for one in report.findings):
        say("  Ask whether those statements still hold: memcurate ask verify")
    first = min(report.findings, key=lambda finding: finding.severity)
    # A token that starts with a dash would be read as an option.
    words = [_place(first), *([first.ref] if first.ref and not first.ref.startswith("-") else [])]
    say(f"  Dismiss a false alarm: memcurate dismiss {one_line(shlex.join(words))} --reason '...'")


def _place(finding: Finding) -> str:
    if finding.file is None:
        return (finding.memory or "store")[:8]
    return f"{finding.file}:{finding.line}" if finding.line else finding.file


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c)
    )
