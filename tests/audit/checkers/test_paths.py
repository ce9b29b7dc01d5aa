import pytest

from tests.audit.support import after_change, brief, full

CODE = "def check(token):\n    return bool(token)\n"
OLD, NEW = "src/auth/session.py", "src/auth/tokens.py"
KEPT = {"src/auth/users.py": "users = []\n"}


@pytest.mark.parametrize(
    ("text", "ref", "fix"),
    [
        ("Tokens are checked in `src/auth/session.py`.", OLD, NEW),
        ("Tokens are checked in src/auth/session.py.", OLD, NEW),
        ("Start at `auth/session.py:2`.", "auth/session.py", "auth/tokens.py"),
        ("Read [this](./src/auth/session.py#L1).", f"./{OLD}", f"./{NEW}"),
        ("Read [session.py](mdc:src/auth/session.py).", OLD, NEW),
        ("Context: @src/auth/session.py", OLD, NEW),
        ("```sh\ncd src && python auth/session.py\n```", "auth/session.py", "auth/tokens.py"),
        (
            "```\nshop/\n└── src/\n    └── auth/\n        └── session.py  # checks\n```",
            "session.py",
            "tokens.py",
        ),
        ("Checks, e.g. `src/auth/session.py`, stay pure.", OLD, NEW),
        ("Never use globals; see `src/auth/session.py`.", OLD, NEW),
        ("令牌在 src/auth/session.py 中校验。", OLD, NEW),
        ("---\nglobs: src/auth/session.py\n---\nBe brief.", OLD, NEW),
    ],
)
def test_a_move_is_found_however_the_path_is_written(shop, text, ref, fix):
    (finding,) = after_change(shop, text, {OLD: CODE, **KEPT}, {OLD: None, NEW: CODE})
    assert (finding.severity, finding.rule, finding.ref) == ("error", "moved-path", ref)
    assert (finding.replacement, finding.fix, finding.changed_path) == (NEW, fix, OLD)


@pytest.mark.parametrize(
    ("ref", "severity"),
    [
        ("crates/core/", "error"),
        ("old_test.rs", "warning"),
        ("crates/core/*", "warning"),
        ("core/", "warning"),
    ],
)
def test_a_deleted_file_folder_or_last_match(shop, ref, severity):
    path = "crates/core/old_test.rs"
    findings = after_change(shop, f"See `{ref}`.", {path: "x"}, {path: None})
    assert brief(findings) == [f"{severity} deleted-path {ref}"]


def test_renames_are_followed_to_the_end(shop):
    shop.commit({"AGENTS.md": "See `lib/auth/`.\n", "lib/auth/check.py": CODE})
    shop.move("lib/auth", "lib/login")
    first = shop.commit()
    shop.move("lib/login", "src/login")
    shop.commit()
    (finding,) = full(shop)
    assert (finding.broken_by.id, finding.fix) == (first, "src/login/")


def test_a_fixture_with_the_same_ending_hides_nothing(shop):
    before = {OLD: CODE, f"tests/fixtures/{OLD}": "sample"}
    assert brief(after_change(shop, f"See `{OLD}`.", before, {OLD: None})) == [f"error deleted-path {OLD}"]


@pytest.mark.parametrize(
    ("text", "file"),
    [("Start at `src/main.ts`.", "web/AGENTS.md"), ("## `web/`\n\n- `src/main.ts` starts it", "AGENTS.md")],
)
def test_a_deleted_namesake_elsewhere_is_not_the_file_meant(shop, text, file):
    assert (
        after_change(
            shop, text, {"web/src/main.ts": "a", "cli/src/main.ts": "b"}, {"cli/src/main.ts": None}, file
        )
        == []
    )


def test_a_bare_name_survives_a_move(shop):
    assert after_change(shop, "See `session.py`.", {OLD: CODE}, {OLD: None, "lib/session.py": CODE}) == []


def test_a_file_that_is_now_generated_is_not_stale(shop):
    change = {"api/types.ts": None, ".gitignore": "types.ts\n"}
    assert after_change(shop, "Types are in `api/types.ts`.", {"api/types.ts": "x"}, change) == []


def test_a_file_that_the_program_reads_need_not_be_in_its_repository(shop):
    before = {"shop.toml": "x = 1", "main.py": 'open("shop.toml")\n'}
    assert after_change(shop, "Settings are in `shop.toml`.", before, {"shop.toml": None}) == []


def test_a_file_that_went_when_the_program_changed_its_use_of_it(shop):
    before = {"shop.toml": "x = 1", "main.py": 'open("shop.toml")\n'}
    after = {"shop.toml": None, "main.py": 'open(".shop/settings.toml")\nremove("shop.toml")\n'}
    findings = after_change(shop, "Settings are in `shop.toml`.", before, after)
    assert brief(findings) == ["warning deleted-path shop.toml"]


