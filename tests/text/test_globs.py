import pytest

from curator.text.globs import covers, matches


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("src/*.py", "src/a.py", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("**/test_*.{js,ts}", "a/b/test_x.ts", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("**/a/" * 30 + "b", "a/" * 60 + "c", False),
    ],
)
def test_matches(pattern, path, expected):
    assert matches(pattern, path) is expected


def test_a_folder_covers_what_is_in_it():
    assert covers("./src/auth/", "src/auth/keys.py")
    assert covers("src/auth/keys.py", "src/auth/keys.py")
    assert not covers("src/auth", "src/authors.py")


def test_a_pattern_longer_than_any_path_matches_nothing():
    assert not matches("*" * 100_000, "cart.py")
