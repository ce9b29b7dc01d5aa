"""Changes to a Markdown file that touch only the lines of the entries concerned."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import (
    AlreadyThereError,
    DependentEntriesError,
    PlaceEditedError,
    Stash,
    replacement_keys,
)
from curator.sources.files.file_edit import FileEdit
from curator.sources.files.markdown_file import MarkdownFile
from curator.sources.files.markdown_lines import MarkdownLines, masked
from curator.sources.files.markdown_structure import as_read_in_place_of, dependencies, replacement_lines
from curator.sources.files.pieces import Cut
from curator.text.decoding import decode, split_lines
from curator.text.display import one_line
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.markdown import Block, BlockKind, parse_markdown, title_of
from curator.text.masking import NO_ANSWERS, Masking
from curator.text.redaction import redact

_QUOTE_LENGTH = 50


class MarkdownEdit(FileEdit):
    def __init__(
        self, source: MarkdownFile, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> None:
        super().__init__(source, held, staged)
        self.source = source
        text = self.starting_text()
        self.document = parse_markdown(text, source.location)
        self.blocks = source.keyed_blocks(self.document)
        self.untouched = dict(self.blocks)
        self.written = 0
        """How many entries this edit has put into the file."""
        self.replacements: list[str] = []
        """The hashes of those among them that replace another."""
        self._texts = split_lines(text)
        self.lines = MarkdownLines(text, self.cuts_in(source.path.name, set(self.blocks)), self.other_texts)
        self._removed: dict[int, str] = {}
        """For each line that this edit takes out, the key of its entry."""
        self._restored: dict[int, str] = {}
        """For each line that this edit brings back, the key of its entry."""

    def starting_text(self) -> str:
        return self.file.text

    def cuts_in(self, name: str, present: set[str]) -> list[Cut]:
        """Return the cuts of the entries that were removed from one file and are still out."""
        return [
            stash["cut"]
            for stash in self.held
            if stash["file"] == name and stash["key"] not in present and not replacement_keys(stash)
        ]

    def texts_of(self, key: str) -> list[str]:
        return self._texts[slice(*self.blocks[key].span)] if key in self.blocks else []

    def find(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        self._require_stashable(key, masking)
        block = self.untouched.pop(key)
        self._removed |= dict.fromkeys(range(*self.lines.bounds(block)), key)
        return self._stash(key, self.lines.remove(block), masking)

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        block, whole = self.blocks[key], text_hash(text)
        if whole in self.untouched:
            raise AlreadyThereError
        self.file.encode(text)
        parts = self._hashes_as_entries(block, text)
        if all(part in self.untouched and part != key for part in parts):
            raise AlreadyThereError
        self._require_stashable(key, masking)
        cut = self.lines.reword(block, text)
        del self.untouched[key]
        self.written += len(parts)
        self.replacements += parts
        stash = self._stash(key, cut, masking) | {"replacement": whole}
        return stash if parts == [whole] else stash | {"parts": parts}

    def restore(self, stash: Stash) -> None:
        self.file.encode("".join(stash["cut"]["texts"]))
        if replacement_keys(stash):
            start, end = self._restore_over_replacement(stash)
        else:
            start, end = self.lines.place_of(stash["cut"])
            self.lines.restore(stash["cut"])
        self._restored |= dict.fromkeys(range(start, end), str(stash["key"]))
        self.written += 1

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        block = self.untouched.pop(key)
        self.written += 1
        # An entry's title comes from the headings and the frontmatter, which may hold the secret too.
        headings = [one for one in self.document.blocks if one.text in block.headings]
        for part in block, *(one for one in headings if one.kind is BlockKind.HEADING):
            self.lines.mask(*self.lines.bounds(part), masking.for_origin)
        self.lines.mask(0, self.document.frontmatter.line_count, masking.for_origin)

    def add(self, entry: Entry) -> None:
        self.file.encode(entry.content)
        self.lines.add(entry.content, self._end_of_section(entry.title))
        self.written += 1

    def check(self) -> None:
        text = self.lines.render()
        if decode(self.file.encode(text)).text != text:
            cause = f"After the change, {self.source.path.name} could be mistaken for another encoding"
            raise RefusedError(cause, "Save it as UTF-8.")
        after = Counter(block.text for block in self.source.blocks(parse_markdown(text)))
        kept = Counter(block.text for block in self.untouched.values())
        new = Counter(map(text_hash, (after - kept).elements()))
        if not kept <= after or new.total() != self.written or not Counter(self.replacements) <= new:
            cause = "The change would alter how the entries around it read"
            raise RefusedError(cause, f"Edit {self.source.path.name} by hand.")

    def check_meaning(self) -> None:
        if not self._removed and not self._restored:
            return
        out = self.lines.hidden_positions()
        problems: dict[str, str] = {}
        for lead, block in dependencies(parse_markdown(self.lines.whole_text())):
            if lead.span[0] not in out or block.span[0] in out:
                continue
            if key := self._removed.get(lead.span[0]):
                problems.setdefault(
                    key,
                    f"It introduces {_quoted(block)}, which would mean something else without it. "
                    "Bury what stands under it as well, or restore it and supersede it with new wording.",
                )
            elif key := self._restored.get(block.span[0]):
                problems[key] = (
                    f"It stood under {_quoted(lead)}, and would mean something else without it. "
                    "Restore that as well."
                )
        if problems:
            raise DependentEntriesError(problems)

    def rendered(self) -> list[FileWrite]:
        return [self.file.changed_to(self.lines.render())]

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.source.entries_of(self.document, "".join(self._texts))}

    def _hashes_as_entries(self, block: Block, text: str) -> list[str]:
        """A text with several paragraphs or a code block reads back as several entries."""
        lines = replacement_lines(block, text)
        if block.kind in (BlockKind.CODE, BlockKind.ROW):
            return [text_hash(text)]
        return [text_hash(part.text) for part in self.source.blocks(as_read_in_place_of(block, lines))]

    def _restore_over_replacement(self, stash: Stash) -> tuple[int, int]:
        """Write the stashed lines over what replaced them, and return the bounds of that."""
        bounds, removed = [], []
        standing: list[str] = []
        for key, later in self.in_place_of(stash):
            if later is None or (key in self.untouched and not self.lines.holds(later["cut"])):
                standing.append(self._copy_in_place(key, stash["cut"], standing))
                bounds.append(self.lines.bounds(self.blocks[standing[-1]]))
            else:
                removed.append(later["cut"])
                bounds.append(self.lines.place_of(later["cut"]))
        start, end = self.lines.joined(bounds)
        for cut in removed:
            self.lines.put_back(cut)
        for key in standing:
            del self.untouched[key]
        self.lines.show(start, end, "".join(stash["cut"]["texts"]))
        return start, end

    def _copy_in_place(self, key: str, cut: Cut, taken: list[str]) -> str:
        """Return the key of the replacement that stands where the cut was made, as the file may repeat it."""
        copies = [one for one in self.untouched if one.partition("#")[0] == key and one not in taken]
        if not copies:
            raise PlaceEditedError
        return min(copies, key=lambda copy: self.lines.remoteness(cut, self.blocks[copy]))

    def _require_stashable(self, key: str, masking: Masking) -> None:
        """A refusal must come before the lines are touched."""
        masked(self.texts_of(key), masking.for_stash)

    def _stash(self, key: str, cut: Cut, masking: Masking) -> Stash:
        texts = masked(cut["texts"], masking.for_stash)
        return self.file.stash(key) | {"cut": {**cut, "texts": texts}, "masked": texts != cut["texts"]}

    def _end_of_section(self, title: str | None) -> Block | None:
        for block in reversed(self.document.blocks if title else []):
            opens = block.kind is BlockKind.HEADING
            if title_of((*block.headings, block.text) if opens else block.headings) == title:
                return block
        return None


def _quoted(block: Block) -> str:
    return f'"{one_line(redact(block.text), _QUOTE_LENGTH)}"'
