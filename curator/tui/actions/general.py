"""The palette, the help, the theme and leaving."""

from textual.content import Content

from curator.tui import styled_text, themes
from curator.tui.commands import GROUPS, Command
from curator.tui.dialogs.questions import Choice, Choose, among
from curator.tui.dialogs.reader import ReaderDialog
from curator.tui.help import draw_help
from curator.tui.screen import ReviewScreen

_NOT_IN_THE_PALETTE = ("down", "up", "page_down", "page_up", "other_pane", "back", "palette")


async def palette(screen: ReviewScreen) -> None:
    """Commands that have no key come first: they are what it is opened for."""
    usable = [one for group in GROUPS.values() for one in group if one.needs.holds(screen)]
    usable.sort(key=lambda command: bool(command.key))
    choices = [Choice(one.name, _entry(one)) for one in usable if one.name not in _NOT_IN_THE_PALETTE]
    if name := await screen.ask(Choose("Commands", among(choices), "run")):
        screen.action_command(name)


async def theme(screen: ReviewScreen) -> None:
    screen.app.theme = (themes.LIGHT if screen.app.current_theme.dark else themes.DARK).name
    themes.remember(screen.app.theme)


async def show_help(screen: ReviewScreen) -> None:
    await screen.ask(ReaderDialog("Help", draw_help))


async def leave(screen: ReviewScreen) -> None:
    from curator.tui.actions.apply import offer_on_leaving  # Imported late: the help does not need it.

    await screen.session.writer.drained()
    if await offer_on_leaving(screen):
        screen.app.exit()


def _entry(command: Command) -> Content:
    key = Content.styled(f"{command.key:<6}", styled_text.KEY)
    return (
        styled_text.cell(Content(command.label), 21) + key + Content.styled(command.help, styled_text.MUTED)
    )
