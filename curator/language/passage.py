"""Takes one entry of a memory apart into what it mentions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from curator.language import diagrams, stance
from curator.language.negation import FILLER
from curator.language.shell import ShellCommand, ShellSession
from curator.language.stance import Stance
from curator.language.words import code_words
from curator.text.patterns import lazy
from curator.text.rules import WordingRule

_SHELLS = {"sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh", "cmd", "bat"}
_PLAIN = {"", "text", "txt", "plain", "plaintext", "tree"}
_MAX_PLACES = 4
_MAX_LISTED = 30

_MARKUP = lazy(
    r"""(?<!`)(?P<ticks>`{1,3})(?!`)(?P<span>[^\n]{1,500}?(?:\n[^\n`]{1,200}?)??)(?<!`)(?P=ticks)(?!`)
    | (?:\[(?P<label>[^\[\]\n]{0,300})\])\(
      (?P<target> <[^<>\n]{1,500}>
        | (?:[^\s()<>]|\([^\s()<>]{0,80}\)){1,500}+
        | [\w./-]{1,200}+(?:[ ][\w./-]{1,200}+){1,10}+(?<=\.md) )
      (?:\s"[^"\n]{0,200}")?\)
    | ^\[[^\[\]\n]{1,100}\]:\s(?P<definition><[^<>\n]{1,500}>|\S{1,500})$
    | \b[a-z]{2,12}://\S+""",
    re.VERBOSE | re.MULTILINE,
)
_PLACE = lazy(r"[\w.@-]+(?:/[\w.@-]+)*/?")
_SLASH_OR_EXTENSION = lazy(r"/|\w\.[a-z]{1,6}$")
_PROSE_COMMAND = WordingRule(
    "command-in-prose",
    "Prose names a task runner's command without marking it as code.",
    r"""(?<![\w/.-])(?:npm|pnpm|yarn|bun|mise)[ ]run[ ][a-z][\w:-]*\w
    |(?<=[Rr]un\s)(?:make|just|pnpm|yarn)[ ][a-z][\w:-]*\w""",
    matches=["Check it with npm run lint.", "Run make test first."],
    spares=["Please make sure that it passes."],
    flags=re.NOFLAG,
)
_BETWEEN_LISTED = lazy(r"(?:\s\([^()]{0,80}\))?(?:,\s|,?\s(?:and|or)\s)")
_COMMENT_LINE = lazy(r"\s*(?:#|//|--\s|/?\*)")


class Form(StrEnum):
    """How a reference is written."""

    SPAN = "span"
    LINK = "link"
    PROSE = "prose"
    COMMAND = "command"
    TREE = "tree"
    SNIPPET = "snippet"
    """It stands in a code block that is not a shell session."""
    HEADER = "header"
    """It is a glob in the front matter."""


class Mention(NamedTuple):
    text: str
    form: Form
    start: int
    end: int


class Context(NamedTuple):
    """What an entry inherits from the headings, bullets and paragraph above it."""

    stance: Stance = Stance.STATES
    places: tuple[str, ...] = ()
    topic: str = ""
    """The words of those headings and bullets, in lower case."""


