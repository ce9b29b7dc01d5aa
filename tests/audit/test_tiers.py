"""Each condition of an error, shown by a finding that fails only that one."""

import pytest

from curator.audit.tiers import MAY_BLOCK, Doubt
from curator.findings.rules import AUDIT_RULES
from curator.model.finding import Severity
from tests.audit.support import after_change, brief, full, staged, stored

MAIL = "def send(letter):\n    return post(letter)\n"
OLD = "lib/mail.py"
KEPT = {"lib/till.py": "till = 1\n"}


def doubts(findings):
    return [finding.doubt for finding in findings]


def test_the_closed_list_is_what_the_rules_declare():
    errors = {rule.name for rule in AUDIT_RULES if rule.at_most is Severity.ERROR}
    assert errors == MAY_BLOCK | {"conflict-markers"}  # These make a shared memory's file unreadable.


@pytest.mark.parametrize(
    ("text", "file", "doubt"),
    [
        (f"Письма уходят из `{OLD}`.", "AGENTS.md", None),
        ("Read `mail.py`.", "lib/AGENTS.md", None),
        ("```\n└── lib/\n    └── mail.py\n```", "AGENTS.md", None),
        ("- `lib/`\n  - `mail.py` sends it", "AGENTS.md", None),
        ("Read `mail.py`.", "AGENTS.md", Doubt.AMBIGUOUS),
        ("Read `lib/till.py` and `mail.py`.", "AGENTS.md", Doubt.AMBIGUOUS),
        ("Read `lib/m*.py`.", "AGENTS.md", Doubt.AMBIGUOUS),
    ],
)
def test_a_path_must_be_placed(shop, text, file, doubt):
    assert doubts(after_change(shop, text, {OLD: MAIL, **KEPT}, {OLD: None}, file)) == [doubt]


def test_a_name_that_many_files_have_had_stands_for_their_kind(shop):
    before = {f"plans/{name}/steps.md": f"- Do the {name}.\n" for name in ("tax", "mail", "till")}
    assert after_change(shop, "Every plan lists its work in `steps.md`.", before, dict.fromkeys(before)) == []


def test_a_name_for_a_kind_of_file_is_neither_blocked_nor_fixed(shop):
    before = {"plans/tax/steps.md": "- Round down.\n"}
    after = {"plans/tax/steps.md": None, "plans/tax/done.md": "- Round down.\n"}
    (finding,) = after_change(shop, "Every plan lists its work in `steps.md`.", before, after)
    assert (finding.severity, finding.fix) == ("warning", None)


@pytest.mark.parametrize(
    ("text", "before", "doubt"),
    [
        ("Call `send_all`.", {"a.py": "def send_all(): ...\n"}, None),
        ("Use snake case (e.g., `send_all`).", {"a.py": "def send_all(): ...\n"}, Doubt.AMBIGUOUS),
        ("Call send_all() last.", {"a.py": "def send_all(): ...\n"}, Doubt.AMBIGUOUS),
        ("```python\nsend_all()\n```", {"a.py": "def send_all(): ...\n"}, Doubt.SAMPLE),
        ("Call `send_all`.", dict.fromkeys(["a.py", "b.py"], "def send_all(): ...\n"), Doubt.AMBIGUOUS),
        (
            "Call `sendAll`.",
            {
                "a.ts": "interface A {\n  sendAll(to: To): void;\n}\n",
                "b.ts": "class B {\n  sendAll(to) {}\n}\n",
            },
            None,
        ),
        ("Call `send_all`.", dict.fromkeys(["a.py", "tests/b.py"], "def send_all(): ...\n"), None),
        (
            "Set up in `onStart`.",
            {"A.kt": "class A : B() {\n  override fun onStart() {}\n}\n"},
            Doubt.AMBIGUOUS,
        ),
    ],
)
def test_a_symbol_must_be_quoted_and_the_projects_own(shop, text, before, doubt):
    assert doubts(after_change(shop, text, before, dict.fromkeys(before))) == [doubt]


@pytest.mark.parametrize(
    ("line", "successor", "expected"),
    [
        (f"- `{OLD}`: supprimé", None, []),
        (f"- `{OLD}`: lettres", "post/mail.py", [Doubt.REWORDED]),
        (f"  1. `{OLD}`:   courrier", None, [None]),
    ],
)
def test_a_line_that_the_breaking_commit_rewords(shop, line, successor, expected):
    after = {OLD: None, "AGENTS.md": f"{line}\n"} | ({successor: MAIL} if successor else {})
    assert doubts(after_change(shop, f"- `{OLD}`: courrier", {OLD: MAIL}, after)) == expected


def test_a_long_line_that_the_breaking_commit_edits_far_from_the_reference(shop):
    text = f"Post goes out through `{OLD}`. {'It is sent twice a day. ' * 3}Stamps cost 1."
    after = {OLD: None, "AGENTS.md": text.replace("1.", "2.")}
    assert doubts(after_change(shop, text, {OLD: MAIL}, after)) == [Doubt.REWORDED]


def test_a_line_that_was_reworded_later(shop):
    shop.commit({"AGENTS.md": f"- `{OLD}`: Post\n", OLD: MAIL})
    shop.commit({OLD: None})
    shop.commit({"AGENTS.md": f"- `{OLD}`: gelöscht\n"})
    assert doubts(full(shop)) == [Doubt.REWORDED]


