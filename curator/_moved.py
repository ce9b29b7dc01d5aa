"""Keeps the names of release 0.1.0 importable after they were moved, renamed or merged away.

A line of the table is either a module or `module:name`, both without the leading `curator.`. A name whose code
was merged away points to an adapter in `_released/`. New programs should use `curator.api` instead.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

MOVED = {
    "audit.belonging": "audit.project_fit",
    "audit.belonging:weigh": "_released.audit:weigh",
    "audit.cache:Cache": "audit.cache:AuditCache",
    "audit.cache:Shelf": "audit.cache:CacheSection",
    "audit.checks": "audit.checkers",
    "audit.checks:CHECKS": "_released.audit:CHECKS",
    "audit.checks.branches": "audit.checkers.branches",
    "audit.checks.constants": "audit.checkers.constants",
    "audit.checks.dependencies": "audit.checkers.dependencies",
    "audit.checks.managers": "audit.checkers.managers",
    "audit.checks.modules": "audit.checkers.modules",
    "audit.checks.parameters": "audit.checkers.parameters",
    "audit.checks.path_guesses": "audit.checkers.path_guesses",
    "audit.checks.paths": "audit.checkers.paths",
    "audit.checks.subcommands": "audit.checkers.subcommands",
    "audit.checks.symbol_guesses": "audit.checkers.symbol_guesses",
    "audit.checks.symbols": "audit.checkers.symbols",
    "audit.checks.tasks": "audit.checkers.tasks",
    "audit.checks.variables": "audit.checkers.variables",
    "audit.checks.versions": "audit.checkers.versions",
    "audit.claims": "audit.model",
    "audit.claims:Claim": "_released.audit:Claim",
    "audit.claims:Form": "language.passage:Form",
    "audit.claims:Loss": "audit.model:BreakingChange",
    "audit.claims:Origin": "audit.model:ClaimLocation",
    "audit.claims:Stance": "language.stance:Stance",
    "audit.evidence": "audit.facts",
    "audit.evidence.change": "audit.facts.change",
    "audit.evidence.change:Change": "audit.facts.change:CodeChange",
    "audit.evidence.code": "audit.facts.code",
    "audit.evidence.code:Probe": "audit.facts.code:CodeQuery",
    "audit.evidence.dating": "audit.facts.reference_history",
    "audit.evidence.dating:Dating": "audit.facts.reference_history:ReferenceHistory",
    "audit.evidence.declared_versions": "ecosystems.versions",
    "audit.evidence.manifests": "ecosystems.manifests",
    "audit.evidence.manifests:declared_dependencies": "audit.facts.packages:declared_dependencies",
    "audit.evidence.manifests:dropped_names": "audit.facts.packages:dropped_names",
    "audit.evidence.manifests:edited_dependencies": "audit.facts.packages:edited_dependencies",
    "audit.evidence.manifests:manifests": "audit.facts.packages:manifests",
    "audit.evidence.manifests:manifests_ever": "audit.facts.packages:manifests_ever",
    "audit.evidence.manifests:own_files": "audit.facts.packages:own_files",
    "audit.evidence.manifests:own_programs": "audit.facts.packages:own_programs",
    "audit.evidence.manifests:withdrawn_names": "audit.facts.packages:withdrawn_names",
    "audit.evidence.past": "audit.facts.history",
    "audit.evidence.past:Past": "audit.facts.history:History",
    "audit.evidence.scan": "audit.facts.scan",
    "audit.evidence.scene": "audit.facts.repo_facts",
    "audit.evidence.scene:Scene": "audit.facts.repo_facts:RepoFacts",
    "audit.evidence.source": "audit.facts.code_file",
    "audit.evidence.source:Source": "audit.facts.code_file:CodeFile",
    "audit.evidence.task_files": "ecosystems.task_files",
    "audit.evidence.tree": "audit.facts.tree",
    "audit.evidence.words": "audit.facts.words",
    "audit.extraction:Citation": "_released.audit:Citation",
    "audit.extraction:FileCitations": "audit.extraction:FileClaims",
    "audit.extraction:trigger": "audit.extraction:trigger_of",
    "audit.hygiene": "hygiene",
    "audit.hygiene.checks": "hygiene.checks",
    "audit.hygiene.hazards": "hygiene.hazards",
    "audit.hygiene.hidden": "hygiene.hidden",
    "audit.hygiene.leftovers": "hygiene.leftovers",
    "audit.hygiene.load": "hygiene.load",
    "audit.hygiene.load:Cut": "hygiene.load:LoadCutoff",
    "audit.hygiene.order_phrases": "hygiene.order_phrases",
    "audit.hygiene.orders": "hygiene.orders",
    "audit.hygiene.phrases": "_released.phrases",
    "audit.judging:Judge": "_released.audit:Judge",
    "audit.judging:Subject": "audit.judging:AuditedText",
    "audit.judging:origin_of": "audit.judging:location_of",
    "audit.patterns": "text.patterns",
    "audit.reading": "language",
    "audit.reading.diagrams": "language.diagrams",
    "audit.reading.invocations": "language.invocations",
    "audit.reading.passage": "language.passage",
    "audit.reading.passage:Passage": "_released.language:Passage",
    "audit.reading.path_names": "language.paths",
    "audit.reading.path_names:ANY_FILE": "audit.path_claims:ANY_FILE",
    "audit.reading.path_names:ROOT_LABEL": "_released.audit:ROOT_LABEL",
    "audit.reading.path_names:header_claim": "audit.path_claims:header_claim",
    "audit.reading.path_names:key_of": "audit.path_claims:key_of",
    "audit.reading.path_names:path_claims": "audit.path_claims:path_claims",
    "audit.reading.shell": "language.shell",
    "audit.reading.shell:Command": "language.shell:ShellCommand",
    "audit.reading.shell:Session": "language.shell:ShellSession",
    "audit.reading.wording": "language.stance",
    "audit.relations": "relations",
    "audit.relations.answers": "relations.answers",
    "audit.relations.bans": "relations.bans",
    "audit.relations.chinese": "relations.chinese",
    "audit.relations.chinese:IDEOGRAPH": "language.sentences:CHINESE",
    "audit.relations.comparison": "relations.comparison",
    "audit.relations.findings": "relations.findings",
    "audit.relations.judge": "relations.judge",
    "audit.relations.note": "relations.note",
    "audit.relations.opposition": "relations.opposition",
    "audit.relations.pairs": "relations.pairs",
    "audit.relations.reach": "relations.reach",
    "audit.relations.rivals": "relations.rivals",
    "audit.relations.shortlist": "relations.shortlist",
    "audit.relations.shortlist:Sketcher": "relations.shortlist:PairShortlist",
    "audit.relations.statement": "relations.statement",
    "audit.relations.terms": "relations.terms",
    "audit.relations.terms:Rivalry": "relations.terms:ExclusiveGroup",
    "audit.relations.tokens": "relations.tokens",
    "audit.relations.values": "relations.values",
    "audit.relations.vocabulary": "relations.vocabulary",
    "audit.relations.witness": "relations.resolver",
    "audit.relations.witness:Witness": "relations.resolver:ContradictionResolver",
    "audit.revision": "audit.changed_code",
    "audit.skills": "audit.library_skills",
    "curation": "review",
    "curation.adjustments": "review.adjustments",
    "curation.apply": "apply",
    "curation.apply.aftermath": "apply.report",
    "curation.apply.changes": "apply.changes",
    "curation.apply.planner": "apply.planner",
    "curation.apply.run": "apply.run",
    "curation.apply.writer": "apply.writer",
    "curation.apply.writer:Writer": "apply.writer:OriginWriter",
    "curation.approval": "review.approval",
    "curation.auditing": "findings",
    "curation.auditing.audited_files": "findings.audited_files",
    "curation.auditing.change": "findings.diff",
    "curation.auditing.dismiss": "findings.dismiss",
    "curation.auditing.dismiss:undismissed": "_released.audit:undismissed",
    "curation.auditing.dismissals": "review.dismissals",
    "curation.auditing.everything": "findings.full",
    "curation.auditing.everything:subject_of": "findings.full:audited_text_of",
    "curation.auditing.fix": "review.fix",
    "curation.auditing.rules": "findings.rules",
    "curation.auditing.stored": "findings.stored",
    "curation.backdrop": "review.git_details",
    "curation.backdrop:Backdrop": "review.git_details:CardGitDetails",
    "curation.backdrop:backdrop_for": "review.git_details:git_details_for",
    "curation.backdrop:known_backdrop": "review.git_details:details_without_git",
    "curation.cards": "review.cards",
    "curation.checkup": "health.doctor",
    "curation.checkup:Check": "health.doctor:Diagnosis",
    "curation.context": "serving",
    "curation.context.checking": "serving.checking",
    "curation.context.checking:Check": "serving.checking:ServingCheck",
    "curation.context.checking:Checks": "serving.checking:ServingChecks",
    "curation.context.desk": "serving.agent_session",
    "curation.context.desk:Desk": "serving.agent_session:AgentSession",
    "curation.context.loaded": "serving.loaded",
    "curation.context.packet": "serving.packet",
    "curation.context.ranking": "serving.ranking",
    "curation.context.ranking:paths_in": "_released.language:paths_in",
    "curation.context.serving": "serving.items",
    "curation.context.wording": "serving.render",
    "curation.costs": "health.costs",
    "curation.demo": "demo",
    "curation.demo.story": "demo.story",
    "curation.demo.story:Change": "demo.story:DemoCommit",
    "curation.demo.story:Note": "demo.story:DemoNote",
    "curation.demo.story:Session": "demo.story:DemoSession",
    "curation.demo.story:Verdict": "demo.story:DemoVerdict",
    "curation.demo.writers": "demo.writers",
    "curation.describe": "review.describe",
    "curation.exported": "exports.written",
    "curation.exported:note_export": "exports.notes:note_export",
    "curation.exports": "exports",
    "curation.exports:Exported": "exports.formats:Exported",
    "curation.exports:FORMATS": "exports.formats:FORMATS",
    "curation.exports:export": "exports.formats:export",
    "curation.exports.data": "exports.data",
    "curation.exports.formats": "exports.formats",
    "curation.exports.markdown": "exports.markdown",
    "curation.exports.markdown:with_block": "_released.exports:with_block",
    "curation.exports.marks": "exports.marks",
    "curation.exports.marks:MARK_COMMENT": "text.own_block:MARK_COMMENT",
    "curation.exports.obsidian": "exports.obsidian",
    "curation.exports.reading_back": "ingest.json_export",
    "curation.exports.selection": "exports.selection",
    "curation.exports.skills": "exports.skills",
    "curation.findings": "findings.open",
    "curation.inbox": "ingest.inbox",
    "curation.instructions": "ingest.instructions",
    "curation.intake": "ingest.intake",
    "curation.intake:Draft": "ingest.intake:PreparedMemory",
    "curation.mining": "ingest.mining",
    "curation.mining.intake": "ingest.mining.intake",
    "curation.mining.intake:HarvestIntake": "ingest.mining.intake:MinedIntake",
    "curation.mining.mine": "ingest.mining.mine",
    "curation.mining.reuse": "ingest.mining.reuse",
    "curation.placing": "ingest.provenance",
    "curation.placing:Place": "ingest.provenance:Provenance",
    "curation.placing:Placer": "ingest.provenance:ProvenanceResolver",
    "curation.progress": "model.progress",
    "curation.projects": "store.project_identity",
    "curation.purge": "review.purge",
    "curation.records": "review.records",
    "curation.refresh": "ingest.refresh",
    "curation.relate": "ingest.relate",
    "curation.reuse": "ingest.renewal",
    "curation.scanning": "ingest",
    "curation.scanning.handover": "ingest.handover",
    "curation.scanning.ingest": "ingest.source_reading",
    "curation.scanning.inventory": "ingest.inventory",
    "curation.scanning.scan": "ingest.scan",
    "curation.sharing": "sharing",
    "curation.sharing.files": "sources.shared.files",
    "curation.sharing.folder": "sources.shared.folder",
    "curation.sharing.share": "sharing.share",
    "curation.sharing.sync": "ingest.shared_files",
    "curation.sharing.sync:Word": "ingest.shared_files:SharedState",
    "curation.sharing.writer": "sharing.writer",
    "curation.sharing.writer:Writer": "sharing.writer:SharedFileWriter",
    "curation.shelves": "review.lists",
    "curation.shelves:Shelf": "review.lists:ListKind",
    "curation.stats": "health.stats",
    "curation.sweep": "review.sweep",
    "curation.undo": "review.undo",
    "curation.verdicts": "review.verdicts",
    "curation.workspace": "workspace",
    "sources.base:Draft": "sources.base:SourceEdit",
    "sources.files.claude_draft": "sources.files.claude_edit",
    "sources.files.claude_draft:IndexDraft": "sources.files.claude_edit:IndexEdit",
    "sources.files.claude_draft:TopicDraft": "sources.files.claude_edit:TopicEdit",
    "sources.files.json_draft": "sources.files.json_edit",
    "sources.files.json_draft:JsonDraft": "sources.files.json_edit:JsonEdit",
    "sources.files.json_files:Shelf": "sources.files.json_files:JsonContainer",
    "sources.files.markdown_draft": "sources.files.markdown_edit",
    "sources.files.markdown_draft:MarkdownDraft": "sources.files.markdown_edit:MarkdownEdit",
    "sources.files.source:Belonging": "sources.files.source:FileScope",
    "sources.sqlite.draft": "sources.sqlite.edit",
    "sources.sqlite.draft:StoreDraft": "sources.sqlite.edit:StoreEdit",
    "store.ledger": "store.apply_journal",
    "store.ledger:Ledger": "store.apply_journal:ApplyJournal",
    "store.ledger:Saved": "store.apply_journal:JournalRow",
    "store.listing:Shelf": "store.listing:ListKind",
    "store.schema:migrate": "store.migrations:migrate",
    "store.standing": "store.rules",
    "store.standing:Standing": "store.rules:StoreRule",
    "text.markdown:MANAGED_END": "text.own_block:MANAGED_END",
    "text.markdown:MANAGED_START": "text.own_block:MANAGED_START",
    "text.sentences": "language.sentences",
    "text.sentences:is_negated": "language.negation:is_negated",
    "transcripts.commands:MAX_COMMAND_CHARS": "language.shell:MAX_COMMAND_CHARS",
    "transcripts.commands:plain_steps": "language.shell:plain_steps",
    "transcripts.commands:without_variables": "language.shell:without_variables",
    "transcripts.harvest": "transcripts.mining_result",
    "transcripts.harvest:Find": "transcripts.mining_result:MinedText",
    "transcripts.harvest:Harvest": "transcripts.mining_result:MiningResult",
    "transcripts.language": "transcripts.wording",
    "transcripts.language.chinese": "transcripts.wording.chinese",
    "transcripts.language.cues": "transcripts.wording.cues",
    "transcripts.language.cues:Cue": "_released.cues:Cue",
    "transcripts.language.cues:Force": "transcripts.wording.cues:CueStrength",
    "transcripts.language.cues:Language": "_released.cues:Language",
    "transcripts.language.cues:Marks": "_released.cues:Marks",
    "transcripts.language.cues:Phrase": "_released.cues:Phrase",
    "transcripts.language.cues:Shade": "transcripts.wording.cues:Signal",
    "transcripts.language.cues:cue": "_released.cues:cue",
    "transcripts.language.cues:marks": "_released.cues:marks",
    "transcripts.language.english": "transcripts.wording.english",
    "transcripts.language.english_facts": "transcripts.wording.english_facts",
    "transcripts.language.english_orders": "transcripts.wording.english_orders",
    "transcripts.language.prose": "transcripts.wording.prose",
    "transcripts.language.scoring": "transcripts.wording.scoring",
    "transcripts.language.statements": "transcripts.wording.statements",
    "transcripts.language.statements:Statement": "transcripts.wording.statements:MinedStatement",
    "transcripts.language.vocabulary": "transcripts.wording.vocabulary",
    "transcripts.language.vocabulary:any_of": "_released.cues:any_of",
    "transcripts.language.wording": "transcripts.wording.normalise",
    "transcripts.memory_calls:Saved": "transcripts.memory_calls:SavedMemory",
    "transcripts.readers.base:Reader": "transcripts.readers.base:TranscriptReader",
    "tui.deck": "tui.tab_state",
    "tui.deck:Deck": "tui.tab_state:TabState",
    "tui.dialogs.details:Form": "tui.dialogs.details:DetailsForm",
    "tui.dialogs.questions:Prompt": "tui.dialogs.questions:PromptDialog",
    "tui.dialogs.reader:Reader": "tui.dialogs.reader:ReaderDialog",
    "tui.dialogs.wording": "tui.dialogs.text_editor",
    "tui.dialogs.wording:Wording": "tui.dialogs.text_editor:EditedText",
    "tui.dialogs.wording:WordingDialog": "tui.dialogs.text_editor:TextEditorDialog",
    "tui.ink": "tui.styled_text",
    "tui.session:Lane": "tui.session:WorkerThread",
    "tui.session:Session": "tui.session:AppSession",
    "tui.widgets.shelf_pane": "tui.widgets.list_pane",
    "tui.widgets.shelf_pane:ShelfPane": "tui.widgets.list_pane:ListPane",
}
_MODULES_WITH_MOVED_NAMES = {old.partition(":")[0] for old in MOVED if ":" in old}


def install() -> None:
    """Let `import` find the old names."""
    sys.meta_path.insert(0, _Finder())


def _look_up(module: str, name: str) -> object:
    """Return what `name` meant in a released module."""
    found = _find(module, name)
    if str(getattr(found, "__module__", "")).startswith(("curator.audit.", "curator.findings.")):
        return import_module("curator._released.audit").with_released_names(found, module)
    return found


def _find(module: str, name: str) -> object:
    if f"{module}:{name}" in MOVED:
        new_module, _, new_name = MOVED[f"{module}:{name}"].partition(":")
        return getattr(import_module(f"curator.{new_module}"), new_name)
    if f"{module}.{name}" in MOVED:
        return import_module(f"curator.{module}.{name}")
    if module not in MOVED or name == "__path__":
        raise AttributeError(f"module 'curator.{module}' has no attribute {name!r}")
    successor = import_module(f"curator.{MOVED[module]}")
    if name == "__all__":
        public = [one for one in vars(successor) if not one.startswith("_")]
        return public + [old.partition(":")[2] for old in MOVED if old.startswith(f"{module}:")]
    return getattr(successor, name)


class _Loader(SourceFileLoader):
    """Loads a module that answers for its old names. A module that has moved has no code of its own."""

    def exec_module(self, module: ModuleType) -> None:
        name = self.name.removeprefix("curator.")
        if name not in MOVED:
            super().exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, name)


class _Finder:
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != "curator":
            return None
        if name in MOVED:
            is_package = any(old.startswith(f"{name}.") for old in MOVED)
            return ModuleSpec(fullname, _Loader(fullname, __file__), is_package=is_package)
        if name in _MODULES_WITH_MOVED_NAMES:
            spec = PathFinder.find_spec(fullname, path)
            if spec is not None and spec.origin is not None:
                spec.loader = _Loader(fullname, spec.origin)
            return spec
        return None
