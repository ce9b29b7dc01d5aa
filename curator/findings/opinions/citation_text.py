"""Says a citation in one line. The app's first paint imports this, so it must not import the audit."""

from curator.model.opinion import Citation, CitedQuote
from curator.text.display import count, one_line

_SHOWN_LENGTH = 100


def describe_citation(citation: Citation) -> str:
    if isinstance(citation, CitedQuote):
        return f"{citation.path}:{citation.line} `{one_line(citation.quote, _SHOWN_LENGTH)}`"
    if citation.of is None:
        return f"{count(citation.count, 'file')} in {citation.glob}"
    times = count(citation.count, "time") if citation.count else "nowhere"
    return f"`{one_line(citation.of, _SHOWN_LENGTH)}` {times} in {citation.glob}"
