"""Sends the open jobs to the agent that the person names, and takes each answer as it comes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from threading import Event

from curator.asking.exchange import kind_named, open_jobs, take_answer
from curator.asking.file_copy import copy_tracked_files
from curator.asking.jobs import Job, Receipt, Refusal, Request, tally
from curator.config import AskSettings, user_settings_path
from curator.errors import CuratorError
from curator.inference.choice import open_route
from curator.inference.failures import AskError, MalformedAnswerError, StoppedError
from curator.inference.request import ModelRequest, Usage
from curator.inference.route import Patience, Scratch, scratch_folder
from curator.model.opinion import Answerer
from curator.model.progress import Progress, quietly
from curator.text.display import count, home_relative
from curator.workspace import Workspace

_MOST_USELESS_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a run would send. The person agrees to this first."""

    jobs: int
    description: str


@dataclass(slots=True)
class RunReport:
    """What a run did, as far as it came."""

    receipts: list[Receipt] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    is_over_budget: bool = False
    failure: CuratorError | None = None

    @property
    def summary(self) -> str:
        if not self.receipts:
            return "No job was answered."
        about = "about " if self.usage.is_estimate else ""
        price = f", ${self.usage.dollars:.2f} at list price" if self.usage.dollars else ""
        return (
            f"Ran {count(len(self.receipts), 'job')} ({tally(self.receipts)}). "
            f"Used {about}{self.usage.input_tokens:,} input and {self.usage.output_tokens:,} output tokens{price}."
        )


class Run:
    """Making one checks that the agent can be used, and sends nothing."""

    def __init__(self, request: Request, settings: AskSettings, most_jobs: int | None = None) -> None:
        self._request, self._settings, self._most_jobs = request, settings, most_jobs
        self._kind = kind_named(request.kind)
        if settings.agent is None:
            raise AskError(
                "No agent is named to ask",
                f"Add `--with CLIENT`, or set `with` under [ask] in {home_relative(str(user_settings_path()))}. "
                "`--print` gives the jobs, and sends nothing.",
            )
        self._route = open_route(settings.agent, settings.model)
        self._may_read = self._kind.reads_files and self._route.can_read

    def estimate(self, workspace: Workspace, progress: Progress = quietly) -> Estimate:
        budget = self._settings.max_tokens
        jobs = tokens = 0
        ending = f"It stops at {budget:,} tokens in all."
        for _, request in self._requests(workspace, progress):
            size = request.tokens()
            if tokens + size > budget and not jobs:
                raise AskError(
                    f"The first job alone takes about {size:,} tokens, and the budget is {budget:,}",
                    "Raise `--max-tokens`.",
                )
            if tokens + size > budget:
                ending = f"More jobs are open, but they do not fit the budget of {budget:,} tokens."
                break
            jobs, tokens = jobs + 1, tokens + size
            progress("Preparing jobs", jobs, None)
        reading = (
            "It may also read a masked copy of the tracked files, which costs more. "
            if self._may_read
            else ""
        )
        return Estimate(
            jobs,
            f"This sends {count(jobs, 'job')} of about {tokens:,} tokens to {self._route.destination}. "
            f"The jobs hold {self._kind.material}, with secrets masked. {reading}{ending}",
        )

    def send(
        self, workspace: Workspace, agreed: Estimate, progress: Progress = quietly, stop: Event | None = None
    ) -> RunReport:
        """Run the jobs that were agreed to. A failure ends the run and is in the report, with the answers so far."""
        report = RunReport()
        try:
            with scratch_folder() as scratch:
                if self._may_read:
                    copy_tracked_files(workspace, scratch.files, progress)
                for job, request in islice(self._requests(workspace, quietly), agreed.jobs):
                    if report.receipts and report.usage.tokens + request.tokens() > self._settings.max_tokens:
                        report.is_over_budget = True
                        break
                    used = f", {report.usage.tokens:,} tokens used" if report.receipts else ""
                    progress(f"Asking your agent{used}", len(report.receipts), agreed.jobs)
                    self._ask(workspace, job, request, scratch, report, stop)
                    _give_up_if_useless(report.receipts)
        except KeyboardInterrupt:
            report.failure = StoppedError()
        except CuratorError as error:
            report.failure = error
        return report

    def _requests(self, workspace: Workspace, progress: Progress) -> Iterator[tuple[Job, ModelRequest]]:
        for job in islice(open_jobs(workspace, self._request, progress), self._most_jobs):
            yield job, ModelRequest(job.instructions, job.input, job.schema, self._may_read)

    def _ask(
        self,
        workspace: Workspace,
        job: Job,
        request: ModelRequest,
        scratch: Scratch,
        report: RunReport,
        stop: Event | None,
    ) -> None:
        patience = Patience(self._settings.timeout, stop)
        patience.check()  # The person may have stopped the run while the job was being made.
        reply = self._route.ask(request, scratch, patience)
        report.usage += reply.usage
        try:
            receipt = take_answer(workspace, job.id, reply.answer(), Answerer(self._route.agent, reply.model))
        except MalformedAnswerError as error:
            receipt = Receipt(job.id, refused=[Refusal("the answer", str(error))])
        report.receipts.append(receipt)


def _give_up_if_useless(receipts: list[Receipt]) -> None:
    latest = receipts[-_MOST_USELESS_IN_A_ROW:]
    if len(latest) == _MOST_USELESS_IN_A_ROW and all(one.refused and not one.taken.total() for one in latest):
        raise AskError(
            f"Nothing in the last {len(latest)} answers passed its checks",
            "Name a stronger model with `--model`.",
        )
