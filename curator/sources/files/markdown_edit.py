"""Changes to a Markdown file that touch only the lines of the entries concerned."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator.errors import RefusedError
from curator.model.entry import Entry
from curator.model.memory import text_hash
from curator.sources.base import SourceEdit, Stash
from curator.sources.files.markdown_lines import MarkdownLines, masked
from curator.sources.files.pieces import Cut
from curator.sources.files.text_file import TextFile
from curator.text.decoding import decode
from curator.text.markdown import Block, BlockKind, parse_markdown, title_of

if TYPE_CHECKING:
    from curator.sources.files.markdown import MarkdownSource


class MarkdownEdit(SourceEdit):
    def __init__(self, source: "MarkdownSource", held: Sequence[Stash]) -> None:
        self.source = source
        self.held = held
        self.file = TextFile(source.path, source.load(), held)
        text = self.starting_text()
        self.document = parse_markdown(text, source.location)
        self.blocks = source.keyed_blocks(self.document)
        self.untouched = dict(self.blocks)
        self.written = 0
        """How many entries this draft has put into the file."""
        self.lines = MarkdownLines(text, self.cuts_in(source.path.name, set(self.blocks)))

    def starting_text(self) -> str:
        return self.file.text

    def cuts_in(self, name: str, present: set[str]) -> list[Cut]:
        """The held cuts of one file, apart from those whose entry or replacement stands there."""
        return [
            stash["cut"]
            for stash in self.held
            if stash["file"] == name and present.isdisjoint((stash["key"], stash.get("replacement")))
        ]

    def find(self, key: str) -> Entry | None:
        block = self.blocks.get(key)
        return Entry(key=key, content=block.text, line=block.line) if block else None

    def remove(self, key: str) -> Stash:
        return self._stash(key, self.lines.remove(self.untouched.pop(key)))

    def replace(self, key: str, text: str) -> Stash:
        if text_hash(text) in self.untouched:
            raise RefusedError("The new text already stands in the file")
        self.file.encode(text)
        cut = self.lines.reword(self.blocks[key], text)
        del self.untouched[key]
        self.written += 1
        return self._stash(key, cut) | {"replacement": text_hash(text)}

    def restore(self, stash: Stash) -> None:
        self.file.encode("".join(stash["cut"]["texts"]))
        if successor := self.blocks.get(stash.get("replacement", "")):
            self.lines.show(*self.lines.bounds(successor), "".join(stash["cut"]["texts"]))
            self.untouched.pop(stash["replacement"], None)
        else:
            self.lines.restore(stash["cut"])
        self.written += 1

    def mask(self, key: str) -> None:
        block = self.untouched.pop(key)
        self.written += 1
        # An entry's title comes from the headings and the frontmatter, which may hold the secret too.
        headings = [one for one in self.document.blocks if one.text in block.headings]
        for part in block, *(one for one in headings if one.kind is BlockKind.HEADING):
            self.lines.mask(*self.lines.bounds(part))
        self.lines.mask(0, self.document.frontmatter.line_count)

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
        if not kept <= after or after.total() != kept.total() + self.written:
            cause = "The change would alter how the entries around it read"
            raise RefusedError(cause, f"Edit {self.source.path.name} by hand.")

    def commit(self) -> None:
        self.file.write(self.lines.render())

    def _stash(self, key: str, cut: Cut) -> Stash:
        texts = masked(cut["texts"])
        return self.file.stash(key) | {"cut": {**cut, "texts": texts}, "masked": texts != cut["texts"]}

    def _end_of_section(self, title: str | None) -> Block | None:
        for block in reversed(self.document.blocks if title else []):
            opens = block.kind is BlockKind.HEADING
            if title_of((*block.headings, block.text) if opens else block.headings) == title:
                return block
        return None
