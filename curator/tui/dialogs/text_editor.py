"""The editor for a memory's text: a live diff, and an audit of the new wording before it is saved."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

from rapidfuzz.distance import Postfix, Prefix
from textual import on, work
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from curator.errors import CuratorError
from curator.findings.full import audit_memories
from curator.ingest.intake import check_wording
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Memory
from curator.review.adjustments import Adjustments
from curator.review.summaries import Summary, check_summary
from curator.sources.files.topics import SummaryPart
from curator.text.display import HIDDEN, visible
from curator.text.redaction import redact
from curator.tui import styled_text
from curator.tui.card import LONGEST_TEXT, draw_finding
from curator.tui.dialogs.base import Dialog, text_input
from curator.tui.dialogs.details import DetailsForm
from curator.tui.editor import edit_text
from curator.tui.page import Page
from curator.tui.session import AppSession
from curator.tui.widgets.lines import PageView
from curator.workspace import Workspace

_REST_SECONDS = 0.35
_CONTEXT = 100
_LONG_TEXT = 1500


@dataclass(frozen=True, slots=True)
class EditedText:
    text: str | None
    """The text is None when the person would rather pick an existing memory."""
    adjustments: Adjustments | None = None
    summaries: dict[SummaryPart, str] = field(default_factory=dict)


class TextEditorDialog(Dialog[EditedText]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("ctrl+j,shift+enter", "new_line", priority=True),
        Binding("ctrl+g", "own_editor", priority=True),
        Binding("ctrl+o", "pick", priority=True),
    ]

    def __init__(
        self,
        title: str,
        session: AppSession,
        old: Memory,
        form: DetailsForm | None = None,
        *,
        offers_pick: bool = False,
        summaries: Sequence[Summary] = (),
    ) -> None:
        """`summaries` are the index line and description of the text's topic, which can be reworded with it."""
        keys = [("enter", "save", "submit"), ("^j", "new line", "new_line"), ("^g", "$EDITOR", "own_editor")]
        keys += [("^o", "existing", "pick")] if offers_pick else []
        keys += [("tab", "fields", "focus_next")] if form or summaries else []
        super().__init__(title, keys)
        self._session, self._old, self._form, self._offers_pick = session, old, form, offers_pick
        # The editor would pass control characters on to the terminal, so they are spelled out in it.
        self._hidden = {visible(character): character for character in set(HIDDEN.findall(old.content))}
        self._editor = TextArea(visible(old.content), compact=True, highlight_cursor_line=False)
        self._editor.cursor_blink = False
        self._summaries = {one.part: (one.text, text_input(visible(one.text))) for one in summaries}
        for _, line in self._summaries.values():
            line.select_on_focus = False  # A summary is corrected more often than written anew.
        self.set_class(len(old.content) > _LONG_TEXT, "-long")
        self._preview = PageView(self._draw)
        self._preview.can_focus = False
        self._audited: tuple[str, list[Finding]] | None = None
        self._warned_about: str | None = None
        self._saving = False

    @property
    def is_ready(self) -> bool:
        return super().is_ready and not self._saving

    @property
    def text(self) -> str:
        text = self._editor.text.strip()
        for spelled_out, character in self._hidden.items():
            text = text.replace(spelled_out, character)
        return text

    def body(self) -> Iterable[Widget]:
        yield self._editor
        for part, (_, line) in self._summaries.items():
            yield Horizontal(Label(part.capitalize()), line, classes="field")
        yield from (*(self._form.rows() if self._form else ()), self._preview)

    def on_mount(self) -> None:
        self._editor.move_cursor(self._editor.document.end)
        self.text_changed()

    @on(TextArea.Changed)
    def text_changed(self) -> None:
        if not self._saving:
            self.complain("")
            self._preview.redraw()
            self._audit_at_rest()

    @on(Input.Submitted)
    def action_submit(self) -> None:
        self._saving = True
        self._save()

    def action_new_line(self) -> None:
        self._editor.insert("\n")

    def action_pick(self) -> None:
        if self._offers_pick:
            self.dismiss(EditedText(None))

    def action_own_editor(self) -> None:
        try:
            self._editor.text = visible(edit_text(self.app, self._editor.text))
        except CuratorError as error:
            self.complain(str(error))

    @work(exclusive=True)
    async def _audit_at_rest(self) -> None:
        await asyncio.sleep(_REST_SECONDS)
        try:
            await self._audit()
        except CuratorError as error:
            self.complain(str(error))

    async def _audit(self) -> list[Finding]:
        text = self.text
        if self._audited is None or self._audited[0] != text:
            self._audited = text, await self._session.helper.run(partial(_findings, self._old, text))
            self._preview.redraw()
        return self._audited[1]

    @work(exclusive=True)
    async def _save(self) -> None:
        try:
            check_wording(self.text)
            adjustments = self._form.adjustments() if self._form else None
            summaries = self._changed_summaries()
            findings = await self._audit() if self.text != self._old.content or not summaries else []
            is_bad = any(one.severity is Severity.ERROR or one.concern is Concern.RISK for one in findings)
            if is_bad and self._warned_about != self.text:
                self._warned_about = self.text
                self.complain("The audit objects to this wording. Enter again saves it anyway.")
            else:
                self.dismiss(EditedText(self.text, adjustments, summaries))
        except CuratorError as error:
            self.complain(str(error))
        self._saving = False

    def _changed_summaries(self) -> dict[SummaryPart, str]:
        changed = {
            part: line.value for part, (old, line) in self._summaries.items() if line.value != visible(old)
        }
        for part, text in changed.items():
            check_summary(self._old, part, text)
        return changed

    def _draw(self, page: Page) -> None:
        text, old = self.text, self._old.content
        if old and text != old:
            page.diff(*_differing_parts(old, text))
        page.gap()
        if self._audited is None or self._audited[0] != text:
            page.text(Content.styled("Auditing…" if text else "", styled_text.MUTED))
        elif text and not self._audited[1]:
            page.text(Content.styled("✓ The audit finds nothing against this wording.", styled_text.GOOD))
        else:
            for finding in self._audited[1]:
                draw_finding(page, finding, None, self._session.workspace.now())


def _differing_parts(old: str, new: str) -> tuple[str, str]:
    """Cut away most of what two long texts begin and end with alike, so that the change is in view."""
    same_start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[same_start:], new[same_start:])
    start, end = max(same_start - _CONTEXT, 0), max(same_end - _CONTEXT, 0)
    before, after = "…" if start else "", "…" if end else ""
    old, new = (before + text[start : len(text) - end][:LONGEST_TEXT] + after for text in (old, new))
    return old, new


def _findings(old: Memory, text: str, workspace: Workspace) -> list[Finding]:
    draft = replace(old, content=redact(text), tracked=False, file=None, line=None)
    findings = audit_memories(workspace.repo, workspace.settings, [draft] if text else [])
    if draft.content != text:
        masked = "What looks like a secret in it is masked when saved"
        findings.append(Finding(rule="secret", severity=Severity.ERROR, concern=Concern.RISK, message=masked))
    return findings
