"""The rules that compare memories with the repository, each by name with what it means."""

from curator.audit import changed_code, project_fit
from curator.audit.checkers import CHECKS
from curator.findings import audited_files

RULES = {
    **{name: meaning for check in CHECKS.values() for name, meaning in check.RULES.items()},
    **changed_code.RULES,
    **project_fit.RULES,
    **audited_files.RULES,
}