def test_a_line_keeps_its_age_when_its_file_is_renamed(shop):
    findings = after_change(
        shop, f"Read `{OLD}`.", {OLD: MAIL}, {OLD: None, "AGENTS.md": None, "CLAUDE.md": f"Read `{OLD}`.\n"}
    )
    assert brief(findings) == [f"error deleted-path {OLD}"]


@pytest.mark.parametrize(
    ("text", "files"), [(f"Read `{OLD}`.", {OLD: MAIL}), ("Run `just post`.", {"justfile": "post:\n  x\n"})]
)
def test_a_line_that_ran_ahead_of_the_code(shop, text, files):
    shop.commit({"AGENTS.md": text})
    shop.commit(files)
    shop.write(dict.fromkeys(files))
    shop.git("add", "--all")
    assert doubts(staged(shop)) == doubts(full(shop)) == [Doubt.NEVER_TRUE]


def test_a_manifest_that_never_agreed_with_a_file(shop):
    shop.commit({"AGENTS.md": "Run `npm install`.", "pnpm-lock.yaml": "a"})
    assert doubts(full(shop)) == [Doubt.UNEXPLAINED]


def test_a_line_that_asks_for_the_move(shop):
    text = f"Verschiebe `{OLD}` nach `post/mail.py`."
    (finding,) = after_change(shop, text, {OLD: MAIL}, {OLD: None, "post/mail.py": MAIL})
    assert (finding.doubt, finding.fix) == (Doubt.NAMES_SUCCESSOR, None)


@pytest.mark.parametrize(
    "text", [f"Don't leave out `{OLD}`.", f"After a bad merge, rerun `{OLD}`.", f"Old letters need `{OLD}`."]
)
def test_wording_does_not_hide_what_history_proves(shop, text):
    (finding,) = after_change(shop, text, {OLD: MAIL}, {OLD: None, "post/mail.py": MAIL})
    assert (finding.severity, finding.fix) == ("error", None)


def test_a_memory_that_forbids_a_path_counts_only_if_the_path_was_there(shop):
    then = shop.commit({OLD: MAIL})
    since = shop.commit({OLD: None})
    assert brief(stored(shop, f"Do not skip `{OLD}`.", revision=then)) == [f"error deleted-path {OLD}"]
    assert stored(shop, f"Do not restore `{OLD}`.", revision=since) == []


@pytest.mark.parametrize(
    ("heading", "doubt"),
    [
        ("## v2 (2025-12-12)\n\n### Файлы", Doubt.DATED),
        ("## 2025年3月4日\n\n```sh\n# Send\n```", Doubt.DATED),
        ("## v2 (2025-12-12)\n\nDone.\n\n## Layout", None),
        ("```sh\n# 2025-12-12\n```", None),
    ],
)
def test_a_dated_section_is_neither_blocked_nor_fixed(shop, heading, doubt):
    after = {OLD: None, "post/mail.py": MAIL}
    (finding,) = after_change(
        shop, f"{heading}\n\n- `{OLD}`\n\n## v1 (2025-01-02)", {OLD: MAIL, **KEPT}, after
    )
    assert (finding.doubt, finding.fix) == (doubt, None if doubt else "post/mail.py")


def test_a_program_that_a_command_runs_may_be_installed_elsewhere(shop):
    before, after = {"requirements.txt": "twine\nrich\n"}, {"requirements.txt": "rich\n"}
    assert doubts(after_change(shop, "Run `twine check dist/*`.", before, after)) == [Doubt.AMBIGUOUS]


def test_a_deleted_folder_that_is_to_be_filled_does_not_block(shop):
    before = {"notes/reviews/one.md": "Good.\n", "notes/a.md": "a\n"}
    findings = after_change(
        shop, "Create a file in `notes/reviews/`.", before, {"notes/reviews/one.md": None}
    )
    assert doubts(findings) == [Doubt.AMBIGUOUS]


@pytest.mark.parametrize("file", [".claude/commands/post.md", ".claude/skills/post/SKILL.md"])
def test_only_files_and_tasks_block_in_what_may_teach_by_example(shop, file):
    before = {"lib/post/mail.py": "def send_all(): ...\n", **KEPT}
    text = "- `lib/post/mail.py`\n- `lib/post/`\n- `send_all`"
    findings = after_change(shop, text, before, {"lib/post/mail.py": None}, file)
    assert doubts(findings) == [None, Doubt.TEACHES, Doubt.TEACHES]


@pytest.mark.parametrize(("manifest", "doubt"), [("Makefile", None), ("starter/Makefile", Doubt.TEACHES)])
def test_a_skill_is_blocked_only_by_the_repositorys_own_tasks(shop, manifest, doubt):
    before, after = {manifest: "seed:\n\ttrue\nlint:\n\tfalse\n"}, {manifest: "lint:\n\tfalse\n"}
    findings = after_change(shop, "Run `make seed`.", before, after, ".claude/skills/start/SKILL.md")
    assert doubts(findings) == [doubt]


def test_one_dated_heading_makes_no_log(shop):
    text = f"# Layout (updated 2025-08-04)\n\n- `{OLD}`"
    assert doubts(after_change(shop, text, {OLD: MAIL, **KEPT}, {OLD: None})) == [None]
