"""Lists the English signals that tell a lasting statement from its look-alikes, and puts the rules together."""

import re

from curator.transcripts.wording.cues import LanguageRules, SentenceRule, Signal, SignalWords
from curator.transcripts.wording.english_facts import FACTS
from curator.transcripts.wording.english_orders import ORDERS
from curator.transcripts.wording.english_preferences import PREFERENCES
from curator.transcripts.wording.english_requests import INQUIRY, REQUEST_FRAME, REQUEST_TOPIC, REQUESTS
from curator.transcripts.wording.vocabulary import PRACTICE, PRODUCT, SETTING

_GENERAL = SentenceRule(
    "signal-general",
    "The sentence speaks of every case.",
    r"\b(?:each time|at all|all the time|any more|in the past|(?:for|across) all)\b",
    matches=["No mocks at all"],
    spares=["All done"],
)
_SCOPE = SentenceRule(
    "signal-scope",
    "The sentence names the project as a whole.",
    r"""\b(?:this|the whole|the entire) (?:project|repo|repository|monorepo|team|machine)\b|\bwe\b[^,]*\bhere\b
    |\b(?:across|throughout|(?:any|every)where in) the (?:app|application|project|code|repo)\b""",
    matches=["No tabs in this repo", "We squash here", "Use it throughout the app"],
    spares=["No tabs in this file"],
)
_REASON = SentenceRule(
    "signal-reason",
    "The sentence gives a reason.",
    r"\w,? so (?!that\b|far\b|we can\b|i can\b)|\bthat's (?:why|what|how)\b|\bor (?:else|it|the|you)\b",
    matches=["CI is slow, so batch pushes", "That's why it is pinned", "Pin it or the build breaks"],
    spares=["Fine so far"],
)
_CONTRAST = SentenceRule(
    "signal-contrast",
    "The sentence sets one way against another.",
    r"(?:,|\band|\bbut) (?:not|no) \w|\w not (?:in |an? )?\w+\W*$|\bprefer .{3,40} (?:to|over) \w",
    matches=["Small commits and no fixups", "Cents not euros", "Prefer maps over loops"],
    spares=["Not sure about it"],
)
_ASIDE = SentenceRule(
    "signal-aside",
    "The sentence is offered as background.",
    r"\b(?:by the way|for the record|so you know|oh,? and|heads up)|^remember\b",
    matches=["Heads up, CI is slow", "Remember CI is slow"],
    spares=["I can't remember"],
)
_PRODUCT = SentenceRule(
    "signal-product",
    "The sentence is about what the program does.",
    r"\bby default\b|\bshould return\b",
    matches=["Collapse it by default", "Lookups should return null"],
    spares=["The default branch is trunk"],
)
_POINTING = SentenceRule(
    "signal-pointing",
    "The sentence points at one thing that is on the table now.",
    r"""^(?:\w+,? )?(?:it|it's|they|that|that's)\b|\bthis\b(?! is an? | project| repo| codebase| app| machine)
    |\bthat (?:one|file|function|line|part|test|commit)\b|\bline \d|#\d|\bhere(?:'s| is| are)\b""",
    matches=[
        "It leaks",
        "Rename this",
        "Now drop only that file",
        "See line 4",
        "See #12",
        "Here is the log",
    ],
    spares=["Tabs in this repo"],
)
_ERRAND = SentenceRule(
    "signal-errand",
    "The sentence asks for one piece of work.",
    r"""\blet's (?!use|go with|stick|stay|switch|avoid)
    |\b(?:can|could) (?:you|we)\b|\b(?:we|i) (?:need|want|have) to (?!use\b)|\b(?:help|tell|show|give) me\b
    |^(?:\w+,? )?(?:add|create|implement|fix|update|check|look|review|read|explain
    |continue|go ahead|make (?!sure)|move|remove)\b|\b(?:and then|first,? \w+ then)\b""",
    matches=["Let's try", "Can you try", "We need to ship", "Show me", "Fix the login", "Lint and then push"],
    spares=["Let's use tabs", "Make sure tags are signed"],
)
_EVENT = SentenceRule(
    "signal-event",
    "The sentence tells what is happening, or what has happened.",
    r"""\b(?:is|are|am|isn't|aren't|i'm|it's|we're) (?:not |now )?
    (?!using|going to|planning|\w*thing|staging|string)\w{2,}ing\b|\bha(?:s|ve) (?:not )?(?:been|come|\w{3,}ed)\b""",
    matches=["The worker is hanging", "The port has changed"],
    spares=["We're using queues"],
)
_TENTATIVE = SentenceRule(
    "signal-tentative",
    "The sentence is a guess, or holds only under a condition.",
    r"\b(?:not sure|i guess|looks like|could|would(?! rather| prefer| like))\b|^(?:\w+,? )?if (?!you\b|you're)",
    matches=["I guess tabs are fine", "If the disk is full, it stops"],
    spares=["I would rather have tabs", "If you add a route, test it"],
)
_PASSING = SentenceRule(
    "signal-passing",
    "The sentence limits itself to the task at hand.",
    r"""\b(?:(?:for|right) now|(?:for|at) the (?:moment|time being)|this (?:time|once)|at this (?:point|stage)
    |(?:in|for) this (?:case|one|task|pr|ticket|branch|step|session|change|commit|test)
    |(?:don't|not|no need)\b[^,]* yet|until i|never mind|don't (?:worry|bother)|anything else
    |ask (?:me )?any (?:\w+ )?questions?|any changes|right away)\b""",
    matches=["Skip the linter for now", "Don't merge yet"],
    spares=["Skip the linter in this repo"],
)
_QUESTION = SentenceRule(
    "signal-question",
    "The sentence is a question, with or without its mark.",
    r"""\?\W*$|^(?:\w+, |so |and |but |also )?(?:why|what|how|where(?! possible)|which|who|is|are|does|did|didn't
    |doesn't|shouldn't|isn't|aren't|(?:do|don't|should|have|can) (?:you|we|i))\b""",
    matches=["Tabs?", "Why do we always squash"],
    spares=["Where possible, squash"],
)

