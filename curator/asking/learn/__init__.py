"""`ask learn`: what in these transcripts is worth keeping?"""

from curator.asking.jobs import JobKind
from curator.asking.learn.drafts import draft_jobs
from curator.asking.learn.instructions import INSTRUCTIONS
from curator.asking.learn.lessons import Lesson, take_lessons

KIND = JobKind(
    instructions=INSTRUCTIONS,
    material="what you typed to your agents, parts of their replies, and known memories",
    answer_field="lessons",
    item=Lesson,
    drafts=draft_jobs,
    take=take_lessons,
)
