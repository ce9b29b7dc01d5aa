"""The card: what a memory says, what speaks against it, and where it came from."""

from collections import Counter
from datetime import datetime

from textual.content import Content

from curator.model.finding import Concern, Finding
from curator.model.memory import GRAVE, LIVING, Evidence, Occurrence, Relation, Role, Status
from curator.review.cards import Card, Related
from curator.review.describe import expiry_text, place_text, reuse_text, revision_text, short_path, step_text
from curator.review.git_details import CardGitDetails
from curator.text.display import count, home_relative, relative_time
from curator.tui import styled_text
from curator.tui.commands import hint_for
from curator.tui.marks import finding_mark, status_mark
from curator.tui.opinion import draw_opinion
from curator.tui.page import Page

LONGEST_TEXT = 4000
"""Characters. The reader shows the rest."""
_MOST_LINES = 6
_MOST_FINDINGS = 20
_DIFFERING = (styled_text.DIFFERS, styled_text.DIFFERS)
_SPEAKERS = {Role.HUMAN: "the person", Role.AGENT: "the agent", Role.TOOL: "tool output"}


def draw_memory_card(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    """Without `git_details`, the card leaves out what only git can tell."""
    if card.findings and len(card.memory.content) > page.width * _MOST_LINES:
        # So long a text would push the reason out of sight.
        mark = finding_mark(card.findings[0])
        reason = styled_text.remark(f"{mark.sign} {card.findings[0].message}", mark.colour)
        page.lines.append(styled_text.cell(reason, page.width))
        page.pin()
    _wording(page, card)
    _edit(page, card)
    page.gap()
    draw_findings(page, card, git_details, now)
    _alike(page, card, git_details, now)
    draw_record(page, card, git_details, now)


def draw_findings(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    for finding in card.findings[:_MOST_FINDINGS]:
        if not (card.rival and finding.concern is Concern.CONTRADICTION):
            draw_finding(
                page, finding, git_details.hunks.get(finding.signature) if git_details else None, now
            )
    draw_opinion(page, card)


def draw_relatives(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    """Draw the other wordings that bear on it: its own before an edit, its opposite and its near-copies."""
    _edit(page, card)
    _alike(page, card, git_details, now)


def _alike(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    if card.rival:
        _rivalry(page, card, card.rival, git_details, now)
    _near_copies(page, card)


def draw_record(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    """Draw where it came from and what has happened to it."""
    _death(page, card, now)
    _chain(page, card)
    _facts(page, card, git_details, now)
    if card.evidence:
        page.heading("Evidence")
        for evidence in (shown := card.evidence[::-1][:_MOST_LINES]):
            if evidence is not shown[0]:
                page.gap()
            _evidence(page, evidence, now)
        _more(page, len(card.evidence))
    if card.history:
        page.heading("History")
        for entry in reversed(card.history[-_MOST_LINES:]):
            page.text(
                styled_text.line(step_text(entry)), Content.styled(f"{entry.at:%Y-%m-%d} ", styled_text.MUTED)
            )
        _more(page, len(card.history))


def draw_finding(page: Page, finding: Finding, hunk: str | None, now: datetime) -> None:
    mark = finding_mark(finding)
    page.text(styled_text.remark(finding.message, mark.colour), Content.styled(f"{mark.sign} ", mark.colour))
    if commit := finding.broken_by:
        page.text(styled_text.line(commit.subject), Content.styled(f"  {commit.short} ", styled_text.WARN))
        path = finding.changed_path if finding.changed_path != finding.ref else None
        page.text(styled_text.facts(commit.author, relative_time(commit.date, now), path), "  ")
    for text in (hunk or "").splitlines():
        if text.startswith("@@"):
            continue
        style = {"-": styled_text.REMOVED, "+": styled_text.ADDED}.get(text[:1], "")
        changed = styled_text.cell(styled_text.literal(text[:400]).without_spans, page.width - 2).stylize(
            style
        )
        page.lines.append(
            "  " + styled_text.stressed(changed, (finding.ref, finding.replacement), "bold underline")
        )


def _wording(page: Page, card: Card) -> None:
    memory = card.memory
    if memory.title:
        page.text(styled_text.line(memory.title, styled_text.MUTED))
    text = styled_text.literal(memory.content[:LONGEST_TEXT], "bold")
    page.text(
        styled_text.stressed(
            text, tuple(finding.ref for finding in card.findings), f"underline {styled_text.BAD}"
        )
    )
    if (unshown := len(memory.content) - LONGEST_TEXT) > 0:
        page.text(hint_for("open_source", f"shows the other {count(unshown, 'character')}"))


def _edit(page: Page, card: Card) -> None:
    if card.previous_text is not None:
        page.gap()
        page.text(Content.styled("~ Edited outside memcurate", styled_text.WARN))
        page.diff(card.previous_text[:LONGEST_TEXT], card.memory.content[:LONGEST_TEXT])


def _rivalry(
    page: Page, card: Card, rival: Related, git_details: CardGitDetails | None, now: datetime
) -> None:
    opposed = rival.relation is Relation.CONTRADICTION
    sign, colour = ("≠ ", styled_text.WARN) if opposed else ("≈ ", styled_text.INFO)
    title = "These two contradict each other" if opposed else "These two say nearly the same"
    is_same_text = card.memory.content == rival.memory.content
    if is_same_text:
        title = "The same text stands twice"
    page.gap()
    page.text(
        styled_text.line(f"{title}: {rival.why}" if rival.why else title, colour),
        Content.styled(sign, colour),
    )
    columns = page.split(2)
    sides = (card.memory, rival.memory)
    texts = styled_text.compared(
        card.memory.content[:LONGEST_TEXT], rival.memory.content[:LONGEST_TEXT], _DIFFERING
    )
    hints = hint_for("keep_this", "keep this"), hint_for("keep_other", "keep the other")
    for column, memory, text, hint in zip(columns, sides, texts, hints, strict=True):
        column.text(hint)
        if not is_same_text:
            column.text(text)
        column.text(styled_text.facts(memory.status, memory.source))
        column.text(styled_text.facts(_ago(memory.created_at, now)))
    page.join(columns)
    if (further := sum(one.concern is Concern.CONTRADICTION for one in card.findings) - 1) > 0:
        page.text(Content.styled(f"≠ It contradicts {further:,} more", styled_text.WARN))
    if git_details and git_details.borne_out:
        right, how = git_details.borne_out
        side = "This one" if right.key == card.memory.key else "The other"
        page.text(
            styled_text.line(f"{side} is borne out: {how}", styled_text.GOOD),
            Content.styled("✓ ", styled_text.GOOD),
        )


def _ago(moment: datetime | None, now: datetime) -> str | None:
    return relative_time(moment, now) if moment else None


def _near_copies(page: Page, card: Card) -> None:
    alike = [one.memory for one in card.related if one.relation is Relation.DUPLICATE]
    if len(card.members) > 1:
        page.gap()
        page.text(Content.styled(f"≈ One verdict covers {len(card.members):,} wordings", styled_text.INFO))
        others = [one for one in (card.memory, *alike) if one.key != card.fullest.key]
        others = [one for one in others if one.key in card.members]
        kept, rest = page.split(2)
        kept.text(hint_for("approve", "keeps the fullest"))
        kept.text(styled_text.literal(card.fullest.content[:LONGEST_TEXT]))
        rest.text(Content.styled("and supersedes", styled_text.MUTED))
        for other in others[:3]:
            rest.text(
                styled_text.compared(card.fullest.content[:400], other.content[:400], _DIFFERING)[1], "· "
            )
        _more(rest, len(card.members) - 1, len(others[:3]))
        page.join([kept, rest])
    if card.memory.status in LIVING and (dead := next((one for one in alike if one.status in GRAVE), None)):
        page.gap()
        page.text(Content.styled(f"† A memory like this one was {dead.status}", styled_text.WARN))
        page.diff(dead.content[:LONGEST_TEXT], card.memory.content[:LONGEST_TEXT])


def _death(page: Page, card: Card, now: datetime) -> None:
    if (death := card.death) is None:
        return
    mark, actor = status_mark(card.memory), death.actor
    at = f" at {actor.revision[:8]}" if actor.revision else ""
    page.gap()
    told = f"{mark.word.capitalize()} {relative_time(death.at, now)} by {actor.name}{at}"
    page.text(styled_text.line(told, mark.colour), Content.styled(f"{mark.sign} ", mark.colour))
    page.text(styled_text.line(death.reason or "no reason given", "italic"), "  ")
    if card.memory.asked_again:
        again = f"↻ Saved, said or used {count(card.memory.asked_again, 'time')} since it died"
        page.text(Content.styled(again, styled_text.WARN))


def _facts(page: Page, card: Card, git_details: CardGitDetails | None, now: datetime) -> None:
    memory = card.memory
    page.gap()
    for number, source in enumerate(_sources(card)):
        page.field("" if number else "Source", styled_text.line(source))
    revision = (
        revision_text(memory, git_details.behind) if git_details else (memory.revision or "unknown")[:8]
    )
    if memory.proposed_by:
        page.field("Learnt by", styled_text.line(memory.proposed_by))
    page.field("Revision", styled_text.line(revision))
    page.field(
        "Owner",
        styled_text.line(memory.owner) if memory.owner else Content.styled("nobody yet", styled_text.MUTED),
    )
    if memory.status in LIVING:
        page.field("Expires", styled_text.dotted(expiry_text(memory, now), reuse_text(memory)))
    standing = memory.status is Status.ACTIVE and ("an authority" if card.is_authority else "only a hint")
    page.field("Type", styled_text.dotted(memory.type, f"{memory.confidence} confidence", standing or None))
    for label, values in ("Paths", memory.paths), ("Review on", memory.review_when), ("Tags", memory.tags):
        if values:
            page.field(label, styled_text.line(", ".join(values)))
    page.field("Project", styled_text.dotted(memory.project, memory.scope, memory.branch))
    page.field("Id", styled_text.line(memory.id, styled_text.MUTED))


def _sources(card: Card) -> list[str]:
    memory = card.memory
    places = Counter(map(_place, card.occurrences))
    lines = [place if copies == 1 else f"{place} ×{copies:,}" for place, copies in places.items()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"and {len(lines) - _MOST_LINES + 1:,} more"]
    return lines or [f"{memory.file}:{memory.line}" if memory.tracked else memory.source or "none given"]


def _place(occurrence: Occurrence) -> str:
    text, location = place_text(occurrence), occurrence.location
    return text.replace(home_relative(location), short_path(location)) if occurrence.line else text


def _chain(page: Page, card: Card) -> None:
    if not card.chain:
        return
    page.heading("Supersessions, oldest first")
    for memory in card.chain:
        here = memory.key == card.memory.key
        lead = Content.styled("▸ " if here else "  ", styled_text.ACCENT) + styled_text.cell(
            status_mark(memory).label, 13
        )
        page.text(styled_text.line(memory.content, "bold" if here else "", 200), lead)
    if len(card.predecessors) > 1:
        page.text(
            Content.styled(f"It replaced {len(card.predecessors):,} memories in all", styled_text.MUTED), "  "
        )


def _evidence(page: Page, evidence: Evidence, now: datetime) -> None:
    if evidence.context:
        page.quote(styled_text.line(f"After: {evidence.context}", styled_text.MUTED))
    page.quote(styled_text.literal(f"“{evidence.quote}”", "italic"))
    page.text(
        styled_text.facts(_SPEAKERS[evidence.role], evidence.client, evidence.model, _ago(evidence.at, now)),
        "  ",
    )
    if evidence.after_tool_output:
        page.text(Content.styled("! repeats untrusted tool output", styled_text.BAD), "  ")


def _more(page: Page, total: int, shown: int = _MOST_LINES) -> None:
    if total > shown:
        page.text(Content.styled(f"and {total - shown:,} more", styled_text.MUTED))
