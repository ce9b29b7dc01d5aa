"""The staged audit with many citations against the same without them, as whole processes.

python -m tests.benchmarks.citations CLONE [--citations N] [--commits N]
"""

import argparse
import random
import shutil
import statistics
from contextlib import suppress
from pathlib import Path

from curator.asking.recording import OpinionRecorder
from curator.asking.verify.results import GivenCitation, checked_citation
from curator.audit.facts.code_file import is_source
from curator.config import CITATIONS_FILE
from curator.errors import RefusedError
from curator.findings.full import MemoryChecker
from curator.ingest.outside_changes import open_workspace
from curator.model.opinion import Answerer, Assessment
from curator.sharing.citations import share_citations
from tests.benchmarks.audit_replay import Replay
from tests.benchmarks.measure import run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.helpers import shelved
from tests.support import MEMCURATE, Checkout

NOTES = "cited/AGENTS.md"


def citations_in(files, chance):
    """Nine in ten quote a random line of code, and the tenth says that a folder lacks a word."""
    paths = [path for path in files.contents if is_source(path) and "/" in path]
    while True:
        path = chance.choice(paths)
        given = GivenCitation(path=path, quote=chance.choice(files.text(path).split("\n"))[:200])
        if chance.random() < 0.1:
            given = GivenCitation(absent="zeppelin", glob=path.rpartition("/")[0])
        with suppress(RefusedError):
            yield checked_citation(files, given)


def cite(workspace, chance):
    """Give each statement two citations, in the store and in the file that can be committed."""
    recorder = OpinionRecorder(workspace, Answerer("benchmark"))
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        citations = citations_in(checker.opinions.files, chance)
        for memory in shelved(workspace):
            if memory.file == NOTES:
                reason = "The cited lines say the same, and nothing else in the folder bears on it."
                recorder.add(memory, Assessment.HOLDS, reason, None, [next(citations), next(citations)])
    recorder.save()
    share_citations(workspace)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--citations", type=int, default=5_000)
    parser.add_argument("--commits", type=int, default=20)
    options, chance = parser.parse_args(), random.Random(1)
    with throwaway_home() as home:
        plain = Replay(options.clone.resolve(), home / "plain")
        commits = plain.last_commits("HEAD", options.commits)
        plain.git("checkout", "--quiet", "--detach", f"{commits[0]}^")
        plain.commit({NOTES: "".join(f"- {text}\n" for text in sentences(options.citations // 2, chance))})
        with open_workspace(plain.root, home / "cited.db") as workspace:
            shelved(workspace)
        shutil.copy(home / "cited.db", home / "uncited.db")
        with open_workspace(plain.root, home / "cited.db") as workspace:
            cite(workspace, chance)
        sharing = Checkout(shutil.copytree(plain.root, home / "sharing", symlinks=True))
        sharing.commit()
        plain.write({CITATIONS_FILE: None})
        setups = {
            "with a store": (plain, "uncited.db"),
            "stored": (plain, "cited.db"),
            "without a store": (plain, "none.db"),
            "committed": (sharing, "none.db"),
        }
        seconds = {name: [] for name in setups}
        for commit in commits:
            for checkout in plain, sharing:
                checkout.git("cherry-pick", "--no-commit", "--mainline=1", commit)
                checkout.run("audit", "--staged", "--db", home / "none.db", expect=None)  # Fills the cache.
            for name, (checkout, db) in setups.items():
                command = [*MEMCURATE, "audit", "--staged", "--db", home / db]
                seconds[name].append(min(run(command, checkout.root).cpu for _ in range(2)))
            for checkout in plain, sharing:
                checkout.commit()
    for name, base in (
        ("stored", "with a store"),
        ("committed", "without a store"),
        ("stored", "without a store"),
    ):
        ratios = [ours / theirs for ours, theirs in zip(seconds[name], seconds[base], strict=True)]
        print(
            f"{name}, against none {base} ({statistics.median(seconds[base]):.3f} s): "
            f"median {statistics.median(ratios):.2f}x CPU, worst {max(ratios):.2f}x (target 1.15x)"
        )


if __name__ == "__main__":
    main()
