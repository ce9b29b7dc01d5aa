"""One tab's cards in order, with its filter, cursor and selection."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from curator.review.lists import ListKind, Order

_LOOK_AHEAD = 20


@dataclass
class TabState:
    shelf: ListKind
    query: str = ""
    order: Order = Order.PATH
    keys: list[int] = field(default_factory=list)
    """Each card has one memory's key here."""
    members: dict[int, list[int]] = field(default_factory=dict)
    """A card that stands for several near-copies has all their keys here."""
    fuzzy: bool = False
    cursor: int = 0
    selected: set[int] = field(default_factory=set)
    starts_over: bool = False
    """When this is set, the next reading of the list puts the cursor at the top."""

    @property
    def current(self) -> int | None:
        return self.keys[self.cursor] if self.keys else None

    @property
    def following(self) -> int | None:
        return self.keys[self.cursor + 1] if self.cursor + 1 < len(self.keys) else None

    @property
    def targets(self) -> list[int]:
        """A verdict is for the selected cards, or for the one under the cursor if none is selected."""
        if self.selected:
            return [key for key in self.keys if key in self.selected]
        return self.keys[self.cursor : self.cursor + 1]

    def memories_of(self, cards: Iterable[int]) -> list[int]:
        return [key for card in cards for key in self.members.get(card, (card,))]

    def move_to(self, position: int) -> None:
        self.cursor = max(0, min(position, len(self.keys) - 1))

    def seek(self, wanted: Iterable[int]) -> bool:
        """Go to the card of the first of these memories that is here."""
        for key in wanted:
            card = next((head for head, keys in self.members.items() if key in keys), key)
            if card in self.keys:
                self.cursor = self.keys.index(card)
                return True
        return False

    def replace(self, keys: list[int], members: dict[int, list[int]]) -> None:
        """Take a new order. The cursor stays on its card, or goes to the one that followed it."""
        position, following = self.cursor, self.keys[self.cursor : self.cursor + _LOOK_AHEAD]
        self.keys, self.members = keys, members
        if self.selected:
            self.selected.intersection_update(keys)
        if self.starts_over:
            self.cursor, self.starts_over = 0, False
        elif not self.seek(following):
            self.move_to(position)
        elif self.shelf is ListKind.QUEUE:
            self._stay_ahead_of(set(following))

    def _stay_ahead_of(self, following: set[int]) -> None:
        """A card that has become less harmful must not carry the cursor past cards that are still to come."""
        position = next((at for at, key in enumerate(self.keys[: self.cursor]) if key in following), None)
        if position is not None:
            self.keys.insert(position, self.keys.pop(self.cursor))
            self.cursor = position

    def drop(self, cards: Collection[int]) -> None:
        gone = set(cards)
        position = sum(key not in gone for key in self.keys[: self.cursor])
        if len(gone) == 1 and self.current in gone:  # The usual verdict, which need not go through them all.
            del self.keys[self.cursor]
        elif gone:
            self.keys = [key for key in self.keys if key not in gone]
        self.selected -= gone
        self.move_to(position)

    def filter_by(self, query: str) -> None:
        """Set the filter. Clearing it keeps the cursor on its card, and a search starts at its first match."""
        self.query, self.starts_over = query, bool(query)

    def toggle_term(self, term: str) -> None:
        words = self.query.split()
        self.filter_by(
            " ".join([word for word in words if word != term] if term in words else [*words, term])
        )
