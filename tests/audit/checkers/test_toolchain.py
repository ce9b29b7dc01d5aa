import json

import pytest

from tests.audit.support import after_change, brief, full, stored

PNPM = {"package.json": "{}", "pnpm-lock.yaml": "a"}


@pytest.mark.parametrize("text", ["Run `pnpm install`.", "Always use pnpm, not npm."])
def test_a_change_of_package_manager(shop, text):
    (finding,) = after_change(shop, text, PNPM, {"pnpm-lock.yaml": None, "bun.lock": "b"})
    assert (brief([finding]), finding.replacement) == (["error wrong-package-manager pnpm"], "bun")


def test_two_lockfiles_prove_nothing(shop):
    assert after_change(shop, "Run `pnpm install`.", PNPM, {"bun.lock": "b"}) == []


def test_a_manager_that_was_never_the_projects(shop):
    shop.commit(PNPM)
    assert brief(stored(shop, "Use npm for all installs.")) == ["error wrong-package-manager npm"]
    assert stored(shop, "Never use npm. Get it with `npm install -g pnpm`.") == []


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("left-pad", "package.json", '{"dependencies": {"NAME": "1"}}'),
        ("httpx", "pyproject.toml", '[project]\ndependencies = ["NAME>=1"]\n'),
        ("serde_json", "Cargo.toml", '[dependencies]\nNAME = "1"\n'),
        ("till_db", "mix.exs", 'defp deps do\n  [\n    {:NAME, "~> 1.0"}\n  ]\nend\n'),
        ("till-db", "shop.gemspec", 'spec.add_dependency "NAME", "~> 1.0"\n'),
        ("Till.Db", "Shop.csproj", '<PackageReference Include="NAME" Version="1.0" />\n'),
        ("go-mock", "go.mod", "require (\n\tgithub.com/x/NAME v1.0.0\n)\n"),
    ],
)
def test_a_dependency_that_goes(shop, name, file, content):
    before, after = ({file: content.replace("NAME", one)} for one in (name, "other"))
    assert brief(after_change(shop, f"Prefer `{name}`.", before, after)) == [
        f"error removed-dependency {name}"
    ]


def test_a_tool_that_is_still_run_is_not_stale(shop):
    before = {"requirements.txt": "ruff\n", "Makefile": "lint:\n\tuvx ruff check\n"}
    assert after_change(shop, "Lint with `ruff`.", before, {"requirements.txt": ""}) == []


@pytest.mark.parametrize(
    ("text", "ref", "file", "content", "old", "new"),
    [
        ("Python 3.11+", "3.11+", "pyproject.toml", '[project]\nrequires-python = ">=V"\n', "3.11", "3.12"),
        ("We use Node 20.", "20", ".nvmrc", "V\n", "20.1.0", "24"),
        ("Requires Go 1.22 or later.", "1.22", "go.mod", "module x\n\ngo V\n", "1.22.3", "1.24"),
        (
            "The UI is React 18.",
            "18",
            "package.json",
            '{"dependencies": {"react": "^V"}}',
            "18.2.0",
            "19.0.0",
        ),
        ("Built on `node:20-alpine`.", "node:20-alpine", "Dockerfile", "FROM node:V-alpine\n", "20", "22"),
    ],
)
def test_a_version_that_moves_on(shop, text, ref, file, content, old, new):
    before, after = ({file: content.replace("V", version)} for version in (old, new))
    assert brief(after_change(shop, text, before, after)) == [f"error wrong-version {ref}"]


@pytest.mark.parametrize(
    "text", ["Python 3.12+", "Added in Python 3.8.", "Python 3.14", "Step 2, Python v2 client"]
)
def test_a_minimum_is_not_a_pin(shop, text):
    shop.commit({"AGENTS.md": text, ".python-version": "3.14.1\n"})
    assert full(shop) == []


def test_a_main_branch_of_another_name(shop):
    shop.commit({"AGENTS.md": "Branch from `origin/master`."})
    assert brief(full(shop)) == ["warning missing-branch origin/master"]
    shop.git("branch", "master")
    assert full(shop) == []


