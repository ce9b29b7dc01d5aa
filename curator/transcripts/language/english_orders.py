"""How people give lasting orders in English: standing rules, prohibitions and preferences."""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, cue
from curator.transcripts.language.vocabulary import (
    AGENT_ACTS,
    BARE_PLURAL,
    MODAL,
    ORDER,
    PRACTICE,
    any_of,
)

EXPLICIT, STRONG, FAIR, WEAK, FAINT = Force
CONSTRAINT, PREFERENCE, PROCEDURE = MemoryType.CONSTRAINT, MemoryType.PREFERENCE, MemoryType.PROCEDURE

_NOT_A_VERB = (
    r"(?!mind\b|\w+(?:[^e]ed|[^su]s)\b|(?:the|a|an|been|seen|got|had|on|in|at|true|false|null|empty)\b)"
)
_NOT_THIS_ONE = r"(?!(?:it|this|that|them|these|those|anything)\b)"
_ROUTINE = any_of(
    r"""commit\w* push\w* merg\w+ deploy\w* releas\w+ tagging finish\w* (?:each|every|any)_\w+
    (?:opening|creating)_a_pr (?:making|writing|changing|editing)_(?:any|changes|code)"""
)

STANDING_RULES = (
    cue(
        EXPLICIT,
        CONSTRAINT,
        "now forward future next rule principle convention policy here ever henceforth always never",
        rf"""\bfrom (?:now|here) on\b|\b(?:going|moving) forward\b|\bhenceforth\b|\bas a (?:general )?rule\b
        |{ORDER}(?:for |the )?next time(?:,| you\b| please\b| don't\b| just\b| {AGENT_ACTS}\b)|\brule of thumb\b
        |{ORDER}(?:in|for) (?:the )?future,? (?:you|please|don't|always|never|when|if you|{AGENT_ACTS})\b
        |\b(?:for|in) (?:all|any) future \w|^(?:new |general |golden )?rule:
        |\b(?:the|our|my|a) (?:\w+ )?(?:principle|convention|policy|rule) (?:here )?is(?: that| to|:)
        |{ORDER}(?:always|never) (?:use|run|write|commit|push|ask|follow|prefer|import|hard-?code)\b(?! (?:it|this))
        |\b(?:don't|never) ever\b|\b(?:don't|never) \w+ (?!it\b).{{0,50}}\bever\b""",
    ),
    cue(
        STRONG,
        CONSTRAINT,
        "always never",
        rf"""{ORDER}(?:always|never) {_NOT_A_VERB}\w|, always\W*$|\b(?:we|let's) (?:always|never) {_NOT_A_VERB}\w
        |\b(?:you|we) (?:{MODAL}|can|are to|want to) (?:always|never)\b|\b(?:you|we) (?:always|never) {MODAL}
        |\b(?:sure|remember|you) to (?:always|never)\b|\bsure (?:that )?(?:you|we) (?:always|never)\b
        |\bi (?:always|never) (?:want|use|prefer|run)\b""",
    ),
    cue(FAIR, CONSTRAINT, "always never", rf"\b{MODAL} (?:always|never)\b|\b(?:always|never) {MODAL}"),
    cue(
        STRONG,
        PROCEDURE,
        "whenever time anytime everytime after before",
        rf"""\b(?:whenever|(?:every|each|any) ?time) (?:you|we) (?!\w+ed\b)
        .{{3,80}}?(?:,? (?:please|make sure|always|you {MODAL})|, (?:also )?{AGENT_ACTS})\b
        |^(?:please )?{AGENT_ACTS}\b.{{3,80}}\b(?:whenever|(?:every|each) ?time) (?:you|we)\b
        |(?:^|^(?:please )?{AGENT_ACTS}\b.{{3,80}}\b)(?:after|before) (?:each|every|any) (?:\w+ )?
        (?:change|commit|edit|task|push|pr|feature|release|deploy)(?!.*\bi (?:get|see|have)\b)""",
    ),
    cue(
        WEAK,
        PROCEDURE,
        "when before after",
        rf"""^(?:when|before|after) (?:you |we )?(?:writ|add|creat|mak|work|commit|push|edit|runn?|test|fix|chang)
        (?:e|ing)?\b[^,]{{0,60}}(?:,| please| make sure)(?: please| also| you {MODAL})? (?:don't|{AGENT_ACTS})\b
        |(?:{ORDER}{AGENT_ACTS}|\b{MODAL})\b.{{3,80}}\bbefore(?: (?:you |we )?{_ROUTINE}\b|\W*$)""",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "cases times circumstances possible general generally unless without first before",
        rf"""\bin all cases\b|\bat all times\b|\bunder (?:no|any) circumstances\b|\bwhe[nr]e?(?:ver)? possible\b
        |^(?:in general|generally),? |\bunless (?:i|you're|you are|explicitly|asked|told|absolutely)\b
        |\bwithout (?:asking|my (?:permission|approval|consent)|being (?:asked|told)|checking with)
        |{ORDER}(?:ask|check with) (?:me )?(?:first|before)\b""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        "all any each every new everywhere wherever throughout across",
        rf"""(?:{ORDER}|sure |that )(?:all|any|each|every|new) (?!of th|the same\b)(?:[\w-]+ ){{1,4}}
        (?:{MODAL}|needs?)\b(?! (?:pass|work)\b)|\b(?:for|in|on|with) (?:each|every|all|any) new \w
        |\b(?:{MODAL}|use)\b.{{0,60}}\b(?:(?:in|for|on|to) (?:all|any|every) (?!of\b|these\b)|everywhere|wherever
        |(?:throughout|across) the (?:\w+ )?(?:code|project|app|repo))""",
    ),
    cue(
        FAINT,
        CONSTRAINT,
        "should shouldn't must mustn't need have",
        rf"(?:{ORDER}|think ){BARE_PLURAL} {MODAL}\b(?! (?:pass|work|now)\b)",
    ),
    cue(
        FAINT,
        PROCEDURE,
        "sure forget",
        r"\b(?:(?:make|be) sure (?:to|you)|don't forget to) (?:use|run|follow|keep|update|add|write|include)\b",
    ),
)

PROHIBITIONS = (
    cue(
        FAIR,
        CONSTRAINT,
        "shouldn't must mustn't allowed supposed want",
        r"""\byou (?:shouldn't|mustn't|must|(?:aren't|are) (?:not |never )?(?:allowed
        |supposed) to) (?!have\b|be \w+ing\W*$)\w
        |\byou're (?:not |never )?(?:allowed|supposed) to\b|\bi (?:don't|never) want you (?:to|\w+ing)\b""",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "stop quit told times",
        r"""(?:^|[,;] |please |and )(?:stop|quit) (?:\w+ing )?(?!(?:\w*thing|process|list)ing\b)\w{2,}ing (?!and\b)
        |\bi(?:'ve| have)? (?:already )?told you (?:\w+ )?(?:to|not|never|that)\b|\bhow many times\b""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        "don't",
        rf"""{ORDER}don't (?:try to )?(?:use|run|commit|push|install|deploy|start|restart|mock|hard-?code|ask|assume
        |guess|skip|ignore|disable|suppress|reset|load|invent|make up|apologi[sz]e|rely on|introduce|over-?\w+)
        \b(?! (?:it|this|that|them)\b)""",
    ),
    cue(
        FAINT,
        CONSTRAINT,
        "don't leave no only",
        rf"""(?:{ORDER}don't {AGENT_ACTS}|\b(?:no|you don't) need to {AGENT_ACTS}) {_NOT_THIS_ONE}
        |\bi don't want (?!the\b|to\b){_NOT_THIS_ONE}|{ORDER}leave .{{3,30}} alone
        |(?:{ORDER}|so )no (?:more |\w+ )?{PRACTICE}(?: data)?(?:,| please| in | anywhere|\W*$)
        |{ORDER}only (?:edit|touch|modify|commit|push|run|write) (?!the\b){_NOT_THIS_ONE}""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "avoid away clear stick",
        rf"""(?:{ORDER}|try to |should |let's |want to |like to )
        (?:avoid|(?:keep|stay) away from|steer clear of|stick (?:to|with)) {_NOT_THIS_ONE}""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        "so ask asked any",
        r"""\b(?:is|are|am|it's|i'm|we're|has|have|use|uses|runs)\b.{3,80} so (?:please )?
        (?:don't|no |nothing|never|always|avoid|keep|only|we can't|you can't|there's no need)
        |\b(?:don't|stop|only)\b.{3,60}\bi (?:didn't |haven't )?ask(?:ed)?\b|\bi don't want any \w""",
    ),
    cue(
        FAINT,
        CONSTRAINT,
        "must mustn't only",
        rf"\bmust(?:n't)?\b|\bonly (?:\w+ ){{1,4}}should\b|(?:{ORDER}|should )(?:only use|use only)\b",
    ),
)

PREFERENCES = (
    cue(
        STRONG,
        PREFERENCE,
        "prefer preference preferred favor favour",
        rf"""(?:\b(?:i|we) (?:(?!actually)\w+ly |much |always |do )?|{ORDER})(?:prefer|favou?r) {_NOT_THIS_ONE}
        (?!option|to do\b|the (?:\w+ )?(?:one|first|second|former|latter|old|previous|original))
        |\b(?:my|our) prefer(?:ence is|red \w+ is)\b""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "like love hate dislike fan rather prefer",
        rf"""\bi (?:really |generally |usually )?(?:like|love|hate|dislike|don't (?:really )?like) {_NOT_THIS_ONE}
        (?!(?:option|the|your|how|what)\b)[a-zA-Z]{{2}}|\bnot a (?:big )?fan of\b
        |\b(?:i'd|i would|we'd) (?:\w+ )?(?:rather|prefer) {_NOT_THIS_ONE}""",
    ),
    cue(
        FAIR,
        MemoryType.DECISION,
        "use using",
        rf"""(?:{ORDER}|let's |should |to |we )(?:use|be using) (?:the )?
        (?:TOOL\b.{{0,40}}?(?:instead|rather than|,? not\b|over\b|\bfor (?:all|every|any))
        |.{{1,40}}?(?:instead of|rather than|, not) TOOL\b)
        |\buse our (?:own )?\w|\bdon't use TOOL\b""",
    ),
    cue(
        WEAK,
        MemoryType.DECISION,
        "use using with",
        rf"""(?:{ORDER}|let's |should |to |we )(?:use|be using) (?:the )?
        (?:CODE.{{0,40}}?(?:instead of|rather than|,? not|over) \w|TOOL\b(?! to \w+ (?:this|that|it)\b)
        |(?:[\w-]+ ){{1,3}}for {BARE_PLURAL}\W*$)
        |\b(?:go|going|stay|staying) with TOOL\b""",
    ),
    cue(
        FAINT,
        PREFERENCE,
        "rather instead not follow first per",
        rf"""\b(?:i'd like|i want|we want|should|please|use|write)\b.{{3,90}}(?:rather than|instead of|, not) \w
        |\bwrite (?:the )?tests first\b|\bone \w+ per (?:commit|file|pr|branch|test|module)\b
        |\(\w+ \w+, not \w+\)|{ORDER}follow (?:the |our )?(?:\w+ ){{0,2}}(?:conventions?|style|standards?)\b""",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "keep be answer reply respond speak talk spelling english",
        rf"""{ORDER}keep (?:your |all |the )?(?:[\w-]+ ){{0,2}}(?:\w+s|code)
        (?: as)? (?:short|small|brief|concise|simple|minimal|atomic|focused|under \d+ lines)\b
        |^(?:please )?be (?:more |less )?(?:concise|brief|terse|verbose|direct)\b
        |{ORDER}(?:answer|reply|respond|speak|talk)(?: to me| me)? (?:only )?in [a-z]+(?:ish|ese|an|ch)\b
        |\b(?:british|american|uk|us|australian) (?:spelling|english)\b
        |\b(?:comments|docs|documentation|messages|code)\b.{{0,30}}\bin english\b""",
    ),
)
