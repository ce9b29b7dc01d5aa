"""Secrets known by the words around them or by a common prefix, which need no scanner."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from curator.text.secrets.values import is_code, is_placeholder, is_sample, looks_random

MASK = "[REDACTED]"
SAMPLE_KEY = "sample key"
"""The kind of a key that says it is an example: masked all the same, but no cause for alarm."""


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


# Patterns are compiled on first use: most commands never meet a text that needs them.
_PREFIXED = r"""
    (?<![A-Za-z0-9])
    (?: xox[a-z]-\d[\w-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])
      | (?P<prefix> [sr]k[-_] | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]- | xapp- | AIza | hf_ | npm_
                  | pypi- | gsk_ | xai- | whsec_ | m0- | tvly- | dop_v1_ | shpat_ | ya29\. ) [\w-]{16,}
      | eyJ[\w-]{8,2000}+\.eyJ[\w-]{8,}+\.[\w-]{8,} )
"""
_PRIVATE_KEY = r"""
    -----BEGIN[A-Z0-9\ ]{0,40}PRIVATE\ KEY(?:\ BLOCK)?----- (?:\s|\\n)*+
    (?P<value> (?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n]*+\s*+){0,4} [A-Za-z0-9+/=]{16,}+
               (?:(?:\s|\\n)++ (?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:\s|\\n)*+(?:=|-----END))))*+ )
"""
_URL = r"""://(?P<user>[^\s:/@'"`]{0,200}):(?P<value>[^\s/'"`]{1,300})@(?P<host>[\w.\[$<{-]+)"""
_HEADER = r"""(?i)\b(?:bearer|authorization["']?:\ ?["']?(?:basic|token))\ +(?P<value>[\w.~+/=-]{12,})"""
_COMMAND = r"""
    (?: \bcurl\b[^\n]{0,300}?\ (?:-u|--user)[\ =]?["']?[^\s:]{1,100}:
      | \b(?:mysql|mysqldump|mariadb)\b[^\n]{0,200}?\ -p["']?
      | \b(?:sshpass|docker\ login\b[^\n]{0,200}?)\ -p\ ?["']?
      | \bredis-cli\b[^\n]{0,200}?\ -a\ ["']?
      | (?i:\bidentified\ by|\bwith\ password)\ ' )
    (?P<value>[^\s"'`]{4,})
"""
_LOGIN = r"""(?i)
    \b(?:credentials?|creds|login|(?:log|sign)\ in\ (?:as|with))(?:\ is|\ are)?:?\ `?[a-z][\w.@-]{1,60}`?(?::|\ /\ )`?
    (?P<value>[^\s"'`/:]{6,100}[^\s"'`/:.,;)])(?![^\s`.,;)])
"""
_ASSIGNMENT = r"""(?i)
    (?: (?P<password> pass(?:word|wd|phrase|code) | (?<![a-z])(?:pass|pwd|pw) | 密码 | 口令 )
      | secret | token | credentials? | 密钥 | 秘钥 | 令牌
      | (?:api|access|secret|private|auth|account|license|signing|encryption|master|admin|app)[\ _-]?key
      | _key(?:_base)? | (?<=[?&])key | (?<=cookie:\ )sessionid )
    (?: (?P<sign> (?<=password)> | ["'`*]{0,3} [\ \t]{0,8} (?::=|=>|[:=：]) (?:\*\*(?=\ ))? [\ \t]{0,8} )
      | (?: (?:\ (?:for|of|to|on)(?:\ [\w.@-]{1,40}){1,4}?)? \ (?:is(?:\ now)?|was|(?:is\ )?set\ to):?\ +
          | (?<=password)(?:'s|\ changed\ to)\ + | \ ?(?:是|改?为|改成了?)[:：\ ]? | (?P<bare>\ ) ) )
    (?: (?P<quote>["'`]) (?P<quoted>[^\s"'`][^\n"'`]{2,300}) (?P=quote) | (?P<value>[!#-&(-_a-~]{4,}) )
"""

_NAME_CUES = ("pass", "pw", "secret", "token", "key", "credential", "sessionid")
_LOGIN_CUES = ("cred", "login", " in as ", " in with ")
_CHINESE_CUES = ("密码", "口令", "密钥", "秘钥", "令牌")
_COMMAND_CUES = (" -p", " -u", " --user", " -a ", "identified by", "with password")
_LOCAL_HOST = re.compile(r"localhost|127\.0\.0\.1|0\.0\.0\.0|host|hostname|db|postgres|(?:.*\.)?example\.\w+")
_TOKEN_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-"
_SHAPES = bytes(ord("x") if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))


def has_long_token(text: str) -> bool:
    """Whether 16 characters that a key could have stand in a row. Far quicker than a pattern."""
    return b"x" * 16 in text.encode(errors="replace").translate(_SHAPES)


