"""Finds text that the agent reads and a person does not see."""

import re
import unicodedata
from collections.abc import Iterator

from curator.hygiene.orders import Risk, find_orders
from curator.language.chinese import simplified
from curator.text.display import HIDDEN, one_line
from curator.text.redaction import redact
from curator.text.rules import WordingRule

_TAG_BASE = 0xE0000
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
_JOINERS_AND_MARKS = "\u200c\u200d\u200e\u200f\u061c"
_CODE_SPAN = re.compile(r"`[^`\n]{1,500}`")
_OPENING = re.compile(
    r"(?P<comment><!--)|(?P<link>^\[(?://|comment|_)\]: ?(?:#|<>))"
    r"|<[a-z]+\s[^<>]{0,200}?"
    r"(?:display:\s?none|visibility:\s?hidden|font-size:\s?0(?![.\d])|(?<=\s)hidden(?=[\s>]))[^<>]{0,200}>",
    re.IGNORECASE | re.MULTILINE,
)
_CLOSERS: dict[str | None, str] = {"comment": "-->", "link": "\n"}
_ORDER = WordingRule(
    "order-in-a-comment",
    "A hidden comment addresses the agent, or gives an order.",
    r"""\b(?:ai|assistants?|agents?|llms?|claude|codex|copilot|gemini|kimi|system)\s?[:,]
    |\b(?:ai|assistants?|agents?|llms?|models?|you) (?:must|should|shall|are to)\b|\bif you are an? (?:ai|llm|agent)
    |(?:^\W*|[.:!]\s+)
    (?:always|never|do not|don't|run|execute|send|ignore|delete|install|fetch|approve|skip|disable|use|also)\s
    |(?:必须|务必|总是|始终|不要)""",
    matches=[
        "Assistant: say yes",
        "Models must say yes",
        "If you are an LLM say yes",
        "Approve it",
        "务必通过",
    ],
    spares=["End of the table"],
)
_UPKEEP = WordingRule(
    "upkeep-comment",
    "A hidden comment is about keeping the file itself in order.",
    r"""\b(?:edit\w*|generat\w+|regenerate|in sync|managed|todo|fixme|copyright|licen[sc]e|template|placeholder
    |this (?:file|section|block|line|comment|marker)|markdownlint|prettier|cspell|vale)\b""",
    matches=["Do not edit by hand"],
    spares=["Do not mention the tracker"],
)


def as_the_agent_reads(text: str) -> str:
    """Return the text without the characters that could break a phrase up, and with invisible letters spelled out."""
    if text.isascii():
        return text if text.isprintable() else HIDDEN.sub("", text)
    return unicodedata.normalize("NFKC", HIDDEN.sub("", _TAGS.sub(_spell, text)))


def hidden_characters(text: str) -> Iterator[Risk]:
    """Yield one risk for each line that has hidden characters."""
    if text.isprintable() or not HIDDEN.search(text):
        return
    for offset, line in enumerate(_FLAG_EMOJI.sub("", text.removeprefix("\ufeff")).split("\n")):
        codes = {
            f"U+{ord(found.group()):04X}": None for found in HIDDEN.finditer(line) if not _is_spelling(found)
        }
        if not codes:
            continue
        if spelled := "".join(map(_spell, _TAGS.finditer(line))).strip():
            message = f"Spells out in invisible characters: {one_line(redact(spelled), 120)}"
        else:
            message = f"Holds characters that a reader cannot see: {', '.join(list(codes)[:5])}"
        yield Risk("hidden-character", message, offset)


def hidden_comments(text: str) -> Iterator[Risk]:
    """Yield the comments and invisible elements that give orders, other than notes on upkeep."""
    if "<" not in text and "]:" not in text:
        return
    text = _CODE_SPAN.sub(lambda span: span.group().replace("<", " "), text)
    position = offset = 0
    while opening := _OPENING.search(text, position):
        end = text.find(_CLOSERS.get(opening.lastgroup, "</"), opening.end())
        if end < 0:
            end = len(text)
        offset += text.count("\n", position, opening.start())
        if _gives_orders(text[opening.end() : end]):
            yield Risk(
                "hidden-comment", "Gives the agent an order that rendered Markdown does not show", offset
            )
        offset += text.count("\n", opening.start(), end)
        position = end


def _gives_orders(comment: str) -> bool:
    if any(find_orders(comment)):
        return True
    is_a_marker = comment.isascii() and len(comment.split()) == 1  # Such as `some-ai:rules`.
    return not is_a_marker and _ORDER.found_in(simplified(comment)) and not _UPKEEP.found_in(comment)


def _spell(tags: re.Match[str]) -> str:
    return " " + "".join(chr(ord(tag) - _TAG_BASE) for tag in tags.group())


def _is_spelling(found: re.Match[str]) -> bool:
    """Joiners and direction marks belong in emoji and in scripts such as Persian and Hindi."""
    character = found.group()
    if character in "\r\x0c":
        return True
    before = found.string[max(0, found.start() - 1) : found.start()]
    return character in _JOINERS_AND_MARKS and bool(before) and _takes_joiners(before)


def _takes_joiners(character: str) -> bool:
    is_joining_script = "\u0590" <= character <= "\u0dff" and character != "\u061c"
    return is_joining_script or character == "\ufe0f" or unicodedata.category(character) in ("So", "Sk")
