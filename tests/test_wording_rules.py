"""One loop tries the examples of every wording rule in the package."""

import re
from collections import Counter

import pytest

from tests.wording_rules import all_rules, alternatives, without_alternative

each_rule = pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)


@each_rule
def test_a_rule_fires_on_its_matches_and_not_on_what_it_spares(rule):
    assert rule.matches and rule.spares
    assert [text for text in rule.matches if not rule.fires_on(text)] == []
    assert [text for text in rule.spares if rule.fires_on(text)] == []


@each_rule
def test_deleting_any_alternative_loses_an_example(rule):
    unneeded = []
    for index, alternative in enumerate(alternatives(rule.pattern)):
        reduced = without_alternative(rule, index)
        if all(reduced.fires_on(text) for text in rule.matches):
            unneeded.append(alternative)
    assert unneeded == []


def test_each_rule_has_its_own_name_and_a_sentence_on_its_purpose():
    names = Counter(rule.name for rule in all_rules())
    assert [name for name, count in names.items() if count > 1] == []
    assert [name for name in names if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)] == []
    assert [rule.name for rule in all_rules() if not re.fullmatch(r"[A-Z].+\.", rule.purpose)] == []
