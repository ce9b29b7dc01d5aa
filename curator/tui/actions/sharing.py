"""Memory that leaves the store: shared files, exports, and trust in a repository's shared files."""

import os
from functools import partial

from textual.content import Content

from curator.config import SHARED_MEMORIES
from curator.exports import formats
from curator.sharing import share as sharing
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.actions.judging import targets_of
from curator.tui.dialogs.questions import Choice, Choose, Confirm, PromptDialog, among
from curator.tui.screen import ReviewScreen

_FORMATS = {
    "memory-md": ("One Markdown file", "memcurate-memory.md"),
    "agents-md": ("A managed block in AGENTS.md", None),
    "skills": ("Procedures as SKILL.md files in .agents/skills", None),
    "constraints": ("Past errors and their corrections", "memcurate-constraints.md"),
    "kimimemory": ("For Kimi's .kimimemory.json", ".kimimemory.json"),
    "obsidian": ("A vault of linked notes in .memcurate/vault", None),
    "json": ("Everything, which a scan reads back", "~/memcurate.json"),
}
"""What each is, and the file to offer where the format has no place of its own."""


async def share(screen: ReviewScreen) -> None:
    targets = targets_of(screen)
    question = f"Write {targets.name} to {SHARED_MEMORIES}, for the team to read?"
    if await screen.ask(Confirm("Share", question, "share")):
        paths = await screen.working(
            "Sharing", screen.session.writer.run(partial(sharing.share, keys=targets.keys))
        )
        screen.say(f"Wrote {count(len(paths), 'file')}. Commit {SHARED_MEMORIES} to pass it on.")
        screen.watcher.wake()


async def export(screen: ReviewScreen) -> None:
    choices = [
        Choice(name, Content.assemble(name.ljust(14), (_FORMATS[name][0], styled_text.MUTED)))
        for name in formats.FORMATS
    ]
    if not (name := await screen.ask(Choose("Export as", among(choices), "export"))):
        return
    out = None
    if offered := _FORMATS[name][1]:
        question = "To which file? A relative path starts at the repository."
        if not (typed := await screen.ask(PromptDialog("Export", question, "export", offered))):
            return
        out = screen.session.workspace.repo.root / os.path.expanduser(typed)  # noqa: PTH111
    done = await screen.working(
        "Exporting", screen.session.writer.run(partial(formats.export, name=name, out=out))
    )
    news = f"{home_relative(str(done.place))}: wrote {count(len(done.written), 'file')}."
    if done.kept:
        news += f" Left {count(len(done.kept), 'file')} alone that others wrote or edited."
    if withheld := done.selection.withheld:
        news += f" Left out {withheld:,} with a conflict or a risk."
    if private := done.selection.private:
        news += f" Left out {count(private, 'personal memory')}."
    screen.say(news)


async def trust(screen: ReviewScreen) -> None:
    workspace = screen.session.workspace
    project = workspace.store.projects.get(workspace.project.id)
    is_trusted = workspace.is_trusted()
    if is_trusted:
        verb, question = "stop trusting", "Its shared memories become candidates again."
    else:
        verb, question = (
            "trust",
            f"Whatever anyone commits to {SHARED_MEMORIES} is then given to your agents.",
        )
    if await screen.ask(Confirm("Trust", f"{verb.capitalize()} {project.name}? {question}", verb)):
        await screen.session.writer.run(partial(sharing.set_trust, trusted=not is_trusted))
        screen.say(f"{project.name} is {'no longer ' if is_trusted else ''}trusted.")
        screen.pane.reload()
        screen.watcher.wake()
