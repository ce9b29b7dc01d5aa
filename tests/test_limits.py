"""docs/limits.md gives the limits that the code has."""

import pytest

from curator import config
from curator.model import memory, query
from curator.sources import exports
from curator.sources.remote import http
from curator.text import decoding, globs, markdown
from curator.transcripts import lines
from tests.support import PROJECT


@pytest.mark.parametrize(
    ("subject", "limit"),
    [
        ("A memory's text", f"{memory.MAX_CONTENT_LENGTH:,} characters"),
        ("A filter", f"{query.MAX_TERMS} terms"),
        ("A glob", f"{globs.MAX_PATTERN_LENGTH:,} characters"),
        ("A Markdown file", f"{decoding.MAX_FILE_BYTES >> 20} MiB"),
        ("Its lines", f"{markdown.MAX_LINES:,} lines"),
        ("One line of it", f"{markdown.MAX_LINE_LENGTH:,} characters"),
        ("Its nesting", f"{markdown.MAX_NESTING} levels"),
        ("A heading", f"{markdown.MAX_TITLE_LENGTH:,} characters"),
        ("A JSON, JSON Lines or CSV source, unpacked", f"{exports.MAX_EXPORT_BYTES >> 20} MiB"),
        ("One reply of a memory server", f"{http.MAX_REPLY_BYTES >> 20} MiB"),
        ("One line of a transcript", f"{lines.LONG_LINE_BYTES >> 20} MiB"),
        ("A JSON, Markdown or UTF-16 transcript", f"{lines.MAX_DOCUMENT_BYTES >> 20} MiB"),
        ("A settings file", f"{config.MAX_SETTINGS_BYTES >> 20} MiB"),
    ],
)
def test_a_documented_limit_is_the_real_one(subject, limit):
    assert f"| {subject} | {limit}" in (PROJECT / "docs/limits.md").read_text(encoding="utf-8")
