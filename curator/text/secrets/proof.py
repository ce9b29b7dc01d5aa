"""Whether a secret is proven, which it is only if it has a provider's own format. All else is a guess."""

import re

from curator.text.rules import WordingRule
from curator.text.secrets.patterns import PRIVATE_KEY
from curator.text.secrets.rule import SAMPLE_KEY, Secret, made_up
from curator.text.secrets.scanner import scan
from curator.text.secrets.values import looks_random

_PROVIDER_FORMAT = WordingRule(
    "provider-token",
    "The whole value has the prefix and the length of a common provider's secret tokens.",
    r"""^gh[pousr]_[A-Za-z0-9]{36,}$|^github_pat_\w{22,}$|^glpat-[\w-]{20,}$|^xox[a-z]-\d[\w-]{20,}$
    |^xapp-\d-[\w-]{20,}$|^sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}$|^sk-[A-Za-z0-9]{32,}$
    |^[sr]k_(?:live|test)_[A-Za-z0-9]{20,}$|^whsec_[A-Za-z0-9]{24,}$|^hf_[A-Za-z0-9]{34,}$
    |^npm_[A-Za-z0-9]{36}$|^pypi-[\w-]{50,}$|^gsk_[A-Za-z0-9]{48,}$|^xai-[A-Za-z0-9]{48,}$
    |^m0-[A-Za-z0-9]{32,}$|^tvly-[\w-]{32,}$|^dop_v1_[0-9a-f]{64}$|^shpat_[0-9a-f]{32}$|^ya29\.[\w-]{40,}$
    |^AIza[\w-]{35}$""",
    matches=[
        *(start + made_up(36) for start in ("ghp_", "github_pat_", "glpat-", "xoxb-1", "xapp-1-", "sk-ant-")),
        *(start + made_up(36) for start in ("sk-", "sk_live_", "whsec_", "hf_", "npm_", "m0-", "tvly-")),
        *(start + made_up(56) for start in ("pypi-", "gsk_", "xai-", "ya29.")),
        *("dop_v1_" + "3f9a" * 16, "shpat_" + "3f9a" * 8, "AIza" + made_up(35)),
    ],
    spares=["ghp_" + made_up(20), "sk-" + made_up(18), "pk_live_" + made_up(24)],
    flags=re.ASCII,
)
_AWS_SECRET_KEY = WordingRule(
    "aws-secret-key",
    "Forty base64 characters follow the name that AWS gives to the secret half of an access key.",
    r"""secret[ _-]?access[ _-]?key[\s*`"':=]{1,8}[A-Za-z0-9+/]{40}$""",
    matches=["aws_secret_access_key = " + made_up(40)],
    spares=["aws_secret_access_key = " + made_up(20), "secret = " + made_up(40)],
)
_BROWSER_USE = WordingRule(
    "key-for-browsers",
    "Google's keys have one format, and those that are said to be for browsers are public.",
    r"firebase|maps|browser|public",
    matches=["Firebase config", "the Maps key", "Browser key", "NEXT_PUBLIC_KEY"],
    spares=["GEMINI_API_KEY"],
)
_MAY_BE_PUBLIC = WordingRule(
    "scanner-rule-for-ids",
    "The scanner's name for a format says that it is generic, an id, or meant to be seen.",
    r"\b(?:generic|jwt|id|sid|dsn|public|publishable)\b",
    matches=["generic api key", "oauth client id"],
    spares=["docker access token"],
)
_NEARBY = 120
_SHORTEST_TOKEN = 20


def has_common_format(text: str, secret: Secret) -> bool:
    """Whether the secret is proven without the scanner."""
    value = text[secret.start : secret.end]
    before = text[max(0, secret.start - _NEARBY) : secret.start]
    if secret.kind == SAMPLE_KEY or not looks_random(value):
        return False
    if secret.kind == PRIVATE_KEY.kind or _AWS_SECRET_KEY.found_in(before + value):
        return True
    if value.startswith("AIza") and _BROWSER_USE.found_in(before + text[secret.end : secret.end + _NEARBY]):
        return False
    return _PROVIDER_FORMAT.found_in(value)


def is_proven(text: str, secret: Secret) -> bool:
    if has_common_format(text, secret):
        return True
    value = text[secret.start : secret.end]
    if secret.kind == SAMPLE_KEY or not _may_have_rarer_format(value):
        return False
    # The scanner is shown the value alone, so that only its format can speak, and not the words around it.
    return any(one.kind != SAMPLE_KEY and not _MAY_BE_PUBLIC.found_in(one.kind) for one in scan(f" {value} "))


def _may_have_rarer_format(value: str) -> bool:
    """Formats that identify themselves begin with a prefix, so other values need not load the scanner."""
    if len(value) < _SHORTEST_TOKEN or value.startswith(("AIza", "AKIA", "ASIA", "eyJ")):
        return False
    has_prefix = re.match(r"[A-Za-z0-9]{1,12}[_.:-]|dapi|ATATT", value) is not None
    return has_prefix and looks_random(value)
