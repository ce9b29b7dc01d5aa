"""Each client's hook protocol: on which events its model hears us, and in what form."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator.clients import CLAUDE_CODE, CODEX, COPILOT_CLI, GEMINI_CLI, KIMI_CODE, Client
from curator.config import cache_folder
from curator.ingest.any_folder import open_anywhere
from curator.model.history import Via
from curator.model.memory import text_hash

_FRESH_CONTEXT = ("compact", "clear")
_SESSION_SECONDS = 30 * 86400
# On resuming, Gemini CLI removes one message from its record; on compacting, many.
_GEMINI_COMPACTION = re.compile(rb'"removeIds": ?\["[^"]{0,80}",')


@dataclass(frozen=True, slots=True)
class Protocol:
    heard_on: tuple[str, ...]
    """The events whose output reaches the model."""
    installed_on: tuple[str, ...]
    wants_json: bool = True
    max_bytes: int = 25_000
    survives_resuming: bool = True
    """Whether the client saves the text with the session."""
    nests_json: bool = True
    """Whether the text goes inside `hookSpecificOutput`."""


PROTOCOLS = {
    KIMI_CODE.key: Protocol(("UserPromptSubmit",), ("UserPromptSubmit", "PreCompact"), wants_json=False),
    CLAUDE_CODE.key: Protocol(("SessionStart", "UserPromptSubmit"), ("SessionStart",), max_bytes=9_000),
    CODEX.key: Protocol(
        ("SessionStart", "UserPromptSubmit"),
        ("SessionStart", "UserPromptSubmit", "PreCompact"),
        max_bytes=9_000,
    ),
    GEMINI_CLI.key: Protocol(("SessionStart", "BeforeAgent"), ("SessionStart", "BeforeAgent", "PreCompress")),
    COPILOT_CLI.key: Protocol(
        ("SessionStart",), ("SessionStart",), nests_json=False, survives_resuming=False, max_bytes=9_000
    ),
}
"""Kimi CLI passes no hook's output to its model, and OpenCode runs no hooks."""


def answer(client: Client, payload: Mapping[str, Any], repo: Path | None, db: Path | None) -> str:
    """What to print for one event: the packet if this session's model lacks it, or else nothing."""
    protocol, event = PROTOCOLS.get(client.key), payload.get("hook_event_name")
    if protocol is None:
        return ""
    session = _Session(client, payload)
    if _empties_context(protocol, payload):
        session.forget()
    if event not in protocol.heard_on or session.has_packet():
        return ""
    text = _packet_text(client, protocol, payload, repo, db)
    if not text:
        return ""
    session.note_packet()
    if not protocol.wants_json:
        return text
    if not protocol.nests_json:
        return json.dumps({"additionalContext": text}) + "\n"
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}) + "\n"


def _empties_context(protocol: Protocol, payload: Mapping[str, Any]) -> bool:
    match payload.get("hook_event_name"):
        case "PreCompact" | "PostCompact":
            return True
        case "PreCompress":  # The automatic one comes on every turn, whether or not anything is compressed.
            return payload.get("trigger") == "manual"
        case "SessionStart":
            return payload.get("source") in _FRESH_CONTEXT or not protocol.survives_resuming
    return False


def _packet_text(
    client: Client, protocol: Protocol, payload: Mapping[str, Any], repo: Path | None, db: Path | None
) -> str:
    # Imported late: a prompt hook has nothing to say on all but a session's first prompt.
    from curator.serving import build_packet
    from curator.serving.loaded import LoadedText

    folder = Path(str(payload.get("cwd") or ".")).resolve()
    with open_anywhere(repo, db, Via.AGENT, folder) as workspace:
        root = workspace.repo.root
        folder = folder if folder.is_relative_to(root) else root
        packet = build_packet(
            workspace,
            _prompt(payload),
            [] if folder == root else [str(folder)],
            max_bytes=protocol.max_bytes,
            is_loaded=LoadedText(client, workspace.repo, folder).holds,
            by_meaning=False,  # The client waits for a hook, and the model is slow to load.
        )
    return "" if packet.is_empty else packet.text


def _prompt(payload: Mapping[str, Any]) -> str:
    prompt = payload.get("prompt")
    if isinstance(prompt, list):
        return "\n".join(str(part.get("text", "")) for part in prompt if isinstance(part, dict))
    return prompt if isinstance(prompt, str) else ""


class _Session:
    """A file in the cache says that a session has the packet, and how long its transcript was then."""

    def __init__(self, client: Client, payload: Mapping[str, Any]) -> None:
        self._is_named = bool(payload.get("session_id"))
        self._mark = cache_folder() / "sessions" / text_hash(f"{client.key} {payload.get('session_id')}")
        transcript = payload.get("transcript_path") if client is GEMINI_CLI else None
        self._transcript = Path(transcript) if isinstance(transcript, str) and transcript else None

    def has_packet(self) -> bool:
        try:
            offset = int(self._mark.read_text())
        except (OSError, ValueError):
            return False
        return not self._compacted_since(offset)

    def note_packet(self) -> None:
        with suppress(OSError):  # Without a cache the packet comes again, which is better than never.
            if self._is_named:
                self._mark.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                self._mark.write_text(str(self._transcript_size()))
                self._drop_old_marks()

    def forget(self) -> None:
        with suppress(OSError):
            self._mark.unlink()

    def _transcript_size(self) -> int:
        return self._transcript.stat().st_size if self._transcript and self._transcript.is_file() else 0

    def _compacted_since(self, offset: int) -> bool:
        if self._transcript is None or self._transcript_size() <= offset:
            return False
        with self._transcript.open("rb") as file:
            file.seek(offset)
            return any(map(_GEMINI_COMPACTION.search, file))

    def _drop_old_marks(self) -> None:
        for mark in self._mark.parent.iterdir():
            if mark.stat().st_mtime < time.time() - _SESSION_SECONDS:
                mark.unlink()
