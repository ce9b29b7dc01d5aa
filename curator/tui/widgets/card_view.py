"""The pane that shows the card under the cursor, or why there is none."""

import asyncio
from contextlib import suppress
from functools import partial

from textual import work

from curator.errors import CuratorError
from curator.review.cards import Card, card_for
from curator.review.git_details import CardGitDetails, Distances, details_without_git, git_details_for
from curator.tui.card import draw_card
from curator.tui.page import Drawing
from curator.tui.session import AppSession
from curator.tui.widgets.lines import PageView
from curator.workspace import Workspace

_REST_SECONDS = 0.08
"""git is asked only about a card on which the cursor has come to rest."""


class CardView(PageView):
    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        self.distances: Distances = {}
        self.ahead: dict[int, CardGitDetails] = {}
        """The next card's git details, by key, so that it is drawn once and whole and its lines do not jump."""
        self._git_details: CardGitDetails | None = None

    def show_card(self, session: AppSession, card: Card, following: int | None) -> None:
        same = self.card is not None and self.card.memory.key == card.memory.key
        known = details_without_git(card, self.distances) or self.ahead.get(card.memory.key)
        self.card, self._git_details = card, known or (self._git_details if same else None)
        now = session.workspace.now()
        self.show(lambda page: draw_card(page, card, self._git_details, now), keep_place=same)
        self._ask_git(session, None if known else card, following)

    def show_instead(self, drawing: Drawing) -> None:
        self.card = None
        self.workers.cancel_node(self)
        self.show(drawing)

    @work(exclusive=True, description="Ask git about a card")
    async def _ask_git(self, session: AppSession, card: Card | None, following: int | None) -> None:
        await asyncio.sleep(_REST_SECONDS)
        with suppress(CuratorError):  # The watcher reports a repository that has stopped answering.
            if card:
                self._git_details = await session.helper.run(
                    lambda workspace: git_details_for(workspace, card, self.distances)
                )
                self.redraw()
            if following and following not in self.ahead:
                self.ahead = await session.helper.run(partial(self._look_ahead, following))

    def _look_ahead(self, key: int, workspace: Workspace) -> dict[int, CardGitDetails]:
        if not workspace.store.memories.get_many([key]):  # A tracked entry may have left the checkout.
            return {}
        return {key: git_details_for(workspace, card_for(workspace, key), self.distances)}
