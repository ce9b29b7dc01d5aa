"""One tab's rows in order, with its filter, cursor and selection, and the row that is unfolded."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from curator.review.groups import Group, GroupKind
from curator.review.lists import ListKind, Order

_LOOK_AHEAD = 20


@dataclass
class TabState:
    shelf: ListKind
    query: str = ""
    order: Order = Order.PATH
    keys: list[int] = field(default_factory=list)
    """Each row in the list has the key of a memory or of a group here."""
    members: dict[int, list[int]] = field(default_factory=dict)
    """A row that stands for several near-copies has all their keys here."""
    fuzzy: bool = False
    cursor: int = 0
    selected: set[int] = field(default_factory=set)
    starts_over: bool = False
    """When this is set, the next reading of the list puts the cursor at the top."""
    groups: dict[int, Group] = field(default_factory=dict)
    unfolded: list[int] = field(default_factory=list)
    """Each of these groups lies in the one before it. A memory can be in two groups, so no others are open."""
    parents: dict[int, int] = field(default_factory=dict)
    """This gives the group of each row that unfolding has added."""
    spared: set[int] = field(default_factory=set)
    """A verdict on their group leaves these rows out."""
    kept_apart: set[int] = field(default_factory=set)
    """The person is at work on these documents, so they must not slip into a group of alike ones."""
    _outermost: list[int] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self._outermost = self.keys

    @property
    def current(self) -> int | None:
        return self.keys[self.cursor] if self.keys else None

    @property
    def following(self) -> int | None:
        return self.keys[self.cursor + 1] if self.cursor + 1 < len(self.keys) else None

    @property
    def targets(self) -> list[int]:
        """A verdict is for the selection, or else for the group in which rows are spared, or for the cursor's row."""
        if self.selected:
            return [key for key in self.keys if key in self.selected]
        if self.current is None:
            return []
        with_spared = {self.parents.get(key) for key in self.spared}
        return [
            next((key for key in self._from_row_outwards(self.current) if key in with_spared), self.current)
        ]

    def depth_of(self, key: int) -> int:
        return len(list(self._from_row_outwards(key))) - 1

    def memories_of(self, cards: Iterable[int]) -> list[int]:
        """Return the keys of the memories that these rows stand for, without those that are spared."""
        keys = self._members_of(cards)
        if self.groups:
            spared = set(self._members_of(self.spared))
            return [key for key in dict.fromkeys(keys) if key not in spared]
        return keys

    def rest_of(self, rows: Iterable[int]) -> list[int]:
        """Return the entries outside the queue that a burial of these rows takes with it."""
        spared = {key for row in self.spared if row in self.groups for key in self.groups[row].rest}
        return [
            key for row in rows if row in self.groups for key in self.groups[row].rest if key not in spared
        ]

    def move_to(self, position: int) -> None:
        self.cursor = max(0, min(position, len(self.keys) - 1))

    def seek(self, wanted: Iterable[int]) -> bool:
        """Go to the row of the first of these memories or groups that is here."""
        for key in wanted:
            if key in self.keys:
                row: int | None = key
            else:
                heads = (head for head, keys in self.members.items() if key in keys)
                row = next(heads, None) or self._innermost_row_with(key)
            if row is not None and row in self.keys:
                self.cursor = self.keys.index(row)
                return True
        return False

    def replace(
        self, keys: list[int], members: dict[int, list[int]], groups: dict[int, Group] | None = None
    ) -> None:
        """Take a new order. The cursor stays on its row, or goes to the one that followed it."""
        position, following = self.cursor, self.keys[self.cursor : self.cursor + _LOOK_AHEAD]
        outer_rows = (key for key in islice(self.keys, self.cursor, None) if key not in self.parents)
        outer_following = set(islice(outer_rows, _LOOK_AHEAD))
        outer_current = self.unfolded[0] if self.current in self.parents else self.current
        self._outermost, self.members, self.groups = keys, members, groups or {}
        if self.starts_over:
            self.unfolded = []
        elif self.shelf is ListKind.QUEUE and outer_current is not None:
            self._stay_ahead_of(outer_current, outer_following)
        self._lay_out()
        if self.starts_over:
            self.cursor, self.starts_over = 0, False
        elif self.shelf is ListKind.QUEUE:
            if not self.seek(following[:1]):
                self._go_to_first_of({*following, *outer_following}, position)
        elif not self.seek(following):
            self.move_to(position)

    def drop(self, cards: Collection[int]) -> None:
        gone = set(cards)
        position = sum(key not in gone for key in self.keys[: self.cursor])
        if len(gone) == 1 and self.current in gone and not self.unfolded:
            del self._outermost[self.cursor]  # The usual verdict, which need not go through them all.
        elif gone:
            self._outermost = [key for key in self._outermost if key not in gone]
        self.selected -= gone
        self._lay_out()
        self.move_to(position)

    def rename(self, successors: dict[int, int]) -> None:
        """Let the rows of memories that were fixed stand for their successors, which take over their places."""
        self._outermost = [successors.get(key, key) for key in self._outermost]
        self.keys = [successors.get(key, key) for key in self.keys] if self.unfolded else self._outermost
        self.parents = {successors.get(key, key): parent for key, parent in self.parents.items()}

    def unfold(self, key: int) -> None:
        """Unfold a group, and fold those that it does not lie in. The cursor goes to its first row."""
        self.unfolded = list(self._from_row_outwards(key))[::-1]
        self._lay_out()
        self.seek(self.groups[key].children)

    def fold(self, key: int) -> None:
        """Fold a group, and put the cursor on it."""
        del self.unfolded[self.unfolded.index(key) :]
        self._lay_out()
        self.seek([key])

    def keep_apart(self) -> None:
        """Keep the cursor's outermost row a row of its own, whatever a verdict leaves of it."""
        self.kept_apart.update(list(self._from_row_outwards(self.current))[-1:])

    def filter_by(self, query: str) -> None:
        """Set the filter. Clearing it keeps the cursor on its row, and a search starts at its first match."""
        self.query, self.starts_over = query, bool(query)

    def toggle_term(self, term: str) -> None:
        words = self.query.split()
        self.filter_by(
            " ".join([word for word in words if word != term] if term in words else [*words, term])
        )

    def _members_of(self, rows: Iterable[int]) -> list[int]:
        keys = []
        for row in rows:
            keys += self.groups[row].members if row in self.groups else self.members.get(row, [row])
        return keys

    def _from_row_outwards(self, key: int | None) -> Iterator[int]:
        while key is not None:
            yield key
            key = self.parents.get(key)

    def _innermost_row_with(self, key: int) -> int | None:
        """A memory is sought in its document before its cause."""
        holders = [one for one in self.groups.values() if key in one.members or key in one.children]
        holders.sort(key=lambda one: (one.kind is GroupKind.CAUSE, one.kind is GroupKind.ALIKE))
        return next((one.key for one in holders if one.key in self.keys), None)

    def _lay_out(self) -> None:
        """Make `keys` from the outermost rows and the unfolded groups that still exist."""
        self.keys, self.parents, wanted, self.unfolded = self._outermost, {}, self.unfolded, []
        for key in wanted:
            if key not in self.groups or key not in self.keys or self.depth_of(key) != len(self.unfolded):
                continue
            children = self.groups[key].children
            self.parents |= dict.fromkeys(children, key)
            self.keys = [row for row in self.keys if self.parents.get(row) != key]
            after = self.keys.index(key) + 1
            self.keys[after:after] = children
            self.unfolded.append(key)
        self.spared.intersection_update(self.parents)
        if self.selected:
            self.selected.intersection_update(self.keys)

    def _go_to_first_of(self, to_come: set[int], position: int) -> None:
        """A verdict may send the next row far down the queue, and the cursor must not follow it past others."""
        places = (at for at, key in enumerate(self.keys) if key in to_come)
        self.move_to(next(places, position) if position else 0)

    def _stay_ahead_of(self, current: int, following: set[int]) -> None:
        """A row that has become less harmful must not carry the cursor past rows that are still to come."""
        rows = self._outermost
        if current in rows:
            now_at = rows.index(current)
            position = next((at for at, key in enumerate(rows[:now_at]) if key in following), None)
            if position is not None:
                rows.insert(position, rows.pop(now_at))
