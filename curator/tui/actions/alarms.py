"""Answering the audit: fixing what it proved, and dismissing what it got wrong."""

from functools import partial

from curator.errors import RefusedError
from curator.model.finding import Finding
from curator.model.memory import Memory
from curator.review import mending
from curator.review.cards import alarms_among
from curator.review.succession import Outcome
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import Targets, current_card, judge_and_list, targets_of
from curator.tui.commands import key_of, with_keys
from curator.tui.dialogs.questions import Choice, Choose, PromptDialog, among
from curator.tui.dialogs.reader import Offer, ReaderDialog
from curator.tui.page import Page
from curator.tui.screen import ReviewScreen
from curator.workspace import Workspace

_Alarms = list[tuple[Memory, Finding]]


async def fix(screen: ReviewScreen) -> None:
    """A fix can be undone, and a file changes only on apply, also a tracked one."""
    targets = targets_of(screen)
    commit_id = targets.group.commit.id if targets.group and targets.group.commit else None
    find = partial(mending.probable_moves, keys=targets.keys, commit_id=commit_id)
    answer: str | None = None
    if moves := await screen.working("Looking for moves", screen.session.writer.run(find)):
        offers = [Offer("enter", "fix these too"), Offer(key_of("fix"), "fix only what git proves")]
        title = f"{count(len(moves), 'path')} probably moved, but git cannot prove it"
        answer = await screen.ask(ReaderDialog(title, partial(_draw_moves, moves), offers, "cancel"))
        if answer is None:
            return

    def verdict(workspace: Workspace) -> Outcome:
        outcome = mending.fix(workspace, targets.keys, commit_id, probable=answer == "enter")
        if not (outcome.changed or outcome.summaries or outcome.refused):
            raise RefusedError(
                "git recorded no replacement here", with_keys("Press {supersede} to reword it.")
            )
        return outcome

    def news(outcome: Outcome) -> str:
        return f"Fixed {mending.extent_of(outcome)}. That approves nothing."

    await judge_and_list(screen, verdict, news, "fixed")


async def dismiss(screen: ReviewScreen) -> None:
    alarms = await _which(screen, _alarms_of(screen, targets_of(screen)))
    if not alarms:
        return
    more = f" (and {len(alarms) - 1:,} more)" if len(alarms) > 1 else ""
    question = (
        styled_text.line(alarms[0][1].message + more, styled_text.WARN) + "\n\nWhy is this a false alarm?"
    )
    reason = await screen.ask(
        PromptDialog("Dismiss", question, "dismiss", required="A dismissal needs a reason.")
    )
    if not reason:
        return
    session, state = screen.session, screen.tab_state
    write = partial(session.dismissals.add_all, alarms=alarms, reason=reason)
    paths = await screen.working("Dismissing", session.writer.run(write))
    screen.say(f"Dismissed, in {' and '.join(home_relative(str(path)) for path in paths)}.")
    state.keep_apart()
    screen.pane.reload()
    screen.watcher.wake()


def _draw_moves(moves: list[Finding], page: Page) -> None:
    for old, new in dict.fromkeys((finding.ref, finding.fix) for finding in moves):
        page.text(styled_text.line(f"{old} →", styled_text.MUTED) + " " + styled_text.line(new or ""))


def _alarms_of(screen: ReviewScreen, targets: Targets) -> _Alarms:
    """A selection is not dismissed as a whole, since its alarms have nothing in common."""
    group = targets.group or screen.group
    if group is None:
        card = current_card(screen)
        return [(card.memory, finding) for finding in card.alarms]
    findings = group.findings_by_member
    memories = screen.session.workspace.store.memories.get_many(screen.tab_state.memories_of([group.key]))
    return [(one, finding) for one in memories for finding in alarms_among(findings.get(one.key, ()))]


async def _which(screen: ReviewScreen, alarms: _Alarms) -> _Alarms | None:
    by_message: dict[str, _Alarms] = {}
    for alarm in alarms:
        by_message.setdefault(alarm[1].message, []).append(alarm)
    if len(by_message) <= 1:
        return alarms
    choices = [Choice(same, styled_text.line(message)) for message, same in by_message.items()]
    choices.append(Choice(alarms, styled_text.line(f"All {count(len(alarms), 'alarm')}", "bold")))
    return await screen.ask(Choose("Which alarm is false?", among(choices)))
