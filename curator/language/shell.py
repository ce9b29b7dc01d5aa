"""Reads command lines just far enough to tell what they run and where. Nothing is ever run."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.language.words import ROUTE_GROUP
from curator.text.patterns import lazy

MAX_COMMAND_CHARS = 1000

_QUOTED = r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\\["' ])"""
_SUBSTITUTION = lazy(r"\$\(([^()]*)\)")
_TOKEN = lazy(
    rf"""(?P<comment> (?:\#|//(?!\S)) [^\n]* )
    | (?P<joined_streams> \d?>&\d )
    | (?P<redirection> [\d&]?>>? )
    | (?P<operator> && | \|\| | << | [;|&()\n] )
    | (?P<word> (?: {_QUOTED} | <[^<>]{{1,60}}> | {_SUBSTITUTION.pattern} | {ROUTE_GROUP} | (?!<<)[^\s;|&()>] )+ )""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED_PART = lazy(_QUOTED, re.DOTALL)
_ESCAPE = lazy(r"""\\(["\\$`])""")
_PROMPT = lazy(r"^\s*[$>%❯]\s+")
_ASSIGNMENT = lazy(r"[A-Za-z_]\w*=")
_LONGEST_FOLDER = 300
_PREFIXES = {"sudo", "time", "env", "export", "exec", "nohup"}
_LAUNCHERS = {("uv", "run"), ("poetry", "run"), ("pdm", "run"), ("pipenv", "run"), ("bundle", "exec")}
_ONE_WORD_LAUNCHERS = {("npx",), ("bunx",), ("uvx",)}


class ShellStep(NamedTuple):
    """One of the commands that a line's operators separate."""

    tokens: list[str]
    """Its words as they are written, without redirections."""
    output_file: str
    """The file that its output is sent to, if there is one."""
    operator: str
    """The operator that follows it, such as `&&`. The last step has none."""

    @property
    def words(self) -> list[str]:
        """Its words as the program gets them."""
        return [_unquoted(token) for token in self.tokens]


class ShellCommand(NamedTuple):
    words: tuple[str, ...]
    """The program and its arguments, without redirections."""
    variables: tuple[str, ...]
    """The names of the variables that are set for it."""
    folder: str
    """The folder that `cd` has led to."""

    @property
    def launched(self) -> tuple[str, ...]:
        """The words after a launcher such as `uv run` or `npx`."""
        if self.words[:2] in _LAUNCHERS:
            return self.words[2:]
        if self.words[:1] in _ONE_WORD_LAUNCHERS:
            return self.words[1:]
        return self.words


class ShellSession:
    """Reads the lines of one code block in turn, following `cd`."""

    def __init__(self) -> None:
        self._folder = ""

    def read(self, line: str) -> Iterator[ShellCommand]:
        for step in split_steps(_PROMPT.sub("", line)):
            # A block without a language may be JSON, whose `"a/b",` must not be read as the path `a/b,`.
            words = [_unquoted(token) if token.endswith(("'", '"')) else token for token in step.tokens]
            if not words:
                continue
            for inner in _SUBSTITUTION.findall(" ".join(words)):
                yield from self.read(inner)
            variables = []
            start = 0
            while start < len(words) and (words[start] in _PREFIXES or _ASSIGNMENT.match(words[start])):
                if words[start] not in _PREFIXES:
                    variables.append(words[start].partition("=")[0])
                start += 1
            words = words[start:]
            yield ShellCommand(tuple(words), tuple(variables), self._folder)
            if len(words) > 1 and words[0] == "cd":
                folder = posixpath.normpath(posixpath.join(self._folder, words[1]))
                self._folder = "" if folder == "." else folder[:_LONGEST_FOLDER]


def split_steps(line: str) -> list[ShellStep]:
    """Split a command line at its operators. The result has at least one step, and a step may be empty."""
    steps: list[ShellStep] = []
    tokens: list[str] = []
    output_file = redirection = ""
    for token in _TOKEN.finditer(line):
        if token.lastgroup == "operator":
            steps.append(ShellStep(tokens, output_file, token[0]))
            tokens, output_file, redirection = [], "", ""
        elif token.lastgroup == "redirection":
            redirection = token[0]
        elif token.lastgroup == "word" and redirection:
            if not redirection.startswith("2"):
                output_file = _unquoted(token[0])
            redirection = ""
        elif token.lastgroup == "word":
            tokens.append(token[0])
    return [*steps, ShellStep(tokens, output_file, "")]


def plain_steps(command: str) -> list[str]:
    """Return the commands that all succeeded if this line did.

    There are none if the line has any operator but `&&`, since a pipe or a `;` hides a failure.
    """
    if len(command) > MAX_COMMAND_CHARS:
        return []
    steps = split_steps(command)
    if any(step.operator != "&&" for step in steps[:-1]):
        return []
    return [" ".join(step.tokens) for step in steps if step.tokens]


def without_variables(step: str) -> str:
    """Return one of `plain_steps` without the variables that are set in front of its program."""
    if not _ASSIGNMENT.match(step):
        return step
    tokens = split_steps(step)[0].tokens
    while len(tokens) > 1 and _ASSIGNMENT.match(tokens[0]):
        del tokens[0]
    return " ".join(tokens)


def _unquoted(token: str) -> str:
    return _QUOTED_PART.sub(_content_of_quotes, token)


def _content_of_quotes(quoted: re.Match[str]) -> str:
    text = quoted[0]
    if text.startswith("\\"):
        return text[1]
    if text.startswith("'"):
        return text[1:-1]
    return _ESCAPE.sub(r"\1", text[1:-1])
