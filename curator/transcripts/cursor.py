"""Records where mining left off in a transcript, in ids and places and never a word of the conversation."""

from dataclasses import dataclass

import msgspec

from curator.transcripts.events import Setting
from curator.transcripts.readers.base import Position


@dataclass(frozen=True, slots=True)
class Turn:
    name: str | int | None
    """What the client calls it when it is undone."""
    events: tuple[str, ...] = ()
    """The evidence that was taken from it."""


@dataclass(frozen=True, slots=True)
class Cursor:
    """Points at the last prompt, so that its turn is read again as the context of what follows."""

    position: Position | None = None
    setting: Setting | None = None
    turns: tuple[Turn, ...] = ()
    """Those before the position that an undo may yet take back."""

    def dump(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def load(cls, text: str | None) -> "Cursor":
        """Decode a cursor. If it cannot be used, mining reads from the start, which is always safe."""
        try:
            return msgspec.json.decode(text or "{}", type=cls)
        except msgspec.MsgspecError:
            return cls()
