"""Secrets that are known by a common prefix or by the words around them, and so need no scanner.

The ids of tracked entries are made from their text as `match_patterns` and the scanner mask it. A change to what
these rules find changes those ids, so a new rule goes into `extra_patterns.py`.
"""

import re
from collections.abc import Iterator

from curator.text.secrets.assignments import ASSIGNED_SECRET
from curator.text.secrets.rule import MASK, SAMPLE_KEY, Secret, SecretRule, apply_rules, made_up
from curator.text.secrets.values import (
    could_be_key,
    could_be_password,
    is_placeholder,
    is_surely_password_like,
)

__all__ = ["MASK", "PRIVATE_KEY", "SAMPLE_KEY", "Secret", "has_long_token", "match_patterns"]

_LOCAL_HOST = re.compile(r"localhost|127\.0\.0\.1|0\.0\.0\.0|host|hostname|db|postgres|(?:.*\.)?example\.\w+")
_TOKEN_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-"
_SHAPES = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))
_KEY_PREFIXES = r"""sk- sk_ rk- rk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xapp- AIza hf_ npm_ pypi- gsk_ xai-
    whsec_ m0- tvly- dop_v1_ shpat_ ya29.""".split()  # noqa: SIM905


def has_long_token(text: str) -> bool:
    """Whether 16 characters that a key could have stand in a row. This is far quicker than a pattern."""
    return b"x" * 16 in text.encode(errors="replace").translate(_SHAPES)


def match_patterns(text: str) -> list[Secret]:
    found = list(_PREFIXED_KEY.secrets_in(text)) if has_long_token(text) else []
    return found + apply_rules(_RULES, text)


class _PrefixRule(SecretRule):
    def secrets_in(self, text: str) -> Iterator[Secret]:
        for match in self.regex.finditer(text):
            key, prefix = match.group(), match["prefix"]
            if "EXAMPLE" in key:
                yield Secret(*match.span(), SAMPLE_KEY)
            elif not is_placeholder(key) and (not prefix or could_be_key(key.removeprefix(prefix))):
                yield Secret(*match.span(), self.kind)


def _is_url_password(match: re.Match[str]) -> bool:
    value = match["value"]
    if is_placeholder(value) or value in (match["user"], "PASSWORD", "TOKEN", "x-oauth-basic"):
        return False
    is_plain_word = re.fullmatch(r"[a-z_-]+|[A-Z_]+", value) is not None
    is_local = _LOCAL_HOST.fullmatch(match["host"]) is not None
    return not (is_plain_word and is_local)


