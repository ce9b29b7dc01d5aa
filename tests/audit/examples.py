"""Finds the audit's suppressions, and audits the repository that an example describes."""

import pkgutil
from dataclasses import replace
from importlib import import_module

from curator import audit, findings
from curator.audit.suppressions import Suppression
from curator.config import load_settings
from curator.findings.diff import audit_staged
from curator.findings.full import MemoryChecker, Report, audit_everything
from curator.model.memory import Memory
from curator.repo.repository import Repository
from tests.audit.support import PROJECT


def all_suppressions():
    found = {}
    for package in audit, findings:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            values = vars(import_module(module.name)).values()
            found |= {id(one): one for one in values if isinstance(one, Suppression)}
    return sorted(found.values(), key=lambda one: one.name)


def audit_example(shop, example, *, pedantic=False):
    """Build the example's history in an empty repository, and return the audit's report."""
    text = {example.file: f"{example.text}\n"} if example.memory is None else {}
    _write(shop, {**example.before, **(text if example.written == "before" else {})})
    revision = shop.commit()
    _write(shop, {**example.after, **(text if example.written == "with" else {})})
    repo = Repository.open(shop.root)
    if example.is_staged:
        shop.git("add", "--all")
        return audit_staged(repo, None)
    if example.after:
        shop.commit()
    if example.written == "after":
        shop.commit(text)
    settings = replace(load_settings(shop.root), pedantic=pedantic)
    if example.memory is None:
        return audit_everything(repo, settings, None)
    memory = Memory(
        id="m1", content=example.text, revision=revision, **{"project_id": PROJECT, **example.memory}
    )
    with MemoryChecker(repo, settings) as checker:
        return Report("a memory", checker.check([memory])[0], dropped=checker.screen.dropped)


def _write(shop, files):
    for name, content in files.items():
        if content and content.startswith("-> "):
            if (shop.root / name).is_dir():
                (shop.root / name).rmdir()
            (shop.root / name).symlink_to(content.removeprefix("-> ").strip())
        else:
            shop.write({name: content})
