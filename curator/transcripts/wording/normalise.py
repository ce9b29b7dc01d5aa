"""Turning a sentence as typed into a statement that reads alone, and the same way each time."""

import re
from functools import lru_cache

from curator.language.sentences import CHINESE
from curator.transcripts.wording.prose import with_apostrophes
from curator.transcripts.wording.vocabulary import WELL_KNOWN

_OPENERS = re.compile(
    r"""(?:
        (?:no|nope|nah|yes|yeah|yep|right|well|hmm+|wait|sorry|again|great|perfect|good|thanks
        |important|note|wrong|alright)
        \s?[,.:!-]+\s*
      | (?:ok|okay|oh|ah|and|but|so|also|btw|fyi|please|pls|just|actually|by\ the\ way|one\ more\ thing|yes|yeah|yep
        |from\ now\ on|going\ forward|in\ (?:the\ )?future|for\ future\ reference|as\ a\ (?:general\ )?rule
        |(?:keep|bear|have)\ in\ mind(?:\ that)?|note\ that|put\ in\ there\ that
        |remember(?:\ that|\ to)?(?=\W+\w+\W+\w))
        (?:\s?[,:-]\s*|\s+)
      | (?:不对|不是|不|好的|好|行|对了|对|嗯|另外|还有|注意)\s?[，,。：:！!]\s*
      | [请請]|(?:[以今][后後]|[从從][现現]在(?:[开開]始|起))[，,]?
    )+""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSERS = re.compile(
    r"(?:,? (?:please|pls|thanks|thank you|though|from now on|going forward|(?:and )?remember (?:that|this))"
    r"|, (?:ok|okay)| [:;]-?[)DP]|[，,]?(?:记住了?|谢谢)|[\s.,;:!。，；：！])$",
    re.IGNORECASE,
)
_LEANS_ON_THE_LAST = re.compile(
    r"(?:it|its|that|this(?= is (?!an? )| one| should| must)|they|these are|those|because|otherwise)\b"
    r"|它|这样|因为|否则"
    r"|(?:\S+ ){1,4}(?:it|them|that(?=\W*$| again| any)|this(?=\W*$| again| any))\b",
    re.IGNORECASE,
)
_GIVES_THE_REASON = re.compile(r"(?:because|otherwise|that way)\b|因为|否则|不然", re.IGNORECASE)
_POLITE_ORDER = re.compile(
    r"(?:\w+,? )?(?:can|could|would|will) (?:you|we(?! (?:just )?always)) (?:please |just )*"
    r"(?=always|never|stop|avoid|prefer|remember|make it a)",
    re.IGNORECASE,
)
_REMINDER = re.compile(r"((?:\S+ ){3,}?\S+?)(?<!\byou)(?<!\bto)(?<!\bnot),? remember\?")
_ASKS = re.compile(r"(?:is|are|does|would|will|was)\b", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"[a-z']+[,:]?(?: |$)")


def as_an_order(sentence: str) -> str:
    """`Could you always sign commits?` asks nothing: it is `always sign commits`."""
    if sentence.endswith("remember?") and (reminder := _REMINDER.fullmatch(sentence)):
        return f"Note that {reminder[1]}"
    if sentence.lower().endswith((" ok?", " okay?")) and not _ASKS.match(sentence):
        return sentence.rpartition(" ")[0].rstrip(",")
    polite = _POLITE_ORDER.match(sentence)
    return sentence[polite.end() :].rstrip("? ") if polite else sentence


@lru_cache(maxsize=1024)
def tidy(sentence: str) -> str:
    """Without the words that only tie it to the conversation. Empty when nothing else is left."""
    text = " ".join(as_an_order(sentence).replace("’", "'").split())
    if text.startswith("(") and text.rstrip(".").endswith(")") and text.count("(") == 1:
        text = text.rstrip(".")[1:-1]
    if opening := _OPENERS.match(text):
        text = text[opening.end() :]
    while closing := _CLOSERS.search(text, max(0, len(text) - 25)):
        text = text[: closing.start()]
    if not text:
        return ""
    if "`" not in text:
        text = re.sub(r"\bi\b(?![./])", "I", with_apostrophes(text))
    if _PLAIN_WORD.match(text) and text.split()[0] not in WELL_KNOWN:
        text = text[0].upper() + text[1:]
    return text if text.endswith(("?", "？")) else text + ("。" if CHINESE.search(text) else ".")


def leans_on_the_last(statement: str) -> bool:
    """Whether it makes no sense without the sentence before it."""
    return _LEANS_ON_THE_LAST.match(statement) is not None


def gives_the_reason(sentence: str) -> bool:
    return _GIVES_THE_REASON.match(sentence) is not None
