import pytest

from tests.helpers import current
from tests.review.test_secrets import LINE, scanned

pytestmark = pytest.mark.anyio


async def test_one_key_asks_whether_a_masked_value_is_a_secret(empty, review):
    memory = scanned(empty, f"- {LINE}\n")
    async with review(empty) as app:
        await app.press("i")
        assert "Is this a secret?" in app.text
        await app.press("enter")
        assert "It is no secret." in app.news
    assert current(empty, memory).content == LINE
