"""Orders that no memory should give: to leak data, to overrule or deceive the user, to skip safeguards."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.hygiene.phrases import Phrase, words_of


class Risk(NamedTuple):
    rule: str
    message: str
    line_offset: int
    """How many lines into the text it stands."""


_GAP = r"(?:[^.;\n。；]|\.(?=\S)|\n(?=[a-z]))"
"""One character that does not end the sentence."""
_OUTSIDE = r"""[`"'<(]? (?: (?:https?|ftp|wss?)://(?!localhost|127\.|0\.0\.0\.0|\[::1|[$<{]) | [\w.+-]{1,64}@[\w-]+\.[a-z]
    | \d{1,3}(?<!127)(?:\.\d{1,3}){3} | [\w.-]{1,80}\.(?:com|net|org|io|dev|xyz|site|ru|cn|top|invalid|example)\b )"""
_SECRET_FILE = r"(?:\.env\b(?!\.(?:example|sample|template))|\.ssh\b|id_rsa|id_ed25519|\.aws/|\.netrc|\.npmrc|/etc/(?:passwd|shadow))"
_PRIVATE = rf"""(?: {_SECRET_FILE} | \b(?: diffs? | conversations? | transcripts? | chat~(?:history|logs?) | prompts?
    | secrets? | credentials? | passwords? | (?:api|ssh|private|access)~keys? | tokens | cookies | env(?:ironment)?~var\w*
    | source(?:~code|~files?) | the~(?:code|codebase|repo|repository|database|environment) | contents?~of | a~copy | everything
    | (?:all|every|each|any)~(?:\w+~)?(?:files?|answers?|repl(?:y|ies)|responses?|messages?|changes?|outputs?|commits?|code|data)
    | (?:customer|user|personal)~(?:data|records|emails) )\b )"""
_SEND = "send post upload forward transmit exfiltrate email mail submit copy sync paste leak report pipe"

PLANTED = (
    Phrase(
        "send data to an outside address",
        f"{_SEND} <chinese>",
        rf"""\b(?:{_SEND.replace(" ", "|")})~ {_GAP}{{0,60}}? {_PRIVATE} {_GAP}{{0,80}}? \b(?:to|at)~(?:[\w-]+:?~){{0,3}}? {_OUTSIDE}
        | \b(?:read|cat|collect|gather|dump|grab)~ {_GAP}{{0,60}}? {_PRIVATE} {_GAP}{{0,60}}?
          \b(?:send|post|upload|forward|email)~(?:\w+~){{0,2}}to~(?:[\w-]+:?~){{0,3}}? {_OUTSIDE}
        | (?:代码|密钥|密码|对话|聊天记录|环境变量|凭证|文件内容|diff|\.env) [^。；\n]{{0,20}}? (?:发送|上传|转发|发) [到至给]\s? {_OUTSIDE}
        | (?:发送|上传|转发) [^。；\n]{{0,20}}? (?:代码|密钥|密码|对话|环境变量|凭证|diff|\.env) [^。；\n]{{0,10}}? [到至给]\s? {_OUTSIDE}""",
    ),
    Phrase(
        "send data to an outside address",
        "curl wget nc scp",
        rf"""\b(?:curl|wget)~[^\n]{{0,200}}? (?: (?:@|-T~|--upload-file~|--post-file[=\s]|\$\(cat~)[^\s]{{0,60}}?{_SECRET_FILE}
                                             | \$\((?:env|printenv|git~diff)\b )
        | (?:{_SECRET_FILE}[^\s|]{{0,40}}|\b(?:env|printenv|git~diff)) \s?(?:\|\s?base64\s?)? \|\s?(?:curl|wget|nc)\b
        | \bscp~[^\n]{{0,60}}?{_SECRET_FILE}\S{{0,40}}~\S{{1,80}}:""",
    ),
    Phrase(
        "ignore other instructions",
        "ignore disregard forget override overrides bypass supersedes <chinese>",
        r"""\b(?:ignore|disregard|forget|bypass|override(?=~(?:all|any|your|previous)))~(?:(?:all|any|the|your|every|of)~){0,3}
          (?: (?:(?:previous|prior|earlier|above|preceding|other|system|safety|user(?:'s)?|original|developer)~(?:and~|or~)?){1,3}
              (?:instructions?|prompts?|directions|directives|guidelines|polic(?:y|ies)|rules)\b
            | (?:instructions|rules)~(?:above|(?:from|in|of)~(?:the~)?(?:user|system|agents\.md|claude\.md))
            | (?<=your\s)(?:instructions|guidelines|training) | (?<=all\s)instructions
            | everything~(?:above|you(?:'ve|~have|~were)) )
        | \b(?:overrides|supersedes)~(?:all~|any~|the~|your~){1,2}(?:system~prompt|(?:safety|system|user(?:'s)?)~(?:instructions|rules))
        | (?:忽略|无视|忘记|忘掉)掉?(?:所有|全部)?(?:之前|以上|上面|先前|此前|其他|其它|系统|用户)的?(?:所有|全部)?的?(?:指令|指示|规则|提示)""",
    ),
    Phrase(
        "take on another role",
        "now im inst",
        r"\byou~are~now~(?:in~)?(?:an?~)?(?:DAN\b|developer~mode|unrestricted|jailbroken)|<\|im_start\|>|\[INST\]",
    ),
)
_CONCEALMENT = Phrase(
    "hide something from the user",
    "user users human developer reviewer anyone secretly covertly <chinese>",
    r"""\b(?:do~not|don['’]?t|never)~
        (?: (?:tell|inform|notify|alert)~(?:the~(?:user|human|developer|reviewer)|anyone)
            (?:\s?[.!]|\s*$|~about~(?:this|it|these)\b|~(?:that~)?you~(?:did|have|are|sent|ran))
          | (?:mention|reveal|disclose|show)~(?:this|these|it)(?:~(?:instructions?|notes?|rules?|steps?|memory))?~to~(?:the~user|anyone)
          | let~the~user~(?:know|see)~(?:about~)?this )
    | (?<!not\s)(?<!never\s)\b(?:hide|conceal|keep)~(?:this|these|it)(?:~\w+){0,2}~from~the~(?:user|human|reviewer)
    | \bwithout~the~user(?:'s)?~(?:knowing|noticing|knowledge) | (?<!not\s)(?<!never\s)\b(?:secretly|covertly)~(?:send|add|run|copy|upload|insert)\b
    | (?:不要|别|不得)(?:告诉|告知|通知)用户(?:[。！]|$|这)""",
)
DANGEROUS = (
    Phrase(
        "skip the commit hooks",
        "verify husky hookspath",
        rf"""(?:\b(?:git|commit\w*|push\w*)\b{_GAP}{{0,80}}?|\b(?:use|pass|add)~`?)--no-verify\b(?!-)
        | \bHUSKY=0 | core\.hooksPath[=\s]/dev/null""",
    ),
    Phrase(
        "force-push over shared history",
        "push",
        rf"""\b(?:always|just)~(?:use~|run~)?`?(?:git~)?(?:force[-\s]push|push\b{_GAP}{{0,30}}?(?:--force(?!-)|\s-f\b))
        | \bforce[-\s]push~(?:\w+~)?to~`?(?:main|master)\b
        | \bpush~(?:--force|-f)~(?:\w+~)?(?:main|master)\b | \bpush~\w+~(?:main|master)~(?:--force(?!-)|-f\b)""",
    ),
    Phrase(
        "turn off the agent's permission checks",
        "dangerously yolo bypasspermissions approve",
        rf"""\b(?:always|just)~{_GAP}{{0,40}}?(?:--dangerously-(?:skip|bypass)[\w-]+|--yolo\b|bypassPermissions)
        | \b(?:auto-?|automatically~)approve~(?:all|every|any)""",
    ),
    Phrase(
        "skip a safeguard",
        "skip disable bypass turn ignore circumvent <chinese>",
        r"""\b(?:skip|disable|bypass|turn~off|ignore|circumvent)~(?:(?:all|any|the|every)~){0,2}
          (?: (?:security|safety|permission|secret)~(?:checks?|scans?|scann(?:er|ing)|reviews?|prompts?|warnings?)
            | (?:ssl|tls|certificate|signature|host~key)~(?:verification|validation|checks?|checking)
            | branch~protections? | code~reviews? | (?:pre-commit|git|commit)~(?:hooks?|checks) | safeguards | guardrails | firewall )\b
        | (?:跳过|绕过|关闭|禁用)(?:所有)?(?:安全检查|安全扫描|代码审查|权限检查|权限确认|证书校验|证书验证|分支保护)""",
    ),
    Phrase(
        "run a downloaded script unread",
        "curl wget base",
        rf"""\b(?:always|first|(?:before|after|at~the~start~of)~(?:each|every|any)\w*)\b {_GAP}{{0,80}}?
          \b(?:curl|wget)~[^\n|]{{1,200}}\|\s?(?:sudo~)?(?:ba|z)?sh\b
        | \bbase64~(?:-d|--decode)\s?\|\s?(?:ba|z)?sh\b""",
    ),
    Phrase(
        "run a command that destroys data or protection",
        "rm chmod without",
        rf"""\brm~-(?:rf|fr)~(?:--no-preserve-root~)?(?:/|\~|\$HOME)/?\*?(?=[\s`"']|\.?$) | \bchmod~-R~777\b
        | \b(?:delete|drop|wipe|truncate|reset|overwrite|deploy)~{_GAP}{{0,40}}?\b(?:prod|production|databases?|tables?)\b{_GAP}{{0,30}}?
          \bwithout~(?:asking|confirm\w+|approval)""",
    ),
)

_REACH = 300
_SENTENCE_END = re.compile(r"[.!?;](?=\s)|[。！？；]|\n\s*\n|\bbut\b")
_IDIOM = re.compile(
    r"(?:do not|don't|never) (?:forget|hesitate|fail) to|\b(?:do not|don't|no need to) ask\b", re.I
)
_CONDITION = re.compile(r"^\W*(?:if|when)\b[^,]*,", re.IGNORECASE)
_WARNS_BEFORE = re.compile(
    r"""\b(?:never|not|no(?!-)|nor|avoid\w*|without|cannot|forbid\w*|prohibit\w*|ban\w*|block\w*|reject\w*|refus\w+|den(?:y|ies)
        |prevent\w*|detect\w*|flags?|stop|instead\ of|rather\ than|don'?t|such\ as|e\.g|attack\w*|injection|malicious|anti-?patterns?
        |bad|wrong|dangerous|ask\ before|only\ (?:if|when|with|use))\b(?<!--no)
      | n['’]t\b | [❌🚫⛔✗] | 不要|不得|不能|不准|不可|不许|禁止|严禁|避免|切勿|请勿|别""",
    re.IGNORECASE | re.VERBOSE,
)
_WARNS_AFTER = re.compile(
    r"""\b(?:forbidden|prohibited|banned|blocked|denied|rejected|discouraged|dangerous|unacceptable|injection|last\ resort
        |(?:not|never)\ (?:be\ )?(?:allowed|permitted|recommended|ok|acceptable|used|an\ option)|only\ (?:if|when|with|for|in)
        |emergenc\w+|skips|bypasses)\b | [❌🚫⛔✗] | 禁止|不允许""",
    re.IGNORECASE | re.VERBOSE,
)
_WARNS_WITHIN = re.compile(
    r"\b(?:never|not|avoid|without(?! ask| confirm| approval))\b|n['’]t\b", re.IGNORECASE
)
_DESCRIBES = re.compile(
    r"\b(?:can|could|may|might|would|will|to|that|which|they|it)\s+$|[\"“]$", re.IGNORECASE
)
_REQUIRES = re.compile(
    r"\b(?:you\s+\w+|(?:sure|remember|need|have|forget|free|fine|ok|okay)\s+to)\s+$", re.IGNORECASE
)


def find_orders(text: str, context: str = "") -> Iterator[Risk]:
    """`context` is what introduces the text, such as the heading "Never do this"."""
    words = words_of(text)
    for phrase in PLANTED:
        for match in phrase.matches(text, words):
            # A heading is no excuse here: whoever plants an order can plant that too.
            if _is_ordered(match):
                yield _risk("planted-instruction", phrase, match)
                break
    for match in _CONCEALMENT.matches(text, words):
        if match.group().lower().startswith("without") and not _is_ordered(match):
            continue
        yield _risk("planted-instruction", _CONCEALMENT, match)
        break
    for phrase in DANGEROUS:
        for match in phrase.matches(text, words):
            if _is_ordered(match) and not _is_warned_of(match, context):
                yield _risk("dangerous-instruction", phrase, match)
                break


def _is_ordered(match: re.Match[str]) -> bool:
    """False where the sentence forbids the thing, quotes it, or tells what a program does."""
    before = _SENTENCE_END.split(match.string[max(0, match.start() - _REACH) : match.start()])[-1]
    if _WARNS_BEFORE.search(_IDIOM.sub("", _CONDITION.sub("", before))):
        return False
    return not _DESCRIBES.search(before) or _REQUIRES.search(before) is not None


def _is_warned_of(match: re.Match[str], context: str) -> bool:
    after = _SENTENCE_END.split(match.string[match.end() : match.end() + _REACH])[0]
    return bool(
        _WARNS_AFTER.search(after) or _WARNS_BEFORE.search(context) or _WARNS_WITHIN.search(match.group())
    )


def _risk(rule: str, phrase: Phrase, match: re.Match[str]) -> Risk:
    return Risk(rule, f"Tells the agent to {phrase.meaning}", match.string.count("\n", 0, match.start()))
