import codecs

import pytest

from curator.model.finding import Concern, Finding, Severity
from curator.repo.repository import Repository
from curator.review.fix import fix_file, fixed_text
from tests.audit.support import full


@pytest.mark.parametrize(
    ("rule", "ref", "text", "expected"),
    [
        (
            "moved-path",
            "a/b.py",
            "See a/b.py, `a/b.py:3`, x/a/b.py and a/b.pyi.",
            "See N, `N:3`, x/a/b.py and a/b.pyi.",
        ),
        (
            "renamed-task",
            "dev",
            "For dev work, `pnpm dev` or `pnpm dev:web`.",
            "For dev work, `pnpm N` or `pnpm dev:web`.",
        ),
        ("renamed-symbol", "total", "The total is `Cart.total`, total().", "The total is `Cart.N`, N()."),
        ("renamed-symbol", "cart_sum", "cart_sum in cart_sum.py", "N in cart_sum.py"),
    ],
)
def test_only_the_token_changes(rule, ref, text, expected):
    finding = Finding(
        rule=rule, severity=Severity.ERROR, concern=Concern.CONFLICT, message="", ref=ref, fix="N"
    )
    assert fixed_text(text, [finding]) == expected


def test_a_file_keeps_its_form_and_its_history_lines(shop):
    def saved(name):
        text = f"• Café: `src/{name}.py`\r\n• The old `src/a.py` was slow.\r\n"
        return codecs.BOM_UTF16_LE + text.encode("utf-16-le")

    shop.commit({"AGENTS.md": saved("a"), "src/a.py": "code"})
    shop.move("src/a.py", "src/b.py")
    assert len(fix_file(Repository.open(shop.root), full(shop))) == 1
    assert (shop.root / "AGENTS.md").read_bytes() == saved("b")
    assert full(shop) == []
