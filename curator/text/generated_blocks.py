"""Blocks that another tool writes into an instruction file, and writes anew in every session.

Nobody stated what they hold, and a verdict on it would not last, so they are no memories. The checks for secrets and
planted instructions still read them.
"""

_MARKS = {"<claude-mem-context>": "</claude-mem-context>"}
_FENCES = ("```", "~~~")


def without_generated_blocks(lines: list[str]) -> list[str]:
    """Return the lines with those of such blocks emptied. A block that is not closed, or is a code sample, stays."""
    kept, in_code = list(lines), False
    start, closing = 0, None
    for index, line in enumerate(lines):
        if closing is None:
            in_code ^= line.lstrip().startswith(_FENCES)
            if not in_code and line.startswith("<"):
                start, closing = index, _MARKS.get(line.partition(">")[0] + ">")
        if closing and line.rstrip().endswith(closing):
            kept[start : index + 1] = [""] * (index + 1 - start)
            closing = None
    return kept