_SIGNALS = {
    Signal.PRACTICE: SignalWords(PRACTICE),
    Signal.SETTING: SignalWords(SETTING),
    Signal.GENERAL: SignalWords(
        """always never ever usually normally typically generally whenever wherever any every everything everywhere
        anywhere anything nobody forever anymore mostly often habit""",
        _GENERAL,
    ),
    Signal.SCOPE: SignalWords("our codebase globally", _SCOPE),
    Signal.REASON: SignalWords("because since otherwise cause cuz bc", _REASON),
    Signal.CONTRAST: SignalWords("only instead rather", _CONTRAST),
    Signal.ASIDE: SignalWords("btw reminder", _ASIDE),
    Signal.PRODUCT: SignalWords(PRODUCT, _PRODUCT),
    Signal.POINTING: SignalWords("these those above below attached following", _POINTING),
    Signal.ERRAND: SignalWords("now next", _ERRAND),
    Signal.EVENT: SignalWords(
        """still error wrong broken failed failing missing issue problem worked didn't did was were tried ran got saw
        see hit wrote done currently successfully incorrect""",
        _EVENT,
    ),
    Signal.TENTATIVE: SignalWords(
        "maybe perhaps might wonder wondering consider seem seems probably presumably suspect think",
        _TENTATIVE,
    ),
    Signal.PASSING: SignalWords("rn today temporarily", _PASSING),
    Signal.QUESTION: SignalWords("", _QUESTION),
}

ENGLISH = LanguageRules(
    cues=(*ORDERS, *PREFERENCES, *FACTS),
    signals=_SIGNALS,
    requests=REQUESTS,
    request_frame=REQUEST_FRAME,
    request_topic=REQUEST_TOPIC,
    inquiry=INQUIRY,
    clause_break=re.compile(r"[,;] | [-–—] "),
)
