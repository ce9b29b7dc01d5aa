"""Asking the person's own agent in the background, and accepting the rewrite that it proposes."""

import shutil
from dataclasses import replace
from functools import partial
from threading import Event

from curator.asking.jobs import Request
from curator.asking.running import Estimate, Run, RunReport
from curator.config import AskSettings, user_settings_path
from curator.errors import RefusedError
from curator.inference.choice import HEADLESS_CLIENTS
from curator.model.history import Via
from curator.review import rewrites
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import current_card, judge, targets_of, this_card
from curator.tui.dialogs.questions import Choice, Choose, Confirm, among
from curator.tui.screen import ReviewScreen
from curator.workspace import Workspace


async def verify(screen: ReviewScreen) -> None:
    if await _is_busy(screen):
        return
    state, targets = screen.tab_state, targets_of(screen)
    keys: list[int] | None = targets.keys
    listed = state.memories_of(state.keys)
    if state.query.strip() and not state.selected and set(listed) != set(targets.keys):
        everything = f"All that fit the filter: {count(len(listed), 'memory')}"
        choices = [
            Choice(targets.keys, styled_text.line(targets.name)),
            Choice(listed, styled_text.line(everything)),
        ]
        keys = await screen.ask(Choose("Ask about", among(choices)))
    if keys:
        await _ask(screen, Request("verify", keys=keys))


async def tidy(screen: ReviewScreen) -> None:
    if not await _is_busy(screen):
        await _ask(screen, Request("tidy", all_projects=screen.session.all_projects))


async def learn(screen: ReviewScreen) -> None:
    if not await _is_busy(screen):
        await _ask(screen, Request("learn"))


async def accept_rewrite(screen: ReviewScreen) -> None:
    card = current_card(screen)
    if screen.tab_state.selected:
        raise RefusedError("A rewrite is accepted one card at a time", "Clear the selection first.")
    verdict = partial(rewrites.accept_rewrite, card=card)
    judge(screen, verdict, f"Accepted the rewrite of {this_card(card).name}.", settles=[card.memory.key])


async def _is_busy(screen: ReviewScreen) -> bool:
    """One run goes on at a time, and the key that started it offers to stop it."""
    stop = screen.session.stop_asking
    if stop is None:
        return False
    if await screen.ask(Confirm("Stop asking", "Stop the run? Its answers so far are kept.", "stop")):
        stop.set()
    return True


async def _ask(screen: ReviewScreen, request: Request) -> None:
    settings = await _settings(screen)
    if settings is None:
        return
    preparing = screen.session.apart(partial(_prepare, request=request, settings=settings))
    run, estimate, question = await screen.working("Preparing the jobs", preparing)
    if not estimate.jobs:
        screen.say("No job is open, so nothing was sent.", "·")
    elif await screen.ask(Confirm("Ask your agent", styled_text.literal(question), "send")):
        screen.session.stop_asking = stop = Event()
        screen.update_bars()
        screen.in_background(_send(screen, run, estimate, stop))


async def _settings(screen: ReviewScreen) -> AskSettings | None:
    """If the person's settings name no agent, they choose among the installed ones."""
    settings = screen.session.workspace.settings.ask
    if settings.agent:
        return settings
    choices = [
        Choice(key, styled_text.line(route.client.name))
        for key, route in HEADLESS_CLIENTS.items()
        if shutil.which(route.command)
    ]
    if not choices:
        place = home_relative(str(user_settings_path()))
        raise RefusedError(
            "No agent is installed", f"Install one, or name an endpoint under [ask] in {place}."
        )
    agent = await screen.ask(Choose("Ask which agent?", among(choices)))
    return settings.overridden(agent, None, None, None) if agent else None


def _prepare(workspace: Workspace, request: Request, settings: AskSettings) -> tuple[Run, Estimate, str]:
    run = Run(request, settings)
    estimate = run.estimate(workspace)
    if estimate.jobs or request.keys is None:
        return run, estimate, estimate.description
    run = Run(replace(request, again=True), settings)
    estimate = run.estimate(workspace)
    return run, estimate, f"This has been answered before. Ask again?\n\n{estimate.description}"


async def _send(screen: ReviewScreen, run: Run, estimate: Estimate, stop: Event) -> None:
    session = screen.session

    def show_progress(task: str | None, done: int = 0, total: int | None = None) -> None:
        screen.call_later(screen.status_bar.show_background_work, task, done, total)

    def send(workspace: Workspace) -> RunReport:
        return run.send(replace(workspace, via=Via.AGENT), estimate, show_progress, stop)

    try:
        report = await session.apart(send)
    finally:
        session.stop_asking = None
        show_progress(None)
    screen.watcher.wake()
    refusals = [refusal.reason for receipt in report.receipts for refusal in receipt.refused]
    if report.failure:
        screen.warn(f"{report.failure} {report.summary}")
    elif report.is_over_budget:
        screen.warn(f"The budget is used up. {report.summary}")
    elif refusals:
        screen.warn(f"{report.summary} The first refusal: {refusals[0]}")
    else:
        screen.say(report.summary)
