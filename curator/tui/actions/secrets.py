"""Saying whether a masked value is a secret."""

from functools import partial

from curator.review import secrets
from curator.review.secrets import MaskedValue
from curator.tui import styled_text
from curator.tui.actions.judging import current_card
from curator.tui.dialogs.questions import Choice, Choose, among
from curator.tui.screen import ReviewScreen


async def secret(screen: ReviewScreen) -> None:
    memory, session = current_card(screen).memory, screen.session
    reading = session.helper.run(partial(secrets.masked_values, memory=memory))
    value = await _which(screen, await screen.working("Reading its origin", reading))
    if value is None:
        return
    choices = [
        Choice(False, styled_text.line("No: show it, and give it to agents")),
        Choice(True, styled_text.line(f"Yes: apply masks it in {value.place}, for good")),
    ]
    is_secret = await screen.ask(Choose(f"Is this a secret? {value.excerpt}", among(choices)))
    if is_secret is None:
        return
    write = partial(secrets.answer, key=memory.key, value=value, is_secret=is_secret)
    await screen.working("Saving the answer", session.writer.run(write))
    screen.tally.add(0)  # An undo takes back the last thing in the tally, which is this answer now.
    screen.say("It is a secret. The next apply masks it." if is_secret else "It is no secret.")
    screen.pane.reload()
    screen.watcher.wake()


async def _which(screen: ReviewScreen, values: list[MaskedValue]) -> MaskedValue | None:
    if len(values) == 1:
        return values[0]
    choices = [Choice(one, styled_text.line(f"{one.excerpt} ({one.standing})")) for one in values]
    return await screen.ask(Choose("Which value?", among(choices)))
