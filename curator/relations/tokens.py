"""Cuts a text into words, numbers, paths and the punctuation that parts clauses."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from curator.language.negation import CONTRACTED_NOT
from curator.language.paths import paths_in
from curator.language.sentences import CHINESE
from curator.relations import chinese
from curator.relations.terms import term_of
from curator.relations.vocabulary import (
    CONNECTIVES,
    FILLERS,
    NEGATED_FORMS,
    NEGATIONS,
    PHRASES,
    PREPOSITIONS,
    SYNONYMS,
    UNITS,
)
from curator.text.display import HIDDEN
from curator.text.rules import WordingRule


class Kind(Enum):
    GRAMMAR = auto()
    WORD = auto()
    NUMBER = auto()
    PATH = auto()


class Token(NamedTuple):
    kind: Kind
    word: str
    """The word is in lower case."""
    term: str = ""
    """The term is what is compared. Grammar has none."""
    is_name: bool = False
    """A name is capitalised, quoted or written as code."""


_GRAMMAR = FILLERS | NEGATIONS | CONNECTIVES
_INERT = FILLERS - PREPOSITIONS - {"need", "needed", "required", "require", "instead"}
_PIECE = re.compile(
    r"""
      (?P<path> (?:[a-z]+://|[~.]{0,2}/|\.(?=[a-z]))[\w.*/<>{}@:~%?=&\#-]*[\w*/>}]
              | [\w*-]{1,80}+(?:/[\w.*/<>{}@-]*[\w*/>}]|/|(?:\.[\w-]{1,40}+)*\.[a-z]\w{0,9}\b(?![.(]\w)) )
    | (?P<name> [@\#][a-z][\w/-]* | [a-z]++(?:-[a-z]++){1,4}-\d\w* )
    | (?P<flag> (?<!\w)--?[A-Za-z][\w-]* )
    | (?P<number> v?(?P<digits> (?:^-|(?<=utc|gmt)-)? \d++(?:,\d{3}(?!\d))*+(?:[.:]\d++)*+ ) (?:\.x)?
                  (?P<unit>%|[a-z]{1,3})? (?!\w) (?P<plus>\+)? )
    | (?P<word> \w+(?:'[a-z]+)?(?:\+\+|\#)? )
    | (?P<operator> [!=<>]=+ | && | \|\| | [-=]> | [→<>!](?=.) | ^[→<>+]$ | \#(?=\d) )
    | (?P<stop> [.;!?—–] | ^--?$ ) | (?P<pause> [,()] ) | (?P<sign> [:=] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CODE_WORD = re.compile(r"`([a-z]+)`(\W*)")
_CODE_COMPOUND = re.compile(r"\W{0,3}?`?(?<!-)([a-z]+(?:[-:][a-z]+)+)`(\W*)")
_CONTRACTED_NOT = re.compile(CONTRACTED_NOT)
_AMOUNT = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,15})?")
_LAST_WORDS = r"(?!.*\b(?:must|should|never|always)\b)(?:[^.;\d]|\.(?=\S)){1,160}+[.;]?\s*$"
"""This matches the rest of a text, provided that it gives no order and holds no number."""
_REASON = WordingRule(
    "closing-reason",
    "A statement closes with its reason, which is set aside when two statements are compared.",
    rf"""\s(?:because|so\sthat|otherwise)\s{_LAST_WORDS}
    |,\s(?:since|as\s(?:it|they))\s{_LAST_WORDS}
    |(?:[;.—–]|\s-)\s*+\(?(?:I|[Ii]t|[Tt]hey|[Tt]hat|[Tt]his\s(?:is|keeps|avoids|makes|prevents))
    (?:'\w+)?\s{_LAST_WORDS}""",
    flags=re.NOFLAG,
    matches=["Pin the image because tags move", "Skip the cache, since it lies", "Avoid the ORM; it is slow"],
    spares=["Keep the proxy; it must run first", "Use the pool because it holds 20"],
)
_DATE = r"\d{4}-\d\d-\d\d(?:[T ][\d:.]{5,15}Z?)?"
_STAMP = WordingRule(
    "saving-stamp",
    "A store has stamped a memory with a date or a running number, which is no part of what it says.",
    rf"""^\[?{_DATE}(?:\]:?|:|\s-)\s
    |[(\[](?:as\sof\s|saved\s|noted\s)?{_DATE}[)\]]\.?$
    |[(\[](?:copy|note|seen|session|turn|memory)\s#?\d+[)\]]\.?$""",
    matches=["2031-05-04: Use tabs", "Use tabs (saved 2031-05-04)", "Use tabs (session 12)"],
    spares=["The licence ends on 2031-05-04", "Use the old driver (version 12)"],
)
_PHRASE_STARTS = {tuple(phrase.split()[:2]) for phrase in PHRASES}
_LONGEST_PHRASE = max(len(phrase.split()) for phrase in PHRASES)
_LONGEST_CHUNK = 300


def normalise(text: str) -> str:
    """Return the text without a stamp of when it was saved, and with Chinese cut into words."""
    if text[:1] in "12[" or text.endswith((")", "]", ").")):
        text = _STAMP.regex.sub("", text)
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", HIDDEN.sub("", text)).replace("’", "'")
    return chinese.segment(text) if CHINESE.search(text) else text


def split_reason(text: str) -> tuple[str, str]:
    """Return the statement, and the explanation that closes it, such as "; it is slow"."""
    found = _REASON.regex.search(text, max(8, len(text) - 200))
    if found is None:
        return text, ""
    return text[: found.start()], found.group()


def skeleton(text: str) -> tuple[str, ...]:
    """Return a key that is equal for texts that differ only in case, word forms, fillers and the final stop."""
    parts = list(chain.from_iterable(map(_chunk_skeleton, normalise(text).split())))
    return tuple(parts[:-1] if parts[-1:] == ["."] else parts)


@lru_cache(maxsize=10_000)
def _chunk_skeleton(chunk: str) -> tuple[str, ...]:
    tokens = [token for token in chunk_tokens(chunk) if token.word not in _INERT]
    return tuple(token.word if token.word in NEGATED_FORMS else token.term or token.word for token in tokens)


def tokenise(text: str) -> list[Token]:
    """Return the tokens of a text that has been through `normalise`."""
    tokens = list(chain.from_iterable(map(chunk_tokens, text.split())))
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if token.kind is Kind.NUMBER and index + 1 < len(tokens):
            token, length = _with_unit(token, tokens[index + 1])
        elif index + 1 < len(tokens) and (token.word, tokens[index + 1].word) in _PHRASE_STARTS:
            token, length = _phrase(tokens[index : index + _LONGEST_PHRASE])
        joined.append(token)
        index += length
    return joined


@lru_cache(maxsize=200_000)
def chunk_tokens(chunk: str) -> tuple[Token, ...]:
    """Return the tokens of a stretch without white space."""
    if chunk.isalpha():
        return _word_tokens(chunk, quoted=False)
    if len(chunk) > _LONGEST_CHUNK:
        return (Token(Kind.WORD, chunk, chunk),)
    if (code := _CODE_WORD.fullmatch(chunk)) and code[1] in _GRAMMAR:
        return Token(Kind.WORD, f"`{code[1]}`", code[1], True), *chunk_tokens(code[2])
    if (code := _CODE_COMPOUND.fullmatch(chunk)) and code[1].replace("-", " ") not in PHRASES:
        return Token(Kind.WORD, code[1], code[1], True), *chunk_tokens(code[2])
    if path := _path_with_brackets(chunk):
        before, _, after = chunk.partition(path)
        return *chunk_tokens(before), Token(Kind.PATH, path.lower(), path.lower(), True), *chunk_tokens(after)
    quoted = chunk.lstrip("(*").startswith(("`", '"', "'")) or "`" in chunk
    pieces = _PIECE.finditer(chunk if "/" in chunk else chunk.replace("**", "").replace("()", " "))
    return tuple(token for piece in pieces for token in _piece_tokens(piece, quoted))


def _path_with_brackets(chunk: str) -> str | None:
    """Return a path such as `app/(auth)/login.tsx`, whose brackets would otherwise be read as punctuation."""
    if "/(" not in chunk and "/[" not in chunk and "/{" not in chunk:
        return None
    return next((path for path in paths_in(chunk) if path in chunk and not set(path).isdisjoint("([{")), None)


def _piece_tokens(piece: re.Match[str], quoted: bool) -> tuple[Token, ...]:
    text = piece.group()
    lowered = text.lower()
    match piece.lastgroup:
        case "path" if lowered in ("e.g", "i.e", "and/or"):
            return ()
        case "path" if lowered not in SYNONYMS and not lowered.replace("/", "").isdigit():
            return (Token(Kind.PATH, lowered, lowered.removeprefix("./").rstrip("/") or "/", True),)
        case "number":
            return _number_tokens(
                piece["digits"].replace(",", ""), (piece["unit"] or "").lower(), piece["plus"]
            )
        case "name":
            return (Token(Kind.WORD, lowered, lowered, True),)
        case "flag" | "operator":
            return (Token(Kind.WORD, lowered, text),)
        case "stop":
            return (Token(Kind.GRAMMAR, "."),)
        case "pause":
            return (Token(Kind.GRAMMAR, ","),)
        case _:
            return _word_tokens(text, quoted)


def _word_tokens(text: str, quoted: bool) -> tuple[Token, ...]:
    word = text.lower().strip("_") or text
    if _CONTRACTED_NOT.search(word):
        return Token(Kind.GRAMMAR, "do"), Token(Kind.GRAMMAR, "not")
    return (word_token(word.partition("'")[0], quoted or not text.islower()),)


def word_token(word: str, is_name: bool = False) -> Token:
    meaning = SYNONYMS.get(word, word)
    if meaning in CONNECTIVES:
        return Token(Kind.GRAMMAR, meaning)
    if word in _GRAMMAR:
        return Token(Kind.GRAMMAR, word)
    if meaning.isdigit():
        return Token(Kind.NUMBER, word, meaning)
    positive = NEGATED_FORMS.get(word, word)
    term = "" if positive in FILLERS else term_of(positive)
    return Token(Kind.WORD, word, term, is_name and word.isascii())


def _number_tokens(digits: str, unit: str, plus: str | None) -> tuple[Token, ...]:
    number = Token(Kind.NUMBER, digits, digits)
    if unit:
        number, length = _with_unit(number, Token(Kind.WORD, unit))
        if length == 1:  # The letters are no unit, as in `2fa`.
            number = Token(Kind.NUMBER, digits + unit, digits + unit)
    return (number, word_token("atleast")) if plus else (number,)


def _with_unit(number: Token, following: Token) -> tuple[Token, int]:
    """Join a number to its unit, converted so that 60 seconds are a minute, and count the tokens used."""
    unit = UNITS.get(following.word) or UNITS.get(following.word.removesuffix("s"))
    if unit is None or not _AMOUNT.fullmatch(number.term):
        return number, 1
    base, factor = unit
    amount = f"{float(number.term) * factor:.12g} {base}"
    return Token(Kind.NUMBER, f"{number.word} {following.word}", amount), 2


def _phrase(tokens: list[Token]) -> tuple[Token, int]:
    words = [token.word for token in tokens]
    for length in range(len(words), 1, -1):
        if meaning := PHRASES.get(" ".join(words[:length])):
            return word_token(meaning), length
    return tokens[0], 1
