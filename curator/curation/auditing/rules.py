"""The rules that compare memories with the repository, each by name with what it means."""

from curator.audit import belonging, revision
from curator.audit.checks import CHECKS
from curator.curation.auditing import audited_files

RULES = {
    **{name: meaning for check in CHECKS.values() for name, meaning in check.RULES.items()},
    **revision.RULES,
    **belonging.RULES,
    **audited_files.RULES,
}
