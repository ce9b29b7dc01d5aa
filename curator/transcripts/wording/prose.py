"""Finds a message's own prose among what was pasted into it, and the plain form on which cues are matched."""

import re
from dataclasses import dataclass, replace

from curator.language.sentences import split_sentences
from curator.text.patterns import IDEOGRAPHS
from curator.text.rules import OpeningRule, WordingRule
from curator.transcripts.wording.vocabulary import WELL_KNOWN

MAX_SENTENCE_CHARS = 500
_KEPT_OF_A_PASTE = 200
_EDGE_CHARS = 3000
"""Of a long message only both ends are read: people type before and after what they paste."""

_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ITEM = re.compile(rf"(?:[-*•+]|\(?\d\d?[.)]|[a-zA-Z]\))\s+|\d\d?[、）.](?=[{IDEOGRAPHS}])")
_ERROR_BLOCK = WordingRule(
    "pasted-error-page",
    "A heading such as “Console Error” and the line below it were pasted from a browser.",
    r"^(?:[A-Z]\w+[ ]){1,2}Error\n+.+",
    flags=re.MULTILINE,
    matches=["Console Error\n\nEach row should have a key."],
    spares=["Never swallow an Error\nLog it instead."],
)
_PASTED_LINE = OpeningRule(
    "pasted-line",
    "The line was pasted from a terminal, a log or a source file.",
    r"""[❯➜$%#|│⎿⏺●✓✗×+{}\[]|<(?!\w+> [a-z])|\([\w:]+\)\s|(?://|/\*|--|==)|\*\*[^*]+\*\*:?$
    |\d+\s*[|│:]|\d{4}-\d\d|at\s\S+(?:\s\(|:\d|$)|\S{0,80}(?:Error|Exception|Warning)\b:?\s
    |(?:error|warning|fatal|panic|hint|usage)(?:\[\w+\])?:|npm\s(?:ERR|WARN|error)
    |(?:ERROR|WARN|INFO|DEBUG|DETAIL|HINT|FAIL|Uncaught|Traceback)\b|\S{1,200}:\d+:|\S{1,60}@\S{1,60}\s.{0,80}[%$]\s
    |(?:const|let|var|def|func|fn|import|from|class)\s[^\s]+\s?(?:[=({]|import|from)""",
    flags=re.NOFLAG,
    matches=[
        *("$ make", "<div>", "(venv) pytest", "// never null", "**Steps**", "12 | pass", "2031-05 started"),
        *(
            "at main (app.js)",
            "KeyError: id",
            "fatal: no branch",
            "npm ERR! 404",
            "INFO ready",
            "app.py:3: unused",
        ),
        *("kim@box ~ % ls", "let total = 0"),
    ],
    spares=["<Button> must have a label", "let me run the deploy"],
)
_PASTE_FOLLOWS = WordingRule(
    "paste-follows",
    "The rest of the line is a quoted error or somebody else's words.",
    r"""\b(?:error|exception|warning|output|(?:this|following) (?:feedback|comment)|says|you (?:said|wrote))s?\s?[:：]
    |(?:报错了?|错误)[：:]|(?:Error|Warning|warn\]):|:\d+:\d+:""",
    flags=re.NOFLAG,
    matches=["It says: never", "报错了：超时", "I got TypeError: x", "See app.ts:3:9: unused"],
    spares=["Never swallow an error"],
)
_TACKED_ON = WordingRule(
    "tacked-on",
    "A second thought is tacked on to a sentence, and is scored by itself.",
    r"(?:[,;]|\s[-–—])\s(?=(?:oh,? and|and yes|and also|btw|(?:and |but )?(?:from now on|next time))\b)",
    flags=re.NOFLAG,
    matches=["Fix the typo, and next time run the checker"],
    spares=["Fix the typo, and the title"],
)

