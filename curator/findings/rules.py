"""All the rules that compare memories with the repository."""

from curator.audit import changed_code, project_fit
from curator.audit.checkers import CHECKS
from curator.findings import audited_files

AUDIT_RULES = [
    *(rule for check in CHECKS.values() for rule in check.RULES),
    *changed_code.RULES,
    *project_fit.RULES,
    *audited_files.RULES,
]
RULES = {rule.name: rule.purpose for rule in AUDIT_RULES}
"""Each rule's purpose, by its name."""
