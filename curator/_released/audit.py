"""Adapters for the released names of the audit.

`_moved` passes each of them through `with_released_names`, so that old keywords and attributes still work.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import cache, wraps
from importlib import import_module
from typing import Any

from curator._moved import MOVED
from curator.audit import checkers, model, project_fit
from curator.audit.cache import AuditCache
from curator.audit.checkers import constants, managers, parameters, subcommands, tasks
from curator.audit.extraction import FileClaims, LocatedClaim
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import Code
from curator.audit.facts.history import History
from curator.audit.facts.reference_history import ReferenceHistory
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.judging import AuditedText, ClaimJudge
from curator.audit.path_claims import PathDetail
from curator.audit.suppressions import Suppression
from curator.audit.symbol_claims import SymbolDetail
from curator.audit.version_claims import VersionDetail
from curator.config import Settings
from curator.findings.audited_files import InstructionFiles
from curator.findings.screen import Screen
from curator.language.passage import Form
from curator.language.stance import Stance
from curator.model.finding import Finding
from curator.model.memory import Memory

ROOT_LABEL = "root:"

_OLD_PARAMETERS = {
    "breaking": "loss",
    "broken_by": "loss",
    "claims": "citations",
    "facts": "scene",
    "history": "past",
    "located": "citation",
    "location": "origin",
    "query": "probe",
    "references": "dating",
    "section": "shelf",
    "snapshot": "now",
    "texts": "subjects",
}
_NEW_ATTRIBUTES: dict[type, dict[str, str]] = {
    AuditCache: {"shelf": "section"},
    AuditedText: {"citations": "claims", "origin": "location"},
    checkers.Check: {},
    ClaimJudge: {"scene": "facts"},
    Code: {"loss": "breaking_change", "loss_from": "breaking_change_in"},
    CodeChange: {},
    FileClaims: {},
    History: {"now": "snapshot", "last_loss": "last_break"},
    InstructionFiles: {"citations": "claims"},
    model.Problem: {"loss": "broken_by"},
    ReferenceHistory: {},
    RepoFacts: {"now": "snapshot", "past": "history", "dating": "references", "once": "cached"},
}


def with_released_names(thing: Any, module: str) -> Any:
    """Return a function or class of the released `module`, as it was called then."""
    _give_classes_their_old_names()
    if not inspect.isfunction(thing):
        return thing
    check = module.rpartition(".")[2].replace("_guesses", "s")
    function = _taking_old_arguments(thing, check)

    @wraps(function)
    def giving_old_results(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if thing.__name__ == "confirms":
            return bool(result)
        return None if isinstance(result, Suppression) else result

    return giving_old_results


def _taking_old_arguments(function: Callable[..., Any], check: str = "") -> Callable[..., Any]:
    signature = inspect.signature(function)
    new_names = {_OLD_PARAMETERS.get(name, name): name for name in signature.parameters}

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        renamed = {new_names.get(name, name): _typed(check, value) for name, value in keywords.items()}
        return function(*(_typed(check, value) for value in arguments), **renamed)

    old = [one.replace(name=name) for name, one in zip(new_names, signature.parameters.values(), strict=True)]
    vars(call)["__signature__"] = signature.replace(parameters=old)
    return call


@cache
def _give_classes_their_old_names() -> None:
    """The classes themselves change, since an old program also gets their instances from our code.

    Our own code calls these methods too, so their results must stay as they are.
    """
    for owner, attributes in _NEW_ATTRIBUTES.items():
        for name in list(vars(owner)):
            method = getattr(owner, name)
            if inspect.isfunction(method) and _OLD_PARAMETERS.keys() & inspect.signature(method).parameters:
                adapted = _taking_old_arguments(method)
                setattr(owner, name, staticmethod(adapted) if name == "__new__" else adapted)
        for old, new in attributes.items():
            alias = getattr(owner, new, None) or property(lambda self, new=new: getattr(self, new))  # type: ignore[misc]
            setattr(owner, old, alias)


def _typed(check: str, value: Any) -> Any:
    """Return a claim with its packed text turned into its check's `Detail`. Any other value is left alone."""
    if not isinstance(value, model.Claim) or not isinstance(value.about, str):
        return value
    about: Any = _unpacked(check, value.about)
    return value._replace(about=about)


def _unpacked(check: str, detail: str) -> object:
    first, _, rest = detail.partition(" ")
    details = {
        "paths": PathDetail(
            int(detail) if detail.isdigit() else None,
            detail.removeprefix(ROOT_LABEL) if detail.startswith(ROOT_LABEL) else None,
        ),
        "modules": None,
        "tasks": tasks.Detail(first, rest),
        "managers": managers.Detail(detail == "choice"),
        "versions": VersionDetail(detail.rstrip("+"), detail.endswith("+")),
        "subcommands": subcommands.Detail(first, tuple(rest.split())),
        "constants": constants.Detail(detail),
        "symbols": SymbolDetail(detail if detail[:1].isupper() else "", detail == "()", detail == "in"),
        "parameters": parameters.Detail(detail),
    }
    return details.get(check, detail)


class _Released(type):
    """Makes `isinstance` true of the instances that our own code makes."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls.__bases__[0])


class Claim(model.Claim[Any], metaclass=_Released):
    def __new__(
        cls,
        ref: str,
        name: str,
        key: str,
        line: int,
        form: Form,
        stance: Stance,
        detail: str = "",
        places: tuple[str, ...] = (),
    ) -> "Claim":
        return super().__new__(cls, ref, name, key, line, form, stance, detail, places)


class Citation(LocatedClaim, metaclass=_Released):
    def __new__(cls, check: str, claim: model.Claim[Any], memory: str | None = None) -> "Citation":
        return super().__new__(cls, check, _typed(check, claim), memory)


class Judge(ClaimJudge):
    def findings(self, subject: AuditedText) -> Iterator[Finding]:
        return iter(undismissed(self.findings_and_drops(subject), Settings()))


def weigh(
    memory: Memory, citations: list[LocatedClaim], findings: list[Finding], scene: RepoFacts
) -> list[Finding]:
    return undismissed(project_fit.adjust_for_project(memory, citations, findings, scene), Settings())


def undismissed(findings: Iterable[Any], settings: Settings) -> list[Finding]:
    return Screen(settings).keep(findings)


CHECKS = {
    name: import_module(f"curator.audit.checks.{name}")
    for name in checkers.CHECKS
    if f"audit.checks.{name}" in MOVED
}
