import pytest

from curator.language.passage import Passage
from curator.language.paths import named_paths, paths_in
from curator.relations.tokens import Kind, tokenise


@pytest.mark.parametrize("markup", ["`{}`", "{}", "({})", "**{}**", "`{}:12`", "`vitest {}`"])
@pytest.mark.parametrize(
    "path", ["src/cart.py", "app/(auth)/login.tsx", "app/[id]/page.tsx", "src/{cart,till}.py", "src/*.py"]
)
def test_every_reader_finds_the_same_path(markup, path):
    text = f"Start at {markup.format(path)}."
    assert paths_in(text) == [path]
    assert [named.path for named in named_paths(Passage(text))] == [path]
    terms = [token.term for token in tokenise(text) if token.kind is Kind.PATH]
    assert [term.removesuffix("**").lstrip("*") for term in terms] == [path]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("See ./docs/, [the cart](src/cart.py#L3) and @src/cart.py.", ["docs", "src/cart.py"]),
        ("Each has a `plugins/<name>/main.py`.", ["plugins"]),
        ("先改src/cart.py，再看`docs/设计.md`。", ["src/cart.py", "docs/设计.md"]),
        ("Not https://x.org/a.py, x.org/a.py, /etc/a.conf, ~/a/b.py, ../a/b.py, 1/2 or cart.py.", []),
    ],
)
def test_only_paths_within_a_repository_are_found(text, paths):
    assert paths_in(text) == paths
