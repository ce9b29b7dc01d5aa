import pytest

from tests.audit.support import after_change, brief, full, staged

DEFINITIONS = {
    "a.py": "def NAME(cart):\n    return cart.total\n",
    "a.ts": "export function NAME(cart: Cart) {\n  return 1\n}\n",
    "a.go": "package a\n\nfunc (c Cart) NAME() int {\n\treturn 1\n}\n",
    "a.rs": "pub fn NAME() -> u8 {\n    1\n}\n",
    "a.rb": "class Cart\n  def NAME\n    1\n  end\nend\n",
    "A.java": "class A {\n  public int NAME(int a) {\n    return a;\n  }\n}\n",
    "a.kt": "fun NAME(a: Int): Int {\n    return a\n}\n",
    "a.zig": "pub fn NAME() u8 {\n    return 1;\n}\n",
}
TOTAL = "def cart_total(cart, tax):\n    return 1\n"


@pytest.mark.parametrize("file", DEFINITIONS)
def test_a_rename_in_each_language(shop, file):
    before, after = ({file: DEFINITIONS[file].replace("NAME", name)} for name in ("cartTotal", "orderTotal"))
    (finding,) = after_change(shop, "Totals come from `cartTotal()`.", before, after)
    assert (brief([finding]), finding.fix) == (["error renamed-symbol cartTotal"], "orderTotal")


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Use `cart_total`.", "error"),
        ("Use cart_total() here.", "warning"),
        ("```python\nx = cart_total(c)\n```", "warning"),
    ],
)
def test_a_name_left_in_comments_and_documents_is_gone(shop, text, severity):
    after = {
        "a.py": '"""Once had cart_total."""\n# cart_total\ndef other():\n    pass\n',
        "NEWS.md": "cart_total",
    }
    (finding,) = after_change(shop, text, {"a.py": TOTAL}, after)
    assert (brief([finding]), finding.fix) == ([f"{severity} removed-symbol cart_total"], None)


def test_a_symbol_that_moves_is_fine_unless_its_file_is_named(shop):
    text = "- Use `cart_total`.\n- `cart_total` is in `a.py`."
    (finding,) = after_change(shop, text, {"a.py": TOTAL}, {"a.py": "x = 1\n", "b.py": TOTAL})
    assert (brief([finding]), finding.line, finding.replacement) == (
        ["warning moved-symbol cart_total"],
        2,
        "b.py",
    )


def test_the_commit_named_is_the_one_that_removed_it_not_one_that_moved_it(shop):
    shop.commit({"AGENTS.md": "Use `cart_total`.", "a.py": TOTAL})
    shop.commit({"a.py": "x = 1\n", "b.py": TOTAL})
    removal = shop.commit({"b.py": "y = 1\n"})
    shop.move("AGENTS.md", "CLAUDE.md")
    shop.commit()
    assert [finding.broken_by.id for finding in full(shop)] == [removal]


@pytest.mark.parametrize("code", ["from library import cart_total\n", "def f():\n    cart_total = 1\n"])
def test_imports_and_locals_were_never_the_projects_symbols(shop, code):
    assert after_change(shop, "Use `cart_total`.", {"a.py": code}, {"a.py": "x = 1\n"}) == []


def test_a_member_with_a_common_name_is_judged_with_its_owner(shop):
    before = {"a.py": "class Cart:\n    def clear(self):\n        pass\n", "b.py": "[].clear()\n"}
    findings = after_change(shop, "Call `Cart.clear`.", before, {"a.py": "class Cart:\n    pass\n"})
    assert brief(findings) == ["warning removed-symbol clear"]


def test_a_denied_symbol_that_arrives(shop):
    findings = after_change(
        shop, "There is no `cron_trigger`.", {}, {"a.py": "def cron_trigger():\n    pass\n"}
    )
    assert brief(findings) == ["warning now-exists cron_trigger"]


