"""Adapters for the released names that write exports."""

from curator.exports.merging import MarkdownExportFile
from curator.text.decoding import Decoded


def with_block(file: Decoded, block: str, name: str) -> str:
    return MarkdownExportFile(file, name).with_export(block)
