"""English: how people ask for a rule, and the shades that tell a lasting statement from its look-alikes."""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, Language, Phrase, cue
from curator.transcripts.language.english_facts import EXPLANATIONS, WAYS_OF_THE_PROJECT
from curator.transcripts.language.english_orders import PREFERENCES, PROHIBITIONS, STANDING_RULES
from curator.transcripts.language.vocabulary import ORDER, PRACTICE, PRODUCT, any_of

_WRITE = any_of(
    "add put write save store record note document capture codify include mention make create turn go"
)
_RULE = (
    r"(?:(?:new|global|cursor|claude|project|general|hard|standing|permanent) )*(?:rule|memory|guideline)\b"
)
_RULE_PLACE = (
    r"(?:(?:the|your|our|a|my) )?(?:RULEFILE|(?:\w+ )?(?:rules|guidelines)\b(?! dir)|(?<=your )memory)"
)

_REQUEST = cue(
    Force.EXPLICIT,
    MemoryType.CONSTRAINT,
    "rule rules memory memories guideline guidelines RULEFILE remember memorize memorise note write jot forget "
    "mind future said told mentioned",
    rf"""\b{_WRITE}(?: up| down| or \w+| (?:this|that|it)(?: down)?(?: as| into| in)?)? (?:an?|another|this) {_RULE}
    (?! (?:to|in) (?:the )?(?:CODE|eslint|linter|firewall)| (?:of|cache|store|leak|limit|engine|editor))
    |\b(?!make|create){_WRITE} (?:\w+ ){{0,4}}(?:to|in|into) {_RULE_PLACE}|\b{_WRITE} (?:this|that
    |it) (?:to|in|into) memory\b
    |\b(?:update|amend|change|tighten|improve|edit|fix|extend|modify)\b.{{0,30}}(?:\brules?|RULEFILE|your memory)\b
    .{{0,40}}?\b(?:so (?:that )?(?:you|that|this)|to (?:say|make sure|ensure|state|always|never|remind)|saying)\b
    |{ORDER}(?:remember|memori[sz]e)(?: ?[:,]| (?:that|this|it)\b| for (?:next|the future|later)
    | (?:we|we're|i|i'm|not|to (?:always|never))\b)
    |\b(?:note|write|jot) (?:this|that|it) down\b|\bmake a (?:mental )?note\b|\bfor future reference\b
    |\bi(?:'ve| have)? (?:already )?(?:said|told you|mentioned) (?:this|that) (?:before|already|\w+ times)\b
    |\bso (?:that )?you (?:don't|won't|never) forget|\bkeep (?:this|that) in mind\b""",
)

ENGLISH = Language(
    cues=(*STANDING_RULES, *PROHIBITIONS, *PREFERENCES, *WAYS_OF_THE_PROJECT, *EXPLANATIONS),
    request=_REQUEST,
    request_frame=Phrase(
        r"""(?i)^[^(]{0,100}?(?:\b(?:rules?|memory|guidelines?|remember|note|reference|down)\b|\.mdc?\b`?)
        (?:[^,.:(]{0,40}?(?:\b(?:it|that|which) (?:says|states|specifies)(?: that| to)?
        |\b(?:saying|stating|to say)(?: that| to)?|:
        |\b(?:so|to (?:make sure|ensure))(?: that)?(?: you)?(?= (?:always|never)\b))
        |,? (?:that|to(?= always| never| use| run| not))|,(?! not\b)|(?= (?:we|i|not to)\b))\s"""
    ),
    request_topic=Phrase(
        r"""(?i)(?:\b(?:rules?|memory)|\.mdc?`?) (?:\w+ing \w+ )?(?:on|about|for|that|to|capturing|re|regarding)
         (?!(?:it|this|that)\b)(?:\S+ ){2}"""
    ),
    inquiry=Phrase(
        r"^(?:\w+, )?(?:why|what|where|how|did|didn't|do you|have you|is there|don't|i(?= \w+ (?:a|the"
        r"|it|to)\b))\b(?!.*\bplease)"
    ),
    practice=Phrase(rf"\b(?:{PRACTICE}|TOOL)\b"),
    product=Phrase(rf"\b{PRODUCT}\b"),
    passing=Phrase(
        r"""\b(?:for now|right now|rn|yet|for the (?:moment|time being)|at the moment|this time|this once|today
        |temporarily|(?:in|for) this (?:case|one|task|pr|ticket|branch|step|session|change|commit|test)
        |now\W*$|at this (?:point|stage)|until i|never ?mind|don't (?:worry|bother)|anything else)\b"""
    ),
    tentative=Phrase(
        r"""\b(?:maybe|perhaps|might|not sure|wonder\w*|i guess|what if|consider|could(?! we| you)|seems?|looks like
        |would(?! rather| prefer| like))\b|^(?:like |so |but |and |now )?if (?!you\b)"""
    ),
    pointing=Phrase(
        r"""^(?:\w+,? )?(?:it|this(?! is an? | project| repo| codebase| app)|these|they)\b|\b(?:above|below)\W*$
        |\b(?:this|that|these|those) (?:one|file|function|method|line|part|bit|test|commit|error)s?\b|\bline \d|#\d"""
    ),
    question=Phrase(
        r"""\?\W*$|^(?:\w+, |so |and |but )?(?:why|what|how(?! many times)|where(?! possible)|which|who|is|are|does
        |did|didn't|doesn't|shouldn't|isn't|aren't|(?:do|don't|should|have|can) (?:you|we|i))\b"""
    ),
)