@pytest.mark.parametrize(
    "text",
    [
        "Put it in `path/to/file.py` or `src/auth/<name>.py`.",
        "The build writes `src/auth/generated.py`.",
        "Call `/api/v1/users` or https://example.com/src/auth/gone.py.",
        "Keys are in `~/.shop/keys.py`; run lint/format; we use Node.js and `.d.ts`.",
        "Import `@shop/core` from `origin/main`.",
        "Local overrides are in `src/auth/local.py`.",
        "`src/**/*.py` is formatted, and `src/auth/*` reviewed.",
    ],
)
def test_what_only_looks_like_a_missing_path(shop, text):
    shop.commit({"AGENTS.md": text, ".gitignore": "local.py\n", **KEPT})
    assert full(shop) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read [the plan](docs/plan.md).", "missing-path docs/plan.md"),
        ("See `src/auth/roles.py`.", "missing-path src/auth/roles.py"),
        ("The bug is at `src/auth/users.py:90`.", "missing-line src/auth/users.py"),
    ],
)
def test_a_likely_path_that_never_was_is_a_warning(shop, text, expected):
    shop.commit({"AGENTS.md": text, **KEPT})
    (finding,) = full(shop)
    assert (brief([finding]), finding.fix) == ([f"warning {expected}"], None)


def test_an_ignored_local_file_changes_nothing(shop):
    shop.commit({"AGENTS.md": "See `src/auth/roles.py`.", **KEPT})
    elsewhere = full(shop)
    shop.write({"src/auth/roles.py": "x", ".git/info/exclude": "roles.py\n"})
    assert full(shop) == elsewhere != []


def test_a_denied_file_that_arrives(shop):
    findings = after_change(shop, "There is no `Makefile`.", KEPT, {"Makefile": "all:\n"})
    assert brief(findings) == ["warning now-exists Makefile"]


def test_only_the_file_option_of_a_container_command_is_a_path(shop):
    text = "Run `docker compose -f ops/dev.yml exec web cat ops/seed.sql`."
    before = {"ops/dev.yml": "a", "ops/seed.sql": "b"}
    findings = after_change(shop, text, before, dict.fromkeys(before))
    assert brief(findings) == ["error deleted-path ops/dev.yml"]


def test_a_path_to_be_read_in_an_old_commit(shop):
    shop.commit({OLD: CODE})
    shop.commit({OLD: None})
    shop.commit({"AGENTS.md": f"Check out a tag that still has `{OLD}`."})
    assert full(shop) == []


def test_a_top_folder_that_had_gone_before_it_was_listed(shop):
    shop.commit({"lib/a.py": CODE, **KEPT})
    shop.commit({"lib/a.py": None})
    shop.commit({"AGENTS.md": "Helpers are in `./lib/`."})
    assert brief(full(shop)) == ["warning deleted-path ./lib/"]


@pytest.mark.parametrize("ref", ["src/auth/errors.py", "price_rules.py"])
def test_a_source_file_that_never_was(shop, ref):
    namesake = {"src/errors.py": CODE, "lint.toml": 'skip = "src/errors.py"\n'}
    shop.commit({"AGENTS.md": f"Start at `{ref}`.", **namesake, **KEPT})
    assert brief(full(shop)) == [f"warning missing-path {ref}"]


@pytest.mark.parametrize(("file", "count"), [("docs/agents.md", 0), ("docs/AGENTS.md", 1), ("agents.md", 1)])
def test_a_manuals_page_about_agents_is_not_for_them(shop, file, count):
    shop.commit({file: "See `src/auth/roles.py`.", **KEPT})
    assert len(full(shop)) == count


@pytest.mark.parametrize(("top", "errors"), [("myproject", 0), ("plugin-name", 0), ("store", 1)])
def test_a_diagram_of_a_made_up_project(shop, top, errors):
    text = f"```\n{top}/\n└── src/auth/session.py\n```"
    assert len(after_change(shop, text, {OLD: CODE, **KEPT}, {OLD: None})) == errors


def test_a_bare_name_still_fits_a_file_that_was_moved_and_rewritten(shop):
    after = {OLD: None, "src/auth/web/session.py": "class Session: ...\n"}
    assert after_change(shop, "Read `session.py`.", {OLD: CODE}, after, "src/auth/AGENTS.md") == []


def test_a_namesake_in_the_files_own_folder_is_the_one_meant(shop):
    before = {"session.py": "x = 1\n", OLD: CODE}
    assert after_change(shop, "Read `session.py`.", before, {"session.py": None}, "src/AGENTS.md") == []


def test_listed_folders_lie_in_the_folder_named_before_the_list(shop):
    names = ("cart", "till", "stock", "tax", "auth")
    before = {f"src/parts/{name}/main.py": f"{name} = 1\n" for name in names} | {"auth/old.py": CODE}
    text = "Under `src/parts/`: `cart/`, `till/` (cash only), `stock/`, `tax/` and `auth/`."
    assert after_change(shop, text, before, {"auth/old.py": None}) == []


