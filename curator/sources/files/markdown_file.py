"""Reading a Markdown memory file, which has one entry for each bullet or paragraph."""

from collections.abc import Iterator

from curator.model.entry import Entry
from curator.model.memory import MemoryType, text_hash
from curator.sources.base import Keys
from curator.sources.fields import as_type
from curator.sources.files.source import FileSource
from curator.text.frontmatter import Frontmatter
from curator.text.markdown import Block, Document, parse_markdown
from curator.text.redaction import passwords_apart


class MarkdownFile(FileSource):
    kind = "markdown"

    def parse(self, text: str) -> Iterator[Entry]:
        return self.entries_of(parse_markdown(text, self.location), text)

    def entries_of(self, document: Document, text: str) -> Iterator[Entry]:
        known_secrets = passwords_apart(text)
        header = document.frontmatter
        paths = tuple(header.items("paths") or header.items("globs") or header.items("applyTo"))
        for key, block in self.keyed_blocks(document).items():
            yield Entry(
                key=key,
                content=block.text,
                title=block.title,
                type=_type_of(block, header),
                paths=paths,
                created_at=header.date,
                line=block.line,
                known_secrets=known_secrets,
            )

    def keyed_blocks(self, document: Document) -> dict[str, Block]:
        keys = Keys()
        return {keys.distinct(text_hash(block.text)): block for block in self.blocks(document)}

    def blocks(self, document: Document) -> list[Block]:
        return document.entries


def _type_of(block: Block, header: Frontmatter) -> MemoryType:
    metadata = header.fields.get("metadata")
    declared = metadata.get("type") if isinstance(metadata, dict) else header.text("type")
    if isinstance(declared, str):
        return as_type(declared)
    # A heading's last word names what stands under it: "Known bugs", but not "Error handling".
    words = block.headings[-1].split() if block.headings else []
    return as_type(words[-1] if words else None)
