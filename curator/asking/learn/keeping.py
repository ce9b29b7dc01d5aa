"""Makes candidates of checked lessons, and folds away what the rules had mined from the same turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from curator.asking.jobs import Receipt
from curator.asking.learn.drafts import READ, SentExchange
from curator.asking.learn.exchanges import event_mark
from curator.ingest.intake import Intake
from curator.ingest.mining.assignment import project_folders
from curator.ingest.mining.intake import MinedIntake
from curator.ingest.refresh import refresh
from curator.model.history import Action, Actor, Via
from curator.model.memory import GRAVE, Confidence, Evidence, Memory, MemoryType, Relation, Role, Status
from curator.model.opinion import Answerer
from curator.store import relations
from curator.store.batch import Batch
from curator.store.jobs import JobRows
from curator.store.mined import MinedCandidates
from curator.transcripts.events import Setting
from curator.transcripts.mining_result import MinedText
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class CheckedLesson:
    text: str
    type: MemoryType
    quotes: list[Evidence]
    setting: Setting
    replaced: list[Memory]
    is_tentative: bool


class LessonKeeper:
    def __init__(self, workspace: Workspace, answerer: Answerer) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._answerer = answerer
        self._revision = workspace.repo.head()
        self._byline = answerer.byline(self._revision)
        self._intake = Intake(workspace)
        self._mined_intake = MinedIntake(workspace, project_folders(workspace))
        self._mined = MinedCandidates(workspace.store.db, workspace.view)

    def keep(self, lessons: Sequence[CheckedLesson], read: Sequence[SentExchange], receipt: Receipt) -> None:
        """Keep one answer whole or not at all, and note in the receipt what was done."""
        workspace, store = self._workspace, self._store
        rows = JobRows(store.db, workspace.project.id)
        actor = Actor(str(self._answerer), Via.AGENT, workspace.project.id, self._revision)
        with store.batch(actor, Action.PROPOSE, workspace.now()) as batch:
            memories = [self._propose(batch, lesson) for lesson in lessons]
            marks = [mark for sent in read for mark in sent.marks]
            rows.mark_asked(READ, marks, self._answerer, self._revision, batch.at)
            folded = self._fold([sent.event for sent in read if sent.is_whole], rows.asked(READ))
        refresh(workspace)
        with store.transaction():
            for lesson, memory in zip(lessons, memories, strict=True):
                self._link_to_replaced(memory, lesson.replaced)
        for memory in memories:
            if memory.status is not Status.CANDIDATE:
                receipt.taken["known lessons"] += 1
            elif memory.confidence is Confidence.LOW:
                receipt.taken["low-confidence lessons"] += 1
            else:
                receipt.taken["lessons"] += 1
                receipt.to_review.append(f"{memory.id[:8]} lesson: {memory.content}")
        receipt.taken.update({"prompts read": len(read), "mined candidates folded away": folded})

    def _propose(self, batch: Batch, lesson: CheckedLesson) -> Memory:
        """Return the memory that has the lesson's text. One that a person has judged only gains the quotes."""
        first = lesson.quotes[0]
        key = self._mined_intake.memory_saying(lesson.text)
        if key is None:
            confidence = _confidence(lesson.quotes, is_tentative=lesson.is_tentative)
            mined = MinedText(lesson.text, first, lesson.setting, lesson.type, confidence)
            entry = self._mined_intake.entry_for(mined)
            prepared = self._intake.draft(entry, first.client)
            prepared = prepared._replace(memory=replace(prepared.memory, proposed_by=self._byline))
            key = self._intake.store(batch, [prepared])[0].key
        memory = self._store.memories.get(key)
        is_adopted = key in self._mined.unreviewed([key])
        # A reply that repeats tool output must not cast doubt on a memory that came from elsewhere.
        is_lesson = is_adopted or (memory.proposed_by is not None and memory.status is Status.CANDIDATE)
        quotes = [quote for quote in lesson.quotes if is_lesson or quote.role is Role.HUMAN]
        added = [quote for quote in quotes if self._intake.add_evidence(memory, quote)]
        if is_adopted:
            memory = batch.change(memory, proposed_by=self._byline, type=lesson.type)
        if is_adopted or (is_lesson and added):
            is_tentative = lesson.is_tentative and (is_adopted or memory.confidence is Confidence.LOW)
            confidence = _confidence(self._store.evidence.of([key])[key], is_tentative=is_tentative)
            return batch.change(memory, Action.REPEAT, confidence=confidence)
        if added and memory.status in GRAVE:
            return self._intake.seen_again(batch, memory)
        return memory

    def _fold(self, events: Sequence[str], read_marks: set[str]) -> int:
        """Lower candidates to the confidence that the queue leaves out. Return how many."""
        keys = self._mined.unreviewed(self._mined.quoting(events))
        quotes = self._store.evidence.of(keys)
        folded = [
            memory
            for memory in self._store.memories.get_many(keys)
            if memory.confidence is not Confidence.LOW and _were_all_read(quotes[memory.key], read_marks)
        ]
        with self._workspace.system_batch(Action.FOLD, f"{self._byline} has read the turn") as batch:
            for memory in folded:
                batch.change(memory, confidence=Confidence.LOW)
        return len(folded)

    def _link_to_replaced(self, lesson: Memory, replaced: Sequence[Memory]) -> None:
        """Only a person supersedes, so the card offers the choice between the two."""
        for old in replaced:
            if old.key != lesson.key:
                why = "the lesson replaces the older memory"
                relations.add_agents_link(
                    self._store.db, lesson.key, old.key, Relation.CONTRADICTION, why, self._byline
                )


def _confidence(quotes: Sequence[Evidence], *, is_tentative: bool) -> Confidence:
    conversations = {quote.session or quote.file for quote in quotes if quote.role is Role.HUMAN}
    if len(conversations) > 1:
        return Confidence.HIGH
    return Confidence.MEDIUM if conversations and not is_tentative else Confidence.LOW


def _were_all_read(quotes: Sequence[Evidence], read_marks: set[str]) -> bool:
    """A quote from the same moment as one that was read comes from a copy of its transcript."""
    said = [quote for quote in quotes if quote.role is Role.HUMAN]
    read = [quote for quote in said if event_mark(quote.event) in read_marks]
    moments = {quote.at for quote in read if quote.at}
    return all(quote in read or quote.at in moments for quote in said)
