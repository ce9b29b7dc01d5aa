"""Any server that speaks OpenAI's chat completions."""

import asyncio
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from curator.inference.failures import AskError, SignInError, quota_error, quoted
from curator.inference.request import SYSTEM_PROMPT, ModelReply, ModelRequest, Usage
from curator.inference.route import CHECK_SECONDS, Patience, Route, Scratch

if TYPE_CHECKING:
    import openai

KEY_VARIABLE = "MEMCURATE_API_KEY"

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_UPPER_LIMITS = ("maxLength", "maxItems")


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    """The package does not check what a server returns."""

    choices: list[_Choice]
    model: str | None = None
    usage: _Usage | None = None


class Endpoint(Route):
    def __init__(self, url: str, model: str | None) -> None:
        super().__init__(url.rstrip("/").removesuffix("/chat/completions"), model)
        try:
            self._address = urlsplit(self.agent)
            is_whole = bool(self._address.hostname) and self._address.port != 0 and url.isprintable()
        except ValueError:
            is_whole = False
        if not is_whole:
            raise AskError("That URL cannot be read", "Write it like http://localhost:8080/v1.")
        if self._address.username or self._address.password or self._address.query:
            raise AskError(
                "The URL is recorded with each answer, so it may hold no password or query",
                f"Put the key in {KEY_VARIABLE}.",
            )
        if not model:
            raise AskError("An endpoint needs the name of a model", "Add `--model NAME`.")
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise SignInError("The key holds characters that no key has", f"Put it in {KEY_VARIABLE} again.")
        try:
            import openai  # noqa: F401 (A missing extra is better known before the person is asked to agree.)
        except ImportError:
            raise AskError(
                "Asking an endpoint needs the `endpoint` extra",
                'Run `pip install ".[endpoint]"` in a clone of memcurate.',
            ) from None
        self._enforces_schema = True

    @property
    def destination(self) -> str:
        is_exposed = self._address.scheme == "http" and self._address.hostname not in _THIS_MACHINE
        return f"the model {self.model} at {self.agent}" + (", unencrypted" if is_exposed else "")

    @property
    def key(self) -> str | None:
        """OpenAI's own variable is for OpenAI alone: another host must not be handed that key."""
        is_openai = (self._address.scheme, self._address.hostname) == ("https", "api.openai.com")
        key = os.environ.get(KEY_VARIABLE) or (os.environ.get("OPENAI_API_KEY") if is_openai else None)
        return key.strip() if key else None

    def _send(self, request: ModelRequest, scratch: Scratch, patience: Patience) -> ModelReply:
        import openai

        try:
            body = asyncio.run(self._within(patience, request))
            completion = msgspec.json.decode(body, type=_Completion)
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except openai.APIConnectionError as error:
            raise AskError(
                f"Cannot reach {self.agent}: {self._quoted(str(error.__cause__ or error))}",
                "Check the URL, and that the server is running.",
            ) from None
        except msgspec.MsgspecError:
            raise AskError(
                f"{self.agent} did not answer with a chat completion",
                "Check the URL, which often ends in /v1.",
            ) from None
        text = "".join(choice.message.content or "" for choice in completion.choices[:1])
        used = completion.usage or _Usage()
        return ModelReply(text, Usage(used.prompt_tokens, used.completion_tokens), completion.model)

    async def _within(self, patience: Patience, request: ModelRequest) -> bytes:
        """A task can be cancelled while the server is silent, which a blocking call cannot."""
        task = asyncio.create_task(self._complete(request))
        while not task.done():
            patience.check()
            await asyncio.wait([task], timeout=CHECK_SECONDS)
        return task.result()

    async def _complete(self, request: ModelRequest) -> bytes:
        import openai

        # A redirect would take the text to a host that the person did not name.
        http = openai.DefaultAsyncHttpxClient(follow_redirects=False)
        key = self.key or "none"
        async with openai.AsyncOpenAI(
            base_url=self.agent, api_key=key, timeout=None, http_client=http
        ) as client:
            if self._enforces_schema:
                schema = _without_upper_limits(request.schema)
                wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
                with suppress(openai.BadRequestError, openai.UnprocessableEntityError):
                    return await self._post(client, request, wanted)
            body = await self._post(client, request, {"type": "json_object"})
            # Only now is it known that the schema was the cause, and not a job that is too long.
            self._enforces_schema = False
            return body

    async def _post(self, client: "openai.AsyncOpenAI", request: ModelRequest, response_format: Any) -> bytes:
        response = await client.chat.completions.with_raw_response.create(
            model=self.model or "",
            messages=[
                {"role": "system", "content": SYSTEM_PROMPT},
                {"role": "user", "content": request.prompt()},
            ],
            response_format=response_format,
        )
        return response.content

    def _refusal(self, error: "openai.APIStatusError") -> AskError:
        details = error.body.get("message") if isinstance(error.body, dict) else error.body
        message = f"{self._quoted(str(details or error.message))} (HTTP {error.status_code})"
        if error.status_code in (401, 403):
            problem = "refused the key" if self.key else "wants a key"
            return SignInError(f"{self.agent} {problem}: {message}", f"Put a valid one in {KEY_VARIABLE}.")
        if error.status_code in (402, 429):
            return quota_error(self.agent, message)
        remedy = "Check the URL and the model."
        if error.status_code in (400, 413):
            remedy = "Check the model, and that the server gives it enough context for the job."
        return AskError(f"{self.agent} refused the job: {message}", remedy)

    def _quoted(self, message: str) -> str:
        return quoted(message.replace(self.key, "[the key]") if self.key else message)


def _without_upper_limits(schema: Any) -> Any:
    """llama.cpp spells a limit out as rules, and if they are too many it silently enforces nothing at all."""
    if isinstance(schema, list):
        return list(map(_without_upper_limits, schema))
    if isinstance(schema, dict):
        return {key: _without_upper_limits(part) for key, part in schema.items() if key not in _UPPER_LIMITS}
    return schema
