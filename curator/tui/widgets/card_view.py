"""The pane that shows the card under the cursor, or why there is none."""

import asyncio
from contextlib import suppress

from textual import work
from textual.content import Content

from curator.curation.backdrop import Backdrop, backdrop_for
from curator.curation.cards import Card
from curator.errors import CuratorError
from curator.tui import ink
from curator.tui.card import draw_card
from curator.tui.page import Drawing, PageView
from curator.tui.session import Session

_REST_SECONDS = 0.08
"""git is asked only about a card on which the cursor has come to rest."""


class CardView(PageView, inherit_bindings=False):
    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        self._backdrop: Backdrop | None = None

    def show_card(self, session: Session, card: Card) -> None:
        same = self.card is not None and self.card.memory.key == card.memory.key
        self.card, self._backdrop = card, self._backdrop if same else None
        self.border_subtitle = ink.line(card.memory.id, ink.MUTED, 20)
        now = session.workspace.now()
        self.show(lambda page: draw_card(page, card, self._backdrop, now), keep_place=same)
        self._ask_git(session, card)

    def show_instead(self, drawing: Drawing) -> None:
        self.card = None
        self.border_subtitle = Content("")
        self.workers.cancel_node(self)
        self.show(drawing)

    @work(exclusive=True, description="Ask git about a card")
    async def _ask_git(self, session: Session, card: Card) -> None:
        await asyncio.sleep(_REST_SECONDS)
        with suppress(CuratorError):  # The watcher reports a repository that has stopped answering.
            self._backdrop = await session.helper.run(lambda workspace: backdrop_for(workspace, card))
            self.redraw()
