"""What running any client takes: finding it, checking its version, and reading its events."""

import re
import shutil
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, TypeVar

import msgspec

from curator.clients import Client
from curator.inference.failures import AskError, UnconfinedError, client_failure
from curator.inference.process import Launch, run_program
from curator.inference.request import ModelReply, ModelRequest
from curator.inference.route import Patience, Route, Scratch, scratch_folder
from curator.text.decoding import skim

INSIDE_THE_AGENT = 'ask from inside it instead, by saying "check our memory" after `memcurate setup`.'

_VERSION = re.compile(r"(\d+)\.(\d+)\.\d")
_START_SECONDS = 120
_LAST_ERROR_LINES = 3

EventType = TypeVar("EventType")


class ClientFailedError(Exception):
    """A client's events say that it failed. The argument is its own message."""


class HeadlessClient(Route):
    client: ClassVar[Client]
    command: ClassVar[str]
    sign_in: ClassVar[str]
    oldest_version: ClassVar[tuple[int, int]]
    """The oldest that was seen to stay confined. Clients ignore a setting that they do not know yet."""

    def __init__(self, model: str | None) -> None:
        super().__init__(self.client.key, model)
        program = shutil.which(self.command)
        if program is None:
            raise AskError(
                f"{self.client.name} was not found", f"Install it, and put `{self.command}` on your PATH."
            )
        self.program = str(Path(program).absolute())
        self.version = self._confinable_version()

    @property
    def destination(self) -> str:
        model = f"the model {self.model}" if self.model else "its usual model"
        return f"{self.client.name}, which passes them to {model} under your sign-in"

    @abstractmethod
    def launch(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> Launch:
        """Return how to start the client for this request, less `--model`."""

    @abstractmethod
    def reply_in(self, output: str) -> ModelReply | None:
        """Return None if the output holds no reply. Raises ClientFailedError."""

    def _send(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> ModelReply:
        launch = self.launch(request, scratch, patience)
        if self.model:
            launch = replace(launch, arguments=[*launch.arguments, f"--model={self.model}"])
        done = run_program(self.program, launch, scratch, patience)
        try:
            reply = self.reply_in(done.stdout)
        except ClientFailedError as error:
            raise client_failure(self.client.name, str(error), self.sign_in) from None
        if reply is None or done.returncode:
            raise self.failure(done.stderr, done.returncode)
        return reply

    def failure(self, errors: str, status: int) -> AskError:
        lines = [line for line in errors.splitlines() if line.strip()][-_LAST_ERROR_LINES:]
        message = " ".join(lines) or f"it gave no reply, and ended with status {status}"
        return client_failure(self.client.name, message, self.sign_in)

    def _confinable_version(self) -> tuple[int, int]:
        with scratch_folder() as scratch:
            done = run_program(self.program, Launch(["--version"]), scratch, Patience(_START_SECONDS))
        found = _VERSION.search(done.stdout)
        if found is None:
            raise self.failure(done.stderr or "it did not tell its version", done.returncode)
        version = int(found[1]), int(found[2])
        if version < self.oldest_version:
            oldest = ".".join(map(str, self.oldest_version))
            raise UnconfinedError(
                f"{self.client.name} {found[1]}.{found[2]} may ignore the settings that take its tools away",
                f"Update it to {oldest} or later, or {INSIDE_THE_AGENT}",
            )
        return version


def events(output: str, shape: type[EventType]) -> Iterator[EventType]:
    """Yield the lines that are JSON of this shape. Clients print notices and other events between them."""
    decoder = msgspec.json.Decoder(shape)
    for line in output.split("\n"):
        with suppress(msgspec.MsgspecError):
            yield decoder.decode(line)


def lists_folders(settings: Path, key: str) -> bool:
    """Whether a settings file, which may hold comments, has a list under this key that is not empty."""
    try:
        return re.search(rf'"{key}"\s*:\s*\[\s*[^\s\]]', skim(settings.read_bytes())) is not None
    except OSError:
        return False
