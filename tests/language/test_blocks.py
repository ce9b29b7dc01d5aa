import pytest

from curator.audit.extraction import in_file, in_memory
from curator.model.memory import Memory


def claims_in_memory(text):
    return [one.claim for one in in_memory(Memory(id="m", content=text))]


@pytest.mark.parametrize(
    "text",
    [
        "- Never edit these:\n  - `a/old.py`\n- Start at `a/new.py`.",
        "Never edit these:\n\n- `a/old.py`\n\nStart at `a/new.py`.",
        "## Removed\n### Scripts\n- `a/old.py`\n## Layout\n- `a/new.py`",
        "<!-- `a/old.py` -->\n\n~~~sh\ncat a/new.py\n~~~",
        "| File | Note |\n|---|---|\n| `a/old.py` (removed) | none |\n| `a/new.py` | the cart |",
    ],
)
def test_a_stored_memory_makes_the_claims_that_a_file_would(text):
    claims = claims_in_memory(text)
    assert [claim.name for claim in claims if "/" in claim.name and claim.stance != "none"] == ["a/new.py"]
    assert claims == [one.claim for one in in_file("AGENTS.md", text)]


def test_a_diagram_is_read_without_its_fences():
    assert [claim.name for claim in claims_in_memory("src/\n└── cart.py")] == ["src", "src/cart.py"]


def test_a_memory_beyond_the_parsers_limits_is_read_as_one_passage():
    text = "".join(f"{'  ' * depth}- deeper\n" for depth in range(50)) + "Start at `a/new.py`."
    assert [claim.name for claim in claims_in_memory(text)] == ["a/new.py"]
