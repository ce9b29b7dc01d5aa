"""The staged audit against the floor, and the full audit against other checkers, as whole processes.

python -m tests.benchmarks.audit staged CLONE [--revision REV] [--instrproof PATH] [--agentslint PATH]
python -m tests.benchmarks.audit full CLONE --agentslint PATH [--revision REV]
"""

import argparse
import random
import re
import shutil
import statistics
from pathlib import Path

from curator.config import cache_folder
from curator.ingest.outside_changes import open_workspace
from curator.model.history import Action
from curator.model.memory import Memory, Status
from tests.benchmarks.audit_replay import Replay
from tests.benchmarks.measure import FLOOR, against_floor, median, report, run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.support import MEMCURATE

AUDIT = [*MEMCURATE, "audit"]
IN_HOOK = {"GIT_INDEX_FILE": ".git/index"}
DEFINITION = r"^(export (async )?function|pub fn|def|func) [a-z]+[A-Z_][A-Za-z_]{8,}\("


def definitions(replay):
    """The functions of the repository that have a name of several words."""
    lines = replay.git("grep", "-h", "-o", "-E", DEFINITION, check=False)
    return sorted(set(re.findall(r"(\w+)\(", lines)))


def fill(replay, count, active):
    """One memory in five cites a real file, and another a real function. Returns an active one's function."""
    chance = random.Random(1)
    texts, paths, names = sentences(count, chance), replay.git("ls-files").split("\n"), definitions(replay)
    cited = {number: chance.choice(names) for number in range(1, count, 5)}
    for number, name in cited.items():
        texts[number - 1] += f" See `{chance.choice(paths)}`."
        texts[number] += f" It goes through `{name}()`."
    with open_workspace(replay.root) as workspace, workspace.batch(Action.PROPOSE) as batch:
        common = {"source": "manual", "created_at": batch.at, **workspace.project.memory_fields}
        memories = [
            Memory(
                id=f"{chance.getrandbits(64):016x}",
                content=text,
                status=Status.ACTIVE if number < active else Status.CANDIDATE,
                **common,
            )
            for number, text in enumerate(texts)
        ]
        batch.create(memories, placed_in=workspace.project.id)
    return [name for number, name in cited.items() if number < active]


def time_staged(replay, options):
    commits = replay.last_commits(options.revision, options.commits)
    replay.stage(commits[0])
    cited = fill(replay, options.memories, options.active)
    peers = {
        "instrproof": [options.instrproof, "diff", "--base", "HEAD", "--ci"],
        "agentslint": [options.agentslint, "check", ".", "--format", "json"],
    }
    runs = {name: [] for name in ("memcurate", "floor", *(name for name in peers if peers[name][0]))}
    for number, commit in enumerate(commits):
        replay.stage(commit)
        runs["memcurate"].append(run(AUDIT, replay.root, IN_HOOK))
        runs["floor"].append(run(FLOOR))
        if number % options.peer_step == 0:
            for name in runs.keys() & peers.keys():
                runs[name].append(run(peers[name], replay.root, allowed=(0, 1, 2)))
    floor = median(runs.pop("floor"))
    for name, timings in runs.items():
        report(f"{name}, median of {len(timings)} commits", median(timings), floor, 1.3)
    slow = statistics.quantiles([one.cpu for one in runs["memcurate"]], n=20, method="inclusive")[-1]
    print(f"memcurate, 95th percentile: {slow / floor.cpu:.2f}x CPU (target 3x)")
    time_removal(replay, commits[-1], cited)


def time_removal(replay, commit, cited):
    """Rename a cited function everywhere. The cache is cleared of its answer before each run."""
    replay.git("update-ref", "HEAD", commit)
    holders = ((name, replay.git("grep", "-l", "-w", name, check=False).split("\n")) for name in cited)
    name, files = next((name, files) for name, files in holders if 1 < len(files) < 10)
    replay.write(
        {file: (replay.root / file).read_bytes().replace(name.encode(), b"renamed") for file in files}
    )
    replay.git("add", "--", *files)
    pairs = []
    for _ in range(5):
        for shelf in cache_folder().glob("audit/*/code"):
            shelf.unlink()
        pairs.append(against_floor(AUDIT, replay.root, IN_HOOK, repeats=1))
    assert "renamed-symbol" in replay.run("audit", "--staged", expect=1).stdout
    report("removing a cited symbol", median(ours for ours, _ in pairs), median(base for _, base in pairs), 2)


def time_full(replay, options):
    first, *later = replay.last_commits(options.revision, 6)

    def check_out(commit):
        replay.stage(commit)
        replay.git("update-ref", "HEAD", commit)

    check_out(first)
    cold, peer, warm = [], [], []
    for _ in range(3):
        shutil.rmtree(cache_folder(), ignore_errors=True)
        cold.append(run(AUDIT, replay.root))
        peer.append(run([options.agentslint, "check", ".", "--format", "json"], replay.root))
    for commit in later:
        check_out(commit)
        warm.append(run(AUDIT, replay.root))
    report("cold cache, against agentslint", median(cold), median(peer), 3)
    report("one commit later, against agentslint", median(warm), median(peer), 0.3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["staged", "full"])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--memories", type=int, default=90_000)
    parser.add_argument("--active", type=int, default=5_000, help="how many of the memories are approved")
    parser.add_argument("--instrproof", type=Path)
    parser.add_argument("--agentslint", type=Path)
    parser.add_argument(
        "--peer-step", type=int, default=10, help="run the other checkers on every nth commit"
    )
    options = parser.parse_args()
    if options.mode == "full" and not options.agentslint:
        parser.error("full needs --agentslint")
    with throwaway_home() as home:
        replay = Replay(options.clone.resolve(), home / "replay")
        (time_staged if options.mode == "staged" else time_full)(replay, options)


if __name__ == "__main__":
    main()
