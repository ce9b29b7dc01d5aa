"""The manual's page on `curator.api`, made from its signatures and docstrings."""

import ast
from pathlib import Path

from curator import api

INTRODUCTION = """# Python

`curator.api` is the only Python interface that memcurate supports. Every other module is internal and may change in
any release. The names that version 0.1.0 had can still be imported, but new programs should not use them.

```python
from curator import api

for finding in api.audit("."):
    print(finding.severity, finding.file, finding.line, finding.message)

with api.open_store(".") as store:
    store.scan()
    memory = store.add("Releases are on Mondays.", type="decision")
    store.approve(memory.id)
    print(store.context("plan the next release"))
    store.bury(memory.id, reason="We release every day now.")
    print(store.apply(dry_run=True).diff)
```

An expected failure raises `api.CuratorError`, whose message gives the cause and the remedy. A verdict given here is
logged and can be undone like any other.
"""


def render():
    tree = ast.parse(Path(api.__file__).read_text("utf-8"))
    public = [node for node in tree.body if getattr(node, "name", None) in api.__all__]
    functions = [function(node) for node in public if isinstance(node, ast.FunctionDef)]
    classes = [node for node in public if isinstance(node, ast.ClassDef)]
    records = [record(node) for node in classes if node.decorator_list]
    sections = [INTRODUCTION, "## Functions\n", *functions]
    for node in classes:
        if not node.decorator_list:
            methods = [one for one in node.body if isinstance(one, ast.FunctionDef) and one.name[0] != "_"]
            sections += [f"## {node.name}\n", f"{ast.get_docstring(node)}\n", *map(function, methods)]
    return "\n".join([*sections, "## Results\n", *records])


def function(node):
    arguments = ast.unparse(node.args).removeprefix("self").removeprefix(", ")
    signature = f"{node.name}({arguments}) -> {ast.unparse(node.returns)}"
    return f"### {node.name}\n\n`{signature}`\n\n{ast.get_docstring(node)}\n"


def record(node):
    fields = [f"- `{ast.unparse(one)}`" for one in node.body if isinstance(one, ast.AnnAssign)]
    return "\n".join([f"### {node.name}\n", f"{ast.get_docstring(node)}\n", *fields, ""])
