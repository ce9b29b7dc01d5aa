"""How people tell, in English, how their project works: as "we", or in passing."""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, cue
from curator.transcripts.language.vocabulary import BARE_PLURAL, INFRASTRUCTURE, NAME, ORDER

EXPLICIT, STRONG, FAIR, WEAK, FAINT = Force
DECISION, FACT = MemoryType.DECISION, MemoryType.FACT

_WE = rf"(?:{ORDER}|because |since |here,? |remember,? |that )we"
_OFTEN = r"(?:only |now |usually |normally |generally |typically |just |already |currently )?"
_PROJECT = (
    r"(?:project|repo|repository|codebase|monorepo|app|application|team|company|stack|backend|frontend)"
)

WAYS_OF_THE_PROJECT = (
    cue(
        FAIR,
        DECISION,
        "we we're we've our",
        rf"""{_WE}(?: {_OFTEN}(?:use|don't use|will use|will be using)|(?:'re| are| aren't) (?:not )?{_OFTEN}using)
         (?:only )?(?:[\w-]+ )?TOOL\b
        |{_WE}(?: (?:don't|no longer) (?:use|support|allow|do|commit|write|maintain)(?! it\b)
        |(?:'re (?:not|no longer)| are no longer| aren't) (?:using|supporting)
        |(?:'ve| have)? (?:decided|agreed|standardi[sz]ed))\b
        |\bwe (?:don't|no longer) (?:have|need|run|want)\b.{{0,60}}\b(?:any ?more|ever)\b|\bwe no longer \w
        |\bour (?:\w+ )?(?:convention|standard|policy|practice|style|workflow|stack) is\b""",
    ),
    cue(
        WEAK,
        DECISION,
        "we we're we've backward backwards",
        rf"""{_WE}(?: {_OFTEN}(?:use|prefer|deploy|target|support|follow|store|name|will use|can't (?:use
        |change|upgrade))
        |(?:'re| are) {_OFTEN}using|(?:'ve| have)? (?:switched|migrated|moved) (?:to|from|away|off))\b
        (?! (?:it|this|that|these|them|the (?:wrong|same|next))\b)
        |\b(?:no need (?:for|to \w+)|don't (?:need|care about|worry about)) (?:\w+ )?backwards?\b""",
    ),
    cue(
        FAINT,
        MemoryType.PREFERENCE,
        "we",
        rf"""{_WE} (?:don't want|shouldn't|want (?!to\b)|should (?:be using|use|only|prefer)
        |keep|put|run|write|squash|rebase|commit|test|release|ship|version|pin|only \w+
        |don't need to (?:support|keep|maintain))""",
    ),
    cue(
        FAIR,
        FACT,
        "prototype poc mvp concept project repo repository codebase monorepo app application team "
        "company stack backend frontend",
        rf"""\b(?:this|our|the|my) {_PROJECT} (?:only |always |never )?(?:uses|doesn't use|is using|targets|follows
        |runs on|is (?:built|written|hosted|deployed) (?:with|in|on|using|to)|is (?:an? |on |in )?TOOL)\b
        |\b(?:in|for) (?:this|our) (?:project|repo|repository|codebase|team),? (?:we(?! want to)|you|all
        |always|never|use)\b
        |\b(?:use|uses|using)\b.{{1,40}}\b(?:in|for|across) (?:this|our|the whole) (?:project|repo|codebase)\b
        |\bthis is (?:just |only )?an? (?:[\w-]+ ){{1,5}}(?:project|repo|monorepo|app)\b
        |\bthis is (?:just |only )?an? (?:prototype|poc|mvp|proof of concept)\b""",
    ),
    cue(
        FAIR,
        MemoryType.CONSTRAINT,
        "belong belongs live lives go goes kept",
        rf"""\bbelongs? (?:in|under|inside)\b|\b(?:should|must)(?: all| always| only)? (?:live|be kept) (?:in|under)\b
        |\w+s (?:should |must |all |always )?(?:go|live) (?:in|under|into) (?:the )?CODE
        |{ORDER}{BARE_PLURAL} (?:should |must |always )?(?:go|live) (?:in|under|through)\b""",
    ),
    cue(
        WEAK,
        DECISION,
        "intentional intentionally deliberate deliberately design purpose reason why acceptable accepted truth",
        r"""(?:\b(?:is|are|was)|'s) (?:intentional|deliberate|by design|on purpose|an? accept(?:able|ed) \w+)\b
        |\b(?:we|i) (?:intentionally|deliberately)\b|\b(?:that's|that is|this is|which is) (?:why|the reason) we\b
        |\b(?:is|as) (?:the|our) (?:single |only )?source of truth\b""",
    ),
)

