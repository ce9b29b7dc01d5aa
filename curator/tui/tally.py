"""What the person has done since opening the app."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(eq=False)
class Tallied:
    """This counts what one batch of the log did."""

    cards: int
    """The batch took this many cards out of the queue."""
    outcomes: Counter[str] = field(default_factory=Counter)


@dataclass
class Tally:
    batches: list[Tallied] = field(default_factory=list)
    """These are the batches that have not been undone."""
    skipped: set[int] = field(default_factory=set)
    undone: int = 0
    """This counts the undone batches that were given before the app was opened."""
    applied: int = 0

    @property
    def cards(self) -> int:
        return sum(batch.cards for batch in self.batches)

    def add(self, cards: int = 0) -> Tallied:
        self.batches.append(Tallied(cards))
        return self.batches[-1]

    def forget(self, batch: Tallied) -> None:
        self.batches = [one for one in self.batches if one is not batch]

    def take_back(self) -> None:
        if self.batches:
            self.batches.pop()
        else:
            self.undone += 1

    def summary(self) -> str:
        totals: Counter[str] = sum((batch.outcomes for batch in self.batches), Counter())
        totals += Counter({"skipped": len(self.skipped), "undone": self.undone, "applied": self.applied})
        return ", ".join(f"{number:,} {outcome}" for outcome, number in totals.items())
