import pytest

from curator.config import user_settings_path
from curator.errors import SettingsError
from curator.tui import keymap
from tests.helpers import current, propose
from tests.support import write_files
from tests.tui.driving import app_on


@pytest.fixture(autouse=True)
def default_keys_afterwards():
    yield
    keymap.chosen.clear()


def choose(keys):
    write_files("/", {user_settings_path(): f"[keys]\n{keys}\n"})


@pytest.mark.anyio
async def test_chosen_keys_replace_the_default_ones_and_show_in_the_hints(empty, review):
    choose('approve = "b"\nbury = "a, !"\ntheme = "T"\ngrave = "9"')
    memories = [propose(empty, "Logos are SVG."), propose(empty, "The blog is static.")]
    async with review(empty) as app:
        assert "b approve" in app.text
        assert "a bury" in app.text
        assert "9 Grave" in app.text
        await app.press("3", "b", "!", "T")
        assert not app.app.current_theme.dark
        assert app.main.tab == "queue"
    assert [current(empty, one).status for one in memories] == ["active", "buried"]


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('aprove = "y"', "no command 'aprove'"),
        ('approve = "b"', "b would run both approve and bury"),
        ('approve = "/"', "/ would run both approve and start_filter"),
        ('approve = ""', "empty key"),
    ],
)
def test_a_mistake_in_the_keys_is_named_before_the_app_opens(empty, keys, complaint):
    choose(keys)
    with pytest.raises(SettingsError, match=complaint):
        app_on(empty.repo.root)
