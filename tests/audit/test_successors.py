"""A fix is offered only where a path has exactly one successor."""

import pytest

from tests.audit.support import after_change, full


def body(name, lines=8):
    return "".join(f"{name}_{number} = {number}\n" for number in range(lines))


@pytest.mark.parametrize(
    ("content", "after", "expected"),
    [
        ("", {"logs/.keep": ""}, ("deleted-path", None)),
        ("\n", {"post/mail.py": "\n"}, ("moved-path", None)),
        (body("a"), {"web/mail.py": body("a"), "cli/mail.py": body("a")}, ("moved-path", None)),
        (
            body("a", 7) + body("b", 3),
            {"lib/in.py": body("a", 7), "lib/out.py": body("b", 3)},
            ("moved-path", None),
        ),
        (body("a"), {"lib/post.py": body("a", 9)}, ("moved-path", "lib/post.py")),
    ],
    ids=["empty", "blank", "copied twice", "split", "renamed and edited"],
)
def test_a_file(shop, content, after, expected):
    (finding,) = after_change(
        shop, "See `lib/mail.py`.", {"lib/mail.py": content}, {"lib/mail.py": None, **after}
    )
    assert (finding.rule, finding.fix) == expected


@pytest.mark.parametrize(("last_home", "fix"), [("web", "web/"), (None, "web/"), ("kit", None)])
def test_a_folder_must_have_moved_whole(shop, last_home, fix):
    before = {f"app/{name}.py": body(name) for name in "abcd"}
    after = dict.fromkeys(before) | {f"web/{name}.py": body(name) for name in "abc"}
    after |= {f"{last_home}/d.py": body("d")} if last_home else {}
    (finding,) = after_change(shop, "The code is in `app/`.", before, after)
    assert (finding.severity, finding.fix) == ("error", fix)


def test_a_folder_that_was_split_over_two_commits(shop):
    shop.commit({"AGENTS.md": "The code is in `app/`.", "app/a.py": body("a"), "app/b.py": body("b")})
    shop.commit({"app/a.py": None, "kit/a.py": body("a")})
    shop.commit({"app/b.py": None, "web/b.py": body("b")})
    assert [finding.fix for finding in full(shop)] == [None]
