"""How people put lasting things in English."""

from curator.model.memory import MemoryType
from curator.transcripts.language.cues import Force, Language, Phrase, cue
from curator.transcripts.language.vocabulary import (
    AGENT_ACTS,
    MARKS_THE_START,
    PRACTICE,
    PRODUCT,
    TOOLS,
    any_of,
)

EXPLICIT, STRONG, FAIR, WEAK, FAINT = Force
CONSTRAINT, PREFERENCE, PROCEDURE = MemoryType.CONSTRAINT, MemoryType.PREFERENCE, MemoryType.PROCEDURE
DECISION, FACT, BUG = MemoryType.DECISION, MemoryType.FACT, MemoryType.BUG

_ORDER = MARKS_THE_START
_NAME = f"(?:CODE|QUOTE|{TOOLS})"
_MODAL = r"(?:should(?:n't)?|must(?:n't)?|ha(?:ve|s) to|needs? to|ought to)"
_MODAL_WORDS = "should shouldn't must mustn't have has need needs ought"
_NOT_A_VERB = r"(?!mind\b|\w+(?:ed|[^s]s)\b|(?:the|a|an|been|seen|got|on|in|at|true|false|null|empty)\b)"
_WRITE = any_of(
    "add put write save store record note document capture codify include mention make create turn go"
)
_RULE = r"(?:(?:new|global|cursor|claude|project|general|hard|standing|permanent) )*(?:rules?|memory|guidelines?)\b"
_RULE_PLACE = (
    r"(?:(?:the|your|our|a|my) )?(?:RULEFILE|(?:\w+ )?(?:rules|instructions|guidelines)\b|memor(?:y|ies)\b)"
)
_ROUTINE = any_of(
    r"""commit\w* push\w* merg\w+ deploy\w* releas\w+ tagging finish\w* (?:each|every|any)_\w+
    (?:opening|creating)_a_pr (?:making|writing|changing|editing)_(?:any|changes|code)"""
)

_REQUEST = cue(
    EXPLICIT,
    CONSTRAINT,
    "rule rules memory memories guideline guidelines instructions RULEFILE remember memorize memorise note write "
    "jot forget mind future",
    rf"""\b{_WRITE}(?: up| down| or \w+| (?:this|that|it)(?: down)?(?: as| into| in)?)? (?:an?|another|this) {_RULE}
    |\b{_WRITE} (?:\w+ ){{0,4}}(?:to|in|into) {_RULE_PLACE}
    |\b(?:update|amend|change|tighten|improve|edit|fix|extend|modify)\b.{{0,30}}(?:\brules?|RULEFILE|your memory)\b
    .{{0,40}}?\b(?:so|to (?:say|make sure|ensure|state|always|never|remind|require|note|mention)|saying)\b
    |{_ORDER}(?:remember|memori[sz]e)(?: ?[:,]| (?:that|this|it)\b| for | (?:we|i|not|to (?:always|never))\b)
    |\b(?:note|write|jot) (?:this|that|it) down\b|\bmake a (?:mental )?note\b|\bfor future reference\b
    |\bso (?:that )?you (?:don't|won't|never) forget|\bkeep (?:this|that) in mind\b""",
)

