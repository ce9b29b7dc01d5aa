"""The one place where the audit drops a finding, and records why."""

from collections.abc import Iterable

from curator.audit.rules import Example
from curator.audit.suppressions import Dropped, Suppression
from curator.config import REPO_SETTINGS, Settings
from curator.findings.dismiss import is_dismissed
from curator.findings.levels import at_its_level, check_levels, is_off
from curator.model.finding import Finding
from curator.model.memory import Memory

DISMISSED = Suppression(
    "dismissed",
    "A person dismissed the finding in the settings.",
    Example(
        "Rebase on `origin/master`.",
        {REPO_SETTINGS: '[[audit.dismiss]]\nreason = "A fork"\nrule = "missing-branch"'},
    ),
)
RULE_IS_OFF = Suppression(
    "rule-is-off",
    "The settings turn the rule off, or it runs only with `--pedantic`.",
    Example("Rebase on `origin/master`.", {REPO_SETTINGS: '[audit.rules]\nmissing-branch = "off"'}),
)
ACCEPTED = Suppression(
    "accepted",
    "The person saw this warning when they approved the memory.",
    Example("See `api/a.go`, `api/b.go` and `api/c.go`.", {}, memory={"accepted": ("another-repository:",)}),
)
OLDER_THAN_THE_CHANGE = Suppression(
    "older-than-the-change",
    "The change that is being audited did not cause it.",
    Example("We use Node 18.", {".nvmrc": "20"}, {".nvmrc": "24"}, is_staged=True),
)


class Screen:
    """Everything that an audit finds passes through `keep`. What does not come out is in `dropped`."""

    def __init__(self, settings: Settings) -> None:
        check_levels(settings)
        self._settings = settings
        self.dropped: list[Dropped] = []

    def keep(
        self, found: Iterable[Finding | Dropped], memory: Memory | None = None, *, only_breaks: bool = False
    ) -> list[Finding]:
        """Return the findings to report. `memory` is the one they are about, if its approver may have seen them.

        With `only_breaks`, a finding must name the file whose change caused it.
        """
        kept = []
        for one in found:
            if isinstance(one, Dropped):
                self.dropped.append(one)
                continue
            finding = at_its_level(one, self._settings)
            if suppression := self._suppression(finding, memory, only_breaks):
                self.dropped.append(Dropped.of(finding, suppression))
            else:
                kept.append(finding)
        return kept

    def _suppression(self, finding: Finding, memory: Memory | None, only_breaks: bool) -> Suppression | None:
        if is_off(finding, self._settings):
            return RULE_IS_OFF
        if only_breaks and not finding.changed_path:
            return OLDER_THAN_THE_CHANGE
        if memory and not finding.is_open(memory):
            return ACCEPTED
        if is_dismissed(finding, self._settings):
            return DISMISSED
        return None
