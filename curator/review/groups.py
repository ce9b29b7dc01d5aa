"""Folds the queue into the rows that a person decides about: documents, alike documents and causes.

A row's key is a memory's key or, for a group, a negative number that stays the same from one reading to the next.
"""

import re
from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import filterfalse
from pathlib import PurePath
from typing import TypeVar

from curator.clients.file_kinds import is_always_loaded, is_document
from curator.model.finding import Commit, Finding
from curator.model.memory import text_hash
from curator.model.rank import Rank, rank_of, worst_rank
from curator.store.listing import FilePosition, Listing, near_copies_in
from curator.store.rules import StoreRule

Item = TypeVar("Item")
Label = TypeVar("Label")

_MANY_REFERENCES = 10
_MANY_FIXES = 3
"""A commit can get a row once it broke many references, or once one key would fix these few."""
_MOST_ADDED_CAUSES = 3
"""A cause within documents takes the place of no row, so only the largest few are listed."""
_FEWEST_ALIKE = 3
_FEWEST_PLAIN_ENTRIES = 5
_OUTDATED_RECORD = "outdated-record"
_WORD = re.compile(r"[^\W\d_]+")


class GroupKind(StrEnum):
    DOCUMENT = "document"
    ENTRIES = "entries"
    """These are the entries of a list of rules against which nothing is known. The others have their own rows."""
    ALIKE = "alike"
    CAUSE = "cause"


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    key: int
    kind: GroupKind
    name: str
    """This is a file, a pattern that fits the files, or a commit's id."""
    members: list[int]
    """A verdict on the row is for these memories. They are in file order."""
    children: list[int]
    """The row unfolds into these rows."""
    findings: list[tuple[int, Finding]]
    """These are open against its members, the most harmful first. A cause has only those of its commit."""
    commit: Commit | None = None
    is_tracked: bool = False
    is_deleted: bool = False
    """All its members were deleted outside."""
    rest: list[int] = field(default_factory=list)
    """One entry of a record holds the warning for all of it, so a burial takes these other entries too."""
    is_whole_file: bool = False
    """A burial leaves none of its file's memories."""

    @property
    def rank(self) -> Rank:
        return rank_of(self.findings[0][1]) if self.findings else Rank.NONE

    @property
    def lead(self) -> int:
        """This member needs a look first."""
        return self.findings[0][0] if self.findings else self.members[0]

    @property
    def findings_by_member(self) -> dict[int, list[Finding]]:
        by_member = _by(self.findings, lambda pair: pair[0])
        return {key: [finding for _, finding in pairs] for key, pairs in by_member.items()}

    @property
    def is_one_file(self) -> bool:
        return self.kind in (GroupKind.DOCUMENT, GroupKind.ENTRIES)


@dataclass(frozen=True, slots=True)
class GroupedListing:
    keys: list[int]
    """These are the outermost rows, the most harmful first."""
    members: dict[int, list[int]] = field(default_factory=dict)
    """A row that stands for near-copies has all their keys here."""
    groups: dict[int, Group] = field(default_factory=dict)
    """This holds every group by its key, also those inside another."""
    fuzzy: bool = False


def grouped(
    listing: Listing,
    places: Mapping[int, FilePosition],
    findings: Mapping[int, Sequence[Finding]],
    kept_apart: Set[int] = frozenset(),
) -> GroupedListing:
    """Fold a listing of the queue. Memories that have no place in a Markdown file keep their rows.

    The documents whose keys are in `kept_apart` join no group of alike ones.
    """
    if not places:
        return GroupedListing(*listing.cards(), fuzzy=listing.fuzzy)
    return _Grouping(listing, places, findings).result(kept_apart)


