"""The MCP server. Its tools propose, search, fetch, report and answer jobs; none of them gives a verdict."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from curator import __version__
from curator.asking.jobs import KINDS, Request, tally
from curator.errors import CuratorError
from curator.ingest.any_folder import open_anywhere
from curator.model.history import Via
from curator.model.memory import MemoryType
from curator.model.opinion import Answerer
from curator.text.display import one_line

if TYPE_CHECKING:
    from curator.serving.agent_session import AgentSession

INSTRUCTIONS = """\
memcurate holds what a person has approved for agents to rely on in this repository.
Call `recall` before you start on a task or an unfamiliar part of the code, and `get` for a memory that you use.
Call `remember` when the user corrects you or states a lasting rule, and `report` when a memory proves wrong.
If a memory is withheld, ask the user and do not guess."""

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)

Id = Annotated[str, Field(description="A memory's id, as `recall` shows it in brackets.")]
Paths = Annotated[tuple[str, ...], Field(description="Files or folders, relative to the repository.")]


class _Tools:
    """They are async only so that they run one at a time, in the thread that owns the store."""

    def __init__(self, repo: Path | None, db: Path | None) -> None:
        self._repo, self._db = repo, db
        self._opened: AgentSession | None = None

    async def remember(
        self,
        text: Annotated[str, Field(description="One statement that makes sense by itself.")],
        context: Context[Any, Any],
        type: MemoryType = MemoryType.FACT,
        paths: Paths = (),
    ) -> str:
        """Propose something worth knowing in later sessions. A person reviews it before any agent gets it."""
        with self._desk() as desk:
            return desk.remember(text, type, paths, _client_name(context))

    async def recall(
        self,
        query: Annotated[str, Field(description="Words of the task. Empty for the most important.")] = "",
        paths: Paths = (),
        limit: int = 10,
    ) -> str:
        """Search this repository's approved memories. Gives one headline a line, best first, with its id."""
        with self._desk() as desk:
            return desk.recall(query, paths, limit)

    async def get(self, id: Id) -> str:
        """Fetch a memory in full, with its references checked against the checkout. This counts as using it."""
        with self._desk() as desk:
            return desk.get(id)

    async def report(
        self, id: Id, reason: Annotated[str, Field(description="What you found instead.")]
    ) -> str:
        """Report a memory as wrong or out of date, which queues it for a person to look at."""
        with self._desk() as desk:
            return desk.report(id, reason)

    async def next_job(
        self,
        kind: Annotated[str, Field(description=f"One of {', '.join(KINDS)}.")] = "verify",
        targets: Annotated[tuple[str, ...], Field(description="Ids, FILE, FILE:LINE or a filter.")] = (),
        since: Annotated[
            str | None, Field(description="Only what changes since this revision touch.")
        ] = None,
    ) -> str:
        """When the user asks to check their memory: get a job to read, then hand it in with `answer_job`."""
        from curator.asking.exchange import open_jobs

        with self._desk() as desk:
            job = next(open_jobs(desk.workspace, Request(kind, targets, since)), None)
            return json.dumps(job.as_json(), ensure_ascii=False) if job else "No job is open."

    async def answer_job(
        self,
        job: Annotated[str, Field(description="The job's id.")],
        answer: Annotated[dict[str, Any], Field(description="An object that fits the job's schema.")],
        context: Context[Any, Any],
        model: Annotated[str | None, Field(description="The name of your model, for the record.")] = None,
    ) -> str:
        """Hand in the answer to a job. Its quotes are checked, and a person decides what follows from it."""
        from curator.asking.exchange import take_answer

        with self._desk() as desk:
            receipt = take_answer(desk.workspace, job, answer, Answerer(_client_name(context), model))
        refused = [f"Refused {subject}, which stays open: {reason}" for subject, reason in receipt.refused]
        report = "\n".join(map(one_line, [*receipt.to_review, *refused, tally([receipt])]))
        if refused:
            raise ToolError(report)
        return report

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    @contextmanager
    def _desk(self) -> Iterator["AgentSession"]:
        """Opened on first use: clients start the server in any folder, and wait for it to answer."""
        from curator.serving.agent_session import AgentSession

        try:
            self._opened = self._opened or AgentSession(open_anywhere(self._repo, self._db, Via.AGENT))
            yield self._opened
        except CuratorError as error:
            raise ToolError(one_line(str(error))) from None


@contextmanager
def open_server(repo: Path | None, db: Path | None) -> Iterator[MCPServer[Any]]:
    server: MCPServer[Any] = MCPServer(
        "memcurate", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    tools = _Tools(repo, db)
    server.add_tool(tools.recall, annotations=_READS, structured_output=False)
    for tool in tools.get, tools.remember, tools.report, tools.next_job, tools.answer_job:
        server.add_tool(tool, annotations=_ADDS, structured_output=False)
    try:
        yield server
    finally:
        tools.close()


def _client_name(context: Context[Any, Any]) -> str:
    stated = context.session.client_params
    return (re.sub(r"[^\w.@/ -]", "", stated.client_info.name)[:60].strip() if stated else "") or "mcp"
