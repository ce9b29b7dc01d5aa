"""Tells the paths in a passage from the routes, packages and prose that look like them."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from curator.language import stance
from curator.language.passage import Form, Mention, Passage
from curator.language.shell import ShellCommand
from curator.language.stance import Stance
from curator.language.words import code_words
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

_MAX_LENGTH = 300
_TOKEN = lazy(
    r"(?P<path>[^#:]+?)(?:/\.\.\.|::[\w:\[\]-]+|:(?P<line>\d{1,7})(?:[-:,]\d+)*|:[A-Za-z_][\w.]*(?:\(\))?|#.*)?"
)
_PATH = lazy(r"[\w.@+*?\[\]{},()/ -]+")
_PATH_WITH_SPACES = lazy(r"\w[\w.-]*/(?:\w[\w.-]*[ /])+[\w.-]*")
_WINDOWS_PATH = lazy(r"\.?[\w.-]+(?:\\[\w.*-]+)*\\[\w.*-]*(?::\d[\d,:-]*)?")
_LINKED_PATH = lazy(r"[^<>{}$|\\]+")
"""A link says where its path begins and ends, so the path may hold nearly any character."""
_URL_SCHEME = lazy(r"[a-z]+:\D")
_EXTENSION = lazy(r"[\w*}\])]\.(?:[a-z][a-z0-9]{0,9}|\{[\w, ]+\})$")
_UNMARKED_FILE = lazy(r"\.[a-z][\w.-]{2,}|[A-Z][a-z]+file")
_ATTACHED = lazy(r"@[\w.-]+\.(?:[jt]sx?|py|rs|go|rb|mdc?|vue|css)")
"""A file is named this way in a chat with an agent."""
_VARIABLE_PART = lazy(r"\{[^,{}]*\}|\.\.\.|\w\(|^[\d./]+$|//|^-")
_HOST = lazy(r"[\w.-]+\.(?:com|org|net|io|dev|ai|cn|land|in|app)(?:/|$)")
_PLACEHOLDER_ONWARDS = lazy(r"(?<=/)[^/]*?(?:<|\{[^,{}]*\}|\$).*")
_ABOUT_LAYOUT = WordingRule(
    "layout-heading",
    "Under a heading about the layout, `/src` is a folder and not a page of a site.",
    r"director|folder|structure|layout|organi[sz]",
    matches=["Key directories", "Folders", "Project structure", "Layout", "Code organisation"],
    spares=["Routes"],
)
_RUNS_NO_FILES = {"git", "gh", "curl", "wget", "echo", "ssh", "export"}
_READS_ONLY_BY_OPTION = {"docker", "docker-compose", "podman", "kubectl"}
_FILE_OPTIONS = {"-f", "--file"}
_MAKES_FILES = {"mkdir", "touch", "rm", "tee", "mv", "ln", "tar", "unzip", "sqlite3"}
_RUNS_A_FILE = {"python", "python3", "node", "bash", "sh", "tsx", "ruby", "pytest", "source", "bun"}


class NamedPath(NamedTuple):
    """A path that a text names."""

    ref: str
    """The path as it is written."""
    path: str
    line: int
    """The line of the passage that names it, counted from 0."""
    form: Form
    stance: Stance
    places: tuple[str, ...]
    """The folders and files named around it, nearest first."""
    cited_line: str = ""
    """The 12 of `cart.py:12`."""
    diagram_top: str = ""
    """In a diagram, the outermost folder above it."""


def named_paths(passage: Passage) -> Iterator[NamedPath]:
    """Yield the paths in a passage's prose, commands and diagram."""
    for mention in passage.mentions:
        if named := _in_mention(passage, mention):
            yield named
    for command, mention in passage.commands:
        yield from _in_command(passage, command, mention)
    for node in passage.nodes:
        if name := normal_path(node.path):
            stance = passage.stance_in_remark(node)
            top = normal_path(node.top) or ""
            yield NamedPath(
                node.label, name, node.line, Form.TREE, stance, passage.context.places, diagram_top=top
            )


def paths_in(text: str) -> list[str]:
    """Return the relative paths with a `/` that a text names, whatever it says about them.

    This reads each word as `named_paths` does, but nothing around it, so it is quick enough for every memory
    of a scan. A path with a placeholder, such as `plugins/<name>/main.py`, stands for the folder above that.
    """
    paths = []
    for word in _words_with_a_slash(text):
        word = _PLACEHOLDER_ONWARDS.sub("", word.removeprefix("mdc:").removeprefix("@"))
        found = _TOKEN.fullmatch(word) if len(word) <= _MAX_LENGTH else None
        if found is None or "/" not in found["path"] or word.startswith(("/", "../")):
            continue
        if path := normal_path(found["path"]):
            paths.append(path)
    return list(dict.fromkeys(paths))


def _words_with_a_slash(text: str) -> Iterator[str]:
    for chunk in text.split():
        if "/" not in chunk:
            continue
        parts = chunk.split("`")
        for index, part in enumerate(parts):
            is_whole_code_span = index % 2 == 1 and index < len(parts) - 1
            if is_whole_code_span and _PATH.fullmatch(part):
                yield part
            else:
                yield from (word for _, word in code_words(part))


