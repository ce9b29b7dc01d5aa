"""Reading beyond the card: its transcript or file, and the packet that an agent is given."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from curator.ingest.mining.mine import ShownTurn, surrounding_turns
from curator.model.memory import Evidence, Role
from curator.review.cards import Card
from curator.review.git_details import Excerpt, excerpt_for
from curator.serving import build_packet
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import current_card
from curator.tui.card import LONGEST_TEXT
from curator.tui.dialogs.reader import Offer, ReaderDialog
from curator.tui.editor import edit_file
from curator.tui.page import Page
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.workspace import Workspace

_MOST_TRANSCRIPTS = 3
_LINES_ABOVE = 4
_SPEAKERS = {
    Role.HUMAN: ("person", styled_text.ACCENT),
    Role.AGENT: ("agent", styled_text.INFO),
    Role.TOOL: ("tool", styled_text.MUTED),
}

Conversations = list[tuple[Evidence, list[ShownTurn]]]


async def open_source(screen: ReviewScreen) -> None:
    if screen.health and screen.tab is Tab.HEALTH:
        if bar := screen.health.current:
            await screen.show_tab(bar.tab, bar.query)
        return
    if screen.group and not screen.card:
        state, key = screen.tab_state, screen.group.key
        (state.fold if key in state.unfolded else state.unfold)(key)
        screen.pane.redraw()
        return
    card = current_card(screen)
    excerpt, conversations = await screen.session.helper.run(partial(_find, card))
    offers = [Offer("e", "edit the file")] if excerpt else []
    reader = ReaderDialog("Where it came from", partial(_draw_source, card, excerpt, conversations), offers)
    if await screen.ask(reader) and excerpt:
        edit_file(screen.app, excerpt.path, excerpt.line)
        screen.watcher.wake(scan=True)


async def preview(screen: ReviewScreen) -> None:
    from curator.tui.dialogs.questions import PromptDialog

    task: str | None = ""
    while task is not None:
        packet = await screen.session.writer.run(partial(build_packet, task=task))
        title = f"What an agent is given{f' for “{task}”' if task else ''} · {count(packet.tokens, 'token')}"
        if not await screen.ask(
            ReaderDialog(title, partial(_draw_packet, packet.text), [Offer("t", "for a task")])
        ):
            return
        task = await screen.ask(
            PromptDialog("Preview", "The agent's task, with any paths in it:", "preview", task)
        )


def _find(card: Card, workspace: Workspace) -> tuple[Excerpt | None, Conversations]:
    latest = card.evidence[::-1][:_MOST_TRANSCRIPTS]
    return excerpt_for(workspace, card), [(one, surrounding_turns(one)) for one in latest]


def _draw_packet(text: str, page: Page) -> None:
    for line in text.splitlines() or ["Nothing: no memory is an authority yet."]:
        page.text(styled_text.literal(line, "bold" if line.startswith("#") else ""))


def _draw_source(card: Card, excerpt: Excerpt | None, conversations: Conversations, page: Page) -> None:
    is_cut = len(card.memory.content) > LONGEST_TEXT
    if is_cut or not (excerpt or conversations):
        page.heading("Its whole text")
        page.text(styled_text.literal(card.memory.content))
    for evidence, turns in conversations:
        _draw_turns(page, evidence, turns)
    if excerpt:
        _draw_file(page, excerpt, len(card.memory.content.splitlines()), jumps=not page.lines)
    elif card.occurrences:
        page.heading("Its records")
        for one in card.occurrences[:100]:
            page.text(styled_text.dotted(one.kind, home_relative(one.location), one.key, one.presence))


def _draw_turns(page: Page, evidence: Evidence, turns: Sequence[ShownTurn]) -> None:
    when = f"{evidence.at:%Y-%m-%d %H:%M} UTC" if evidence.at else None
    page.heading(" · ".join(filter(None, (evidence.client, evidence.model, when))) or "Transcript")
    if not turns:
        page.text(Content.styled("The transcript is gone. This quote was kept:", styled_text.MUTED))
    for turn in turns or [ShownTurn(evidence.role, evidence.quote, True)]:
        name, colour = _SPEAKERS[turn.role]
        lead = Content.styled(f"{'▸' if turn.is_quoted else ' '} {name:<8}", f"bold {colour}")
        page.gap()
        page.text(styled_text.literal(turn.text, "bold" if turn.is_quoted else ""), lead)


def _draw_file(page: Page, excerpt: Excerpt, length: int, *, jumps: bool) -> None:
    page.heading(f"{home_relative(str(excerpt.path))}:{excerpt.line}")
    for number, text in excerpt.lines.items():
        here = excerpt.line <= number < excerpt.line + length
        if jumps and number == excerpt.line:
            page.anchor = max(len(page.lines) - _LINES_ABOVE, 0)
        lead = Content.styled(
            f"{'▸' if here else ' '}{number:>5}  ", styled_text.KEY if here else styled_text.MUTED
        )
        page.text(styled_text.literal(text[:LONGEST_TEXT], "bold" if here else ""), lead)
