"""How text looks. Whatever a memory or a repository says goes through `literal` or `line`, and never is markup."""

import os
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content
from textual.style import Style

from curator.text.display import one_line, visible

BAD = "$text-error"
WARN = "$text-warning"
GOOD = "$text-success"
INFO = "$text-primary"
ACCENT = "$text-accent"
MUTED = "$foreground 65%"
FAINT = "$foreground 25%"
KEY = "bold $text-accent"
REMOVED = "$text-error on $error 18%"
ADDED = "$text-success on $success 18%"
DIFFERS = "bold $text-warning"

_SPELLED_OUT = re.compile(r"<U\+[0-9A-F]{4,5}>")
_CODE = re.compile(r"`[^`\n]{1,200}`")
_WORD = re.compile(r"\s+|[A-Za-z0-9_]+|.")
_MOST_WORDS_COMPARED = 1200


def literal(text: str, style: str = "") -> Content:
    """Return exactly what an agent would read, with hidden characters spelled out and marked."""
    content = Content.styled(visible(text).expandtabs(4), style)
    for pattern, look in (_CODE, INFO), (_SPELLED_OUT, f"reverse {WARN}"):
        for found in pattern.finditer(content.plain):
            content = content.stylize(look, *found.span())
    return content


def line(text: str, style: str = "", limit: int | None = 400) -> Content:
    return Content.styled(one_line(text, limit), style)


def remark(text: str, style: str = "") -> Content:
    """Style one of our own messages, and show the home folder as `~`."""
    return line(text.replace(f" {Path.home()}{os.sep}", f" ~{os.sep}"), style, 1000)


def stressed(text: Content, words: Iterable[str | None], style: str) -> Content:
    """Style the first place at which each of these words stands."""
    for word in filter(None, words):
        if (start := text.plain.find(word.removesuffix("()"))) >= 0:
            text = text.stylize(style, start, start + len(word.removesuffix("()")))
    return text


def cell(content: Content, width: int) -> Content:
    """Cut or pad the content to exactly `width` terminal cells."""
    if content.cell_length > width:
        content = content.truncate(max(width, 1), ellipsis=True)
    return content.pad_right(max(width - content.cell_length, 0))


def path(text: str, width: int, style: str = "") -> Content:
    """Fit a path into `width` cells. It loses its beginning, since its end tells it from others."""
    shown = one_line(text, None)
    if "/" not in shown or cell_len(shown) <= width:
        return line(shown, style)
    shown = shown[-width:]
    while shown and cell_len(shown) >= width:
        shown = shown[1:]
    return Content.styled(f"…{shown}", style)


def spread(left: Content, right: Content, width: int) -> Content:
    """Put one content at each end of a line. The left one is cut if both do not fit."""
    return cell(left, width - right.cell_length) + right


def dotted(*parts: Content | str | None) -> Content:
    shown = [line(part) if isinstance(part, str) else part for part in parts if part]
    return Content.styled(" · ", MUTED).join(shown)


def facts(*parts: str | None) -> Content:
    return line(" · ".join(filter(None, parts)), MUTED)


def hint(key: str, label: str) -> Content:
    return Content.assemble((key, KEY), " ", label)


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def compared(old: str, new: str, styles: tuple[str, str] = (REMOVED, ADDED)) -> tuple[Content, Content]:
    """Return both texts, each with the words that the other lacks coloured and underlined."""
    before, after = (_WORD.findall(visible(text).expandtabs(4)) for text in (old, new))
    if len(before) + len(after) > _MOST_WORDS_COMPARED:
        return literal(old), literal(new)
    left, right = [], []
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        same = change == "equal"
        left.append(("".join(before[start:end]), "" if same else f"underline {styles[0]}"))
        right.append(("".join(after[new_start:new_end]), "" if same else f"underline {styles[1]}"))
    return Content.assemble(*left), Content.assemble(*right)
