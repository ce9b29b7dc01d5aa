"""Where ast-grep has no wheel, memcurate installs without it and reads code by line."""

import sys

import pytest

from curator.audit.facts.code_file import has_parser
from curator.health.doctor import check_programs
from tests.audit.support import after_change, brief


@pytest.fixture(autouse=True)
def no_parser(monkeypatch):
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    has_parser.cache_clear()
    yield
    has_parser.cache_clear()


def test_a_rename_is_still_found(shop):
    before = {"a.py": "def cart_total(cart):\n    return 1\n"}
    after = {"a.py": "# Once cart_total.\ndef order_total(cart):\n    return 1\n"}
    findings = after_change(shop, "Totals come from `cart_total()`.", before, after)
    assert brief(findings) == ["error renamed-symbol cart_total"]


def test_a_local_is_no_definition(shop):
    before = {"a.js": "function pay() {\n  const isSilent = true\n}\n"}
    after = {"a.js": "function pay() {\n}\n"}
    assert after_change(shop, "Name a flag as `isSilent` is named.", before, after) == []


def test_doctor_says_how_to_get_the_parser():
    (check,) = (one for one in check_programs() if one.subject == "code parser")
    assert check.is_fine and ".[parser]" in check.result
