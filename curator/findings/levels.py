"""The level of each rule: error, warning or off, as the settings choose it."""

from dataclasses import replace

from curator.config import Settings
from curator.errors import SettingsError
from curator.model.finding import AgentRule, Finding, Severity

PEDANTIC = frozenset({"missing-symbol", "contradiction", "duplicate"})
"""Most warnings of these rules are unwanted, so they are off unless they are asked for."""
ADVISORY: frozenset[str] = frozenset({*AgentRule, "paraphrase"})
"""These rest on an agent's word. They cannot be raised to errors, and `--strict` ignores them."""
OTHER_RULES = frozenset(
    {
        *("secret", "possible-secret", "planted-instruction", "dangerous-instruction", "from-tool-output"),
        *("hidden-character", "hidden-comment", "task-leftover", "load-limit", "duplicate", "contradiction"),
        *("dangling-link", "unlisted-topic"),
        *("lease-ended", "reported", "vanished", "not-loaded", "broken-shared-file"),
    }
)
"""The names of the rules that `findings.rules` does not describe."""


def check_levels(settings: Settings) -> None:
    """Raise SettingsError if the settings name an unknown rule, or raise one that cannot block."""
    if not settings.rules:
        return
    from curator.findings.rules import RULES  # Imported late: few repositories set any level.

    known = {*RULES, *OTHER_RULES, *ADVISORY}
    for name, level in settings.rules.items():
        if name not in known:
            from difflib import get_close_matches

            similar = get_close_matches(name, known, n=1)
            remedy = f"Did you mean `{similar[0]}`?" if similar else "Use a name that the audit prints."
            raise SettingsError(f"[audit.rules] in the settings names the unknown rule `{name}`", remedy)
        if name in ADVISORY and level == Severity.ERROR:
            raise SettingsError(
                f"[audit.rules] in the settings makes `{name}` an error, but it rests on an agent's word",
                'Set it to "warning" or "off".',
            )


def is_off(finding: Finding, settings: Settings) -> bool:
    if finding.rule in settings.rules:
        return settings.rules[finding.rule] == "off"
    return finding.rule in PEDANTIC and not settings.pedantic and not finding.said_by


def at_its_level(finding: Finding, settings: Settings) -> Finding:
    """Return the finding with the severity that the settings give to its rule, if they give one."""
    level = settings.rules.get(finding.rule, finding.severity)
    if level in (finding.severity, "off") or finding.said_by:
        return finding
    doubt = "The settings make this rule a warning." if level == Severity.WARNING else None
    return replace(finding, severity=Severity(level), doubt=doubt)


def fails(finding: Finding, *, strict: bool) -> bool:
    """Tell whether a finding makes the audit exit with 1."""
    is_advisory = finding.rule in ADVISORY or finding.said_by is not None
    return finding.severity is Severity.ERROR or (strict and not is_advisory)
