"""Lists the forms in which people state a taste or a choice of tool in English."""

from curator.model.memory import MemoryType
from curator.transcripts.wording.cues import CueGroup, CueStrength, SentenceRule
from curator.transcripts.wording.vocabulary import ADVERB, CLAUSE, NOT_THIS_ONE

_ADVISED = rf"(?:{CLAUSE}|let's |should |'ll |will |(?:try|want|like|going) to )"

_PREFER = SentenceRule(
    "prefer",
    "The person prefers something in general, and is not picking one of the options on offer.",
    rf"""(?:\b(?:i|we) (?:(?!actually)\w+ly |much |always |do )?|{CLAUSE})(?:prefer|favou?r) {NOT_THIS_ONE}
    (?!option|to do\b|(?:the (?:\w+ )?)?(?:one|first|second|former|latter|old|previous|original)\b)""",
    cues="prefer favor favour",
    matches=["I prefer early exits"],
    spares=["I prefer the second one"],
)
_LIKE = SentenceRule(
    "like-or-dislike",
    "The person says what they like, dislike or would rather have.",
    rf"""\bi {ADVERB}(?:like(?= to (?!see\b)| my\b| TOOL)|hate|dislike|can't stand|don't {ADVERB}like) {NOT_THIS_ONE}
    (?!(?:option|the|your|how|what|where)\b)[a-zA-Z]{{2}}
    |\b(?:i'd|i would|we'd) (?:\w+ )?(?:rather(?= have| not| you)|prefer) {NOT_THIS_ONE}""",
    cues="like hate dislike rather prefer stand",
    matches=["I hate barrel files", "I'd rather have small PRs"],
    spares=["I don't like the colour"],
)
_BREVITY = SentenceRule(
    "keep-it-short",
    "The person asks for short code or short answers.",
    rf"""{CLAUSE}keep (?:your |all |the )?(?:[\w-]+ ){{0,2}}(?:\w+s|code)(?: as)?
    \s(?:dry|short|small|brief|concise|simple|minimal|focused|under \d)
    |^(?:please )?be (?:more |less )?(?:concise|brief|terse|verbose|direct)\b""",
    cues="keep be",
    matches=["Keep your summaries short", "Be more terse"],
    spares=["Keep the dialog small"],
)
_TONGUE = SentenceRule(
    "language-or-spelling",
    "The person names the language or the spelling to write in.",
    rf"""{CLAUSE}(?:answer|reply|respond|speak|talk)(?: to me| me)? (?:only )?in [a-z]+(?:ish|ese|an|ch)\b
    |\b(?:british|american|uk|us|australian) (?:spelling|english)\b
    |\b(?:comments|docs|documentation|messages|names|code)\b.{{0,30}}\bin english\b""",
    cues="answer reply respond speak talk spelling english",
    matches=["Reply in Danish", "We write Australian English", "Comments are in English"],
    spares=["Reply in the thread"],
)
_AVOID = SentenceRule(
    "avoid",
    "The person advises against something, or for staying with it.",
    rf"{_ADVISED}(?:avoid|\w+ away from|steer clear of|stick (?:to|with)) {NOT_THIS_ONE}",
    cues="avoid away clear stick",
    matches=["Try to avoid globals"],
    spares=["Let's avoid that"],
)
_CHOICE_OF_TOOL = SentenceRule(
    "choice-of-tool",
    "A well-known tool is chosen or turned down.",
    rf"""{_ADVISED}(?:use|be using|(?:go|going|stay) with|(?:switch|move) .{{0,30}}to) TOOL\b
    (?! to (?!run|manage|install))
    |\b(?:instead of|rather than|, not) TOOL\b""",
    cues="tool",
    matches=["Let's go with Postgres", "Fetch it with the SDK rather than curl"],
    spares=["Use grep to find the caller"],
)
_USE_EVERYWHERE = SentenceRule(
    "use-everywhere",
    "Something is to be used in place of another thing, or for every case.",
    rf"""{CLAUSE}use (?:CODE (?:instead of|rather than) (?!the\b|an?\b)
    |{NOT_THIS_ONE}.{{3,50}}\b(?:for (?:all|any|every)|all of our|everywhere|throughout|across the)\b)""",
    cues="use",
    matches=["Use `parse_time` instead of `strptime`", "Use UTC for all timestamps"],
    spares=["Use `flex` instead of the grid"],
)
_USE = SentenceRule(
    "use",
    "The sentence is a plain order to use something.",
    rf"(?:^(?:\w+,? )?|, )use (?!an? |same|existing|following|case|the (?!\w+,? not)){NOT_THIS_ONE}(?![\w-]+ to )",
    cues="use",
    matches=["Use named exports"],
    spares=["Use the blue icon"],
)

PREFERENCES = (
    CueGroup(CueStrength.STRONG, MemoryType.PREFERENCE, _PREFER),
    CueGroup(CueStrength.FAIR, MemoryType.PREFERENCE, _LIKE, _BREVITY, _TONGUE),
    CueGroup(CueStrength.FAIR, MemoryType.DECISION, _CHOICE_OF_TOOL, _USE_EVERYWHERE),
    CueGroup(CueStrength.WEAK, MemoryType.PREFERENCE, _AVOID),
    CueGroup(CueStrength.WEAK, MemoryType.DECISION, _USE),
)
