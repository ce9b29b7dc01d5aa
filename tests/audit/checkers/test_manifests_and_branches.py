"""Versions against manifests as people really write them, and branches that were left behind."""

import pytest

from curator.ecosystems.manifests import parse_json
from tests.audit.support import after_change, brief, full


def project(*frameworks):
    old = "<!-- <TargetFramework>net8.0</TargetFramework> -->"
    return f"<Project>{old}<TargetFrameworks>{';'.join(frameworks)}</TargetFrameworks></Project>"


@pytest.mark.parametrize(
    "text", ["It targets `net8.0`.", "It is built with .NET 8.", "- **Framework**: ASP.NET Core 8.0"]
)
def test_a_dotnet_version_is_checked_against_the_project_file(shop, text):
    before, after = project("net8.0-windows", "net10.0"), project("net10.0")
    (finding,) = after_change(shop, text, {"src/Till.fsproj": before}, {"src/Till.fsproj": after})
    assert (finding.rule, finding.replacement) == ("wrong-version", "10.0")


def test_the_sdk_has_a_version_of_its_own(shop):
    sdk = '{\n  // "version": "9.0.100"\n  "sdk": {"version": "%s"}\n}'
    before = {"Till.csproj": project("net8.0"), "global.json": sdk % "9.0.100"}
    text = "It targets .NET 8, and needs the .NET 9 SDK."
    (finding,) = after_change(shop, text, before, {"global.json": sdk % "10.0.100"})
    assert (finding.ref, finding.changed_path) == ("9", "global.json")


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("- **Runtime**: Node.js (>=14)", True),
        ("Install Node 14+ before anything else.", True),
        ("Install Node 22+ before anything else.", False),
        ("Prefer `fetch` (Node 18+).", False),
    ],
)
def test_a_minimum_that_the_manifest_does_not_allow(shop, text, is_reported):
    shop.commit({"AGENTS.md": text, "package.json": '{"engines": {"node": ">=22.18"}}'})
    assert [finding.rule for finding in full(shop)] == ["wrong-version"] * is_reported


def test_a_manifest_may_have_comments_and_trailing_commas():
    text = '{\n // all\n "a": "http://x/*y*/,}", /* b */ "c": [1, 2, // two\n],\n}'
    assert parse_json(text) == {"a": "http://x/*y*/,}", "c": [1, 2]}
    assert parse_json('{"a": /* 1}') == {}


def test_a_task_is_followed_in_a_manifest_with_comments(shop):
    before = {"deno.jsonc": '{"tasks": {\n "test": "deno test", // all\n}}'}
    after = {"deno.jsonc": '{"tasks": {\n // "test": "deno test",\n "lint": "deno lint"}}'}
    (finding,) = after_change(shop, "Run `deno task test`.", before, after)
    assert finding.rule == "removed-task"


def test_a_former_default_branch_is_reported_once_it_is_far_behind(shop):
    shop.commit({"AGENTS.md": "Cut new work from `origin/master`."}, date="2024-01-10T00:00:00Z")
    shop.git("update-ref", "refs/remotes/origin/master", "HEAD")
    shop.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    shop.commit({"count": "first"}, date="2025-01-10T00:00:00Z")
    assert full(shop) == []
    for _ in range(20):
        shop.git("commit", "--allow-empty", "-m", "More")
    assert brief(full(shop)) == ["warning missing-branch origin/master"]
    shop.git("branch", "master")
    assert full(shop) == []


def test_a_dependency_that_the_code_still_imports_is_not_reported(shop):
    before = {"package.json": '{"dependencies": {"left-pad": "1"}}', "a.js": "import pad from 'left-pad'\n"}
    assert after_change(shop, "Pad with `left-pad`.", before, {"package.json": "{}"}) == []