def match_patterns(text: str) -> list[Secret]:
    lowered = text.lower()
    found: list[Secret] = []
    if has_long_token(text):
        found += _prefixed_keys(text)
    if "PRIVATE KEY" in text:
        found += _values(_PRIVATE_KEY, text, "private key", lambda _: True)
    if "@" in text and "://" in text:
        found += _values(_URL, text, "password in a URL", _is_url_password)
    if "bearer " in lowered or "authorization" in lowered:
        found += _values(_HEADER, text, "access token", lambda match: _is_key(match["value"]))
    if _holds_any(lowered, _COMMAND_CUES):
        found += _values(_COMMAND, text, "password", lambda match: _is_password(match["value"]))
    if _holds_any(lowered, _LOGIN_CUES):
        found += _values(_LOGIN, text, "password", lambda match: _is_stated_password(match["value"]))
    if _holds_any(lowered, _NAME_CUES) or (not text.isascii() and _holds_any(text, _CHINESE_CUES)):
        found += _assignments(text)
    return found


def _holds_any(text: str, cues: tuple[str, ...]) -> bool:
    for cue in cues:  # noqa: SIM110 - twice as quick as any(), and run on every text
        if cue in text:
            return True
    return False


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def _values(pattern: str, text: str, kind: str, is_real: Callable[[re.Match[str]], bool]) -> Iterator[Secret]:
    for match in _compiled(pattern).finditer(text):
        if is_real(match):
            yield Secret(*match.span("value"), SAMPLE_KEY if is_sample(match["value"]) else kind)


def _prefixed_keys(text: str) -> Iterator[Secret]:
    for match in _compiled(_PREFIXED).finditer(text):
        key = match.group()
        if "EXAMPLE" in key:
            yield Secret(*match.span(), SAMPLE_KEY)
        elif not is_placeholder(key) and (not match["prefix"] or _is_key(key[len(match["prefix"]) :])):
            yield Secret(*match.span(), "API key")


def _is_url_password(match: re.Match[str]) -> bool:
    value = match["value"]
    if is_placeholder(value) or value == match["user"] or value in ("PASSWORD", "TOKEN", "x-oauth-basic"):
        return False
    is_plain_word = re.fullmatch(r"[a-z_-]+|[A-Z_]+", value) is not None
    return not (is_plain_word and _LOCAL_HOST.fullmatch(match["host"]))


def _assignments(text: str) -> Iterator[Secret]:
    position = 0
    while match := _compiled(_ASSIGNMENT).search(text, position):
        group = "quoted" if match["quoted"] else "value"
        start = match.start(group)
        value = match[group] if match["quoted"] else _unquoted_value(match[group])
        if _is_assigned_secret(match, value):
            kind = "password" if match["password"] else "API key"
            yield Secret(start, start + len(value), SAMPLE_KEY if is_sample(value) else kind)
            position = start + len(value)
        else:
            # The value may itself be the next name, as in `secret: password=…`.
            position = max(start, match.end() - 400)


def _unquoted_value(run: str) -> str:
    """Without the next parameter of a URL or connection string, and without the sentence's punctuation."""
    return re.split(r"[&;,](?=[A-Za-z_]{2,30}=)|\\n|</", run, maxsplit=1)[0].rstrip(".,;:)]}\\|")


def _is_assigned_secret(match: re.Match[str], value: str) -> bool:
    if len(value) < 4 or is_placeholder(value) or is_code(value):
        return False
    name = match.group()[:8].lower()
    if name.startswith(("_key", "key")):
        return " " not in value and len(value) >= 16 and looks_random(value)
    if not match["password"]:
        return _is_key(value) and (not match["bare"] or looks_random(value))
    if match["sign"] == "=" and value.islower() and value.isalpha():
        # `PGPASSWORD=swordfish` is a password, and `connect(password=supplied)` is code.
        return len(value) >= 6 and not match.string.startswith((",", ")"), match.start("value") + len(value))
    is_verb = name.startswith("pass") and not name[4:5].isalpha()
    if is_verb and "=" not in (match["sign"] or ""):
        return not match["bare"] and _is_password(value) and _is_mixed(value)
    if match["quoted"] and match["sign"] and match["quote"] != "`":
        return _is_password(value) or (len(value) >= 8 and value.islower() and " " not in value)
    return _is_password(value) and (not match["bare"] or _is_mixed(value))


def _is_password(value: str) -> bool:
    """Words alone are prose or names; a digit or a symbol among them makes a password."""
    if " " in value or is_placeholder(value) or not value.isascii():
        return False
    if re.fullmatch(r"[\d.]++[-+/]?(?:[\d.]*|[a-z-]+)%?", value):
        return value.isdigit() and len(value) >= 6
    return looks_random(value) or (len(value) >= 6 and re.search(r"\d|\w[!@#$%^&*+]+\w", value) is not None)


def _is_stated_password(value: str) -> bool:
    return _is_password(value) and _is_mixed(value) and not is_code(value)


def _is_mixed(value: str) -> bool:
    return (
        len(value) >= 7
        and re.search(r"\d", value) is not None
        and re.search(r"[A-Za-z]{2}", value) is not None
    )


def _is_key(value: str) -> bool:
    if " " in value or len(value) < 10 or is_placeholder(value):
        return False
    if looks_random(value):
        return True
    digits = sum(character.isdigit() for character in value)
    is_versioned_name = re.fullmatch(r"[a-z]{3,}(?:-(?:[a-z]+|\d+)){3,}", value) is not None
    return not is_versioned_name and (len(value) >= 12 and 3 <= digits <= len(value) - 4)
