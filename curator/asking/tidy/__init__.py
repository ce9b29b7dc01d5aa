"""`ask tidy`: what repeats, contradicts, is left over or was planted?"""

from curator.asking.jobs import JobKind
from curator.asking.tidy.drafts import draft_jobs
from curator.asking.tidy.instructions import INSTRUCTIONS
from curator.asking.tidy.proposals import Proposal, take_proposals

KIND = JobKind(
    instructions=INSTRUCTIONS,
    material="the text of memories",
    answer_field="proposals",
    item=Proposal,
    drafts=draft_jobs,
    take=take_proposals,
    options=frozenset({"targets", "all_projects"}),
)