_PREFIXED_KEY = _PrefixRule(
    "prefixed-key",
    "A long token begins as the keys of a common provider, or as a JSON Web Token, do.",
    rf"""(?<![A-Za-z0-9])(?:xox[a-z]-\d[\w-]{{10,}}|(?:AKIA|ASIA)[A-Z0-9]{{16}}(?![A-Za-z0-9])
        |(?P<prefix>xox[a-z]-|{"|".join(map(re.escape, _KEY_PREFIXES))})[\w-]{{16,}}
        |eyJ[\w-]{{8,2000}}+\.eyJ[\w-]{{8,}}+\.[\w-]{{8,}})""",
    kind="API key",
    hints=("",),
    matches=[
        *(prefix + made_up(24) for prefix in ("sk-", "ghp_", "glpat-", "hf_", "xoxb-")),
        "xoxb-1" + made_up(12),
        "AKIA" + made_up(16).upper(),
        f"eyJ{made_up(10)}.eyJ{made_up(10)}.{made_up(10)}",
    ],
    spares=["sk-learn-compatible-estimators", "ghp_" + "x" * 36],
    flags=re.NOFLAG,
)
PRIVATE_KEY = SecretRule(
    "private-key",
    "Encoded lines follow the header of a private key.",
    r"""-----BEGIN[A-Z0-9 ]{0,40}PRIVATE\ KEY(?:\ BLOCK)?-----(?:\s|\\n)*+
        (?P<value>(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]*+\s*+){0,4}[A-Za-z0-9+/=]{16,}+
        (?:(?:\s|\\n)++(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:\s|\\n)*+(?:=|-----END))))*+)""",
    kind="private key",
    hints=("private key",),
    matches=[f"-----BEGIN {'PRIVATE'} KEY-----\n{made_up(64)}"],
    spares=[f"-----BEGIN {'PRIVATE'} KEY-----\n...", f"-----BEGIN PUBLIC KEY-----\n{made_up(64)}"],
    flags=re.NOFLAG,
)
_URL_PASSWORD = SecretRule(
    "password-in-url",
    "A URL gives a user and a password before its host.",
    r"""://(?P<user>[^\s:/@'"`]{0,200}):(?P<value>[^\s/'"`]{1,300})@(?P<host>[\w.\[$<{-]+)""",
    kind="password in a URL",
    hints=("://",),
    accepts=_is_url_password,
    matches=[f"postgres://app:{made_up(12)}@db.internal/shop"],
    spares=["postgres://shop:shop@localhost/shop", "redis://:$PASSWORD@cache"],
)
_AUTHORIZATION_HEADER = SecretRule(
    "authorization-header",
    "A token follows the scheme of an HTTP Authorization header.",
    r"""\b(?:bearer|authorization["']?:\ ?["']?(?:basic|token))\ +(?P<value>[\w.~+/=-]{12,})""",
    kind="access token",
    hints=("bearer ", "authorization"),
    accepts=lambda match: could_be_key(match["value"]),
    matches=[f"Bearer {made_up(24)}", f"Authorization: Basic {made_up(24)}"],
    spares=["Bearer authentication is used."],
)
_COMMAND_PASSWORD = SecretRule(
    "password-in-command",
    "A command line or an SQL statement gives a password.",
    r"""(?:\bcurl\b[^\n]{0,300}?\ (?:-u|--user)[ =]?["']?[^\s:]{1,100}:
        |\b(?:mysql|mysqldump|mariadb)\b[^\n]{0,200}?\ -p["']?
        |\b(?:sshpass|docker\ login\b[^\n]{0,200}?)\ -p\ ?["']?
        |\bredis-cli\b[^\n]{0,200}?\ -a\ ["']?
        |(?i:\bidentified\ by|\bwith\ password)\ ')
        (?P<value>[^\s"'`]{4,})""",
    kind="password",
    hints=(" -p", " -u", " --user", " -a ", "identified by", "with password"),
    accepts=lambda match: could_be_password(match["value"]),
    matches=[
        *(start + made_up(12) for start in ("curl -u ci:", "mysql -p", "sshpass -p ", "docker login -p ")),
        *(start + made_up(12) for start in ("redis-cli -a ", "IDENTIFIED BY '", "WITH PASSWORD '")),
    ],
    spares=["mysql -u root -p shop", "mkdir -p build2024"],
    flags=re.NOFLAG,
)
_LOGIN_PAIR = SecretRule(
    "login-pair",
    "A login is given as a user and a password with a colon or a slash between them.",
    r"""\b(?:credentials?|creds|login|(?:log|sign)\ in\ (?:as|with))(?:\ is|\ are)?:?\ `?[a-z][\w.@-]{1,60}`?
        (?::|\ /\ )`?(?P<value>[^\s"'`/:]{6,100}[^\s"'`/:.,;)])(?![^\s`.,;)])""",
    kind="password",
    hints=("cred", "login", " in as ", " in with "),
    accepts=lambda match: is_surely_password_like(match["value"]),
    matches=[f"Sign in as ops / {made_up(12)} there.", f"creds: ops:{made_up(12)}"],
    spares=["Login page/v2signup is new.", "credentials: user:password"],
)
_RULES = (PRIVATE_KEY, _URL_PASSWORD, _AUTHORIZATION_HEADER, _COMMAND_PASSWORD, _LOGIN_PAIR, ASSIGNED_SECRET)
