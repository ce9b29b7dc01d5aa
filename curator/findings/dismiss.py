"""Dismissing a false alarm, with a reason."""

from dataclasses import asdict, replace
from pathlib import Path

from curator.config import REPO_SETTINGS, Dismissal, Settings, merge_settings, user_settings_path
from curator.errors import CuratorError, SettingsError
from curator.model.finding import Finding
from curator.repo.repository import Repository
from curator.text.decoding import Decoded, read_text
from curator.text.files import is_inside, write_atomically
from curator.text.globs import covers


def is_dismissed(finding: Finding, settings: Settings) -> bool:
    return any(_fits(dismissal, finding) for dismissal in settings.dismissals)


def dismiss(repo: Repository, finding: Finding, reason: str) -> Path:
    """Record the dismissal and return its settings file. A tracked file's is the repository's, so CI agrees."""
    from curator.text.redaction import redact

    if not reason.strip():
        raise CuratorError("A dismissal needs a reason", "Say why the finding is wrong.")
    is_tracked = finding.file is not None and repo.tracks(repo.root / finding.file)
    path = repo.root / REPO_SETTINGS if is_tracked else user_settings_path()
    if is_tracked and not is_inside(path, repo.root):
        raise SettingsError(f"{path} links outside the repository", "Replace the link with a file.")
    # An entry's id changes with its wording, so in a file the token is the better name for a finding.
    by_token = is_tracked and finding.ref is not None
    dismissal = Dismissal(
        reason=redact(reason.strip()),
        rule=finding.rule,
        file=finding.file if is_tracked or finding.memory is None else None,
        ref=finding.ref,
        memory=None if by_token else finding.memory,
    )
    _append(path, dismissal)
    return path


def _fits(dismissal: Dismissal, finding: Finding) -> bool:
    file = finding.file
    # A dismissal of `secret` covers the guesses too, which were once reported under that name.
    is_of_secret = dismissal.rule == "secret" and finding.rule == "possible-secret"
    return (
        (is_of_secret or dismissal.rule in (None, finding.rule))
        and dismissal.ref in (None, finding.ref)
        and dismissal.memory in (None, finding.memory)
        and (dismissal.file in (None, file) or (file is not None and covers(dismissal.file or "", file)))
    )


def _append(path: Path, dismissal: Dismissal) -> None:
    import tomlkit  # Imported late: every audit loads this module.
    from tomlkit.items import AoT, InlineTable

    saved = read_text(path) if path.exists() else Decoded("")
    known = merge_settings(Settings(), saved.encode(saved.text), str(path)).dismissals
    if any(replace(one, reason=dismissal.reason) == dismissal for one in known):
        return
    document = tomlkit.parse(saved.text.replace("\r\n", "\n"))
    audit = document.setdefault("audit", tomlkit.table(is_super_table=True))
    listed = audit.setdefault("dismiss", tomlkit.array() if isinstance(audit, InlineTable) else tomlkit.aot())
    table = tomlkit.table() if isinstance(listed, AoT) else tomlkit.inline_table()
    table.update({key: value for key, value in asdict(dismissal).items() if value is not None})
    listed.append(table)
    data = saved.encode(tomlkit.dumps(document).replace("\n", saved.newline))
    merge_settings(Settings(), data, str(path))  # Never leave a file that the next audit would refuse.
    write_atomically(path, data)
