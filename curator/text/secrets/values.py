"""Whether a value is a real credential, or only stands where one would."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SEGMENT = re.compile(r"[A-Za-z0-9]{10,}")
_UNSAYABLE = re.compile(r"^[^aeiouy]*$|[^aeiouy]{6}|q[^ul]", re.IGNORECASE)
_SHORT_WORDS = frozenset(
    ("As", "At", "By", "Db", "Id", "If", "In", "Is", "No", "Of", "On", "Or", "To", "Up", "is", "on", "to")
)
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
    | (?:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|aes-?\d|utf-?\d|base64|oauth2|[hre]s256|u?int\d|[ui]\d\d?)\S*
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
    """Whether it holds a long stretch that does not read as words."""
    return any(_word_share(segment) < 0.66 for segment in _SEGMENT.findall(value) if not segment.isdigit())


def _word_share(segment: str) -> float:
    pieces = _PIECE.findall(segment)
    if len(pieces) <= 2 and len(segment) <= 18:
        return 1.0
    if len(segment) / len(pieces) >= 3.4 and not any(map(_is_long_gibberish, pieces)):
        return 1.0
    return sum(len(piece) for piece in pieces if _is_word(piece)) / len(segment)


def _is_word(piece: str) -> bool:
    if len(piece) < 3 or not piece.isalpha() or _UNSAYABLE.search(piece):
        return piece in _SHORT_WORDS
    return len(piece) <= 18 or sum(map(piece.lower().count, "aeiou")) >= 0.3 * len(piece)


def _is_long_gibberish(piece: str) -> bool:
    return len(piece) >= 6 and not _is_word(piece)
