"""The forms in which people tell, in English, how their project works.

Lasting things are said in the simple present, of `we`, of the project or of a whole kind.
"""

from curator.model.memory import MemoryType
from curator.transcripts.wording.cues import CueStrength, cue
from curator.transcripts.wording.vocabulary import (
    ADVERB,
    CLAUSE,
    HABIT,
    KIND,
    NAME,
    NOT_THIS_ONE,
    PLURAL_VERBS,
    SINGULAR_VERBS,
    any_of,
)

EXPLICIT, STRONG, FAIR, WEAK = CueStrength
DECISION, FACT = MemoryType.DECISION, MemoryType.FACT

_PLURAL_VERB, _SINGULAR_VERB = any_of(PLURAL_VERBS), any_of(SINGULAR_VERBS)
_PROJECT = any_of("project repo repository codebase monorepo app application team company stack tool library")
_LASTING_STATE = any_of(
    """stored kept hosted located written built generated managed owned shared called named used handled served
    deployed run protected frozen pinned read-?only behind"""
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
        rf"""{CLAUSE}(?<!so )we {ADVERB}(?:don't )?{HABIT}\b(?! (?:this|that|these|them|into)\b)
        |\bthe \w+ we use is\b
        |\b(?:like|as|how) we (?:always |\w+ly )?do\b|\bwe {ADVERB}don't support\b
        |(?<!\bas )\bwe(?:'ve| have)?
         (?:switched|migrated|moved (?:to|from|off|away)|dropped|chose|picked|went with|stopped)\b
        |{CLAUSE}we(?:'re| are| aren't) (?:not |no longer )?{ADVERB}
        (?:using(?! (?:for|in|an?)\b)|on \w+ \d|supporting|targeting|an? |prototyping)""",
    ),
    cue(
        FAIR,
        DECISION,
        "planning going we'll will",
        r"""\b(?:i|we)(?:'m|'re| am| are| aren't) (?:not )?(?:planning (?:on|to)|going to)
         (?:us(?:e|ing)|adopt|support|host|migrate to|switch to)(?:ing)? (?!th(?:is|at|ese)\b|it\b)
        |\bwe(?:'ll| will| won't) (?:be using|never|use) (?!th(?:is|at|ese)\b|it\b)""",
    ),
    cue(
        FAIR,
        DECISION,
        "intentional intentionally deliberate deliberately design purpose reason why truth backward backwards",
        r"""(?:\b(?:is|are|was)|'s) (?:intentional|deliberate|by design|on purpose)\b
        |\b(?:is|as) (?:the|our) (?:single )?source of truth\b
        |\b(?:we|i) (?:intentionally|deliberately)\b|(?:'s| is) (?:why|the reason) we\b
        |\b(?:no|not|don't|without)\b.{0,30}\bbackwards? compat""",
    ),
    cue(
        STRONG,
        FACT,
        "i'm i i'll we're we my me",
        rf"""\b(?:i'm|i am|we're|we are) (?:on|using|running|\w+ing (?:on|in)) (?:an? |the )?(?:SYSTEM|TOOL)\b
        (?! (?:install|run|test|build|push|pull))
        |\bmy (?:\w+ )?(?:os|shell|machine|terminal|editor|ide) is\b(?! (?:not|\w+ing)\b)
        |\bi(?:'m| am) (?:an? )?(?:beginner|new to|not an? (?:developer|programmer|coder))\b
        |(?:{CLAUSE}|that )i {ADVERB}(?:don't )?use (?:TOOL|SYSTEM)\b
        |(?:\bi(?:'ll| will)?|let me) {ADVERB}(?:run|start|do|handle|test|commit|push|deploy) {NOT_THIS_ONE}
        .{{0,40}}\b(?:myself|manually|in (?:an? |my )?(?:own|separate|external|other|another) \w)""",
    ),
    cue(
        FAIR,
        FACT,
        "this our my the it's its",
        rf"""{CLAUSE}(?:this|our|the|my) {_PROJECT} {ADVERB}(?:uses|doesn't use|is using|targets|follows|ships
        |runs on|is (?:{_LASTING_STATE}|(?:an? |on |in )?TOOL))\b
        |{CLAUSE}(?:our|my) (?:\w+ ){{1,2}}(?:is|are) {ADVERB}(?:{_LASTING_STATE}|at CODE)\b
        |\b(?:this is(?:n't)?|it'?s) {ADVERB}an? (?:[\w-]+ ){{0,4}}
        (?:{_PROJECT}|game|site|service|prototype|poc|mvp|proof of concept)\b""",
    ),
    cue(
        FAIR,
        FACT,
        "note mind account fyi aware realize realise understand",
        r"""\b(?:note|in mind|into account|be aware|(?:to|also) (?:reali[sz]e|understand)) that
         (?!you (?:\w+ed|made|did)|\w+ might)|^fyi\b|fyi\W*$|^note: \w
        |(?<!should )\bkeep in mind(?: ?[:,]| (?:we|i|the|you)\b)|\bkeep that in mind""",
    ),
    cue(
        FAIR,
        FACT,
        "running targeting using run",
        r"\bi(?:'m| am)? (?:running|targeting|using|run)\b.{0,40}\b(?:on (?:an?|my) \w|SYSTEM)",
    ),
    cue(
        FAIR,
        FACT,
        "is are have",
        rf"""(?:{CLAUSE}|that )(?:the|my|our) (?:[\w-]+ ){{1,3}}(?:is|are)
         (?:located |documented |defined )?(?:in|at|under)
         CODE(?: folder| directory| repo)?(?:\W*$|, | and\b)|\b(?:you|we) have (?:access to|a local)\b""",
    ),
    cue(
        FAIR,
        MemoryType.BUG,
        "known flaky",
        r"\bknown (?:bug|issue|problem|limitation)\b|\b(?:is|are) flaky\b",
    ),
    cue(
        WEAK,
        FACT,
        PLURAL_VERBS,
        rf"^(?:\w+, )?{KIND} {ADVERB}{_PLURAL_VERB}\b(?! (?:\w+ing|not|now|still)\b)",
    ),
    cue(
        WEAK,
        FACT,
        f"{SINGULAR_VERBS} are support work",
        rf"""\b(?<!\bit )(?:is|are) (?!never){ADVERB}(?:auto-?)?{_LASTING_STATE}\b|{NAME} means\b
        |{NAME} is the (?:name|id|url|path|port) (?:of|for)\b
        |\b(?:is|are) (?:\w+ ){{0,3}}?\w+(?:,| and|, it's)? (?:not|it isn't) (?:an? \w|(?:in )?{NAME})
        |{CLAUSE}(?:TOOL|SYSTEM|prod|production|staging|ci|master|main|(?:our|my) (?:\w+ )??\w+)
         {ADVERB}{_SINGULAR_VERB}\b
        |\b(?:is|runs on|uses|requires|needs|supports?|work on) (?:an? )?(?:\w+ )?(?:TOOL|SYSTEM)\b
        |\b(?:is|runs|running) on port\b""",
    ),
    cue(
        WEAK,
        FACT,
        "why what point have",
        r"""\bthat(?:'s| is) (?:why|what .{3,40} for)\b|\bthe (?:whole )?point (?:of .{2,30} )?is\b
        |\b(?:i|we) only have\b|\b(?:since|because) we don't have\b""",
    ),
)
