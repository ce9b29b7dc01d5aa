"""The forms that lasting orders take in English: standing rules, prohibitions and preferences."""

from curator.model.memory import MemoryType
from curator.transcripts.wording.cues import CueStrength, cue
from curator.transcripts.wording.vocabulary import ACT, ADVERB, CLAUSE, KIND, MODAL, NOT_THIS_ONE, any_of

EXPLICIT, STRONG, FAIR, WEAK = CueStrength
CONSTRAINT, PREFERENCE, PROCEDURE = MemoryType.CONSTRAINT, MemoryType.PREFERENCE, MemoryType.PROCEDURE

_NO_ORDER = any_of(
    r"""mind show display \w+[^e]ed \w+[^su]s \w+_in \w+_by the an? more less been seen got had did made on in at
    true false null empty"""
)
"""After `always` or `never`, these describe something."""
_STEP = any_of("commit push merg deploy releas tag finish say open touch chang edit add mak writ pull")
"""The stem of a verb for something that is done in every piece of work."""
_ADVISED = rf"(?:{CLAUSE}|let's |should |'ll |will |(?:try|want|like|going) to )"
_MODALS = "should shouldn't must mustn't have has need needs ought can't cannot may"

_STANDING = (
    cue(
        EXPLICIT,
        CONSTRAINT,
        "now point forward directive future next rule principle convention policy here ever henceforth habit",
        rf"""\bfrom (?:now|here|this point) on\b|(?<!ed )\b(?:going|moving) forward\b
        |\bhenceforth\b|\bas a (?:general )?rule\b
        |{CLAUSE}(?:for |the )?next time(?:,| you\b| please\b| don't\b| just\b| {ACT}\b)|\brule of thumb\b
        |{CLAUSE}(?:in|for) (?:the )?future,? (?:you|please|don't|always|never|when|if you|{ACT})\b
        |{CLAUSE}(?:use|do|follow|keep|don't) .{{3,60}} in (?:the )?future(?: as well| too)?\W*$
        |\b(?:for|in) (?:all|any) future \w|^(?:new |general |golden )?rule:|\b(?:it an?|the) habit\b
        |\b(?:the|our|my|a) (?:\w+ )?(?:principle|directive|convention|policy|rule) (?:here )?is(?: that| to|:)
        |(?<!\bi )\b(?:don't|never|no)(?: ever\b|\b.{{0,50}}\bever(?:,|\W*$))""",
    ),
    cue(
        EXPLICIT,
        CONSTRAINT,
        "always never",
        rf"""{CLAUSE}(?:we |you )?(?:always|never) (?!work|return|load|start|stop){ACT}
         (?!in (?!\w+(?:ish|ese)\b)|by\b){NOT_THIS_ONE}
        |, always\W*$""",
    ),
    cue(
        STRONG,
        CONSTRAINT,
        "always never",
        rf"""{CLAUSE}(?:we |let's )?(?:always|never) (?!{_NO_ORDER}\b)[a-zA-Z]
        |\b(?:(?:we|you) {MODAL}|must|(?:sure|remember|you) to) (?:always|never)\b
        |\b(?:we|you) (?:always|never) {MODAL}|\bsure (?:you|we) (?:always|never)\b
        |\bi (?:always|never) (?:want(?! the\b)|{ACT})\b""",
    ),
    cue(
        STRONG,
        PROCEDURE,
        "whenever time anytime everytime after before",
        rf"""\b(?:whenever|(?:every|each|any) ?time) (?:you|we)(?:'re)? (?!\w+ed\b)
        .{{3,80}}?(?:,? please|,? you {MODAL}|, {ACT})\b
        |(?:{CLAUSE}{ACT}|\b(?:we|you) {MODAL})\b.{{3,100}}\b(?:whenever|(?:every|each) ?time) (?:you|we)\b
        |(?:^|(?:{CLAUSE}{ACT}|{MODAL})\b.{{0,80}} )(?:after|before) (?:each|every|\w+ing any|any) (?!time|other)
        (?!.*\bi (?:get|see|have)\b)""",
    ),
    cue(
        STRONG,
        CONSTRAINT,
        "cases times circumstances possible unless without ask check confirm told",
        r"""\bin all cases\b|\bat all times\b|\bunder (?:no|any) circumstances\b|\bwhe[nr]e?(?:ver)? possible\b
        |\bunless (?:i (?:\w+ly )?(?:ask|say|tell)|you're|you are|asked|told|\w+ly)\b
        |\bwithout (?:asking|my \w+|being \w+|checking with)
        |\b(?:ask(?: me)?|(?:check|confirm) with me) (?:first|before|instead)\b|\bhow many times (?:do|have|must) i\b
        |\bi(?:'ve| have)? (?:already )?told you(?: already| before)?(?:,| never| that| not to)""",
    ),
    cue(
        FAIR,
        PROCEDURE,
        "when before after",
        rf"""^(?:when|before|after) (?:(?:you )?(?:{_STEP}|work|creat|fix)(?!\w*ed\b)|i (?:say|ask))
        .{{2,60}}\b(?:don't|i mean|{ACT})\b
        |(?:{CLAUSE}{ACT}|\b(?:should|must|have to))\b.{{3,80}}\b(?:before|after)
         (?:you )?{_STEP}(?!\w* (?:it|them|that|this)\b)""",
    ),
)

