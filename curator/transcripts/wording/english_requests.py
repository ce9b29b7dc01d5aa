"""Lists the ways in which people ask, in English, for something to be written down for good."""

from curator.text.rules import WordingRule, any_of
from curator.transcripts.wording.cues import SentenceRule
from curator.transcripts.wording.vocabulary import CLAUSE

_WRITE = any_of(
    "add put write save store record note document capture codify include mention make create turn extract"
)
_RULE = (
    r"(?:(?:new|global|cursor|claude|project|general|hard|standing|permanent) )*(?:rule|memory|guideline)\b"
)
_RULE_PLACE = (
    r"(?:(?:the|your|our|a|my) )?(?:RULEFILE|(?:\w+ )?(?:rules|guidelines)\b(?! dir)|(?<=your\s)memory)"
)

REQUESTS = (
    SentenceRule(
        "add-a-rule",
        "The agent is asked to make a rule, or to put something among its rules.",
        rf"""\b{_WRITE}(?: up| down| or \w+| (?:this|that|it)(?: down)?(?: as| into| in)?)? (?:an?|another|this) {_RULE}
        (?! (?:to|in) (?:the )?(?:CODE|eslint|linter|firewall)| (?:of|cache|store|leak|limit|engine|editor))
        |\b{_WRITE} (?:\w+ ){{0,4}}(?:in|into|as) an? {_RULE}
        |\b(?:(?!make|create){_WRITE}|go) (?:\w+ ){{0,4}}(?:to|in|into) {_RULE_PLACE}""",
        cues="rule rules memory guideline guidelines rulefile",
        matches=["Add a rule for releases", "Turn the advice into a rule", "Put that in AGENTS.md"],
        spares=["Add a validation rule", "Create a memory cache", "Store the result in memory"],
    ),
    SentenceRule(
        "amend-a-rule",
        "The agent is asked to change its rules so that they say something.",
        r"""\b(?:update|amend|adjust|change|tighten|improve|edit|fix|extend|modify)\b
        .{0,50}(?:\brules?|RULEFILE|your memory|(?:your|agent|copilot) instructions)\b
        .{0,40}?\b(?:so (?:that )?(?:you|agents?|that|this)
        |to (?:say|specify|make sure|ensure|state|always|never|remind)|saying)\b""",
        cues="rule rules rulefile memory instructions",
        matches=["Amend CLAUDE.md to say that tags are signed"],
        spares=["Fix the typo in CLAUDE.md"],
    ),
    SentenceRule(
        "remember",
        "The agent is asked to remember something, or to note it down.",
        rf"""{CLAUSE}(?:remember|memori[sz]e)(?: ?[:,]| that\b| (?:this|it)(?! (?!is|for|in|too|and|next|please)\w)
        | for (?:next|the future|later)| (?:we|we're|i|i'm|not|to (?:always|never))\b)
        |\b(?:note|write|jot) (?:this|that|it) (?:down|somewhere)\b|\bfor future reference\b
        |\bkeep (?:this|that) in mind(?:\W*$| for\b| and\b| when)""",
        cues="remember memorize memorise note write jot future mind",
        matches=[
            "Remember: CI is slow",
            "Jot that down",
            "For future reference, CI is slow",
            "Keep this in mind",
        ],
        spares=["Remember the selected tab after a reload"],
    ),
)
REQUEST_FRAME = WordingRule(
    "request-frame",
    "These words of a request lead up to what is to be written down.",
    r"""^[^(]{0,100}?(?:\b(?:rules?|memory|guidelines?|remember|note|reference|down)\b|\.mdc?\b`?)
    (?:[^,.:(]{0,40}?(?:\b(?:it|that|which) (?:says|states|specifies)(?: that| to)?
    |\b(?:saying|stating|to say)(?: that| to)?|:
    |\b(?:so|to (?:make sure|ensure))(?: that)?(?: you)?(?= (?:always|never)\b))
    |,? (?:that|to(?= always| never| use| run| not))|,(?! not\b)|(?= (?:we|i|not to)\b))\s""",
    matches=["Add a rule saying that tags are signed"],
    spares=["Add a rule for this"],
)
REQUEST_TOPIC = WordingRule(
    "request-topic",
    "A request names what the rule is about, without stating it.",
    r"""(?:\b(?:rules?|memory)|\.mdc?`?) (?:\w+ing \w+ )?(?:on|about|for|that|to|capturing|re|regarding)
    \s(?!(?:it|this|that)\b)(?:\S+ ){2}""",
    matches=["Write a rule about how we name branches"],
    spares=["Write a rule about this"],
)
INQUIRY = SentenceRule(
    "inquiry",
    "The sentence asks or talks about a request, and makes none.",
    r"""^(?:\w+, )?(?:why|what|where|how|did|didn't|do you|have you|is there(?! a way)|(?:i )?don't
    |i(?= \w+ (?:a|the|it|to)\b))\b(?!.*\bplease)""",
    matches=["Did you add a rule for that?"],
    spares=["Is there a way to add a rule for that?"],
)
