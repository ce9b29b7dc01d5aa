"""Whether a value is a real credential, or only stands where one would."""

import re
from itertools import chain, pairwise

_SEGMENT = re.compile(r"[A-Za-z0-9]+")
_FOLLOWERS = """
    a:bcdgiklmnprstuvwxy b:aeilorsuy c:acehiklorstu d:adeilorstu e:abcdefghilmnopqrstuvwxy f:aefiloru
    g:aeghilnorsu h:aeiort i:abcdefglmnoprstvxz k:eis l:adeilopstuy m:abeimopsu n:acdefgiklnopstuv
    o:abcdfgiklmnoprstuvw p:aehiloprstuy q:u r:acdefgiklmnoprstuvy s:acehiklopstuy t:acdefhilmoprstuy
    u:abcefgilmnprst v:aei w:aehinors x:ceipt y:npst z:ei
"""
"""For each letter, those that commonly follow it in English."""
_COMMON_PAIRS = frozenset(row[0] + follower for row in _FOLLOWERS.split() for follower in row[2:])
_PLACEHOLDER = re.compile(
    r"""
    ^[$%<{\[(*…] [^\s]* [>}\])%*…]$ | ^\$[A-Za-z_{(][A-Za-z_{(:.-]*\d?\W*$ | ^[<{\[] | ^\$[{(] | ^%[sdv(]
    | \$\{ | \{\{ | \#\{ | <[\w -]+> | \[redacted | \.\.\. | … | \*\*\* | xxxx | ^x+$ | [-_]xxx
    | (?<![a-z]) (?:your|placeholder|changeme|change[-_]me|replace[-_]?me|redacted|insert|dummy) (?![a-z])
    | ^your | [-_]here$ | ^[a-z]+[-_](?:pass|password|secret|token|key)$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(
    r"""
    ^[A-Za-z_][\w.:]*[(\[<]                  # a call, a look-up or a generic type
    | ^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?$  # an attribute, a file name or a host
    | ^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$        # the name of a variable
    | ^(?:[.~]{0,2}/|[A-Z]:\\|[a-z]+://|--?[a-z]+(?:-[a-z]+)*$|@[a-z]+/|&(?:'?[a-z]+|[A-Z][a-z]+)$)
    | ^[\w.-]+(?:/[\w.-]+)*/(?:[a-z_-]+|[\w-]+\.[a-z]{1,5})?$
    """,
    re.VERBOSE,
)
_STOCK_VALUE = re.compile(
    r"""
    (?: (?:my|some|test|testing|dev|local|demo|sample|fake|mock|new|old|wrong|bad|valid|invalid|secure|strong
          |super|top|the|db|app|user|admin|root|guest|postgres|mysql|redis|minio|default|secret|pass|passwd
          |password|pwd|pw|key|token|api|foo|bar|abc|value|example|p@ssw0rd|passw0rd) [-_]? ){1,5}
    | (?:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|aes-?\d|utf-?\d|base64|oauth2|[hre]s256|u?int\d|[ui]\d\d?)
      [a-z\d]{0,3} (?:[-/][a-z\d/-]{1,12})?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_placeholder(value: str) -> bool:
    """Such as `$TOKEN`, `<your-key>`, `sk-xxxx`, and the passwords that tutorials use."""
    return len(set(value)) < 3 or bool(_PLACEHOLDER.search(value) or _STOCK_VALUE.fullmatch(value))


def is_sample(value: str) -> bool:
    """Such as `password123`: most likely made up, yet some people really use it."""
    if "example" in value.lower():
        return "EXAMPLEKEY" in value
    return _STOCK_VALUE.fullmatch(value.rstrip("!").rstrip("123456")) is not None


def is_code(value: str) -> bool:
    """Whether an unquoted value is an expression, a path or a name."""
    return _CODE.search(value) is not None and not looks_random(value)


def looks_random(value: str) -> bool:
    """Whether it, or a long stretch of it, does not read as words."""
    scores = [_oddities(segment) for segment in _SEGMENT.findall(value)]
    return any(_is_odd(score, 9) for score in scores) or _is_odd(list(chain.from_iterable(scores)), 14)


def _is_odd(oddities: list[float], fewest: int) -> bool:
    """Words score about 0.1 and random characters 0.6. The longer the stretch, the surer the score."""
    return len(oddities) >= fewest and sum(oddities) >= 0.25 * len(oddities) + 2


def _oddities(segment: str) -> list[float]:
    """For each two neighbours but digits, how unlike the inside of a word or a camel-case name they are."""
    scores = []
    for first, second in pairwise(segment):
        if first.isdigit() != second.isdigit():
            scores.append(1.0)
        elif first.islower() and second.isupper():
            scores.append(0.6)
        elif not first.isdigit():
            scores.append(float((first + second).lower() not in _COMMON_PAIRS))
    return scores
