"""Recall in the first five, by words and by meaning. Usage: MODEL MEMORIES QUERIES

MODEL is as for `memcurate embed`. Each line of MEMORIES has an `id`, a `text` and perhaps a `title`; each line of
QUERIES has a `query` and the `relevant` ids. The identifiers and paths that the memories quote are queries too, alone
and inside a task, and the memories that hold them are the relevant ones.
"""

import json
import re
import sys
import time
from pathlib import Path
from statistics import mean

from curator.ingest.outside_changes import open_workspace
from curator.meaning import Meaning, turn_on
from tests.benchmarks.measure import throwaway_home
from tests.helpers import approved
from tests.support import Checkout

FIRST = 5


def read(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def quoted_names(memories):
    names = sorted({name for one in memories for name in re.findall(r"`([\w./@-]{4,})`", one["text"])})
    for name in names:
        holds = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").search
        yield {"query": name, "relevant": [one["id"] for one in memories if holds(one["text"])]}


def report(name, queries, keys, methods):
    for method, search in methods.items():
        started, shares = time.process_time(), []
        for one in queries:
            relevant = {keys[memory_id] for memory_id in one["relevant"]}
            shares.append(len(relevant & search(one["query"]).keys()) / min(len(relevant), FIRST))
        each = (time.process_time() - started) / len(queries) * 1000
        hits = sum(map(bool, shares))
        print(
            f"{name:18} {method:8} recall {mean(shares):.3f}, hits {hits} of {len(queries)}, {each:.1f} ms each"
        )


def main(model, memories_path, queries_path):
    memories, tasks = read(memories_path), read(queries_path)
    with throwaway_home() as home, open_workspace(Checkout(home / "shop").root) as workspace:
        keys = {one["id"]: approved(workspace, one["text"], title=one.get("title")).key for one in memories}
        meaning, among = Meaning(workspace.store, turn_on(model)), list(keys.values())
        started = time.process_time()
        print(f"Embedded {meaning.embed_all()} memories in {time.process_time() - started:.1f} s of CPU")
        methods = {
            "words": lambda text: workspace.store.search.best_among(text, set(among), FIRST),
            "meaning": lambda text: meaning.closest(text, among, FIRST),
        }
        names = list(quoted_names(memories))
        report("tasks", tasks, keys, methods)
        report("names", names, keys, methods)
        in_tasks = [one | {"query": f"add a test for {one['query']} and fix what fails"} for one in names]
        report("names in a task", in_tasks, keys, methods)


if __name__ == "__main__":
    main(*sys.argv[1:])
