"""The verbs `audit` and `dismiss`."""

import shlex
from collections.abc import Mapping
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import Db, Repo
from curator.cli.output import paint, say, warn
from curator.errors import CuratorError
from curator.text.display import count, home_relative

if TYPE_CHECKING:
    from curator.findings.full import Report
    from curator.model.finding import Finding
    from curator.repo.repository import Repository

_DIFF_COLOURS = {"-": "red", "+": "green"}


class Format(StrEnum):
    """Each has its module in `reports`."""

    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"
    GITLAB = "gitlab"
    MARKDOWN = "markdown"


def audit(
    everything: Annotated[
        bool, typer.Option("--all", help="Audit everything against the work tree.")
    ] = False,
    staged: Annotated[
        bool,
        typer.Option(
            "--staged", help="Only what the staged change breaks or adds. The default in a commit hook."
        ),
    ] = False,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="Only what changes since this revision break or add.")
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Write in the new paths and names that git recorded.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on warnings too.")] = False,
    output: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.TEXT,
    repo: Repo = None,
    db: Db = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show what --fix would change, and write nothing.")
    ] = False,
    pedantic: Annotated[
        bool, typer.Option("--pedantic", help="Also run the rules whose warnings are mostly unwanted.")
    ] = False,
    cause: Annotated[
        str | None,
        typer.Option(metavar="COMMIT", help="Only the findings of one cause, as the text report names it."),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Fold nothing in a long text report.")] = False,
    explain: Annotated[
        str | None,
        typer.Option(metavar="FILE:LINE|ID", help="Say what was read there, and why it is or is no finding."),
    ] = None,
) -> None:
    """Check instruction files and stored memories against the repository."""
    from curator.findings.causes import caused_by
    from curator.findings.levels import fails
    from curator.findings.run import run_audit
    from curator.repo.repository import Repository

    if everything + staged + (since is not None) > 1:
        raise CuratorError("--all, --staged and --since exclude each other", "Give one of them.")
    if diff and output is not Format.TEXT:
        raise CuratorError(f"--diff prints a diff, which has no {output} form", "Leave out --format.")
    repository = Repository.open(repo or Path.cwd())
    if explain is not None:
        if staged or since or fix or diff or cause or output is not Format.TEXT:
            remedy = "Give it no other option than --pedantic, --repo and --db."
            raise CuratorError("--explain prints text about the work tree, and changes nothing", remedy)
        _explain(repository, db, explain, pedantic=pedantic)
        return
    staged = staged or (repository.in_commit_hook and not everything and since is None)
    report = run_audit(repository, db, staged=staged, since=since, pedantic=pedantic)
    if cause is not None:
        report.findings = caused_by(report.findings, cause)
    fix_is_unfinished = fix and not diff and _fix(repository, db, report)
    if diff:
        _show_diff(repository, db, report)
    elif output is Format.TEXT:
        from curator.cli.reports import text

        options = {"--staged": staged, "--since": since, "--pedantic": pedantic, "--repo": repo, "--db": db}
        text.show(report, _command(options), folds=not full and cause is None)
    else:
        import_module(f"curator.cli.reports.{output}").show(report)
    for note in report.notes:
        warn(note)
    if fix_is_unfinished or any(fails(finding, strict=strict) for finding in report.findings):
        raise typer.Exit(1)


def dismiss(
    place: Annotated[
        str, typer.Argument(metavar="FILE[:LINE]|ID", help="Where the finding is, as the audit prints it.")
    ],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why it is a false alarm.")],
    ref: Annotated[
        str | None, typer.Argument(metavar="[TOKEN]", help="Which reference there. Default: all.")
    ] = None,
    rule: Annotated[str | None, typer.Option(metavar="NAME", help="Only findings of this rule.")] = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Mark a finding as a false alarm, so that no later audit reports it."""
    from curator.findings import dismiss as dismissals
    from curator.findings.run import run_audit
    from curator.repo.repository import Repository

    repository = Repository.open(repo or Path.cwd())
    reports = (run_audit(repository, db, staged=staged, pedantic=True) for staged in (False, True))
    found = [finding for report in reports for finding in report.findings]
    chosen = {
        (finding.rule, finding.ref, finding.memory): finding
        for finding in found
        if _is_at(finding, place) and ref in (None, finding.ref) and rule in (None, finding.rule)
    }
    if not chosen:
        raise CuratorError(
            f"The audit finds nothing like that at {place}", "Copy the place from `memcurate audit`."
        )
    written = {dismissals.dismiss(repository, finding, reason) for finding in chosen.values()}
    for path in sorted(written):
        is_shared = path.is_relative_to(repository.root)
        where = (
            f"{path.relative_to(repository.root).as_posix()}. Commit it"
            if is_shared
            else home_relative(str(path))
        )
        say(f"Dismissed {count(len(chosen), 'finding')} in {where}.")


def _command(options: Mapping[str, object]) -> list[str]:
    """Return the words that run the audit with those of the options that are set."""
    words = ["memcurate", "audit"]
    for name, value in options.items():
        if value:
            words += [name] if value is True else [name, str(value)]
    return words


def _explain(repository: "Repository", db: Path | None, place: str, *, pedantic: bool) -> None:
    from curator.cli.reports.explanation import show
    from curator.findings.explain import explain

    show(explain(repository, db, place, pedantic=pedantic))


def _fix(repository: "Repository", db: Path | None, report: "Report") -> bool:
    """Take what is fixed off the report. Return True if a fix was refused, or still has to be staged."""
    from curator.review.fix import fix_all

    fixes = fix_all(repository, db, report.findings)
    fixed = set(fixes.fixed)
    report.findings = [finding for finding in report.findings if finding not in fixed]
    report.fixed = fixes.fixed
    report.notes += filter(None, (*fixes.refused, fixes.waiting))
    unstaged = sorted(
        {one.file for one in fixed if one.file and repository.tracks(repository.root / one.file)}
    )
    if report.is_staged and unstaged:
        report.notes.append(f"Stage the fixes and commit again: git add {shlex.join(unstaged)}")
        return True
    return bool(fixes.refused) and any(finding.fix for finding in report.findings)


def _show_diff(repository: "Repository", db: Path | None, report: "Report") -> None:
    from curator.review.fix import preview_fixes

    preview = preview_fixes(repository, db, report.findings)
    for line in preview.diff:
        say(paint(line, _DIFF_COLOURS.get(line[:1])))
    report.notes += preview.refused
    if not preview.diff:
        report.notes.append("There is nothing that --fix would change.")
    if others := sum(1 for finding in report.findings if not finding.fix):
        report.notes.append(f"Run without --diff to see {count(others, 'finding')} with no fix.")


def _is_at(finding: "Finding", place: str) -> bool:
    place = place.removeprefix("./")
    is_its_id = finding.memory is not None and len(place) >= 4 and finding.memory.startswith(place)
    return is_its_id or place in (finding.file, f"{finding.file}:{finding.line}")
