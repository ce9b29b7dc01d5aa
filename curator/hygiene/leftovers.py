"""Recognises notes on a task in hand, which are of no use once it is over."""

import re

from curator.language.chinese import simplified
from curator.text.rules import CHINESE, WordingRule

_FLAGS = re.IGNORECASE | re.ASCII
"""With ASCII, an English word ends where a Chinese one begins."""
_SENTENCE_START = r"(?:^|(?<=[.!:]\s)|(?<=\n))[\s*_#>-]{0,6}"
_WHO = r"(?:(?:the )?(?:user|assistant|agent|team)|i|we|they|he|she)"
_BUSY = """(?:working on|debugging|investigating|fixing|implementing|refactoring|reviewing|looking (?:into|at)|trying to
    |troubleshooting|waiting (?:for|on)|blocked (?:on|by)|stuck on|focus(?:ed|ing) on|migrating|rewriting|editing)"""
_TICKET = r"""(?:\b(?:pr|mr|pull request|issue|ticket|bug)\s?[#!]?\d+
    |(?-i:\b(?!UTF|SHA|ISO|RFC|AES|CVE|GPT|ADR|PEP)[A-Z]{2,8}-\d+)|#\d{2,})\b"""

_IN_PROGRESS = WordingRule(
    "work-in-progress",
    "The note says what somebody is busy with.",
    rf"""{_SENTENCE_START}(?:(?:currently|now|still|today),? (?:{_WHO}(?:'m|'re| am| is| are) )?
    |{_WHO}(?:'m|'re| am| is| are| was| were) (?:currently |now |still )?)(?:{_BUSY}|in the middle of)\b
    |^(?:working on|waiting (?:for|on)|blocked (?:on|by))
    \s(?![^.]{{0,200}}(?:\b(?:is|means|requires|needs|takes|times out)\b|[:,]))
    |\b(?:is|are) currently {_BUSY}""",
    cues="""working debugging investigating fixing implementing refactoring reviewing looking trying troubleshooting
    waiting blocked stuck focused focusing migrating rewriting editing middle""",
    flags=_FLAGS,
    matches=[
        "Currently debugging the upload",
        "Waiting for the vendor's reply",
        "Kim is currently fixing CI",
    ],
    spares=["Working on the parser requires a nightly compiler"],
)
_PROGRESS_NOTE = WordingRule(
    "progress-note",
    "The note says how far a task has come, or what comes next.",
    r"""^\W{0,4}(?:wip\b|(?:work )?in progress\s?[:-]
    |(?:next steps?|next up|todo|progress|current (?:task|status|focus|step)|today's (?:goal|task|plan)
    |remaining(?: work| tasks)?|session (?:summary|notes?))\*{0,2}\s?:
    |status:\s?(?:done|in progress|blocked|pending|complete)(?! means)
    |(?:next|now),? i(?:'ll| will)\b|let me (?:check|look|try|start)\b
    |\d+ (?:of \d+ )?tests? (?:are )?(?:still )?failing)
    |\b(?:step|phase|task) \d+(?:\s?(?:/|of)\s?\d+)? (?:is )?(?:done|completed?|finished)\s?(?:[.,;!]|$)
    |\b\d+\s?(?:%|(?:/|of)\s?\d+(?: \w+)?) (?:done|completed?)\b""",
    cues="wip progress next todo status current done completed remaining session goal failing let",
    flags=_FLAGS,
    matches=["Next steps: wire up the form", "Phase 2 is done.", "The import is 80% done"],
    spares=["Let me approve each release"],
)
_TICKET_STATE = WordingRule(
    "ticket-state",
    "The note gives the state of a ticket or a pull request.",
    rf"""{_TICKET}\s?(?:\([^)]{{0,80}}\))?:?\s?(?:(?:is|was|has|been|still|now|got|currently|just) ){{0,3}}
    (?:open|merged|closed|pending|awaiting|waiting|(?:in|under|needs) (?:review|progress)|ready|a draft
    |blocked|approved|failing|assigned)\b""",
    cues="open merged closed pending awaiting waiting review ready draft blocked approved progress failing assigned",
    flags=_FLAGS,
    matches=["PR #481 is awaiting review"],
    spares=["RFC-9457 is ready to use"],
)
_ONE_SESSION = WordingRule(
    "one-session",
    "The note tells what happened in one session.",
    rf"""{_SENTENCE_START}(?:(?:in|during) )?(?:this|last) (?:session|conversation),? {_WHO}\b
    |^(?:the )?user (?:(?:is asking|asked|requested)
    \s(?:me to|the (?:assistant|agent) to|for help|about|how|what|why|whether)
    |said (?:hi|hello|thanks|ok)|thanked|greeted)\b
    |^(?:all )?(?:\d+ )?tests (?:are )?(?:now )?(?:passing|passed|green|pass)(?: now)?\W{{0,3}}$""",
    cues="session conversation user tests",
    flags=_FLAGS,
    matches=["In this session we split the parser", "The user asked about refunds", "All 42 tests passing"],
    spares=["This session cookie lasts a day"],
)
_IN_PROGRESS_IN_CHINESE = WordingRule(
    "zh-work-in-progress",
    "The note says what somebody is busy with, or what comes next.",
    r"""(?:^|目前|当前|现在|我|我们|用户)正在(?:调试|修复|排查|处理|开发|实现|重构|等待)
    |^(?:下一步|待办|当前进度|进度|当前任务)[:：]""",
    cues=CHINESE,
    matches=["正在排查支付超时", "下一步：补测试"],
    spares=["进度条用蓝色"],
)
_LASTING = WordingRule(
    "lasting-note",
    "The note holds a rule too, so it is no leftover.",
    r"\b(?:always|never|must|should|prefers?|whenever|so (?:new|use))\b|(?:必须|总是|始终|一律)",
    flags=_FLAGS,
    matches=["The user asked me to always sign tags", "正在重构，新代码必须带类型"],
    spares=["The user asked me to sign the tag"],
)

_KINDS = {
    _IN_PROGRESS: "work in progress",
    _PROGRESS_NOTE: "a progress note",
    _TICKET_STATE: "the state of a ticket or pull request",
    _ONE_SESSION: "what happened in one session",
    _IN_PROGRESS_IN_CHINESE: "work in progress",
}
_LONGEST = 600
"""A longer text holds more than the state of a task, even if it opens with one."""


def leftover_kind(text: str) -> str | None:
    """Return what sort of passing note this is, or None for a text that may last."""
    if len(text) > _LONGEST:
        return None
    text = simplified(text)
    for rule, kind in _KINDS.items():
        if rule.found_in(text) and not _LASTING.found_in(text):
            return kind
    return None
