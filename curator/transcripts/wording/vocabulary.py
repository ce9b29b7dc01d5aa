"""Lists English words by what they show about a sentence, as pieces of patterns."""

from curator.language.tools import SYSTEM_NAMES, unmistakable_tool_names
from curator.text.rules import any_of


def inflected(words: str) -> str:
    """Return the nouns with their plurals."""
    return " ".join(f"{word} {_with_s(word)}" for word in words.split())


def _with_s(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "o")) else "s")


WELL_KNOWN = dict.fromkeys(unmistakable_tool_names(), "TOOL") | dict.fromkeys(SYSTEM_NAMES.split(), "SYSTEM")
"""What the plain form of a sentence has in place of each of these names."""

PRACTICE = "TOOL " + inflected(
    """test testing tdd mock mocking stub fixture assertion coverage suite seed commit committing push
    pushing rebase squash merge merging branch pr worktree checkout changelog release tag deploy
    deployment ci lint linter formatter formatting type typing cast annotation comment docstring
    doc documentation readme naming lowercase indentation tab quote import export
    dependency dep library lib package framework module layer helper controller handler service
    logic architecture abstraction log logging logger exception fallback workaround hack hardcode
    hardcoded compatibility duplication refactor quality migration query sql orm secret credential script
    terminal command shell subagent ticket convention guideline pattern principle rule workflow style
    emoji dash spelling english answer reply explanation summary permission approval review yourself guess
    assume assumption folder directory constant
    signature global whitespace inline placeholder readable readability build workspace markdown md path"""
)
SETTING = "SYSTEM " + inflected(
    """api db database schema money server backend frontend staging prod production env environment
    pipeline cluster bucket queue worker cache cdn proxy vpn firewall network port host machine
    laptop device hardware ram gpu browser tablet phone printer runtime compiler sdk webhook cron vendor
    upstream legacy main master utc timezone region timestamp currency cent encoding prefix limit quota license
    team company client customer repo repository prototype prototyping poc mvp"""
)
PRODUCT = inflected(
    """button page screen modal dialog popup menu dropdown sidebar navbar header icon card tooltip banner
    toggle checkbox form row panel view layout label link image chart font color shadow animation
    padding margin width height px center centered aligned bar wider bigger click clicked clicking
    hover scroll scrolling drag tap select selected visible hidden hide show shown showing display
    displayed appear render rendered sort sorted user player enemy score notification video thumbnail ui
    title"""
)

_ACTS = """use run commit push merge rebase squash deploy install start restart kill launch build test mock skip
    edit modify touch change overwrite delete remove reset drop load create add write generate make put import
    hard-?code ask assume guess invent suggest mention include ignore disable leave stop check read update follow
    keep prefer call verify ensure respond reply answer explain tell wait work do try give bump document rewrite
    rename treat let store name pin log handle stick clean split wrap throw return"""
_STATES = """use run need require live go come get take contain hold mean belong depend expect return send store keep
    support allow block share own handle manage read write talk call point serve listen start end look work break
    stay happen cost accept reject ship build deploy cache override follow target matter exist reset generate"""
ACT = any_of(_ACTS)
"""A verb that opens an order."""
HABIT = any_of(
    """use run commit push merge rebase squash deploy test mock keep prefer call store name pin log support allow
    require follow target ship version release host publish format avoid rely write put treat generate"""
)
"""A verb that can tell what `we` do as a rule."""
PLURAL_VERBS = f"are aren't have don't can't {_STATES}"
SINGULAR_VERBS = "is isn't has doesn't can't " + " ".join(_with_s(verb) for verb in _STATES.split())
MODAL = r"(?:should(?:n't)?|must(?:n't)?|ha(?:ve|s) to|needs? to|ought to|can't|cannot|may not)"
ADVERB = r"(?:(?:only|all|just|also|now|already|always|never|\w{3,}ly) )?"

CLAUSE = (
    r"(?:^|[,;:(] ?|\.\. ?| [-–—] |\b(?:and|but|so|also|please|pls|just|then|no|ok|okay|yes|yeah|oh|btw|fyi|hey|again"
    r"|because|since|(?:note|remember|mind|sure) that|here|project|repo|codebase) )"
)
"""What can stand before the first word of a clause."""
_DEFINITE = any_of(
    """the this these those their should it its that there here he she they i we you my your our both some a an
    and but so if when what which now still no not to of in on for with please also"""
)
_MODIFIERS = rf"(?:(?!{_DEFINITE} |{ACT} (?!messages|names))[\w-]+ ){{0,2}}?"
KIND = (
    rf"(?:{_MODIFIERS}(?!{_DEFINITE} )\w+[^sui'\W]s"
    r"|(?:all|any|each|every|new) (?!of th|the same|time)(?:[\w-]+ ){0,3}?[\w-]+|anything|everything|nothing|nobody)"
    r"(?: (?:in|on|under|for|from|to|\w+ing) (?:[\w-]+ )??[\w-]+)?"
)
"""A subject such as `commit messages` or `each test`, which speaks of a whole kind and not of some of them."""
NOT_THIS_ONE = r"(?!(?:it|this|that|them|these|those|anything)\b)"
NAME = "(?:CODE|QUOTE|TOOL)"
