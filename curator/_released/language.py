"""Adapters for the released names that read text."""

from curator.audit.model import Claim, claim_in
from curator.language import passage, paths


class Passage(passage.Passage):
    def claim(self, mention: passage.Mention, ref: str, name: str, key: str, detail: str = "") -> Claim[str]:
        return claim_in(self, mention, ref, name, key, detail)


def paths_in(task: str) -> list[str]:
    return paths.paths_in(task)
