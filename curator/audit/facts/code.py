"""Searching the code, now and in the past, while reading as little of it as possible."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from curator.audit.cache import CacheSection
from curator.audit.facts.code_file import CodeFile, is_readable, is_source, is_test, language_of
from curator.audit.facts.history import Fact, History, hash_of
from curator.audit.facts.reference_history import ReferenceHistory
from curator.audit.facts.scan import PastScan, Scan, words_among
from curator.audit.facts.tree import is_within
from curator.audit.facts.words import longest_word, split_into_words
from curator.audit.model import BreakingChange, ClaimLocation
from curator.errors import GitError
from curator.repo import history as git_history
from curator.repo.diffs import FileChange

_MAX_SCANS = 4
_SINGLE_SCANS = 2
_MAX_STATES = 16
_RETURNED = "returned"
_MAX_MOVES = 12
_MAX_WORDS_KEPT = 400_000


class CodeQuery(NamedTuple):
    """A question to put to each source file that has a certain word."""

    key: str
    """This tells it from every other question."""
    word: str
    test: Callable[[CodeFile], bool]
    needs: tuple[str, ...] = ()
    """The test fails on a file that lacks any of these names, so such a file is not read."""

    @property
    def other_words(self) -> set[str]:
        return set(split_into_words(" ".join(self.needs).encode(errors="replace"))) - {self.word}


def mention_of(name: str) -> CodeQuery:
    return CodeQuery(f"mention {name}", longest_word(name), lambda source: source.mentions(name), (name,))


def definition_of(name: str) -> CodeQuery:
    return CodeQuery(f"definition {name}", longest_word(name), lambda source: source.defines(name))


class Code:
    """Keeps, for each query, one file that satisfies it, or a state of the checkout in which none did."""

    def __init__(self, history: History, references: ReferenceHistory, section: CacheSection) -> None:
        self._history = history
        self._references = references
        self._snapshot = history.snapshot
        if len(section.get("answers", ())) > _MAX_WORDS_KEPT:
            section.clear()
        self._answers: dict[str, dict[str, list[str]]] = section.setdefault("answers", {})
        self._states: dict[str, list[str]] = section.setdefault("states", {})
        self._expected: frozenset[str] = frozenset()
        self._new_words: frozenset[str] = frozenset()
        self._scans: dict[tuple[str, frozenset[str] | None], Scan] = {}
        self._full_scans: list[frozenset[str] | None] = []
        self._past_words: list[frozenset[str] | None] = []
        self._past_scans: dict[frozenset[str] | None, PastScan] = {}
        self._past_answers: dict[tuple[str, str, str], bool] = {}
        self.source = lru_cache(maxsize=48)(CodeFile)

    def expect(self, words: Iterable[str]) -> None:
        """Name the words that the next queries may have, so that one pass over the files serves them all."""
        self._expected = frozenset(words)
        self._new_words = self._expected.difference(self._answers)
        self._answers.update({word: {} for word in self._new_words})

    def find(self, query: CodeQuery) -> str | None:
        """Return a file that satisfies the query now."""
        if found := self._known_holder(query):
            return found
        answers = self._answers.setdefault(query.word, {})
        candidates = self._candidates(query, *answers.get(query.key, ("", "")))
        found = next((path for path in candidates if self.holds_in(query, path)), None)
        if found and answers.get(query.key, [found])[0] == "":
            answers[_RETURNED] = [found, self._snapshot.files[found]]
        answers[query.key] = [found, self._snapshot.files[found]] if found else ["", self._state]
        return found

    def holds_in(self, query: CodeQuery, path: str) -> bool:
        return self.test(query, path, self._snapshot.read(path))

    def test(self, query: CodeQuery, path: str, data: bytes | None) -> bool:
        if data is None or query.word.encode() not in data or not is_readable(data):
            return False
        return query.test(self.source(path, data))

    def breaking_change(
        self, ref: str, location: ClaimLocation, *, then: CodeQuery, now: CodeQuery
    ) -> BreakingChange | None:
        """Return the change to blame, if `then` held when `ref` was written and `now` holds nowhere."""
        history = self._history
        if self._known_holder(now) or history.head is None:
            return None
        # Asked first, since a change has fewer files than the repository.
        if history.since and (
            self._is_among_pending(now) or not self._earlier(then, history.since, location)
        ):
            return None
        if self.find(now):
            return None
        if history.pending and (path := self._earlier(then, history.head, location)):
            return BreakingChange(None, path)
        # A stored memory's milestones move with HEAD, so its answer is kept until the name comes back.
        since = (
            self._references.starts(ref, location)
            if location.file
            else self._answers[now.word].get(_RETURNED, [])
        )
        key = f"code {then.key} {location.folder} {location.revision} {hash_of(since)}"
        found = history.remember(
            key, lambda: self._trace(then, self._references.starts(ref, location), location)
        )
        return BreakingChange(*found) if found else None

    def breaking_change_in(
        self, path: str, refs: tuple[str, ...], location: ClaimLocation, query: CodeQuery
    ) -> BreakingChange | None:
        """Return the change that ended the query in this file, if it held when one of `refs` was written."""

        def find() -> BreakingChange | None:
            starts = (start for ref in refs for start in self._references.starts(ref, location))
            for start in dict.fromkeys([self._history.head or "", *starts]):
                if self.test(query, path, self._snapshot.objects.read_at(start, path)):
                    return self._history.last_break([path], self._fact(query), start)
            return None

        if any(change.path == path for change in self._history.pending):
            return None if self.holds_in(query, path) else find()
        key = f"left {query.key} {path} {self._snapshot.files[path]} {hash_of([str(location)])}"
        found = self._history.remember(key, lambda: None if self.holds_in(query, path) else find())
        return BreakingChange(*found) if found else None

    def held_at(self, query: CodeQuery, likely_path: str, commit: str) -> bool:
        """Tell whether a query that holds nowhere now held at a commit."""

        def look() -> bool:
            if self.test(query, likely_path, self._snapshot.objects.read_at(commit, likely_path)):
                return True
            return self._earlier(query, commit, ClaimLocation()) is not None

        return self._history.remember(f"held {commit} {query.key}", look)

    def holders_before(self, query: CodeQuery, breaking: BreakingChange) -> list[str]:
        """Return the files of a breaking change that satisfied the query until then."""

        def find() -> list[str]:
            commit, repo = breaking.commit, self._snapshot.repo
            changes = git_history.changes_in(repo, commit) if commit else self._history.pending
            old = {change.path: change.old for change in changes if change.old and is_source(change.path)}
            contents = zip(old, self._snapshot.objects.read_each(old.values()), strict=True)
            return [path for path, data in contents if self.test(query, path, data)]

        return (
            self._history.remember(f"holders {breaking.commit} {query.key}", find)
            if breaking.commit
            else find()
        )

    def arrival(self, query: CodeQuery, path: str) -> BreakingChange | None:
        """Return the change that made a query hold in a file."""
        uncommitted = [change for change in self._history.pending if change.path == path]
        for change in (*uncommitted, *self._history.versions([path])):
            if not change.old or not self.test(query, path, self._snapshot.objects.read(change.old)):
                return BreakingChange(change.commit, path)
        return None

    def _is_among_pending(self, query: CodeQuery) -> bool:
        return any(self.holds_in(query, path) for path in self._pending_holders(query))

    def _pending_holders(self, query: CodeQuery) -> Iterator[str]:
        return self._holders(
            query, "pending", lambda: [one.path for one in self._history.pending], self._with(query.word)
        )

    def _fact(self, query: CodeQuery) -> Fact:
        return Fact(query.key, query.word, partial(self.test, query))

    def _known_holder(self, query: CodeQuery) -> str | None:
        path, blob = self._answers.get(query.word, {}).get(query.key, ("", ""))
        return path if path and self._snapshot.files.get(path) == blob else None

    @cached_property
    def _state(self) -> str:
        """This names HEAD together with the files that differ from it."""
        if self._history.head is None:
            return ""
        changes = [change for change in self._history.pending if is_source(change.path)]
        name = hash_of([self._history.head, *(f"{change.new} {change.path}" for change in changes)])
        self._states[name] = [self._history.head, *(change.path for change in changes)]
        for old in list(self._states)[:-_MAX_STATES]:
            del self._states[old]
        return name

    def _candidates(self, query: CodeQuery, last_holder: str, state: str) -> Iterator[str]:
        """Yield the files worth a look, given the last answer."""
        if last_holder in self._snapshot.files:
            yield last_holder
        elif not last_holder and state in self._states:
            if state == self._state:
                return
            with suppress(GitError, KeyError):  # That commit has been pruned, or the state just forgotten.
                yield from self._holders(
                    query, state, lambda: self._changed_since(*self._states[state]), self._with(query.word)
                )
                return
        yield from self._pending_holders(query)
        # A change seldom takes away more than a name or two, however many claims it sets off.
        is_alone = self._history.since and len(self._full_scans) < _SINGLE_SCANS
        wanted = (
            self._new_words if query.word in self._new_words and not is_alone else frozenset([query.word])
        )
        words = _words_to_scan_with(query.word, wanted, self._full_scans)
        yield from self._holders(query, "all", lambda: self._snapshot.files, words)

    def _changed_since(self, head: str, *uncommitted: str) -> set[str]:
        return {*uncommitted, *(change.path for change in self._history.changes_since(head))}

    def _with(self, word: str) -> frozenset[str]:
        return self._expected if word in self._expected else frozenset([word])

    def _holders(
        self, query: CodeQuery, name: str, paths: Callable[[], Iterable[str]], words: frozenset[str] | None
    ) -> Iterator[str]:
        """Yield those of `paths`, which `name` stands for, that have the query's words, if only in a comment."""
        if (name, words) not in self._scans:
            sources = [path for path in paths() if path in self._snapshot.files and is_source(path)]
            contents = zip(sources, self._snapshot.read_each(sources), strict=True)
            self._scans[name, words] = Scan(
                ((path, words_among(words, data)) for path, data in contents), words
            )
        return self._scans[name, words].holders(query.word, query.other_words)

    def _earlier(self, query: CodeQuery, commit: str, location: ClaimLocation) -> str | None:
        """Return a file, changed since a commit, that then satisfied the query."""
        words = _words_to_scan_with(query.word, self._with(query.word), self._past_words)
        if words not in self._past_scans:
            self._past_scans[words] = PastScan(self._history, words)
        holders = self._past_scans[words].holders([query.word, *query.other_words], commit)
        for path, blob in sorted(holders, key=lambda holder: _distance(holder[0], location)):
            if (query.key, path, blob) not in self._past_answers:
                data = self._snapshot.objects.read(blob)
                self._past_answers[query.key, path, blob] = self.test(query, path, data)
            if self._past_answers[query.key, path, blob]:
                return path
        return None

    def _trace(self, query: CodeQuery, starts: list[str], location: ClaimLocation) -> BreakingChange | None:
        for start in starts:
            if path := self._earlier(query, start, location):
                return self._follow(query, path, start)
        return None

    def _follow(self, query: CodeQuery, path: str, after: str) -> BreakingChange | None:
        """Return the commit that took the query's answer out of `path`, or out of the files it moved to."""
        breaking = None
        for _ in range(_MAX_MOVES):
            later = self._history.last_break([path], self._fact(query), after)
            if later is None or later.commit is None:
                return later or breaking
            breaking, after = later, later.commit
            heir = next(self._heirs(query, git_history.changes_in(self._snapshot.repo, after)), None)
            if heir is None:
                break
            path = heir
        return breaking

    def _heirs(self, query: CodeQuery, changes: list[FileChange]) -> Iterator[str]:
        for change in changes:
            data = self._history.content_after(change) if is_source(change.path) else None
            if self.test(query, change.path, data):
                yield change.path


def _distance(path: str, location: ClaimLocation) -> tuple[bool, bool, bool]:
    """This key sorts first the files that a memory most likely meant."""
    return is_test(path), not is_within(path, location.folder), language_of(path) is None


def _words_to_scan_with(
    word: str, wanted: frozenset[str], scans: list[frozenset[str] | None]
) -> frozenset[str] | None:
    """Choose among the `scans` so far, or add one. A pass is quicker for few words; after several, it takes all."""
    for words in scans:
        if words is None or word in words:
            return words
    scans.append(wanted if len(scans) < _MAX_SCANS else None)
    return scans[-1]