class _Grouping:
    def __init__(
        self, listing: Listing, places: Mapping[int, FilePosition], findings: Mapping[int, Sequence[Finding]]
    ) -> None:
        self.listing, self.places, self.findings = listing, places, findings
        self.listed = list(filter(places.__contains__, listing.keys))
        self.placed = sorted(self.listed, key=lambda key: (places[key], key))
        self.groups: dict[int, Group] = {}

    @cached_property
    def _keys_by_file(self) -> dict[tuple[int, str], list[int]]:
        return _by(self.places, lambda key: self.places[key][:2])

    def result(self, kept_apart: Set[int]) -> GroupedListing:
        documents, lists = self._files()
        causes = self._causes({key: group.key for group in documents for key in group.members})
        is_alone = _by(documents, lambda one: one.is_deleted or one.key in kept_apart)
        alone, folded = is_alone[True], self._with_alike(is_alone[False])
        row_of = {key: group.key for group in (*alone, *folded, *lists) for key in group.members}
        commits = {cause.commit for cause in causes}
        explained = {
            key
            for cause in causes
            for key in cause.members
            if key not in row_of and all(finding.broken_by in commits for finding in self.findings[key])
        }
        clusters = {
            key: cluster
            for key, cluster in self.listing.clusters.items()
            if key not in row_of and key not in explained
        }
        members = near_copies_in(clusters)
        # A group stands where its most harmful member would.
        firsts = {row_of[key]: key for key in reversed(self.listed) if key in row_of}
        standing_for = {key: row for row, key in firsts.items()}
        folded_away = {key for keys in members.values() for key in keys[1:]} | explained | row_of.keys()
        keys = list(filterfalse((folded_away - standing_for.keys()).__contains__, self._with_causes(causes)))
        return GroupedListing(
            list(map(standing_for.get, keys, keys)), members, self.groups, self.listing.fuzzy
        )

    def _files(self) -> tuple[list[Group], list[Group]]:
        """Return the documents, and the plain entries of each list of rules."""
        by_file = _by(self.placed, lambda key: (self.places[key].project_id, self.places[key].file))
        in_documents = {
            key
            for (_, file), keys in by_file.items()
            for key in keys
            if is_document(file) and (len(keys) > 1 or self.places[key].tracked)
        }
        # A lone statement stays with its near-copies, which take one verdict.
        clusters = {key: cluster for key, cluster in self.listing.clusters.items() if key not in in_documents}
        copied = {key for keys in near_copies_in(clusters).values() for key in keys}
        documents, lists = [], []
        for (project_id, file), keys in by_file.items():
            if is_document(file):
                if keys[0] not in copied:
                    documents.append(self._add(GroupKind.DOCUMENT, project_id, file, keys))
                continue
            deleted = [key for key in keys if self.places[key].is_deleted]
            standing = (key for key in keys if not self.places[key].is_deleted)
            plain = [key for key in standing if not self.findings.get(key) and key not in copied]
            if deleted:
                lists.append(self._add(GroupKind.DOCUMENT, project_id, file, deleted))
            if len(plain) >= _FEWEST_PLAIN_ENTRIES:
                lists.append(self._add(GroupKind.ENTRIES, project_id, file, plain))
        return documents, lists

    def _causes(self, document_of: Mapping[int, int]) -> list[Group]:
        findings = ((key, one) for key in self.placed for one in self.findings.get(key, ()))
        broken = [(key, one) for key, one in findings if one.broken_by and one.rule != _OUTDATED_RECORD]
        by_commit = _by(broken, lambda pair: pair[1].broken_by)
        causes, added = [], 0
        for commit, found in sorted(by_commit.items(), key=lambda item: -len(item[1])):
            keys = list(dict.fromkeys(key for key, _ in found))
            fixes = sum(finding.fix is not None for _, finding in found)
            is_large = len(found) >= _MANY_REFERENCES or fixes >= _MANY_FIXES
            spans_rows = len({document_of.get(key, key) for key in keys}) > 1
            if commit is None or not is_large or not spans_rows:
                continue
            if sum(key not in document_of for key in keys) < _FEWEST_ALIKE:
                added += 1
                if added > _MOST_ADDED_CAUSES:
                    continue
            cause = Group(
                key=_key_of(GroupKind.CAUSE, commit.id),
                kind=GroupKind.CAUSE,
                name=commit.id,
                members=keys,
                children=keys,
                findings=by_rank(found),
                commit=commit,
            )
            causes.append(self.groups.setdefault(cause.key, cause))
        return causes

    def _with_alike(self, documents: list[Group]) -> list[Group]:
        """Return the documents, with those that one decision is likely to fit put into groups."""
        rows: list[Group] = []
        for pattern_of in self._kind_pattern, self._subject_pattern, self._folder_pattern:
            patterns = {one.key: (self.places[one.lead].project_id, pattern_of(one)) for one in documents}
            families, documents = _by(documents, lambda one: patterns[one.key]), []  # noqa: B023
            for (project_id, pattern), alike in families.items():
                if pattern is None or len(alike) < _FEWEST_ALIKE:
                    documents += alike
                    continue
                alike.sort(key=lambda one: (one.rank, one.name))
                keys = [key for one in alike for key in one.members]
                rows.append(self._add(GroupKind.ALIKE, project_id, pattern, keys, [one.key for one in alike]))
        return rows + documents

    def _kind_pattern(self, document: Group) -> str | None:
        """The last word of a name says what kind of note it is, and old notes of one kind go stale alike."""
        if _needs_own_look(document) or self.places[document.lead].tracked:
            return None
        path = PurePath(document.name)
        words = _WORD.findall(path.stem)
        if not words:
            return str(path.with_stem("[0-9]*"))
        before, _, after = path.stem.rpartition(words[-1])
        return str(path.with_stem(f"{'*' * bool(before)}{words[-1]}{'*' * bool(after)}"))

    def _subject_pattern(self, document: Group) -> str | None:
        path = PurePath(document.name)
        first_word = _WORD.match(path.stem)
        if first_word is None or document.rank < Rank.MOVED or self.places[document.lead].tracked:
            return None
        return str(path.with_stem(f"{first_word.group()}*"))

    def _folder_pattern(self, document: Group) -> str | None:
        """A tracked document is queued only for being out of date, so all those of a folder are alike."""
        is_stale_record = self.places[document.lead].tracked and not _needs_own_look(document)
        if is_stale_record or document.rank >= Rank.MOVED:
            return str(PurePath(document.name).with_stem("*"))
        return None

    def _with_causes(self, causes: list[Group]) -> list[int]:
        """Return the listed keys with each cause before the memories of its rank, the larger cause first."""
        keys, ranks = list(self.listing.keys), ChainMap({}, self.listing.ranks)
        for cause in sorted(causes, key=lambda cause: (len(cause.findings), cause.name)):
            rank = cause.rank
            if any(is_always_loaded(self.places[key].file) for key in cause.members):
                rank = min(rank, Rank.ALWAYS_LOADED)
            keys.insert(bisect_left(keys, int(rank), key=lambda key: ranks.get(key, Rank.NONE)), cause.key)
            ranks[cause.key] = rank
        return keys

    def _add(
        self,
        kind: GroupKind,
        project_id: int,
        name: str,
        members: list[int],
        children: list[int] | None = None,
    ) -> Group:
        findings = by_rank((key, one) for key in members for one in self.findings.get(key, ()))
        records = {self.places[key][:2] for key, finding in findings if finding.rule == _OUTDATED_RECORD}
        whole = [key for file in sorted(records) for key in self._keys_by_file[file]]
        queued = set(members)
        rest = [key for key in whole if key not in queued]
        group = Group(
            key=_key_of(kind, f"{project_id} {name}"),
            kind=kind,
            name=name,
            members=members,
            children=children or members,
            findings=findings,
            is_deleted=all(self.places[key].is_deleted for key in members),
            is_tracked=self.places[members[0]].tracked,
            rest=rest,
            is_whole_file=len(members) + len(rest) == len(self._keys_by_file.get((project_id, name), ())),
        )
        self.groups[group.key] = group
        return group


def has_vanished(findings: Iterable[Finding]) -> bool:
    return any(finding.rule == StoreRule.VANISHED for finding in findings)


def _needs_own_look(document: Group) -> bool:
    """Tell whether more is wrong with a document than that the code has moved on."""
    findings = [finding for _, finding in document.findings]
    if any(finding.rule == "disputed" for finding in findings):
        return True
    return worst_rank(one for one in findings if rank_of(one) is not Rank.FALSE) < Rank.DOUBTFUL


def _key_of(kind: GroupKind, identity: str) -> int:
    return -int(text_hash(f"{kind} {identity}"), 16)


def by_rank(findings: Iterable[tuple[int, Finding]]) -> list[tuple[int, Finding]]:
    return sorted(findings, key=lambda pair: rank_of(pair[1]))


def _by(items: Iterable[Item], label_of: Callable[[Item], Label]) -> dict[Label, list[Item]]:
    sorted_items: dict[Label, list[Item]] = defaultdict(list)
    for item in items:
        sorted_items[label_of(item)].append(item)
    return sorted_items
