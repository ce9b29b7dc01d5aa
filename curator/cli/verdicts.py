"""The verdicts, through the same use cases as the app."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.options import Db, DryRun, Id, Ids, Repo
from curator.cli.output import say, warn
from curator.errors import CuratorError
from curator.model.memory import GRAVE, Memory, MemoryType
from curator.text.display import count, one_line

if TYPE_CHECKING:
    from curator.review.succession import Outcome
    from curator.workspace import Workspace

Type = Annotated[
    MemoryType | None, typer.Option("--type", metavar="TYPE", help=f"One of {', '.join(MemoryType)}.")
]
Owner = Annotated[str | None, typer.Option("--owner", metavar="NAME", help="Who answers for it.")]
Expires = Annotated[
    str | None, typer.Option("--expires", metavar="DATE", help="A date, or a span such as 90d.")
]
Tags = Annotated[
    list[str] | None, typer.Option("--tags", "--tag", metavar="TAGS", help="Separated by commas.")
]
Paths = Annotated[
    list[str] | None,
    typer.Option("--paths", "--path", metavar="GLOBS", help="The paths or globs that it governs."),
]
ReviewWhen = Annotated[
    list[str] | None, typer.Option("--review-when", metavar="GLOBS", help="Globs whose change makes it due.")
]
Project = Annotated[
    str | None, typer.Option("--project", metavar="NAME", help="`this`, `global`, or a project's name.")
]
Pin = Annotated[
    bool | None, typer.Option("--pin/--unpin", help="A pinned memory never expires.", show_default=False)
]
IdsOrFiles = Annotated[
    list[str],
    typer.Argument(metavar="ID", help="Memories' ids or their beginnings, or Markdown files of memories."),
]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why, for the grave log.")]


def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The memory.")],
    memory_type: Type = None,
    owner: Owner = None,
    tags: Tags = None,
    paths: Paths = None,
    is_global: Annotated[bool, typer.Option("--global", help="Personal: for every project.")] = False,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Propose a candidate, and print its id."""
    from curator.ingest import intake
    from curator.ingest.outside_changes import open_workspace
    from curator.model.entry import Entry
    from curator.text.redaction import redact

    entry = Entry(key="", content=text, type=memory_type or MemoryType.FACT, owner=owner, is_global=is_global)
    entry.tags, entry.paths = _items(tags) or (), _items(paths) or ()
    with open_workspace(repo, db) as workspace:
        memory = intake.add(workspace, entry)
    say(memory.id)
    if redact(text) != text:
        warn("It held a secret, which was masked.")
    if memory.status in GRAVE:
        warn(
            f"This text was {memory.status} before, and stays so. `memcurate restore {memory.id}` leads back."
        )


def approve(ids: IdsOrFiles, repo: Repo = None, db: Db = None) -> None:
    """Let agents rely on these memories, for a new lease."""
    from curator.cli.tables import finding_line
    from curator.findings.open import findings_of
    from curator.review import verdicts

    with _judging(repo, db, ids, audited=True, takes_files=True) as (workspace, keys):
        outcome = verdicts.approve(workspace, keys)
        findings = findings_of(workspace.store, workspace.view, outcome.changed, workspace.now())
    for memory in outcome.changed:
        _print("Approved", [memory])
        for finding in findings[memory.key]:
            say(" ", finding_line(finding))
        if any(finding.is_proven_conflict for finding in findings[memory.key]):
            warn(
                "It conflicts with the code, so it stays queued and agents do not get it. Fix, supersede or bury it."
            )
    _exit_if_refused(outcome)


def bury(
    ids: IdsOrFiles,
    reason: Reason = None,
    repo: Repo = None,
    db: Db = None,
    unlink: Annotated[
        bool, typer.Option("--unlink", help="Make plain words of the links to the topics that go with them.")
    ] = False,
) -> None:
    """Lay memories in the grave."""
    from curator.review import mending, verdicts
    from curator.review.links import links_lost_with

    with _judging(repo, db, ids, takes_files=True) as (workspace, keys):
        links = links_lost_with(workspace, keys)
        outcome = (mending.bury_and_unlink if unlink else verdicts.bury)(workspace, keys, reason)
        _print("Unlinked", list(outcome.mended.values()))
        dangling = [link for link in links if not (unlink and link.link)]
        for link in dangling:
            warn(one_line(f"{link.written} in {link.place} will dangle."))
        if any(link.link for link in dangling):
            warn("To make plain words of such links, undo this and bury with --unlink.")
        _mention_near_copies(workspace, outcome.changed)
        _report(workspace, "Buried", outcome)


def supersede(
    memory_id: Id,
    text: Annotated[str | None, typer.Option("--with", metavar="TEXT", help="The new wording.")] = None,
    successor_id: Annotated[
        str | None, typer.Option("--by", metavar="ID", help="An existing memory.")
    ] = None,
    reason: Reason = None,
    repo: Repo = None,
    db: Db = None,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Accept the wording that an agent proposed.")
    ] = False,
) -> None:
    """Replace a memory with a new wording or another memory, and print the successor's id."""
    from curator.ingest.refresh import look_up
    from curator.review import verdicts
    from curator.review.cards import card_for
    from curator.review.rewrites import accept_rewrite

    if (text is not None) + (successor_id is not None) + rewrite != 1:
        raise CuratorError(
            "supersede needs one successor", "Give either --with TEXT or --by ID, or --rewrite."
        )
    with _judging(repo, db, [memory_id]) as (workspace, keys):
        if rewrite:
            outcome = accept_rewrite(workspace, card_for(workspace, keys[0]), reason)
        elif successor_id is not None:
            (successor,) = look_up(workspace, [successor_id], audited=True)
            outcome = verdicts.supersede_by(workspace, keys, successor.key, reason)
        else:
            outcome = verdicts.supersede(workspace, keys, text or "", reason)
        say(outcome.successor.id if outcome.successor else "")
        _mention_apply(workspace, outcome.changed)