_RULE_FILE_NAME = re.compile(
    r"@?`?(?:[\w./~-]{0,80}/)?"
    r"(?:(?:agents?|claude(?:\.local)?|gemini|memory|copilot-instructions)\.md"
    r"|[\w-]{0,40}(?:rules?|workflow|guidelines|conventions|preferences)\.md"
    r"|[\w-]{1,60}\.mdc|\.(?:cursor|cline|windsurf)rules)\b`?",
    re.IGNORECASE | re.ASCII,
)
_SPAN = re.compile(r"`[^`]+`|(?P<quote>\"[^\"]+\"|“[^”]+”|(?<!\w)'[^']+'(?!\w))")
_TOKEN_MARK = re.compile(r"[/_@$=]|[a-z][A-Z]|\w\.[A-Za-z]|(?<![\w.])\.[a-z]|--\w|\(\)")
_PROPER_NAME_IN_USE = WordingRule(
    "unlisted-tool",
    "A capitalised name after “use” is read as a tool, even if it is not a well-known one.",
    r"(\bus(?:es?|ing)[ ])[A-Z][a-z]\w*\b(?![./(]\w)",
    flags=re.NOFLAG,
    matches=["We use Quillet for the forms"],
    spares=["We use Math.round", "We use forms"],
)
_NAME = re.compile(r"[a-z0-9]+")
_TOKEN = re.compile(r"[A-Za-z0-9_@$=/~.*()-]{2,}")
_MISSING_APOSTROPHE = WordingRule(
    "missing-apostrophe",
    "A contraction was typed without its apostrophe.",
    r"""(?<![\w@/.-])(?:(?:do|does|did|is|are|was|wo|ca|should|would|could|has|have|must)n(?=t\b)
    |(?:that|let|there)(?=s\b)|i(?=m\b|ve\b|d (?:like|prefer|rather)\b)|you(?=re\b))(?!\w+-)""",
    flags=re.NOFLAG,
    matches=["dont amend", "id rather squash"],
    spares=["the id column", "the im-client package"],
)
_SPELLED_OUT = WordingRule(
    "spelled-out-negation",
    "A negation such as “do not” is read as its contraction, so that the cues need only one spelling.",
    r"\b(do|does|should|must|is|are) not\b",
    matches=["do not amend"],
    spares=["do nothing"],
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    line: int
    """Sentences of one line share it."""
    in_list: bool = False
    is_quoted: bool = False
    pasted: str = ""
    """The start of an error message that follows it on its line. No cue is looked for there."""


def sentences_of(message: str) -> list[Sentence]:
    if "```" in message:
        message = _FENCE.sub("\n", message)
    if len(message) > 2 * _EDGE_CHARS:
        message = _both_ends(message)
    sentences = []
    for number, raw in enumerate(_ERROR_BLOCK.regex.sub("", message).splitlines()):
        line = raw.strip()
        is_quoted = line.startswith(">")
        item = _ITEM.match(line)
        line = line[item.end() :] if item else line.lstrip("> ")
        is_indented = raw.startswith(("    ", "\t")) and not item
        if not line or is_indented or _looks_pasted(line):
            continue
        pasted = ""
        if paste := _PASTE_FOLLOWS.search(line):
            line, pasted = line[: paste.end()], line[paste.end() :][:_KEPT_OF_A_PASTE]
        sentences += [
            Sentence(part, number, bool(item), is_quoted)
            for sentence in split_sentences(line)
            if len(sentence) <= MAX_SENTENCE_CHARS
            for part in _TACKED_ON.regex.split(sentence)
        ]
        if pasted and sentences:
            sentences[-1] = replace(sentences[-1], pasted=pasted)
    return sentences


def _looks_pasted(line: str) -> bool:
    return _PASTED_LINE.found_in(line) or line.endswith(("{", "}", ");", ">", "},"))


def _both_ends(message: str) -> str:
    """Keep both ends of a message, cut between sentences, since half of one can mean its opposite."""
    head, tail = message[:_EDGE_CHARS], message[-_EDGE_CHARS:]
    if last_line := split_sentences(head.rpartition("\n")[2]):
        head = head.rpartition(last_line[-1])[0]
    if first_line := split_sentences(tail.partition("\n")[0]):
        tail = tail.partition(first_line[0])[2].lstrip(" ")
    return f"{head}\n{tail}"


def plain_form(sentence: str) -> str:
    """Return the sentence in lower case, with one spelling of each contraction and placeholders for names.

    The placeholders are CODE, QUOTE, TOOL, SYSTEM and RULEFILE. Control characters stand for them until the
    rest is in lower case. Each `if` only saves the time of a search that would find nothing.
    """
    text = sentence.replace("’", "'").replace("**", "")
    if ".md" in text.lower() or "rules" in text:
        text = _RULE_FILE_NAME.sub("\1", text)
    if "`" in text or '"' in text or "“" in text or " '" in text:
        text = _SPAN.sub(_stand_in, text)
    if "us" in text:
        text = _PROPER_NAME_IN_USE.regex.sub("\\1\4", text)
    if _TOKEN_MARK.search(text):
        text = _TOKEN.sub(lambda token: "\3" if _TOKEN_MARK.search(token[0]) else token[0], text)
    text = with_apostrophes(" ".join(text.lower().split()))
    if not WELL_KNOWN.keys().isdisjoint(_NAME.findall(text)):
        text = _NAME.sub(lambda name: WELL_KNOWN.get(name[0], name[0]), text)
    if " not" in text:
        text = _SPELLED_OUT.regex.sub(r"\1n't", text)
    return text.replace("\1", "RULEFILE").replace("\2", "QUOTE").replace("\3", "CODE").replace("\4", "TOOL")


def _stand_in(span: re.Match[str]) -> str:
    """A command stands for its tool."""
    first_word = span[0][1:-1].partition(" ")[0]
    if first_word in WELL_KNOWN:
        return first_word
    return "\2" if span["quote"] else "\3"


def with_apostrophes(text: str) -> str:
    return _MISSING_APOSTROPHE.regex.sub(r"\g<0>'", text)
