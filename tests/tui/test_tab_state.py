"""Where the cursor goes when the queue is read again."""

import pytest

from curator.review.lists import ListKind
from curator.tui.tab_state import TabState


@pytest.mark.parametrize(
    ("cursor", "after", "expected"),
    [
        (1, [1, 3, 4], 3),
        (1, [1, 4, 3], 4),
        (1, [9, 1, 3, 4], 3),
        (0, [9, 3, 4, 2], 9),
        (3, [1, 2, 3], 3),
    ],
)
def test_the_cursor_passes_no_row_that_is_still_to_come(cursor, after, expected):
    state = TabState(ListKind.QUEUE, keys=[1, 2, 3, 4], cursor=cursor)
    state.replace(after, {})
    assert state.current == expected
