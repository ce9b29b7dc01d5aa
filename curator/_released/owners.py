"""An adapter for the released reader of CODEOWNERS."""

from pathlib import Path

from curator.ecosystems.owners import CodeOwners


def read_codeowners(root: Path) -> list[tuple[str, str | None]]:
    """Return each rule as a glob over whole paths, with its owners, in the order in which they win."""
    rules = reversed(CodeOwners(root).rules)
    return [(rule.glob, None if rule.is_exclusion else " ".join(rule.owners) or None) for rule in rules]
