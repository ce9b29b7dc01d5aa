"""The card of a document, of alike documents or of a cause."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from pathlib import PurePath

from textual.content import Content

from curator.model.finding import Commit
from curator.review.cards import has_fix, probable_fix
from curator.review.describe import short_path
from curator.review.git_details import CardGitDetails
from curator.review.group_cards import DocumentCard, DocumentDetails, GroupCard
from curator.review.group_words import links_text, reasons_of, tally_of
from curator.review.groups import Group, has_vanished
from curator.text.display import count, relative_time
from curator.tui import styled_text
from curator.tui.card import draw_findings, draw_record, draw_relatives
from curator.tui.commands import hint_for
from curator.tui.marks import NEW, VANISHED, finding_mark
from curator.tui.page import Page
from curator.tui.prose import draw_parts

_MOST_PINNED = 3
_MOST_CHARACTERS = 12_000
_MOST_REFERENCES = 100


def draw_group(
    page: Page,
    card: GroupCard,
    details: Mapping[int, DocumentDetails],
    git_details: CardGitDetails | None,
    now: datetime,
) -> None:
    """The card leaves out what is not yet in `details`, which are given by the document's key."""
    group, document = card.group, card.document
    reasons = _reasons(card)
    for reason in reasons[:_MOST_PINNED]:
        page.lines.append(styled_text.cell(reason, page.width))
    page.pin()
    for reason in reasons[_MOST_PINNED:]:
        page.text(reason)
    if group.commit:
        _cause(page, group, group.commit, now)
    elif document is None:
        _alike(page, card, details, now)
    else:
        _facts(page, document, details.get(group.key), now)
        if not document.parts:  # Only its index line is left.
            return
        if card.only_part:
            draw_relatives(page, card.only_part, git_details, now)
        _text(page, document)
        if card.only_part:
            page.gap()
            draw_findings(page, card.only_part, git_details, now)
            draw_record(page, card.only_part, git_details, now)


def _reasons(card: GroupCard) -> list[Content]:
    document, lines = card.document, []
    if document and document.is_deleted:
        can_return = has_vanished(finding for _, finding in card.group.findings)
        hints = hint_for("bury", "agrees"), hint_for("restore", "puts it back") if can_return else None
        return [styled_text.dotted(Content.styled("∅ The file was deleted outside", VANISHED.colour), *hints)]
    for finding, text in reasons_of(card.group):
        mark = finding_mark(finding)
        lines.append(styled_text.remark(f"{mark.sign} {text}", mark.colour))
    if not lines:
        lines.append(Content.styled(f"{NEW.sign} Not reviewed yet. Nothing is known against it", NEW.colour))
    if document:
        lines += [styled_text.remark(f"· {remark}", styled_text.WARN) for remark in document.remarks]
    return lines


def _facts(page: Page, document: DocumentCard, details: DocumentDetails | None, now: datetime) -> None:
    stale = details.stale_summaries if details else []
    for summary in document.summaries:
        text = styled_text.literal(summary.text)
        references = [finding.ref for finding in stale]
        page.field(summary.label, styled_text.stressed(text, references, f"underline {styled_text.BAD}"))
    for message in dict.fromkeys(finding.message for finding in stale):
        page.field("", styled_text.remark(message, styled_text.WARN))
    if not document.is_deleted:
        page.field("Written", details.written(now) if details else "…")
        page.field("Costs", document.cost)
        page.field("Links in", styled_text.line(links_text(details.links_in) or "none") if details else "…")
    if details and details.dangling:
        written = ", ".join(dict.fromkeys(link.written for link in details.dangling))
        page.field("Dangling", styled_text.dotted(written, hint_for("fix", "makes plain words of them")))
    page.field("Burial", styled_text.line(f"removes {document.burial}"))


def _text(page: Page, document: DocumentCard) -> None:
    page.heading(short_path(document.group.name))
    # The next verdict is for these parts only, so no others may push them out of sight.
    judged = {*document.group.members, *document.group.rest}
    parts = [part for part in document.parts if part.key in judged]
    lengths_before = accumulate((len(part.content) for part in parts), initial=0)
    shown = [part for part, length in zip(parts, lengths_before, strict=False) if length < _MOST_CHARACTERS]
    draw_parts(page, shown, document.topic.blocks, document.group.findings_by_member)
    if len(shown) < len(document.parts):
        page.gap()
        page.text(hint_for("edit_file", f"shows the other {count(len(document.parts) - len(shown), 'part')}"))


def _alike(page: Page, card: GroupCard, details: Mapping[int, DocumentDetails], now: datetime) -> None:
    group = card.group
    page.field("Files", styled_text.line(short_path(group.name)))
    page.field(
        "Covers",
        f"{count(len(group.members) + len(group.rest), 'part')} of {count(len(group.children), 'document')}",
    )
    for document in card.documents:
        findings, known = document.group.findings, details.get(document.group.key)
        mark = finding_mark(findings[0][1]) if findings else NEW
        name = styled_text.line(PurePath(document.group.name).name, "bold")
        age = relative_time(known.date, now) if known and known.date else None
        facts = styled_text.facts(tally_of(document.group), count(document.tokens, "token"), age)
        page.gap()
        page.text(name + "  " + facts, Content.styled(f"{mark.sign} ", mark.colour))
        page.text(styled_text.line(document.gist, limit=240), "  ")
        stale = dict.fromkeys(finding.message for finding in known.stale_summaries) if known else {}
        for remark in *document.remarks, *stale:
            page.text(styled_text.remark(remark, styled_text.WARN), "  ")
    if unshown := len(group.children) - len(card.documents):
        page.gap()
        page.text(hint_for("open_source", f"lists the other {count(unshown, 'document')} too"))


def _cause(page: Page, group: Group, commit: Commit, now: datetime) -> None:
    findings = [finding for _, finding in group.findings]
    page.text(styled_text.line(commit.subject, "bold"), Content.styled(f"{commit.short} ", styled_text.WARN))
    files = count(len({finding.file for finding in findings}), "file")
    page.text(styled_text.facts(commit.author, relative_time(commit.date, now)))
    page.gap()
    if fixes := sum(map(has_fix, findings)):
        page.text(hint_for("fix", f"fixes {count(fixes, 'reference')}, and approves nothing"))
    page.text(hint_for("bury", f"buries the {count(len(group.members), 'part')} that cite them, in {files}"))
    _references(page, "Not fixable", [one.message for one in findings if not has_fix(one)])
    _references(page, "Probably", [f"{one.ref} → {fix}" for one in findings if (fix := probable_fix(one))])
    _references(page, "Fixable", [f"{one.ref} → {one.fix}" for one in findings if one.fix])


def _references(page: Page, title: str, lines: Sequence[str]) -> None:
    times = Counter(lines)
    if times:
        page.heading(title)
    for line, number in times.most_common(_MOST_REFERENCES):
        page.text(styled_text.remark(line), Content.styled(f"{number:>3}× ", styled_text.MUTED))
    if len(times) > _MOST_REFERENCES:
        page.text(Content.styled(f"and {len(times) - _MOST_REFERENCES:,} more", styled_text.MUTED))
