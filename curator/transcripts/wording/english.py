"""English: how people ask for a rule, and the shades that tell a lasting statement from its look-alikes."""

from curator.model.memory import MemoryType
from curator.transcripts.wording.cues import CuePhrase, CueStrength, Language, Signal, cue, marks
from curator.transcripts.wording.english_facts import FACTS
from curator.transcripts.wording.english_orders import ORDERS
from curator.transcripts.wording.vocabulary import CLAUSE, PRACTICE, PRODUCT, SETTING, any_of

_WRITE = any_of(
    "add put write save store record note document capture codify include mention make create turn extract"
)
_RULE = (
    r"(?:(?:new|global|cursor|claude|project|general|hard|standing|permanent) )*(?:rule|memory|guideline)\b"
)
_RULE_PLACE = (
    r"(?:(?:the|your|our|a|my) )?(?:RULEFILE|(?:\w+ )?(?:rules|guidelines)\b(?! dir)|(?<=your )memory)"
)

_REQUEST = cue(
    CueStrength.EXPLICIT,
    MemoryType.CONSTRAINT,
    "rule rules memory memories guideline guidelines RULEFILE remember memorize memorise note write jot forget "
    "mind future said told mentioned instructions",
    rf"""\b{_WRITE}(?: up| down| or \w+| (?:this|that|it)(?: down)?(?: as| into| in)?)? (?:an?|another|this) {_RULE}
    (?! (?:to|in) (?:the )?(?:CODE|eslint|linter|firewall)| (?:of|cache|store|leak|limit|engine|editor))
    |\b{_WRITE} (?:\w+ ){{0,4}}(?:in|into|as) an? {_RULE}
    |\b(?:(?!make|create){_WRITE}|go) (?:\w+ ){{0,4}}(?:to|in|into) {_RULE_PLACE}|\b{_WRITE} (?:this|that
    |it) (?:to|in|into) memory\b
    |\b(?:update|amend|adjust|change|tighten|improve|edit|fix|extend|modify)\b
    .{{0,50}}(?:\brules?|RULEFILE|your memory|(?:your|agent|copilot) instructions)\b
    .{{0,40}}?\b(?:so (?:that )?(?:you|agents?|that|this)
    |to (?:say|specify|make sure|ensure|state|always|never|remind)|saying)\b
    |\bupdate (?:the |your )?RULEFILE with (?:this|that|these|what)\b
    |{CLAUSE}(?:remember|memori[sz]e)(?: ?[:,]| that\b| (?:this|it)(?! (?!is|for|in|too|and|next|please)\w)
    | for (?:next|the future|later)| (?:we|we're|i|i'm|not|to (?:always|never))\b)|\bto memori[sz]e\b
    |\b(?:note|write|jot) (?:this|that|it) (?:down|somewhere)\b|\bmake a (?:mental note|note (?:that|of))\b
    |\bfor future reference\b
    |\bi(?:'ve| have)? (?:already )?(?:said|told you|mentioned) (?:this|that) (?:before|already|\w+ times)\b
    |\bso (?:that )?you (?:don't|won't|never) forget|\bkeep (?:this|that) in mind(?:\W*$| for\b| and\b| when)""",
)

