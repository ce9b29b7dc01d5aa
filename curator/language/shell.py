"""Command lines, read just far enough to tell what they run and where. Nothing is ever run."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from curator.text.patterns import lazy

_PROMPT = lazy(r"^\s*[$>%❯]\s+")
_TOKEN = lazy(r"""&&|\|\||[;|&()]|\d?>>?|(?:"[^"]*"|'[^']*'|<[^<>]{1,60}>|[^\s;|&()>])+""")
_SEPARATORS = {"&&", "||", ";", "|", "&", "(", ")"}
_ASSIGNMENT = lazy(r"[A-Za-z_]\w*=")
_LONGEST_FOLDER = 300
_PREFIXES = {"sudo", "time", "env", "export", "exec", "nohup"}
_LAUNCHERS = {("uv", "run"), ("poetry", "run"), ("pdm", "run"), ("pipenv", "run"), ("bundle", "exec")}


class ShellCommand(NamedTuple):
    words: tuple[str, ...]
    """The program and its arguments, without redirections."""
    variables: tuple[str, ...]
    """Those set for it."""
    folder: str
    """Where `cd` has led."""

    @property
    def launched(self) -> tuple[str, ...]:
        """The words after a launcher such as `uv run` or `npx`."""
        if self.words[:2] in _LAUNCHERS:
            return self.words[2:]
        return self.words[1:] if self.words[:1] in (("npx",), ("bunx",), ("uvx",)) else self.words


class ShellSession:
    """Reads the lines of one code block in turn, following `cd`."""

    def __init__(self) -> None:
        self._folder = ""

    def read(self, line: str) -> Iterator[ShellCommand]:
        for tokens in _statements(_PROMPT.sub("", line)):
            start = 0
            while start < len(tokens) and (tokens[start] in _PREFIXES or _ASSIGNMENT.match(tokens[start])):
                start += 1
            variables = tuple(token.partition("=")[0] for token in tokens[:start] if "=" in token)
            words = tuple(token.strip("\"'") for token in tokens[start:])
            yield ShellCommand(words, variables, self._folder)
            if words[:1] == ("cd",) and len(words) > 1:
                folder = posixpath.normpath(posixpath.join(self._folder, words[1]))
                self._folder = "" if folder == "." else folder[:_LONGEST_FOLDER]


def _statements(line: str) -> Iterator[list[str]]:
    statement: list[str] = []
    tokens = iter(_TOKEN.findall(line))
    for token in tokens:
        if token.startswith("#") or token == "//":
            break
        if token in _SEPARATORS:
            if statement:
                yield statement
            statement = []
        elif token.endswith(">") and not token.strip("12>"):
            next(tokens, None)
        else:
            statement.append(token)
    if statement:
        yield statement
