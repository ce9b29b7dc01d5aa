"""The audit's findings for a person: grouped by the commit that caused them, then what to do next."""

import shlex
import unicodedata
from collections import Counter
from collections.abc import Sequence

from curator.cli.output import paint, say
from curator.findings.causes import UNCOMMITTED, CauseGroup, by_cause, errors_among
from curator.findings.full import Report
from curator.model.finding import AgentRule, Commit, Finding, Severity
from curator.text.display import count, one_line

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
_REWRITE_LENGTH = 300
_SHORT_REPORT = 12
"""A report with no more findings than this shows each in full."""
_SHOWN_OF_A_CAUSE = 3
_MOST_CAUSES = 30
_MOST_FILES_NAMED = 3
_ENDED_BY_APPROVAL = ("review-due", "lease-ended")


def show(report: Report, command: Sequence[str] = (), *, folds: bool = True) -> None:
    """`command` holds the words that run the same audit again."""
    fixed = f" Fixed {count(len(report.fixed), 'reference')}." if report.fixed else ""
    if not report.findings:
        say(f"Audited {_scope(report)}: nothing {'more' if fixed else 'is'} wrong.{fixed}")
        return
    again = shlex.join(command or ["memcurate", "audit", *(["--staged"] if report.is_staged else [])])
    groups = by_cause(report.findings)
    is_folded = folds and len(report.findings) > _SHORT_REPORT
    shown = _most_pressing(groups) if is_folded else groups
    say(f"Audited {_scope(report)}.")
    for group in shown:
        say()
        size = f": {_sizes(group.findings)}" if is_folded else ""
        say(paint(_heading(group, report) + size, bold=True))
        listed = group.findings
        if is_folded and len(listed) > _SHOWN_OF_A_CAUSE + 1:
            listed = listed[:_SHOWN_OF_A_CAUSE]
        for finding in listed:
            _show_finding(finding, report)
            if not is_folded:
                _show_evidence(finding)
        if rest := group.findings[len(listed) :]:
            say(f"  and {len(rest):,} more, in {_files_of(rest)}")
        if (is_folded or len(groups) > 1) and (step := _step_for(group, again, is_folded=bool(rest))):
            say(f"  {step}")
    say()
    if len(shown) < len(groups):
        say(f"Not shown: {count(len(groups) - len(shown), 'further cause')}.")
    say(paint(summary(report) + fixed, bold=True))
    if is_folded:
        say(f"  List them all: {again} --full")
    _show_next_steps(report, again)


def summary(report: Report) -> str:
    return f"Found {_sizes(report.findings)}."


def described(commit: Commit) -> str:
    return (
        f"{commit.short} {one_line(commit.subject, 100)} ({one_line(commit.author)}, {commit.date:%Y-%m-%d})"
    )


def _scope(report: Report) -> str:
    memories = f", {count(report.memories, 'memory')}" if report.memories else ""
    return f"{report.scope} ({count(report.files, 'instruction file')}{memories})"


def _sizes(findings: list[Finding]) -> str:
    errors = errors_among(findings)
    return f"{count(errors, 'error')} and {count(len(findings) - errors, 'warning')}"


def _most_pressing(groups: list[CauseGroup]) -> list[CauseGroup]:
    """Keep the order, but leave out no cause of an error for one of warnings."""
    errors_first = sorted(groups, key=lambda group: not errors_among(group.findings))
    names = {group.name for group in errors_first[:_MOST_CAUSES]}
    return [group for group in groups if group.name in names]


def _heading(group: CauseGroup, report: Report) -> str:
    if group.commit:
        return f"Since {described(group.commit)}"
    if group.name == UNCOMMITTED:
        return "With this commit" if report.is_staged else "With uncommitted changes"
    return f"Not traced to a commit ({group.name})"


def _files_of(findings: list[Finding]) -> str:
    sizes = Counter(finding.file or "the store" for finding in findings)
    named = [f"{one_line(file)} ({size:,})" for file, size in sizes.most_common(_MOST_FILES_NAMED)]
    others = len(sizes) - len(named)
    return ", ".join(named) + (f" and {count(others, 'other file')}" if others else "")


def _step_for(group: CauseGroup, again: str, *, is_folded: bool) -> str | None:
    """Return the one command that helps most with a cause."""
    if fixable := sum(1 for finding in group.findings if finding.fix):
        return f"Fix {fixable:,} of these: {again} --cause {group.name} --fix"
    if is_folded:
        return f"List these: {again} --cause {group.name}"
    if group.commit:
        paths = sorted({finding.changed_path for finding in group.findings if finding.changed_path})
        return f"See the change: {one_line(shlex.join(['git', 'show', group.name, '--', *paths]))}"
    return None


def _show_finding(finding: Finding, report: Report) -> None:
    source = None if finding.file else report.sources.get(finding.memory or "")
    place = f"{_place(finding)} ({source})" if source else _place(finding)
    say(" ", paint(f"{one_line(place)}:", bold=True), label_of(finding), one_line(finding.message))


def label_of(finding: Finding) -> str:
    return paint(f"{finding.severity}[{finding.rule}]", _COLOURS[finding.severity], bold=True)


def _show_evidence(finding: Finding) -> None:
    if excerpt := one_line(finding.excerpt or ""):
        bar = paint("    |", dim=True)
        say(bar, excerpt)
        ref = finding.ref or ""
        start = excerpt.find(f"`{ref}") + 1 or excerpt.find(ref)
        if ref and start >= 0:
            say(bar, paint(" " * _width(excerpt[:start]) + "^" * _width(ref), _COLOURS[finding.severity]))
    for quote in finding.quotes:
        if quote not in finding.message:
            say(paint("    cites", dim=True), one_line(quote))
    if finding.rewrite:
        say(paint("    proposes", dim=True), one_line(finding.rewrite, _REWRITE_LENGTH))


def _show_next_steps(report: Report, again: str) -> None:
    if (fixable := sum(1 for one in report.findings if one.fix)) and not report.fixed:
        say(f"  Fix {fixable:,} from what git recorded: {again} --fix")
    if stored := next((one for one in report.findings if one.file is None and one.memory), None):
        say(f"  Review a stored memory: memcurate show {shlex.quote(_place(stored))}")
    if due := next((one.memory for one in report.findings if one.rule in _ENDED_BY_APPROVAL), None):
        say(f"  If a memory that is due still holds: memcurate approve {due[:8]} && memcurate apply")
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
