import pytest

from curator.audit.extraction import in_file


def stated(text):
    claims = [one.claim for one in in_file("AGENTS.md", text) if one.check == "paths"]
    return {claim.ref: claim.stance for claim in claims if claim.stance != "none"}


@pytest.mark.parametrize(
    "text",
    [
        "Never commit `a/old.py`; use `a/new.py`.",
        "Edit `a/new.py`, not `a/old.py`.",
        "`a/new.py` was extracted from `a/old.py`.",
        "`a/old.py` and `a/older.py` are gone — see `a/new.py`.",
        "`a/new.py` (formerly `a/old.py`) holds it.",
        "It is not slow (unlike `a/old.py`). It is in `a/new.py`.",
        "In the billing repo it is `a/old.py`. Here it is `a/new.py`.",
        "不要改 `a/old.py`，请用 `a/new.py`。",
        "Do not touch these:\n\n- `a/old.py`\n\nStart at `a/new.py`.",
        "## Removed\n\n- `a/old.py`\n\n## Layout\n\n- `a/new.py`",
        "## Some historical background\n\n- `a/old.py`\n\n## Layout\n\n- `a/new.py`",
        "Invoices come from the billing repo. Open billing's `a/old.py`. Then open `a/new.py`.",
        "## Recent changes\n\n- `a/old.py`\n\n## Before deployment\n\n- `a/new.py`",
        "It was located in `a/old.py`. Start at `a/new.py`.",
        "To avoid a cycle, `a/new.py` imports late. <!-- x -->\n\n<!-- `a/old.py` -->",
    ],
)
def test_wording_is_judged_by_the_clause(text):
    assert stated(text) == {"a/new.py": "states"}


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Helpers such as `a/b.py`.", "example"),
        ("The build generates `a/b.py`.", "makes"),
        ("`a/b.py` (gitignored) holds keys.", "makes"),
        ("The setting defaults to `a/b.py`.", "makes"),
        ("There is no `a/b.py`.", "denies"),
        ("Don't forget `a/b.py`.", "states"),
    ],
)
def test_weaker_stances(text, stance):
    assert stated(text) == {"a/b.py": stance}
