"""Whether a source file holds a name, and whether it gives that name to something of its own."""

from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.words import lines_with
from curator.clients.documents import agent_folders
from curator.text.patterns import lazy

_JOINED_BEFORE = lazy(r"\w-$")
_JOINED_AFTER = lazy(r"-\w")
_OPENS_A_STRING = lazy(r"""["'`](?:--|/)?$""")
_CLOSES_A_STRING = lazy(r"""["'`]|[ =][<\[]""")
_OPENS_AN_ENTRY = lazy(r"(?:^|[{,(])\s*(?:-\s+)?$")
_OPENS_A_VALUE = lazy(r"(?:[:=>\[]|^\s*-)\s*$")
_CLOSES_A_VALUE = lazy(r"\s*(?:$|[,\]<])")
_OPENS_A_DEFINITION = lazy(r"(?i)(?:\b(?:self|this)\.|\b(?:table|view|exists)\s+|^(?:\w+\s+:?|\[[\w.-]+\.))$")
"""This fits a member, a table, `task seed` or `module shop` at the margin, and `[tasks.seed]`."""
_IMPORT = lazy(r"\s*(?:import|from|use|using|require|include|package)\b")


def holds(source: CodeFile, name: str) -> bool:
    """Tell whether the name stands outside comments, and not as a part of one with more hyphens.

    This is asked of every quoted word, so it parses nothing, and a docstring counts as code.
    """
    return any(_is_whole(before, after) for before, after in source.uncommented_lines_with(name))


def coins(source: CodeFile, name: str) -> bool:
    """Tell whether the name is a whole string, a key or a definition. To use a library's name is not to coin it."""
    is_an_agents_file = (
        not agent_folders().isdisjoint(source.path.split("/")[:-1]) and "/workflows/" not in source.path
    )
    is_a_page = source.path.endswith((".html", ".htm"))  # Its words are content, and seldom names.
    if is_test(source.path) or is_an_agents_file or is_a_page or not holds(source, name):
        return False
    is_configuration = source.language is None
    is_member_access = "." in name and "/" not in name
    for before, after in lines_with(source.code, name):
        if _IMPORT.match(before) or not _is_whole(before, after):
            continue
        is_string = _OPENS_A_STRING.search(before) and _CLOSES_A_STRING.match(after)
        is_defined = not is_member_access and _OPENS_A_DEFINITION.search(before)
        if source.language != "bash" and (is_string or is_defined):
            return True
        is_key = after.lstrip("?! ").startswith((":", "=") if is_configuration else ":")
        if is_key and _OPENS_AN_ENTRY.search(before) and not after.lstrip().startswith(("::", ":=")):
            return True
        if is_configuration and _OPENS_A_VALUE.search(before) and _CLOSES_A_VALUE.match(after):
            return True
    if not name.isidentifier():
        return False
    if "_" in name.strip("_") and not source.is_data and (is_configuration or source.has_in_a_string(name)):
        return True
    return source.defines(name)


def _is_whole(before: str, after: str) -> bool:
    return not _JOINED_BEFORE.search(before[-2:]) and not _JOINED_AFTER.match(after)
