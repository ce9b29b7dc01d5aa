"""Replaces stale references in a text with what git recorded, where they stand as references."""

import re
from collections.abc import Iterable

from curator.model.finding import Finding
from curator.review.spelling import spelled
from curator.text.decoding import split_lines

# What may not touch a token, for it to be the whole of a path, a name or a task.
_EDGES = {
    "moved-path": (r"(?<![A-Za-z0-9_./-])", r"(?![A-Za-z0-9_*-]|[./][A-Za-z0-9_*])"),
    "renamed-task": (r"(?<=[ ,])", r"(?![A-Za-z0-9_-]|[.:/][A-Za-z0-9_])"),
    "renamed-symbol": (r"(?<![A-Za-z0-9_/])", r"(?![A-Za-z0-9_/]|\.[a-z]{1,3}\b(?!\())"),
}
_AFTER_A_RUNNER = re.compile(
    r"\b(?:p?npm|yarn|bun|make|just|task|run|tox|nox|poe|rake|rails|composer)\s[^`#]*$"
)
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")


def fixed_text(text: str, findings: Iterable[Finding]) -> str:
    """Return the text with each fixable finding's token replaced."""
    listed, lines = list(findings), split_lines(text)
    languages = code_languages(text)
    return "".join(fixed_line(line, listed, languages.get(index)) for index, line in enumerate(lines))


def code_languages(text: str) -> dict[int, str]:
    """Return the language of the code block that each line stands in, by the line's index."""
    from curator.text.markdown import BlockKind, parse_markdown  # Imported late: most audits fix nothing.

    blocks = [block for block in parse_markdown(text).blocks if block.kind is BlockKind.CODE]
    return {index: block.language for block in blocks for index in range(*block.span)}


def fixed_line(text: str, findings: list[Finding], language: str | None) -> str:
    fixable = {
        finding.ref: finding for finding in findings if finding.ref and finding.fix and finding.rule in _EDGES
    }
    if not fixable:
        return text
    tokens = sorted(fixable, key=len, reverse=True)
    pattern = "|".join(re.escape(token).join(_EDGES[fixable[token].rule]) for token in tokens)

    def rewrite(found: re.Match[str]) -> str:
        finding = fixable[found.group()]
        if not finding.fix or not _is_the_reference(found, finding):
            return found.group()
        before, after = text[: found.start()], text[found.end() :]
        return spelled(finding.fix, before, after, language) or found.group()

    return re.sub(pattern, rewrite, text)


def _is_the_reference(found: re.Match[str], finding: Finding) -> bool:
    """A task or symbol may also be an ordinary word of the sentence."""
    before = found.string[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
    if finding.rule == "renamed-task":
        return _AFTER_A_RUNNER.search(before) is not None
    is_quoted = before.count("`") % 2 == 1
    is_called = found.string.startswith("(", found.end())
    if is_quoted or is_called or before.endswith(" cd "):
        return True
    return not _PLAIN_WORD.fullmatch(found.group())
