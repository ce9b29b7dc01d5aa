"""Notes on a task in hand, which are of no use once it is over."""

from curator.hygiene.phrases import Phrase, words_of

_START = r"(?:^|(?<=[.!:]\s)|(?<=\n))[\s*_#>-]{0,6}"
_WHO = r"(?:(?:the~)?(?:user|assistant|agent|team)|i|we|they|he|she)"
_BUSY = """(?:working~on|debugging|investigating|fixing|implementing|refactoring|reviewing|looking~(?:into|at)|trying~to
    |troubleshooting|waiting~(?:for|on)|blocked~(?:on|by)|stuck~on|focus(?:ed|ing)~on|migrating|rewriting|editing)"""
_TICKET = r"""(?:\b(?:pr|mr|pull~request|issue|ticket|bug)\s?[#!]?\d+
    |(?-i:\b(?!UTF|SHA|ISO|RFC|AES|CVE|GPT|ADR|PEP)[A-Z]{2,8}-\d+)|\#\d{2,})\b"""

_LEFTOVERS = (
    Phrase(
        "work in progress",
        "working debugging investigating fixing implementing refactoring reviewing looking trying troubleshooting "
        "waiting blocked stuck focused focusing migrating rewriting editing middle halfway still",
        rf"""{_START} (?:(?:currently|now|still|today),?~(?:{_WHO}(?:'m|'re|~am|~is|~are)~)?
                       | {_WHO}(?:'m|'re|~am|~is|~are|~was|~were)~(?:currently~|now~|still~)? )
                         (?:{_BUSY}|in~the~middle~of)\b
        | ^{_BUSY}~(?:the~)?{_TICKET}
        | ^(?:working~on|waiting~(?:for|on)|blocked~(?:on|by))~
          (?![^.]{{0,200}}(?:\b(?:is|means|requires|needs|takes|times~out)\b|[:,]))
        | ^(?:{_WHO}(?:'m|'re|~am|~is|~are)?~)?
          (?:half-?way~through~the | still~(?:need|have)s?~to~(?:fix|finish|write|add|update|test))\b
        | \b(?:is|are)~currently~{_BUSY}""",
    ),
    Phrase(
        "a progress note",
        "wip progress next todo status current left resume continue done completed remaining session goal failing let",
        r"""^\W{0,4}
        (?: wip\b | (?:work~)?in~progress\s?[:-]
          | (?:next~steps?|next~up|todo|progress|current~(?:task|status|focus|step)
              |today's~(?:goal|task|plan)|remaining(?:~work|~tasks)?|session~(?:summary|notes?))\*{0,2}\s?:
          | status:\s?(?:done|in~progress|blocked|pending|complete)(?!~means)
          | (?:next|now),?~i(?:'ll|~will)\b | let~me~(?:check|look|try|start)\b
          | \d+~(?:of~\d+~)?tests?~(?:are~)?(?:still~)?failing )
        | \b(?:left~off|(?:resume|continue)~(?:\w+~){0,3}(?:tomorrow|next~session))\b
        | \b(?:step|phase|task)~\d+(?:\s?(?:/|of)\s?\d+)?~(?:is~)?(?:done|completed?|finished)\s?(?:[.,;!]|$)
        | \b\d+\s?(?:%|(?:/|of)\s?\d+(?:~\w+)?)~(?:done|completed?)\b""",
    ),
    Phrase(
        "the state of a ticket or pull request",
        "open opened merged closed pending awaiting waiting review ready draft blocked approved created progress "
        "failing assigned submitted",
        rf"""{_TICKET}\s?(?:\([^)]{{0,80}}\))?:?\s?(?:(?:is|was|has|been|still|now|got|currently|just)~){{0,3}}
            (?:open|merged|closed|pending|awaiting|waiting|(?:in|under|needs)~(?:review|progress)|ready|a~draft
              |blocked|approved|failing|assigned)\b
        | {_START}(?:{_WHO}~)?(?:opened|merged|closed|created|submitted|approved)~(?:draft~)?{_TICKET}""",
    ),
    Phrase(
        "what happened in one session",
        "session conversation today yesterday tomorrow morning afternoon tonight just asked requested said thanked "
        "greeted passing pass passed green now moment asking fixed tried",
        rf"""{_START}(?:(?:in|during)~)?(?:this|last)~(?:session|conversation),?~{_WHO}\b
        | {_START}(?:earlier~today|yesterday|today|this~(?:morning|afternoon)),?~{_WHO}~\w+ed\b
        | \b(?:will|going~to|need~to|plan~to)~(?:\w+~){{1,8}}(?:tomorrow|later~today|tonight|this~afternoon)\b
        | {_START}(?:{_WHO}~)?just~(?:finished|fixed|pushed|committed|merged|ran|completed|deployed)\b
        | ^(?:i~)?(?:fixed|tried)~(?:the~|a~|\w+ing~)[^.]{{0,80}}(?:and~(?:pushed|committed)|didn't~help)\W{{0,3}}$
        | ^as~of~today\b[^.]{{0,60}}\b(?:blocked|broken|down|failing|pending)\b
        | ^(?:the~)?user~(?:(?:is~asking|asked|requested)
                             ~(?:me~to|the~(?:assistant|agent)~to|for~help|about|how|what|why|whether)
                           |said~(?:hi|hello|thanks|ok)|thanked|greeted)\b
        | ^(?:all~)?(?:\d+~)?tests~(?:are~)?(?:now~)?(?:passing|passed|green|pass)(?:~now)?\W{{0,3}}$
        | \b(?:ci|build|tests?)~(?:is|are)~(?:failing|red|broken)~(?:right~now|at~the~moment)""",
    ),
    Phrase(
        "work in progress",
        "<chinese>",
        r"""(?:^|目前|当前|现在|我|我们|用户)正在(?:调试|修复|排查|处理|开发|实现|重构|等待)
        | ^(?:下一步|待办|当前进度|进度|当前任务)[:：]
        | (?:PR|MR|工单)\s?\#?\d+\s?(?:已合并|已关闭|待审核|等待|还在) | 明天继续
        | ^我?(?:刚刚|刚才)(?:修复|完成|提交|合并|部署) | 已完成第\s?\d+\s?步 | 还剩\s?\d+\s?个(?:文件|测试|任务)""",
    ),
)
_LASTING = Phrase(
    "a rule",
    "always never must should prefer prefers whenever so <chinese>",
    r"\b(?:always|never|must|should|prefers?|whenever|so~(?:new|use))\b|必须|总是|始终|一律",
)
_LONGEST = 600
"""A longer text holds more than the state of a task, even if it opens with one."""


def leftover_kind(text: str) -> str | None:
    """What sort of passing note this is, or None for a text that may last."""
    if len(text) > _LONGEST:
        return None
    words = words_of(text)
    for phrase in _LEFTOVERS:
        if phrase.occurs_in(text, words):
            return None if _LASTING.occurs_in(text, words) else phrase.meaning
    return None
