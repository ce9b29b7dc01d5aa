"""Changes to Claude Code's auto-memory that keep the index in step with the topic files."""

import json
import re
import stat
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import Stash, require_writable
from curator.sources.files.claude_index import IndexFile, index_beside, pointer_in, target_of
from curator.sources.files.markdown_edit import MarkdownEdit
from curator.sources.files.markdown_file import MarkdownFile
from curator.sources.files.markdown_lines import masked
from curator.sources.files.pieces import Cut, Piece, Side
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.file_changes import FileWrite, StagedFiles
from curator.text.markdown import BlockKind, parse_markdown
from curator.text.masking import NO_ANSWERS, Masking

_SUMMARY_LENGTH = 120
_DESCRIPTION = re.compile(r"description:[ \t]*[^|>\s]")


def pointer_cuts(held: Sequence[Stash], index_text: str) -> list[Cut]:
    """Return the lines that left the index along with their topic files, and are still out."""
    listed = set(map(target_of, split_lines(index_text)))
    latest = {stash["file"]: stash["pointer"] for stash in held if "pointer" in stash}
    return [cut for name, cut in latest.items() if name not in listed]


class IndexEdit(MarkdownEdit):
    def cuts_in(self, name: str, present: set[str]) -> list[Cut]:
        return super().cuts_in(name, present) + pointer_cuts(self.held, self.file.text)

    def other_texts(self, piece: str, side: Side) -> Iterable[str]:
        """A pointer stays the same neighbour however it is reworded."""
        target = target_of(piece)
        return [target] if target else super().other_texts(piece, side)