class Passage:
    """A piece of prose, or a code block if `language` is given."""

    def __init__(self, text: str, context: Context | None = None, language: str | None = None) -> None:
        self.text = text
        self.context = context or Context()
        self.language = language
        self.outline = text
        """The text with code and link targets filled over."""
        self.mentions: list[Mention] = []
        """The code spans, link targets and words that look like code, in the order of the text."""
        self.commands: list[tuple[ShellCommand, Mention]] = []
        self.nodes: list[diagrams.Node] = []
        self.snippet: list[Mention] = []
        """The lines of a code block that is neither a shell session nor a diagram."""
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._stances: dict[int, Stance] = {}
        if language is None:
            self._read_prose()
        else:
            self._read_code(language)
        self._places = [(one.start, place) for one in self.mentions if (place := _place(one))]

    def line_of(self, mention: Mention, ref: str) -> int:
        """Return the line, counted from 0, on which `ref` stands within `mention`."""
        position = max(mention.start, self.text.find(ref, mention.start, mention.end))
        return bisect_right(self._line_starts, position) - 1

    def stance(self, mention: Mention) -> Stance:
        if mention.start not in self._stances:
            if self.language is None:
                own = stance.stance_at(self.outline, mention.start, mention.end)
            else:
                own = self._stance_in_code(mention)
            self._stances[mention.start] = stance.weaker(own, self.context.stance)
        return self._stances[mention.start]

    def stance_in_remark(self, node: diagrams.Node, name: str = "") -> Stance:
        """Return the stance on a diagram's row, or on a name in the remark beside it."""
        outline = f"{FILLER} ({node.remark.strip(' #/<-←')}"
        own = stance.stance_at(outline, 0, 1)
        if name:
            start = outline.find(name)
            own = stance.weaker(own, stance.stance_at(outline, start, start + len(name)))
        return stance.weaker(own, self.context.stance)

    def places_before(self, position: int) -> tuple[str, ...]:
        """Return the paths named before a position and above the entry, nearest first."""
        count = bisect_left(self._places, (position, ""))
        own = [place for _, place in self._places[max(0, count - _MAX_PLACES) : count]]
        return (*reversed(own), *self.context.places)[:_MAX_PLACES]

    def start_of_folder_list(self, mention: Mention) -> int:
        """Return where the list of folders that holds a mention starts.

        In "`cart/`, `till/` and `stock/`" each folder is beside the others, and not within them.
        """
        start = mention.start
        if not mention.text.endswith("/"):
            return start
        count = bisect_left(self.mentions, start, key=lambda one: one.start)
        for one in reversed(self.mentions[max(0, count - _MAX_LISTED) : count]):
            if not one.text.endswith("/") or not _BETWEEN_LISTED.fullmatch(self.outline, one.end, start):
                break
            start = one.start
        return start

    def places_beside(self, mention: Mention) -> tuple[str, ...]:
        """Return the other paths named in a mention's own sentence."""
        if not self._places:
            return ()
        start = mention.start - len(stance.sentence_before(self.outline, mention.start))
        end = mention.end + len(stance.sentence_after(self.outline, mention.end))
        first, last = (bisect_left(self._places, (position, "")) for position in (start, end))
        return tuple(place for at, place in self._places[first:last] if at != mention.start)[:_MAX_PLACES]

    def _read_prose(self) -> None:
        self.outline = _MARKUP.sub(self._take_markup, self.text)
        for start, word in code_words(self.outline):
            self.mentions.append(Mention(word, Form.PROSE, start, start + len(word)))
        self.mentions.sort(key=lambda mention: mention.start)
        for mention in self.mentions:
            if mention.form is Form.SPAN and (" " in mention.text or "=" in mention.text):
                self._take_commands(ShellSession(), mention)
        for found in _PROSE_COMMAND.finditer(self.outline):
            self._take_commands(ShellSession(), Mention(found.group(), Form.PROSE, *found.span()))

    def _take_markup(self, found: re.Match[str]) -> str:
        if found["span"]:
            self.mentions.append(Mention(" ".join(found["span"].split()), Form.SPAN, *found.span()))
        elif target := found["target"] or found["definition"]:
            target = target.removeprefix("<").removesuffix(">")
            self.mentions.append(Mention(target, Form.LINK, *found.span()))
            label = re.fullmatch(r"`([^`]+)`", found["label"] or "")
            # A label that repeats the file's name is not a reference of its own.
            if label and "://" not in target and label[1].rpartition("/")[2] not in target:
                self.mentions.append(Mention(label[1], Form.SPAN, *found.span()))
        return FILLER * len(found.group())

    def _read_code(self, language: str) -> None:
        lines = self.text.split("\n")
        if language in _PLAIN | _SHELLS and diagrams.is_diagram(lines):
            self.nodes = list(diagrams.nodes(lines))
            return
        session = ShellSession()
        for mention in self._code_lines(lines):
            if language in _PLAIN | _SHELLS:
                self._take_commands(session, mention)
            else:
                self.snippet.append(mention)
            if not mention.text.strip():
                session = ShellSession()  # A blank line parts independent examples.

    def _code_lines(self, lines: list[str]) -> Iterator[Mention]:
        for start, line in zip(self._line_starts, lines, strict=True):
            if not _COMMENT_LINE.match(line):
                yield Mention(line, Form.SNIPPET, start, start + len(line))

    def _take_commands(self, session: ShellSession, mention: Mention) -> None:
        as_command = mention._replace(form=Form.COMMAND)
        self.commands += [(command, as_command) for command in session.read(mention.text)]

    def _stance_in_code(self, mention: Mention) -> Stance:
        """In a code block only a remark such as `# Don't` on or above the line changes the stance."""
        above = self.text[max(0, mention.start - 400) : mention.start].rpartition("\n\n")[2].split("\n")
        remarks = [line for line in above if _COMMENT_LINE.match(line)][-1:]
        remarks += re.split(r"\s(?:#|//)", mention.text, maxsplit=1)[1:]
        for remark in remarks:
            if "❌" in remark or stance.stance_under(remark, is_heading=True) is Stance.NONE:
                return Stance.NONE
        return Stance.STATES


@lru_cache(maxsize=256)
def context_of(headings: tuple[str, ...], introductions: tuple[str, ...] = ()) -> Context:
    """Return what an entry inherits. `introductions` are its leading paragraph and its parent bullets."""
    inherited = Stance.STATES
    places: tuple[str, ...] = ()
    for index, text in enumerate((*headings, *introductions)):
        above = Passage(text)
        own = stance.stance_under(above.outline, is_heading=index < len(headings))
        inherited = stance.weaker(inherited, own)
        places = (*above.places_before(len(text)), *places)
    topic = " ".join(text[:200] for text in (*headings, *introductions)).lower()
    return Context(inherited, places[:_MAX_PLACES], topic)


def _place(mention: Mention) -> str | None:
    """Return the folder or file that a mention may name, in which other mentions could lie."""
    text = mention.text.removeprefix("mdc:").removeprefix("./").lstrip("/")
    if _SLASH_OR_EXTENSION.search(mention.text) and _PLACE.fullmatch(text):
        return text.rstrip("/")
    return None
