"""Finds every wording rule in the package, and takes patterns apart."""

import copy
import pkgutil
import re
from functools import cache
from importlib import import_module

import curator
from curator.text.rules import WordingRule
from tests.support import live_objects

_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|.", re.DOTALL)


@cache
def rules_by_module():
    """Return the rules of each module that defines some, in the order of its source."""
    sources = {}
    for module in pkgutil.walk_packages(curator.__path__, "curator."):
        if "._" not in module.name:
            source = module.module_finder.find_spec(module.name).loader.get_source(module.name) or ""
            if "matches=" in source:
                import_module(module.name)
                sources[module.name] = source
    rules = [one for one in live_objects() if issubclass(type(one), WordingRule)]
    found = {}
    for name, source in sources.items():
        defined = re.findall(r'\(\s*"([^"\n]+)",\s*"', source)
        own = [rule for rule in rules if rule.name in defined]
        if own:
            found[name] = sorted(own, key=lambda rule: defined.index(rule.name))
    return found


def all_rules():
    return [rule for rules in rules_by_module().values() for rule in rules]


def alternatives(pattern):
    """Split a pattern at each `|` that stands outside all brackets."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(pattern):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if token == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def without_alternative(rule, index):
    """Return a copy of the rule that lacks one top-level alternative."""
    parts = alternatives(rule.pattern)
    # The alternative is made to fail rather than cut out, so that groups keep their numbers.
    parts[index] = "(?!)" + parts[index]
    reduced = copy.copy(rule)
    reduced.pattern = "|".join(parts)
    vars(reduced).pop("regex", None)
    return reduced
