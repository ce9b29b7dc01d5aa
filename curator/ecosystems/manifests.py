"""Package manifests: the dependencies and programs that they declare."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from posixpath import basename
from typing import Any

from curator.text.patterns import lazy

_REQUIREMENT = lazy(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=~!^][^;#]*)?")
_GO_REQUIREMENT = lazy(r"^(?:require)?[ \t]+([\w.~/-]+) v(\S++)(?! // indirect)", re.MULTILINE)
_GEM = lazy(r"""^[ \t]*gem ["']([\w.-]+)["'](?:, ["']([^"']+))?""", re.MULTILINE)
_GEMSPEC = lazy(r"""^[ \t]*\w+\.add_\w*dependency[ (]+["']([\w.-]+)["'](?:, ["']([^"']+))?""", re.MULTILINE)
_HEX = lazy(r"""^[ \t\[]*\{:(\w+), (?:"([^"]+)|git|path:)""", re.MULTILINE)
_NUGET = lazy(r"""<Package(?:Reference|Version) Include="([\w.-]+)"(?: Version="([^"]+))?""")
_CRATE_NAME = lazy(r'^name = "([\w-]+)"', re.MULTILINE)
_JSON_STRING = r'("(?:[^"\\\n]++|\\.)*+")'
_JSON_COMMENT = lazy(rf"{_JSON_STRING}|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = lazy(rf"{_JSON_STRING}|,(?=\s*+[}}\]])")
_XML_COMMENT = lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_JSON_FILES = (".json", ".jsonc")
_XML_FILES = (".xml", ".csproj", ".fsproj", ".vbproj", ".props")
_NODE_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


@lru_cache(maxsize=64)
def parse_json(text: str) -> Mapping[str, Any]:
    """Return the file's object. It is empty for a broken file, as are those of `parse_toml` and `table`.

    Deno and Bun allow comments and trailing commas in their manifests.
    """
    with suppress(ValueError, RecursionError):
        return table(json.loads(text))
    with suppress(ValueError, RecursionError):
        return table(json.loads(_TRAILING_COMMA.sub(r"\1", _JSON_COMMENT.sub(r"\1", text))))
    return {}


def without_comments(path: str, text: str) -> str:
    """Return the text of a JSON or XML manifest without its comments, and any other text as it is."""
    if path.endswith(_JSON_FILES):
        return _JSON_COMMENT.sub(r"\1", text)
    return _XML_COMMENT.sub("", text) if path.endswith(_XML_FILES) else text


