"""Skills that teach a library, or serve other projects, and so name much that this repository never had."""

import re

from curator.audit.claims import Claim, Loss
from curator.audit.evidence.manifests import declared_dependencies
from curator.audit.evidence.scene import Scene
from curator.audit.evidence.tree import basename, folder_of, is_within

_PUBLISHED = re.compile(r"\A---\r?\n(?:(?!---).*\n){0,40}?\s*(?:license|author):")
_SETTINGS = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini")
_ROLES = {"development", "dev", "testing", "usage", "guide", "docs", "best", "practices", "use", "using"}


def is_about_something_else(scene: Scene, skill: str) -> bool:
    return (
        _is_shipped(skill)
        or bool(_PUBLISHED.match(scene.text(skill)))
        or _is_named_after_a_library(skill, scene)
    )


def means_its_users_file(skill: str, claim: Claim, loss: Loss) -> bool:
    """A shipped skill names the settings of the project that uses it, of which this one may have had its own."""
    is_a_setting = claim.name.startswith(".") or ("/" not in claim.name and claim.name.endswith(_SETTINGS))
    return is_a_setting and _is_shipped(skill) and not is_within(loss.path, folder_of(skill))


def _is_shipped(skill: str) -> bool:
    return not any(part.startswith(".") for part in skill.split("/"))


def _is_named_after_a_library(skill: str, scene: Scene) -> bool:
    subject = "-".join(word for word in basename(folder_of(skill)).lower().split("-") if word not in _ROLES)
    return any(
        subject == basename(name) or basename(name).endswith(f"-{subject}")
        for name in scene.once(declared_dependencies)
    )
