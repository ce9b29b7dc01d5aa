"""The wordings which show that a text does not simply assert what it mentions. `stance` applies them.

Some rules read the clause before a reference, and some the rest of its sentence. In both, `¤` stands for a
code span.
"""

import re

from curator.text.rules import WordingRule

_MORE_REFERENCES = r"^(?:[\s,/+*_)\]]|¤|\band\b|\bor\b){0,200}+"
_WHOLE_WORD = r"\b(?![-/.]\w)"

PAST = WordingRule(
    "past-before-reference",
    "The clause calls what follows old, removed or wrong, or names it as where something came from.",
    rf"""\b(?:former(?:ly)?|previously|originally|old|legacy|obsolete|retired|deprecated){_WHOLE_WORD}
    |\b(?:removed|removing|deleted|replac(?:es|ed|ing)|supersed(?:es|ed)|renamed){_WHOLE_WORD}
    |\b(?:was|were)(?=\W*$| (?:in|at|called|named|located)\b)
    |\b(?:extracted|moved|migrat\w+|switched) (?:\w+ ){{0,2}}(?:from|out of)\b
    |\bgit history\b|\b(?:commit|tag|revision|release)s? (?:that|which) (?:still )?(?:contain\w*|ha[sd]|have)\b
    |\b(?:unlike|wrong|bad){_WHOLE_WORD}
    |已删除|废弃|旧的|原来""",
    matches=[
        "The legacy importer in ",
        "This replaces ",
        "The entry point was ",
        "The parser was extracted from ",
        "Search the git history for ",
        "Check out a tag that still has ",
        "Unlike ",
        "已删除 ",
        "废弃 ",
        "旧的 ",
        "原来在 ",
    ],
    spares=["The old-style totals are in ", "It was written for ", "Prices are derived from "],
)
GONE = WordingRule(
    "gone-after-reference",
    "The rest of the sentence says that the reference is gone or must not be used.",
    rf"""{_MORE_REFERENCES}(?:[\w-]+ ){{0,3}}?(?:is|are|was|were|ha(?:s|ve) been|got)
    \s(?:\w+ly |now |all |both |since )?[*_]*
    (?:gone|removed|deleted|deprecated|dropped|retired|renamed|moved|replaced|superseded|merged|split
    |folded|obsolete|legacy|dead|banned|forbidden|not (?:used|supported|allowed))\b
    |{_MORE_REFERENCES}(?:[\w-]+ ){{0,3}}?(?:no longer|moved to|do(?:es)?(?: not|n['’]t) exist)\b
    |{_MORE_REFERENCES}[(:—–-]\s?[*_]*(?:now )?
    (?:removed|deleted|deprecated|legacy|old|gone|obsolete|retired|renamed|replaced|no longer)\b
    |{_MORE_REFERENCES}已(?:被|经)?(?:删除|移除|废弃)""",
    matches=[" and ¤ were removed", " script no longer runs", " (deprecated)", " 已删除"],
    spares=[" lists the orders of a customer who was removed", " holds the old totals"],
)
DENIAL = WordingRule(
    "denial-before-reference",
    "The clause says that there is no such thing as what follows.",
    r"""(?:\bthere(?: is| are|['’]s) (?:currently |still )?no|\b(?:we|project|repo\w*) ha(?:ve|s) no|没有|不存在)
    \s?[*_]*$""",
    matches=["There is no ", "This project has no ", "没有"],
    spares=["There is no need for "],
)
WHOLE_DENIAL = WordingRule(
    "end-of-denial",
    "A denial ends after its reference, so it is about the thing itself and not about one use of it.",
    r"""^[*_]*(?: (?:yet|file|folder|directory|function|class|module|here|any\w+))*
    \s*(?:[.;,:—–(-]|$|in th\w+ (?:repo|project|code))""",
    matches=["", " file in this repository"],
    spares=[" check on uploads"],
)
DENIED_AFTER = WordingRule(
    "denial-after-reference",
    "The words after the reference say that it does not exist.",
    r"^\s?(?:does(?: not|n['’]t) exist|is not (?:yet )?implemented)(?P<yet> yet\b)?",
    matches=[" does not exist yet", " is not implemented"],
    spares=[" does not run on Windows"],
)
EXAMPLE = WordingRule(
    "example-before-reference",
    "The sentence gives what follows as an example, a pattern or a possibility.",
    r"""\b(?:e\.?g|examples?|for instance|such as|like)\b|\b(?:patterns?|prefix\w*|suffix\w*)\b
    |\b(?:if|might|could|would|may)\b|¤\sor\s$|例如|比如""",
    matches=["Helpers such as ", "Follow the pattern ", "You could add ", "Name it ¤ or ", "例如 ", "比如 "],
    spares=["The helpers are in ", "The docs say to edit "],
)
MAKES = WordingRule(
    "made-before-reference",
    "The clause says that what follows is created, is found at run time or belongs to the reader.",
    rf"""\b(?:creat\w+|generat\w+|produce[sd]?|outputs?|writ(?:es|ten)|write (?:\w+ ){{0,4}}to|sav(?:e|es|ed)
    |stored|stores|cach\w+|download\w*|install(?:s|ed)|copy|artifacts?|scaffold\w*){_WHOLE_WORD}
    |\b(?:optional\w*|\w*ignored?|exclud\w+|untracked|temporary){_WHOLE_WORD}
    |\b(?:new|add an?|planned|future|will|todo){_WHOLE_WORD}
    |\b(?:defaults to|user['’]?s?|your|reads|loads){_WHOLE_WORD}
    |\b(?:naming|named|(?:pascal|camel|kebab|snake)[-_]?case){_WHOLE_WORD}
    |^[\s*_-]*add\s$|^[\s*_-]*name\s[a-z]|生成|创建""",
    matches=[
        "The build writes ",
        "Git ignores the untracked ",
        "For a new page, make ",
        "Put the key in your ",
        "Components are in PascalCase: ",
        "Add ",
        "Name each page after its route, as in ",
        "The parser will be in ",
        "生成 ",
        "创建 ",
    ],
    spares=["The create-order handler is in ", "Production settings are in "],
)
MADE_AFTER = WordingRule(
    "made-after-reference",
    "The rest of the sentence says that the reference is generated, optional or not committed.",
    r"""\b(?:generated|created|output|at runtime)\b
    |\b(?:(?:git-?)?ignored|untracked|not (?:committed|tracked|checked))\b
    |\b(?:optional|planned|future|todo)\b
    |\b(?:if|when) (?:it |they )?(?:exists?|present|any|available|needed)\b|\bif an?\b""",
    matches=[
        " is generated by the build",
        " (gitignored)",
        " is optional",
        ", if it exists",
        " if a release is due",
    ],
    spares=[" holds the routes", " warns when a price is missing"],
)
ELSEWHERE = WordingRule(
    "another-repository",
    "The sentence is about another repository.",
    r"""\b(?:in|from|of|see) (?:the|an?)\s(?!(?:same|current|whole|entire|main|root|git|local|this)\s)
    [\w¤./*-]{1,80} (?:repo|repository)\b(?! root)
    |\b(?:another|separate|other|external|sibling|upstream) (?:repo|repository|project)\b""",
    matches=["In the billing repo it is ¤", "A sibling project keeps it in ¤"],
    spares=["In the same repo it is ¤", "Run it from the shop repo root"],
)
OWNER = WordingRule(
    "owner-before-reference",
    "The reference belongs to someone, which matters if the text has called that owner a repository.",
    r"([\w-]+)['’]s\s$",
    matches=["Run billing's "],
    spares=["Run billing's tests with "],
)
PAST_HEADING = WordingRule(
    "past-heading",
    "A heading introduces history, or things not to do.",
    r"""^\W*(?:deprecated|removed|legacy|old|obsolete|retired|bad|wrong|incorrect|don['’]?ts?|do not|never
    |avoid|forbidden|anti-?patterns?|history|completed)\b(?! (?:\w+ing|you|and do|a\b|each|every|commit|push))
    |^\W*before\b(?! \w)|\b(?:change\s?log|historical|recent (?:changes|updates))\b|\bwhat not to\b""",
    matches=["Deprecated", "Before:", "Project changelog", "What not to do"],
    spares=["Before deployment", "Never commit secrets", "Layout"],
)
EXAMPLE_HEADING = WordingRule(
    "example-heading",
    "A heading introduces examples, whose names may be made up.",
    r"\bexample|\btemplate|\bnaming",
    matches=["Examples", "Page template", "File naming"],
    spares=["Renaming a table"],
)
PLACEHOLDER = WordingRule(
    "made-up-name",
    "A name is made up to stand for any name.",
    r"""(?:^|[^A-Za-z])(?i:foo|bar|baz|qux|xxx+|xyz|yyyy\w*|nnn+|my|your|some|path/to)(?![a-z])
    |[a-z](?:Foo|Xxx|Xyz|Your)(?![a-z])""",
    matches=["path/to/cart.py", "useXxx"],
    spares=["toolbar.py", "mypy.ini"],
    flags=re.NOFLAG,
)
