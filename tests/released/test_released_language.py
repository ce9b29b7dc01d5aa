"""The released names that read text keep working."""

from curator.audit.reading.passage import Passage
from curator.audit.reading.path_names import path_claims
from curator.curation.context.ranking import paths_in


def test_a_passage_makes_claims():
    passage = Passage("Totals are\nin `shop/cart.py:12`.")
    assert passage.claim(passage.mentions[0], "cart", "cart", "cart").line == 1
    assert [(claim.name, claim.detail) for claim in path_claims(passage)] == [("shop/cart.py", "12")]


def test_the_paths_in_a_task_are_found():
    assert paths_in(task="Mend shop/cart.py.") == ["shop/cart.py"]
