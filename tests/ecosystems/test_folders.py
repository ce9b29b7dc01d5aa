import pytest

from curator.audit.facts.code_file import is_test
from curator.ecosystems.folders import OTHER_PROJECTS, SELDOM_MEANT, SELF_CONTAINED


@pytest.mark.parametrize("name", ["fixtures", "__fixtures__", "e2e-fixture", "testdata", "test-data"])
def test_every_use_knows_every_spelling_of_a_fixture_folder(name):
    path = f"pkg/{name}/app/package.json"
    assert SELDOM_MEANT.search(path) and OTHER_PROJECTS.search(path) and is_test(path)
    assert SELF_CONTAINED.match(path)[0] == f"pkg/{name}/app/"


def test_a_name_counts_only_as_a_whole_folder():
    for path in "src/vendors/list.py", "src/vendor", "my_node_modules/a.js":
        assert not SELDOM_MEANT.search(path) and not OTHER_PROJECTS.search(path)