_SHADES = {
    Signal.PRACTICE: marks(PRACTICE),
    Signal.SETTING: marks(SETTING),
    Signal.GENERAL: marks(
        """always never ever usually normally typically generally whenever wherever any every everything everywhere
        anywhere anything nobody forever anymore mostly often habit""",
        r"\b(?:each time|at all|all the time|any more|in the past|(?:for|across) all)\b",
    ),
    Signal.SCOPE: marks(
        "our codebase globally",
        r"\b(?:this|the whole|the entire) (?:project|repo|repository|monorepo|team|machine)\b|\bwe\b[^,]*\bhere\b"
        r"|\b(?:across|throughout|(?:any|every)where in) the (?:app|application|project|code|repo)\b",
    ),
    Signal.REASON: marks(
        "because since otherwise cause cuz bc",
        r"\w,? so (?!that\b|far\b|we can\b|i can\b)|\bthat's (?:why|what|how)\b|\bor (?:else|it|the|you)\b",
    ),
    Signal.CONTRAST: marks(
        "only instead rather",
        r"(?:,|\band|\bbut) (?:not|no) \w|\w not (?:in |an? )?\w+\W*$|\bprefer .{3,40} (?:to|over) \w",
    ),
    Signal.ASIDE: marks(
        "btw reminder",
        r"\b(?:by the way|for the record|so you know|oh,? and|heads up)|^remember\b",
    ),
    Signal.PRODUCT: marks(PRODUCT, r"\bby default\b|\bshould return\b"),
    Signal.POINTING: marks(
        "these those above below attached following",
        r"""^(?:\w+,? )?(?:it|it's|they|that|that's)\b|\bthis\b(?! is an? | project| repo| codebase| app| machine)
        |\bthat (?:one|file|function|line|part|test|commit)\b|\bline \d|#\d|\bhere(?:'s| is| are)\b""",
    ),
    Signal.ERRAND: marks(
        "now next",
        r"""\blet's (?!use|go with|stick|stay|switch|avoid)
        |\b(?:can|could) (?:you|we)\b|\b(?:we|i) (?:need|want|have) to (?!use\b)|\bhelp me\b|\b(?:tell|show|give) me\b
        |^(?:\w+,? )?(?:add|create|implement|fix|update|check|look|review|read|explain
        |continue|go ahead|make (?!sure)|move|remove)\b|\b(?:and then|first,? \w+ then)\b""",
    ),
    Signal.EVENT: marks(
        """still error wrong broken failed failing missing issue problem worked didn't did was were tried ran got saw
        see hit wrote done currently successfully incorrect""",
        r"\b(?:is|are|am|isn't|aren't|i'm|it's|we're) (?:not |now )?"
        r"(?!using|going to|planning|\w*thing|staging|string)\w{2,}ing\b"
        r"|\bha(?:s|ve) (?:not )?(?:been|come|\w{3,}ed)\b",
    ),
    Signal.TENTATIVE: marks(
        "maybe perhaps might wonder wondering consider seem seems probably presumably suspect think",
        r"\b(?:not sure|i guess|looks like|could|would(?! rather| prefer| like))\b|^(?:\w+,? )?if (?!you\b|you're)",
    ),
    Signal.PASSING: marks(
        "rn today temporarily nevermind",
        r"""\b(?:(?:for|right) now|(?:for|at) the (?:moment|time being)|this (?:time|once)|at this (?:point|stage)
        |(?:in|for) this (?:case|one|task|pr|ticket|branch|step|session|change|commit|test)
        |(?:don't|not|no need)\b[^,]* yet|until i|never mind|don't (?:worry|bother)|anything else
        |ask (?:me )?any (?:\w+ )?questions?|any changes|right away)\b""",
    ),
    Signal.QUESTION: marks(
        pattern=r"""\?\W*$|^(?:\w+, |so |and |but |also )?(?:why|what|how(?! many times)|where(?! possible)
        |which|who|is|are|does|did|didn't|doesn't
        |shouldn't|isn't|aren't|(?:do|don't|should|have|can) (?:you|we|i))\b"""
    ),
}

ENGLISH = Language(
    cues=(*ORDERS, *FACTS),
    shades=_SHADES,
    request=_REQUEST,
    request_frame=CuePhrase(
        r"""(?i)^[^(]{0,100}?(?:\b(?:rules?|memory|guidelines?|remember|note|reference|down)\b|\.mdc?\b`?)
        (?:[^,.:(]{0,40}?(?:\b(?:it|that|which) (?:says|states|specifies)(?: that| to)?
        |\b(?:saying|stating|to say)(?: that| to)?|:
        |\b(?:so|to (?:make sure|ensure))(?: that)?(?: you)?(?= (?:always|never)\b))
        |,? (?:that|to(?= always| never| use| run| not))|,(?! not\b)|(?= (?:we|i|not to)\b))\s"""
    ),
    request_topic=CuePhrase(
        r"""(?i)(?:\b(?:rules?|memory)|\.mdc?`?) (?:\w+ing \w+ )?(?:on|about|for|that|to|capturing|re|regarding)
         (?!(?:it|this|that)\b)(?:\S+ ){2}"""
    ),
    clause_break=CuePhrase(r"[,;] | [-–—] "),
    inquiry=CuePhrase(
        r"^(?:\w+, )?(?:why|what|where|how|did|didn't|do you|have you|is there(?! a way)|(?:i )?don't|i(?= \w+ (?:a|the"
        r"|it|to)\b))\b(?!.*\bplease)"
    ),
)
