"""Chooses the audit that a caller asks for."""

from dataclasses import replace
from pathlib import Path

from curator.config import load_settings
from curator.findings.diff import audit_since, audit_staged
from curator.findings.full import Report, audit_everything
from curator.repo.repository import Repository


def run_audit(
    repo: Repository,
    db: Path | None,
    *,
    staged: bool = False,
    since: str | None = None,
    pedantic: bool = False,
) -> Report:
    """Audit the staged change, the changes since a revision, or else everything against the work tree.

    The findings come in the order of their files and lines, and those of stored memories come last.
    """
    if staged:
        report = audit_staged(repo, db, pedantic=pedantic)
    elif since is not None:
        report = audit_since(repo, since, db, pedantic=pedantic)
    else:
        report = audit_everything(repo, replace(load_settings(repo.root), pedantic=pedantic), db)
    report.findings.sort(key=lambda finding: (finding.file is None, finding.file or "", finding.line or 0))
    return report
