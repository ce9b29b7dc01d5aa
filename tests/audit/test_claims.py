"""What each check takes a text to claim."""

import pytest

from curator.audit.extraction import in_file
from curator.audit.judging import location_of
from curator.language.stance import Stance


def claims(check, text):
    return [located.claim for located in in_file("AGENTS.md", text) if located.check == check]


@pytest.mark.parametrize(
    ("check", "text", "names"),
    [
        ("branches", "Open pull requests against the `master` branch.", ["master"]),
        ("branches", "Open pull requests against the `master` branch, or main where there is one.", []),
        ("dependencies", "Stack: Django, Celery", ["stack", "django", "celery"]),
        ("modules", "Start it with `python -m shop.worker`.", ["shop/worker"]),
        ("variables", "```ini\nSHOP_REGION = eu\n```", ["SHOP_REGION"]),
        ("symbols", "Call `send_mail('order_placed')`.", ["send_mail"]),
        ("symbols", "It is in `cart_totals.py::add_tax`.", ["add_tax"]),
        ("symbols", "Run `psql shop_test`.", []),
    ],
)
def test_the_names_that_a_text_claims(check, text, names):
    assert [claim.name for claim in claims(check, text)] == names


def test_a_term_of_a_formula_is_not_placed_in_a_file():
    (symbol,) = claims("symbols", "`netPrice` in `cart.py` is the sum.")
    (term,) = claims("symbols", "`netPrice * (1 + rate)` in `cart.py` is the sum.")
    assert (list(symbol.places), list(term.places)) == (["cart.py"], [])


def test_a_version_that_describes_another_word_is_only_an_example():
    (declared,) = claims("versions", "Use Python 3.9 for the worker.")
    (described,) = claims("versions", "Use Python 3.9 wheels.")
    assert declared.stance is not Stance.EXAMPLE
    assert described.stance is Stance.EXAMPLE


@pytest.mark.parametrize("file", ["app/AGENTS.md", "app/.cursor/rules/style.mdc", "app/memory-bank/plan.md"])
def test_a_clients_folder_speaks_of_the_folder_that_holds_it(file):
    assert location_of(file).folder == "app"