def test_a_log_is_written_anew(shop):
    assert after_change(shop, "Failures are in `run.log`.", {"run.log": "x"}, {"run.log": None}) == []


@pytest.mark.parametrize(
    "text",
    [
        "Name modules after their subject (`gift_card.py`).",
        "Implement `NewGateway.py` next.",
        "Run one with `pytest src/auth/test_specific.py`.",
        "Add `npm run seed` for local data.",
    ],
)
def test_what_the_reader_is_to_make_is_not_missing(shop, text):
    shop.commit({"AGENTS.md": text, "package.json": '{"scripts": {"dev": "x"}}', **KEPT})
    assert full(shop) == []


@pytest.mark.parametrize(
    "folder", ["tests/fixtures/small", "templates/web", "demo/site-template", "kit/{{name}}", "archive/v1"]
)
def test_a_fixture_template_or_archive_speaks_only_of_itself(shop, folder):
    before = {OLD: CODE, f"{folder}/app.py": "x = 1\n", "package.json": '{"engines": {"node": ">=22"}}'}
    text = f"Requires Node 18+.\n\nRead `app.py` and `{OLD}`."
    findings = after_change(shop, text, before, {OLD: None, f"{folder}/app.py": None}, f"{folder}/AGENTS.md")
    assert brief(findings) == ["error deleted-path app.py"]


def test_a_file_that_a_template_makes_conditional(shop):
    after = {OLD: None, "src/auth/{{#login}}session.py{{end}}": CODE}
    assert after_change(shop, f"Read `{OLD}`.", {OLD: CODE}, after) == []


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("Keys belong in `servers.json`.", 0),
        ("Read `.editor/servers.json`.", 1),
    ],
)
def test_a_tools_own_files_need_not_be_committed(shop, text, errors):
    before = {".editor/servers.json": "{}"}
    findings = after_change(shop, text, before, dict.fromkeys(before))
    assert [finding.severity for finding in findings].count("error") == errors


def test_a_file_named_as_in_a_chat(shop):
    findings = after_change(
        shop, "Keep `@user_session.py` small.", {"user_session.py": CODE, **KEPT}, {"user_session.py": None}
    )
    assert brief(findings) == ["error deleted-path user_session.py"]


def test_a_specification_is_no_made_up_name(shop):
    shop.commit({"AGENTS.md": "Read [the rules](docs/specification.md)."})
    assert brief(full(shop)) == ["warning missing-path docs/specification.md"]


def test_two_files_with_a_slash_between_them_are_no_path(shop):
    shop.commit({"AGENTS.md": "Keep `AGENTS.md/CLAUDE.md` short."})
    assert full(shop) == []


def test_the_nearest_of_several_namesakes_is_suggested(shop):
    pages = {"api/README.md": "a", "lib/till/README.md": "b"}
    shop.commit({"AGENTS.md": "See [the till](src/till/README.md).", **pages})
    (finding,) = full(shop)
    assert finding.message.endswith("`lib/till/README.md` is")


def test_a_folder_in_brackets_places_what_a_diagram_draws_below_it(shop):
    tree = "```\napp/\n├── (public)/  # open to all\n│   └── catalog/\n│       ├── page.tsx\n│       └── list.tsx\n```"
    before = {"app/(public)/catalog/page.tsx": "a\n", "app/(public)/catalog/list.tsx": "b\n"}
    findings = after_change(shop, tree, before, {"app/(public)/catalog/list.tsx": None})
    assert brief(findings) == ["error deleted-path list.tsx"]


@pytest.mark.parametrize("name", ["RELEASING.md", "cart.spec.snap"])
def test_a_bare_name_that_can_only_be_a_file_is_sought(shop, name):
    shop.commit({"AGENTS.md": f"Read `{name}` first.\n", "tax.snap": "", "tax.py": ""})
    assert [finding.ref for finding in full(shop, pedantic=True)] == [name]


def test_a_tools_file_that_the_code_still_names_needs_no_copy_in_git(shop):
    before = {".shop/state.json": "{}", "state.py": 'STATE = folder / "state.json"\n'}
    findings = after_change(shop, "State is in `.shop/state.json`.", before, {".shop/state.json": None})
    assert [finding.severity for finding in findings if finding.severity == "error"] == []


def test_a_line_is_no_newer_for_being_indented_after_the_break(shop):
    shop.commit({"AGENTS.md": f"- Tokens are checked in `{OLD}`.\n", OLD: CODE, **KEPT})
    shop.commit({OLD: None})
    shop.commit({"AGENTS.md": f"1. Tokens are checked in `{OLD}`.\n"})
    assert brief(full(shop)) == [f"error deleted-path {OLD}"]
