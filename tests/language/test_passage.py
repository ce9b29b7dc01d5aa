import pytest

from curator.language.invocations import invocations
from curator.language.negation import has_prohibition
from curator.language.passage import Passage
from curator.language.paths import named_paths
from curator.language.stance import Stance


def paths(text, language=None):
    return {named.path: named for named in named_paths(Passage(text, language=language))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `cart.py`, `Dockerfile` and `.envrc`, but not `total`.", ["cart.py", "Dockerfile", ".envrc"]),
        ("See `src\\cart.py`.", ["src/cart.py"]),
        ("See [the notes](docs/q&a.md).", ["docs/q&a.md"]),
        ("See `@cart.py`.", ["cart.py"]),
        ("Ask [the team](mailto:team).", []),
        ("See [`src/cart.py`](docs/cart.md).", ["docs/cart.md", "src/cart.py"]),
    ],
)
def test_the_ways_to_name_a_path(text, expected):
    assert list(paths(text)) == expected


def test_a_folders_name_may_hold_a_space():
    assert "docs/Style Guide/forms.md" in paths("See `docs/Style Guide/forms.md`.")


def test_a_name_may_lie_in_the_places_named_before_it():
    assert paths("In `web/`, see `cart.py`.")["cart.py"].places == ("web",)


def test_listed_folders_do_not_lie_in_each_other():
    assert paths("See `cart/`, `till/` and `stock/`.")["stock"].places == ()


def test_a_path_knows_its_line():
    assert paths("Start here,\nthen read `src/cart.py`.")["src/cart.py"].line == 1


def test_a_drawn_tree_needs_few_file_names():
    assert "src/cart" in paths("src/\n├── cart\n└── till", language="")


@pytest.mark.parametrize("block", ["# Deprecated\npython old/run.py", "python old/run.py  # deprecated"])
def test_a_remark_in_a_code_block_sets_the_stance(block):
    assert paths(block, language="sh")["old/run.py"].stance is Stance.NONE


def test_the_python_version_is_no_part_of_a_sessions_name():
    ((command, _),) = Passage("nox -s tests-3.12", language="sh").commands
    assert [invocation.task for invocation in invocations(command)] == ["tests"]


def test_a_chinese_prohibition_counts_wherever_it_stands():
    assert has_prohibition("是禁止的")
    assert not has_prohibition("有区别")
