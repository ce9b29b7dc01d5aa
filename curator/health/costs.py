"""What each memory file costs in an agent's context, and how near each client is to its limit."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator.clients import CLAUDE_CODE, CLIENTS
from curator.clients.claude_code import INDEX_BYTE_LIMIT, INDEX_LINE_LIMIT
from curator.errors import SourceError
from curator.findings.full import instruction_files
from curator.hygiene.load import LoadCutoff, byte_size, find_cuts, is_memory_index, load_chains, lost_entries
from curator.text.decoding import read_text, split_lines
from curator.text.files import is_inside
from curator.text.tokens import estimate_tokens
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class FileCost:
    path: str
    """Relative to the repository when inside it."""
    bytes: int
    tokens: int
    loaded_by: list[str]
    """The clients that look for it by name at the start of a session in its folder."""
    query: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ClientLoad:
    client: str
    place: str
    """The working folder in which it loads the most, or its own memory file."""
    tokens: int
    amount: int
    limit: int | None
    unit: str = "bytes"
    lost_entries: int = 0
    query: str = "is:tracked"


def measure_costs(workspace: Workspace) -> tuple[list[FileCost], list[ClientLoad]]:
    """The dearest file first. A client that would load nothing is left out."""
    texts = _scanned_files(workspace) | dict(instruction_files(workspace.repo, workspace.settings))
    tokens = {path: estimate_tokens(text) for path, text in texts.items()}
    root = workspace.repo.root
    readers = _readers(texts, root)
    files = [
        FileCost(
            path=path,
            bytes=byte_size(texts[path]),
            tokens=tokens[path],
            loaded_by=readers[path],
            query=f'path:"{path}"',
        )
        for path in sorted(texts, key=lambda path: (-tokens[path], path))
    ]
    cuts = find_cuts(texts, root)
    return files, [*_project_loads(texts, tokens, cuts, root), *_index_loads(texts, tokens, cuts)]


def _scanned_files(workspace: Workspace) -> dict[str, str]:
    """The Markdown files among this project's sources. One that cannot be read is for `sources` to report."""
    root, texts = workspace.repo.root, {}
    for record in workspace.store.origins.of_project(workspace.project.id, transcripts=False):
        path = Path(record.location)
        is_own = path.is_relative_to(root)
        if path.suffix.lower() in (".md", ".mdc") and (not is_own or is_inside(path, root)):
            with suppress(SourceError):
                texts[path.relative_to(root).as_posix() if is_own else str(path)] = read_text(path).text
    return texts


def _readers(texts: Mapping[str, str], root: Path) -> dict[str, list[str]]:
    readers: dict[str, list[str]] = {path: [CLAUDE_CODE.name] * is_memory_index(path) for path in texts}
    for client in CLIENTS.values():
        loaded = {path for chain in load_chains(client, texts, root).values() for path in chain}
        for path in readers.keys() & loaded.union(map(str, client.load_rules(root).user_paths)):
            readers[path].append(client.name)
    return readers


def _project_loads(
    texts: Mapping[str, str], tokens: Mapping[str, int], cuts: list[LoadCutoff], root: Path
) -> Iterator[ClientLoad]:
    sizes = {path: byte_size(text) for path, text in texts.items()}
    for client in CLIENTS.values():
        if chains := load_chains(client, texts, root):
            folder, chain = max(chains.items(), key=lambda item: sum(sizes[path] for path in item[1]))
            lost = _lost(
                texts, [cut for cut in cuts if cut.client is client and not is_memory_index(cut.path)]
            )
            yield ClientLoad(
                client=client.name,
                place=f"{folder or '.'}/",
                tokens=sum(tokens[path] for path in chain),
                amount=sum(sizes[path] for path in chain),
                limit=client.load_rules(root).byte_limit,
                lost_entries=lost,
                query="rule:load-limit" if lost else "is:tracked",
            )


def _index_loads(
    texts: Mapping[str, str], tokens: Mapping[str, int], cuts: list[LoadCutoff]
) -> Iterator[ClientLoad]:
    for path in filter(is_memory_index, texts):
        measures = (
            (len(split_lines(texts[path])), INDEX_LINE_LIMIT, "lines"),
            (byte_size(texts[path]), INDEX_BYTE_LIMIT, "bytes"),
        )
        amount, limit, unit = max(measures, key=lambda measure: measure[0] / measure[1])
        yield ClientLoad(
            client=CLAUDE_CODE.name,
            place=path,
            tokens=tokens[path],
            amount=amount,
            limit=limit,
            unit=unit,
            lost_entries=_lost(texts, [cut for cut in cuts if cut.path == path]),
            query="source:claude-memory",
        )


def _lost(texts: Mapping[str, str], cuts: list[LoadCutoff]) -> int:
    return sum(len(lost_entries(cut.path, texts[cut.path], cut.line)) for cut in cuts)
