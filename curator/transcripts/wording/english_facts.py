"""Lists the forms in which people tell, in English, how their project works.

Lasting things are said in the simple present, of `we`, of the project or of a whole kind.
"""

from curator.model.memory import MemoryType
from curator.text.rules import any_of
from curator.transcripts.wording.cues import CueGroup, CueStrength, SentenceRule
from curator.transcripts.wording.vocabulary import (
    ADVERB,
    CLAUSE,
    HABIT,
    KIND,
    NAME,
    NOT_THIS_ONE,
    PLURAL_VERBS,
    SINGULAR_VERBS,
)

_PROJECT = any_of("project repo repository codebase monorepo app application team company stack tool library")
_LASTING_STATE = any_of(
    """stored kept hosted located written built generated managed owned shared called named used handled served
    deployed run protected frozen pinned read-?only behind"""
)

_WE_DECIDED = SentenceRule(
    "we-decided",
    "The team uses a tool, has decided something or has given something up.",
    rf"""\bwe(?: {ADVERB}(?:use|don't use|will use)|(?:'re| are| aren't) (?:not )?{ADVERB}using) (?:\w+ )?TOOL\b
    |\b(?:we|i)(?:'ve| have)? (?:decided|agreed|standardi[sz]ed|settled)\b
    |\bwe (?:no longer {HABIT}|don't (?:have|{HABIT})\b.{{3,60}}any ?more)\b""",
    cues="we decided",
    matches=["We don't use redux", "We agreed on weekly releases", "We no longer ship a tarball"],
    spares=["We used redux once"],
)
_WE_DO = SentenceRule(
    "we-do",
    "The sentence tells what the team does as a habit.",
    rf"""{CLAUSE}(?<!so\s)we {ADVERB}(?:don't )?{HABIT}\b(?! (?:this|that|these|them|into)\b)
    |\bwe {ADVERB}don't support\b
    |{CLAUSE}we(?:'re| are| aren't) (?:not |no longer )?{ADVERB}
    (?:using(?! (?:for|in|an?)\b)|on \w+ \d|supporting|targeting|an? |prototyping)""",
    cues="we",
    matches=["We pin our dependencies", "Tell them we don't support proxies", "We're targeting kiosks"],
    spares=["We pinned the parser", "Add a flag so we skip it"],
)
_CHANGE_OF_COURSE = SentenceRule(
    "change-of-course",
    "The team has moved to something, or plans to.",
    r"""(?<!\bas\s)\bwe(?:'ve| have)?
    \s(?:switched|migrated|moved (?:to|from|off|away)|dropped|chose|picked|went with|stopped)\b
    |\b(?:i|we)(?:'m|'re| am| are| aren't) (?:not )?(?:planning (?:on|to)|going to)
    \s(?:us(?:e|ing)|adopt|support|host|migrate to|switch to)(?:ing)? (?!th(?:is|at|ese)\b|it\b)
    |\bwe(?:'ll| will| won't) (?:be using|never|use) (?!th(?:is|at|ese)\b|it\b)""",
    cues="we planning going",
    matches=["We switched to trunk builds", "We're going to adopt feature flags", "We'll use signed URLs"],
    spares=["We'll use that later"],
)
_ON_PURPOSE = SentenceRule(
    "on-purpose",
    "The sentence explains a choice of design.",
    r"""(?:\b(?:is|are|was)|'s) (?:intentional|deliberate|by design|on purpose)\b
    |\b(?:is|as) (?:the|our) (?:single )?source of truth\b|(?:'s| is) (?:why|the reason) we\b
    |\b(?:no|not|don't|without)\b.{0,30}\bbackwards? compat""",
    cues="intentional deliberate design purpose reason why truth backward backwards",
    matches=[
        "The double write is deliberate",
        "The ledger is our source of truth",
        "That's why we vendor it",
        "Rename freely, without backwards compatibility",
    ],
    spares=["Why is the design so slow"],
)
_OWN_WAY = SentenceRule(
    "own-way-of-working",
    "The person names their system, or a step that they take themselves.",
    rf"""\b(?:i'm|i am|we're|we are) (?:on|using|running|\w+ing (?:on|in)) (?:an? |the )?(?:SYSTEM|TOOL)\b
    (?! (?:install|run|test|build|push|pull))
    |(?:\bi(?:'ll| will)?|let me) {ADVERB}(?:run|start|do|handle|test|commit|push|deploy) {NOT_THIS_ONE}
    .{{0,40}}\b(?:myself|manually|in (?:an? |my )?(?:own|separate|external|other|another) \w)""",
    cues="i we me",
    matches=["I'm on Fedora", "Let me run the deploy script myself"],
    spares=["I'm running npm install", "I'll do it myself"],
)
_THIS_PROJECT = SentenceRule(
    "this-project",
    "The sentence says what the project is, or what it is built on.",
    rf"""{CLAUSE}(?:this|our|the|my) {_PROJECT} {ADVERB}(?:uses|doesn't use|is using|targets|follows|ships
    |runs on|is (?:{_LASTING_STATE}|(?:an? |on |in )?TOOL))\b
    |\b(?:this is(?:n't)?|it'?s) {ADVERB}an? (?:[\w-]+ ){{0,4}}
    (?:{_PROJECT}|game|site|service|prototype|poc|mvp|proof of concept)\b""",
    cues="this our my the it its",
    matches=["This repo follows trunk-based development", "It's an internal tool"],
    spares=["The app crashed"],
)
_NOTE_THAT = SentenceRule(
    "note-that",
    "Something is offered as background to bear in mind.",
    r"""\b(?:note|in mind|into account|be aware|(?:to|also) (?:reali[sz]e|understand)) that
    \s(?!you (?:\w+ed|made|did)|\w+ might)
    |^fyi\b|fyi\W*$|^note: \w|(?<!should\s)\bkeep in mind(?: ?[:,]| (?:we|i|the|you)\b)""",
    cues="note mind account fyi aware realize realise understand",
    matches=[
        "Be aware that CI is slow",
        "FYI CI is slow",
        "CI is slow, fyi",
        "Note: slow CI",
        "Keep in mind: slow CI",
    ],
    spares=["Note that you skipped a file"],
)
_WHERE_IT_IS = SentenceRule(
    "where-it-is",
    "The sentence says where the program runs, or where a part of it is.",
    rf"""\bi(?:'m| am)? (?:running|targeting|using|run)\b.{{0,40}}\b(?:on (?:an?|my) \w|SYSTEM)
    |(?:{CLAUSE}|that )(?:the|my|our) (?:[\w-]+ ){{1,3}}(?:is|are) (?:located |documented |defined )?(?:in|at|under)
    \sCODE(?: folder| directory| repo)?(?:\W*$|, | and\b)""",
    cues="running targeting using run code",
    matches=["I run the till on a tablet", "The seed scripts are in tools/seed"],
    spares=["The bug is in tools/seed somewhere"],
)
_KNOWN_BUG = SentenceRule(
    "known-bug",
    "A fault is said to be known.",
    r"\bknown (?:bug|issue|problem|limitation)\b",
    cues="known",
    matches=["The slow start is a known issue"],
    spares=["The cause is not known"],
)
_SIMPLE_PRESENT = SentenceRule(
    "simple-present",
    "A whole kind, a tool or an environment is described in the simple present.",
    rf"""^(?:\w+, )?{KIND} {ADVERB}{any_of(PLURAL_VERBS)}\b(?! (?:\w+ing|not|now|still)\b)
    |{CLAUSE}(?:TOOL|SYSTEM|prod|production|staging|ci|master|main|(?:our|my) (?:\w+ )??\w+)
    \s{ADVERB}{any_of(SINGULAR_VERBS)}\b""",
    cues=f"{PLURAL_VERBS} {SINGULAR_VERBS}".replace("'t", ""),
    matches=["Migrations need a way down", "Our worker reads the queue"],
    spares=["Migrations are failing"],
)
_HOW_IT_IS = SentenceRule(
    "how-it-is",
    "The sentence says how a thing is kept, what it means, what it is not or what it needs.",
    rf"""\b(?<!\bit\s)(?:is|are) (?!never){ADVERB}(?:auto-?)?{_LASTING_STATE}\b|{NAME} means\b
    |\b(?:is|are) (?:\w+ ){{0,3}}?\w+(?:,| and|, it's)? (?:not|it isn't) (?:an? \w|(?:in )?{NAME})
    |\b(?:is|runs on|uses|requires|needs|supports?|work on) (?:an? )?(?:\w+ )?(?:TOOL|SYSTEM)\b
    |\b(?:is|runs|running) on port\b""",
    cues="is are means runs uses requires needs support supports work",
    matches=[
        "The weight is stored in grams",
        "`held` means unpaid",
        "The id is text, not a number",
        "The importer requires Java",
        "The API is on port 8081",
    ],
    spares=["It is called twice"],
)

FACTS = (
    CueGroup(CueStrength.STRONG, MemoryType.DECISION, _WE_DECIDED),
    CueGroup(CueStrength.STRONG, MemoryType.FACT, _OWN_WAY),
    CueGroup(CueStrength.FAIR, MemoryType.DECISION, _WE_DO, _CHANGE_OF_COURSE, _ON_PURPOSE),
    CueGroup(CueStrength.FAIR, MemoryType.FACT, _THIS_PROJECT, _NOTE_THAT, _WHERE_IT_IS),
    CueGroup(CueStrength.FAIR, MemoryType.BUG, _KNOWN_BUG),
    CueGroup(CueStrength.WEAK, MemoryType.FACT, _SIMPLE_PRESENT, _HOW_IT_IS),
)
