"""How much of the instruction files each client loads, and which entries fall beyond its limit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path, PurePath

from curator.clients import CLAUDE_CODE, CLIENTS, Client
from curator.clients.claude_code import INDEX_BYTE_LIMIT, INDEX_LINE_LIMIT
from curator.clients.documents import folders_down_to
from curator.model.finding import Concern, Finding, Severity
from curator.text.decoding import split_lines
from curator.text.display import count, one_line
from curator.text.entry_ids import tracked_id
from curator.text.markdown import Block, parse_markdown
from curator.text.redaction import passwords_apart, redact

_NAMED_ENTRIES = 3


@dataclass(frozen=True, slots=True)
class LoadCutoff:
    client: Client
    path: str
    line: int
    """The first line that does not load whole."""
    limit: str
    folder: str = ""
    """The working folder in which it happens."""


def check_load(files: Mapping[str, str], root: Path | None = None) -> list[Finding]:
    """`files` holds texts by their path in the repository, or by the absolute path of a `MEMORY.md`.

    `root` is the checkout, whose settings may change a client's limit.
    """
    by_path: dict[str, list[LoadCutoff]] = defaultdict(list)
    for cut in find_cuts(files, root):
        by_path[cut.path].append(cut)
    return [finding for path, cuts in by_path.items() for finding in _findings(path, files[path], cuts)]


def find_cuts(files: Mapping[str, str], root: Path | None = None) -> list[LoadCutoff]:
    """For each client and file that it cuts, the cut in the working folder nearest the root."""
    cuts = [cut for path, text in files.items() if is_memory_index(path) and (cut := _index_cut(path, text))]
    for client in CLIENTS.values():
        if limit := client.load_rules(root).byte_limit:
            first: dict[str, LoadCutoff] = {}
            for folder, chain in load_chains(client, files, root).items():
                for cut in _chain_cuts(client, limit, folder, chain, files):
                    first.setdefault(cut.path, cut)
            cuts += first.values()
    return cuts


def load_chains(client: Client, files: Mapping[str, str], root: Path | None = None) -> dict[str, list[str]]:
    """For each folder with instructions for this client, the files it loads when working there."""

    def exists(path: str) -> bool:
        # Below the root, a lower-case `agents.md` is as a rule a page of documentation about agents.
        return path in files and not path.endswith("/agents.md")

    rules = client.load_rules(root)
    inside = (path for path in files if not PurePath(path).is_absolute())
    folders = {folder for path in inside for folder in folders_down_to(path)}
    return {
        folder: rules.named_files(folders_down_to(f"{folder}/"), exists)
        for folder in sorted(folders, key=lambda folder: (folder.count("/"), folder))
        if rules.named_files([folder], exists)
    }


def is_memory_index(path: str) -> bool:
    """Whether it is the `MEMORY.md` of Claude Code's auto memory, which settings can put in any folder."""
    if not path.endswith("MEMORY.md") or not PurePath(path).is_absolute():
        return False
    others = (client for client in CLIENTS.values() if client is not CLAUDE_CODE)
    return not any(Path(path).is_relative_to(client.root) for client in others)


def byte_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def lost_entries(path: str, text: str, line: int) -> list[Block]:
    return [block for block in parse_markdown(text, path).entries if block.span[1] >= line]


def _chain_cuts(
    client: Client, limit: int, folder: str, chain: list[str], files: Mapping[str, str]
) -> Iterator[LoadCutoff]:
    room = limit
    limit_text = f"{limit:,} bytes" if limit % 1024 else f"{limit // 1024} KiB"
    for path in reversed(chain) if client.cuts_root_first else chain:
        size = byte_size(files[path])
        if size > room:
            yield LoadCutoff(client, path, _line_beyond(files[path], room), limit_text, folder)
        room = max(0, room - size)


def _index_cut(path: str, text: str) -> LoadCutoff | None:
    line = _line_beyond(text, INDEX_BYTE_LIMIT)
    if line > INDEX_LINE_LIMIT + 1:
        return LoadCutoff(CLAUDE_CODE, path, INDEX_LINE_LIMIT + 1, f"{INDEX_LINE_LIMIT} lines")
    if byte_size(text) > INDEX_BYTE_LIMIT:
        return LoadCutoff(CLAUDE_CODE, path, line, f"{INDEX_BYTE_LIMIT:,} bytes")
    return None


def _line_beyond(text: str, room: int) -> int:
    return 1 + sum(total <= room for total in accumulate(map(byte_size, split_lines(text))))


def _findings(path: str, text: str, cuts: list[LoadCutoff]) -> Iterator[Finding]:
    entries = lost_entries(path, text, min(cut.line for cut in cuts))
    known = passwords_apart(text)
    alike: dict[tuple[int, str], list[LoadCutoff]] = defaultdict(list)
    for cut in cuts:
        alike[cut.line, cut.folder].append(cut)
    for (line, _), group in alike.items():
        if lost := [block for block in entries if block.span[1] >= line]:
            first = redact(lost[0].text, known)
            yield Finding(
                rule="load-limit",
                severity=Severity.WARNING,
                concern=Concern.NOTICE,
                message=_message(group, lost, known),
                file=path,
                line=lost[0].line,
                memory=tracked_id(path, lost[0].text),
                excerpt=one_line(first, 200),
            )


def _message(cuts: list[LoadCutoff], lost: list[Block], known: frozenset[str]) -> str:
    clients = " and ".join(cut.client.name for cut in cuts)
    where = f" of instructions in {one_line(cuts[0].folder)}/" if cuts[0].folder else ""
    named = ", ".join(f'"{one_line(redact(block.text, known), 40)}"' for block in lost[:_NAMED_ENTRIES])
    more = f" and {len(lost) - _NAMED_ENTRIES:,} more" if len(lost) > _NAMED_ENTRIES else ""
    return (
        f"{clients} {'stops' if len(cuts) == 1 else 'stop'} at {cuts[0].limit}{where}, losing "
        f"{count(len(lost), 'entry')} on lines {lost[0].line} to {lost[-1].span[1]}: {named}{more}"
    )
