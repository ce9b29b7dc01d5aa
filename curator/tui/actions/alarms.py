"""Answering the audit: fixing what it proved, and dismissing what it got wrong."""

from functools import partial

from curator.errors import RefusedError
from curator.model.finding import Finding
from curator.review.fix import fixed_text
from curator.text.display import home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import current_card
from curator.tui.actions.verdicts import reword_one
from curator.tui.commands import with_keys
from curator.tui.dialogs.questions import Choice, Choose, PromptDialog, among
from curator.tui.screen import ReviewScreen


async def fix(screen: ReviewScreen) -> None:
    """A supersession, also in a tracked file: it can be undone, and the file changes only on apply."""
    card = current_card(screen)
    text = fixed_text(card.memory.content, card.findings)
    if text == card.memory.content:
        raise RefusedError(
            "The stale name could not be told from the words around it",
            with_keys("Press {supersede} to reword it."),
        )
    reason = "; ".join(f"{one.ref} is now {one.fix}" for one in card.findings if one.fix)
    reword_one(screen, card, card.memory, text, reason)


async def dismiss(screen: ReviewScreen) -> None:
    card = current_card(screen)
    finding = await _which(screen, card.alarms)
    if finding is None:
        return
    question = styled_text.line(finding.message, styled_text.WARN) + "\n\nWhy is this a false alarm?"
    reason = await screen.ask(
        PromptDialog("Dismiss", question, "dismiss", required="A dismissal needs a reason.")
    )
    if not reason:
        return
    session = screen.session
    write = partial(session.dismissals.add, memory=card.memory, finding=finding, reason=reason)
    path = await screen.working("Dismissing", session.writer.run(write))
    screen.say(f"Dismissed, in {home_relative(str(path))}.")
    screen.pane.reload()
    screen.watcher.wake()


async def _which(screen: ReviewScreen, alarms: list[Finding]) -> Finding | None:
    if len(alarms) == 1:
        return alarms[0]
    choices = [Choice(finding, styled_text.line(finding.message)) for finding in alarms]
    return await screen.ask(Choose("Which alarm is false?", among(choices)))
