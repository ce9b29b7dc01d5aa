"""Three clones and a bare origin go through random work, and each is always served what a fresh clone is.

Set MEMCURATE_SEEDS to a range such as 1-50 for a longer run.
"""

import os
import random
import re
from datetime import timedelta

import pytest

from curator.model.memory import Status
from curator.review import verdicts
from curator.review.adjustments import Adjustments
from tests.sharing.team import FOLDER

FIRST_SEED, LAST_SEED = map(int, os.environ.get("MEMCURATE_SEEDS", "1-1").split("-"))
STEPS = 24


class Work:
    """Each step is one person's, and ends with everything committed and pushed."""

    def __init__(self, seed, mates):
        self.random, self.mates = random.Random(seed), mates
        self.buried = {mate: set() for mate in mates}
        self.number = 0

    def step(self, kind):
        self.number += 1
        mate = self.random.choice(self.mates)
        mate.git("fetch", "--quiet", "--prune")
        branches = mate.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").split()
        self.topics = [name for name in branches if name not in ("HEAD", "main")]
        self.switch(mate, self.random.choice(["main", *self.topics]))
        kind(self, mate)
        mate.git("push", "--quiet", "--force", "origin", "HEAD")
        return mate

    def switch(self, mate, branch):
        mate.git("checkout", "--quiet", "-B", branch, f"origin/{branch}")

    def share(self, mate):
        mate.share(f"Rule {self.number}.")
        mate.checkout.commit()

    def branch(self, mate):
        mate.git("checkout", "--quiet", "-b", f"topic-{self.number}")
        self.random.choice([Work.share, Work.bury, Work.supersede, Work.edit, Work.reword])(self, mate)

    def judge(self, mate, verdict):
        if memories := sorted(mate.stored(Status.ACTIVE), key=lambda one: one.content):
            verdict(self.random.choice(memories))
            mate.apply()
            mate.checkout.commit()

    def bury(self, mate):
        def verdict(memory):
            verdicts.bury(mate.workspace, [memory.key])
            self.buried[mate].add(memory.id)

        self.judge(mate, verdict)

    def supersede(self, mate):
        def verdict(memory):
            verdicts.supersede(mate.workspace, [memory.key], f"Rule {self.number}.")
            self.buried[mate].add(memory.id)

        self.judge(mate, verdict)

    def edit(self, mate):
        expiry = mate.workspace.now() + timedelta(days=self.number)
        changes = [{"owner": f"@team{self.number}"}, {"expires_at": expiry}, {"paths": (f"p{self.number}",)}]
        adjustments = Adjustments(**self.random.choice(changes))
        verdict = self.random.choice([verdicts.edit, verdicts.approve])
        self.judge(mate, lambda memory: verdict(mate.workspace, [memory.key], adjustments))

    def reword(self, mate):
        def by_hand(memory):
            file = mate.file_of(memory)
            file.write_text(file.read_text().replace(memory.content, f"Rule {self.number}."))

        self.judge(mate, by_hand)

    def restore(self, mate):
        dead = sorted(mate.stored(Status.BURIED, Status.SUPERSEDED), key=lambda one: one.content)
        retired_here = retired(files_at(mate, "HEAD"))
        if dead := [memory for memory in dead if memory.id in retired_here]:
            memory = self.random.choice(dead)
            verdicts.restore(mate.workspace, [memory.key])
            verdicts.approve(mate.workspace, [memory.key])
            self.buried[mate].discard(memory.id)
            mate.apply()
            mate.checkout.commit()

    def merge(self, mate, *options):
        if self.topics:
            topic = self.random.choice(self.topics)
            self.switch(mate, "main")
            mate.git("merge", "--no-commit", "-X", "theirs", *options, f"origin/{topic}", check=False)
            mate.served()  # An agent starts in the middle of the merge.
            mate.checkout.commit()
            mate.git("push", "--quiet", "origin", f":{topic}")

    def squash(self, mate):
        self.merge(mate, "--squash")

    def rebase(self, mate):
        if self.topics:
            self.switch(mate, self.random.choice(self.topics))
            mate.git("rebase", "-X", "theirs", "origin/main", check=False)
            mate.git("rebase", "--abort", check=False)

    def revert(self, mate):
        if commits := mate.git("rev-list", "--no-merges", "HEAD", "--", FOLDER).split():
            mate.git("revert", "--no-commit", "-X", "theirs", self.random.choice(commits), check=False)
            mate.checkout.commit()


KINDS = [Work.share, Work.branch] * 2 + [
    *(Work.bury, Work.supersede, Work.edit, Work.reword, Work.restore),
    *(Work.merge, Work.squash, Work.rebase, Work.revert),
]


def files_at(mate, commit):
    texts = {}
    for line in mate.git("grep", "", commit, "--", FOLDER, check=False).splitlines():
        path, _, text = line.partition(".md:")
        name = path.rpartition("/")[2]
        texts[name] = f"{texts.get(name, '')}{text}\n"
    return texts


def retired(files):
    """This reads the files by itself, so that a fault which all clones share is found too."""
    lists = " ".join(re.findall(r"^supersedes: (.*)", "".join(files.values()), re.MULTILINE))
    return {name for name, text in files.items() if "status: active" not in text} | {
        *re.findall(r"\w+", lists)
    }


def served(mate):
    return {one.id: (one.content, one.owner, one.expires_at, one.paths) for one in mate.served()}


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_everyone_is_served_what_a_fresh_clone_is(join, seed):
    work = Work(seed, [join(name) for name in ("first", "second", "third")])
    kinds = [Work.share, Work.share, *work.random.sample(KINDS * 3, STEPS)]
    for number, kind in enumerate(kinds):
        worker = work.step(kind)
        if number % 4 != 1:
            continue
        commits = worker.git("rev-list", "--remotes").split()
        commit = work.random.choice([worker.git("rev-parse", "HEAD"), work.random.choice(commits)])
        fresh = join(f"fresh-{number}")
        fresh.git("checkout", "--quiet", commit)
        expected, files = served(fresh), files_at(fresh, commit)
        assert expected.keys() == files.keys() - retired(files) - retired(files_at(fresh, "main"))
        for mate in work.mates:
            mate.git("fetch", "--quiet", "--prune")
            mate.git("checkout", "--quiet", commit)
            assert served(mate) == {
                name: details for name, details in expected.items() if name not in work.buried[mate]
            }, f"after step {number}, {kind.__name__}"
