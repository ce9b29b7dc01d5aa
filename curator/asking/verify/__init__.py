"""`ask verify`: is each statement true of this revision?"""

from curator.asking.jobs import JobKind
from curator.asking.verify.instructions import INSTRUCTIONS
from curator.asking.verify.results import VerifyResult, take_results
from curator.asking.verify.statements import draft_jobs

KIND = JobKind(
    instructions=INSTRUCTIONS,
    material="memories and excerpts of the tracked files",
    answer_field="results",
    item=VerifyResult,
    drafts=draft_jobs,
    take=take_results,
    options=frozenset({"targets", "since", "again"}),
    reads_files=True,
)