def normal_path(text: str) -> str | None:
    """Return a path without `./` and outer slashes, or None if it cannot be a path in a repository."""
    if len(text) > _MAX_LENGTH or not _PATH.fullmatch(text) or _VARIABLE_PART.search(text):
        return None
    name = posixpath.normpath(text.strip("/") or ".").removesuffix("/**/*").removesuffix("/**")
    if not name.strip("./*") or _HOST.match(name):
        return None
    return name


def linked_path(target: str) -> str | None:
    """Return the path in a link's target, from which any `#heading` has been taken off."""
    text = unquote(target.partition("?")[0])
    if name := normal_path(text):
        return name
    is_a_file = has_extension(text) and _LINKED_PATH.fullmatch(text) and not _HOST.match(text)
    if is_a_file and "..." not in text and "//" not in text:
        return posixpath.normpath(text.lstrip("/"))
    return None


def has_extension(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def _in_mention(passage: Passage, mention: Mention) -> NamedPath | None:
    ref = mention.text.removeprefix("mdc:")
    if mention.form is Form.PROSE and ref.startswith("@") and (has_extension(ref) or ref.endswith("/")):
        ref = ref.removeprefix("@")
        if ref.endswith(".md"):
            mention = mention._replace(form=Form.LINK)  # A client follows `@notes.md` as it would a link.
    elif mention.form is Form.SPAN and _ATTACHED.fullmatch(ref):
        ref = ref.removeprefix("@")
    if mention.form is Form.LINK:
        is_page_of_a_site = ref.startswith("/") and not has_extension(ref)
        if is_page_of_a_site or _URL_SCHEME.match(ref):
            return None
    elif _is_windows_path(ref):
        # In prose Markdown reads `\_` and `\*` as escapes.
        if mention.form is Form.PROSE and ("\\_" in ref or "\\*" in ref):
            return None
    elif not _looks_like_a_path(ref, passage, mention):
        return None
    return _named_path(passage, mention, ref)


def _is_windows_path(text: str) -> bool:
    return "\\" in text and _WINDOWS_PATH.fullmatch(text) is not None


def _looks_like_a_path(text: str, passage: Passage, mention: Mention) -> bool:
    if " " in text and not _PATH_WITH_SPACES.fullmatch(text):
        return False
    if text.startswith("/"):
        opens_the_entry = mention.start < 3
        if opens_the_entry and _ABOUT_LAYOUT.found_in(passage.context.topic):
            return True
        return text.count("/") > 1 and (has_extension(text) or text.endswith("/"))
    if "/" in text:
        return True
    bare = text.partition(":")[0]
    if bare in ("e.g", "i.e"):
        return False
    return has_extension(bare) or _UNMARKED_FILE.fullmatch(bare) is not None


def _in_command(passage: Passage, command: ShellCommand, mention: Mention) -> Iterator[NamedPath]:
    words = command.launched
    is_outside_repository = command.folder.startswith(("/", "~"))
    if not words or words[0] in _RUNS_NO_FILES or words[0].isupper() or is_outside_repository:
        return
    for index, word in enumerate(words):
        ref = word.rpartition("=")[2]
        if ref.startswith(("/", "@")) or " " in ref:
            continue
        is_folder = index == 1 and words[0] == "cd"
        if not (is_folder or "/" in ref or has_extension(ref) or _is_windows_path(ref)):
            continue
        own = _stance_of_argument(words, index)
        if own is None or (named := _named_path(passage, mention, ref)) is None:
            continue
        places = (command.folder, *named.places) if command.folder else named.places
        yield named._replace(stance=stance.weaker(own, named.stance), places=places)


def _stance_of_argument(words: tuple[str, ...], index: int) -> Stance | None:
    """Return how surely a command needs the file at `index`, or None if that is no file of the repository."""
    program, previous = words[0], words[index - 1]
    if program in _READS_ONLY_BY_OPTION:
        return Stance.STATES if previous in _FILE_OPTIONS else None
    is_target_of_copy = program == "cp" and index == 2
    if program in _MAKES_FILES or previous in ("-o", "--output") or is_target_of_copy:
        return Stance.MAKES
    is_script = program in _RUNS_A_FILE and index == 1
    if index == 0 or is_script or "test" in words[:index]:
        return Stance.STATES
    return Stance.EXAMPLE


def _named_path(passage: Passage, mention: Mention, token: str) -> NamedPath | None:
    found = _TOKEN.fullmatch(token) if len(token) <= _MAX_LENGTH else None
    if found is None:
        return None
    ref = found["path"]
    own_stance = passage.stance(mention)
    if _is_windows_path(ref):
        name = normal_path(ref.replace("\\", "/"))
        if not has_extension(ref) and not ref.endswith("\\"):
            own_stance = stance.weaker(own_stance, Stance.EXAMPLE)  # It may be a namespace of PHP.
    elif mention.form is Form.LINK:
        name = linked_path(ref)
    else:
        name = normal_path(ref)
    if name is None:
        return None
    line = passage.line_of(mention, ref)
    places = passage.places_before(passage.start_of_folder_list(mention))
    return NamedPath(ref, name, line, mention.form, own_stance, places, found["line"] or "")
