"""Changes to Claude Code's auto-memory that keep the index in step with the topic files."""

import json
import re
import stat
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from curator.model.entry import Entry
from curator.sources.base import Stash, require_writable
from curator.sources.files.markdown_edit import MarkdownEdit
from curator.sources.files.markdown_lines import MarkdownLines, masked
from curator.sources.files.pieces import Cut, Piece
from curator.sources.files.text_file import TextFile
from curator.text.decoding import read_bytes, split_lines
from curator.text.display import one_line
from curator.text.markdown import BlockKind
from curator.text.redaction import redact

if TYPE_CHECKING:
    from curator.sources.files.claude import ClaudeTopic

_SUMMARY_LENGTH = 120
_DESCRIPTION = re.compile(r"description:[ \t]*[^|>\s]")


def pointer_cuts(held: Sequence[Stash], index_text: str) -> list[Cut]:
    """The lines that left the index along with their topic files, and are still out."""
    present = set(split_lines(index_text))
    latest = {stash["file"]: stash["pointer"] for stash in held if "pointer" in stash}
    return [cut for cut in latest.values() if cut["texts"][0] not in present]


class IndexEdit(MarkdownEdit):
    def cuts_in(self, name: str, present: set[str]) -> list[Cut]:
        return super().cuts_in(name, present) + pointer_cuts(self.held, self.file.text)


class TopicEdit(MarkdownEdit):
    """A topic's last entry takes the file and its index line with it, and the first one back returns them."""

    def __init__(self, source: "ClaudeTopic", held: Sequence[Stash]) -> None:
        self.topic = source
        self.own = [stash for stash in held if stash["file"] == source.path.name]
        self.shell = next((stash for stash in reversed(self.own) if "shell" in stash), {})
        super().__init__(source, held)
        self.index = TextFile(source.index, read_bytes(source.index) if source.index.exists() else None)
        index_entries = [stash["cut"] for stash in held if stash["file"] == source.index.name]
        self.listing = MarkdownLines(self.index.text, index_entries + pointer_cuts(held, self.index.text))
        self.pointer = next((line for line in self.listing.present if source.pointer(line.text)), None)
        self.last_removed: Stash | None = None
        self.index_first = False

    def starting_text(self) -> str:
        return self.file.text if self.file.data is not None else self.shell.get("shell", "")

    @property
    def is_empty(self) -> bool:
        return not self.untouched and not self.written

    def remove(self, key: str) -> Stash:
        self.last_removed = super().remove(key)
        return self.last_removed

    def replace(self, key: str, text: str) -> Stash:
        stash = super().replace(key, text)
        if len(self.blocks) == 1:
            stash["summaries"] = self._summarise(text)
        return stash

    def restore(self, stash: Stash) -> None:
        super().restore(stash)
        for line, old in zip((self._description(), self.pointer), stash.get("summaries", ()), strict=False):
            if line and old:
                line.shown = old
        self._list_again(self.source.path.stem)

    def mask(self, key: str) -> None:
        super().mask(key)
        if self.pointer:
            self.pointer.shown = redact(self.pointer.text)

    def add(self, entry: Entry) -> None:
        if any(block.kind is BlockKind.BULLET for block in self.blocks.values()):
            super().add(entry)
        else:
            self.file.encode(entry.content)
            self.lines.add(entry.content, None, as_bullet=False)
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
            self.last_removed["shell"] = redact(self.lines.render())
            self.last_removed["mode"] = stat.S_IMODE(self.source.path.stat().st_mode)
            if self.pointer:
                start = self.listing.position(self.pointer)
                cut = self.listing.cut(start, start + 1)
                self.last_removed["pointer"] = {**cut, "texts": masked(cut["texts"])}
        if self.index.data is not None and self.listing.render() != self.index.text:
            require_writable(self.index.path)
            self.index.encode(self.listing.render())

    def commit(self) -> None:
        # Whichever write a crash falls between, the topic file tells the next run what is left to do.
        self.index.require_unchanged()
        self.file.require_unchanged()
        if self.index_first:
            self.index.write(self.listing.render())
        if not self.is_empty or self.source.path.is_symlink():
            self.file.write(self.lines.render(), self.shell.get("mode", 0o666))
        elif self.last_removed is not None:
            self.source.path.unlink()
        if not self.index_first:
            self.index.write(self.listing.render())

    def _list_again(self, title: str) -> None:
        if self.pointer is None and not self.blocks and not self.index_first:
            if cuts := pointer_cuts(self.own, self.index.text):
                self.listing.put_back(cuts[0])
            elif not self.shell:
                self.listing.add(self._link(title), None)
        self.index_first = True

    def _summarise(self, text: str) -> list[str | None]:
        """The description and the index line repeat what a topic of one entry says. Returns the old ones."""
        description, pointer = self._description(), self.pointer
        if description:
            summary = json.dumps(one_line(text, _SUMMARY_LENGTH), ensure_ascii=False)
            description.shown = f"description: {summary}{self.lines.newline}"
        if pointer and (found := self.topic.pointer(pointer.text)):
            pointer.shown = pointer.text[: found.start()] + self._link(text) + pointer.text[found.end() :]
        return [redact(line.text) if line else None for line in (description, pointer)]

    def _description(self) -> Piece | None:
        header = self.lines.present[: self.document.frontmatter.line_count]
        return next((line for line in header if _DESCRIPTION.match(line.text)), None)

    def _link(self, text: str) -> str:
        label = one_line(text, _SUMMARY_LENGTH).replace("[", "(").replace("]", ")")
        return f"[{label}]({re.sub(r'[ ()<>%]', lambda found: quote(found.group()), self.source.path.name)})"