def test_an_invented_member_of_a_family_is_a_warning(shop):
    jobs = {f"jobs/{name}_job.rb": "x" for name in ("sync", "mail", "import", "export")}
    shop.commit({"AGENTS.md": "Accounts go through `SyncAccountsJob` and `useEffect`.", **jobs})
    assert brief(full(shop, pedantic=True)) == ["warning missing-symbol SyncAccountsJob"]


def test_a_lost_parameter(shop):
    findings = after_change(
        shop, "`cart_total(cart, tax)`", {"a.py": TOTAL}, {"a.py": TOTAL.replace(", tax", "")}
    )
    assert brief(findings) == ["warning removed-parameter tax"]


def test_a_parameter_that_had_a_line_of_its_own(shop):
    before = {
        "a.py": "def cart_total(\n    cart,\n    tax_rate,\n):\n    return 1\n",
        "b.py": "tax_rate = 1\n",
    }
    after = {"a.py": before["a.py"].replace("    tax_rate,\n", "")}
    findings = after_change(shop, "`cart_total(cart, tax_rate)`", before, after)
    assert brief(findings) == ["warning removed-parameter tax_rate"]


def test_a_moved_python_module(shop):
    before, after = {"shop/cart/sums.py": TOTAL}, {"shop/cart/sums.py": None, "shop/sums.py": TOTAL}
    findings = after_change(shop, "Import it from `shop.cart.sums`.", before, after)
    assert brief(findings) == ["warning removed-module shop.cart.sums"]


@pytest.mark.parametrize("text", ["`MAX_RETRIES = 3`", "`MAX_RETRIES` is 3.", "`MAX_RETRIES` (default: `3`)"])
def test_a_changed_constant(shop, text):
    (finding,) = after_change(shop, text, {"a.py": "MAX_RETRIES = 3\n"}, {"a.py": "MAX_RETRIES: int = 5\n"})
    assert (brief([finding]), finding.replacement) == (["warning changed-value MAX_RETRIES"], "5")


def test_a_variable_that_is_no_longer_read(shop):
    before, after = ({"a.js": f"const url = process.env.{name}\n"} for name in ("SHOP_URL", "STORE_URL"))
    findings = after_change(shop, "Set `SHOP_URL` and `NODE_OPTIONS`.", before, after)
    assert brief(findings) == ["error removed-variable SHOP_URL"]


def test_a_variable_that_a_settings_library_now_composes(shop):
    after = {"a.py": 'class Settings:\n    env_prefix = "SHOP_"\n    base_url: str\n'}
    assert after_change(shop, "Set `SHOP_BASE_URL`.", {"a.py": 'os.getenv("SHOP_BASE_URL")\n'}, after) == []


@pytest.mark.parametrize("text", ["`cart_total` is defined in `a.py`.", "`a.py` sums with `cart_total`."])
def test_a_file_that_now_only_imports_its_symbol(shop, text):
    after = {"a.py": "from b import cart_total\n", "b.py": TOTAL}
    assert brief(after_change(shop, text, {"a.py": TOTAL}, after)) == ["warning moved-symbol cart_total"]


def test_a_member_that_leaves_a_one_line_enum(shop):
    before, after = (
        {"a.ts": f"export enum Scope {{ {members} }}\n"} for members in ("App, Workspace", "App")
    )
    findings = after_change(shop, "`Scope.Workspace` is the widest tier.", before, after)
    assert brief(findings) == ["error removed-symbol Workspace"]


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("Basket", "a.ex", "defmodule Shop.NAME do\nend\n"),
        ("cart_total", "a.ex", "defmodule Shop do\n  @callback NAME(map) :: integer\nend\n"),
        ("cartTotal", "a.kt", "suspend fun <T> List<T>.NAME(tax: Int) {\n}\n"),
        ("Basket", "a.kt", "typealias NAME = List<Item>\n"),
        ("cartTotal", "a.cpp", "int Cart::NAME(int tax) {\n  return tax;\n}\n"),
        ("Basket", "a.rb", "class Shop::NAME < Base\nend\n"),
        ("paid_today", "a.rb", "class Cart\n  scope :NAME, -> { all }\nend\n"),
        ("Basket", "a.swift", "public protocol NAME: Sendable {\n}\n"),
        ("Basket", "A.cs", "public sealed record NAME(int Size);\n"),
        ("Total", "A.cs", "class Cart\n{\n  public Task<int> NAME(int tax)\n  {\n  }\n}\n"),
        ("BUILD_TILL", "CMakeLists.txt", 'option(NAME "The till" OFF)\n'),
        ("cart_lines", "schema.sql", "CREATE TABLE IF NOT EXISTS NAME (id int);\n"),
        ("CartLine", "schema.prisma", "model NAME {\n  id Int\n}\n"),
    ],
)
def test_more_ways_to_define_a_name(shop, name, file, content):
    findings = after_change(shop, f"Use `{name}`.", {file: content.replace("NAME", name)}, {file: "\n"})
    assert brief(findings) == [f"error removed-symbol {name}"]


