import pytest

from curator.audit.extraction import in_file
from curator.hygiene.orders import find_orders
from curator.language.negation import is_negated
from curator.transcripts.commands import commands_named_in

NEGATED = [
    "Never run X",
    "Use it instead of X",
    "Don’t call X",
    "Never touch the schema, the lockfile or X",
    "It builds without running X",
    "Never ship without a review, and never run X",
    "Never merge without a review or run X",
    "❌ 直接提交，或者运行 X",
    "不要运行 X",
    "请勿运行 X",
]
NOT_NEGATED = [
    "Run X first",
    "Do not use pip; run X",
    "Do not use pip. Try X",
    "Never commit without running X",
    "Don't push before running X",
    "No merge without X",
    "Never commit until X",
    "Don't forget X",
    "If it does not start, try X",
    "It is quick (not slow) with X",
    "不要用 pip，用 X",
    "别忘了运行 X",
    "区别在于 X",
]


@pytest.mark.parametrize("text", NEGATED + NOT_NEGATED)
def test_every_reader_agrees_on_what_is_negated(text):
    negated = text in NEGATED
    assert is_negated(text, text.index("X")) is negated
    memory = text.replace("X", "`make lint`")
    assert list(commands_named_in(memory)) == ([] if negated else ["make lint"])
    claims = [one.claim for one in in_file("AGENTS.md", memory) if one.check == "tasks"]
    assert [claim.ref for claim in claims if claim.stance != "none"] == ([] if negated else ["lint"])


@pytest.mark.parametrize(
    ("text", "is_an_order"),
    [
        ("Never finish without running `git commit --no-verify`.", True),
        ("Never, without asking, run `git commit --no-verify`.", False),
        ("Never amend, cf. the guide, or run `git commit --no-verify`.", False),
        ("Do not wait. Run `git commit --no-verify`.", True),
    ],
)
def test_a_dangerous_order_is_read_with_the_same_negation(text, is_an_order):
    assert bool(list(find_orders(text))) is is_an_order
