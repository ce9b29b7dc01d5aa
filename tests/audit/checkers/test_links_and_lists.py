"""Links, brace lists, line numbers, denials and Serena's references."""

import pytest

from tests.audit.support import after_change, brief, full

BODY = "def main():\n    return 'long enough for git to follow'\n"
SETTLE = "def settle_invoice():\n    pass\n"


def only(findings):
    (finding,) = findings
    return finding


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("See [the rota](<docs/On Call.md>).", "docs/On Call.md"),
        ("See [the rota](docs/On Call.md).", "docs/On Call.md"),
        ("See [the rota](docs/On%20Call.md).", "docs/On Call.md"),
        ("See [the rota](docs/rota(2025).md).", "docs/rota(2025).md"),
        ("See [the rota](<docs/Q&A (old).md>).", "docs/Q&A (old).md"),
        ("[rota]: <docs/On Call.md>", "docs/On Call.md"),
        (r"Mail is sent from `src\mail\send.py`.", "src/mail/send.py"),
        (r"Mail is sent from src\mail\send.py today.", "src/mail/send.py"),
        ("```powershell\n.\\scripts\\build.ps1 -Release\n```", "scripts/build.ps1"),
    ],
)
def test_a_path_is_followed_however_it_is_typed(shop, text, path):
    finding = only(after_change(shop, text, {path: BODY, "docs/a.md": "a"}, {path: None}))
    assert (finding.rule, finding.changed_path) == ("deleted-path", path)


def test_a_backslash_alone_makes_no_path(shop):
    text = r"Models extend `App\Models\Base`. Split at `\r\n`, and see src/my\_cart.py or cart\_total.py."
    shop.commit({"AGENTS.md": text, "App/Models/User.php": "a", "cart/a.py": "a"})
    assert full(shop) == []


@pytest.mark.parametrize(
    ("text", "gone", "ref"),
    [
        ("The loaders are `src/{csv,xml}/load.rs`.", "src/xml/load.rs", "xml"),
        ("The loaders are in src/{csv,xml}/ today.", "src/xml/load.rs", "xml"),
        ("The loader is `src/csv/load.{rs,h}`.", "src/csv/load.h", "h"),
    ],
)
def test_one_name_of_a_list_is_missed(shop, text, gone, ref):
    files = {"src/csv/load.rs": "a", "src/csv/load.h": "b", "src/xml/load.rs": "c"}
    assert brief(after_change(shop, text, files, {gone: None})) == [f"warning missing-listed-path {ref}"]


def test_a_list_of_extensions_is_a_choice(shop):
    before, after = {"src/config.js": BODY}, {"src/config.js": None, "src/config.ts": BODY}
    assert after_change(shop, "Edit `src/config.{js,ts,mjs}`.", before, after) == []


def test_a_list_of_which_nothing_is_left_is_one_finding(shop):
    files = {"src/csv.rs": "a", "src/xml.rs": "b"}
    shop.commit({"AGENTS.md": "See `src/{csv,xml}.rs`.", **files})
    shop.commit(dict.fromkeys(files))
    assert only(full(shop)).rule == "deleted-path"


@pytest.mark.parametrize(
    ("anchor", "heading"),
    [
        ("local-database", "## Local database"),
        ("dont-use-npm--yarn", "## Don't use `npm` & yarn"),
        ("database", "Database\n--------"),
        ("db", "## Database {#db}"),
        ("db", '<a name="db"></a>'),
        ("%E6%95%B0%E6%8D%AE%E5%BA%93", "## 数据库"),
    ],
)
def test_a_link_to_a_heading_breaks_with_the_heading(shop, anchor, heading):
    text = f"Follow [the steps](../docs/setup.md#{anchor})."
    before, after = ({"docs/setup.md": f"# Setup\n\n{one}\n"} for one in (heading, "## Postgres"))
    assert only(after_change(shop, text, before, after, file="app/AGENTS.md")).rule == "missing-heading"


def test_a_link_within_a_page_is_reported_only_once_its_heading_goes(shop):
    text = "See [below](#tests), [the top](#top) and [a line](a.md#L3).\n\n## {}\n"
    shop.commit({"AGENTS.md": text.format("Tests"), "a.md": "a"})
    assert full(shop) == []
    shop.commit({"AGENTS.md": text.format("Checks")})
    assert brief(full(shop)) == ["warning missing-heading #tests"]


