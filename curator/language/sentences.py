"""Finds where the sentences of English and Chinese prose begin and end."""

from curator.text.patterns import IDEOGRAPHS, lazy

CHINESE = lazy(f"[{IDEOGRAPHS}]")

REACH = 400
"""A sentence is followed for this many characters, which keeps the work linear in a line's length."""

WITHIN_SENTENCE = r"(?:[^.;\n。；]|\.(?=\S)|\n(?=[a-z]))"
"""A piece for other patterns: one character that does not end the sentence or its part before a semicolon."""

_ABBREVIATIONS = ("e.g", "eg", "i.e", "ie", "etc", "vs", "cf", "approx", "incl")
_AFTER_NO_ABBREVIATION = "".join(rf"(?<!\b{word.replace('.', '[.]')})" for word in _ABBREVIATIONS)
# A dot after a space is an argument, as in `git add . first`.
_FULL_STOP = rf"(?<!\s)(?i:{_AFTER_NO_ABBREVIATION})\."
_ENDINGS = (
    rf"(?:[.!?]{{2,10}}|[!?]|{_FULL_STOP})[*_)\"”]{{0,3}}(?:\s|\Z)",
    r"[。！？；]{1,10}",
    rf"[!?](?={CHINESE.pattern})",
    r"\n[ \t]*\n",
)
# The look-ahead lets the search pass quickly over all other characters.
_END = lazy(rf"(?=[.!?。！？；\n])(?:{'|'.join(_ENDINGS)})")
_QUOTATION_OR_END = lazy(
    rf"""`[^`\n]{{1,300}}`|"[^"\n]{{1,200}}"|“[^”\n]{{1,200}}”|(?P<end>{_END.pattern})"""
)


def split_sentences(line: str) -> list[str]:
    """Return the sentences of a paragraph, with their closing marks. Code and quotations are kept whole."""
    sentences, start = [], 0
    for found in _QUOTATION_OR_END.finditer(line):
        if found["end"]:
            sentences.append(line[start : found.end()].strip())
            start = found.end()
    sentences.append(line[start:].strip())
    return [sentence for sentence in sentences if sentence]


def sentence_start(text: str, position: int) -> int:
    """Return where the sentence that holds `position` begins."""
    start = max(0, position - REACH)
    # The search sees the character at `position`, which tells a full stop from the dot in a name.
    for found in _END.finditer(text, start, position + 1):
        if found.end() <= position:
            start = found.end()
    return start


def sentence_end(text: str, position: int) -> int:
    """Return where the sentence that holds `position` ends, without its closing mark."""
    found = _END.search(text, position, position + REACH)
    return found.start() if found else min(len(text), position + REACH)