_STANDING_ORDERS = (
    cue(
        EXPLICIT,
        CONSTRAINT,
        "now forward future next rule general principle convention policy here ever again cases times",
        rf"""\bfrom (?:now|here) on\b|\b(?:going|moving) forward\b|\bas a (?:general )?rule\b|\brule of thumb\b
        |{_ORDER}(?:for |the )?next time(?:,| you\b| please\b| don't\b| just\b| {AGENT_ACTS}\b)
        |{_ORDER}(?:in|for) (?:the )?future,? (?:you|please|don't|always|never|when|if you|{AGENT_ACTS})\b
        |\b(?:the|our|my|a) (?:\w+ )?(?:principle|convention|policy|rule) (?:here )?is(?: that| to|:)
        |^(?:new |general |golden )?rule:|\b(?:don't|never) ever\b|\b(?:don't|never) \w+ (?!it\b).{{0,50}}\bever\b""",
    ),
    cue(
        STRONG,
        CONSTRAINT,
        "always never",
        rf"""{_ORDER}(?:always|never) {_NOT_A_VERB}\w|, always\W*$
        |\b(?:you|we) (?:{_MODAL}|can|are to) (?:always|never)\b|\b(?:you|we) (?:always|never) {_MODAL}
        |\b(?:sure|remember|you) to (?:always|never)\b|\bsure (?:that )?(?:you|we) (?:always|never)\b
        |\b(?:we|let's) (?:always|never) {_NOT_A_VERB}\w""",
    ),
    cue(FAIR, CONSTRAINT, "always never", rf"\b{_MODAL} (?:always|never)\b|\b(?:always|never) {_MODAL}"),
    cue(
        STRONG,
        PROCEDURE,
        "whenever time anytime when after before",
        rf"""\b(?:whenever|(?:every|each|any) ?time) (?:you|we) (?!\w+ed\b)
        .{{3,80}}?(?:,? (?:please|make sure|always|you {_MODAL})|, (?:also )?{AGENT_ACTS})\b
        |^{AGENT_ACTS}\b.{{3,80}}\b(?:whenever|(?:every|each) time) (?:you|we)\b
        |^{AGENT_ACTS}\b.{{3,80}}\b(?:after|before) (?:each|every|any) (?:change|commit|edit|task|step|push|pr)""",
    ),
    cue(
        WEAK,
        PROCEDURE,
        "when before after",
        rf"""^(?:when|before|after) (?:you |we )?(?:writ|add|creat|mak|work|commit|push|edit|runn?|test|fix|chang)
        (?:e|ing)?\b[^,]{{0,60}}, (?:please |you {_MODAL} )?(?:don't|{AGENT_ACTS})\b
        |(?:{_ORDER}{AGENT_ACTS}|\bbump|\b{_MODAL})\b.{{3,80}}\bbefore(?: (?:you |we )?{_ROUTINE}\b|\W*$)""",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "cases times circumstances possible general generally everywhere unless without",
        r"""\bin all cases\b|\bat all times\b|\bunder (?:no|any) circumstances\b|\bwhe[nr]e?(?:ver)? possible\b
        |^(?:in general|generally),? |\bunless (?:i|you're|you are|explicitly|asked|told)\b
        |\bwithout (?:asking|my (?:permission|approval|consent)|being (?:asked|told)|checking with)""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        _MODAL_WORDS + " use",
        rf"""\b(?:all|any|each|every|new) (?!of\b|the same\b)(?:[\w-]+ ){{1,4}}{_MODAL}\b
        |\b(?:{_MODAL}|use)\b.{{0,60}}\b(?:(?:in|for|on|to) (?:all|any|each|every)|everywhere|wherever|throughout)\b""",
    ),
)

_PROHIBITIONS = (
    cue(
        FAIR,
        CONSTRAINT,
        "should shouldn't must mustn't allowed supposed can't want",
        r"""\byou (?:shouldn't|mustn't|must|(?:aren't|are) (?:not |never )?(?:allowed|supposed) to) (?!have\b)\w
        |\byou're (?:not |never )?(?:allowed|supposed) to\b|\bi (?:don't|never) want you (?:to|\w+ing)\b""",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "stop quit told times",
        r"""(?:^|[,;] |please |and )(?:stop|quit) (?!(?:\w*thing|process|show|display|list)ing\b)\w{2,}ing\b
        |\bi(?:'ve| have)? (?:already )?told you (?:\w+ )?(?:to|not|never|that)\b|\bhow many times\b""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        "don't",
        rf"""{_ORDER}don't (?:use|run|commit|push|install|deploy|start|restart|mock|hard-?code|ask|assume|guess|skip
        |ignore|disable|suppress|reset|load|invent|make up|apologi[sz]e|rely on|introduce) (?!(?:it|this|that|them)\b)\w""",
    ),
    cue(
        FAINT,
        CONSTRAINT,
        "don't leave no",
        rf"""{_ORDER}(?:don't {AGENT_ACTS} (?!(?:it|this|that|them|anything)\b)|leave .{{3,30}} alone
        |no (?:more )?{PRACTICE}(?:,| please| in | anywhere|\W*$))""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "avoid away clear stick",
        rf"(?:{_ORDER}|try to |should |let's |want to )(?:avoid|(?:keep|stay) away from|steer clear of|stick (?:to|with)) ",
    ),
    cue(
        FAINT,
        CONSTRAINT,
        "must mustn't only",
        rf"\bmust(?:n't)?\b|\bonly (?:\w+ ){{1,4}}should\b|{_ORDER}only use\b",
    ),
)

_PREFERENCES = (
    cue(
        STRONG,
        PREFERENCE,
        "prefer preference preferred fan",
        rf"""(?:\b(?:i|we) (?:\w+ly |much |always |do )?|{_ORDER})prefer (?!(?:it|this|that|option|the (?:\w+ )?(?:one|first
        |second|former|latter|old|previous|original))\b)|\b(?:my|our) prefer(?:ence is|red \w+ is)\b""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "like love hate dislike fan rather prefer",
        r"""\bi (?:really |generally |usually )?(?:like|love|hate|dislike|don't (?:really )?like)
         (?!(?:it|this|that|these|those|option|the|your|how|what)\b)[a-zA-Z]{2}|\bnot a (?:big )?fan of\b
        |\b(?:i'd|i would|we'd) (?:\w+ )?(?:rather|prefer)\b""",
    ),
    cue(
        WEAK,
        DECISION,
        "use using",
        rf"""(?:{_ORDER}|let's |should |to |we )(?:use|be using) (?:the )?{_NAME}.{{0,40}}?(?:instead of|rather than|,? not|over) \w
        |(?:{_ORDER}|let's |should )(?:use|be using) {TOOLS}\b""",
    ),
    cue(
        FAINT,
        PREFERENCE,
        "rather instead not",
        r"\b(?:i'd like|i want|we want|should|please|use|write)\b.{3,90}(?:rather than|instead of|, not) \w|\(\w+ \w+, not \w+\)",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "keep be answer reply respond speak talk write spelling english",
        rf"""{_ORDER}keep (?:your |all |the )?(?:[\w-]+ ){{0,2}}\w+s (?:short|small|brief|concise|simple|minimal|atomic|focused)\b
        |{_ORDER}be (?:more |less )?(?:concise|brief|terse|verbose|direct|honest|critical)\b
        |{_ORDER}(?:answer|reply|respond|speak|talk)(?: to me| me)? (?:only )?in [a-z]+(?:ish|ese|an|ch)\b
        |\b(?:british|american|uk|us|australian) (?:spelling|english)\b""",
    ),
    cue(
        FAINT,
        PREFERENCE,
        "follow",
        rf"{_ORDER}follow (?:the |our )?(?:\w+ )?(?:conventions?|style|standards?|principles)\b",
    ),
)

_WAYS_OF_THE_PROJECT = (
    cue(
        FAIR,
        DECISION,
        "we we're we've our",
        r"""(?<!if )(?<!do )(?<!can )(?<!are )(?<!should )(?<!could )(?<!why )(?<!sure )(?<!when )(?<!where )(?<!that )
        \bwe(?: (?:only |now |usually |normally |generally |typically |just )?(?:use|follow|prefer|deploy|target|support)
        | (?:don't|no longer) (?:use|support|allow|do|commit|write|maintain)|(?:'re| are|'re not| aren't) (?:only |now )?using
        |(?:'ve| have)? (?:decided|agreed|standardi[sz]ed|(?:switched|migrated|moved) (?:to|from|away)))\b
        |\bwe (?:don't|no longer) \w+ .{0,60}\b(?:any ?more|ever)\b|\bwe no longer (?:have|need|run)\b
        |\bour (?:convention|standard|policy|practice|style|workflow|stack) is\b""",
    ),
    cue(
        FAINT,
        PREFERENCE,
        "we",
        r"\bwe (?:don't want|shouldn't|want (?!to\b)|should (?:be using|use|only|prefer)|keep|put|don't need to (?:support|keep|maintain))",
    ),
    cue(
        FAIR,
        FACT,
        "project repo repository codebase monorepo team company",
        r"""\b(?:this|our|the|my) (?:project|repo|repository|codebase|monorepo|team|company) (?:only |always |never )?
        (?:uses|doesn't use|is using|requires|targets|follows|runs on|is (?:built|written|hosted|deployed) (?:with|in|on))\b
        |\bin (?:this|our) (?:project|repo|repository|codebase|team),? (?:we|you|all|always|never|use)\b
        |\b(?:use|uses|using)\b.{1,40}\b(?:in|for|across) (?:this|our|the whole) (?:project|repo|codebase)\b""",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "belong belongs live lives go goes kept",
        r"""\bbelongs? (?:in|under|inside)\b|\b(?:should|must)(?: all| always| only)? (?:live|be kept) (?:in|under|inside)\b
        |\w+s (?:should |must |all |always )?(?:go|live) (?:in|under|into) (?:the )?CODE""",
    ),
    cue(
        WEAK,
        DECISION,
        "intentional intentionally deliberate deliberately design purpose reason why acceptable truth",
        r"""\b(?:is|are|was|'s) (?:intentional|deliberate|by design|on purpose|an? accept(?:able|ed) \w+)\b
        |\bwe (?:intentionally|deliberately)\b|\b(?:that's|that is|this is|which is) (?:why|the reason) we\b
        |\b(?:is|as) (?:the|our) (?:single |only )?source of truth\b""",
    ),
)

_EXPLANATIONS = (
    cue(
        WEAK,
        FACT,
        "i'm i am my we're our runs run running hosted deployed",
        rf"""\b(?:i'm|i am|we're|we are) (?:on|using|running|working on) (?:an? )?
        (?:windows|mac\w*|linux|ubuntu|debian|arch|nixos|fish|{TOOLS})\b
        |\bi (?:only |always |usually |normally )?(?:use|don't use|don't have) (?:{TOOLS}|windows|mac\w*|linux)\b
        |\b(?:runs|(?:is|are) (?:hosted|deployed)) (?:on|in|behind|at|under|inside) (?!the (?:background|same)\b|every\b|each\b)\w
        |\bi(?:'ll| will)? (?:always |usually )?(?:run|start|do|handle|test|commit|push) .{{0,40}}\bmyself\b""",
    ),
    cue(
        WEAK,
        FACT,
        "not called named deprecated",
        rf"""\b(?:is|are|'s) (?:called |named |actually )?{_NAME},? (?:and )?not {_NAME}
        |\b(?:is|are) (?:an? |the )?(?:\w+ ){{1,3}}?\w+, (?:it is |it's |it isn't |and )?(?:not )?(?<=not |n't )an? \w+
        |\b(?:is|are) (?:now )?deprecated\b""",
    ),
    cue(
        WEAK,
        FACT,
        "fyi note mind record remember reminder know",
        r"""^(?:fyi|for the record|just so you know|(?:as a )?reminder|(?:please |also )?note(?: that|:)
        |(?:keep|bear|have) in mind|remember to)\b""",
    ),
    cue(
        WEAK,
        PROCEDURE,
        "run use need have",
        rf"""{_ORDER}(?:run|use) {_NAME}.{{0,50}} (?:to (?:run|start|build|test|deploy|reset|recover|regenerate|get out)|for (?:all|running|test))
        |\bto (?:run|start|build|test|deploy|regenerate)\b[^,]{{0,40}},? (?:you (?:need|have) to |just )?(?:run|use) {_NAME}
        |\byou (?:need|have) to (?:use|run|activate|source|restart|rebuild)\b""",
    ),
    cue(
        WEAK,
        BUG,
        "known flaky keep keeps",
        r"\bknown (?:bug|issue|problem|limitation)\b|\b(?:is|are) flaky\b|\byou keep (?:forgetting|making|using|adding)\b",
    ),
)

ENGLISH = Language(
    cues=(*_STANDING_ORDERS, *_PROHIBITIONS, *_PREFERENCES, *_WAYS_OF_THE_PROJECT, *_EXPLANATIONS),
    request=_REQUEST,
    request_frame=Phrase(
        r"""(?i)^.{0,100}?(?:\b(?:rules?|memory|guidelines?|instructions|remember|note|reference|down)\b|\.mdc?\b`?)
        (?:[^,.:]{0,40}?(?:\b(?:it|that|which) (?:says|states|specifies)(?: that| to)?|\b(?:saying|stating|to say)(?: that| to)?
        |\b(?:so|to (?:make sure|ensure))(?: that)?(?: you)?(?= (?:always|never)\b)|:)
        |,? (?:that|to(?= always| never| use| run| not))|,|(?= (?:we|i|not to)\b))\s"""
    ),
    practice=Phrase(rf"\b(?:{PRACTICE}|{TOOLS})\b"),
    product=Phrase(rf"\b{PRODUCT}\b"),
    passing=Phrase(
        r"""\b(?:for now|right now|rn|just yet|yet|for the (?:moment|time being)|at the moment|this time|this once|today
        |temporar(?:y|ily)|(?:in|for) this (?:case|one|task|pr|ticket|branch|step|session|change|commit|test)
        |at this (?:point|stage)|until i|never ?mind|don't (?:worry|bother))\b"""
    ),
    tentative=Phrase(
        r"\b(?:maybe|perhaps|might|not sure|i wonder|i guess|what if|consider|could(?! we| you)|would(?! rather| prefer| like)|seems?|looks like)\b"
    ),
    pointing=Phrase(
        r"""^(?:\w+,? )?(?:it|this|these|they)\b|\b(?:this|that|these|those) (?:one|file|function|method|line|part|bit|test)s?\b
        |\b(?:here|above|below)\W*$|\bline \d|#\d"""
    ),
    question=Phrase(
        r"""\?\W*$|^(?:\w+, |so |and |but )?(?:why|what|how(?! many times)|where|which|who|is|are|does|did|didn't|doesn't
        |shouldn't|isn't|aren't|(?:do|don't|should|have|can) (?:you|we|i))\b"""
    ),
)
