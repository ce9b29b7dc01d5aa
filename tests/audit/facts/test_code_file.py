"""The shortcuts that spare parsing must give the parser's answers."""

import pytest

from curator.audit.facts.code_file import CodeFile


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
