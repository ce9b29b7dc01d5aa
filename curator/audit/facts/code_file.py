"""One file of code or configuration: what it names outside comments, and what it defines."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from curator.audit.facts.words import has_word, lines_with, positions
from curator.ecosystems import folders
from curator.rules_version import has_parser
from curator.text.patterns import lazy

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_SOURCE_BYTES = 2 * 1024 * 1024

_EXTENSIONS = {
    "python": "py pyi",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "ruby": "rb rake",
    "java": "java",
    "kotlin": "kt kts",
    "swift": "swift",
    "c": "c",
    "cpp": "h cc cpp cxx hh hpp cu",
    "csharp": "cs",
    "php": "php",
    "scala": "scala",
    "lua": "lua",
    "dart": "dart",
    "elixir": "ex exs",
    "haskell": "hs",
    "solidity": "sol",
    "bash": "sh bash",
}
_LANGUAGE_OF = {extension: name for name, listed in _EXTENSIONS.items() for extension in listed.split()}
_COMMENT_KINDS = {
    "rust": ["line_comment", "block_comment"],
    "java": ["line_comment", "block_comment"],
    "kotlin": ["line_comment", "multiline_comment"],
    "swift": ["comment", "multiline_comment"],
    "scala": ["comment", "block_comment"],
    "dart": ["comment", "block_comment"],
    "haskell": ["comment", "haddock"],
}
_WITH_C_COMMENTS = {"javascript", "typescript", "tsx", "go", "java", "c", "cpp", "csharp", "solidity"}
_WITH_NESTING_C_COMMENTS = {"rust", "kotlin", "swift", "scala", "dart"}
_WITH_CALLS_AT_THE_MARGIN = {"javascript", "typescript", "tsx", "python"}
_DOCSTRING = {"kind": "string", "inside": {"kind": "expression_statement"}}

_NOT_SOURCE = lazy(
    r"""\.(?:md|mdx|mdc|markdown|rst|txt|adoc|lock|lockb|sum|snap|golden|map|log|patch|diff|csv|tsv|jsonl|po|svg
        |png|jpe?g|gif|webp|ico|icns|pdf|woff2?|[ot]tf|eot|wasm|zip|gz|mp[34]|wav|node|bin|db|cast|min\.(?:js|css))$
    | (?:^|/)(?:[\w-]*-lock\.\w+|change(?:log|s)|licen[cs]e[\w-]*|[\w-]*notices?|\.\w+rules)$ | """
    + folders.in_folder(folders.INSTALLED, folders.BUILT, folders.RECORDINGS),
    re.VERBOSE | re.IGNORECASE,
)
_TEST = lazy(
    folders.in_folder(folders.TESTS, folders.FIXTURES) + r"|(?:^|/)test_|[._](?:test|spec)\.|Tests?\.\w+$"
)
_DATA = (".json", ".yaml", ".yml", ".html", ".xml")
_PLAIN_COMMENT = lazy(
    r"^[ \t]*(?:#(?![\[!]|define)|//|--\s|;|/?\*|<!--).*|[ \t](?:#|//)[ \t].*", re.MULTILINE
)
_DEFINING_KEYWORD = lazy(
    r"\b(?:def|defp|defmodule|defmacro|defn|fn|fun|func|function|sub|proc|class|struct|enum|trait|interface"
    r"|type|module|object|message|service|rpc|const|val)\s+(?:\w+\.)*$"
)
# By extension, what precedes a definition that no grammar labels as one.
_DEFINING_START = {
    extension: lazy(pattern)
    for extensions, pattern in {
        "ex exs": r"\s*(?:def\w*|@(?:macro)?callback|@type)\s+(?:\w+\.)*|\s*field[ (]:",
        "kt kts": r".*\b(?:fun\s[\w<>?,.:* ]+[. ]|typealias\s)|\s{0,4}(?:\w+\s){0,3}var\s",
        "rb": r"\s*(?:scope|has_many|has_one|belongs_to|alias_method|attr_\w+(?:\s:\w+,)*)[ (]:",
        "txt cmake": r"(?i)\s*(?:option|function|macro)\s?\(",
        "sql": r"(?i)\s*create\s(?:\w+\s){0,2}(?:table|view|function)\s(?:if\snot\sexists\s)?[\"`]?",
        "prisma": r"model\s",
    }.items()
    for extension in extensions.split()
}
_DEFINING_KIND = lazy(
    r"(?:declaration|declarator|definition|_item|_spec|specifier|signature|_def|_elem|const_element)$"
    r"|^(?:class|module|method|singleton_method|assignment|enumerator|initialized_identifier|function)$|^enum_"
)
_NOT_DEFINING_KIND = lazy(r"import|export_|use_|using|parameter|short_var|package")
_VARIABLE_KIND = lazy(r"variable|assignment|var_spec|const_spec|let_|property_decl|^declaration$|init")
_FUNCTION_KIND = lazy(r"function|method|lambda|closure|func_literal|constructor|do_block")
_STRING_KIND = lazy(r"string|heredoc")
_QUOTE = lazy(r"[\"'`]")
_WORD_PAIR = lazy(r"[a-z]{2},? [a-z]{2}")
_PAIRS_IN_A_SENTENCE = 5
_USING = lazy(r"""(?:[.(\["'`<!]|=\s?|\b(?:await|new|return|extends|implements)\s)$""")
_COMMENT_OR_IMPORT = lazy(
    r"\s*(?:(?://|/\*|\*\s+\S|#\s(?!\s*define))(?!.*\*/)|(?:import\s|export\s(?:type\s)?\{)[^;]*$)"
)
_BEFORE_AN_OPERAND = ("@", "${", " + ", " ? ", " || ", " => ")
_AFTER_AN_OPERAND = (".", "/", "'", '"', "`")
_AFTER_A_TYPE = lazy(r"[,;)>\[]| [{|]|\s*$")
_IMPORTED = lazy(r"=\s*(?:await\s+import|require)\(")


@lru_cache(maxsize=65_536)
def is_source(path: str) -> bool:
    """Tell code and configuration from documents, lockfiles, bundles and media."""
    return _NOT_SOURCE.search(path) is None or path.endswith(("CMakeLists.txt", "requirements.txt"))


@lru_cache(maxsize=65_536)
def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def language_of(path: str) -> str | None:
    return _LANGUAGE_OF.get(path.rpartition(".")[2])


def is_readable(data: bytes) -> bool:
    """Tell whether a file is neither binary, huge nor minified."""
    is_minified = len(data) > 20_000 and data.count(b"\n") * 500 < len(data)
    return len(data) <= MAX_SOURCE_BYTES and not is_minified and b"\0" not in data[:1000]


class CodeFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self._data = data
        self.language = language_of(path)
        self.is_data = path.endswith(_DATA)
        self._is_parsed = self.language is not None and has_parser()
        self._definitions: dict[str, str | None] = {}

    @cached_property
    def text(self) -> str:
        return self._data.decode("utf-8-sig", errors="replace")

    @cached_property
    def code(self) -> str:
        """The text without its comments and docstrings."""
        if not self._is_parsed:
            return _PLAIN_COMMENT.sub("", self.text)
        kinds: list[Any] = [{"kind": kind} for kind in _COMMENT_KINDS.get(self.language or "", ["comment"])]
        pieces, position = [], 0
        for comment in self._root.find_all(any=kinds + [_DOCSTRING] * (self.language == "python")):
            span = comment.range()
            pieces.append(self.text[position : span.start.index])
            position = max(position, span.end.index)
        return " ".join([*pieces, self.text[position:]])

    def mentions(self, name: str) -> bool:
        if self.language is None:
            return next(self.uncommented_lines_with(name), None) is not None
        if self._is_parsed and any(map(self._is_plainly_no_comment, positions(self.text, name))):
            return True
        return has_word(self.text, name) and has_word(self.code, name)

    def _is_plainly_no_comment(self, position: int) -> bool:
        """Tell whether nothing before a position could open a comment around it, which spares parsing."""
        if self.language not in _WITH_C_COMMENTS and self.language not in _WITH_NESTING_C_COMMENTS:
            return False
        if self.text.find("//", self.text.rfind("\n", 0, position) + 1, position) >= 0:
            return False
        opening = self.text.rfind("/*", 0, position)
        is_closed = self.language in _WITH_C_COMMENTS and self.text.find("*/", opening + 2, position) >= 0
        return opening < 0 or is_closed

    def uncommented_lines_with(self, name: str) -> Iterator[tuple[str, str]]:
        """Yield what stands around the name where its own line shows it to be no comment and no prose."""
        for before, after in lines_with(self.text, name):
            if not _PLAIN_COMMENT.search(before + name) and not (self.is_data and _is_prose(before, after)):
                yield before, after

    def quotes(self, name: str) -> bool:
        """Tell whether the name is the whole of a string, as that of a tool, an event or a setting is."""
        quoted = [f"{mark}{name}{mark}" for mark in "\"'" if f"{mark}{name}{mark}" in self.text]
        return self.language is not None and any(string in self.code for string in quoted)

    def has_in_a_string(self, name: str) -> bool:
        """Tell whether the name stands within a string, as that of a table does in a query."""
        if not self._is_parsed:
            return any(len(_QUOTE.findall(before)) % 2 for before, _ in lines_with(self.code, name))
        nodes = self._root.find_all(regex=rf"\b{re.escape(name)}\b")
        innermost = (node for node in nodes if not any(name in child.text() for child in node.children()))
        return any(_STRING_KIND.search(node.kind()) for node in innermost)

    def defines(self, name: str) -> bool:
        return self.definition(name) is not None

    def definition(self, name: str) -> str | None:
        """Return the text that defines a function, type, member or constant. Locals and imports are none."""
        if name not in self._definitions:
            self._definitions[name] = self._find_definition(name)
        return self._definitions[name]

    def _find_definition(self, name: str) -> str | None:
        if line := self._defining_line(name):
            return line
        if self.is_data:
            return None
        places = [(before, after) for before, after in lines_with(self.text, name) if not _is_a_use(before)]
        if not places:
            return None
        if self._is_parsed:
            is_worth_parsing = any(_may_be_labelled(before, after, self.language) for before, after in places)
            if is_worth_parsing and (definition := self._parsed_definition(name)):
                return definition
            if self.language not in ("kotlin", "elixir", "haskell"):  # Their grammars label no names.
                return None
        return self._first_line(name, _opens_a_definition)

    def _parsed_definition(self, name: str) -> str | None:
        for node in self._root.find_all(regex=f"^{re.escape(name)}$"):
            if defining := _defining_node(node):
                return defining.text()
        return None

    def _defining_line(self, name: str) -> str | None:
        start = _DEFINING_START.get(self.path.rpartition(".")[2])
        if start is None or not any(start.fullmatch(before) for before, _ in lines_with(self.text, name)):
            return None
        return self._first_line(name, start.fullmatch)

    def _first_line(self, name: str, fits_before: Callable[[str], object]) -> str | None:
        lines = lines_with(self.code, name)
        return next((before + name + after for before, after in lines if fits_before(before)), None)

    @cached_property
    def _root(self) -> "SgNode":
        from ast_grep_py import SgRoot  # Imported late: most commits remove nothing that is cited.

        return SgRoot(self.text, self.language or "").root()


def _defining_node(name: "SgNode") -> "SgNode | None":
    parent = name.parent()
    if parent is None:
        return None
    kind = parent.kind()
    if kind in ("qualified_identifier", "scope_resolution") and parent.text().endswith(f"::{name.text()}"):
        return _defining_node(parent)
    if not _DEFINING_KIND.search(kind) or _NOT_DEFINING_KIND.search(kind):
        return None
    labelled = parent.field("name") or parent.field("left") or parent.field("declarator")
    if kind not in ("enum_body", "const_element") and (labelled is None or labelled.text() != name.text()):
        return None
    if _VARIABLE_KIND.search(kind) and (
        _IMPORTED.search(parent.text()[:200])
        or any(_FUNCTION_KIND.search(above.kind()) for above in parent.ancestors())
    ):
        return None
    return parent


def _opens_a_definition(before: str) -> bool:
    is_local = before[:1].isspace() and before.lstrip().startswith("const ")
    return not is_local and _DEFINING_KEYWORD.search(before) is not None


def _is_a_use(before: str) -> bool:
    """Tell whether a name plainly is not being defined here, which spares parsing most files that have it."""
    return _USING.search(before[-40:]) is not None and not before.endswith("def self.")


def _may_be_labelled(before: str, after: str, language: str | None) -> bool:
    """No grammar labels a name as being defined in a comment or an import, or as a call, an operand or a type."""
    if not before and after.startswith("(") and language in _WITH_CALLS_AT_THE_MARGIN:
        return False
    is_operand = before.endswith(_BEFORE_AN_OPERAND) or after.startswith(_AFTER_AN_OPERAND)
    is_a_type = before.endswith(": ") and _AFTER_A_TYPE.match(after)
    return not (is_operand or is_a_type or _COMMENT_OR_IMPORT.match(before))


def _is_prose(before: str, after: str) -> bool:
    """Data files hold sentences too, and a name lives no longer for standing in one."""
    return len(_WORD_PAIR.findall(before + after)) >= _PAIRS_IN_A_SENTENCE
