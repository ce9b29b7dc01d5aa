"""Whether a value is a real credential, or only stands where one would."""

import re
from itertools import chain, pairwise

from curator.text.rules import WordingRule

_SEGMENT = re.compile(r"[A-Za-z0-9]+")
_FOLLOWERS = """
    a:bcdgiklmnprstuvwxy b:aeilorsuy c:acehiklorstu d:adeilorstu e:abcdefghilmnopqrstuvwxy f:aefiloru
    g:aeghilnorsu h:aeiort i:abcdefglmnoprstvxz k:eis l:adeilopstuy m:abeimopsu n:acdefgiklnopstuv
    o:abcdfgiklmnoprstuvw p:aehiloprstuy q:u r:acdefgiklmnoprstuvy s:acehiklopstuy t:acdefhilmoprstuy
    u:abcefgilmnprst v:aei w:aehinors x:ceipt y:npst z:ei
"""
"""For each letter, those that commonly follow it in English."""
_COMMON_PAIRS = frozenset(row[0] + follower for row in _FOLLOWERS.split() for follower in row[2:])
_PLACEHOLDER = WordingRule(
    "secret-placeholder",
    "A variable, a template or a request to fill something in stands where the secret would.",
    r"""^[$%<{\[(*…][^\s]*[>}\])%*…]$|^\$[A-Za-z_{(][A-Za-z_{(:.-]*\d?\W*$|^[<{\[]|^\$[{(]|^%[sdv(]
    |\$\{|\{\{|\#\{|<[\w -]+>|\.\.\.|…|\*\*\*|xxxx|[-_]xxx
    |(?<![a-z])(?:your|placeholder|changeme|change[-_]me|replace[-_]?me|redacted|insert|dummy)(?![a-z])
    |^your|[-_]here$|^[a-z]+[-_](?:pass|password|secret|token|key)$""",
    matches=[
        *("%APP_PW2%", "$TOKEN", "<paste", "$(cat 1", "%s:9", "a${B}", "a{{b}}", "a#{b}", "sk-<id>"),
        *("ab12...", "ab12…", "ab12***", "skxxxx1", "sk-xxx", "changeme2", "yourkey1"),
        *("token-goes-here", "shop_password"),
    ],
    spares=["hunter22", "Tr0ub4dor&3"],
)
_CODE = WordingRule(
    "code-in-place-of-secret",
    "A call, an attribute, a variable's name, an option or a path stands where the secret would.",
    r"""^[A-Za-z_][\w.:]*[(\[<]
    |^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?$
    |^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$
    |^[.~]{0,2}/|^[A-Z]:\\|^[a-z]+://|^--?[a-z]+(?:-[a-z]+)*$|^@[a-z]+/|^&(?:'?[a-z]+|[A-Z][a-z]+)$
    |^[\w.-]+(?:/[\w.-]+)*/(?:[a-z_-]+|[\w-]+\.[a-z]{1,5})?$""",
    matches=[
        *("getenv(", "settings.db2", "DB_PASSWORD_2", "~/keys2", "C:\\keys", "op://Eng/db2", "--from-stdin"),
        *("@shop/auth2", "&str", "config/keys2.json"),
    ],
    spares=["hunter22", "correct-horse-battery"],
    flags=re.NOFLAG,
)
_STOCK_VALUE = WordingRule(
    "stock-password",
    "The value is a password that tutorials use, or the name of an algorithm or a type.",
    r"""^(?:(?:my|some|test|testing|dev|local|demo|sample|fake|mock|new|old|wrong|bad|valid|invalid|secure|strong
        |super|top|the|db|app|user|admin|root|guest|postgres|mysql|redis|minio|default|secret|pass|passwd
        |password|pwd|pw|key|token|api|foo|bar|abc|value|example|p@ssw0rd|passw0rd)[-_]?){1,5}\Z
    |^(?:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|aes-?\d|utf-?\d|base64|oauth2|[hre]s256|u?int\d|[ui]\d\d?)
        [a-z\d]{0,3}(?:[-/][a-z\d/-]{1,12})?\Z""",
    matches=["my-secret-password", "argon2id"],
    spares=["my-own-swordfish", "hunter22"],
)


def is_placeholder(value: str) -> bool:
    """Whether the value is like `$TOKEN`, `<your-key>` or `sk-xxxx`, or a password that tutorials use."""
    return len(set(value)) < 3 or _PLACEHOLDER.found_in(value) or _STOCK_VALUE.found_in(value)


def is_sample(value: str) -> bool:
    """Whether the value is like `password123`, which is most likely made up though some people use it."""
    if "example" in value.lower():
        return "EXAMPLEKEY" in value
    return _STOCK_VALUE.found_in(value.rstrip("!").rstrip("123456"))


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression, a path or a name."""
    return _CODE.found_in(value) and not looks_random(value)


def could_be_password(value: str) -> bool:
    """Words alone are prose or names. A digit or a symbol among them makes a password."""
    if " " in value or is_placeholder(value) or not value.isascii():
        return False
    is_number_or_measure = re.fullmatch(r"[\d.]++[-+/]?(?:[\d.]*|[a-z-]+)%?", value) is not None
    if is_number_or_measure:
        return value.isdigit() and len(value) >= 6
    if looks_random(value):
        return True
    return len(value) >= 6 and re.search(r"\d|\w[!@#$%^&*+]+\w", value) is not None


def is_surely_password_like(value: str) -> bool:
    """A stricter test than `could_be_password`, for places where little else says that it is one."""
    return could_be_password(value) and mixes_letters_and_digits(value) and not is_code(value)


def mixes_letters_and_digits(value: str) -> bool:
    has_digit = re.search(r"\d", value) is not None
    has_letters = re.search(r"[A-Za-z]{2}", value) is not None
    return len(value) >= 7 and has_digit and has_letters


def could_be_key(value: str) -> bool:
    if " " in value or len(value) < 10 or is_placeholder(value):
        return False
    if looks_random(value):
        return True
    is_versioned_name = re.fullmatch(r"[a-z]{3,}(?:-(?:[a-z]+|\d+)){3,}", value) is not None
    digits = sum(character.isdigit() for character in value)
    return not is_versioned_name and len(value) >= 12 and 3 <= digits <= len(value) - 4


def looks_random(value: str) -> bool:
    """Whether the value, or a long stretch of it, does not read as words."""
    scores = [_oddities(segment) for segment in _SEGMENT.findall(value)]
    return any(_is_odd(score, 9) for score in scores) or _is_odd(list(chain.from_iterable(scores)), 14)


def _is_odd(oddities: list[float], fewest: int) -> bool:
    """Words score about 0.1 and random characters 0.6. The longer the stretch, the surer the score."""
    return len(oddities) >= fewest and sum(oddities) >= 0.25 * len(oddities) + 2


def _oddities(segment: str) -> list[float]:
    """Score each pair of neighbouring characters by how unusual it is in a word or a camel-case name."""
    scores = []
    for first, second in pairwise(segment):
        if first.isdigit() != second.isdigit():
            scores.append(1.0)
        elif first.islower() and second.isupper():
            scores.append(0.6)
        elif not first.isdigit():
            scores.append(float((first + second).lower() not in _COMMON_PAIRS))
    return scores
