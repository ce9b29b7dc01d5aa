import pytest

from tests.audit.support import after_change, brief, full

PROJECT = {
    "package.json": '{"engines": {"node": ">=22"}, "scripts": {"dev": "x"}, "dependencies": {"@acme/charts": "1"}}',
    "src/cart.js": "x",
}
TEXT = "Requires Node 18+.\n\nRun `npm run plot`, then read `src/axes.js`.\n"


@pytest.mark.parametrize(
    "file", ["skills/plots/SKILL.md", ".claude/skills/plots/SKILL.md", ".claude/agents/plotter.md"]
)
def test_a_text_about_something_else_gets_only_what_history_proves(shop, file):
    text = f"{TEXT}\nSee `src/cart.js`."
    findings = after_change(shop, text, PROJECT, {"src/cart.js": None, "src/till.js": "y"}, file)
    assert brief(findings) == ["error deleted-path src/cart.js"]


def test_a_page_of_such_a_skill_too(shop):
    skill = ".claude/skills/plots"
    shop.commit({f"{skill}/SKILL.md": "See [the axes](axes.md).", f"{skill}/axes.md": TEXT, **PROJECT})
    assert full(shop) == []


def test_the_projects_own_skill_is_judged_in_full(shop):
    shop.commit(
        {
            ".claude/skills/plots/SKILL.md": f"{TEXT}\nSee `src/cart.js` and `src/till.js`.",
            "src/till.js": "y",
            **PROJECT,
        }
    )
    assert {finding.rule for finding in full(shop)} == {"wrong-version", "missing-task", "missing-path"}


@pytest.mark.parametrize(
    ("file", "errors"), [("skills/plots/SKILL.md", 0), (".claude/skills/plots/SKILL.md", 2)]
)
def test_a_shipped_skill_names_the_settings_of_its_users(shop, file, errors):
    before = {".plots/themes/dark.css": "a {}", "plots.yaml": "size: 1"}
    text = "Themes go in `.plots/themes/`. Sizes are in `plots.yaml`."
    assert len(after_change(shop, text, before, dict.fromkeys(before), file)) == errors


def test_a_shipped_skill_names_the_documents_and_packages_of_its_users(shop):
    before = {"package.json": '{"dependencies": {"plotly": "1"}}', "docs/legend.md": "x"}
    after = {"package.json": "{}", "docs/legend.md": None}
    text = "Explain colours in `legend.md`. Charts are often drawn with plotly."
    assert after_change(shop, text, before, after, "skills/plots/SKILL.md") == []