EXPLANATIONS = (
    cue(
        FAIR,
        FACT,
        "i'm i we're we my",
        r"""\b(?:i'm|i am|we're|we are) (?:on|using|running|working (?:on|in)|developing on) (?:an? )?
        (?:SYSTEM|TOOL)\b(?! (?:install|run|test|build|push|pull))
        |\bi(?:'m| am) (?:an? )?(?:beginner|new to|not an? (?:developer|programmer|coder))\b
        |\bi (?:only |usually |normally )?(?:use|don't use) (?:TOOL|SYSTEM)\b
        |\bmy (?:os|shell|machine|terminal|editor|ide) is\b
        |\bi(?:'ll| will)? (?:always |usually )?(?:run|start|do|handle|test|commit|push|deploy) (?!it\b|this\b|that\b)
        .{0,40}\b(?:myself|manually|in (?:an? |my )?(?:own|separate|external|other|another) (?:terminal
        |window))\b""",
    ),
    cue(
        WEAK,
        FACT,
        "runs hosted deployed running lives located stored kept generated supports requires deprecated",
        rf"""\b(?:runs|(?:is|are) (?:hosted|deployed|already running)) (?:on|in|behind|at|under|inside)
         (?!the (?:background|same)\b|every\b|each\b)\w
        |\b(?:lives|(?:is|are) (?:located|stored|kept)) (?:in|at|under) (?:the )?{NAME}
        |\b(?:is|are) (?:(?:auto-?)?generated(?:(?=,)| by| from| so)|(?:now )?deprecated)\b
        |\b(?:only supports|supports only)\b|\b{NAME} requires\b""",
    ),
    cue(
        WEAK,
        FACT,
        "is are needs need requires require gets uses",
        rf"""{ORDER}(?:the|our|my) (?:[\w-]+ ){{0,2}}{INFRASTRUCTURE} (?:needs? (?!to\b|\w+ing\b)
        |requires? |uses (?!\d)|gets \w+ (?:every|each)
        |(?:is|are) (?:on port|shared|managed|owned|called|named|read-?only|behind|TOOL)\b)
        |{ORDER}{BARE_PLURAL} are (?:all |always )?(?:stored |kept |measured )?(?:in|as) (?!the\b|an?\b
        |place\b)\w+\W*$""",
    ),
    cue(
        WEAK,
        FACT,
        "not isn't",
        rf"""\b(?:is|are) (?:called |named |actually |in )?{NAME},? (?:and )?not (?:an? |in )?{NAME}
        |\b(?:is|are) (?:an? )?(?:\w+ ){{1,2}}\w+(?:,| and|, it is|, it's)? (?:not|it isn't) an? \w""",
    ),
    cue(
        WEAK,
        FACT,
        "fyi note mind record remember reminder know",
        r"""^(?:fyi|for the record|just so you know|(?:as a )?reminder|(?:please |also )?note(?: that|:)
        |(?:please )?(?:keep|bear|have) in mind|remember to)\b(?! (?:that )?you \w+(?:ed|de)\b)""",
    ),
    cue(
        WEAK,
        MemoryType.PROCEDURE,
        "run use need have command",
        rf"""{ORDER}(?:run|use) {NAME}.{{0,50}} (?:to (?:run|start|build|test|deploy|reset|recover|regenerate|get out)
        |for (?:all|running|test))|\byou (?:need|have) to (?:use|run|activate|source|restart|rebuild)\b
        |\bto (?:run|start|build|test|deploy)\b[^,]{{0,40}},? (?:you (?:need|have) to |just )?(?:run|use) {NAME}
        |\bthe (?:right|correct|\w+) command is\b""",
    ),
    cue(
        WEAK,
        MemoryType.BUG,
        "known flaky keep work run support",
        r"""\bknown (?:bug|issue|problem|limitation)\b|\b(?:is|are) flaky\b|\byou keep (?:forgetting
        |making|using|adding)\b
        |\b(?:has to|must|needs to) (?:also |still )?(?:work|run|support) (?:offline|(?:on |in )?SYSTEM)\b
        |\b(?:doesn't|don't|won't) work (?:on|in|with|under) (?:SYSTEM|TOOL)\b""",
    ),
)
