"""Turns a sentence as it was typed into a statement that reads alone, and the same way each time."""

import re
from functools import lru_cache

from curator.language.chinese import simplified
from curator.language.sentences import CHINESE
from curator.text.rules import OpeningRule, WordingRule
from curator.transcripts.wording.prose import with_apostrophes
from curator.transcripts.wording.vocabulary import WELL_KNOWN

_OPENERS = OpeningRule(
    "opening-filler",
    "These opening words only tie a sentence to the conversation.",
    r"""(?:(?:no|nope|nah|yes|yeah|yep|right|well|hmm+|wait|sorry|again|great|perfect|good|thanks|important|note|wrong
    |alright)\s?[,.:!-]+\s*
    |(?:ok|okay|oh|ah|and|but|so|also|btw|fyi|please|pls|just|actually|by the way|one more thing|yes|yeah|yep
    |from now on|going forward|in (?:the )?future|for future reference|as a (?:general )?rule
    |(?:keep|bear|have) in mind(?: that)?|note that|remember(?: that| to)?(?=\W+\w+\W+\w))(?:\s?[,:-]\s*|\s+)
    |(?:不对|不是|不|好的|好|行|对了|对|嗯|另外|还有|注意)\s?[，,。：:！!]\s*
    |请|(?:[以今]后|从现在(?:开始|起))[，,]?)+""",
    matches=["Nope, use tabs", "By the way, CI is slow", "对了，金额用分"],
    spares=["No tabs"],
)
_CLOSERS = WordingRule(
    "closing-filler",
    "These closing words and marks add nothing to a statement.",
    r""",? (?:please|pls|thanks|thank you|though|from now on|going forward|(?:and )?remember (?:that|this))$
    |, (?:ok|okay)$| [:;]-?[)DP]$|[，,]?(?:记住了?|谢谢)$|[\s.,;:!。，；：！]$""",
    matches=["Use tabs, please", "Use tabs, ok", "Use tabs :)", "金额用分，谢谢", "Use tabs!"],
    spares=["Reply with ok"],
)
_LEANS_ON_THE_LAST = OpeningRule(
    "leans-on-the-last",
    "The sentence makes no sense without the one before it.",
    r"""(?:it|its|that|this(?= is (?!an? )| one| should| must)|they|these are|those|because|otherwise)\b
    |(?:它|这样|因为|否则)|(?:\S+ ){1,4}(?:it|them|that(?=\W*$| again| any)|this(?=\W*$| again| any))\b""",
    matches=["They are generated", "它是生成的", "Never commit it"],
    spares=["This is a prototype"],
)
_GIVES_THE_REASON = OpeningRule(
    "gives-the-reason",
    "The sentence gives the reason for the one before it.",
    r"(?:because|otherwise|that way)\b|(?:因为|否则|不然)",
    matches=["Otherwise the build breaks", "不然会超时"],
    spares=["That was slow"],
)
_POLITE_ORDER = OpeningRule(
    "polite-order",
    "These words make a standing order look like a question.",
    r"""(?:\w+,? )?(?:can|could|would|will) (?:you|we(?! (?:just )?always)) (?:please |just )*
    (?=always|never|stop|avoid|prefer|remember|make it a)""",
    matches=["Could you please stop amending?"],
    spares=["Could you rebase?"],
)
_REMINDER = OpeningRule(
    "reminder",
    "A fact is put as a reminder that ends in `remember?`.",
    r"((?:\S+ ){3,}?\S+?)(?<!\byou)(?<!\bto)(?<!\bnot),? remember\?$",
    matches=["The cron box is offline, remember?"],
    spares=["How do you not remember?"],
)
_ASKS = OpeningRule(
    "real-question",
    "A sentence that ends in `ok?` asks something, and is no order.",
    r"(?:is|are|does|would|will|was)\b",
    matches=["Is it always ok?"],
    spares=["Sign your commits, ok?"],
)
_PLAIN_WORD = re.compile(r"[a-z']+[,:]?(?: |$)")


def as_an_order(sentence: str) -> str:
    """`Could you always sign commits?` asks nothing: it is `always sign commits`."""
    if sentence.endswith("remember?") and (reminder := _REMINDER.search(sentence)):
        return f"Note that {reminder[1]}"
    if sentence.lower().endswith((" ok?", " okay?")) and not _ASKS.found_in(sentence):
        return sentence.rpartition(" ")[0].rstrip(",")
    polite = _POLITE_ORDER.search(sentence)
    return sentence[polite.end() :].rstrip("? ") if polite else sentence


@lru_cache(maxsize=1024)
def tidy(sentence: str) -> str:
    """Return the sentence without the words that only tie it to the conversation, which may leave nothing."""
    text = " ".join(as_an_order(sentence).replace("’", "'").split())
    if text.startswith("(") and text.rstrip(".").endswith(")") and text.count("(") == 1:
        text = text.rstrip(".")[1:-1]
    if opening := _OPENERS.search(simplified(text)):
        text = text[opening.end() :]
    while closing := _CLOSERS.regex.search(simplified(text), max(0, len(text) - 25)):
        text = text[: closing.start()]
    if not text:
        return ""
    if "`" not in text:
        text = re.sub(r"\bi\b(?![./])", "I", with_apostrophes(text))
    if _PLAIN_WORD.match(text) and text.split()[0] not in WELL_KNOWN:
        text = text[0].upper() + text[1:]
    if text.endswith(("?", "？")):
        return text
    return text + ("。" if CHINESE.search(text) else ".")


def leans_on_the_last(statement: str) -> bool:
    return _LEANS_ON_THE_LAST.found_in(simplified(statement))


def gives_the_reason(sentence: str) -> bool:
    return _GIVES_THE_REASON.found_in(simplified(sentence))
