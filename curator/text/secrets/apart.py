"""Passwords that stand apart from their name: in a table's cell, a child bullet, the next line or a code block."""

import re
from collections.abc import Iterator

from curator.text.patterns import lazy
from curator.text.rules import WordingRule
from curator.text.secrets.values import could_be_key, could_be_password, is_code, looks_random

_LABEL = WordingRule(
    "label-of-secret",
    "A line or a table's cell ends by naming a password or a key, so the value is likely to follow.",
    r"""(?:(?P<password>pass(?:word|wd|phrase|code)s?|(?<![a-z])(?:pass|pwd|pw|credentials?|creds)|密码|口令)
        |secrets?|tokens?|(?:api|access|secret|private|license|encryption|master|admin)[ _-]?keys?|密钥|秘钥|令牌)
        (?: (?:for|of|to|on)(?: [\w.@`-]{1,40}){1,5}?)?(?:[\s*`]{0,4}\([^()]{1,60}\))?
        (?: (?:is|are|was)(?: now| as follows| below)?| (?:is )?set to|是|为|如下)?[\s*_`"':：=|>-]{0,12}$""",
    matches=[
        *("- Staging password:", "The password for the admin panel is", "## API key", "**Token** (staging):"),
        *("DB_PASS", "数据库密码如下：", "password: |"),
    ],
    spares=["Password policy", "The token is checked first.", "Take the bypass"],
)
_HINTS = ("pass", "pw", "cred", "secret", "token", "key", "密码", "口令", "密钥", "秘钥", "令牌")
_CELL_BORDER = lazy(r"(?<!\\)\|")
_NO_CONTENT = lazy(r"[\s>]*(?:(?:```|~~~)[`~]*[\w-]*|[-=|:\s]*)\s*")
_LINE_START = lazy(r"[\s>]*(?:(?:[-*+•]|\d{1,3}[.)])\s+)?(?:[\w *`-]{1,40}[:：]\**\s+)?")
_REMARK = lazy(r"\s+(?:\(.*\)|[#—–-] .*)$")
_LONGEST_LABEL = 200
_LONGEST_VALUE = 300


def passwords_apart(text: str) -> frozenset[str]:
    """Return the values that only another line or cell of the text shows to be secrets."""
    if "\n" not in text and "|" not in text:
        return frozenset()
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return frozenset()
    lines = text.splitlines()
    return frozenset((*_in_tables(lines), *_below_labels(lines)))


def _in_tables(lines: list[str]) -> Iterator[str]:
    """A value stands under a label in the table's first row, or to the right of one."""
    header: list[re.Match[str] | None] = []
    for line in lines:
        if "|" not in line:
            header = []
            continue
        cells = [cell.strip() for cell in _CELL_BORDER.split(line.strip(" \t>").strip("|"))]
        labels = [_label(cell) for cell in cells]
        for label, cell in (*zip(header, cells, strict=False), *zip(labels, cells[1:], strict=False)):
            if label and (value := _value(cell, label)):
                yield value
        header = header or labels


def _below_labels(lines: list[str]) -> Iterator[str]:
    """Values follow a label for as long as the lines are its children, or hold nothing but a value."""
    label, label_indent, has_children = None, 0, False
    for line in lines:
        if label and _NO_CONTENT.fullmatch(line):
            continue
        indent = len(line) - len(line.lstrip())
        if indent > label_indent:
            has_children = True
        elif has_children:
            label = None
        if label and (value := _value(_LINE_START.sub("", line, count=1), label)):
            yield value
        elif found := _label(line):
            label, label_indent, has_children = found, indent, False
        elif indent <= label_indent:
            label = None


def _label(text: str) -> re.Match[str] | None:
    ending = text.rstrip()[-_LONGEST_LABEL:].lower()
    return _LABEL.search(ending) if any(hint in ending for hint in _HINTS) else None


def _value(text: str, label: re.Match[str]) -> str | None:
    """Return the one word that the text consists of, if it could be what the label names."""
    if len(text) > _LONGEST_VALUE:
        return None
    value = _REMARK.sub("", text.strip()).rstrip(".,;。")
    for wrapper in "**", "`", '"', "'":
        if value.startswith(wrapper) and value.endswith(wrapper):
            value = value.removeprefix(wrapper).removesuffix(wrapper)
    if not value.isascii() or is_code(value) or _is_date_or_assignment(value):
        return None
    if label["password"]:
        return value if could_be_password(value) else None
    return value if could_be_key(value) and looks_random(value) else None


def _is_date_or_assignment(value: str) -> bool:
    return re.match(r"\d{4}-\d\d-\d\d|[A-Z][A-Z_]{2,}=|https?://", value) is not None
