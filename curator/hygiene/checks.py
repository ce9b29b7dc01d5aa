"""Gathers the findings for one instruction file or one stored memory."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from curator.hygiene.hidden import as_the_agent_reads, hidden_characters, hidden_comments
from curator.hygiene.leftovers import leftover_kind
from curator.hygiene.orders import Risk, find_orders
from curator.language.sentences import sentence_start
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Memory
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.entry_ids import tracked_id
from curator.text.markdown import Block, BlockKind, parse_markdown
from curator.text.redaction import SAMPLE_KEY, Secret, find_secrets, fingerprint, passwords_apart, redact
from curator.text.secrets.proof import is_proven

_EXCERPT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class _Passage:
    text: str
    line: int
    context: str = ""
    is_entry: bool = False
    is_code: bool = False


def check_file(path: str, text: str, lines: Container[int] | None = None) -> list[Finding]:
    """Return the secrets and risks in an instruction file, or only those on `lines`, counted from 1."""
    findings = []
    known = passwords_apart(text)
    for passage in _passages(path, text):
        numbers = range(passage.line, passage.line + passage.text.count("\n") + 1)
        if lines is None or any(number in lines for number in numbers):
            findings += _check_passage(path, passage, known)
    wanted = [finding for finding in findings if lines is None or finding.line in lines]
    return sorted(wanted, key=lambda finding: finding.line or 0)


def check_memory(memory: Memory) -> list[Finding]:
    """Return the risks in a stored memory, whose secrets are masked already, and note a task's leftover."""
    title = memory.title or ""
    risks = find_risks(memory.content, context=title.rpartition(" › ")[2])
    findings = [_about(memory, risk, memory.content, Concern.RISK) for risk in risks]
    if title and not findings:
        findings += [
            _about(memory, risk._replace(line_offset=0), title, Concern.RISK) for risk in find_risks(title)
        ]
    if not (memory.tracked or memory.pinned) and (kind := leftover_kind(memory.content)):
        note = Risk("task-leftover", f"Reads like {kind}; bury it once the task is over", 0)
        findings.append(_about(memory, note, memory.content, Concern.NOTICE))
    return findings


def find_risks(text: str, *, context: str = "", is_code: bool = False) -> list[Risk]:
    read = as_the_agent_reads(text)
    comments = () if is_code else hidden_comments(read)
    return list(dict.fromkeys((*find_orders(read, context), *hidden_characters(text), *comments)))


def _about(memory: Memory, risk: Risk, text: str, concern: Concern) -> Finding:
    return Finding(
        rule=risk.rule,
        severity=Severity.WARNING,
        concern=concern,
        message=risk.message,
        file=memory.file,
        line=memory.line and memory.line + risk.line_offset,
        memory=memory.id,
        excerpt=one_line(text.split("\n")[risk.line_offset], _EXCERPT_LENGTH),
    )


def _passages(path: str, text: str) -> Iterator[_Passage]:
    """Yield each block, then each line outside them, since front matter and table headers reach the agent too."""
    uncovered = dict(enumerate(split_lines(text), 1))
    for block in parse_markdown(text, path).blocks:
        is_entry = block.kind is not BlockKind.HEADING
        yield _Passage(block.text, block.line, _context(block), is_entry, block.kind is BlockKind.CODE)
        for number in range(block.line, block.line + block.text.count("\n") + 1):
            uncovered.pop(number, None)
    for number, line in uncovered.items():
        if len(line.strip()) > 3 or not line.isascii():
            yield _Passage(line.rstrip("\r\n"), number)


def _context(block: Block) -> str:
    """Return what introduces a block: its heading, the last sentence of its lead-in and its parent bullet."""
    lead = ""
    if block.lead and block.lead.rstrip("*_ ").endswith((":", "：", "|")):
        lead = block.lead[sentence_start(block.lead, len(block.lead)) :]
    return "\n".join((*block.headings[-1:], lead, *block.parents[-1:]))


def _check_passage(path: str, passage: _Passage, known: frozenset[str]) -> list[Finding]:
    """`known` are the values that other lines of the file show to be secrets."""
    secrets = find_secrets(passage.text, known)
    masked = redact(passage.text, known) if secrets else passage.text
    risks = find_risks(masked, context=passage.context, is_code=passage.is_code)
    if not risks and not secrets:
        return []
    memory = tracked_id(path, passage.text) if passage.is_entry else None
    masked_lines = masked.split("\n")

    def finding_for(risk: Risk, value: str | None = None) -> Finding:
        return Finding(
            rule=risk.rule,
            severity=Severity.ERROR if risk.rule == "secret" else Severity.WARNING,
            concern=Concern.RISK,
            message=risk.message,
            file=path,
            line=passage.line + risk.line_offset,
            memory=memory,
            excerpt=one_line(masked_lines[risk.line_offset], _EXCERPT_LENGTH),
            fingerprint=value and fingerprint(value),
        )

    about_secrets = [finding_for(risk, value) for risk, value in _secret_risks(passage.text, secrets)]
    return list(dict.fromkeys((*about_secrets, *map(finding_for, risks))))


def _secret_risks(text: str, secrets: list[Secret]) -> Iterator[tuple[Risk, str]]:
    """Yield the risk that each secret is, with its value."""
    position = offset = 0
    for secret in secrets:
        offset += text.count("\n", position, secret.start)
        position = secret.start
        value = text[secret.start : secret.end]
        if is_proven(text, secret):
            message = f"Holds a secret ({secret.kind}); take it out, and replace it if it was ever shared"
            yield Risk("secret", message, offset), value
        elif secret.kind != SAMPLE_KEY:
            message = f"May hold a secret ({secret.kind}); say so or not with `memcurate secret`"
            yield Risk("possible-secret", message, offset), value
