"""Checks citations against the files of a snapshot."""

from collections.abc import Collection
from functools import cached_property, lru_cache

from curator.audit.facts.code_file import is_readable
from curator.audit.facts.words import words_in
from curator.clients import is_instruction_file
from curator.model.opinion import Citation, CitedCount, CitedQuote
from curator.repo.snapshot import Snapshot
from curator.text.decoding import skim
from curator.text.globs import covers, matches
from curator.text.quotes import QuotableText, may_hold, reduced

_OWN_FOLDER = ".memcurate/"
_WILDCARDS = "*?[{"
_WORDS_TO_LOOK_UP = 4
_VERSION_LENGTH = 12


class CitableFiles:
    """The files that can bear a statement out. A memory cannot, since it would be its own evidence."""

    def __init__(self, snapshot: Snapshot, memory_paths: Collection[str]) -> None:
        self.snapshot = snapshot
        self._memory_paths = set(memory_paths)
        self._quotable: dict[tuple[str, bool], QuotableText] = {}
        self._holding: dict[str, list[str]] = {}

    def is_memory(self, path: str) -> bool:
        return path in self._memory_paths or path.startswith(_OWN_FOLDER) or is_instruction_file(path)

    def text(self, path: str) -> str:
        return cited_text(self.snapshot.read(path))

    @cached_property
    def tracked(self) -> list[str]:
        return [path for path in self.snapshot.tracked if path in self.snapshot.files]

    @cached_property
    def contents(self) -> dict[str, bytes]:
        """This reads the whole tree, but for memories, bundles and binary files. The hook never needs it."""
        paths = [path for path in self.snapshot.files if not self.is_memory(path)]
        read = zip(paths, self.snapshot.read_each(paths), strict=True)
        return {path: data for path, data in read if data and is_readable(data)}

    def is_cited(self, citation: Citation, path: str) -> bool:
        if isinstance(citation, CitedQuote):
            return path == citation.path
        return fits(citation.glob, path) and (citation.of is None or not self.is_memory(path))

    def still_checks(self, citation: Citation) -> bool:
        if isinstance(citation, CitedCount):
            return self.count(citation.glob, citation.of) == citation.count
        return self.path_of(citation) is not None

    def path_of(self, cited: CitedQuote) -> str | None:
        """Return the file in which a quote stands now: its own, or the one that it has moved to."""
        if self.is_in_place(cited):
            return cited.path
        holders = self.holders(cited.quote, in_code=cited.in_code)
        return holders[0] if len(holders) > cited.copies else None

    def is_in_place(self, cited: CitedQuote) -> bool:
        is_unchanged = self.version(cited.path) == cited.version
        return is_unchanged or self.holds(cited.path, cited.quote, in_code=cited.in_code)

    def version(self, path: str) -> str:
        return self.snapshot.files.get(path, "absent")[:_VERSION_LENGTH]

    def holds(self, path: str, quote: str, *, in_code: bool) -> bool:
        if (path, in_code) not in self._quotable:
            self._quotable[path, in_code] = QuotableText(self.text(path), code_only=in_code)
        return self._quotable[path, in_code].holds(quote)

    def holders(self, quote: str, *, in_code: bool) -> list[str]:
        _, paths = self.rarest_word(quote, in_code=in_code)
        return [path for path in paths if self.holds(path, quote, in_code=in_code)]

    def rarest_word(self, quote: str, *, in_code: bool) -> tuple[str, list[str]]:
        """Return the quote's word that the fewest files hold, and those files. It may have no word but ''."""
        words = words_in(reduced(quote, code_only=in_code).encode(errors="replace"))
        longest = sorted(words, key=lambda word: (-len(word), word))[:_WORDS_TO_LOOK_UP] or [""]
        rarest = min(longest, key=lambda word: len(self.holding(word)))
        return rarest, self.holding(rarest)

    def holding(self, name: str) -> list[str]:
        """Return the files in which a name stands, also as a part of a longer one."""
        if name not in self._holding:
            encoded = name.encode()
            self._holding[name] = [path for path, data in self.contents.items() if encoded in data]
        return self._holding[name]

    def matching(self, glob: str) -> list[str]:
        start = fixed_start(glob)
        return [path for path in self.tracked if path.startswith(start) and fits(glob, path)]

    def count(self, glob: str, of: str | None) -> int:
        """Count the files that fit a glob, or how often a text stands in those that are no memories."""
        paths = self.matching(glob)
        if of is None:
            return len(paths)
        searched = [path for path in paths if not self.is_memory(path)]
        return sum(cited_text(data).count(of) for data in self.snapshot.read_each(searched))


def cited_text(data: bytes | None) -> str:
    """A file that is too large to read is empty."""
    return skim(data or b"").replace("\r\n", "\n")


def share_of(citation: Citation, text: str | None) -> int:
    """Return what one version of a file adds to a count, or 1 if it holds a quote. None is an absent file."""
    if text is None:
        return 0
    if isinstance(citation, CitedQuote):
        return int(may_hold(text, citation.quote) and _quotable(text, citation.in_code).holds(citation.quote))
    return 1 if citation.of is None else text.count(citation.of)


@lru_cache(maxsize=64)  # Many citations ask about the same two versions of a file.
def _quotable(text: str, code_only: bool) -> QuotableText:
    return QuotableText(text, code_only=code_only)


def fits(glob: str, path: str) -> bool:
    """A plain folder stands for all that lies in it. A path may hold brackets, as a web route's does."""
    if f"{path}/".startswith(f"{glob}/"):
        return True
    literal_brackets = glob.replace("[", "[[]")
    if "*" not in glob:
        return covers(literal_brackets, path)
    return matches(glob, path) or matches(literal_brackets, path)


def fixed_start(glob: str) -> str:
    """Return the folders that a glob begins with, or all of it if it has no wildcard."""
    names = glob.split("/")
    first_wild = next((at for at, name in enumerate(names) if any(mark in name for mark in _WILDCARDS)), None)
    return "/".join(names[:first_wild])
