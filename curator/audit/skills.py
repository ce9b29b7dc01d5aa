"""Skills that teach a library, or serve other projects, and so name much that this repository never had."""

import re

from curator.audit.evidence.manifests import declared_dependencies
from curator.audit.evidence.scene import Scene
from curator.audit.evidence.tree import basename, folder_of

_PUBLISHED = re.compile(r"\A---\r?\n(?:(?!---).*\n){0,40}?\s*(?:license|author):")
_ROLES = {"development", "dev", "testing", "usage", "guide", "docs", "best", "practices", "use", "using"}


def is_about_something_else(scene: Scene, skill: str) -> bool:
    is_shipped = not any(part.startswith(".") for part in skill.split("/"))
    return is_shipped or bool(_PUBLISHED.match(scene.text(skill))) or _is_named_after_a_library(skill, scene)


def _is_named_after_a_library(skill: str, scene: Scene) -> bool:
    subject = "-".join(word for word in basename(folder_of(skill)).lower().split("-") if word not in _ROLES)
    return any(
        subject == basename(name) or basename(name).endswith(f"-{subject}")
        for name in scene.once(declared_dependencies)
    )
