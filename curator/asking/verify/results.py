"""Checks the results of a `verify` job, and keeps those whose citations are real."""

import posixpath
from typing import Annotated, Literal

import msgspec

from curator.asking.jobs import ParsedAnswer, shown
from curator.asking.recording import OpinionRecorder, remark, unchanged_memory
from curator.errors import RefusedError
from curator.findings.full import MemoryChecker
from curator.findings.opinions.citations import CitableFiles, fixed_start
from curator.model.memory import Memory
from curator.model.opinion import Assessment, Citation, CitedCount, CitedQuote
from curator.text.decoding import split_lines
from curator.text.display import count
from curator.text.quotes import lines_of_quote
from curator.text.redaction import has_mask, redact
from curator.workspace import Workspace

_MOST_CITATIONS = 20
_MOST_QUOTED = 2000
_SHORTEST_QUOTE = 3
_LINES_AROUND_A_SECRET = 30
_FILES_OF_A_RARE_WORD = 20
_CITATION_FORMS = "Give `path` and `quote`, or `absent` and `in`, or `count` and `in`."

CitedText = Annotated[str, msgspec.Meta(max_length=_MOST_QUOTED)]


class GivenCitation(msgspec.Struct):
    """Either path and quote, or absent and in, or count and in with an optional of."""

    path: CitedText | None = None
    quote: CitedText | None = None
    absent: CitedText | None = None
    count: int | None = None
    glob: CitedText | None = msgspec.field(default=None, name="in")
    of: CitedText | None = None


class VerifyResult(msgspec.Struct):
    id: str
    verdict: Literal["holds", "false", "unclear", "not-about-code"]
    reason: str = ""
    citations: Annotated[list[GivenCitation], msgspec.Meta(max_length=_MOST_CITATIONS)] = []
    rewrite: str | None = None


def take_results(workspace: Workspace, reply: ParsedAnswer[VerifyResult]) -> None:
    recorder = OpinionRecorder(workspace, reply.answerer)
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        for result in reply.items:
            try:
                memories = _asked_about(workspace, reply.ticket.get(result.id))
                _record(recorder, checker.opinions.files, result, memories)
            except RefusedError as error:
                reply.receipt.refuse(shown(result.id), str(error))
            else:
                reply.receipt.taken[result.verdict] += len(memories)
                if result.verdict == "false":
                    reply.receipt.to_review.append(remark("false", memories, result.reason))
    recorder.save()


def _asked_about(workspace: Workspace, tickets: list[tuple[int, str]] | None) -> list[Memory]:
    if tickets is None:
        raise RefusedError("This job has no statement with that id", "Copy the id from the job.")
    memories = [memory for ticket in tickets if (memory := unchanged_memory(workspace, *ticket))]
    if not memories:
        raise RefusedError(
            "The statement has changed since it was asked about", "Ask for the open jobs again."
        )
    return memories


def _record(
    recorder: OpinionRecorder, files: CitableFiles, result: VerifyResult, memories: list[Memory]
) -> None:
    assessment = Assessment(result.verdict)
    needs_citations = assessment in (Assessment.HOLDS, Assessment.FALSE)
    if needs_citations and not result.citations:
        raise RefusedError(f"`{assessment}` needs a citation", "Cite the code, or answer `unclear`.")
    citations = list(dict.fromkeys(checked_citation(files, given) for given in result.citations))
    rewrite = result.rewrite if assessment is Assessment.FALSE else None
    for memory in memories:
        recorder.add(memory, assessment, result.reason, rewrite, citations)


def checked_citation(files: CitableFiles, given: GivenCitation) -> Citation:
    if given.path and given.quote:
        return _checked_quote(files, given.path.removeprefix("./"), given.quote.strip())
    if given.glob and given.absent:
        return _checked_count(files, given.glob, given.absent, 0)
    if given.glob and given.count is not None:
        return _checked_count(files, given.glob, given.of or None, given.count)
    raise RefusedError("A citation is incomplete", _CITATION_FORMS)


def _checked_quote(files: CitableFiles, named: str, quote: str) -> CitedQuote:
    path = files.snapshot.real_path(named)
    if path is None or path not in files.snapshot.tracked:
        raise RefusedError(
            f"{shown(named)} is not a tracked file", "Give its path from the repository's root."
        )
    if files.is_memory(path):
        raise RefusedError(f"{path} is itself a memory, and so no evidence", "Cite code or configuration.")
    if sum(character.isalnum() for character in quote) < _SHORTEST_QUOTE:
        raise RefusedError(
            f"The quote `{shown(quote)}` is too short to show anything", "Quote more of its line."
        )
    text = files.text(path)
    lines = lines_of_quote(quote, text)
    if has_mask(quote) or (lines and _holds_secret(quote, text, lines)):
        raise RefusedError(f"The quote from {path} takes in a secret", "Quote only the words beside it.")
    if lines is None or not files.holds(path, quote, in_code=False):
        remedy = "Copy consecutive lines exactly, and cut no word, number or version in two."
        raise RefusedError(f"`{shown(quote)}` does not stand in {path}", remedy)
    in_code = files.holds(path, quote, in_code=True)
    word, paths = files.rarest_word(quote, in_code=in_code)
    # The hook looks for whole words, and a word that many files hold would have it check at every commit.
    is_rare = bool(word) and len(paths) <= _FILES_OF_A_RARE_WORD
    copies = sum(other != path for other in files.holders(quote, in_code=in_code))
    watch = word if is_rare else posixpath.basename(path)
    return CitedQuote(
        path=path,
        version=files.version(path),
        line=lines.start,
        quote=quote,
        in_code=in_code,
        copies=copies,
        watch=watch,
    )


def _holds_secret(quote: str, text: str, lines: range) -> bool:
    """A value can be known for a secret only by the words around it, which the quote may leave out."""
    first = max(lines.start - 1 - _LINES_AROUND_A_SECRET, 0)
    around = "".join(split_lines(text)[first : lines.stop + _LINES_AROUND_A_SECRET])
    return redact(quote) != quote or lines_of_quote(quote, redact(around)) is None


def _checked_count(files: CitableFiles, glob: str, of: str | None, claimed: int) -> CitedCount:
    glob = glob.strip().removeprefix("./").strip("/")
    glob = "**" if glob in ("", ".") else glob
    if any(has_mask(redact(text)) for text in (glob, of or "")):
        raise RefusedError("A citation holds a secret", "Search for other words.")
    if of is not None and all(map(files.is_memory, files.matching(glob))):
        remedy = "Mend the glob, or cite a `count` of 0 to say that there is no such file."
        raise RefusedError(f"No tracked file, other than a memory, fits {shown(glob)}", remedy)
    found = files.count(glob, of)
    if found != claimed:
        what = (
            f"`{shown(of)}` stands {count(found, 'time')} in"
            if of
            else f"There are {count(found, 'file')} in"
        )
        raise RefusedError(f"{what} {shown(glob)}, not {claimed}", "Judge the statement again.")
    return CitedCount(glob=glob, of=of, count=found, watch=fixed_start(glob))
