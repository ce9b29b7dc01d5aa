"""Lists the forms that lasting orders take in English: standing rules, prohibitions and obligations."""

from curator.model.memory import MemoryType
from curator.text.rules import any_of
from curator.transcripts.wording.cues import CueGroup, CueStrength, SentenceRule
from curator.transcripts.wording.vocabulary import ACT, ADVERB, CLAUSE, KIND, MODAL, NOT_THIS_ONE

_DESCRIBING_WORD = any_of(
    r"""mind show display \w+[^e]ed \w+[^su]s \w+\sin \w+\sby the an? more less been seen got had did made on in at
    true false null empty"""
)
"""After `always` or `never`, these describe something and order nothing."""
_STEP = any_of("commit push merg deploy releas tag finish say open touch chang edit add mak writ pull")
"""The stem of a verb for something that is done in every piece of work."""
_MODAL_CUES = "should shouldn must mustn have has need needs ought can cannot may"

_FROM_NOW_ON = SentenceRule(
    "from-now-on",
    "The sentence says that it holds for the future.",
    rf"""\bfrom (?:now|here|this point) on\b|(?<!ed\s)\b(?:going|moving) forward\b|\b(?:for|in) (?:all|any) future \w
    |{CLAUSE}(?:for |the )?next time(?:,| you\b| please\b| don't\b| just\b| {ACT}\b)""",
    cues="from forward future next",
    matches=[
        "From here on, sign tags",
        "Going forward, rebase",
        "Pin it in all future PRs",
        "Next time, ask",
    ],
    spares=["The cursor stopped moving forward", "Next time the job runs it crashes"],
)
_CALLED_A_RULE = SentenceRule(
    "called-a-rule",
    "The sentence calls itself a rule or a policy.",
    r"""\bas a (?:general )?rule\b|^(?:new |general |golden )?rule:
    |\b(?:the|our|my|a) (?:\w+ )?(?:principle|directive|convention|policy|rule) (?:here )?is(?: that| to|:)""",
    cues="rule principle directive convention policy",
    matches=["As a rule, tests come first", "New rule: no globals", "Our policy is to squash"],
    spares=["The lint rule is broken"],
)
_ABSOLUTE_ORDER = SentenceRule(
    "always-with-a-verb",
    "An order with a common verb holds always, or never.",
    rf"""{CLAUSE}(?:we |you )?(?:always|never) (?!work|return|load|start|stop){ACT} (?!in (?!\w+(?:ish|ese)\b)|by\b)
    {NOT_THIS_ONE}
    |, always\W*$|(?<!\bi\s)\b(?:don't|never|no)(?: ever\b|\b.{{0,50}}\bever(?:,|\W*$))""",
    cues="always never ever",
    matches=["Never mock the clock", "Sign the tag, always", "Don't ever skip the hooks"],
    spares=["Jobs start but never stop", "I don't ever see the log"],
)
_STANDING_ORDER = SentenceRule(
    "always-or-never",
    "A clause opens with `always` or `never`, or binds us or the agent with one.",
    rf"""{CLAUSE}(?:we |let's )?(?:always|never) (?!{_DESCRIBING_WORD}\b)[a-zA-Z]
    |\b(?:(?:we|you) {MODAL}|must|(?:sure|remember|you) to) (?:always|never)\b|\bsure (?:you|we) (?:always|never)\b""",
    cues="always never",
    matches=["Always alphabetise imports", "You should never amend", "Make sure you always lint"],
    spares=["Never mind", "It is parsed but never read by anything"],
)
_NO_EXCEPTIONS = SentenceRule(
    "in-all-cases",
    "The sentence says how far an order reaches.",
    r"\bin all cases\b|\bunder (?:no|any) circumstances\b|\bwhe[nr]e?(?:ver)? possible\b",
    cues="cases circumstances possible",
    matches=["Escape it in all cases", "Under no circumstances reseed", "Batch writes where possible"],
    spares=["Is a rollback possible"],
)
_CONSENT = SentenceRule(
    "ask-first",
    "The sentence says when the agent needs the person's consent.",
    r"""\bunless (?:i (?:\w+ly )?(?:ask|say|tell)|you're|you are|asked|told|\w+ly)\b
    |\bwithout (?:asking|my \w+|being \w+|checking with)
    |\b(?:ask(?: me)?|(?:check|confirm) with me) (?:first|before|instead)\b""",
    cues="unless without ask check confirm",
    matches=["No commits unless I ask", "Fix typos without asking", "Check with me before a release"],
    spares=["Unless I am mistaken the script is fine"],
)
_EVERY_TIME = SentenceRule(
    "every-time",
    "Something is to be done on each occasion of a kind.",
    rf"""\b(?:whenever|(?:every|each|any) ?time) (?:you|we)(?:'re)? (?!\w+ed\b)
    .{{3,80}}?(?:,? please|,? you {MODAL}|, {ACT})\b
    |(?:^|(?:{CLAUSE}{ACT}|{MODAL})\b.{{0,80}} )(?:after|before) (?:each|every|\w+ing any|any) (?!time|other)
    (?!.*\bi (?:get|see|have)\b)""",
    cues="whenever time anytime everytime after before",
    matches=["Whenever you touch the schema, bump its version", "Run the linter after each edit"],
    spares=["Every time we deploy the build fails", "After each restart I get a timeout"],
)
_AROUND_A_STEP = SentenceRule(
    "around-a-step",
    "An order is tied to a step that all work has, such as committing.",
    rf"""^(?:when|before|after) (?:(?:you )?(?:{_STEP}|work|creat|fix)(?!\w*ed\b)|i (?:say|ask))
    .{{2,60}}\b(?:don't|i mean|{ACT})\b
    |(?:{CLAUSE}{ACT}|\b(?:should|must|have to))\b.{{3,80}}\b(?:before|after) (?:you )?{_STEP}
    (?!\w* (?:it|them|that|this)\b)""",
    cues="when before after",
    matches=["When you add a route, write its test", "Run the linter before pushing"],
    spares=["Read the diff before merging it"],
)
_FORBIDDEN = SentenceRule(
    "forbidden",
    "The agent is told to stop something, or that it is banned.",
    r"""\byou (?:shouldn't|mustn't|should be using) (?!have\b)\w
    |\b(?:is|are|isn't|aren't) (?:banned|forbidden|off limits|allowed)\b
    |(?:^|[,;] |please |pls |and )(?:stop|quit) (?!\w*thing|process|list|fucking|being|getting)\w{2,}ing\b(?! and\b)""",
    cues="you stop quit banned forbidden allowed limits",
    matches=["You shouldn't edit the lockfile", "Wildcard imports are banned", "Stop adding comments"],
    spares=["You shouldn't have merged", "Stop everything"],
)
_DO_NOT_USE = SentenceRule(
    "do-not-use",
    "A tool or a habit is turned down.",
    rf"""{CLAUSE}don't (?:use|commit|push|install|mock|hard-?code|assume|guess|invent|rely|introduce|over-?\w+)
    \s(?!the\b|QUOTE){NOT_THIS_ONE}
    |\b(?:i|we) don't want (?:to use|you to (?:ever|keep)) {NOT_THIS_ONE}""",
    cues="don",
    matches=["Do not hardcode ports", "We don't want to use an ORM"],
    spares=["Don't use the red one", "Don't commit this"],
)
_DO_NOT = SentenceRule(
    "do-not",
    "The sentence is a plain prohibition.",
    rf"""{CLAUSE}(?:don't|try not to|(?:you don't|no) (?:need|have) to) (?!know|think|see|understand|get|want|actually)
    \w+ {NOT_THIS_ONE}
    |\b(?:i|we) don't (?:want|care about) (?!the\b|to\b|you\b)(?:anything from|{NOT_THIS_ONE})
    |(?:^|[,;] |so |please )no (?!errors|changes|problems|issues|results|match)
    (?:more \w|need for|emoji|(?:\w+ )?\w\w+[^sui\W]s\b)""",
    cues="don not no",
    matches=["Don't nest ternaries", "We don't care about old browsers", "No wildcard imports"],
    spares=["Don't know why", "Don't move it", "No errors so far"],
)
_SHOULD_ALWAYS = SentenceRule(
    "should-always",
    "An obligation is said to have no exception.",
    rf"""\b{MODAL} (?:always|never)\b
    |\b(?:we|you) (?:should|must)(?:n't)? (?:be )?{ADVERB}(?:{ACT}|\w+-?\w+ing)\b
    .{{0,50}}\b(?:any|every|at all|everywhere|anywhere)\b""",
    cues="always never should shouldn must",
    matches=["Secrets should never reach the log", "We should document every migration"],
    spares=["We should document the fix"],
)
_BELONGS_IN = SentenceRule(
    "belongs-in",
    "The sentence says where a kind of thing is kept.",
    rf"""\b(?:belongs?|(?:should|must) {ADVERB}(?:live|be kept)) (?:in|under|inside)\b
    |{CLAUSE}{KIND} {ADVERB}(?:go|goes|lives?) (?:in|into|under|through|next to)\b""",
    cues="belong belongs live lives go goes kept",
    matches=["SQL belongs in the store layer", "Fixtures go next to their tests"],
    spares=["The logo goes in the corner"],
)
_KIND_SHOULD = SentenceRule(
    "kind-should",
    "An obligation is laid on a whole kind of thing.",
    rf"""(?:{CLAUSE}|think ){KIND} {ADVERB}{MODAL}\b(?! (?:pass|work|now)\b)
    |(?<!\bit\s)(?<!\bwe\s)(?<!\byou\s)(?<!\bi\s)(?<!^)\bmust(?:n't)?\b(?! have \w+(?:ed|en)\b)
    |{CLAUSE}(?:an? (?:\w+ ){{1,2}}{MODAL}|there should|only (?:\w+ ){{1,4}}should|we shouldn't)""",
    cues=_MODAL_CUES,
    matches=["Helpers should be pure", "The key must stay private", "A migration needs to be reversible"],
    spares=["The helper should be pure", "Tests should pass now"],
)
_YOU_HAVE_TO = SentenceRule(
    "you-have-to",
    "The agent is told of a step that it might miss.",
    r"""\b(?:you (?:must|need to|have to)(?= use| run| call| activate| do TOOL)
    |(?:make|be) sure (?:that )?(?:we|you)|don't forget to|remember to) (?!read|look|find|check|review)
    |^run (?:CODE|TOOL).{0,50} to \w""",
    cues="you sure to",
    matches=["You have to run the generator first", "Run `make gen` to refresh the stubs"],
    spares=["You need to fix the import", "Make sure you read the ticket"],
)

ORDERS = (
    CueGroup(CueStrength.EXPLICIT, MemoryType.CONSTRAINT, _FROM_NOW_ON, _CALLED_A_RULE, _ABSOLUTE_ORDER),
    CueGroup(CueStrength.STRONG, MemoryType.CONSTRAINT, _STANDING_ORDER),
    CueGroup(CueStrength.STRONG, MemoryType.PROCEDURE, _EVERY_TIME),
    CueGroup(CueStrength.STRONG, MemoryType.CONSTRAINT, _NO_EXCEPTIONS, _CONSENT),
    CueGroup(CueStrength.FAIR, MemoryType.PROCEDURE, _AROUND_A_STEP),
    CueGroup(CueStrength.FAIR, MemoryType.CONSTRAINT, _FORBIDDEN, _DO_NOT_USE, _SHOULD_ALWAYS, _BELONGS_IN),
    CueGroup(CueStrength.WEAK, MemoryType.CONSTRAINT, _DO_NOT, _KIND_SHOULD),
    CueGroup(CueStrength.WEAK, MemoryType.PROCEDURE, _YOU_HAVE_TO),
)
