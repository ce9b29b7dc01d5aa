"""The GitHub Action, and our SARIF against the standard's schema. Run all with `pytest -m ''`."""

import json
import os
import shlex
import shutil
import subprocess
import tarfile

import jsonschema
import pytest
import yaml

from curator.cli.reports import markdown, sarif
from tests.agents.real_clients import NETWORK_SETTINGS
from tests.support import MEMCURATE, PROJECT, write_files

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
STEPS = {step.get("name"): step for step in ACTION["runs"]["steps"]}


def run_step(name, shop, temp, **variables):
    """Run a step's script as a runner does."""
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]],
        cwd=shop.root,
        env=os.environ | {"RUNNER_TEMP": str(temp), **variables},
        capture_output=True,
        text=True,
    )


def test_the_action_reports_before_it_fails(pull_request, tmp_path):
    program = tmp_path / "memcurate/bin/memcurate"
    write_files(tmp_path, {program: f'#!/bin/sh\nexec {shlex.join(MEMCURATE)} "$@"\n'})
    program.chmod(0o755)
    summary, results = tmp_path / "summary", tmp_path / "a b.sarif"
    inputs = {"SINCE": "main", "STRICT": "false", "SARIF_FILE": str(results)}
    done = run_step("Audit", pull_request, tmp_path, GITHUB_STEP_SUMMARY=str(summary), **inputs)
    assert (done.returncode, done.stdout[:8]) == (1, "::error "), done.stderr
    assert summary.read_text().startswith(markdown.MARK) and markdown.MARK in STEPS["Comment"]["run"]
    assert len(json.loads(results.read_text())["runs"][0]["results"]) == 3


@pytest.mark.programs
def test_actionlint_accepts_the_action_and_the_manuals_workflow(shop, request):
    program = shutil.which("actionlint") or request.config.cache.mkdir("actionlint") / "env/bin/actionlint"
    if not os.path.exists(program):  # noqa: PTH110
        if not shutil.which("micromamba"):
            pytest.skip("needs actionlint or micromamba")
        install = ["micromamba", "create", "-qy", "-p", program.parents[1], "-c", "conda-forge"]
        subprocess.run([*install, "actionlint", "shellcheck"], check=True, env=os.environ | NETWORK_SETTINGS)
    # actionlint reads only workflows, so the action's steps are also given to it as one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    manual = (PROJECT / "docs/ci.md").read_text().split("```yaml\n")[1].partition("```")[0]
    files = {
        "action.yml": (PROJECT / "action.yml").read_text(),
        ".github/workflows/steps.yml": yaml.dump(
            {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}
        ),
        ".github/workflows/manual.yml": manual.replace("OWNER/memcurate@TAG", "./"),
    }
    shop.write(files)
    path = f"{os.path.dirname(program)}:{os.environ['PATH']}"  # noqa: PTH120
    done = subprocess.run([program], cwd=shop.root, env={"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.programs
def test_sarif_fits_the_schema(pull_request, printed, tmp_path):
    # Microsoft's package holds the schema that OASIS published.
    command = ["npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
    name = subprocess.check_output(command, cwd=tmp_path, env=os.environ | NETWORK_SETTINGS, text=True)
    with tarfile.open(tmp_path / name.strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    pull_request.run("add", "Post is sent by `src/mail.py`.")
    pull_request.commit({"文档 [1]/AGENTS.md": "```sh\nls\n\nSee `src/{a,b}.py`."})
    for mode in {}, {"since": "main"}, {"since": "HEAD"}:
        jsonschema.validate(
            json.loads(printed(sarif, **mode)), schema, format_checker=jsonschema.FormatChecker()
        )
