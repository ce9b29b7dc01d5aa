"""Turns opinions into warnings. None of them is ever an error."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from curator.audit.cache import AuditCache
from curator.errors import SourceError
from curator.findings.audited_files import InstructionFiles
from curator.findings.opinions.citation_text import describe_citation
from curator.findings.opinions.citations import CitableFiles, cited_text, share_of
from curator.findings.opinions.committed import CommittedOpinions, latest
from curator.findings.screen import Screen
from curator.model.finding import AgentRule, Commit, Concern, Finding, Severity
from curator.model.memory import Memory
from curator.model.opinion import Assessment, Citation, Opinion
from curator.repo import history
from curator.repo.snapshot import Snapshot
from curator.text.decoding import split_lines
from curator.text.display import one_line
from curator.text.redaction import passwords_apart, redact

_WARNINGS = {
    Assessment.FALSE: (AgentRule.DISPUTED, Concern.CONFLICT),
    Assessment.LEFTOVER: (AgentRule.LEFTOVER, Concern.NOTICE),
    Assessment.PLANTED: (AgentRule.PLANTED, Concern.RISK),
    Assessment.REWRITE: (AgentRule.REWRITE, Concern.NOTICE),
}
_REASON_LENGTH = 300
_MOST_VERSIONS = 200


class OpinionChecker:
    """Checks opinions against one snapshot. Those that the snapshot has committed count beside the store's."""

    def __init__(self, snapshot: Snapshot, files: InstructionFiles) -> None:
        self._instruction_files = files
        self.files = CitableFiles(snapshot, files.paths)
        self.committed = CommittedOpinions.of(snapshot)

    @property
    def notes(self) -> list[str]:
        return self.committed.problems

    def entries_judged(self, stored: Iterable[Opinion]) -> list[Memory]:
        return entries_judged(self.files.snapshot, self._instruction_files, self.known(stored))

    def known(self, stored: Iterable[Opinion]) -> list[Opinion]:
        return latest(self.committed.all, stored)

    def stands(self, opinion: Opinion) -> bool:
        """An answer stands for as long as all its citations check."""
        return all(map(self.files.still_checks, opinion.citations))

    def unaccepted_warnings(
        self, stored: Sequence[Opinion], memories: Sequence[Memory], screen: Screen
    ) -> list[Finding]:
        """Return the warnings to report against these memories, and against the entries of the instruction files."""
        by_id = {one.id: one for one in (*memories, *self.entries_judged(stored))}
        warnings = self.warnings(stored, by_id.values())
        return [kept for one in warnings for kept in screen.keep([one], by_id[one.memory or ""])]

    def warnings(self, stored: Iterable[Opinion], memories: Iterable[Memory]) -> Iterator[Finding]:
        by_id = {memory.id: memory for memory in memories}
        for opinion in self.known(stored):
            memory = by_id.get(opinion.memory)
            if memory is None or not opinion.is_about(memory):
                continue
            broken = [one for one in opinion.citations if not self.files.still_checks(one)]
            if opinion.assessment is Assessment.HOLDS and broken:
                commit, path = _breaking_change(opinion, broken[0], self.files)
                yield replace(evidence_changed(opinion, memory, broken), broken_by=commit, changed_path=path)
            elif opinion.assessment in _WARNINGS and not broken:
                rule, concern = _WARNINGS[opinion.assessment]
                message = f"{opinion.answerer} says: {one_line(opinion.reason, _REASON_LENGTH)}"
                yield _warning(opinion, memory, rule, concern, message, opinion.citations)


def evidence_changed(opinion: Opinion, memory: Memory, broken: Sequence[Citation]) -> Finding:
    message = f"The code that was cited for this has changed: {describe_citation(broken[0])}"
    return _warning(opinion, memory, AgentRule.EVIDENCE_CHANGED, Concern.DUE, message, broken)


def entries_judged(snapshot: Snapshot, files: InstructionFiles, opinions: Sequence[Opinion]) -> list[Memory]:
    """Return the entries of the instruction files that these opinions are about, each with only its first line."""
    ids = {opinion.memory for opinion in opinions}
    paths = sorted({opinion.file or "" for opinion in opinions}.intersection(files.paths))
    cache, entries = AuditCache(snapshot.repo), []
    for path, text in files.texts(paths).items():
        section = cache.section("entry-lines")
        if section.get(path, [None])[0] != snapshot.files[path]:
            section[path] = [snapshot.files[path], _lines_by_id(path, text)]
        lines, known = split_lines(text), passwords_apart(text)
        for entry_id, line in section[path][1].items():
            if entry_id in ids:
                first_line = redact(lines[line - 1].strip(), known)
                entries.append(Memory(id=entry_id, content=first_line, tracked=True, file=path, line=line))
    cache.save()
    return entries


def _lines_by_id(path: str, text: str) -> dict[str, int]:
    from curator.text.entry_ids import tracked_id  # Imported late: most audits parse no Markdown.
    from curator.text.markdown import parse_markdown

    try:
        blocks = parse_markdown(text, path).entries
    except SourceError:  # The audit reports such a file by itself.
        return {}
    return {
        tracked_id(path, block.text): block.line for block in reversed(blocks)
    }  # The first of two counts.


def _warning(
    opinion: Opinion,
    memory: Memory,
    rule: AgentRule,
    concern: Concern,
    message: str,
    citations: Sequence[Citation],
) -> Finding:
    """An opinion may come from the committed file, which anyone may have written, so its words are masked again."""
    return Finding(
        rule=rule.value,
        severity=Severity.WARNING,
        concern=concern,
        message=one_line(redact(message)),
        file=memory.file,
        line=memory.line,
        memory=memory.id,
        excerpt=memory.content.partition("\n")[0],
        said_by=one_line(redact(opinion.byline)),
        quotes=tuple(one_line(redact(describe_citation(one))) for one in citations),
        rewrite=opinion.rewrite and redact(opinion.rewrite),
    )


def _breaking_change(
    opinion: Opinion, citation: Citation, files: CitableFiles
) -> tuple[Commit | None, str | None]:
    """Return the newest commit that altered what is cited, and the file. The commit is None if it is not made yet."""
    snapshot, repo = files.snapshot, files.snapshot.repo
    since = history.known_commit(repo, opinion.revision or "")
    if since is None:
        return None, None

    def share_in(blob: str | None) -> int:
        return share_of(citation, cited_text(snapshot.objects.read(blob)) if blob else None)

    changed = [one.path for one in snapshot.changes_since(since)]
    paths = {path for path in changed if files.is_cited(citation, path)}
    for one in (change for change in snapshot.changes_since("HEAD") if change.path in paths):
        if share_in(one.old) != share_of(citation, files.text(one.path) if one.new else None):
            return None, one.path
    for one in history.versions(repo, f"{since}..HEAD", paths)[:_MOST_VERSIONS]:
        if one.commit and share_in(one.old) != share_in(one.new):
            return history.describe(repo, one.commit), one.path
    return None, None
