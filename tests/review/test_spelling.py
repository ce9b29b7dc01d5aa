"""A new name is written as its place in the line needs it."""

import pytest

from curator.review.spelling import spelled


@pytest.mark.parametrize(
    ("name", "before", "after", "language", "written"),
    [
        ("my cart.py", "python ", "", "", "'my cart.py'"),
        ("my cart.py", "python ", "", None, "'my cart.py'"),
        ("my cart.py", "Totals are in ", ".", None, "my cart.py"),
        ("it's.py", "open('", "')", "python", None),
        ("[id].tsx", "See [", "](a.tsx)", None, r"\[id\].tsx"),
    ],
)
def test_a_name_is_quoted_escaped_or_refused(name, before, after, language, written):
    assert spelled(name, before, after, language) == written
