"""The ways in which asking a model fails."""

import re

from curator.errors import CuratorError
from curator.text.display import one_line
from curator.text.redaction import redact

_MOST_QUOTED = 300
# Clients give the provider's HTTP status inside a sentence, or only their own words for it.
_NO_SIGN_IN = re.compile(
    r"\b40[13]\b|unauthori[sz]ed|authenticat|auth method|log ?in\b|logged in|sign(?:ed)? in|api[ _-]?key",
    re.IGNORECASE,
)
_NO_QUOTA = re.compile(
    r"\b4(?:02|29)\b|quota|(?:rate|usage|your)[ _-]limit|credit balance|resource_exhausted", re.IGNORECASE
)


class AskError(CuratorError):
    """A model could not be asked, and the next job would fail in the same way."""


class UnconfinedError(AskError):
    """A client cannot be kept from running commands and writing files, so it is not started."""


class SignInError(AskError):
    """The client is not signed in, or the endpoint refused the key."""


class QuotaError(AskError):
    """The account's allowance is used up for now."""


class TimedOutError(AskError):
    """No answer came in time."""


class StoppedError(AskError):
    """The person stopped the run."""

    exit_code = 130

    def __init__(self) -> None:
        super().__init__("You stopped the run")


class MalformedAnswerError(CuratorError):
    """The model answered, but not with a JSON object. Another job may still succeed."""


def quoted(message: str) -> str:
    """Make another program's message short and safe to show. Providers echo keys in theirs."""
    return one_line(redact(message), _MOST_QUOTED)


def client_failure(name: str, message: str, sign_in: str) -> AskError:
    """Tell from a client's own message why it failed. `sign_in` is the command that signs it in."""
    if _NO_QUOTA.search(message):
        return quota_error(name, message)
    if _NO_SIGN_IN.search(message):
        return SignInError(f"{name} is not signed in: {quoted(message)}", f"Sign in with `{sign_in}`.")
    return AskError(f"{name} failed: {quoted(message)}", "Check that it answers a prompt of your own.")


def quota_error(name: str, message: str) -> QuotaError:
    return QuotaError(
        f"{name} has reached a quota or rate limit: {quoted(message)}",
        "Ask again later, or name another agent with `--with`.",
    )
