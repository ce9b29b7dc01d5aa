"""Stage a clone's last commits one by one, and print every commit that the hook would have blocked.

python -m tests.benchmarks.audit_replay CLONE [--revision REV] [--commits N]
"""

import argparse
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from curator.findings.diff import audit_staged
from curator.model.finding import Severity
from curator.repo.repository import Repository
from tests.benchmarks.measure import throwaway_home
from tests.support import Checkout


class Replay(Checkout):
    """A scratch checkout of a clone. Files whose blobs the clone lacks are left out of the work tree."""

    def __init__(self, source, folder):
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", source, folder], check=True)
        super().__init__(folder)

    def last_commits(self, revision, count):
        """Oldest first, without the root commit."""
        listing = self.git("rev-list", "--first-parent", "--min-parents=1", f"--max-count={count}", revision)
        return listing.split()[::-1]

    def stage(self, commit):
        """Leave HEAD at the commit's parent, and the commit in the index and the work tree."""
        changes = self.git("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit)
        changed = changes.split("\0")[:-1]
        for name in changed:
            if not (self.root / name).is_dir() or (self.root / name).is_symlink():
                with suppress(OSError):
                    (self.root / name).unlink()
        self.git("update-ref", "HEAD", f"{commit}^")
        self.git("read-tree", "--reset", commit)
        self._feed(changed, "checkout-index", "--force", "--quiet")
        self._feed(
            self.git("ls-files", "--deleted", "-z").split("\0")[:-1], "update-index", "--skip-worktree"
        )
        self.git("update-index", "-q", "--refresh", check=False)

    def _feed(self, paths, *command):
        request = b"".join(os.fsencode(path) + b"\0" for path in paths)
        subprocess.run(["git", *command, "-z", "--stdin"], cwd=self.root, input=request, capture_output=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--commits", type=int, default=200)
    options = parser.parse_args()
    with throwaway_home() as home:
        replay = Replay(options.clone.resolve(), home / "replay")
        commits, blocked = replay.last_commits(options.revision, options.commits), 0
        for commit in commits:
            replay.stage(commit)
            findings = audit_staged(Repository.open(replay.root), None).findings
            errors = {one.message: one for one in findings if one.severity is Severity.ERROR}
            blocked += bool(errors)
            for error in errors.values():
                print(
                    f"{commit[:8]} {error.file}:{error.line} {error.message}\n    {error.excerpt}", flush=True
                )
        print(f"{blocked} of {len(commits)} commits blocked")


if __name__ == "__main__":
    main()
