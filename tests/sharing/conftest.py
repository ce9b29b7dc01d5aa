from contextlib import ExitStack

import pytest

from tests.sharing.team import RULE, Mate, exchange


@pytest.fixture
def join(shop, home):
    """Return a function that gives a new teammate a clone of the bare repository."""
    shop.commit({"src/pay.py": "x = 1\n"})
    shop.git("clone", "--quiet", "--bare", ".", "bare.git")
    with ExitStack() as stack:
        yield lambda name, *clone_options: Mate(shop, home / name, stack, *clone_options)


@pytest.fixture
def team(join):
    return join("first"), join("second")


@pytest.fixture
def sharing(team):
    """The team, after the first has shared the rule with the second."""
    team[0].share(RULE)
    exchange(*team)
    return team
