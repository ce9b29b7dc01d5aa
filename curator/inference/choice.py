"""The route that a name or URL stands for."""

from curator.clients import CLIENTS
from curator.inference.endpoint import Endpoint
from curator.inference.failures import AskError, UnconfinedError
from curator.inference.headless.base import INSIDE_THE_AGENT
from curator.inference.headless.claude_code import HeadlessClaudeCode
from curator.inference.headless.codex import HeadlessCodex
from curator.inference.headless.gemini_cli import HeadlessGeminiCli
from curator.inference.headless.kimi_code import HeadlessKimiCode
from curator.inference.headless.opencode import HeadlessOpenCode
from curator.inference.route import Route

HEADLESS_CLIENTS = {
    route.client.key: route
    for route in (HeadlessClaudeCode, HeadlessCodex, HeadlessKimiCode, HeadlessGeminiCli, HeadlessOpenCode)
}


def open_route(agent: str, model: str | None = None) -> Route:
    """Return the route to a client or an endpoint, once it is known to be usable. Raises AskError."""
    if agent.lower().startswith(("http://", "https://")):
        return Endpoint(agent, model)
    if agent in HEADLESS_CLIENTS:
        return HEADLESS_CLIENTS[agent](model)
    if agent in CLIENTS:
        raise UnconfinedError(
            f"memcurate has no proven way to keep {CLIENTS[agent].name} from running commands and writing files",
            f"Name another agent, or {INSIDE_THE_AGENT}",
        )
    raise AskError(
        f"There is no agent {agent!r}",
        f"Name one of {', '.join(HEADLESS_CLIENTS)}, or a URL that begins with http:// or https://.",
    )
