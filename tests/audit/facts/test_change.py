"""What a staged change takes out of the code, which decides the claims that the hook judges."""

import pytest

from tests.audit.support import after_change, brief


@pytest.mark.parametrize("left", ["# grace_days is gone\n", "wait = None  # not grace_days\n"])
def test_a_name_that_is_left_only_in_a_comment_has_gone(shop, left):
    before = {"cart.py": "class Cart:\n    grace_days: int\n"}
    findings = after_change(shop, "A cart waits for `grace_days`.", before, {"cart.py": left})
    assert [finding.ref for finding in findings] == ["grace_days"]


def test_a_name_with_dots_is_followed_whole(shop):
    before, after = {"bus.py": 'emit("order.placed")\n'}, {"bus.py": 'emit("order", "placed")\n'}
    assert brief(after_change(shop, "It sends `order.placed`.", before, after)) == [
        "warning removed-name order.placed"
    ]
