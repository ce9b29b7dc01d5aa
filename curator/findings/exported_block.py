"""Audits what `export` wrote into an instruction file, since that is what agents read."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from curator.audit.rules import Example, Rule
from curator.config import SHARED_MEMORIES, Settings
from curator.findings.audited_files import InstructionFiles
from curator.model.finding import Concern, Finding, Severity
from curator.model.times import now
from curator.text.decoding import split_lines
from curator.text.display import one_line, visible
from curator.text.own_block import AGENTS_HEADING, MANAGED_END, MANAGED_START, exported_lines, shared_ids_in

if TYPE_CHECKING:
    from curator.sources.shared.files import SharedFile

_BLOCK = {"CLAUDE.md": f"{MANAGED_START}\n{AGENTS_HEADING}\n{MANAGED_END}\n"}
RULES = [
    Rule(
        "export-behind",
        Severity.WARNING,
        "The block that `export agents-md` wrote lacks a shared memory, or holds one that is retired.",
        reports=Example(
            "Be brief.", _BLOCK, {f"{SHARED_MEMORIES}/a.md": "---\nid: a\n---\nTotals are cents."}
        ),
        spares=Example("Be brief.", _BLOCK),
    ),
]

_QUOTE_LENGTH = 60
_BULLET_START = re.compile(r"^- ", re.MULTILINE)


def with_export_advice(findings: list[Finding], files: InstructionFiles) -> list[Finding]:
    """An export is never edited, so a finding in one has no fix, and says where the text is to be changed."""
    advised = []
    for finding in findings:
        if finding.concern is Concern.CONFLICT and finding.line and finding.file in files.paths:
            text = files.text(finding.file)
            if MANAGED_START in text and exported_lines(split_lines(text))[finding.line - 1]:
                message = f"{finding.message}. This line is exported: mend its memory, then export again"
                finding = replace(finding, message=message, fix=None)
        advised.append(finding)
    return advised


def behind_findings(
    files: InstructionFiles,
    living: Mapping[str, "SharedFile"],
    settings: Settings,
    findings: Collection[Finding],
    concerned: Collection[str] | None = None,
) -> Iterator[Finding]:
    """`findings` tell which memories an export leaves out. If given, only the `concerned` ids can be lacking."""
    withheld = {one.memory for one in findings if one.is_proven_conflict or one.concern is Concern.RISK}
    served = {
        key: file for key, file in living.items() if not settings.policy.has_run_out(file.memory, now())
    }
    expected = [
        file
        for key, file in served.items()
        if key not in withheld and (concerned is None or key in concerned)
    ]
    for path, text in files.texts(files.paths).items():
        lines = split_lines(text) if AGENTS_HEADING in text else []
        exported = exported_lines(lines)
        if AGENTS_HEADING not in exported:
            continue
        line, bullets = exported.index(AGENTS_HEADING) + 1, _bullets(exported)
        for file in expected:
            if _folded(visible(file.memory.content)) not in bullets:
                quote = one_line(file.memory.content, _QUOTE_LENGTH)
                yield _behind(path, line, file.memory.id, f"lacks “{quote}”", file.path)
        for shared_id in sorted(shared_ids_in(lines) - served.keys()):
            yield _behind(path, line, shared_id, f"still holds {shared_id}, which is retired or has run out")


def _bullets(exported: list[str]) -> set[str]:
    text = "\n".join(line for line in exported if not line.startswith("#"))
    return set(map(_folded, _BULLET_START.split(text)))


def _folded(text: str) -> str:
    """White space is left out, since formatters wrap lines and an export spaces our own marks apart."""
    return "".join(text.split())


def _behind(path: str, line: int, shared_id: str, fault: str, changed_path: str | None = None) -> Finding:
    return Finding(
        rule="export-behind",
        severity=Severity.WARNING,
        concern=Concern.NOTICE,
        message=f"The exported block {fault}. Run `memcurate export agents-md`",
        file=path,
        line=line,
        ref=shared_id,
        changed_path=changed_path,
    )
