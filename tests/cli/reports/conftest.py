import pytest

from curator.findings.run import run_audit
from curator.repo.repository import Repository

CART = "".join(f"RATE_{number} = {number}\n" for number in range(20))
NOTES = """# Shop

- Rebase on `origin/master`.
- Totals come from `cart_total()`.
- Mail is sent from `src/mail.py`.
- Be brief with @all, <b>and</b> see [this](https://example.com).
- Releases go out on Tuesdays.
"""


def shared_file(name, text, header=""):
    return {f".memcurate/memories/{name}.md": f"---\nid: {name}\n{header}---\n\n{text}\n"}


@pytest.fixture
def pull_request(shop):
    """A branch that breaks three statements, and adds, changes and retires others."""
    shop.commit(
        {
            "AGENTS.md": NOTES,
            ".github/CODEOWNERS": "* @shop/all\n/src/ @shop/code\n",
            "src/cart.py": f"{CART}def cart_total():\n    pass\n\n\ndef rest():\n    pass\n",
            "src/mail.py": "def send():\n    pass\n",
            **shared_file("mail", "Mail leaves through `src/mail.py`.", 'owner: "@shop/mail"\n'),
            **shared_file("cents", "Amounts are whole cents.", 'owner: "@shop/pay"\n'),
            **shared_file("redux", "Cart state lives in Redux."),
            **shared_file("tax", "Tax is added last.", "tags: [a]\n"),
        }
    )
    shop.git("switch", "--create", "topic")
    shop.move("src/mail.py", "post/mail.py")
    notes = NOTES.replace("Be brief", "Be very brief").replace("Releases go out on Tuesdays", "Use `` a`b ``")
    shop.commit(
        {
            "AGENTS.md": notes,
            "src/cart.py": f"import os\n{CART}def rest():\n    pass\n",
            **shared_file("cents", "Amounts are whole cents.", 'owner: "@shop/bank"\n'),
            **shared_file(
                "tax", "Tax is added last.", "format: 2\ntags:\n  - a\n"
            ),  # Only its layout changes.
            **shared_file(
                "store",
                "Cart state lives in the store.\n## Why\nIt is smaller.",
                "format: 2\nsupersedes: [redux]\n",
            ),
        },
        "Rework the cart",
    )
    return shop


@pytest.fixture
def printed(shop, capsys):
    """Audit in this process, and return what a format prints."""

    def printed(module, **mode):
        module.show(run_audit(Repository.open(shop.root), None, **mode))
        return capsys.readouterr().out

    return printed