def restore(ids: Ids, repo: Repo = None, db: Db = None) -> None:
    """Lead memories back from the grave, or back to the file they vanished from."""
    from curator.review import verdicts

    with _judging(repo, db, ids) as (workspace, keys):
        _report(workspace, "Restored", verdicts.restore(workspace, keys))


def edit(
    memory_id: Id,
    memory_type: Type = None,
    owner: Owner = None,
    expires: Expires = None,
    tags: Tags = None,
    paths: Paths = None,
    review_when: ReviewWhen = None,
    project: Project = None,
    pin: Pin = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Set a memory's owner, expiry, type, tags, paths, project or pin."""
    from curator.review import verdicts
    from curator.review.adjustments import Adjustments, parse_moment

    with _judging(repo, db, [memory_id]) as (workspace, keys):
        adjustments = Adjustments(
            type=memory_type,
            owner=owner,
            expires_at=None if expires is None else parse_moment(expires, workspace.now()),
            tags=_items(tags),
            paths=_items(paths),
            review_when=_items(review_when),
            project=project,
            pinned=pin,
        )
        if adjustments == Adjustments():
            raise CuratorError(
                "Nothing to change", "See `memcurate edit --help`; to reword it, use `supersede --with`."
            )
        _print("Edited", verdicts.edit(workspace, keys, adjustments).changed)


def undo(repo: Repo = None, db: Db = None) -> None:
    """Take back your last verdict in this project. Run it again to go further back."""
    from curator.ingest.any_folder import open_for_undo
    from curator.review import undo as undoing

    with open_for_undo(repo, db) as workspace:
        undone = undoing.undo(workspace)
        if undone.outcome.changed or not undone.outcome.refused:
            say(f"Undid the last {undone.action}.")
        else:
            say(f"Could not undo the last {undone.action}. Run undo again for the verdict before it.")
        for memory in undone.outcome.changed:
            _print("Withdrawn" if memory.withdrawn else f"Now {memory.status}", [memory])
        _mention_apply(workspace, undone.outcome.changed)
    _exit_if_refused(undone.outcome)


def sweep(
    dry_run: DryRun = False,
    as_of: Annotated[
        str | None, typer.Option("--as-of", metavar="DATE", help="Judge leases at this date.")
    ] = None,
    repo: Repo = None,
    db: Db = None,
) -> None:
    """Lay what has run out in the grave as expired. No origin is touched."""
    from curator.review import sweep as sweeping
    from curator.review.adjustments import parse_moment

    with _judging(repo, db, []) as (workspace, _):
        moment = None if as_of is None else parse_moment(as_of, workspace.now())
        expired = (sweeping.run_out if dry_run else sweeping.sweep)(workspace, moment)
    _print("Would expire" if dry_run else "Expired", expired)
    if not expired:
        say("Nothing has run out.")
    elif not dry_run:
        warn(
            f"{count(len(expired), 'memory')} expired. Origins keep them until you bury them; `undo` takes this back."
        )


@contextmanager
def _judging(
    repo: Path | None, db: Path | None, ids: Sequence[str], audited: bool = False, takes_files: bool = False
) -> Iterator[tuple["Workspace", list[int]]]:
    """Every id is looked up before anything changes."""
    from curator.ingest.any_folder import open_for_memory
    from curator.ingest.outside_changes import open_workspace
    from curator.ingest.refresh import look_up
    from curator.review.named_files import with_files_as_ids

    with open_for_memory(ids[0], repo, db) if ids else open_workspace(repo, db) as workspace:
        if takes_files:
            ids = with_files_as_ids(workspace, ids)
        yield workspace, [memory.key for memory in look_up(workspace, ids, audited=audited)]


def _report(workspace: "Workspace", verb: str, outcome: "Outcome") -> None:
    _print(verb, outcome.changed)
    if not outcome.changed and not outcome.refused:
        say(f"{verb} already.")
    _mention_apply(workspace, outcome.changed)
    _exit_if_refused(outcome)


def _print(verb: str, memories: Sequence[Memory]) -> None:
    from curator.cli.tables import print_changed

    print_changed(verb, memories)


def _mention_apply(workspace: "Workspace", changed: Sequence[Memory]) -> None:
    from curator.apply import pending_count

    if changed and (pending := pending_count(workspace)):
        warn(f"{count(pending, 'change')} to write where agents read. Run `memcurate apply`.")
    others = {memory.repo_root for memory in changed if memory.project_id not in workspace.view.project_ids}
    for root in sorted(filter(None, others)):
        warn(f"For that project's agents, run `memcurate apply --repo {shlex.quote(root)}`.")


def _mention_near_copies(workspace: "Workspace", buried: Sequence[Memory]) -> None:
    memories = workspace.store.memories
    copies = [one.id for memory in buried for one in memories.predecessors(memory) if one.stays_in_origin]
    if copies:
        warn(f"Its near-copies stay in their origins. To take them out: `memcurate bury {' '.join(copies)}`.")


def _exit_if_refused(outcome: "Outcome") -> None:
    for memory, reason in outcome.refused:
        warn(f"memcurate: Left {memory.id} as it is: {reason}.")
    if outcome.refused:
        raise typer.Exit(1)


def _items(values: list[str] | None) -> tuple[str, ...] | None:
    from curator.text.frontmatter import split_commas

    return None if values is None else tuple(item for value in values for item in split_commas(value))
