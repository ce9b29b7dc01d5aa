"""Looking after the store: adding, editing, sweeping, purging and scanning."""

from functools import partial

from curator.ingest import intake
from curator.ingest.scan import scan_named as read_named
from curator.model.entry import Entry
from curator.model.memory import GRAVE, Memory
from curator.review import purge as purging
from curator.review import sweep as sweeping
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from curator.review.lists import ListKind, browse
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import Targets, current_card, judge, quoted, targets_of
from curator.tui.dialogs.details import DetailsDialog, DetailsForm
from curator.tui.dialogs.questions import Confirm, PromptDialog
from curator.tui.dialogs.reader import ReaderDialog
from curator.tui.dialogs.text_editor import TextEditorDialog
from curator.tui.page import Page
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab


async def add(screen: ReviewScreen) -> None:
    workspace = screen.session.workspace
    blank = Memory(id="new", content="", created_at=workspace.now(), **workspace.project.memory_fields)
    answer = await screen.ask(TextEditorDialog("New memory", screen.session, blank))
    if not (answer and answer.text):
        return
    memory = await screen.session.writer.run(partial(intake.add, entry=Entry(key="", content=answer.text)))
    screen.tally.add().outcomes["added"] = 1
    screen.pane.reload()
    await screen.show_tab(Tab.of(memory.status), "", seek=[memory.key])
    if memory.status in GRAVE:
        screen.warn(f"This text was {memory.status} before, and stays so. r restores it.")
    else:
        screen.say(f"Added {quoted(memory.content)}. a approves it.")


async def edit(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    is_several = targets.is_bulk or (targets.group and len(targets.group.members) > 1)
    memory = None if is_several else current_card(screen).memory
    form = DetailsForm(memory, screen.session.workspace.now())
    subject = quoted(memory.content, 140) if memory else f"{targets.name}. A field left empty stays as it is."
    if adjustments := await screen.ask(DetailsDialog(subject, form)):
        _edit(screen, targets, adjustments, "Edited")


async def pin(screen: ReviewScreen) -> None:
    pinned = not current_card(screen).memory.pinned
    _edit(screen, targets_of(screen), Adjustments(pinned=pinned), "Pinned" if pinned else "Unpinned")


async def claim(screen: ReviewScreen) -> None:
    name = screen.session.workspace.project.name
    _edit(screen, targets_of(screen), Adjustments(project="this"), f"Moved to {name}:")
    screen.watcher.wake()


async def sweep(screen: ReviewScreen) -> None:
    writer = screen.session.writer
    if ended := screen.counts.run_out:
        question = (
            f"Lay {count(ended, 'memory')} whose lease ran out in the grave, as expired? No origin changes."
        )
        if not await screen.ask(Confirm("Sweep", question, "sweep")):
            return
        swept = len(await screen.working("Sweeping", writer.run(sweeping.sweep)))
        screen.tally.add().outcomes["expired"] = swept
        screen.say(f"{count(swept, 'memory')} expired.")
        screen.pane.reload()
    keys = await writer.run(lambda workspace: browse(workspace, ListKind.GRAVE, "is:expired").keys)
    if not keys:
        screen.say("No lease has run out, and nothing is expired.", "·")
        return
    question = (
        f"Bury the {count(len(keys), 'expired memory')} too?\n\n"
        "An expired memory stays in the agent's own store. A buried one leaves it on apply."
    )
    if await screen.ask(Confirm("Bury the expired", question, "bury")):
        verdict = partial(verdicts.bury, keys=keys, reason="expired")
        judge(screen, verdict, f"Buried {count(len(keys), 'expired memory')}.")


async def purge(screen: ReviewScreen) -> None:
    memory = current_card(screen).memory
    question = (
        f"Scrub {quoted(memory.content, 200)} from the store, its log and the caches?\n\n"
        "This cannot be undone. Type purge to go on."
    )
    if await screen.ask(PromptDialog("Purge", question, "purge")) != "purge":
        screen.say("Nothing was purged.", "·")
        return
    purged = await screen.working(
        "Purging", screen.session.writer.run(partial(purging.purge, key=memory.key))
    )
    screen.pane.reload()
    screen.say(f"Purged {count(len(purged.memories), 'memory')}.")
    if purged.origins or purged.transcripts or purged.similar or not purged.is_finished:
        await screen.ask(ReaderDialog("Purged here, but still elsewhere", partial(_draw_remains, purged)))


async def scan(screen: ReviewScreen) -> None:
    screen.watcher.wake(scan=True)
    screen.say("Scanning. What is new will appear by itself.", "·")


async def scan_named(screen: ReviewScreen) -> None:
    question = "A memory file, store, export, transcript or folder; or the URL of a memory server:"
    if not (location := await screen.ask(PromptDialog("Scan", question, "scan"))):
        return

    async def read() -> None:
        job = partial(read_named, locations=[location], options={})
        results = await screen.status_bar.waiting_for("Scanning", screen.session.apart(job))
        screen.watcher.wake()
        screen.pane.reload_when_calm()
        if problem := next(filter(None, (result.error or result.notice for result in results)), None):
            screen.warn(problem)
        else:
            screen.say(f"{count(sum(result.new for result in results), 'new memory')} from {location}.")

    screen.in_background(read())


def _edit(screen: ReviewScreen, targets: Targets, adjustments: Adjustments, done: str) -> None:
    verdict = partial(verdicts.edit, keys=targets.keys, adjustments=adjustments)
    judge(screen, verdict, f"{done} {targets.name}.", outcome_name="edited")


def _draw_remains(purged: purging.Purged, page: Page) -> None:
    sections = {
        "Origins, until you apply (w)": [home_relative(origin) for origin in purged.origins],
        "Transcripts, which memcurate never edits": [home_relative(one) for one in purged.transcripts],
        "Memories that quote or reword it": [f"{one.id} {one.content}" for one in purged.similar[:50]],
        "Old pages of the store": []
        if purged.is_finished
        else ["Another program is reading it. Purge again later."],
    }
    for title, lines in sections.items():
        if lines:
            page.heading(title)
        for line in lines:
            page.text(styled_text.line(line), "· ")
