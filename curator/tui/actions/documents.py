"""Working on a document: reading it beside the code, editing its file, and burying it with its links."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePath

from textual.content import Content

from curator.model.memory import Memory
from curator.review import mending, verdicts
from curator.review.cited_code import Citations, CodeExcerpt, citations_of
from curator.review.links import TopicLink, links_lost_with
from curator.review.succession import Outcome
from curator.text.display import count, home_relative
from curator.tui import editor, styled_text
from curator.tui.actions.judging import Targets, current_card, quoted
from curator.tui.card import draw_finding
from curator.tui.commands import key_of
from curator.tui.dialogs.reader import Offer, ReaderDialog
from curator.tui.page import Page
from curator.tui.prose import draw_part
from curator.tui.screen import ReviewScreen
from curator.workspace import Workspace

_MOST_PARTS = 80
_MOST_LINKS = 200


async def cited_code(screen: ReviewScreen) -> None:
    group = screen.group
    # The parts that put the row in the queue come first.
    keys = [*group.findings_by_member, *group.members] if group else [current_card(screen).memory.key]
    keys = list(dict.fromkeys(keys))

    def read(workspace: Workspace) -> list[Citations]:
        return citations_of(workspace, workspace.store.memories.get_many(keys[:_MOST_PARTS]))

    parts = await screen.working("Reading the code", screen.session.helper.run(read))
    shown = f", for the first {_MOST_PARTS} of {len(keys):,} parts" if len(keys) > _MOST_PARTS else ""
    reader = ReaderDialog(f"The cited code as it is now{shown}", partial(_draw_citations, screen, parts))
    reader.add_class("-full")
    await screen.ask(reader)


async def edit_file(screen: ReviewScreen) -> None:
    from curator.ingest.refresh import refresh
    from curator.ingest.scan import scan

    def read_again(workspace: Workspace) -> None:
        scan(workspace)
        refresh(workspace)

    path, line = _place(screen)
    if not path.is_file():
        screen.warn(f"{home_relative(str(path))} does not exist now.")
        return
    await _offer_to_apply(screen, path)
    before = path.stat().st_mtime_ns if path.is_file() else None
    editor.edit_file(screen.app, path, line)
    if before != (path.stat().st_mtime_ns if path.is_file() else None):
        screen.tab_state.keep_apart()
        await screen.working("Reading it again", screen.session.writer.run(read_again))
        screen.pane.reload()


async def way_to_bury(screen: ReviewScreen, targets: Targets) -> Callable[..., Outcome] | None:
    """Name the links that a burial would leave dangling, and return the burial that the person chooses."""
    links = links_lost_with(screen.session.workspace, targets.keys)
    if not links:
        return verdicts.bury
    offers = [Offer("enter", "bury, and make plain words of them"), Offer(key_of("bury"), "only bury")]
    title = f"Burying {targets.name} leaves {count(len(links), 'link')} dangling"
    answer = await screen.ask(ReaderDialog(title, partial(_draw_links, links), offers, "cancel"))
    if answer is None:
        return None
    return mending.bury_and_unlink if answer == "enter" else verdicts.bury


def _place(screen: ReviewScreen) -> tuple[Path, int | None]:
    workspace = screen.session.workspace
    if screen.group:
        lines = [finding.line for _, finding in screen.group.findings]
        return workspace.repo.root / screen.group.name, lines[0] if lines else None
    memory = current_card(screen).memory
    return workspace.repo.root / (memory.file or ""), memory.line


async def _offer_to_apply(screen: ReviewScreen, path: Path) -> None:
    """The editor would show the file without the verdicts so far, and an edit there would set them aside."""
    from curator.apply.planner import find_changes
    from curator.tui.actions.apply import apply_first

    origins = await screen.session.writer.run(find_changes)
    if any(Path(origin.location) == path and not origin.read_only for origin in origins):
        await apply_first(screen, f"{path.name} lacks some of your verdicts. Apply them before editing?")


def _draw_links(links: Sequence[TopicLink], page: Page) -> None:
    for link in links[:_MOST_LINKS]:
        fate = "this index line is buried too" if link.is_index_line else ""
        if link.link is None:
            fate = f"stays as it is, in {quoted(link.memory.content)}"
        page.text(styled_text.dotted(styled_text.line(link.written, "bold"), link.place, fate))
    if len(links) > _MOST_LINKS:
        page.text(Content.styled(f"and {len(links) - _MOST_LINKS:,} more", styled_text.MUTED))


def _draw_citations(screen: ReviewScreen, parts: Sequence[Citations], page: Page) -> None:
    now = screen.session.workspace.now()
    for part in parts:
        page.heading(_name_of(part.memory))
        text, code = page.split(2)
        draw_part(text, part.memory, [finding for finding, _ in part.findings])
        for finding, hunk in part.findings:
            if not finding.fix:
                draw_finding(code, finding, hunk, now)
        for excerpt in part.excerpts:
            _draw_excerpt(code, excerpt)
        if not code.lines:
            code.text(Content.styled("It cites no code that could be found.", styled_text.MUTED))
        page.join([text, code])


def _name_of(memory: Memory) -> str:
    return f"{PurePath(memory.file).name}:{memory.line}" if memory.file else memory.source or memory.id


def _draw_excerpt(page: Page, excerpt: CodeExcerpt) -> None:
    page.gap()
    page.text(styled_text.path(excerpt.path, page.width, f"bold {styled_text.INFO}"))
    if excerpt.lacks_names:
        page.text(Content.styled("It has none of the quoted names. It begins:", styled_text.WARN))
    for number, line in excerpt.lines.items():
        code = styled_text.literal(line[: page.width * 2]).without_spans
        code = styled_text.stressed(code, [excerpt.name], styled_text.DIFFERS)
        page.lines.append(Content.styled(f"{number:>4} ", styled_text.MUTED) + code)