@lru_cache(maxsize=64)
def parse_toml(text: str) -> Mapping[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def is_malformed(path: str, text: str) -> bool:
    """Tell whether a file in which nothing was found is broken. A Taskfile with no tasks counts as broken."""
    if path.endswith(_JSON_FILES):
        return not parse_json(text)
    if path.endswith(".toml"):
        return not parse_toml(text)
    return path.endswith((".yml", ".yaml"))


def table(value: object, *keys: str) -> Mapping[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, Mapping) else {}


def is_manifest(name: str) -> bool:
    return _kind(name) in _DEPENDENCY_READERS or (name.startswith("requirements") and name.endswith(".txt"))


def normal_package(name: str) -> str:
    return name.lower().replace("_", "-")


def dependencies_in(path: str, text: str) -> dict[str, str]:
    """Return each dependency's name, as `normal_package` spells it, with its version or range."""
    reader = _DEPENDENCY_READERS.get(_kind(basename(path)), _requirements)
    return {
        normal_package(name): version if isinstance(version, str) else "" for name, version in reader(text)
    }


def provided_in(path: str, text: str) -> set[str]:
    """Return the names of the manifest's own package and programs, but for those that are ordinary words."""
    names: list[object] = []
    if path.endswith(".json"):
        names = [parse_json(text).get("name"), *table(parse_json(text), "bin")]
    elif path.endswith("pyproject.toml"):
        project = table(parse_toml(text), "project")
        names = [project.get("name"), *table(project, "scripts")]
    elif path.endswith("Cargo.toml"):
        names = _CRATE_NAME.findall(text)
    return {normal_package(name) for name in names if isinstance(name, str) and not name.isalnum()}


def programs_in(path: str, text: str) -> set[str]:
    """Return the commands that a manifest builds or installs."""
    if path.endswith("package.json") and '"bin"' in text:
        programs = parse_json(text).get("bin")
        if isinstance(programs, dict):
            return set(programs)
        return {basename(str(parse_json(text).get("name")))}
    if path.endswith("pyproject.toml") and "scripts" in text:
        document = parse_toml(text)
        return {*table(document, "project", "scripts"), *table(document, "tool", "poetry", "scripts")}
    if path.endswith("Cargo.toml"):
        return set(_CRATE_NAME.findall(text))
    if path.endswith("go.mod"):
        return set(re.findall(r"^module \S{0,200}?([\w-]{1,100})(?:/v\d+)?$", text, re.MULTILINE))
    return set()


def _kind(name: str) -> str:
    """Some manifests are named after their package."""
    return name[name.rindex(".") :] if name.endswith((".gemspec", ".csproj")) else name


def _node(text: str) -> Iterator[tuple[str, object]]:
    for section in _NODE_SECTIONS:
        yield from table(parse_json(text), section).items()


def _composer(text: str) -> Iterator[tuple[str, object]]:
    for section in "require", "require-dev":
        yield from table(parse_json(text), section).items()


def _toml(text: str) -> Iterator[tuple[str, object]]:
    """Cargo's, Poetry's and the standard Python tables, wherever they stand."""
    waiting: list[tuple[str, object]] = [("", parse_toml(text))]
    while waiting:
        key, value = waiting.pop()
        is_pipfile_table = key.endswith("packages") and isinstance(value, dict)
        lists_packages = is_pipfile_table or key.endswith(("dependencies", "dependency-groups", "requires"))
        if lists_packages and isinstance(value, list):
            yield from _requirements("\n".join(item for item in value if isinstance(item, str)))
        elif isinstance(value, dict):
            for name, inner in value.items():
                if lists_packages and not isinstance(inner, list):
                    yield name, inner.get("version") if isinstance(inner, dict) else inner
                else:
                    waiting.append((key if lists_packages else name, inner))


def _requirements(text: str) -> Iterator[tuple[str, object]]:
    return ((found[1], found[2]) for line in text.splitlines() if (found := _REQUIREMENT.match(line)))


def _go(text: str) -> Iterator[tuple[str, object]]:
    for module, version in _GO_REQUIREMENT.findall(text):
        unversioned = re.sub(r"[/.]v\d+$", "", module)
        yield from ((name, version) for name in (module, unversioned, basename(unversioned)))


def _nuget(text: str) -> Iterable[tuple[str, object]]:
    return _NUGET.findall(_XML_COMMENT.sub("", text))


# The lambdas keep a pattern from being compiled at start-up.
_DEPENDENCY_READERS: Mapping[str, Callable[[str], Iterable[tuple[str, object]]]] = {
    "package.json": _node,
    "composer.json": _composer,
    "pyproject.toml": _toml,
    "Pipfile": _toml,
    "Cargo.toml": _toml,
    "go.mod": _go,
    "Gemfile": lambda text: _GEM.findall(text),
    ".gemspec": lambda text: _GEMSPEC.findall(text),
    "mix.exs": lambda text: _HEX.findall(text),
    ".csproj": _nuget,
    "Directory.Packages.props": _nuget,
}
_WITHOUT_A_READER = ("pom.xml", "build.gradle", "build.gradle.kts", "pubspec.yaml")
MANIFEST_NAMES = (
    *(name for name in _DEPENDENCY_READERS if not name.startswith(".")),
    *("requirements.txt", "requirements-dev.txt", *_WITHOUT_A_READER),
)
"""The manifests with a fixed name, including those whose dependencies we cannot list."""
