"""Choosing what is listed and what a verdict is for: filter, selection, order and project."""

from pathlib import Path

from textual.content import Content

from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT
from curator.review.lists import Order
from curator.store.projects import Project
from curator.text.display import count, home_relative
from curator.tui import styled_text
from curator.tui.dialogs.questions import Choice, Choose, among
from curator.tui.screen import ReviewScreen
from curator.tui.screen_state import Tab

_ORDERS = (Order.PATH, Order.OWNER, Order.EXPIRY, Order.NEWEST)
_EVERY_PROJECT = Project(0, "all projects", None)


async def start_filter(screen: ReviewScreen) -> None:
    screen.pane.filter_box.open()


async def mine(screen: ReviewScreen) -> None:
    screen.tab_state.toggle_term("is:mine")
    screen.pane.show_deck(screen.tab_state)


async def unfold(screen: ReviewScreen) -> None:
    screen.tab_state.toggle_term("is:low")
    screen.pane.show_deck(screen.tab_state)


async def select(screen: ReviewScreen) -> None:
    state = screen.tab_state
    (key,) = state.keys[state.cursor : state.cursor + 1]
    if key in state.parents:
        state.spared ^= {key}
        is_last = state.parents.get(state.following or 0) != state.parents[key]
        screen.pane.move_to(state.cursor if is_last else state.cursor + 1)
    else:
        state.selected ^= {key}
        screen.pane.move_to(state.cursor + 1)


async def select_all(screen: ReviewScreen) -> None:
    state = screen.tab_state
    outermost = set(state.keys) - state.parents.keys()
    state.selected = set() if state.selected == outermost else outermost
    if state.selected:
        screen.say(
            f"Selected {count(len(outermost), 'row')}. The next verdict is for them all; esc clears.", "●"
        )
    screen.pane.redraw()


async def back(screen: ReviewScreen) -> None:
    state, pane = screen.tab_state, screen.pane
    if screen.tab is Tab.HEALTH:
        return
    if screen.focused is pane.card_view:
        screen.set_focus(pane.list)
    elif (state.selected or state.spared) and screen.focused is pane.list:
        state.selected.clear()
        state.spared.clear()
        pane.redraw()
    elif state.unfolded and screen.focused is pane.list:
        state.fold(state.unfolded[-1])
        pane.redraw()
    else:
        await screen.show_tab(screen.tab, "")


async def order(screen: ReviewScreen) -> None:
    state = screen.tab_state
    state.order, state.starts_over = _ORDERS[(_ORDERS.index(state.order) + 1) % len(_ORDERS)], True
    screen.pane.show_deck(state)


async def project(screen: ReviewScreen) -> None:
    workspace = screen.session.workspace
    known = [
        one for one in workspace.store.projects.all() if one.id not in (GLOBAL_PROJECT, UNASSIGNED_PROJECT)
    ]
    known.sort(key=lambda one: (one.root is None, one.name.lower()))
    current = _EVERY_PROJECT if screen.session.all_projects else workspace.project
    choices = [Choice(one, _label(one, current)) for one in (*known, _EVERY_PROJECT)]
    chosen = await screen.ask(Choose("Switch project", among(choices), "switch"))
    if chosen is None:
        return
    has_checkout = chosen.root is not None and Path(chosen.root).is_dir()
    if chosen.root and has_checkout and chosen.id != workspace.project.id:
        await screen.open_project(Path(chosen.root))
    screen.session.all_projects = screen.watcher.all_projects = not has_checkout
    screen.watcher.wake(scan=True)
    for state in screen.tab_states.values():
        state.filter_by("" if has_checkout or chosen is _EVERY_PROJECT else f'project:="{chosen.name}"')
        state.starts_over = True
    screen.pane.reload()
    await screen.show_tab(screen.tab)


def _label(project: Project, current: Project) -> Content:
    place = home_relative(project.root) if project.root else "no checkout known" if project.id else ""
    name = styled_text.line(f"{'▸' if project.id == current.id else '·'} {project.name}")
    return styled_text.cell(name, 28) + styled_text.line(place, styled_text.MUTED)
