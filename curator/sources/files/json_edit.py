"""Changes to a JSON memory file that touch only the members concerned."""

import json
from collections.abc import Sequence

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import AlreadyThereError, PlaceEditedError, Stash, replacement_keys
from curator.sources.columns import match_columns
from curator.sources.files.file_edit import FileEdit
from curator.sources.files.json_file import JsonContainer, JsonFile
from curator.sources.files.json_text import Member, mask_strings, members
from curator.sources.files.pieces import Cut, Pieces
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.masking import NO_ANSWERS, Masking


class JsonEdit(FileEdit):
    def __init__(self, source: JsonFile, held: Sequence[Stash], staged: StagedFiles | None = None) -> None:
        super().__init__(source, held, staged)
        shelves = list(source.shelves(self.file.text))
        self.shelves = {shelf.name: shelf for shelf in shelves}
        self.places = {place[0].key: place for place in source.placed_entries(shelves)}
        self.opened: dict[str, Pieces] = {}

    def texts_of(self, key: str) -> list[str]:
        if key not in self.places:
            return []
        _, shelf, index = self.places[key]
        return [self.file.text[shelf.members[index].start : shelf.members[index].end]]

    def find(self, key: str) -> Entry | None:
        return self.places[key][0] if key in self.places else None

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        pieces, position = self._locate(key)
        stash = self._stash(key, pieces.describe(position, position + 1), masking)
        pieces.cut(position, position + 1)
        return stash

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        _, shelf, index = self.places[key]
        replacement = text_hash(f"{shelf.name}\0{text}")
        if replacement in self.places:
            raise AlreadyThereError
        member = shelf.members[index]
        old, whole = self._text_member(member), self.file.text
        literal = json.dumps(text, ensure_ascii=not self.file.decoded.encoding.startswith("utf"))
        pieces, position = self._locate(key)
        new = whole[member.start : old.value_start] + literal + whole[old.value_end : member.end]
        stash = self._stash(key, pieces.describe(position, position + 1), masking)
        pieces.show(position, position + 1, new)
        return stash | {"replacement": replacement}

    def restore(self, stash: Stash) -> None:
        if stash["shelf"] not in self.shelves:
            cause = f"{self.file.path.name} no longer has {stash['shelf']!r}, where it stood"
            raise RefusedError(cause, "Add that again, then run apply.")
        pieces = self._open(self.shelves[stash["shelf"]])
        if not replacement_keys(stash):
            pieces.put_back(stash["cut"])
        for key, removed in self.in_place_of(stash):
            if key in self.places:
                position = self._locate(key)[1]
            elif removed is not None:
                position = pieces.position(pieces.put_back(removed["cut"]))
            else:
                raise PlaceEditedError
            pieces.show(position, position + 1, stash["cut"]["texts"][0])

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        pieces, position = self._locate(key)
        pieces.show(position, position + 1, mask_strings(pieces.all[position].text, masking.for_origin))

    def rendered(self) -> list[FileWrite]:
        parts, done = [], 0
        for shelf in sorted((self.shelves[name] for name in self.opened), key=lambda shelf: shelf.opening):
            parts += [self.file.text[done : shelf.opening + 1], ",".join(self.opened[shelf.name].shown())]
            done = shelf.members[-1].end if shelf.members else shelf.opening + 1
        return [self.file.changed_to("".join(parts) + self.file.text[done:])]

    def _open(self, shelf: JsonContainer) -> Pieces:
        if shelf.name not in self.opened:
            cuts = [
                stash["cut"]
                for stash in self.held
                if stash["shelf"] == shelf.name
                and stash["key"] not in self.places
                and not replacement_keys(stash)
            ]
            texts = (self.file.text[member.start : member.end] for member in shelf.members)
            self.opened[shelf.name] = Pieces(texts, cuts, self.other_texts)
        return self.opened[shelf.name]

    def _locate(self, key: str) -> tuple[Pieces, int]:
        _, shelf, index = self.places[key]
        pieces = self._open(shelf)
        return pieces, pieces.position(pieces.present[index])

    def _text_member(self, member: Member) -> Member:
        if not isinstance(member.value, dict):
            return member
        fields = {field.name: field for field in members(self.file.text, member.value_start)}
        names = match_columns(member.value, {})["content"]
        return next(fields[name] for name in names if fields[name].value not in (None, ""))

    def _stash(self, key: str, cut: Cut, masking: Masking) -> Stash:
        texts = [mask_strings(text, masking.for_stash) for text in cut["texts"]]
        saved = {"shelf": self.places[key][1].name, "cut": {**cut, "texts": texts}}
        return self.file.stash(key) | saved | {"masked": texts != cut["texts"]}
