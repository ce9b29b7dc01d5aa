"""Keeps what an agent has said about memories, for the kinds of job that judge them."""

from collections.abc import Sequence

from curator.asking.jobs import shown
from curator.errors import RefusedError
from curator.ingest.refresh import look_up
from curator.model.memory import LIVING, Memory, text_hash
from curator.model.opinion import Answerer, Assessment, Citation, Opinion
from curator.store.opinions import OpinionRows
from curator.text.display import HIDDEN
from curator.text.redaction import has_mask, redact
from curator.workspace import Workspace

_REASON_LENGTH = 1000
_REMARK_LENGTH = 300
_REWRITE_GROWTH = 2000


def ticket_of(memory: Memory) -> tuple[int, str]:
    """Return what a job's ticket holds of a memory: its key, and the hash of the wording that is sent."""
    return memory.key, text_hash(memory.content)


def unchanged_memory(workspace: Workspace, key: int, digest: str) -> Memory | None:
    """Return the memory of a ticket, unless it was reworded, removed or put in the grave since."""
    stored = workspace.store.memories
    found = stored.get_many(stored.living_among(workspace.view, [key]))
    return next((one for one in found if one.status in LIVING and text_hash(one.content) == digest), None)


def home_of(workspace: Workspace, project_id: int) -> int:
    """Return the project that keeps what is said of a project's memories: this one, for all that it sees."""
    return workspace.project.id if project_id in workspace.view.project_ids else project_id


def remark(outcome: str, memories: Sequence[Memory], reason: str) -> str:
    """Return a receipt's line on what an agent found."""
    places = (f"{memory.file}:{memory.line}" if memory.tracked else memory.id[:8] for memory in memories)
    return f"{', '.join(places)} {outcome}: {shown(reason, _REMARK_LENGTH)}"


class OpinionRecorder:
    """Collects the opinions of one answer. They take effect together, on `save`."""

    def __init__(self, workspace: Workspace, answerer: Answerer) -> None:
        self._workspace = workspace
        self._answerer = answerer
        self._revision = workspace.repo.head()
        self._opinions: dict[int, list[Opinion]] = {}

    def add(
        self,
        memory: Memory,
        assessment: Assessment,
        reason: str,
        rewrite: str | None = None,
        citations: Sequence[Citation] = (),
    ) -> None:
        """Mask the agent's words and note them. Raise RefusedError for a rewrite that could not be accepted."""
        home = home_of(self._workspace, memory.project_id)
        opinion = Opinion(
            memory=memory.id,
            digest=text_hash(memory.content),
            file=memory.file if memory.tracked else None,
            assessment=assessment,
            reason=shown(reason, _REASON_LENGTH),
            rewrite=_checked_rewrite(memory, (rewrite or "").replace("\r\n", "\n").strip()),
            citations=tuple(citations),
            answerer=self._answerer,
            revision=self._revision if home == self._workspace.project.id else None,
            at=self._workspace.now(),
        )
        self._opinions.setdefault(home, []).append(opinion)

    def save(self) -> None:
        """Store the opinions, and bring the findings of their memories up to date."""
        if not self._opinions:
            return
        workspace = self._workspace
        with workspace.store.transaction():
            for home, opinions in self._opinions.items():
                OpinionRows(workspace.store.db).save(home, opinions)
            workspace.store.checkouts.outdate_others(workspace.view)
        own = self._opinions.get(workspace.project.id, [])
        look_up(workspace, [opinion.memory for opinion in own], audited=True)


def _checked_rewrite(memory: Memory, rewrite: str) -> str | None:
    if not rewrite or text_hash(rewrite) == text_hash(memory.content):
        return None
    if len(rewrite) > len(memory.content) + _REWRITE_GROWTH:
        raise RefusedError("The rewrite is far longer than the memory", "Shorten it, or leave it out.")
    if set(HIDDEN.findall(rewrite)) - set(memory.content):
        raise RefusedError("The rewrite holds hidden characters", "Take them out.")
    if has_mask(redact(rewrite)):
        raise RefusedError("The rewrite holds a secret, or the mask of one", "Word it without that part.")
    return rewrite
