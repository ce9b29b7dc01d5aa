"""Example answers for the demo. No agent is asked, but they pass the same checks as a real one's."""

from curator.asking.exchange import open_jobs, take_answer
from curator.asking.jobs import Request
from curator.demo import story
from curator.model.opinion import Answerer
from curator.workspace import Workspace

_ANSWERER = Answerer("a made-up example")


def give_example_answers(workspace: Workspace) -> None:
    for text, result in story.ANSWERS.items():
        for job in open_jobs(workspace, Request("verify", [f'"{text}"'])):
            results = [{"id": statement["id"], **result} for statement in job.input["statements"]]
            take_answer(workspace, job.id, {"results": results}, _ANSWERER)
