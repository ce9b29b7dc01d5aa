"""The released names that read text keep working."""

from curator.audit.reading.passage import Passage
from curator.audit.reading.path_names import path_claims


def test_a_passage_makes_claims():
    passage = Passage("Totals are\nin `shop/cart.py:12`.")
    assert passage.claim(passage.mentions[0], "cart", "cart", "cart").line == 1
    assert [(claim.name, claim.detail) for claim in path_claims(passage)] == [("shop/cart.py", "12")]
