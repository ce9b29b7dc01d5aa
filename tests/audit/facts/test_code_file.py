"""The shortcuts that spare parsing must give the parser's answers."""

import pytest

from curator.audit.facts.code_file import CodeFile
from curator.audit.facts.coined_names import coins, holds


@pytest.mark.parametrize(
    ("path", "text", "is_mentioned"),
    [
        ("a.ts", "/* gone */ total()", True),
        ("a.ts", "fetch('https://shop.example', total)", True),
        ("a.ts", "const pages = 'docs/*'\ntotal()", True),
        ("a.ts", "pay() // total", False),
        ("a.ts", "/*\ntotal()\n*/", False),
        ("a.ts", "/*/ total() */", False),
        ("a.rs", "/* /* gone */ total() */", False),
        ("a.py", '"""\ntotal()\n"""', False),
    ],
)
def test_a_comment_is_no_mention(path, text, is_mentioned):
    assert CodeFile(path, text.encode()).mentions("total") is is_mentioned


@pytest.mark.parametrize(
    ("path", "text", "is_defined"),
    [
        ("a.ts", "/* sums */ function total() {}", True),
        ("a.ts", "import { a } from 'a'; function total() {}", True),
        ("a.ts", "class Cart {\n  * total() {}\n}", True),
        ("a.c", "# define total 1\n", True),
        ("a.cpp", "class Cart { public: total(); };", True),
        ("a.c", "int\ntotal(void) {}", True),
        ("a.ts", "total(cart);", False),
        ("a.ts", "// function total() {}", False),
        ("a.ts", "import { total } from 'a'", False),
        ("a.ts", "function pay(sum: total) {}", False),
    ],
)
def test_a_definition_is_found_beside_what_is_none(path, text, is_defined):
    assert CodeFile(path, text.encode()).defines("total") is is_defined


@pytest.mark.parametrize(
    "text", ["const sum = total(cart)", "import { total } from 'a'", "function pay(sum: total) {}"]
)
def test_a_plain_use_is_not_parsed(text):
    source = CodeFile("a.ts", text.encode())
    assert not source.defines("total")
    assert "_root" not in vars(source)


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.js", "const total = require('total')"), ("a.go", "package a\nfunc pay(tax bool, total int) {}")],
)
def test_an_import_or_a_parameter_defines_nothing(path, text):
    assert not CodeFile(path, text.encode()).defines("total")


def test_a_sentence_in_a_data_file_is_no_mention():
    assert CodeFile("a.json", b'{"sort": "total"}').mentions("total")
    sentence = b'{"help": "We add up the total of all that you owe to us for the goods that were sent"}'
    assert not CodeFile("a.json", sentence).mentions("total")


def test_a_string_is_found_in_a_language_that_has_no_parser():
    assert CodeFile("a.pl", b'run("SELECT * FROM line_items");').has_in_a_string("line_items")
    assert not CodeFile("a.pl", b'run("all", line_items);').has_in_a_string("line_items")


def test_the_end_of_a_longer_name_is_not_held():
    assert holds(CodeFile("a.yml", b"mode: run"), "run")
    assert not holds(CodeFile("a.yml", b"mode: dry-run"), "run")


def test_an_imported_name_is_not_coined():
    assert coins(CodeFile("a.ts", b"emit('left-pad')"), "left-pad")
    assert not coins(CodeFile("a.ts", b"import pad from 'left-pad'"), "left-pad")
