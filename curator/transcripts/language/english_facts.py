"""The forms in which people tell, in English, how their project works.

Lasting things are said in the simple present, of `we`, of the project or of a whole kind.
"""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, cue
from curator.transcripts.language.vocabulary import (
    ADVERB,
    CLAUSE,
    HABIT,
    KIND,
    NAME,
    NOT_THIS_ONE,
    PLURAL_VERBS,
    SINGULAR_VERBS,
    THING,
    any_of,
)

EXPLICIT, STRONG, FAIR, WEAK, FAINT = Force
DECISION, FACT = MemoryType.DECISION, MemoryType.FACT

_PLURAL_VERB, _SINGULAR_VERB = any_of(PLURAL_VERBS), any_of(SINGULAR_VERBS)
_PROJECT = any_of("project repo repository codebase monorepo app application team company stack tool library")
_LASTING_STATE = any_of(
    """stored kept hosted located written built generated managed owned shared called named used handled served
    deployed protected frozen pinned read-?only behind"""
)

FACTS = (
    cue(
        STRONG,
        DECISION,
        "we we're we've our decided",
        rf"""\bwe(?: {ADVERB}(?:use|don't use|will use)|(?:'re| are| aren't) (?:not )?{ADVERB}using) (?:\w+ )?TOOL\b
        |\b(?:we|i)(?:'ve| have)? (?:decided|agreed|standardi[sz]ed|settled)\b
        |\bwe (?:no longer {HABIT}|don't (?:have|{HABIT})\b.{{3,60}}any ?more)\b
        |\bour (?:\w+ )?(?:convention|standard|policy|practice|style|workflow|stack) is\b""",
    ),
    cue(
        FAIR,
        DECISION,
        "we we're we've",
        rf"""{CLAUSE}(?<!so )we {ADVERB}(?:don't )?(?!get|look|work|start|try|do have){HABIT}\b
        (?! (?:this|that|these|them)\b)
        |\b(?:like|as|how) we (?:always |\w+ly )?do\b|\bwe {ADVERB}don't support\b
        |\bwe(?:'ve| have)? (?:switched|migrated|moved (?:to|from|off|away)|dropped|chose|picked|went with|stopped)\b
        |\bwe(?:'re| are| aren't) (?:not |no longer )?{ADVERB}(?:using|supporting|an? |prototyping)""",
    ),
    cue(
        FAIR,
        DECISION,
        "intentional intentionally deliberate deliberately design purpose reason why truth backward backwards",
        r"""(?:\b(?:is|are|was)|'s) (?:intentional|deliberate|by design|on purpose)\b|\bsource of truth\b
        |\b(?:we|i) (?:intentionally|deliberately)\b|(?:'s| is) (?:why|the reason) we\b|\bbackwards? compat""",
    ),
    cue(
        STRONG,
        FACT,
        "i'm i i'll we're we my",
        rf"""\b(?:i'm|i am|we're|we are) (?:on|using|running|\w+ing (?:on|in)) (?:an? )?(?:SYSTEM|TOOL)\b
        (?! (?:install|run|test|build|push|pull))|\bmy (?:os|shell|machine|terminal|editor|ide) is\b
        |\bi(?:'m| am) (?:an? )?(?:beginner|new to|not an? (?:developer|programmer|coder))\b
        |{CLAUSE}i {ADVERB}(?:don't )?use (?:TOOL|SYSTEM)\b
        |\bi(?:'ll| will)? {ADVERB}(?:run|start|do|handle|test|commit|push|deploy) {NOT_THIS_ONE}
        .{{0,40}}\b(?:myself|manually|in (?:an? |my )?(?:own|separate|external|other|another) \w)""",
    ),
    cue(
        FAIR,
        FACT,
        "this our my the",
        rf"""{CLAUSE}(?:this|our|the|my) {_PROJECT} {ADVERB}(?:uses|doesn't use|is using|targets|follows|ships
        |runs on|is (?:{_LASTING_STATE}|(?:an? |on |in )?TOOL))\b
        |\bthis is {ADVERB}an? (?:[\w-]+ ){{0,5}}(?:{_PROJECT}|prototype|poc|mvp|proof of concept)\b""",
    ),
    cue(
        FAIR,
        MemoryType.BUG,
        "known flaky deprecated",
        r"\bknown (?:bug|issue|problem|limitation)\b|\b(?:is|are) (?:flaky|deprecated)\b",
    ),
    cue(
        WEAK,
        FACT,
        PLURAL_VERBS,
        rf"(?:{CLAUSE}|sure ){KIND} {ADVERB}{_PLURAL_VERB}\b(?! (?:\w+ing|not \w+ing|now|still)\b)",
    ),
    cue(
        WEAK,
        FACT,
        f"{SINGULAR_VERBS} are support work",
        rf"""\b(?<!\bit )(?:is|are) (?!never){ADVERB}(?:auto-?)?{_LASTING_STATE}\b|{NAME} means\b
        |\b(?:is|are) (?:\w+ ){{1,3}}?\w+(?:,| and|, it is|, it's)? (?:not|it isn't) (?:an? \w|(?:in )?{NAME})
        |{CLAUSE}(?:TOOL|SYSTEM|prod|production|staging|ci|master|main|(?:our|my) (?:\w+ )??\w+)
         {ADVERB}{_SINGULAR_VERB}\b
        |\b(?:is|runs on|uses|requires|needs|supports?|work on) (?:an? )?(?:\w+ )?(?:TOOL|SYSTEM)\b""",
    ),
    cue(
        WEAK,
        FACT,
        "why what point have my",
        r"""\bthat(?:'s| is) (?:why|what .{3,40} for)\b|\bthe (?:whole )?point (?:of .{2,30} )?is\b
        |\b(?:i|we) (?:already|only) have\b|\bon my (?:SYSTEM|machine|laptop)\b""",
    ),
    cue(
        FAINT,
        FACT,
        f"{SINGULAR_VERBS} are there's",
        rf"{CLAUSE}(?:{THING} {ADVERB}(?:{_SINGULAR_VERB}|are)|there(?:'s| is) no)\b",
    ),
)
