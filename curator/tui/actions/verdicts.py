"""Approve, supersede, bury, restore and undo."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from curator.clients.file_kinds import is_document
from curator.model.memory import Confidence, Memory, Relation, Status
from curator.review import undo as undoing
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.approval import approve_card, approve_cards, approve_document
from curator.review.cards import Card, fullest_of, likely_reason_for
from curator.review.group_words import likely_reason_of
from curator.review.groups import has_vanished
from curator.review.lists import ListKind, browse
from curator.review.succession import Outcome
from curator.review.summaries import correctable_summaries
from curator.sources.files.topics import SummaryPart
from curator.text.display import count, relative_time
from curator.tui import styled_text
from curator.tui.actions.judging import (
    Targets,
    current_card,
    judge,
    judge_and_list,
    left_out,
    quoted,
    targets_of,
    this_card,
)
from curator.tui.commands import key_of, with_keys
from curator.tui.dialogs.questions import Choice, Choose, Confirm, PromptDialog
from curator.tui.marks import status_mark
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab
from curator.workspace import Workspace

_MOST_CHOICES = 50
_MOST_MERGED = 200
"""Nobody would edit more texts than this into one, so a larger merge starts from the fullest."""


async def approve(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    if not targets.is_bulk:
        if targets.group and len(targets.group.members) > 1:
            _approve_document(screen, targets)
        else:
            _approve_card(screen, current_card(screen), None)
        return
    question = (
        f"Approve {targets.name}{_filter_of(screen)}?\n\nOf near-copies the fullest is kept. Risky memories, "
        "and those about access, migrations, contracts or destructive commands, are left for a look of their own. "
        "A proven conflict stays in the queue."
    )
    state = screen.tab_state
    # The memories of a group are no near-copies of each other.
    clusters = [state.memories_of([row]) for row in targets.cards if row not in state.groups]
    clusters += [[key] for key in state.memories_of(row for row in targets.cards if row in state.groups)]
    if await screen.ask(Confirm("Approve", question, "approve")):
        judge(
            screen,
            partial(approve_cards, clusters=clusters),
            _bulk_approval_news,
            settles=_settled(screen, targets),
        )


async def adjust(screen: ReviewScreen) -> None:
    from curator.tui.dialogs.details import (
        DetailsForm,  # Imported late, here and below: the text editor is large.
    )
    from curator.tui.dialogs.text_editor import TextEditorDialog

    card = current_card(screen)
    form = DetailsForm(card.fullest, screen.session.workspace.now(), ("type", "owner", "expires"))
    answer = await screen.ask(TextEditorDialog("Approve with changes", screen.session, card.fullest, form))
    if answer and answer.text == card.fullest.content:
        _approve_card(screen, card, answer.adjustments)
    elif answer and answer.text:
        reword_one(screen, card, card.fullest, answer.text, "reworded on approval", answer.adjustments)


async def supersede(screen: ReviewScreen) -> None:
    from curator.tui.dialogs.text_editor import TextEditorDialog

    targets, workspace = targets_of(screen), screen.session.workspace
    old, parts = _start_of_rewording(screen, targets)
    in_one_file = len({part.file for part in parts}) == 1 and len(parts) == len(targets.keys)
    lines = correctable_summaries(workspace, parts[0]) if in_one_file else []
    title = f"Supersede {targets.name}" if targets.is_bulk or targets.group else "Supersede"
    answer = await screen.ask(TextEditorDialog(title, screen.session, old, offers_pick=True, summaries=lines))
    if answer and answer.text:
        card = screen.card
        reason = card.likely_reason if card and card.findings and len(parts) == 1 else None
        if in_one_file and is_document(parts[0].file or "") and not parts[0].tracked:
            _correct(
                screen, targets, None if answer.text == old.content else answer.text, answer.summaries, reason
            )
        else:
            reword(screen, targets, answer.text, reason)
    elif answer:
        search = partial(_living_memories, screen, set(targets.keys))
        if successor := await screen.ask(Choose(f"Supersede {targets.name} by", search, "supersede")):
            _keep(screen, successor, targets.keys, [*targets.cards, successor.key], None)


async def keep_this(screen: ReviewScreen) -> None:
    card = current_card(screen)
    _settle_pair(screen, card, card.fullest)


async def keep_other(screen: ReviewScreen) -> None:
    card = current_card(screen)
    _settle_pair(screen, card, card.rival.memory if card.rival else card.memory)


async def bury(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    if targets.is_bulk:
        await bury_because(screen)
    else:
        await _bury(screen, targets, _likely_reason(screen, targets))


async def bury_because(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    question = f"Bury {targets.name}{_filter_of(screen) if targets.is_bulk else ''}? The reason:"
    reason = await screen.ask(PromptDialog("Bury", question, "bury", _likely_reason(screen, targets)))
    if reason is not None:
        await _bury(screen, targets, reason)


async def restore(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    question = f"Restore {targets.name}{_filter_of(screen)}?"
    if targets.is_bulk and not await screen.ask(Confirm("Restore", question, "restore")):
        return

    def news(outcome: Outcome) -> str:
        first = outcome.changed[0] if outcome.changed else None
        if first is None or targets.is_bulk:
            return f"Restored {count(len(outcome.changed), 'memory')}."
        if first.put_back:
            return f"Restored {targets.name}. {key_of('apply')} puts it back in its origin."
        return f"Restored {targets.name} to the {'memories' if first.status is Status.ACTIVE else 'queue'}."

    keys = targets.keys
    if targets.group:
        findings = targets.group.findings_by_member
        keys = [key for key in keys if has_vanished(findings.get(key, ()))]
    verdict = partial(verdicts.restore, keys=keys)
    judge(screen, verdict, news, settles=targets.cards, outcome_name="restored")


async def undo(screen: ReviewScreen) -> None:
    session, cursor = screen.session, screen.tab_state.current

    def take_back(workspace: Workspace) -> Memory | undoing.Undone:
        return session.dismissals.take_back(workspace) or undoing.undo(workspace)

    undone = await screen.working("Undoing", session.writer.run(take_back))
    if isinstance(undone, Memory):
        changed = [undone]
        screen.say(f"Undid the dismissal: {quoted(undone.content)}")
    else:
        changed = _tell_undone(screen, undone)
    has_moved_on = screen.tab_state.current != cursor
    screen.pane.reload(seek=[] if has_moved_on else [memory.key for memory in changed[:_MOST_CHOICES]])
    screen.watcher.wake()


def _tell_undone(screen: ReviewScreen, undone: undoing.Undone) -> list[Memory]:
    """Returns the memories that are back."""
    screen.tally.take_back()
    changed = [memory for memory in reversed(undone.outcome.changed) if not memory.withdrawn]
    what = quoted(changed[0].content) if len(changed) == 1 else count(len(undone.outcome.changed), "memory")
    if undone.outcome.refused:
        screen.warn(f"Undid {undone.action}: {what} {left_out(undone.outcome)}")
    else:
        screen.say(f"Undid {undone.action}: {what}")
    return changed


def reword_one(
    screen: ReviewScreen,
    card: Card,
    memory: Memory,
    text: str,
    reason: str,
    adjustments: Adjustments | None = None,
) -> None:
    """Reword one memory of a card. Its near-copies leave the queue with it, and stay in their origins."""
    targets = Targets([card.memory.key], [memory.key], quoted(memory.content))
    reword(screen, targets, text, reason, adjustments, [key for key in card.members if key != memory.key])


def reword(
    screen: ReviewScreen,
    targets: Targets,
    text: str,
    reason: str | None,
    adjustments: Adjustments | None = None,
    copies: Sequence[int] = (),
) -> None:
    verdict = partial(
        verdicts.supersede,
        keys=targets.keys,
        text=text,
        reason=reason,
        adjustments=adjustments,
        copies=copies,
    )

    def news(outcome: Outcome) -> str:
        return (
            f"Superseded by {quoted(outcome.successor.content if outcome.successor else '', 100)}, approved."
        )

    judge(screen, verdict, news, settles=targets.cards)


def _approve_card(screen: ReviewScreen, card: Card, adjustments: Adjustments | None) -> None:
    kept, now = card.fullest, screen.session.workspace.now()
    copies = len(card.members) - 1
    stays = card.error if screen.tab is Tab.QUEUE else None

    def news(outcome: Outcome) -> str:
        approved = outcome.changed[0] if outcome.changed else kept
        if stays:
            ways = "masked (w)" if stays.rule == "secret" else "fixed, dismissed"
            return f"Approved, but it stays in the queue until {ways}, superseded or buried."
        facts = [f"Approved {quoted(kept.content)}"]
        if copies:
            facts.append(f"the fullest wording, over {count(copies, 'near-copy')} left in place")
        if kept.confidence is Confidence.LOW:
            facts.append("of low confidence")
        if approved.expires_at and not approved.pinned:
            facts.append(f"due again {relative_time(approved.expires_at, now)}")
        return ", ".join(facts) + "."

    verdict = partial(approve_card, card=card, adjustments=adjustments)
    if stays and not screen.group:
        screen.tab_state.move_to(screen.tab_state.cursor + 1)
    judge(screen, verdict, news, settles=() if stays else _settled(screen, this_card(card)))


def _bulk_approval_news(outcome: Outcome) -> str:
    statuses = Counter(memory.status for memory in outcome.changed)
    copies = statuses[Status.SUPERSEDED]
    superseded = f", superseding {count(copies, 'near-copy')}" if copies else ""
    return f"Approved {count(statuses[Status.ACTIVE], 'memory')}{superseded}."


def _settled(screen: ReviewScreen, targets: Targets) -> list[int]:
    """An approval takes a card out of the queue, but not out of the active memories."""
    return targets.cards if screen.tab is Tab.QUEUE else []


def _likely_reason(screen: ReviewScreen, targets: Targets) -> str:
    if targets.group and len(targets.group.members) > 1:
        return likely_reason_of(targets.group)
    if targets.is_bulk:
        groups = screen.tab_state.groups
        leads = [groups[row].lead if row in groups else row for row in targets.cards]
        return likely_reason_for(screen.session.workspace, leads)
    return current_card(screen).likely_reason


async def _bury(screen: ReviewScreen, targets: Targets, reason: str) -> None:
    from curator.tui.actions.documents import way_to_bury

    targets = replace(targets, keys=targets.keys + screen.tab_state.rest_of(targets.cards))
    burial = await way_to_bury(screen, targets)
    if burial is None:
        return

    def news(outcome: Outcome) -> str:
        what = count(len(outcome.changed), "memory") if targets.is_bulk else targets.name
        unlinked = f" Unlinked it in {count(len(outcome.mended), 'memory')}." if outcome.mended else ""
        return (f"Buried {what}: {reason}." if reason else f"Buried {what}.") + unlinked

    verdict = partial(burial, keys=targets.keys, reason=reason or None)
    judge(screen, verdict, news, settles=() if screen.tab is Tab.GRAVE else targets.cards)


def _approve_document(screen: ReviewScreen, targets: Targets) -> None:
    card = screen.pane.card_view.group_card
    if card and card.document and card.group.key == targets.cards[0]:
        seen = [part for part in card.document.parts if part.key in targets.keys]
    else:  # The cursor is on a part that the person has spared.
        seen = screen.session.workspace.store.memories.get_many(targets.keys)

    findings = targets.group.findings if targets.group else []

    def news(outcome: Outcome) -> str:
        told = f"Approved {targets.name}."
        if left := len(seen) - len(outcome.changed) - len(outcome.refused):
            approved = count(len(outcome.changed), "part")
            told = f"Approved {approved}. The row keeps the {left:,} false or contradicted."
        keys = {memory.key for memory in outcome.changed}
        if stale := {key for key, finding in findings if key in keys and finding.is_proven_conflict}:
            ways = with_keys("fixed ({fix}), dismissed ({dismiss}), superseded or buried")
            told += f" A stale reference keeps {len(stale):,} of the approved here until {ways}."
        return told

    judge(screen, partial(approve_document, seen=seen), news, settles=targets.cards)


def _start_of_rewording(screen: ReviewScreen, targets: Targets) -> tuple[Memory, list[Memory]]:
    """Return the text that the editor opens with, and the memories that it was made from."""
    workspace, state = screen.session.workspace, screen.tab_state
    parts: list[Memory] = []
    for row in targets.cards[: _MOST_MERGED + 1]:
        keys = state.memories_of([row])
        if row in state.groups:
            parts += workspace.store.memories.get_many(keys[: _MOST_MERGED + 1])
        else:
            parts.append(fullest_of(workspace, keys))
    if not parts or len(parts) > _MOST_MERGED:
        parts = [fullest_of(workspace, targets.keys)]
    return replace(parts[0], content=verdicts.merged_text(parts)), parts


def _correct(
    screen: ReviewScreen,
    targets: Targets,
    text: str | None,
    summaries: Mapping[SummaryPart, str],
    reason: str | None,
) -> None:
    def news(outcome: Outcome) -> str:
        done = (
            [f"Superseded by {quoted(outcome.successor.content, 100)}, approved."]
            if outcome.successor
            else []
        )
        if outcome.summaries:
            done.append(f"Reworded {count(outcome.summaries, 'summary')}.")
        return " ".join(done)

    verdict = partial(verdicts.correct, keys=targets.keys, text=text, new_summaries=summaries, reason=reason)
    screen.hold_keys(judge_and_list(screen, verdict, news, None))


def _settle_pair(screen: ReviewScreen, card: Card, kept: Memory) -> None:
    if rival := card.rival:
        reason = "contradicted" if rival.relation is Relation.CONTRADICTION else "duplicate"
        cards = [card.memory.key, rival.memory.key]
        _keep(screen, kept, [*card.members, rival.memory.key], cards, reason)


def _keep(screen: ReviewScreen, kept: Memory, keys: list[int], cards: list[int], reason: str | None) -> None:
    if screen.tab is not Tab.QUEUE:
        cards = [key for key in cards if key != kept.key]
    verdict = partial(verdicts.supersede_by, keys=keys, successor_key=kept.key, reason=reason)

    def news(outcome: Outcome) -> str:
        return f"Kept {quoted(kept.content)}, which supersedes {count(len(outcome.changed), 'memory')}."

    judge(screen, verdict, news, settles=cards)


async def _living_memories(screen: ReviewScreen, but: set[int], typed: str) -> list[Choice[Memory]]:
    def find(workspace: Workspace) -> list[Memory]:
        query = f"is:living {typed}"
        keys = [key for key in browse(workspace, ListKind.ALL, query).keys if key not in but]
        return workspace.store.memories.get_many(keys[:_MOST_CHOICES])

    found = await screen.session.helper.run(find)
    return [
        Choice(one, styled_text.cell(status_mark(one).label, 10) + styled_text.line(one.content))
        for one in found
    ]


def _filter_of(screen: ReviewScreen) -> str:
    state = screen.tab_state
    return (
        f" that {'only resemble' if state.fuzzy else 'fit'} `{state.query.strip()}`"
        if state.query.strip()
        else ""
    )
