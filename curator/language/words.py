"""Finds the words of prose that look like code: paths, file names and identifiers."""

from collections.abc import Iterator

from curator.text.patterns import lazy

ROUTE_GROUP = r"(?:(?<=/)\([\w.-]{1,80}\)|(?<!\S)\([\w-]{2,80}\)(?=/))"
"""A piece for other patterns: a folder whose name is in round brackets, as in `app/(auth)/login.tsx`."""

_CHOICES = r"\{[\w.-]{1,80}(?:,[\w.-]{1,80}){1,20}\}"
_WORD = lazy(
    rf"(?:{ROUTE_GROUP}|[A-Za-z0-9À-ɏ_@~$./<{{*\[\\])"
    rf"(?:{_CHOICES}|[A-Za-z0-9À-ɏ_@~$./<>{{}}*\[\]\\:+#-]|{ROUTE_GROUP})*+(?:\(\))?"
)
_CODE_LIKE = lazy(r"[\w*][./_]\w|\w/|\)/|[a-z][A-Z]|\(\)|^\.\w")


def code_words(text: str) -> Iterator[tuple[int, str]]:
    """Yield each such word with its position, without the punctuation and emphasis around it."""
    for found in _WORD.finditer(text):
        word = found[0]
        if not _CODE_LIKE.search(word):
            continue
        bare = word.lstrip("*[").rstrip(".:*]#")
        is_emphasised = bare.startswith("_") and bare.endswith("_") and not bare.startswith("__")
        if is_emphasised:
            bare = bare[1:-1]
        yield found.start() + word.index(bare), bare
