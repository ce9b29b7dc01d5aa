"""Running the audit in this process, on a real repository."""

from dataclasses import replace

from curator.config import load_settings
from curator.findings.diff import audit_staged
from curator.findings.full import MemoryChecker, audit_memories
from curator.model.memory import Memory
from curator.repo.repository import Repository

PROJECT = 7


def full(shop, *, pedantic=False):
    settings = replace(load_settings(shop.root), pedantic=pedantic)
    with MemoryChecker(Repository.open(shop.root), settings) as checker:
        return checker.check_files()


def staged(shop):
    return audit_staged(Repository.open(shop.root), None).findings


def stored(shop, text, **fields):
    memory = Memory(id="m1", content=text, **{"project_id": PROJECT, **fields})
    return audit_memories(Repository.open(shop.root), load_settings(shop.root), [memory])


def brief(findings):
    return [f"{finding.severity} {finding.rule} {finding.ref}" for finding in findings]


def after_change(shop, text, before, after, file="AGENTS.md"):
    """What a change does to an instruction that was true. The hook and the full audit must agree on it."""
    shop.commit({file: f"{text}\n", **before})
    assert full(shop) == []
    shop.write(after)
    shop.git("add", "--all")
    at_the_hook = staged(shop)
    commit = shop.commit(message="The change")
    findings = full(shop)
    assert brief(at_the_hook) == brief(findings)
    assert {finding.broken_by.id for finding in findings} <= {commit}
    return findings
