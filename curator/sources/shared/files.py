"""Reads and writes the memories that a team shares through git, one Markdown file each. It needs no store."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import PurePosixPath

from curator.config import SHARED_MEMORIES
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Confidence, Memory, MemoryType, Status
from curator.model.times import format_time, parse_time
from curator.sources.shared.record import Record, first_text_line, read_record, write_record
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.frontmatter import Frontmatter, read_frontmatter
from curator.text.header import Value, write_header
from curator.text.redaction import redact

FORMAT = 2
MAX_TEXT_LENGTH = 100_000

_ID = re.compile(r"\w[\w.-]{0,79}", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")
_STATUSES = (Status.ACTIVE, Status.BURIED, Status.SUPERSEDED)
_TOMBSTONE_TEXT = "This memory no longer holds. The file stays so that every clone learns of it."


@dataclass(frozen=True, slots=True)
class SharedFile:
    path: str
    memory: Memory
    """This is the memory as the file states it. A tombstone has no text."""
    edition: int = 1
    """Format 1 counts a file's rewrites. Nothing depends on it any more."""
    supersedes: tuple[str, ...] = ()
    format: int = 1
    why: str | None = None
    links: tuple[str, ...] = ()
    """These lead to its sources: commits, pull requests, issues or documents."""
    watched: tuple[str, ...] = ()
    """While the files in `review_when` have one of these digests, no review is due."""

    @property
    def is_tombstone(self) -> bool:
        return self.memory.status is not Status.ACTIVE

    def says_the_same_as(self, other: "SharedFile") -> bool:
        """Compare two files, whatever their formats and layouts."""
        return render_shared(replace(self, format=FORMAT)) == render_shared(replace(other, format=FORMAT))


@dataclass(frozen=True, slots=True)
class Shared:
    files: dict[str, SharedFile]
    """These are the readable files, by id."""
    successors: dict[str, SharedFile]
    """This gives the file that supersedes each id."""
    findings: list[Finding]

    @property
    def retired(self) -> set[str]:
        """Return the ids that are buried or superseded."""
        return {file.memory.id for file in self.files.values() if file.is_tombstone} | self.successors.keys()

    @property
    def living(self) -> dict[str, SharedFile]:
        """Return the files whose memories hold, by id."""
        retired = self.retired
        return {shared_id: file for shared_id, file in self.files.items() if shared_id not in retired}

    @property
    def memories(self) -> list[Memory]:
        return [file.memory for file in self.living.values()]


class _BrokenFileError(Exception):
    def __init__(self, message: str, line: int = 1, rule: str = "broken-shared-file") -> None:
        self.message, self.line, self.rule = message, line, rule


def is_shared_file(path: str) -> bool:
    """Tell whether a path, relative to its repository, is that of a shared memory."""
    folder, _, name = path.lower().rpartition("/")
    return folder == SHARED_MEMORIES and name.endswith(".md") and name != "readme.md"


def path_for(shared_id: str) -> str:
    return f"{SHARED_MEMORIES}/{shared_id}.md"


def parse_shared(files: Mapping[str, str]) -> Shared:
    """`files` holds the texts of a whole folder by path. A broken file is a finding and hides no other."""
    parsed: dict[str, SharedFile] = {}
    findings = []
    for path, text in sorted(files.items()):
        try:
            file = _parse(path, text)
            if first := parsed.get(file.memory.id):
                raise _BrokenFileError(f"It has the same id as {first.path}; remove one of them")
            parsed[file.memory.id] = file
        except _BrokenFileError as error:
            findings.append(unusable(path, error.message, error.line, error.rule))
    successors: dict[str, SharedFile] = {}
    for file in parsed.values():
        for old in file.supersedes:
            successors.setdefault(old, file)
    for shared_id in _in_circles(successors):
        del successors[shared_id]
        findings.append(
            unusable(parsed[shared_id].path, "It ends up superseding itself; correct `supersedes`")
        )
    return Shared(parsed, successors, findings)


def unusable(path: str, message: str, line: int = 1, rule: str = "broken-shared-file") -> Finding:
    return Finding(
        rule=rule, severity=Severity.ERROR, concern=Concern.NOTICE, message=message, file=path, line=line
    )


def render_shared(file: SharedFile) -> str:
    """A tombstone names no person, time or reason, so two people who bury the same memory write the same."""
    memory, is_format_1 = file.memory, file.format == 1
    identity: dict[str, Value] = {
        "format": file.format,
        "id": memory.id,
        "edition": file.edition if is_format_1 else None,
        "status": memory.status,
    }
    if file.is_tombstone:
        return f"{write_header({**identity, 'supersedes': file.supersedes})}\n{_TOMBSTONE_TEXT}\n"
    header = write_header(
        {
            **identity,
            "type": memory.type,
            "title": memory.title if is_format_1 else None,
            "confidence": memory.confidence,
            "owner": memory.owner,
            "source": memory.source,
            "revision": memory.revision if _COMMIT.fullmatch(memory.revision or "") else None,
            "approved_at": format_time(memory.approved_at) if memory.approved_at else None,
            "expires_at": format_time(memory.expires_at) if memory.expires_at else None,
            "expiry_chosen": memory.expiry_chosen or None,
            "pinned": memory.pinned or None,
            "scope": memory.scope,
            "tags": memory.tags or None,
            "paths": memory.paths or None,
            "review_when": memory.review_when or None,
            "watched": file.watched or None,
            "supersedes": file.supersedes,
        }
    )
    body = "\n".join(_lines(memory.content))
    if not is_format_1:
        why = file.why and "\n".join(_lines(file.why))
        body = write_record(Record(body, memory.title and one_line(memory.title), why, file.links))
    return f"{header}\n{body}\n"


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in split_lines(text)]