class TopicEdit(MarkdownEdit):
    """A topic's last entry takes the file and its index line with it, and the first one back returns them."""

    def __init__(
        self, source: MarkdownFile, held: Sequence[Stash], staged: StagedFiles | None = None
    ) -> None:
        emptied = [stash for stash in held if stash["file"] == source.path.name and "shell" in stash]
        self.shell = emptied[-1] if emptied else {}
        """The stash that holds what was left of the file when its last entry went."""
        super().__init__(source, held, staged)
        index_path = index_beside(source.path)
        index = IndexEdit(IndexFile(index_path, source.belonging), held, self.staged)
        self.index, self.listing = index.file, index.lines
        pointers = (line for line in self.listing.present if target_of(line.text) == source.path.name)
        self.pointer = next(pointers, None)
        self.last_removed: Stash | None = None
        self._last_masking = NO_ANSWERS
        self.index_first = False

    def starting_text(self) -> str:
        if self.file.data is not None:
            return self.file.text
        return str(self.shell.get("shell", self.source.header or ""))

    @property
    def is_empty(self) -> bool:
        return not self.untouched and not self.written

    def remove(self, key: str, masking: Masking = NO_ANSWERS) -> Stash:
        self.last_removed, self._last_masking = super().remove(key, masking), masking
        return self.last_removed

    def replace(self, key: str, text: str, masking: Masking = NO_ANSWERS) -> Stash:
        is_summarised = len(self.blocks) == 1 and not self.keeps_summaries
        summarised = (self._description(), self.pointer) if is_summarised else ()
        old_summaries = [masking.for_stash(line.text) if line else None for line in summarised]
        stash = super().replace(key, text, masking)
        if summarised:
            self._summarise(text)
            stash["summaries"] = old_summaries
            stash["summary_hashes"] = [text_hash(line.shown) for line in summarised if line]
        return stash

    def restore(self, stash: Stash) -> None:
        for cut in pointer_cuts(self.own, self.index.text) if self._is_unlisted() else ():
            self.listing.place_of(cut)  # If the index line has lost its place, nothing is restored.
        super().restore(stash)
        self._list_again(self.source.path.stem)
        self._restore_summaries(
            [one for one in (stash, *self.later_in_place_of(stash)) if "summaries" in one]
        )

    def mask(self, key: str, masking: Masking = NO_ANSWERS) -> None:
        super().mask(key, masking)
        if self.pointer:
            self.pointer.shown = masking.for_origin(self.pointer.shown)

    def add(self, entry: Entry) -> None:
        if any(block.kind is BlockKind.BULLET for block in self.blocks.values()):
            super().add(entry)
        else:
            self.file.encode(entry.content)
            # A statement with its "Why" paragraph is one entry here, and needs no fence to hold it together.
            read_back = [block.text for block in self.source.blocks(parse_markdown(entry.content))]
            self.lines.add(entry.content, None, as_bullet=False, is_one_entry=read_back == [entry.content])
            self.written += 1
        self._list_again(entry.title or entry.content)

    def resume(self, stash: Stash) -> None:
        if "shell" in stash and self.pointer:
            self.pointer.shown = ""
        elif "summaries" in stash and (block := self.blocks.get(stash["replacement"])):
            self._summarise(block.text)

    def check(self) -> None:
        super().check()
        if self.last_removed is not None and self.is_empty:
            self.last_removed["shell"] = self._last_masking.for_stash(self.lines.render())
            if self.source.path.exists():
                self.last_removed["mode"] = stat.S_IMODE(self.source.path.stat().st_mode)
            if self.pointer:
                start = self.listing.position(self.pointer)
                cut = self.listing.cut(start, start + 1)
                self.last_removed["pointer"] = {
                    **cut,
                    "texts": masked(cut["texts"], self._last_masking.for_stash),
                }
        if self.index.data is not None and self.listing.render() != self.index.text:
            require_writable(self.index.path)
            self.index.encode(self.listing.render())

    def rendered(self) -> list[FileWrite]:
        if not self.is_empty or self.source.path.is_symlink():
            topic = self.file.changed_to(self.lines.render(), self.shell.get("mode", 0o666))
        elif self.last_removed is not None:
            topic = FileWrite(self.source.path, self.file.data, None)
        else:
            topic = FileWrite(self.source.path, self.file.data, self.file.data)
        index = self.index.changed_to(self.listing.render())
        # Whichever write a crash falls between, the topic file tells the next run what is left to do.
        return [index, topic] if self.index_first else [topic, index]

    def _is_unlisted(self) -> bool:
        return self.pointer is None and not self.blocks and not self.index_first

    def _list_again(self, title: str) -> None:
        if self._is_unlisted():
            if cuts := pointer_cuts(self.own, self.index.text):
                self.pointer = self.listing.put_back(cuts[0])
            elif not self.shell:
                self.listing.add(self._link(title), None)
        self.index_first = True

    def _restore_summaries(self, stashes: list[Stash]) -> None:
        """Undo these stashes' summaries, newest first. A line that somebody has reworded since is theirs."""
        for stash in reversed(stashes):
            written = stash.get("summary_hashes")
            for line, old in zip((self._description(), self.pointer), stash["summaries"], strict=True):
                if line and old and (written is None or text_hash(line.shown) in written):
                    line.shown = old

    def _summarise(self, text: str) -> None:
        """The description and the index line repeat what a topic of one entry says."""
        description, pointer = self._description(), self.pointer
        if description:
            summary = json.dumps(one_line(text, _SUMMARY_LENGTH), ensure_ascii=False)
            description.shown = f"description: {summary}{self.lines.newline}"
        if pointer and (found := pointer_in(pointer.text)):
            pointer.shown = pointer.text[: found.start()] + self._link(text) + pointer.text[found.end() :]

    def _description(self) -> Piece | None:
        header = self.lines.present[: self.document.frontmatter.line_count]
        return next((line for line in header if _DESCRIPTION.match(line.text)), None)

    def _link(self, text: str) -> str:
        label = one_line(text, _SUMMARY_LENGTH).replace("[", "(").replace("]", ")")
        return f"[{label}]({re.sub(r'[ ()<>%]', lambda found: quote(found.group()), self.source.path.name)})"
