"""Secrets that follow their name on the same line, as in `password = ...` or "the token is ..."."""

import re
from collections.abc import Iterator

from curator.text.secrets.rule import SAMPLE_KEY, Secret, SecretRule, made_up
from curator.text.secrets.values import (
    could_be_key,
    could_be_password,
    is_code,
    is_placeholder,
    is_sample,
    looks_random,
    mixes_letters_and_digits,
)

_NAME = r"""(?:(?P<password>pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pw)|密码|口令)
    |secret|token|credentials?|密钥|秘钥|令牌
    |(?:api|access|secret|private|auth|account|license|signing|encryption|master|admin|app)[ _-]?key
    |_key(?:_base)?|(?<=[?&])key|(?<=cookie:\ )sessionid)"""
_SIGN = r"""(?P<sign>(?<=password)>|["'`*]{0,3}[ \t]{0,8}(?::=|=>|[:=：])(?:\*\*(?=\ ))?[ \t]{0,8})"""
_VERB = r"""(?:\ (?:for|of|to|on)(?:\ [\w.@-]{1,40}){1,4}?)?\ (?:is(?:\ now)?|was|(?:is\ )?set\ to):?\ +
    |(?<=password)(?:'s|\ changed\ to)\ +|\ ?(?:是|改?为|改成了?)[:： ]?"""
_VALUE = r"""(?:(?P<quote>["'`])(?P<quoted>[^\s"'`][^\n"'`]{2,300})(?P=quote)|(?P<value>[!#-&(-_a-~]{4,}))"""
_LONGEST_REREAD = 400


class _AssignmentRule(SecretRule):
    def secrets_in(self, text: str) -> Iterator[Secret]:
        position = 0
        while match := self.regex.search(text, position):
            if match["quoted"]:
                start, value = match.start("quoted"), match["quoted"]
            else:
                start, value = match.start("value"), _unquoted_value(match["value"])
            if _is_assigned_secret(match, value):
                kind = "password" if match["password"] else self.kind
                yield Secret(start, start + len(value), SAMPLE_KEY if is_sample(value) else kind)
                position = start + len(value)
            else:
                # The value may itself be the next name, as in `secret: password=…`.
                position = max(start, match.end() - _LONGEST_REREAD)


def _unquoted_value(run: str) -> str:
    """Cut off the next parameter of a URL or connection string, and the sentence's punctuation."""
    return re.split(r"[&;,](?=[A-Za-z_]{2,30}=)|\\n|</", run, maxsplit=1)[0].rstrip(".,;:)]}\\|")


def _is_assigned_secret(match: re.Match[str], value: str) -> bool:
    if len(value) < 4 or is_placeholder(value) or is_code(value):
        return False
    if match["password"]:
        return _is_assigned_password(match, value)
    is_named_only_key = match.group().lower().startswith(("_key", "key"))
    if is_named_only_key:
        return " " not in value and len(value) >= 16 and looks_random(value)
    if match["bare"]:
        return could_be_key(value) and looks_random(value)
    return could_be_key(value)


def _is_assigned_password(match: re.Match[str], value: str) -> bool:
    sign = match["sign"] or ""
    if sign == "=" and value.islower() and value.isalpha():
        # `PGPASSWORD=swordfish` is a password, and `connect(password=supplied)` is code.
        is_argument = match.string.startswith((",", ")"), match.start("value") + len(value))
        return len(value) >= 6 and not is_argument
    name = match.group().lower()
    may_be_the_verb = name.startswith("pass") and not name[4:5].isalpha() and "=" not in sign
    if may_be_the_verb and match["bare"]:
        return False
    if may_be_the_verb or match["bare"]:
        return could_be_password(value) and mixes_letters_and_digits(value)
    is_string_literal = bool(match["quoted"] and sign) and match["quote"] != "`"
    is_passphrase = len(value) >= 8 and value.islower() and " " not in value
    return could_be_password(value) or (is_string_literal and is_passphrase)


ASSIGNED_SECRET = _AssignmentRule(
    "assigned-secret",
    "A value that could be a password or a key follows a name for one.",
    rf"{_NAME}(?:{_SIGN}|{_VERB}|(?P<bare>\ )){_VALUE}",
    kind="API key",
    hints=(
        *("pass", "pw", "secret", "token", "key", "credential", "sessionid"),
        *("密码", "口令", "密钥", "秘钥", "令牌"),
    ),
    matches=[
        *(f"{name}: {made_up(12)}" for name in ("passphrase", "pwd", "密码", "口令")),
        *(f"{name}={made_up(20)}" for name in ("secret", "token", "credential", "密钥", "秘钥", "令牌")),
        *(f"{name}={made_up(20)}" for name in ("apikey", "STORE_KEY", "/tiles?key", "Cookie: sessionid")),
        f"<password>{made_up(12)}</password>",
        f"The password for the demo shop is {made_up(12)}.",
        f"The password changed to {made_up(12)}.",
        f"密码改成了{made_up(12)}",
        f"Use the token {made_up(20)} there.",
    ],
    spares=["The password is required.", "connect(password=supplied)", "All tests pass: 120/120"],
)
