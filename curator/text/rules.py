"""The one way to write a pattern about wording: with a name, a purpose and its examples.

A pattern is an ordinary regular expression with two conveniences. A space stands for any white space between
two words, and a line break with its indentation is only layout. Write `\\s` where exactly one character is
needed: in a look-behind, or at the start of a continued line.

`tests/test_wording_rules.py` finds every rule and tries its examples. Patterns for the structure of a format,
such as a version number, need no examples and use `curator.text.patterns.lazy`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from curator.text.patterns import IDEOGRAPHS

CHINESE = "<chinese>"
"""The cue that every text with a Chinese character holds."""

_LETTERS_IN_LOWER_CASE = bytes(
    ord(character.lower()) if character.isascii() and character.isalpha() else ord(" ")
    for character in map(chr, range(256))
)


class WordingRule:
    """A named pattern that is compiled on first use, so that defining one costs next to nothing.

    `purpose` is one sentence. `matches` and `spares` are texts in which the rule must and must not fire, and
    each top-level alternative of the pattern needs a text in `matches` that only it finds.

    `cues` are optional, and only for speed: the pattern is tried only on a text that holds one of these
    lower-case words, which are runs of the letters a to z, or `CHINESE`.
    """

    def __init__(
        self,
        name: str,
        purpose: str,
        pattern: str,
        *,
        matches: Sequence[str],
        spares: Sequence[str],
        cues: str = "",
        flags: int = re.IGNORECASE,
    ) -> None:
        self.name = name
        self.purpose = purpose
        self.pattern = pattern
        self.matches = matches
        self.spares = spares
        self.cues = frozenset(cues.split())
        self.flags = flags

    def __repr__(self) -> str:
        return f"<rule {self.name}>"

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """The compiled pattern, for `match`, `sub` and `split`. Using it directly ignores the cues."""
        return re.compile(expand(self.pattern), self.flags)

    def search(self, text: str) -> re.Match[str] | None:
        if self.cues and self.cues.isdisjoint(cues_in(text)):
            return None
        return self.regex.search(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        if self.cues and self.cues.isdisjoint(cues_in(text)):
            return iter(())
        return self.regex.finditer(text)

    def found_in(self, text: str) -> bool:
        return self.search(text) is not None

    def fires_on(self, example: str) -> bool:
        """Try an example. A kind of rule that reads a prepared form of its text overrides this."""
        return self.found_in(example)


class OpeningRule(WordingRule):
    """A rule that is tried only at the start of a text."""

    def search(self, text: str) -> re.Match[str] | None:
        return self.regex.match(text)


def any_of(alternatives: str) -> str:
    """Return a group of the patterns that white space separates."""
    return f"(?:{'|'.join(alternatives.split())})"


def expand(pattern: str) -> str:
    """Turn a rule's pattern into a plain regular expression."""
    on_one_line = re.sub(r"\n *", "", pattern)
    # Escapes and character classes are matched too, so that a space inside one is left as it is.
    return re.sub(
        r"\\.|\[(?:\\.|[^\]\\])+\]| ",
        lambda found: r"(?:\s{1,8}+)" if found[0] == " " else found[0],
        on_one_line,
    )


@lru_cache(maxsize=8)
def cues_in(text: str) -> frozenset[str]:
    """Return the cues that a text holds. The result is kept, since many rules in a row ask about one text."""
    words = text.encode(errors="replace").translate(_LETTERS_IN_LOWER_CASE).decode().split()
    if not text.isascii() and re.search(f"[{IDEOGRAPHS}]", text):
        words.append(CHINESE)
    return frozenset(words)
