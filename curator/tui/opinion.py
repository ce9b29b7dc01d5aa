"""The part of a card that shows what an agent said: its verdict, the code that it quotes, and its rewrite."""

from textwrap import dedent

from textual.content import Content

from curator.findings.opinions.citation_text import describe_citation
from curator.model.finding import AgentRule
from curator.model.opinion import Assessment, Citation, CitedQuote, Opinion
from curator.review.cards import Card
from curator.tui import styled_text
from curator.tui.commands import hint_for
from curator.tui.page import Page

_VERDICTS = {
    Assessment.HOLDS: ("✓ It holds", styled_text.GOOD),
    Assessment.FALSE: ("✗ It is false", styled_text.BAD),
    Assessment.UNCLEAR: ("? It is unclear", styled_text.MUTED),
    Assessment.NOT_ABOUT_CODE: ("· It is not about the code", styled_text.MUTED),
}
_OUTDATED = ("◷ It held then", styled_text.ACCENT)
_MOST_QUOTED_LINES = 6


def draw_opinion(page: Page, card: Card) -> None:
    if card.opinion:
        is_outdated = any(finding.rule == AgentRule.EVIDENCE_CHANGED for finding in card.findings)
        _verdict(page, card.opinion, is_outdated=is_outdated)
    if (proposal := card.proposal) and proposal.rewrite:
        is_same_answer = card.opinion and card.opinion.byline == proposal.said_by
        page.heading("Rewrite" if is_same_answer else f"Rewrite by {proposal.said_by}")
        page.diff(card.memory.content, proposal.rewrite)  # It is never cut, since one key accepts all of it.
        page.text(hint_for("accept_rewrite", "accepts it"))


def _verdict(page: Page, opinion: Opinion, *, is_outdated: bool) -> None:
    words, colour = _OUTDATED if is_outdated else _VERDICTS[opinion.assessment]
    page.gap()
    page.text(Content.styled(words, colour) + styled_text.line(f", says {opinion.byline}", styled_text.MUTED))
    if opinion.reason and opinion.assessment is not Assessment.FALSE:  # A dispute's warning gives its reason.
        page.text(styled_text.remark(opinion.reason), "  ")
    for citation in opinion.citations:
        _citation(page, citation)


def _citation(page: Page, citation: Citation) -> None:
    if not isinstance(citation, CitedQuote):
        page.text(styled_text.remark(describe_citation(citation), styled_text.MUTED), "  ")
        return
    page.text(styled_text.line(f"{citation.path}:{citation.line}", styled_text.MUTED), "  ")
    first, _, rest = citation.quote.partition("\n")
    for line in [first, *dedent(rest).splitlines()][:_MOST_QUOTED_LINES]:
        page.text(styled_text.literal(line), Content.styled("  │ ", styled_text.FAINT), repeat=True)
