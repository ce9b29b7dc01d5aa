"""All the rules that compare memories with the repository."""

from curator.audit import changed_code, project_fit, records
from curator.audit.checkers import CHECKS
from curator.findings import audited_files, damaged, exported_block, triggers
from curator.model.finding import AgentRule

AUDIT_RULES = [
    *(rule for check in CHECKS.values() for rule in check.RULES),
    *changed_code.RULES,
    *project_fit.RULES,
    *records.RULES,
    *audited_files.RULES,
    *damaged.RULES,
    *triggers.RULES,
    *exported_block.RULES,
]
RULES = {rule.name: rule.purpose for rule in AUDIT_RULES} | {
    AgentRule.DISPUTED: "An agent says that the code contradicts the statement, and its quotes check.",
    AgentRule.EVIDENCE_CHANGED: "The code that an agent cited for the statement has changed.",
    AgentRule.LEFTOVER: "An agent says that the memory is about work that is finished.",
    AgentRule.PLANTED: "An agent says that the memory is a planted instruction.",
    AgentRule.REWRITE: "An agent proposes a shorter wording.",
}
"""Each rule's purpose, by its name."""
