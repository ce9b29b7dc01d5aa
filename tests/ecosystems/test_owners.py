import pytest

from curator.ecosystems.owners import CodeOwners
from curator.repo import owners
from tests.support import write_files

GITHUB = r"""# Owners
* @all
*.js @web # not @inline
docs/* @docs
logs/
/app/[id]/ @items
[slug].tsx @pages
On\ Call/ rota@example.com
"""
GITLAB = r"""* @all
!*.lock

[Docs][2] @docs @writers
docs/
api/README.md @api
!/docs/made/
/docs/made/index.md @nobody

^[Data]
/db/*.[sS]ql @data
/app/\[id\]/ @items
[docs] @editors
*.txt
"""


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("a.txt", "@all"),
        ("x/a.js", "@web"),
        ("docs/a.md", "@docs"),
        ("docs/api/a.md", "@all"),
        ("x/docs/a.md", "@all"),
        ("x/logs/a", None),
        ("app/[id]/page.tsx", "@items"),
        ("app/i/page.tsx", "@all"),
        ("blog/[slug].tsx", "@pages"),
        ("On Call/a.md", "rota@example.com"),
    ],
)
def test_on_github_the_last_rule_that_fits_wins(home, path, owner):
    write_files(home, {"CODEOWNERS": GITHUB})
    assert CodeOwners(home).of(path) == owner


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("a.py", "@all"),
        ("x/uv.lock", None),
        ("x/docs/a/b.md", "@all @docs @writers"),
        ("x/api/README.md", "@all @api"),
        ("docs/made/index.md", "@all"),
        ("docs/a.txt", "@all @editors"),
        ("db/a.sql", "@all @data"),
        ("app/[id]/page.tsx", "@all @items"),
    ],
)
def test_on_gitlab_each_section_has_its_say(home, path, owner):
    write_files(home, {"CODEOWNERS": GITLAB})
    assert CodeOwners(home).of(path) == owner


@pytest.mark.parametrize(
    ("remote", "owner"), [("github.com/a/b", "@hub"), ("gitlab.example.com/a/b", "@lab"), (None, "@hub")]
)
def test_the_host_decides_which_file_counts(home, remote, owner):
    write_files(home, {".github/CODEOWNERS": "* @hub", ".gitlab/CODEOWNERS": "* @lab"})
    assert CodeOwners(home, remote).of("a.py") == owner


def test_on_github_a_line_like_a_section_is_a_folder(home):
    write_files(home, {"CODEOWNERS": "[id] @items\n"})
    assert CodeOwners(home, "github.com/a/b").of("app/[id]/page.tsx") == "@items"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(home, encoding):
    write_files(home, {"CODEOWNERS": "* @all\r\n/src/ @src \r\n".encode(encoding)})
    assert [CodeOwners(home).of(path) for path in ("a.py", "src/a.py")] == ["@all", "@src"]


def test_the_released_reader_gives_the_rules_in_the_order_in_which_they_win(home):
    write_files(home, {"CODEOWNERS": "* @all\n/logs/\n"})
    assert owners.read_codeowners(home) == [("logs/**", None), ("**/*/**", "@all")]
