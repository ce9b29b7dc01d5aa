"""Finds what keeps a folder of Claude Code's topics from being whole: dangling links, and unlisted topics."""

from collections.abc import Iterator

from curator.clients import CLAUDE_CODE
from curator.clients.file_kinds import is_index
from curator.model.finding import Concern, Finding, Severity
from curator.repo.repository import Repository
from curator.sources.files.topics import Topic, dangling_links, topics_around
from curator.text.redaction import redact


def topic_findings(repo: Repository) -> Iterator[Finding]:
    index = CLAUDE_CODE.memory_index(repo.main_root, repo.root)
    topics = topics_around(index.path) if index else []
    dangling = dangling_links(topics)
    for topic in topics:
        if topic.blocks and not is_index(topic.path.name) and topic.index_line_number is None:
            message = f"No line of MEMORY.md names {topic.path.name}, so Claude Code is not told of it"
            yield _finding("unlisted-topic", topic, topic.blocks[0].line, message, topic.path.name)
        for line, link in dangling.get(topic.path, ()):
            written = redact(link.written)
            yield _finding(
                "dangling-link", topic, line, f"`{written}` leads to no topic of this folder", written
            )


def _finding(rule: str, topic: Topic, line: int, message: str, ref: str) -> Finding:
    return Finding(
        rule=rule,
        severity=Severity.WARNING,
        concern=Concern.NOTICE,
        message=message,
        file=str(topic.path),
        line=line,
        ref=ref,
    )