_PROHIBITIONS = (
    cue(
        FAIR,
        CONSTRAINT,
        "you you're stop quit banned forbidden allowed limits",
        r"""\byou (?:shouldn't|mustn't|should be using) (?!have\b)\w|\bi never want you\b
        |\byou keep forgetting\b|\byou(?:'re| are| aren't) (?:not |never )?(?:allowed|supposed) to\b
        |\b(?:is|are|isn't|aren't) (?:banned|forbidden|off limits|allowed)\b
        |(?:^|[,;] |please |pls |and )(?:stop|quit)
         (?!\w*thing|process|list|fucking|being|getting)\w{2,}ing\b(?! and\b)""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "avoid away clear stick",
        rf"{_ADVISED}(?:avoid|\w+ away from|steer clear of|stick (?:to|with)) {NOT_THIS_ONE}",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "don't",
        rf"""{CLAUSE}don't (?:use|commit|push|install|mock|hard-?code|assume|guess|invent|rely|introduce|over-?\w+)
         (?!the\b|QUOTE){NOT_THIS_ONE}
        |\b(?:i|we) don't want (?:to use|you to (?:ever|keep)) {NOT_THIS_ONE}
        |{CLAUSE}don't {ACT} .{{2,40}} again\W*$""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        "don't not no leave",
        rf"""{CLAUSE}(?:don't|try not to|(?:you don't|no) (?:need|have) to)
         (?!know|think|see|understand|get|want|actually)\w+ {NOT_THIS_ONE}
        |\b(?:i|we) don't (?:want|care about) (?!the\b|to\b|you\b)(?:anything from|{NOT_THIS_ONE})
        |{CLAUSE}leave .{{3,30}} alone
        |(?:^|[,;] |so |please )no (?!errors|changes|problems|issues|results|match)
        (?:more \w|need for|emoji|(?:\w+ )?\w\w+[^sui\W]s\b)""",
    ),
)

_OBLIGATIONS = (
    cue(
        FAIR, CONSTRAINT, "always never", rf"\b{MODAL} (?:always|never)\b|(?<!n't )\b(?:always|never) {MODAL}"
    ),
    cue(
        WEAK,
        CONSTRAINT,
        _MODALS,
        rf"(?:{CLAUSE}|think ){KIND} {ADVERB}{MODAL}\b(?! (?:pass|work|now)\b)",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "should shouldn't must",
        rf"""\b(?:we|you) (?:should|must)(?:n't)? (?:be )?{ADVERB}(?:{ACT}|\w+-?\w+ing)\b
        .{{0,50}}\b(?:any|every|at all|everywhere|anywhere)\b""",
    ),
    cue(
        FAIR,
        CONSTRAINT,
        "belong belongs live lives go goes kept sure",
        rf"""\b(?:belongs?|(?:should|must) {ADVERB}(?:live|be kept)) (?:in|under|inside)\b
        |\bsure (?:our|the) (?:\w+ ){{1,3}}(?:(?:is|are) all in|only contains?)\b
        |{CLAUSE}{KIND} {ADVERB}(?:go|goes|lives?) (?:in|into|under|through|next to)\b""",
    ),
    cue(
        WEAK,
        PROCEDURE,
        "you sure forget to",
        r"""\b(?:you (?:must|need to|have to)(?= use| run| call| activate| do TOOL)
        |(?:make|be) sure (?:that )?(?:we|you)|don't forget to
        |remember to) (?!read|look|find|check|review)
        |^to \w+ .{3,40}\b(?:run|use|it's|its) (?:CODE|TOOL)|^run (?:CODE|TOOL).{0,50} to \w""",
    ),
    cue(
        WEAK,
        CONSTRAINT,
        _MODALS,
        rf"""(?<!\bit )(?<!\bwe )(?<!\byou )(?<!\bi )(?<!^)\bmust(?:n't)?\b(?! have \w+(?:ed|en)\b)
        |\bwe shouldn't be \w+ing\b
        |{CLAUSE}(?:an? (?:\w+ ){{1,2}}{MODAL}|there should|only (?:\w+ ){{1,4}}should|we shouldn't)""",
    ),
)

