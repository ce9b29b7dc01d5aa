"""Writing the verdicts to the agents' own files and stores, after a preview."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

from textual.content import Content

from curator.apply import Applied, Change, ChangeKind, Origin, Plan, allow_untried, carry_out, plan
from curator.apply.preview import unified_diff
from curator.review.describe import short_path
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.commands import key_of
from curator.tui.dialogs.questions import Confirm
from curator.tui.dialogs.reader import Offer, ReaderDialog
from curator.tui.page import Page
from curator.tui.screen import ReviewScreen

_MOST_CHANGES = 200
_MOST_DIFF_LINES = 1000
_DIFF_STYLES = {"-": styled_text.BAD, "+": styled_text.GOOD}
_SIGNS = {
    ChangeKind.REMOVE: ("-", styled_text.BAD),
    ChangeKind.RESTORE: ("+", styled_text.GOOD),
    ChangeKind.PUT_BACK: ("+", styled_text.GOOD),
}


async def apply(screen: ReviewScreen) -> None:
    previewed = await _plan(screen)
    if previewed.is_empty and not previewed.read_only and not previewed.waiting:
        screen.say("Nothing to apply: the agents' files and stores agree with the verdicts.")
        return
    offers = [] if previewed.is_empty else [Offer("enter", f"make {count(previewed.size, 'change')}")]
    if await screen.ask(ReaderDialog("Apply: a preview", partial(_draw_plan, previewed), offers, "cancel")):
        await _carry_out(screen, previewed)


async def apply_first(screen: ReviewScreen, question: str) -> None:
    """Offer to apply before something else is done, which is done either way."""
    previewed = await _plan(screen)
    offers = [Offer("enter", f"make {count(previewed.size, 'change')} first")]
    if await screen.ask(ReaderDialog(question, partial(_draw_plan, previewed), offers, "go on without")):
        await _carry_out(screen, previewed)


async def offer_on_leaving(screen: ReviewScreen) -> bool:
    """Whether to leave. Only a person who has given verdicts is asked."""
    previewed = await _plan(screen) if screen.tally.batches or screen.tally.undone else None
    if previewed is None or previewed.is_empty:
        return True
    screen.pending = previewed.size
    offers = [
        Offer(key_of("apply"), f"make {count(previewed.size, 'change')} and quit"),
        Offer("q", "just quit"),
    ]
    title = "Agents still read what you changed. Apply it before leaving?"
    answer = await screen.ask(ReaderDialog(title, partial(_draw_plan, previewed), offers, "stay"))
    if answer == key_of("apply"):
        await _carry_out(screen, previewed)
    return answer is not None


async def _plan(screen: ReviewScreen) -> Plan:
    return await screen.working("Reading the origins", screen.session.writer.run(plan))


async def _carry_out(screen: ReviewScreen, previewed: Plan) -> None:
    for kind, question in previewed.untried.items():
        text = styled_text.literal(f"{question} Changes to other stores are made either way.")
        if await screen.ask(Confirm(f"Write to {kind}, now and later?", text, "allow")):
            await screen.session.writer.run(partial(allow_untried, kind=kind))
    applied = await screen.working(
        "Applying", screen.session.writer.run(partial(carry_out, previewed=previewed))
    )
    screen.tally.applied += len(applied.done)
    screen.pending = len(applied.refused)
    screen.pane.reload()
    screen.watcher.wake()
    if applied.is_complete:
        screen.say(f"Applied {count(len(applied.done), 'change')}.")
    else:
        screen.warn(
            f"Applied {count(len(applied.done), 'change')}, but not all. {key_of('apply')} tries the rest again."
        )
    if applied.copies or applied.notes or not applied.is_complete:
        await screen.ask(ReaderDialog("Applied", partial(_draw_report, applied), [Offer("enter", "done")]))


def _draw_plan(previewed: Plan, page: Page) -> None:
    deleted = {str(file.path) for file in previewed.files if file.after is None}
    # A document that goes whole was judged whole, so its parts are left to the diff.
    whole = [one for one in previewed.origins if one.location in deleted and _is_plain_removal(one)]
    if whole:
        page.heading(f"{count(len(whole), 'file')} to delete")
    for origin in whole:
        parts = count(len(origin.changes), "part")
        page.text(
            styled_text.dotted(short_path(origin.location), parts), Content.styled("- ", styled_text.BAD)
        )
    for origin in previewed.origins:
        if origin not in whole:
            _draw_origin(page, origin, origin.changes)
    _draw_diffs(previewed, page)
    if previewed.waiting:
        page.heading("Waiting for another branch")
    for sentence in previewed.waiting[:_MOST_CHANGES]:
        page.text(styled_text.literal(sentence), "· ")
    for origin in previewed.read_only:
        page.heading(_name(origin))
        page.text(styled_text.line(f"Read-only: {origin.read_only}. It still holds:", styled_text.WARN), "! ")
        for change, _ in _distinct(origin.changes)[:_MOST_CHANGES]:
            page.text(styled_text.line(change.memory.content, styled_text.MUTED, 200), "  ")


def _is_plain_removal(origin: Origin) -> bool:
    has_remark = origin.problem or origin.caution or origin.interrupted
    return len(origin.changes) > 1 and not has_remark and not any(change.problem for change in origin.changes)


def _draw_diffs(previewed: Plan, page: Page) -> None:
    lines = (line for file in previewed.files for line in unified_diff(file, previewed.root))
    if previewed.files:
        page.heading("What changes in each file")
    for line in islice(lines, _MOST_DIFF_LINES):
        page.text(styled_text.literal(line, _DIFF_STYLES.get(line[0], styled_text.MUTED)))
    if next(lines, None) is not None:
        page.text(styled_text.literal("and more; `memcurate apply --dry-run` shows all", styled_text.MUTED))


def _draw_report(applied: Applied, page: Page) -> None:
    page.text(Content.styled(f"✓ Applied {count(len(applied.done), 'change')}.", f"bold {styled_text.GOOD}"))
    for origin in applied.origins:
        if (refused := [change for change in origin.changes if change.problem]) or origin.problem:
            _draw_origin(page, origin, [] if origin.problem else refused)
    if applied.copies:
        page.heading("Copies that remain")
    for copy in applied.copies[:_MOST_CHANGES]:
        page.text(styled_text.line(copy.memory.content, limit=200), "· ")
        page.text(styled_text.line(f"{home_relative(copy.location)} ({copy.why})", styled_text.MUTED), "  ")
    if applied.notes:
        page.heading("Good to know")
    for note in applied.notes[:_MOST_CHANGES]:
        page.text(styled_text.literal(note), "· ")


def _draw_origin(page: Page, origin: Origin, changes: Sequence[Change]) -> None:
    page.heading(_name(origin))
    interrupted = "An earlier apply was cut short here, and will be finished." if origin.interrupted else None
    for remark in filter(None, (origin.problem, origin.caution, interrupted)):
        page.text(styled_text.remark(remark, styled_text.WARN), "! ")
    distinct = _distinct(changes)
    for change, copies in distinct[:_MOST_CHANGES]:
        _draw_change(page, change, copies)
    if len(distinct) > _MOST_CHANGES:
        more = f"and {len(distinct) - _MOST_CHANGES:,} more; `memcurate apply --dry-run` lists them all"
        page.text(styled_text.literal(more, styled_text.MUTED))


def _draw_change(page: Page, change: Change, copies: int) -> None:
    sign, colour = _SIGNS.get(change.kind, ("~", styled_text.WARN))
    lead, indent = Content.styled(f"{sign} {change.kind:<9}", colour), " " * 11
    where = f"×{copies:,} " if copies > 1 else f"line {change.line}: " if change.line else ""
    text, detail = (
        styled_text.line(change.memory.content),
        styled_text.line(change.detail or "", styled_text.MUTED),
    )
    if change.kind is ChangeKind.REPLACE and change.successor:
        text, detail = styled_text.compared(text.plain, styled_text.line(change.successor.content).plain)
        indent = "  with     "
    page.text(Content.styled(where, styled_text.MUTED) + text, lead)
    if detail:
        page.text(detail, Content.styled(indent, styled_text.MUTED))
    if change.problem:
        page.text(
            styled_text.remark(change.problem, styled_text.BAD),
            Content.styled("  refused  ", styled_text.BAD),
        )


def _distinct(changes: Sequence[Change]) -> list[tuple[Change, int]]:
    kinds = [(change.kind, change.memory.key, change.problem) for change in changes]
    copies = Counter(kinds)
    return [(change, copies.pop(kind)) for change, kind in zip(changes, kinds, strict=True) if kind in copies]


def _name(origin: Origin) -> str:
    place = origin.tracked_file or home_relative(origin.location)
    return place if place.endswith(origin.label) else f"{origin.label} · {place}"