@lru_cache(maxsize=4096)  # The work tree, HEAD and the default branch mostly hold the same files.
def _parse(path: str, text: str) -> SharedFile:
    lines = _lines(text)
    for number, line in enumerate(lines, 1):
        if _CONFLICT_MARKER.match(line):
            message = "It holds git's conflict markers; keep one side and remove the markers"
            raise _BrokenFileError(message, number, "conflict-markers")
    header = read_frontmatter(lines)
    if not header.fields:
        raise _BrokenFileError("It has no frontmatter; write it with `memcurate share`, or remove it")
    if (version := max(_number(header, "format"), 1)) > FORMAT:
        raise _BrokenFileError("A newer memcurate wrote it; upgrade memcurate")
    memory = Memory(
        id=_id(header.text("id") or PurePosixPath(path).stem),
        content="",
        status=Status(_choice(header, "status", _STATUSES, Status.ACTIVE)),
        file=path,
    )
    supersedes = tuple(map(_id, header.items("supersedes")))
    file = SharedFile(path, memory, _number(header, "edition"), supersedes, version)
    if file.is_tombstone:
        return file
    file = replace(file, memory=_with_details(memory, header), watched=tuple(header.items("watched")))
    return _with_text(file, lines[header.line_count :], header.line_count)


def _with_text(file: SharedFile, body: list[str], lines_above: int) -> SharedFile:
    if file.format == 1:
        record, start = Record("\n".join(body).strip()), first_text_line(body, 0)
    else:
        record, start = read_record(body)
    if not record.statement:
        message = "It has no text below its frontmatter and title; add one, or remove the file"
        raise _BrokenFileError(message, lines_above)
    if len(record.statement) + len(record.why or "") > MAX_TEXT_LENGTH:
        raise _BrokenFileError(f"Its text is over the limit of {MAX_TEXT_LENGTH:,} characters; shorten it")
    memory = replace(
        file.memory,
        content=redact(record.statement),
        title=redact(one_line(record.title)) if record.title else file.memory.title,
        line=lines_above + start + 1,
    )
    links = tuple(redact(one_line(link)) for link in record.links)
    return replace(file, memory=memory, why=record.why and redact(record.why), links=links)


def _with_details(memory: Memory, header: Frontmatter) -> Memory:
    def label(name: str) -> str | None:
        return (text := header.text(name)) and redact(one_line(text))

    def labels(name: str) -> tuple[str, ...]:
        return tuple(redact(one_line(item)) for item in header.items(name))

    revision, approved_at = header.text("revision") or "", _time(header, "approved_at")
    return replace(
        memory,
        type=MemoryType(_choice(header, "type", tuple(MemoryType), MemoryType.FACT)),
        confidence=Confidence(_choice(header, "confidence", tuple(Confidence), Confidence.MEDIUM)),
        title=label("title"),
        owner=label("owner"),
        source=label("source") or "shared",
        scope=label("scope"),
        revision=revision if _COMMIT.fullmatch(revision) else None,
        created_at=approved_at,
        approved_at=approved_at,
        expires_at=_time(header, "expires_at"),
        expiry_chosen=_flag(header, "expiry_chosen"),
        pinned=_flag(header, "pinned"),
        tags=labels("tags"),
        paths=labels("paths"),
        review_when=labels("review_when"),
    )


def _id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise _BrokenFileError("An id takes up to 80 letters, digits, dots and dashes; correct it")
    return text


def _number(header: Frontmatter, name: str) -> int:
    text = header.text(name) or "1"
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise _BrokenFileError(f"`{name}` must be a whole number")
    return int(text)


def _choice(header: Frontmatter, name: str, choices: Sequence[str], default: str) -> str:
    value = (header.text(name) or default).lower()
    if value not in choices:
        raise _BrokenFileError(f"`{name}` must be one of {', '.join(choices)}")
    return value


def _flag(header: Frontmatter, name: str) -> bool:
    return _choice(header, name, ("true", "false"), "false") == "true"


def _time(header: Frontmatter, name: str) -> datetime | None:
    if (text := header.text(name)) is None:
        return None
    moment = parse_time(text)
    if moment is None or not 1970 <= moment.year < 9000:
        raise _BrokenFileError(f"`{name}` must be a date such as 2027-03-01")
    return moment


def _in_circles(successors: Mapping[str, SharedFile]) -> list[str]:
    """Return the ids that, followed from successor to successor, lead back to themselves."""
    circling: list[str] = []
    seen: set[str] = set()
    for current in successors:
        trail = []
        while current in successors and current not in seen:
            seen.add(current)
            trail.append(current)
            current = successors[current].memory.id
        if current in trail:
            circling += trail[trail.index(current) :]
    return circling
