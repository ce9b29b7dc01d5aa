import pytest

from tests.audit.support import after_change, brief, full, stored

RENAMED = [
    ("`ledger_rows`", "db.py", 'run("""\n  SELECT id\n  FROM NAME\n""")', "ledger_rows", "entries"),
    ("the `invoices` table", "db.js", "db.exec(`CREATE TABLE NAME (id int)`)", "invoices", "bills"),
    ("`retry.ceiling`", "config.yaml", "retry:\n  NAME: 3", "ceiling", "limit"),
    ("`order.placed`", "bus.go", 'package a\nvar _ = emit("NAME")', "order.placed", "order.made"),
    ("`docker compose up worker`", "compose.yml", "services:\n  NAME:\n    image: a", "worker", "worker-eu"),
    ("`cart.owner_id`", "cart.py", "class C:\n  def f(self):\n    self.NAME = 1", "owner_id", "user_id"),
    ("`--verbose`", "main.go", 'package a\nvar _ = flag.Bool("NAME")', "verbose", "loud"),
    ("`./gradlew seedDb`", "build.gradle", "task NAME {\n}", "seedDb", "fillDb"),
    ("`bazel run //tools:regen`", "tools/BUILD", 'sh_binary(name = "NAME")', "regen", "rebuild"),
    (
        "\n```sh\nmvn -P nightly verify\n```\n",
        "pom.xml",
        "<profile><id>NAME</id></profile>",
        "nightly",
        "slow",
    ),
    ("`pnpm --filter desk build`", "apps/desk/package.json", '{"name": "NAME"}', "desk", "desk-app"),
    ("`example.org/a/shop/till`", "go.mod", "module NAME", "example.org/a/shop", "example.org/a/store"),
]


@pytest.mark.parametrize(("cited", "file", "content", "old", "new"), RENAMED, ids=[row[3] for row in RENAMED])
def test_a_name_of_any_kind_that_the_code_has_lost(shop, cited, file, content, old, new):
    before, after = ({file: content.replace("NAME", name) + "\n"} for name in (old, new))
    findings = after_change(shop, f"Wir nutzen {cited} täglich.", before, after)
    assert brief(findings) == [f"warning removed-name {old}"]


@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("Export with `to_parquet`.", {"a.py": "frame.to_parquet(path)\n"}),
        ("Run `cargo clippy --all-targets`.", {"ci.yml": "run: cargo clippy --all-targets\n"}),
        ("Use `WebSearch`.", {".claude/settings.json": '{"allow": ["WebSearch"]}'}),
        ("Send `gift_card`.", {"tests/test_a.py": 'send("gift_card")\n'}),
        ("Name it `ledger_<year>`.", {"a.py": 'PREFIXES = ["ledger_"]\n'}),
    ],
)
def test_a_name_that_the_project_never_coined(shop, text, before):
    assert after_change(shop, text, before, dict.fromkeys(before)) == []


@pytest.mark.parametrize(
    ("after", "count"),
    [
        ({"b.toml": "mailer = 1\n"}, 0),
        ({"mailer/main.go": "package main\n"}, 0),
        ({"b.yml": "# mailer\n"}, 1),
    ],
)
def test_where_a_name_lives_on(shop, after, count):
    assert (
        len(after_change(shop, "Restart `mailer`.", {"a.yml": "mailer:\n"}, {"a.yml": None, **after}))
        == count
    )


def test_a_name_that_had_gone_before_the_line_was_written(shop):
    shop.commit({"a.yml": "mailer:\n"})
    shop.commit({"a.yml": None})
    shop.commit({"AGENTS.md": "Restart `mailer`."})
    assert full(shop) == []


def test_a_stored_memory_is_judged_from_its_revision(shop):
    revision = shop.commit({"a.yml": "mailer:\n"})
    shop.commit({"a.yml": None})
    assert brief(stored(shop, "Restart `mailer`.", revision=revision)) == ["warning removed-name mailer"]


@pytest.mark.parametrize(
    ("ref", "file"),
    [
        ("/triage", ".claude/commands/triage.md"),
        ("/ops:triage", ".gemini/commands/ops/triage.toml"),
        ("/triage", ".agents/skills/triage/SKILL.md"),
        ("stock-counter", ".claude/agents/stock-counter.md"),
        ("PriceTag", "ui/PriceTag.vue"),
    ],
)
def test_a_part_that_is_named_after_its_file(shop, ref, file):
    findings = after_change(
        shop, f"Prends `{ref}`.", {file: "x\n", "triage.py": "triage = 1\n"}, {file: None}
    )
    assert brief(findings) == [f"warning removed-part {ref}"]


def test_a_slash_command_that_became_a_skill(shop):
    old, new = ".claude/commands/triage.md", ".claude/skills/triage/SKILL.md"
    assert after_change(shop, "Run `/triage`.", {old: "Sort.\n"}, {old: None, new: "File.\n"}) == []


@pytest.mark.parametrize("line", ["/admin/staff - Team roles", "shop staff - Team roles"])
def test_the_words_that_describe_a_route_or_a_command_are_no_names(shop, line):
    before, after = ({"menu.js": f'const label = "{label}"\n'} for label in ("Team", "Equipe"))
    assert after_change(shop, f"```\n{line}\n```", before, after) == []


def test_the_words_of_a_page_are_no_names(shop):
    assert (
        after_change(shop, "Start at `Summary`.", {"talk.html": "<h1>Summary</h1>\n"}, {"talk.html": None})
        == []
    )


def test_another_programs_plain_argument_is_no_part_of_ours(shop):
    before = {"shop/upload.py": "size = 1\n", "shop/till.py": "till = 1\n"}
    assert after_change(shop, "```sh\ngh release upload v1\n```", before, {"shop/upload.py": None}) == []