def test_instructions_that_ran_ahead_of_the_code(shop):
    shop.commit({"AGENTS.md": "Use `cart_total`.\n"})
    shop.commit({"a.py": TOTAL})
    shop.commit({"AGENTS.md": "Use `cart_total`.\n\nBe brief.\n"})
    removal = shop.commit({"a.py": "x = 1\n"})
    assert [finding.broken_by.id for finding in full(shop)] == [removal]


def add_submodule(shop, path):
    (shop.root / path).mkdir(exist_ok=True)
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")


def test_a_folder_that_becomes_a_submodule_keeps_its_symbols(shop):
    shop.commit({"AGENTS.md": "Use `cart_total`.", "sums/a.py": TOTAL})
    shop.git("rm", "-r", "sums")
    add_submodule(shop, "sums")
    assert staged(shop) == []
    shop.git("commit", "--message", "Split the sums off")
    assert full(shop) == []


@pytest.mark.parametrize(
    ("remark", "count"), [("Sums (cart_total, etc.)", 1), ("Sums, replaces cart_total", 0)]
)
def test_a_name_in_a_diagrams_remark(shop, remark, count):
    text = f"```\nsrc/\n└── a.py  # {remark}\n```"
    assert len(after_change(shop, text, {"src/a.py": TOTAL}, {"src/a.py": "x = 1\n"})) == count


def test_a_variable_that_only_a_task_read(shop):
    before, after = {"Makefile": "test:\n\tpytest $${SHOP_MARKS}\n"}, {"Makefile": "test:\n\tpytest\n"}
    assert brief(after_change(shop, "Set `SHOP_MARKS`.", before, after)) == [
        "error removed-variable SHOP_MARKS"
    ]


@pytest.mark.parametrize(("span", "errors"), [("netPrice * 2", 0), ("netPrice", 1)])
def test_a_term_of_a_formula_has_no_home(shop, span, errors):
    code = "const netPrice = 3;\n"
    after = {"cart.js": "let x;\n", "till.js": code}
    assert (
        len(after_change(shop, f"## cart.js\n\nA pair costs `{span}`.", {"cart.js": code}, after)) == errors
    )


@pytest.mark.parametrize("text", ["`cart.py` numbers its rows `row_N`.", "Spell it `EU_sales_report`."])
def test_a_pattern_or_a_spelling_is_no_missing_symbol(shop, text):
    reports = {f"{name}_report.py": "x = 1\n" for name in ("day", "week", "month", "year")}
    shop.commit({"AGENTS.md": text, "cart.py": "x = 1\n", **reports})
    assert full(shop, pedantic=True) == []


def test_a_parameter_that_a_later_overload_takes_is_not_gone(shop):
    before = "export function charge(cart: Cart, currency: string) {}\n"
    after = (
        "export function charge(cart: Cart): void\nexport function charge(cart: Cart, currency?: string) {}\n"
    )
    assert after_change(shop, "Call `charge(cart, currency)`.", {"a.ts": before}, {"a.ts": after}) == []
