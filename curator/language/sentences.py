"""Sentences of English and Chinese prose, and which of their words are negated."""

import re

CHINESE = re.compile(r"[\u3400-\u9fff]")

# Code spans and short quotations are matched only so that nothing inside them ends a sentence.
_BOUNDARY = re.compile(
    r"""(?=[`"“.!?;。！？；])(?:`[^`\n]{1,300}`|"[^"\n]{1,200}"|“[^”\n]{1,200}”"""
    r"|(?P<end>[.!?]{1,10}[)\"”]?(?=\s|$)|[。！？；]{1,10}|[!?](?=[\u3400-\u9fff])))"
)
_ABBREVIATION = re.compile(r"(?:\b(?:e\.?g|i\.?e|etc|vs|cf|approx|incl)|\s)$", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;:，；：。]|[.!?]\s|\s(?:but|and|so|then|[-–—])\s")
_NEGATION = re.compile(
    r"\b(?:not|never|no|avoid\w*|stop|without|instead of|rather than|over|dont)\b|n['’]t\b|不|别|勿|禁止|避免",
    re.IGNORECASE,
)


def split_sentences(line: str) -> list[str]:
    """The sentences of one paragraph or list item, with their closing marks."""
    sentences, start = [], 0
    for found in _BOUNDARY.finditer(line):
        if found["end"] and not (found["end"] == "." and _is_abbreviation(line, found.start())):
            sentences.append(line[start : found.end()].strip())
            start = found.end()
    return [sentence for sentence in (*sentences, line[start:].strip()) if sentence]


def _is_abbreviation(line: str, dot: int) -> bool:
    """Or a dot that stands alone, as in `git add . first`."""
    return _ABBREVIATION.search(line, max(0, dot - 7), dot) is not None


def is_negated(text: str, position: int) -> bool:
    """Whether the words at `position` stand in a clause that has denied or forbidden them."""
    clause = _CLAUSE_END.split(text[max(0, position - 200) : position])[-1]
    return _NEGATION.search(clause) is not None
