"""The versions of languages, tools and images that a repository's files declare."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from curator.ecosystems.manifests import dependencies_in, is_manifest, without_comments
from curator.text.patterns import lazy

Number = tuple[int, ...]


class Declared(NamedTuple):
    number: Number
    is_minimum: bool
    written: str


_VERSION = lazy(r"(>=?|\^|~[=>]?|==?)?\s*v?(\d{1,4}(?:\.\d{1,4}){0,2})")
_IMAGE = lazy(r"(?:FROM|image:)\s.{0,80}?(?<![\w-])([a-z][a-z-]+):([\w.-]+)")
_FRAMEWORK = lazy(r"\bnet(?:coreapp)?(\d{1,2}\.\d)")
_VALUE = r"""["']?([^"'\n]+)"""

DOTNET = "dotnet"
"""The framework that a project targets. The SDK that builds it has a version of its own."""
DOTNET_SDK = "dotnet-sdk"
COMPOSE_FILES = ("docker-compose.yml", "docker-compose.yaml", "compose.yml", "compose.yaml")
SHARED_VERSION_FILES = (".tool-versions", "mise.toml", ".mise.toml")
"""These files pin the versions of several tools."""
BARE_VERSION_FILES = {
    "python": (".python-version",),
    "node": (".nvmrc", ".node-version"),
    "ruby": (".ruby-version",),
    "java": (".java-version",),
}
"""These files hold one tool's version and nothing else."""


def _one_of(names: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, names))


_VERSION_FILES = _one_of(SHARED_VERSION_FILES)

# For each tool: a file's name, where the version stands in it, and whether a bare number is a minimum.
_TOOLS = {
    "python": [
        (r"pyproject\.toml", rf"^(?:requires-)?python\s*=\s*{_VALUE}", False),
        (r"setup\.(?:py|cfg)", rf"python_requires\s*=\s*{_VALUE}", False),
        (_one_of(BARE_VERSION_FILES["python"]), r"^(\d.*)", False),
    ],
    "node": [
        (r"package\.json", r'"node":\s*"([^"]+)', False),
        (_one_of(BARE_VERSION_FILES["node"]), r"^(v?\d.*)", False),
    ],
    "go": [(r"go\.mod", r"^go (\S+)", True)],
    "rust": [
        (r"Cargo\.toml", rf"^rust-version\s*=\s*{_VALUE}", True),
        (r"rust-toolchain(?:\.toml)?", rf"^(?:channel\s*=\s*)?{_VALUE}", False),
    ],
    "ruby": [
        (_one_of(BARE_VERSION_FILES["ruby"]), r"^(?:ruby-)?(\d.*)", False),
        (r"Gemfile", r"""^ruby ["']([^"']+)""", False),
    ],
    "java": [
        (_one_of(BARE_VERSION_FILES["java"]), r"^(\d.*)", False),
        (r"pom\.xml", r"<(?:java\.version|maven\.compiler\.release)>([^<]+)", True),
        (r"build\.gradle(?:\.kts)?", r"(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)", True),
    ],
    "php": [(r"composer\.json", r'"php":\s*"([^"]+)', False)],
    DOTNET: [(r".*\.(?:cs|fs|vb)proj|Directory\.Build\.props", r"<TargetFrameworks?\b[^<>]*>([^<]+)", False)],
    DOTNET_SDK: [(r"global\.json", r'"version":\s*"([^"]+)', False)],
    "swift": [(r"Package\.swift", r"swift-tools-version:\s*(\S+)", True)],
    **{
        name: [(r"package\.json", rf'"(?:packageManager":\s*"{name}@|{name}":\s*")([^"]+)', False)]
        for name in ("npm", "pnpm", "yarn", "bun")
    },
}
TOOLS = frozenset(_TOOLS)
IMAGE = "image:"
"""This starts the name of a container image."""

_ANY_FILE = lazy(
    "|".join(
        [
            _VERSION_FILES,
            r"Dockerfile.*|(?:docker-)?compose.*\.ya?ml",
            *(f for rows in _TOOLS.values() for f, _, _ in rows),
        ]
    )
)


def may_declare(name: str) -> bool:
    """Tell whether a file of this name can declare any version."""
    return _ANY_FILE.fullmatch(name) is not None or is_manifest(name)


def declares(file_name: str, name: str) -> bool:
    """Tell whether a file of this name can declare a version of `name`."""
    if name in _TOOLS:
        return any(
            re.fullmatch(files, file_name) for files in (_VERSION_FILES, *(row[0] for row in _TOOLS[name]))
        )
    if name.startswith(IMAGE):
        return "Dockerfile" in file_name or "compose" in file_name
    return is_manifest(file_name)


def declared_in(path: str, text: str, name: str) -> list[Declared]:
    found = []
    for written, is_minimum in _written(basename(path), text, name):
        for choice in written.split("||"):
            if version := _VERSION.match(choice.strip()):
                operator = version[1] or ""
                caret_is_minimum = name in ("python", "php", "bun")
                is_range = operator.startswith(">") or (operator == "^" and caret_is_minimum)
                found.append(
                    Declared(number_of(version[2]), is_minimum or is_range, written.strip().partition("+")[0])
                )
    return found


def images_in(text: str) -> set[tuple[str, str]]:
    """Return the name and tag of each container image."""
    return set(_IMAGE.findall(text))


def number_of(text: str) -> Number:
    return tuple(map(int, text.split(".")))


def _written(file_name: str, text: str, name: str) -> Iterator[tuple[str, bool]]:
    if name.startswith(IMAGE):
        yield from ((tag, False) for image, tag in sorted(images_in(text)) if IMAGE + image == name)
    elif name not in _TOOLS:
        if name in text.lower() and (version := dependencies_in(file_name, text).get(name)):
            yield version, False
    elif re.fullmatch(_VERSION_FILES, file_name):
        pattern = rf"^{name}(?:js|lang)?(?:\s*=\s*|\s+){_VALUE}"
        yield from ((version, False) for version in re.findall(pattern, text, re.MULTILINE))
    else:
        for files, pattern, is_minimum in _TOOLS[name]:
            if re.fullmatch(files, file_name):
                found = re.findall(pattern, without_comments(file_name, text), re.MULTILINE)
                if name == DOTNET:
                    found = _FRAMEWORK.findall(";".join(found))
                yield from ((version, is_minimum) for version in found)
