"""What manifests, task files and version files declare."""

import pytest

from curator.ecosystems.manifests import dependencies_in, programs_in
from curator.ecosystems.task_files import RUNNERS
from curator.ecosystems.versions import declared_in

GO_MODULE = "module example.com/shop/till/v2\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.0.1\n)\n"


def test_a_gemfile_gives_its_gems():
    assert dependencies_in("Gemfile", "gem 'rails', '7.1'\n# gem 'puma'\n") == {"rails": "7.1"}


def test_go_modules_are_named_without_their_major_version():
    assert programs_in("go.mod", GO_MODULE) == {"till"}
    assert "chi" in dependencies_in("go.mod", GO_MODULE)


@pytest.mark.parametrize(
    ("runner", "file", "text", "names"),
    [
        ("tox", "tox.ini", "[tox]\nenvlist = py{311,312},\n  lint\n", {"py311", "py312", "lint"}),
        ("nox", "noxfile.py", '@nox.session(name="type-check")\ndef types(s): ...\n', {"type-check"}),
        ("composer", "composer.json", '{"scripts": {"seed": "php seed.php"}}', {"seed"}),
    ],
)
def test_a_runners_file_gives_its_tasks(runner, file, text, names):
    assert RUNNERS[runner].files.fullmatch(file)
    assert names <= RUNNERS[runner].read(text).keys()


@pytest.mark.parametrize(
    ("file", "text"), [(".tool-versions", "nodejs 22.1\n"), ("mise.toml", '[tools]\nnode = "22.1"\n')]
)
def test_a_version_manager_declares_a_tools_version(file, text):
    assert [declared.number for declared in declared_in(file, text, "node")] == [(22, 1)]
