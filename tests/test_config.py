import pytest

from curator.config import load_settings, store_path, user_settings_path
from curator.errors import SettingsError
from tests.support import write_files


def test_the_repositorys_settings_lie_over_the_users(shop):
    write_files(
        "/", {user_settings_path(): "[lifecycle]\ngrace_days = 3\nlease_days = { bug = 5, fact = 6 }\n"}
    )
    shop.write({".memcurate/config.toml": "[lifecycle.lease_days]\r\nfact = 7\r\n".encode("utf-8-sig")})
    policy = load_settings(shop.root).policy
    assert (policy.grace_days, policy.lease_days["bug"], policy.lease_days["fact"]) == (3, 5, 7)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[lifecycle", "line 1|end of document"),
        ("[lifecycle]\ngrace = 3", "unknown field `grace`.*lifecycle"),
        ("[lifecycle.lease_days]\nfact = 'long'", "Expected `int`.*lifecycle.lease_days"),
        ("[audit]\nexclude = 'docs'", "Expected `array`.*audit.exclude"),
        ("[[audit.dismiss]]\nref = 'a.py'", "needs a reason"),
        ("[lifecycle]\ngrace_days = -1", ">= 0.*grace_days"),
        ("[lifecycle.lease_days]\nrumour = 3", "'rumour'"),
        ("# café".encode("latin-1"), "not in UTF-8"),
        ("[audit]".encode("utf-16-le"), "not in UTF-8"),
        pytest.param("#" * 2**21, "over the limit", id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_file(shop, text, complaint):
    shop.write({".memcurate/config.toml": text})
    with pytest.raises(SettingsError, match=f"config.toml.*({complaint})"):
        load_settings(shop.root)


def test_only_the_person_chooses_keys(shop):
    write_files("/", {user_settings_path(): "[keys]\nbury = 'a'\n"})
    assert load_settings(shop.root).keys == {"bury": "a"}
    shop.write({".memcurate/config.toml": "[keys]\nbury = 'a'\n"})
    with pytest.raises(SettingsError, match="cannot choose your keys"):
        load_settings(shop.root)


def test_settings_are_not_read_through_a_link_out_of_the_repository(shop, home):
    write_files(home, {"elsewhere/config.toml": ""})
    (shop.root / ".memcurate").symlink_to(home / "elsewhere")
    with pytest.raises(SettingsError, match="outside the repository"):
        load_settings(shop.root)


def test_the_flag_comes_before_the_variable_and_the_variable_before_the_default(home, monkeypatch):
    assert store_path().is_relative_to(home)
    monkeypatch.setenv("MEMCURATE_DB", "~/variable.db")
    assert store_path() == home / "variable.db"
    assert store_path(home / "flag.db") == home / "flag.db"


def test_settings_that_link_to_nothing_are_not_taken_for_empty(shop):
    (shop.root / ".memcurate").mkdir()
    (shop.root / ".memcurate/config.toml").symlink_to("moved.toml")
    with pytest.raises(SettingsError, match="link to nothing"):
        load_settings(shop.root)