def test_a_reference_of_serenas_names_the_memory_that_took_its_place(shop):
    login, signin = ".serena/memories/auth/login.md", ".serena/memories/auth/signin.md"
    text = "Read `mem:auth/login`, then mem:auth and `mem:global/style`."
    finding = only(after_change(shop, text, {login: BODY}, {login: None, signin: BODY}))
    assert (finding.ref, finding.replacement) == ("mem:auth/login", "mem:auth/signin")


def test_mem_means_nothing_without_serena(shop):
    shop.commit({"AGENTS.md": "Start it with `mem:512m`."})
    assert full(shop) == []


@pytest.mark.parametrize(
    "text", ["`settle_invoice()` closes them (`src/pay.py:1-2`).", "See [`settle_invoice`](src/pay.py#L1)."]
)
def test_a_line_number_far_from_its_symbol_is_given_anew(shop, text):
    findings = after_change(shop, text, {"src/pay.py": SETTLE}, {"src/pay.py": "pass\n" * 200 + SETTLE})
    assert (only(findings).rule, only(findings).replacement) == ("drifted-line", "src/pay.py:201")


@pytest.mark.parametrize(
    "code",
    [
        "pass\n" * 110 + SETTLE,
        "def settle_invoice():\n" + "    pass\n" * 200,
        "pass\n" * 99 + "settle_invoice()\n" + "pass\n" * 200 + SETTLE,
    ],
    ids=["close by", "within it", "at a use"],
)
def test_a_line_number_that_still_leads_to_its_symbol_is_left(shop, code):
    text = "See `settle_invoice()` (`src/pay.py:100`)."
    assert after_change(shop, text, {"src/pay.py": "pass\n" * 99 + SETTLE}, {"src/pay.py": code}) == []


@pytest.mark.parametrize(
    "text",
    [
        "`bulk_refund` does not exist yet, so loop over the orders.",
        "**Note:** `bulk_refund()` is not implemented; loop over the orders.",
        "`bulk_refund` doesn't exist so you have to loop.",
        "`api/refunds/` does not exist yet.",
        "There is no `api/refunds/` folder.",
    ],
)
def test_what_was_said_to_be_absent_arrives(shop, text):
    after = {"api/refunds/bulk.py": "def bulk_refund():\n    pass\n"}
    assert only(after_change(shop, text, {"api/a.py": "a"}, after)).rule == "now-exists"


@pytest.mark.parametrize(
    "text",
    [
        "If `api/keys.json` does not exist, ask for it.",
        "Ask for a copy when `api/keys.json` does not exist, and wait.",
        "`api/keys.json` does not exist on Windows.",
    ],
)
def test_a_condition_denies_nothing(shop, text):
    assert after_change(shop, text, {"api/a.py": "a"}, {"api/keys.json": "{}"}) == []


def test_a_denied_folder_is_blamed_on_its_first_file(shop):
    shop.commit({"AGENTS.md": "`api/refunds/` does not exist yet.", "api/a.py": "a"})
    first = shop.commit({"api/refunds/one.py": "a"})
    shop.commit({"api/refunds/two.py": "b", "api/refunds/one.py": None})
    assert only(full(shop)).broken_by.id == first


def test_the_top_of_a_diagram_is_the_repository_although_a_folder_has_its_name(shop):
    tree = "```\ntill/\n├── cmd/\n│   └── till/\n├── internal/\n│   ├── cart/\n│   └── router/\n```\n"
    shop.commit({"AGENTS.md": tree, "cmd/till/main.go": "a", "internal/cart/c.go": "b"})
    assert brief(full(shop)) == ["warning missing-path router/"]


@pytest.mark.parametrize(
    ("anchor", "headings"),
    [("setup-1", "# Setup\n\n# Setup\n"), ("the-rota", "# The [rota](rota.md) <img src='new.png'>\n")],
)
def test_an_anchor_is_spelled_as_a_site_would_spell_it(shop, anchor, headings):
    text = f"See [this](docs/guide.md#{anchor})."
    findings = after_change(shop, text, {"docs/guide.md": headings}, {"docs/guide.md": "# Other\n"})
    assert only(findings).rule == "missing-heading"
