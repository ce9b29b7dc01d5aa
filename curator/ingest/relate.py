"""Links new memories to their duplicates and opposites, and helps a person choose among them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from curator.model.memory import LIVING, Memory, Relation, Status
from curator.model.progress import Progress, quietly
from curator.repo.repository import Repository
from curator.store import relations
from curator.store.database import Database
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.relations.pairs import Pair

_TASK = "Relating memories"


def relate(workspace: Workspace, progress: Progress = quietly) -> None:
    """Compare each memory that has not been compared yet with the rest of its project."""
    store = workspace.store
    read_at = store.log.last_id()
    keys = relations.unrelated_keys(store.db)
    if not keys:
        return
    # The comparing is done outside the write lock, so that agents can go on saving meanwhile.
    pairs = _find_pairs(store.db, progress)
    with store.transaction():
        changed = set(store.log.keys_changed_after(read_at))
        if changed:  # Their pairs may be outdated, so they are left for the next run.
            stale = [pair for pair in pairs if pair.new.key in changed or pair.known.key in changed]
            changed.update(pair.new.key for pair in stale)
            pairs = [pair for pair in pairs if pair.new.key not in changed and pair.known.key not in changed]
        relations.add_links(store.db, list(map(_link, pairs)))
        relations.set_clusters(store.db, _clusters(pairs))
        relations.mark_related(store.db, [key for key in keys if key not in changed])


def fullest(memories: Sequence[Memory]) -> Memory:
    """Choose the wording to keep: the living one that says most, and among equals one already approved."""
    from curator.relations.statement import parse

    def worth(memory: Memory) -> tuple[bool, int, bool, int]:
        statement = parse(memory.content)
        said = len(statement.terms | statement.reason)
        return memory.status in LIVING, said, memory.status is Status.ACTIVE, len(memory.content)

    return max(memories, key=worth)


def verdict_of_repository(repo: Repository, one: Memory, other: Memory) -> tuple[Memory, str] | None:
    """Return the one of two contradicting memories that the checkout bears out, and how it does."""
    from curator.relations.resolver import ContradictionResolver

    tracked_file = next((memory.file for memory in (one, other) if memory.tracked), None)
    resolver = ContradictionResolver(repo, tracked_file)
    for_one = resolver.bears_out(one.content, other.content)
    for_other = resolver.bears_out(other.content, one.content)
    if for_one and not for_other:
        return one, for_one
    if for_other and not for_one:
        return other, for_other
    return None


def _find_pairs(db: Database, progress: Progress) -> list["Pair"]:
    # Imported late, here and above: most commands have nothing to relate.
    from curator.relations.note import Note
    from curator.relations.pairs import SHARED_PROJECTS, find_pairs

    new = list(map(Note._make, relations.waiting_rows(db)))
    if not new:
        return []
    progress(_TASK, 0, len(new))
    projects = {note.project_id for note in new}
    # A global or unassigned memory is compared with those of every project.
    among = projects.union(SHARED_PROJECTS) if projects.isdisjoint(SHARED_PROJECTS) else None
    settled = list(map(Note._make, relations.settled_rows(db, among)))
    pairs = find_pairs(new, settled, lambda done: progress(_TASK, done, len(new)))
    # A fix changes a reference and no meaning, so it does not contradict a copy that still has the old one.
    fixed = relations.copies_left_by_fixes(db, {pair.new.key for pair in pairs if pair.difference})
    return [
        pair._replace(relation=Relation.DUPLICATE, difference=None)
        if fixed and {pair.new.key, pair.known.key} in fixed
        else pair
        for pair in pairs
    ]


def _link(pair: "Pair") -> tuple[int, int, str, str | None]:
    return pair.new.key, pair.known.key, str(pair.relation), pair.difference and str(pair.difference)


def _clusters(pairs: Iterable["Pair"]) -> dict[int, int]:
    clusters: dict[int, int] = {}
    for pair in pairs:
        if pair.joins:
            head = pair.known
            clusters[pair.new.key] = clusters.setdefault(head.key, head.cluster or head.key)
    return clusters
