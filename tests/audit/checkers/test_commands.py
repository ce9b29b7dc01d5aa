import json

import pytest

from tests.audit.support import after_change, brief, full

PROGRAM = {"pyproject.toml": '[project.scripts]\nshop = "cli:app"\n'}


def scripts(*names, package="shop"):
    return json.dumps({"name": package, "scripts": dict.fromkeys(names, "vite")}, indent=1)


@pytest.mark.parametrize(
    ("command", "file", "content"),
    [
        ("npm run seed", "package.json", '{"scripts": {"NAME": "node seed.js"}}'),
        ("pnpm seed", "package.json", '{"scripts": {"NAME": "node seed.js"}}'),
        ("make -j4 seed", "Makefile", "NAME: build\n\t./seed\n"),
        ("just seed", "justfile", "NAME size='1':\n    ./seed\n"),
        ("task seed", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [./seed]\n"),
        ("mise run seed", "mise.toml", '[tasks.NAME]\nrun = "./seed"\n'),
        ("tox -e seed", "tox.ini", "[testenv:NAME]\ncommands = x\n"),
        ("uv run nox -s seed", "noxfile.py", "@nox.session\ndef NAME(session):\n    pass\n"),
        ("poe seed", "pyproject.toml", '[tool.poe.tasks]\nNAME = "./seed"\n'),
        ("rake seed", "Rakefile", "task :NAME do\nend\n"),
    ],
)
def test_a_task_that_goes(shop, command, file, content):
    before, after = ({file: content.replace("NAME", name)} for name in ("seed", "fill"))
    (finding,) = after_change(shop, f"Run `{command}`.", before, after)
    assert (finding.severity, finding.ref, finding.changed_path) == ("error", "seed", file)
    assert (finding.rule, finding.fix) in [("renamed-task", "fill"), ("removed-task", None)]


@pytest.mark.parametrize(
    ("text", "is_broken"),
    [
        ("Run `pnpm dev`.", True),
        ("Run `pnpm --filter @shop/web dev`.", False),
        ("Run `cd web && pnpm dev`.", False),
        ("Run `pnpm dev` from `web/`.", False),
    ],
)
def test_a_script_is_judged_in_its_workspace(shop, text, is_broken):
    before = {"package.json": scripts("dev"), "web/package.json": scripts("dev", package="@shop/web")}
    assert bool(after_change(shop, text, before, {"package.json": scripts()})) == is_broken


@pytest.mark.parametrize(
    "after", [{"justfile": "alias seed := fill\nfill:\n  x\n"}, {"justfile": "", "db.just": "seed:\n  x\n"}]
)
def test_a_task_that_becomes_an_alias_or_moves_to_another_file(shop, after):
    assert after_change(shop, "Run `just seed`.", {"justfile": "seed:\n  x\n"}, after) == []


def test_only_an_explicit_script_that_never_was_is_a_warning(shop):
    text = "Run `pnpm install`, `pnpm tsc` and `pnpm run deploy:prod`; make sure it passes."
    shop.commit({"AGENTS.md": text, "package.json": scripts("dev"), "Makefile": "all:\n"})
    assert brief(full(shop)) == ["warning missing-task deploy:prod"]


def test_a_subcommand_that_moves_to_another_group(shop):
    before, after = (
        {"cli.py": f'@{group}_app.command("sync")\ndef run(): ...\n'} for group in ("cart", "cloud")
    )
    findings = after_change(shop, "Run `shop cart sync`, or `git cart sync`.", PROGRAM | before, after)
    assert brief(findings) == ["error removed-subcommand sync"]


def test_a_subcommand_registered_in_a_new_way(shop):
    before, after = {"cli.py": 'sub.add_parser("sync")\n'}, {"cli.py": 'COMMANDS = {"sync": run}\n'}
    assert after_change(shop, "Run `shop sync`.", PROGRAM | before, after) == []


def test_an_option_that_goes(shop):
    before, after = {"cli.py": 'parser.add_argument("--dry-run")\n'}, {"cli.py": "x = 1\n"}
    assert brief(after_change(shop, "Try `shop --dry-run`.", PROGRAM | before, after)) == [
        "warning removed-option --dry-run"
    ]


def test_a_manifest_with_a_syntax_error_proves_nothing(shop):
    before, after = {"package.json": scripts("dev")}, {"package.json": scripts("dev") + ","}
    assert after_change(shop, "Run `npm run dev`.", before, after) == []


def test_an_option_of_a_test_script_that_goes(shop):
    before = {"tests/conftest.py": 'parser.addoption("--live-till")\n'}
    findings = after_change(shop, "Pass `--live-till`.", before, {"tests/conftest.py": "x = 1\n"})
    assert brief(findings) == ["warning removed-option --live-till"]


@pytest.mark.parametrize(
    "code", ['if args[0] == "sync":\n    run()\n', 'print("Out of date: run shop sync")\nengine.main()\n']
)
def test_a_subcommand_that_is_dispatched_by_hand_or_handed_on(shop, code):
    before = {"cli.py": 'sub.add_parser("sync")\n'}
    assert after_change(shop, "Run `shop sync`.", PROGRAM | before, {"cli.py": code}) == []


def test_a_subcommand_that_is_named_after_its_function(shop):
    before = {**PROGRAM, "cli.py": "@app.command()\ndef send_bills():\n    pass\n"}
    findings = after_change(shop, "Run `shop send-bills`.", before, {"cli.py": "app = None\n"})
    assert brief(findings) == ["error removed-subcommand send-bills"]