GO = [{"go.mod": f"module x\n\ngo {version}\n"} for version in ("1.22", "1.24")]


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Join lists with the `slices` package (Go 1.22+).", False),
        ("## Ranging over numbers (Go 1.22)", False),
        ("Feel free to use Go 1.22 features.", False),
        ("Each turn of a loop has its own variable in Go 1.22+.", False),
        ("## Backend (Go 1.22)", True),
        ("The shop is written in Go 1.22+.", True),
    ],
)
def test_the_version_that_brought_a_feature_does_not_move_on(shop, text, is_stale):
    assert bool(after_change(shop, text, *GO)) == is_stale


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("API v1 serves the tills.", "x.org/api vV.0.0"),
        ("Ledger 1 is closed.", "x.org/ledger vV.0.0 // indirect"),
    ],
)
def test_a_number_that_is_not_a_packages_version(shop, text, line):
    before, after = ({"go.mod": f"require (\n\t{line.replace('V', major)}\n)\n"} for major in "10")
    assert after_change(shop, text, before, after) == []


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Run `bun --smol tools/seed.ts`.", False),
        ("Run `bun test`.", False),
        ("Use Bun's profiler.", False),
        ("Run `bun run lint`.", True),
    ],
)
def test_bun_stays_a_runtime_under_another_manager(shop, text, is_stale):
    before = {"package.json": '{"scripts": {"lint": "x"}}', "bun.lock": "b"}
    assert bool(after_change(shop, text, before, {"bun.lock": None, "pnpm-lock.yaml": "a"})) == is_stale


@pytest.mark.parametrize(
    ("text", "name", "file", "content"),
    [
        ("Run `pnpm --filter=@shop/till exec tsc`.", "@shop/till", "a/package.json", '{"name": "NAME"}'),
        ("Run `cargo test -p shop-till`.", "shop-till", "a/Cargo.toml", '[package]\nname = "NAME"\n'),
        ("Run `shop-till open`.", "shop-till", "package.json", '{"bin": {"NAME": "cli.js"}}'),
    ],
)
def test_a_package_or_program_of_our_own_that_goes(shop, text, name, file, content):
    before, after = ({file: content.replace("NAME", one)} for one in (name, "shop-desk"))
    assert brief(after_change(shop, text, before, after)) == [f"warning removed-package {name}"]


def test_a_program_that_is_now_built_another_way(shop):
    before = {"package.json": '{"bin": {"shop-till": "cli.js"}}'}
    after = {"package.json": "{}", "build.js": 'bundle("shop-till")\n'}
    assert after_change(shop, "Run `shop-till open`.", before, after) == []


@pytest.mark.parametrize(
    ("text", "script", "expected"),
    [
        ("Run `npm run lint`.", "npm run lint:all", []),
        ("Run `npm run lint`.", "pnpm run lint:all", ["error"]),
        ("Where you find `package-lock.json`, refresh it with `npm install`.", "x", []),
        ("Quote commands, for example `npm install`.", "x", ["warning"]),
    ],
)
def test_a_former_managers_command_that_may_still_be_meant(shop, text, script, expected):
    before = {"package.json": json.dumps({"scripts": {"lint": script}}), "package-lock.json": "a"}
    findings = after_change(shop, text, before, {"package-lock.json": None, "pnpm-lock.yaml": "b"})
    assert [one.severity for one in findings if one.rule == "wrong-package-manager"] == expected


def test_a_list_of_licences_keeps_no_dependency_alive(shop):
    before = {"package.json": '{"dependencies": {"koa": "2"}}', "THIRD_PARTY_NOTICES": "koa\n"}
    findings = after_change(shop, "Routes use `koa`.", before, {"package.json": "{}"})
    assert brief(findings) == ["error removed-dependency koa"]


@pytest.mark.parametrize(("command", "errors"), [("npm upgrade shop-cli", 0), ("npm upgrade", 1)])
def test_users_upgrade_a_package_with_any_manager(shop, command, errors):
    before = {"package.json": "{}", "package-lock.json": "{}"}
    after = {"package-lock.json": None, "yarn.lock": "x"}
    assert len(after_change(shop, f"Restart after `{command}`.", before, after)) == errors
