"""The pane that shows the card under the cursor, or why there is none."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual import work

from curator.errors import CuratorError
from curator.review.cards import Card, card_for
from curator.review.git_details import CardGitDetails, Distances, details_without_git, git_details_for
from curator.review.groups import Group
from curator.tui.card import draw_memory_card
from curator.tui.page import Drawing
from curator.tui.session import AppSession
from curator.tui.widgets.lines import PageView
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.review.group_cards import DocumentDetails, GroupCard

_REST_SECONDS = 0.08
"""git is asked only about a card on which the cursor has come to rest."""


class CardView(PageView):
    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        """A document of one part has a card of each kind."""
        self.group_card: GroupCard | None = None
        self.distances: Distances = {}
        self.ahead: dict[int, CardGitDetails] = {}
        """The next card's git details, by key, so that it is drawn once and whole and its lines do not jump."""
        self._git_details: CardGitDetails | None = None
        self._document_details: dict[int, DocumentDetails] = {}
        self._details_for: int | None = None

    def forget(self) -> None:
        """Call this once the store has changed."""
        self.ahead, self._details_for = {}, None

    def show_group(self, session: AppSession, group: Group, groups: Mapping[int, Group]) -> None:
        # Imported late: a store of separate records has no documents.
        from curator.review.group_cards import group_card
        from curator.tui.group_card import draw_group

        same = self.group_card is not None and self.group_card.group.key == group.key
        workspace, now = session.workspace, session.workspace.now()
        self.group_card = shown = group_card(workspace, group, groups)
        self.card = shown.only_part
        if not same:
            self._document_details, self._git_details, self._details_for = {}, None, None
        self.show(
            lambda page: draw_group(page, shown, self._document_details, self._git_details, now),
            keep_place=same,
        )
        if self._details_for != group.key:
            self._ask_about_group(session, shown)

    def show_card(
        self, session: AppSession, card: Card, following: int | None, asks_git: bool = True
    ) -> None:
        same = not self.group_card and self.card is not None and self.card.memory.key == card.memory.key
        self.group_card = None
        known = details_without_git(card, self.distances) or self.ahead.get(card.memory.key)
        self.card, self._git_details = card, known or (self._git_details if same else None)
        now = session.workspace.now()
        self.show(lambda page: draw_memory_card(page, card, self._git_details, now), keep_place=same)
        self._ask_git(session, card if asks_git and not known else None, following)

    def show_instead(self, drawing: Drawing) -> None:
        self.card = self.group_card = None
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

    @work(exclusive=True, description="Ask git and the audit about a group")
    async def _ask_about_group(self, session: AppSession, shown: "GroupCard") -> None:
        from curator.review.group_cards import details_of

        await asyncio.sleep(_REST_SECONDS)
        with suppress(CuratorError):
            if card := shown.only_part:
                self._git_details = await session.helper.run(
                    lambda workspace: git_details_for(workspace, card, self.distances)
                )
            self._document_details = await session.helper.run(partial(details_of, documents=shown.documents))
            self._details_for = shown.group.key
            self.redraw()

    def _look_ahead(self, key: int, workspace: Workspace) -> dict[int, CardGitDetails]:
        if not workspace.store.memories.get_many([key]):  # A tracked entry may have left the checkout.
            return {}
        return {key: git_details_for(workspace, card_for(workspace, key), self.distances)}
