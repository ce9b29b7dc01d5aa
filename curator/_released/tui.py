"""An adapter for the released drawing of a card."""

from datetime import datetime

from curator.review.cards import Card
from curator.review.git_details import CardGitDetails
from curator.tui.card import draw_memory_card
from curator.tui.page import Page


def draw_card(page: Page, card: Card, backdrop: CardGitDetails | None, now: datetime) -> None:
    draw_memory_card(page, card, backdrop, now)
