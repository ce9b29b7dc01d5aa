"""What the ways to reach a model have in common."""

import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from curator.config.own_runs import FOLDER_PREFIX
from curator.inference.failures import StoppedError, TimedOutError
from curator.inference.request import FILES_FOLDER, ModelReply, ModelRequest, Usage
from curator.repo.git import Git
from curator.text.tokens import estimate_tokens

CHECK_SECONDS = 0.1
"""How often a route that is waiting for an answer looks at its `Patience`."""


class Patience:
    """Ends the wait for one answer when its time is up, or when another thread sets `stop`."""

    def __init__(self, seconds: float, stop: Event | None = None) -> None:
        self._seconds, self._stop = seconds, stop
        self._deadline = time.monotonic() + seconds

    def check(self) -> None:
        if self._stop and self._stop.is_set():
            raise StoppedError
        if time.monotonic() > self._deadline:
            raise TimedOutError(
                f"No answer came within {self._seconds:g} seconds", "Allow more time with `--timeout`."
            )


@dataclass(frozen=True, slots=True)
class Scratch:
    """A private temporary folder for the jobs of one run."""

    root: Path

    @property
    def work(self) -> Path:
        """The client's working folder."""
        return self.root / "work"

    @property
    def files(self) -> Path:
        """Where the caller puts the files that the model may read.

        They lie a level down, because clients and their runtimes obey files in the working folder itself,
        such as `.env` and `bunfig.toml`.
        """
        return self.work / FILES_FOLDER

    def write(self, name: str, text: str) -> str:
        """Write a file for the client, and return its path."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return str(path)


@contextmanager
def scratch_folder() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX, ignore_cleanup_errors=True) as name:
        scratch = Scratch(Path(name).resolve())
        scratch.files.mkdir(parents=True)
        # Clients take everything up to the nearest repository's root for the project.
        Git(scratch.work).run("init", "--quiet", "--template=")
        yield scratch


class Route(ABC):
    """One way to reach a model. Making one sends nothing."""

    def __init__(self, agent: str, model: str | None) -> None:
        self.agent = agent
        """The client's key or the endpoint's URL, as it is recorded with each answer."""
        self.model = model

    @property
    @abstractmethod
    def destination(self) -> str:
        """Where the text goes, in words that follow "to"."""

    @property
    def can_read(self) -> bool:
        """Whether the model can have tools that read the scratch folder and nothing else."""
        return False

    def ask(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> ModelReply:
        """Send one request. Raises AskError."""
        request = replace(request, may_read=request.may_read and self.can_read)
        reply = self._send(request, scratch, patience)
        estimate = Usage(request.tokens(), estimate_tokens(reply.text), is_estimate=True)
        return ModelReply(
            reply.text, reply.usage if reply.usage.tokens else estimate, reply.model or self.model
        )

    @abstractmethod
    def _send(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> ModelReply: ...
