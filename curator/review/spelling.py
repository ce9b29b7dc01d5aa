"""How a new name has to be written to be valid where it stands: as a link's target, a shell word or plain text."""

import re
import shlex
from urllib.parse import quote

_SHELL_LANGUAGES = frozenset(("sh", "bash", "zsh", "fish", "shell", "console", "shell-session"))
_LINK_TARGET = re.compile(r"""(?:\]\(\s*|^\s*\[[^\]]+\]:\s*|\b(?:href|src)=["'])(?P<angle><)?[^\s<>()"']*$""")
_IMPORT = re.compile(r"(?:^|\s)@\S*$")
_COMMAND_START = re.compile(r"\s*(?:\$ )?(?:\w+=\S* )*[a-z./][\w./-]*\s")
_SPECIAL_IN_SHELL = re.compile(r"""[\s|&;<>()$`\\"'*?\[\]#~!{}]""")


def spelled(name: str, before: str, after: str, language: str | None) -> str | None:
    """Return the name as it must be written between `before` and `after`, or None if it cannot stand there.

    Both are parts of one line. `language` is that of the code block that holds the line, and None outside one.
    """
    if not name.isprintable() or "`" in name:
        return None
    if language is not None:
        is_unmarked_command = not language and bool(_COMMAND_START.match(before) or name.startswith("./"))
        if language in _SHELL_LANGUAGES or is_unmarked_command:
            return _as_shell_word(name, before)
        return None if re.search(r"""["'\\]""", name) else name
    written = _in_markdown(name, before, after)
    is_in_table = before.lstrip().startswith("|")
    return written.replace("|", r"\|") if is_in_table else written


def _in_markdown(name: str, before: str, after: str) -> str:
    if before.count("`") % 2 == 1:
        code_before, code_after = before.rpartition("`")[2], after.partition("`")[0]
        is_command = " " in code_before + code_after or (code_before + name).startswith("./")
        return _as_shell_word(name, code_before) if is_command else name
    if link := _LINK_TARGET.search(before):
        unsafe = r"[<>#?%\\]" if link["angle"] else r"""[\s()<>#?%\\"']"""
        return re.sub(unsafe, lambda found: quote(found.group()), name)
    if _IMPORT.search(before):
        return name.replace(" ", r"\ ")
    is_link_label = before.count("[") > before.count("]")
    if is_link_label:
        return re.sub(r"[\[\]]", r"\\\g<0>", name)
    # A stored memory that was a code block has lost its fence. Quotes do no harm if the line is prose after all.
    if _COMMAND_START.match(before) and not after.rstrip().endswith("."):
        return _as_shell_word(name, before)
    return name


def _as_shell_word(name: str, before: str) -> str:
    match _open_quote(before):
        case "'":
            return name.replace("'", r"'\''")
        case '"':
            return re.sub(r'["$\\]', r"\\\g<0>", name)
    if name.startswith("-") and before.endswith(" "):
        name = f"./{name}"  # It would be taken for an option.
    return shlex.quote(name) if _SPECIAL_IN_SHELL.search(name) else name


def _open_quote(command: str) -> str:
    """Return the quotation mark that is still open at the end of the command, or nothing."""
    unclosed = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|(['"]).*""", r"\1", command)
    return unclosed[-1] if unclosed.endswith(("'", '"')) else ""
