"""Searching the code, now and in the past, while reading as little of it as possible."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from curator.audit.cache import CacheSection
from curator.audit.claims import BreakingChange, ClaimLocation
from curator.audit.facts.code_file import CodeFile, is_readable, is_source, is_test, language_of
from curator.audit.facts.history import Fact, History, hash_of
from curator.audit.facts.reference_history import ReferenceHistory
from curator.audit.facts.scan import Scan, words_among
from curator.audit.facts.tree import is_within
from curator.audit.facts.words import longest_word
from curator.errors import GitError
from curator.repo import history
from curator.repo.diffs import FileChange

_MAX_SCANS = 4
_MAX_STATES = 16
_RETURNED = "returned"
_MAX_MOVES = 12
_MAX_WORDS_KEPT = 400_000


class CodeQuery(NamedTuple):
    """A question to put to each source file that has a certain word."""

    key: str
    """Tells it from every other question."""
    word: str
    test: Callable[[CodeFile], bool]


def mention_of(name: str) -> CodeQuery:
    return CodeQuery(f"mention {name}", longest_word(name), lambda source: source.mentions(name))


def definition_of(name: str) -> CodeQuery:
    return CodeQuery(f"definition {name}", longest_word(name), lambda source: source.defines(name))


class Code:
    """Keeps, for each probe, one file that satisfies it, or a state of the checkout in which none did."""

    def __init__(self, past: History, dating: ReferenceHistory, shelf: CacheSection) -> None:
        self._past = past
        self._dating = dating
        self._now = past.now
        if len(shelf.get("answers", ())) > _MAX_WORDS_KEPT:
            shelf.clear()
        self._answers: dict[str, dict[str, list[str]]] = shelf.setdefault("answers", {})
        self._states: dict[str, list[str]] = shelf.setdefault("states", {})
        self._expected: frozenset[str] = frozenset()
        self._new_words: frozenset[str] = frozenset()
        self._scans: dict[tuple[str, frozenset[str] | None], Scan] = {}
        self._full_scans: list[frozenset[str] | None] = []
        self._old_scans: dict[tuple[str, frozenset[str]], list[tuple[str, str]]] = {}
        self._old_words: dict[frozenset[str], dict[str, str]] = {}
        self._ever_seen: set[str] = set()
        self.source = lru_cache(maxsize=48)(CodeFile)

    def expect(self, words: Iterable[str]) -> None:
        """Name the words that the next probes may have, so that one pass over the files serves them all."""
        self._expected = frozenset(words)
        self._new_words = self._expected.difference(self._answers)
        self._answers.update({word: {} for word in self._new_words})

    def find(self, probe: CodeQuery) -> str | None:
        """A file that satisfies the probe now."""
        if found := self._known_holder(probe):
            return found
        answers = self._answers.setdefault(probe.word, {})
        candidates = self._candidates(probe.word, *answers.get(probe.key, ("", "")))
        found = next((path for path in candidates if self.holds_in(probe, path)), None)
        if found and answers.get(probe.key, [found])[0] == "":
            answers[_RETURNED] = [found, self._now.files[found]]
        answers[probe.key] = [found, self._now.files[found]] if found else ["", self._state]
        return found

    def holds_in(self, probe: CodeQuery, path: str) -> bool:
        return self.test(probe, path, self._now.read(path))

    def test(self, probe: CodeQuery, path: str, data: bytes | None) -> bool:
        if data is None or probe.word.encode() not in data or not is_readable(data):
            return False
        return probe.test(self.source(path, data))

    def loss(
        self, ref: str, origin: ClaimLocation, *, then: CodeQuery, now: CodeQuery
    ) -> BreakingChange | None:
        """If `then` held when `ref` was written and `now` holds nowhere: the change that did it."""
        past = self._past
        if self._known_holder(now) or past.head is None:
            return None
        # Asked first, since a change has fewer files than the repository.
        if past.since and (self._is_among_pending(now) or not self._earlier(then, past.since, origin)):
            return None
        if self.find(now):
            return None
        if past.pending and (path := self._earlier(then, past.head, origin)):
            return BreakingChange(None, path)
        # A stored memory's milestones move with HEAD, so its answer is kept until the name comes back.
        since = (
            self._dating.starts(ref, origin) if origin.file else self._answers[now.word].get(_RETURNED, [])
        )
        key = f"code {then.key} {origin.folder} {origin.revision} {hash_of(since)}"
        found = past.remember(key, lambda: self._trace(then, self._dating.starts(ref, origin), origin))
        return BreakingChange(*found) if found else None

    def loss_from(
        self, path: str, refs: tuple[str, ...], origin: ClaimLocation, probe: CodeQuery
    ) -> BreakingChange | None:
        """If the probe held in this file when one of `refs` was written: the change that ended that."""

        def find() -> BreakingChange | None:
            starts = (start for ref in refs for start in self._dating.starts(ref, origin))
            for start in dict.fromkeys([self._past.head or "", *starts]):
                if self.test(probe, path, self._now.objects.read_at(start, path)):
                    return self._past.last_loss([path], self._fact(probe), start)
            return None

        if any(change.path == path for change in self._past.pending):
            return None if self.holds_in(probe, path) else find()
        key = f"left {probe.key} {path} {self._now.files[path]} {hash_of([str(origin)])}"
        found = self._past.remember(key, lambda: None if self.holds_in(probe, path) else find())
        return BreakingChange(*found) if found else None

    def arrival(self, probe: CodeQuery, path: str) -> BreakingChange | None:
        """The change that made a probe hold in a file."""
        uncommitted = [change for change in self._past.pending if change.path == path]
        for change in (*uncommitted, *self._past.versions([path])):
            if not change.old or not self.test(probe, path, self._now.objects.read(change.old)):
                return BreakingChange(change.commit, path)
        return None

    def _is_among_pending(self, probe: CodeQuery) -> bool:
        return any(self.holds_in(probe, path) for path in self._pending_holders(probe.word))

    def _pending_holders(self, word: str) -> Iterator[str]:
        return self._holders(
            word, "pending", lambda: [one.path for one in self._past.pending], self._with(word)
        )

    def _fact(self, probe: CodeQuery) -> Fact:
        return Fact(probe.key, probe.word, partial(self.test, probe))

    def _known_holder(self, probe: CodeQuery) -> str | None:
        path, blob = self._answers.get(probe.word, {}).get(probe.key, ("", ""))
        return path if path and self._now.files.get(path) == blob else None

    @cached_property
    def _state(self) -> str:
        """Names HEAD together with the files that differ from it."""
        if self._past.head is None:
            return ""
        changes = [change for change in self._past.pending if is_source(change.path)]
        name = hash_of([self._past.head, *(f"{change.new} {change.path}" for change in changes)])
        self._states[name] = [self._past.head, *(change.path for change in changes)]
        for old in list(self._states)[:-_MAX_STATES]:
            del self._states[old]
        return name

    def _candidates(self, word: str, last_holder: str, state: str) -> Iterator[str]:
        """The files worth a look, given the last answer."""
        if last_holder in self._now.files:
            yield last_holder
        elif not last_holder and state in self._states:
            if state == self._state:
                return
            with suppress(GitError, KeyError):  # That commit has been pruned, or the state just forgotten.
                yield from self._holders(
                    word, state, lambda: self._changed_since(*self._states[state]), self._with(word)
                )
                return
        yield from self._pending_holders(word)
        yield from self._holders(word, "all", lambda: self._now.files, self._words_to_scan_with(word))

    def _changed_since(self, head: str, *uncommitted: str) -> set[str]:
        return {*uncommitted, *(change.path for change in self._past.changes_since(head))}

    def _words_to_scan_with(self, word: str) -> frozenset[str] | None:
        """A pass over all the code is much quicker for few words. After several, one takes in every word."""
        for words in self._full_scans:
            if words is None or word in words:
                return words
        wanted = self._new_words if word in self._new_words else frozenset([word])
        self._full_scans.append(wanted if len(self._full_scans) < _MAX_SCANS else None)
        return self._full_scans[-1]

    def _with(self, word: str) -> frozenset[str]:
        return self._expected if word in self._expected else frozenset([word])

    def _holders(
        self, word: str, name: str, paths: Callable[[], Iterable[str]], words: frozenset[str] | None
    ) -> Iterator[str]:
        """Those of `paths`, which `name` stands for, that have the word, if only in a comment."""
        if (name, words) not in self._scans:
            sources = [path for path in paths() if path in self._now.files and is_source(path)]
            contents = zip(sources, self._now.read_each(sources), strict=True)
            self._scans[name, words] = Scan((path, words_among(words, data)) for path, data in contents)
        return self._scans[name, words].holders(word)

    def _earlier(self, probe: CodeQuery, commit: str, origin: ClaimLocation) -> str | None:
        """A file, changed since a commit, that then satisfied the probe."""
        wanted = f" {probe.word} "
        files = self._old_files(commit, self._with(probe.word))
        holders = [path for path, words in files if wanted in words] if probe.word in self._ever_seen else []
        holders.sort(key=lambda path: _distance(path, origin))
        return next(
            (path for path in holders if self.test(probe, path, self._now.objects.read_at(commit, path))),
            None,
        )

    def _old_files(self, commit: str, words: frozenset[str]) -> list[tuple[str, str]]:
        """Each source changed since a commit, with those of `words` that it then had, between spaces."""
        if (commit, words) not in self._old_scans:
            known = self._old_words.setdefault(words, {})
            changes = self._past.changes_since(commit)
            blobs = {change.path: change.old for change in changes if change.old and is_source(change.path)}
            unread = [blob for blob in blobs.values() if blob not in known]
            for blob, data in zip(unread, self._now.objects.read_each(unread), strict=True):
                found = words_among(words, data)
                known[blob] = f" {' '.join(found)} "
                self._ever_seen.update(found)
            self._old_scans[commit, words] = [(path, known[blob]) for path, blob in blobs.items()]
        return self._old_scans[commit, words]

    def _trace(self, probe: CodeQuery, starts: list[str], origin: ClaimLocation) -> BreakingChange | None:
        for start in starts:
            if path := self._earlier(probe, start, origin):
                return self._follow(probe, path, start)
        return None

    def _follow(self, probe: CodeQuery, path: str, after: str) -> BreakingChange | None:
        """The commit that took it out of `path`, or out of the files to which it went from there."""
        loss = None
        for _ in range(_MAX_MOVES):
            later = self._past.last_loss([path], self._fact(probe), after)
            if later is None or later.commit is None:
                return later or loss
            loss, after = later, later.commit
            heir = next(self._heirs(probe, history.changes_in(self._now.repo, after)), None)
            if heir is None:
                break
            path = heir
        return loss

    def _heirs(self, probe: CodeQuery, changes: list[FileChange]) -> Iterator[str]:
        for change in changes:
            data = self._past.content_after(change) if is_source(change.path) else None
            if self.test(probe, change.path, data):
                yield change.path


def _distance(path: str, origin: ClaimLocation) -> tuple[bool, bool, bool]:
    """Sorts first the files that a memory most likely meant."""
    return is_test(path), not is_within(path, origin.folder), language_of(path) is None
