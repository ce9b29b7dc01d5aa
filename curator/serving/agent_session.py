"""Answers what an agent may ask in the middle of a session. None of it is a verdict."""

import secrets
import time
from collections.abc import Sequence

from curator.errors import RefusedError, UnknownMemoryError
from curator.ingest import intake
from curator.ingest.outside_changes import take_inbox
from curator.ingest.renewal import Renewer
from curator.language.paths import paths_in
from curator.meaning import Meaning
from curator.model.entry import Entry
from curator.model.history import Action
from curator.model.memory import GLOBAL_PROJECT, GRAVE, Evidence, Memory, MemoryType, Role, Status
from curator.repo.state import git_stamp, read_state
from curator.review import verdicts
from curator.serving import render
from curator.serving.items import Item, Serving
from curator.serving.ranking import PathsInHand, Section, rank, relative_paths
from curator.text.display import one_line
from curator.text.redaction import redact
from curator.workspace import Workspace

MOST_HEADLINES = 50

_BURST_SECONDS = 1.0
"""For so long, searches share one look at the work tree, unless git itself has written meanwhile."""
_QUOTE_LENGTH = 400
_REASON_LENGTH = 1000
_QUERY_LENGTH = 10_000


class AgentSession:
    """This lasts for one agent session, while other programs change the store and the checkout."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._session = secrets.token_hex(8)
        self._serving: Serving | None = None
        self._meaning: Meaning | None = None
        self._looked_at = 0.0
        self._git_stamp: object = None

    def close(self) -> None:
        if self._serving:
            self._serving.close()
        self.workspace.close()

    def remember(self, text: str, kind: MemoryType, paths: Sequence[str], client: str) -> str:
        take_inbox(self.workspace)
        governed = tuple(relative_paths(self.workspace.repo.root, paths))
        evidence = Evidence(
            quote=one_line(redact(text), _QUOTE_LENGTH),
            role=Role.AGENT,
            event=f"mcp:{self._session}",
            client=redact(client),
            at=self.workspace.now(),
        )
        entry = Entry(key="", content=text, type=kind, paths=governed)
        memory = intake.add(self.workspace, entry, client, evidence)
        if memory.status in GRAVE:
            return f"Not saved: a person has retired this very text ({memory.id}). Do not rely on it."
        if memory.status is Status.ACTIVE:
            return f"Known already as {memory.id}."
        return f"Saved as candidate {memory.id}. Agents are given it once a person approves it."

    def recall(self, query: str, paths: Sequence[str], limit: int) -> str:
        serving = self._current_serving(max_age=_BURST_SECONDS)
        limit = min(max(limit, 1), MOST_HEADLINES)
        query = query[:_QUERY_LENGTH]
        items = serving.undisturbed(lambda: serving.items(self._best(serving, query, paths, limit)))
        # A text that stands both in the store and in a tracked file is given once.
        by_text = {item.memory.content: item for item in items if not item.withheld}
        lines = [render.headline(item) for item in by_text.values()]
        if withheld := [render.withheld_line(item) for item in items if item.withheld]:
            lines += [f"{Section.WITHHELD.value}:", *withheld]
        return "\n".join(lines) or "No approved memory matches."

    def get(self, memory_id: str) -> str:
        """Return a memory in full. It counts as one reuse in a session, however often it is asked for."""
        item = self._item(memory_id)
        if item.withheld:
            raise RefusedError(
                f"{item.memory.id} is withheld: {item.withheld}", "Ask the user; do not guess."
            )
        with self.workspace.batch(Action.REUSE) as batch:
            Renewer(self.workspace).reused(batch, item.memory.key, f"mcp-get:{self._session}", None)
        paths = ", ".join(map(one_line, item.memory.paths))
        return render.in_full(item) + (f"\n  Governs: {paths}" if paths else "")

    def report(self, memory_id: str, reason: str) -> str:
        self._current_serving(max_age=0)
        memory = self._find(memory_id)
        if memory.status in GRAVE:
            return f"{memory.id} has been retired already."
        verdicts.report(self.workspace, memory.key, one_line(redact(reason), _REASON_LENGTH))
        return f"{memory.id} is queued for a person to look at."

    def _best(self, serving: Serving, query: str, paths: Sequence[str], limit: int) -> list[int]:
        self._meaning = self._meaning or Meaning.open(self.workspace)
        if query.strip() and not paths:
            return list(serving.matches(query, limit, self._meaning))
        matches = serving.matches(query, MOST_HEADLINES, self._meaning)
        in_hand = PathsInHand(relative_paths(self.workspace.repo.root, [*paths, *paths_in(query)]))
        outlines = serving.servable.outlines()
        if paths:
            outlines = [one for one in outlines if one.key in matches or in_hand.governed_by(one)]
        return [one.outline.key for one in rank(outlines, in_hand, matches, self.workspace.now())[:limit]]

    def _item(self, memory_id: str) -> Item:
        serving = self._current_serving(max_age=0)
        memory = self._find(memory_id)
        if items := serving.undisturbed(lambda: serving.items(list(serving.servable.among([memory.key])))):
            return items[0]
        if memory.status in GRAVE:
            successor = f" by {memory.superseded_by}" if memory.superseded_by else ""
            raise RefusedError(f"{memory.id} is {memory.status}{successor}", "Do not rely on it.")
        raise RefusedError(f"{memory.id} is waiting for a person's approval", "Do not rely on it yet.")

    def _find(self, memory_id: str) -> Memory:
        """Not even the existence of another project's memory is given away."""
        wanted = one_line(redact(memory_id), 100).strip("[]")
        found = self.workspace.store.memories.by_id_prefix(self.workspace.view, wanted) if wanted else []
        own = [one for one in found if one.project_id in (self.workspace.project.id, GLOBAL_PROJECT)]
        if exact := [one for one in own if one.id == wanted]:
            return exact[0]
        if len(own) != 1:
            raise UnknownMemoryError(f"{wanted!r} is not the id of one memory here", "Find it with `recall`.")
        return own[0]

    def _current_serving(self, max_age: float) -> Serving:
        """Return the serving for the checkout as it is now, or one that is less than `max_age` seconds old."""
        take_inbox(self.workspace)
        stamp, serving = git_stamp(self.workspace.repo), self._serving
        if serving and stamp == self._git_stamp and time.monotonic() - self._looked_at < max_age:
            return serving
        looked_at = time.monotonic()
        state = read_state(self.workspace.repo)
        earlier_settings = self.workspace.settings
        self.workspace.reload()
        if serving and serving.state == state and earlier_settings == self.workspace.settings:
            serving.catch_up()
        else:
            self._serving = None
            if serving:
                serving.close()
            serving = self._serving = Serving(self.workspace, state)
        self._looked_at, self._git_stamp = looked_at, stamp
        return serving