_PREFERENCES = (
    cue(
        STRONG,
        PREFERENCE,
        "prefer preference preferred favor favour",
        rf"""(?:\b(?:i|we) (?:(?!actually)\w+ly |much |always |do )?|{CLAUSE})(?:prefer|favou?r) {NOT_THIS_ONE}
        (?!option|to do\b|(?:the (?:\w+ )?)?(?:one|first|second|former|latter|old|previous|original)\b)
        |\b(?:my|our) prefer(?:ence is|red \w+ is)\b""",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "like hate dislike fan rather prefer stand",
        rf"""\bi {ADVERB}(?:like(?= to (?!see\b)| my\b| TOOL)|hate|dislike|can't stand|don't {ADVERB}like)
         {NOT_THIS_ONE}
        (?!(?:option|the|your|how|what|where)\b)[a-zA-Z]{{2}}|\bnot a (?:big )?fan of\b
        |\b(?:i'd|i would|we'd) (?:\w+ )?(?:rather(?= have| not| you)|prefer) {NOT_THIS_ONE}""",
    ),
    cue(
        FAIR,
        PREFERENCE,
        "keep be answer reply respond speak talk spelling english",
        rf"""{CLAUSE}keep (?:your |all |the )?(?:[\w-]+ ){{0,2}}(?:\w+s|code)(?: as)? (?:dry|short|small|brief|concise
        |simple|minimal|focused|under \d)|^(?:please )?be (?:more |less )?(?:concise|brief|terse|verbose|direct)\b
        |{CLAUSE}(?:answer|reply|respond|speak|talk)(?: to me| me)? (?:only )?in [a-z]+(?:ish|ese|an|ch)\b
        |\b(?:british|american|uk|us|australian) (?:spelling|english)\b
        |\b(?:comments|docs|documentation|messages|names|code)\b.{{0,30}}\bin english\b""",
    ),
    cue(
        FAIR,
        MemoryType.DECISION,
        "TOOL",
        rf"""{_ADVISED}(?:use|be using|(?:go|going|stay) with|(?:switch|move) .{{0,30}}to) TOOL\b
        (?! to (?!run|manage|install))
        |\b(?:instead of|rather than|, not) TOOL\b""",
    ),
    cue(
        FAIR,
        MemoryType.DECISION,
        "use",
        rf"""{CLAUSE}use (?:CODE (?:instead of|rather than) (?!the\b|an?\b)
        |{NOT_THIS_ONE}.{{3,50}}\b(?:for (?:all|any|every)|all of our|everywhere|throughout|across the)\b)""",
    ),
    cue(
        WEAK,
        MemoryType.DECISION,
        "use",
        rf"""(?:^(?:\w+,? )?|, )use (?!an? |same|existing|following|case|the (?!\w+,? not)){NOT_THIS_ONE}
        (?![\w-]+ to )""",
    ),
    cue(
        WEAK,
        PREFERENCE,
        "want like please not",
        rf"""\b(?:i want|we want|i'd like) (?!to\b|you\b){KIND}\b
        |(?:^|, ){KIND}(?: please\b|,? not (?!\w+(?:ing|ed)\b)\w+\W*$)""",
    ),
)

ORDERS = (*_STANDING, *_PROHIBITIONS, *_OBLIGATIONS, *_PREFERENCES)
