import codecs

import pytest

from curator.model.finding import Concern, Finding, Severity
from curator.repo.repository import Repository
from curator.review.fix import fix_file
from curator.review.replacing import fixed_text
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
    assert [(finding.line, finding.fix) for finding in full(shop)] == [(2, None)]


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("[guide](a/b.md#top)", "a/B (2).md", "[guide](a/B%20%282%29.md#top)"),
        ("[a/b.md](<a/b.md>)", "a/B 100%.md", "[a/B 100%.md](<a/B 100%25.md>)"),
        ("[guide]: ./x a/b.md\n[guide]: a/b.md", "a/c#.md", "[guide]: ./x a/c#.md\n[guide]: a/c%23.md"),
        ('<img src="a/b.md">', "a/b c.md", '<img src="a/b%20c.md">'),
        ("Read @a/b.md first.", "a/b c.md", r"Read @a/b\ c.md first."),
        ("Read `a/b.md` first.", "a/b c.md", "Read `a/b c.md` first."),
        ("Run `bash a/b.md --now`.", "a/b c.md", "Run `bash 'a/b c.md' --now`."),
        ("Run `cat 'a/b.md'`.", "a/it's.md", r"Run `cat 'a/it'\''s.md'`."),
        ('Run `cat "it\'s" "a/b.md"`.', "a/$id.md", 'Run `cat "it\'s" "a/\\$id.md"`.'),
        ("Run `cat a/b.md`.", "-b.md", "Run `cat ./-b.md`."),
        ("```sh\nA=1 a/b.md\n```\nSee a/b.md.", "a/(x).md", "```sh\nA=1 'a/(x).md'\n```\nSee a/(x).md."),
        ("```yaml\nfile: a/b.md\n```", "a/b c.md", "```yaml\nfile: a/b c.md\n```"),
        ("| a/b.md | docs |", "a/b|c.md", r"| a/b\|c.md | docs |"),
        ("Read `a/b.md`.", "a/`b.md", "Read `a/b.md`."),
    ],
)
def test_a_new_path_is_valid_where_it_stands(text, new, expected):
    finding = Finding(
        rule="moved-path",
        severity=Severity.ERROR,
        concern=Concern.CONFLICT,
        message="",
        ref="a/b.md",
        fix=new,
    )
    assert fixed_text(text, [finding]) == expected


def test_a_fixed_link_and_command_pass_the_next_audit(shop):
    text = "- See [the steps](docs/steps.md).\n\n```sh\ncat docs/steps.md\n```\n"
    shop.commit({"AGENTS.md": text, "docs/steps.md": "Tag, then push.\n"})
    shop.move("docs/steps.md", "docs/All steps.md")
    assert len(fix_file(Repository.open(shop.root), full(shop))) == 2
    fixed = text.replace("(docs/steps.md)", "(docs/All%20steps.md)").replace(
        "docs/steps.md", "'docs/All steps.md'"
    )
    assert (shop.root / "AGENTS.md").read_text() == fixed
    assert full(shop) == []
