"""The audit against other checkers and against the floor, as whole processes.

python -m tests.benchmarks.audit staged CLONE [--revision REV] --instrproof PATH
python -m tests.benchmarks.audit full CLONE --agentslint PATH [--revision REV]
python -m tests.benchmarks.audit edit CLONE [--revision REV]
"""

import argparse
import random
import re
import shutil
import statistics
import sys
from pathlib import Path

from curator.config import cache_folder
from curator.ingest.outside_changes import open_workspace
from curator.model.history import Action
from curator.model.memory import Memory, Status
from curator.store.checkouts import AuditMark
from tests.benchmarks.audit_replay import Replay
from tests.benchmarks.measure import Run, median, report, run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.support import MEMCURATE

AUDIT = [*MEMCURATE, "audit"]
GIT_FLOOR = [sys.executable, "-c", "import typer\ndef main(): import git\ntyper.run(main)"]
"""A Typer command that only imports GitPython."""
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
    ours, floor, peer = [], [], []
    for commit in commits:
        replay.stage(commit)
        ours.append(run(AUDIT, replay.root, IN_HOOK))
        floor.append(run(GIT_FLOOR))
        peer.append(run([options.instrproof, "diff", "--base", "HEAD", "--ci"], replay.root, allowed=(0, 1)))
    report(f"median of {len(commits)} commits, against instrproof", median(ours), median(peer), 0.6)
    slow = Run(*(percentile_95([getattr(one, name) for one in ours]) for name in ("wall", "cpu")), 0)
    report("95th percentile, against the floor", slow, median(floor), 2.5)
    if options.each:
        print(*(f"{commit[:9]} {one.cpu:.3f}" for commit, one in zip(commits, ours, strict=True)), sep="\n")
    time_removal(replay, commits[-1], cited)


def percentile_95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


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
        pairs.append((run(AUDIT, replay.root, IN_HOOK), run(GIT_FLOOR)))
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
    report("cold cache, against agentslint", median(cold), median(peer), 1)
    report("one commit later, against agentslint", median(warm), median(peer), 0.3)


def time_edit(replay, options):
    """Bring a store up to date after one source file is edited, and after a commit, against auditing it all."""
    *commits, last = replay.last_commits(options.revision, 6)
    replay.stage(commits[0])
    fill(replay, options.memories, options.active)
    sources = replay.git("grep", "-l", "-E", DEFINITION).split("\n")
    listing = [*MEMCURATE, "list", "no-memory-has-this-word"]
    run(listing, replay.root)
    with open_workspace(replay.root) as workspace, workspace.store.transaction():
        outdated = AuditMark(None, workspace.store.log.last_id())
        workspace.store.checkouts.set_mark(workspace.view, outdated)
    everything, edits, later = run(listing, replay.root), [], []
    for name in random.Random(1).sample(sources, 5):
        replay.write({name: (replay.root / name).read_bytes() + b"\n"})
        edits.append(run(listing, replay.root))
    for commit in (*commits[1:], last):
        replay.stage(commit)
        later.append(run(listing, replay.root))
    report("after an edit, against auditing all", median(edits), everything, 0.2)
    report("after a commit, against auditing all", median(later), everything, 0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["staged", "full", "edit"])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--memories", type=int, default=90_000)
    parser.add_argument("--active", type=int, default=5_000, help="how many of the memories are approved")
    parser.add_argument("--instrproof", type=Path)
    parser.add_argument("--agentslint", type=Path)
    parser.add_argument("--each", action="store_true", help="also print the CPU seconds of each commit")
    options = parser.parse_args()
    if options.mode == "full" and not options.agentslint:
        parser.error("full needs --agentslint")
    if options.mode == "staged" and not options.instrproof:
        parser.error("staged needs --instrproof")
    with throwaway_home() as home:
        replay = Replay(options.clone.resolve(), home / "replay")
        {"staged": time_staged, "full": time_full, "edit": time_edit}[options.mode](replay, options)


if __name__ == "__main__":
    main()
