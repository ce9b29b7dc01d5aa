"""The instruction files of a snapshot, and what is found in them without looking at the code."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from curator.audit.cache import AuditCache
from curator.audit.extraction import FileClaims, LocatedClaim
from curator.audit.facts.history import hash_of
from curator.audit.facts.texts import decode_cached
from curator.audit.rules import Example, Rule
from curator.clients import CLIENTS
from curator.clients.documents import DocumentRole, role_of
from curator.clients.references import FurtherDocuments, is_document, references_in
from curator.config import SHARED_MEMORIES, Settings
from curator.errors import SourceError
from curator.model.finding import Concern, Finding, Severity
from curator.model.memory import Memory, Status
from curator.repo.snapshot import Snapshot
from curator.text.decoding import MAX_FILE_BYTES
from curator.text.globs import covers

if TYPE_CHECKING:
    from curator.sources.shared.files import Shared, SharedFile

RULES = [
    Rule(
        "unreadable-file",
        Severity.WARNING,
        "An instruction file is not text, is beyond a limit, or links out or to nothing.",
        reports=Example("-> docs/rules.md", {}),
        spares=Example("-> docs/rules.md", {"docs/rules.md": "Be brief."}),
    ),
]


class InstructionFiles:
    """The tracked instruction files, each once and under its real path."""

    def __init__(self, snapshot: Snapshot, settings: Settings, cache: AuditCache) -> None:
        self._snapshot = snapshot
        self._policy = settings.policy
        self._cache = cache
        self._texts: dict[str, str] = {}
        self.unreadable: dict[str, str] = {}
        """Each file that could not be read so far, with the reason."""
        self.encoding_notices: dict[str, str] = {}
        """What to tell the person of each file read so far that is not in Unicode."""
        self.real_paths: dict[str, str] = {}
        """The real path of each file, by the name under which agents find it."""
        self._excluded = settings.exclude
        self._roles: dict[str, DocumentRole] = {}
        self._add({path: role for path in snapshot.tracked if (role := role_of(path))})
        further = FurtherDocuments(snapshot.repo.root, snapshot.tracked, self._references)
        self._add(further.beyond(self.real_paths))
        self.unmatched: list[str] = []
        """The globs of `include` that fit no document."""
        for glob in settings.include:
            self._include(glob)
        self.paths = sorted(set(self.real_paths.values()))

    @cached_property
    def shared_paths(self) -> list[str]:
        """The files of memories shared through the repository."""
        snapshot = self._snapshot
        paths = [
            path
            for path in snapshot.files
            if path.startswith(f"{SHARED_MEMORIES}/") and path not in snapshot.links
        ]
        if not paths:
            return []
        from curator.sources.shared.files import is_shared_file

        return list(filter(is_shared_file, paths))

    @cached_property
    def shared(self) -> "Shared":
        from curator.sources.shared.files import (
            parse_shared,  # Imported late: most repositories share nothing.
        )

        return parse_shared(self.texts(self.shared_paths))

    def holding(self, edited: Collection[str] = ()) -> dict[str, "SharedFile"]:
        """Return the shared files whose memories hold, by id.

        What the default branch has retired is left out, unless its file is among the `edited`, which restore it.
        """
        if not self.shared_paths:
            return {}
        retired = self._retired_on_default
        return {
            key: self._with_lease(file)
            for key, file in self.shared.living.items()
            if key not in retired or file.path in edited
        }

    def _with_lease(self, file: "SharedFile") -> "SharedFile":
        """A handwritten file may leave its expiry to the lease of its type."""
        memory = file.memory
        if memory.expires_at or not memory.approved_at:
            return file
        lease_end = self._policy.lease_end(memory.type, memory.approved_at)
        return replace(file, memory=replace(memory, expires_at=lease_end))

    @cached_property
    def _retired_on_default(self) -> Collection[str]:
        from curator.sources.shared.history import retired_on_default

        return retired_on_default(self._snapshot.repo)

    def role(self, path: str) -> DocumentRole | None:
        return self._roles.get(path)

    def is_record(self, path: str) -> bool:
        """Whether the file is a journal, a plan or a report, and so not a standing text."""
        return self._roles.get(path) is DocumentRole.RECORD

    def text(self, path: str) -> str:
        """Return the file's text, or raise SourceError."""
        if path not in self._texts:
            if (data := self._snapshot.read(path)) is None:
                cause = f"{path} cannot be read, or is over the limit of {MAX_FILE_BYTES >> 20} MiB"
                raise SourceError(cause, "Check its size and permissions.")
            decoded = decode_cached(self._cache, data, path)
            self._texts[path] = decoded.text
            if notice := decoded.notice(path):
                self.encoding_notices[path] = notice
        return self._texts[path]

    def texts(self, paths: list[str]) -> dict[str, str]:
        found = {}
        for path in paths:
            with self._noting_failure(path):
                found[path] = self.text(path)
        return found

    def claims(self, path: str, triggers: set[str] | None = None) -> list[LocatedClaim]:
        with self._noting_failure(path):
            return self._claims.of(path, triggers)
        return []

    def hygiene_findings(self) -> list[Finding]:
        """Return the secrets, risks, load limits, duplicates and contradictions."""
        from curator.model.finding_json import decode_finding, encode_finding  # The hook has no use for it.

        section = self._cache.section("hygiene")
        paths = list(
            self.texts([path for path in (*self.paths, *self.shared_paths) if path not in self.unreadable])
        )
        work: dict[str, Callable[[], list[Finding]]] = {
            f"{self._snapshot.files[path]} {path}": partial(self.risks, path) for path in paths
        }
        rules = [repr(client.load_rules(self._snapshot.repo.root)) for client in CLIENTS.values()]
        work[hash_of([*work, *self.real_paths, *rules])] = self._across_files
        for key in section.keys() - work.keys():
            del section[key]
        for key in work.keys() - section.keys():
            section[key] = [encode_finding(finding) for finding in work[key]()]
        return [decode_finding(row) for key in work for row in section[key]]

    def risks(self, path: str, lines: set[int] | None = None) -> list[Finding]:
        from curator.hygiene import check_file  # Imported late: most commits add no instructions.

        with self._noting_failure(path):
            return check_file(path, self.text(path), lines)
        return []

    def load_findings(self) -> list[Finding]:
        from curator.hygiene import check_load

        texts = self.texts([path for path in self.paths if path not in self.unreadable])
        by_name = {name: texts[real] for name, real in self.real_paths.items() if real in texts}
        return check_load(by_name, self._snapshot.repo.root)

    def failures(self) -> list[Finding]:
        return [
            Finding(
                rule="unreadable-file",
                severity=Severity.WARNING,
                concern=Concern.NOTICE,
                message=why,
                file=path,
            )
            for path, why in self.unreadable.items()
        ]

    def _add(self, roles: dict[str, DocumentRole]) -> None:
        snapshot = self._snapshot
        for path, role in roles.items():
            if path not in snapshot.files or path in snapshot.submodules or self.is_excluded(path):
                continue
            real = snapshot.real_path(path)
            if real is None:
                self.unreadable[path] = f"{path} is a link to nothing in this repository. Mend or remove it."
            elif real in snapshot.tracked and not self.is_excluded(real):
                self.real_paths[path] = real
                if self._roles.get(real) is not DocumentRole.INSTRUCTIONS:
                    self._roles[real] = role

    def _include(self, glob: str) -> None:
        """A glob such as `docs` fits pictures and code too, so these count only if they are named in full."""
        named = glob.replace("\\", "/").removeprefix("./")
        documents = (path for path in self._snapshot.tracked if is_document(path) or path == named)
        fitting = [path for path in documents if path == named or covers(named, path)]
        self._add({path: DocumentRole.ON_REQUEST for path in fitting if path not in self.real_paths})
        if not fitting:
            self.unmatched.append(glob)

    def is_excluded(self, path: str) -> bool:
        return any(covers(glob, path) for glob in self._excluded)

    def _references(self, path: str) -> tuple[list[str], list[str]]:
        """These are cached by content, so that the commit hook need not read the files that have not changed."""
        real, section = self._snapshot.real_path(path), self._cache.section("references")
        if real is None or self.is_excluded(real):
            return [], []
        blob = self._snapshot.files[real]
        if real not in section or section[real][0] != blob:
            try:
                section[real] = [blob, *references_in(self.text(real))]
            except SourceError:  # It is reported when the file is audited.
                return [], []
        _, imports, pages = section[real]
        return imports, pages

    @cached_property
    def _claims(self) -> FileClaims:
        blobs = {path: self._snapshot.files[path] for path in self.paths}
        return FileClaims(self._cache, blobs, self.text)

    @contextmanager
    def _noting_failure(self, path: str) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self.unreadable[path] = str(error)

    def _across_files(self) -> list[Finding]:
        from curator.relations import relation_findings

        # Texts that are never loaded together may repeat one another, and may differ. So may records.
        together = [path for path in self.paths if self._roles[path] is DocumentRole.INSTRUCTIONS]
        readable = [path for path in together if path not in self.unreadable]
        return self.load_findings() + relation_findings(
            entry for path in readable for entry in self._entries(path)
        )

    def _entries(self, path: str) -> Iterator[Memory]:
        from curator.text.entry_ids import tracked_id
        from curator.text.markdown import BlockKind, parse_markdown
        from curator.text.redaction import passwords_apart, redact

        known = passwords_apart(self.text(path))
        for block in parse_markdown(self.text(path), path).entries:
            if block.kind not in (BlockKind.BULLET, BlockKind.PARAGRAPH):
                continue
            is_introduced = block.kind is BlockKind.BULLET and (block.lead or "").endswith(":")
            above = (block.lead or "", *block.parents) if is_introduced else block.parents
            yield Memory(
                id=tracked_id(path, block.text),
                content=redact(block.text, known),
                title=block.title and redact(block.title, known),
                scope=redact(" › ".join(above), known) or None,
                status=Status.ACTIVE,
                tracked=True,
                file=path,
                line=block.line,
            )
