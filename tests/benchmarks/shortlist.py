"""How many related pairs meet in a job of `ask tidy`, and how its cost grows with the project.

Run as `python -m tests.benchmarks.shortlist [MODEL]`, where MODEL is what `memcurate embed` takes.
"""

import json
import random
import sys

from curator.asking.exchange import open_jobs
from curator.asking.jobs import Request
from curator.inference.request import ModelRequest
from curator.ingest.outside_changes import open_workspace
from curator.ingest.scan import scan_named
from tests.benchmarks.measure import throwaway_home
from tests.benchmarks.relate import real_texts
from tests.support import SHARED, Checkout

OTHER_TEXTS = (0, 2_000, 8_000)


def measure(home, pairs, others, model):
    texts = [pair[side] for pair in pairs for side in "ab"] + (real_texts(others) if others else [])
    random.Random(1).shuffle(texts)
    shop, source = Checkout(home / "shop"), home / "memories.jsonl"
    source.write_text("".join(json.dumps({"project": "shop", "content": text}) + "\n" for text in texts))
    if model:
        shop.run("embed", model)
    with open_workspace(shop.root) as workspace:
        scan_named(workspace, [str(source)], {})
        jobs = list(open_jobs(workspace, Request("tidy")))
    sent = [{memory["text"] for memory in job.input["memories"]} for job in jobs]
    related = [{pair["a"], pair["b"]} for pair in pairs if pair["relation"] != "compatible"]
    met = sum(any(pair <= together for together in sent) for pair in related)
    tokens = sum(ModelRequest(job.instructions, job.input, job.schema).tokens() for job in jobs)
    size = len(set().union(*sent))
    print(
        f"{size:,} memories, {len(jobs)} jobs, {tokens / size:.0f} tokens each: {met} of {len(related)} pairs meet"
    )


if __name__ == "__main__":
    labelled = list(map(json.loads, (SHARED / "benchmarks/pairs.jsonl").read_text().splitlines()))
    for count in OTHER_TEXTS:
        with throwaway_home() as folder:
            measure(folder, labelled, count, sys.argv[1] if sys.argv[1:] else None)
