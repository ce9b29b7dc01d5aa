"""What the repository's own manifests declare, now and in the past."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from curator.audit.facts.change import CodeChange
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree, basename, folder_of
from curator.audit.facts.words import text_of
from curator.ecosystems.folders import OTHER_PROJECTS
from curator.ecosystems.manifests import dependencies_in, is_manifest, programs_in, provided_in

Found = TypeVar("Found")


def own_files(tree: Tree, is_wanted: Callable[[str], object]) -> list[str]:
    """The files whose name is wanted, but for fixtures and vendored code."""
    paths = (path for name in filter(is_wanted, tree.by_name) for path in tree.named(name))
    return [path for path in paths if path in tree.files and not OTHER_PROJECTS.search(path)]


def manifests(facts: RepoFacts) -> list[str]:
    return own_files(facts.files, is_manifest)


def manifests_ever(facts: RepoFacts) -> frozenset[str]:
    return frozenset([*facts.cached(manifests), *own_files(facts.history.gone, is_manifest)])


def declared_dependencies(facts: RepoFacts) -> set[str]:
    return {name for path in facts.cached(manifests) for name in dependencies_in(path, facts.text(path))}


def dropped_names(facts: RepoFacts) -> set[str]:
    """At least the packages whose line in a manifest was ever changed or removed."""
    return facts.history.dropped_names("manifests", facts.cached(manifests_ever))


def withdrawn_names(change: CodeChange) -> Iterator[str]:
    """The packages and programs that a change takes out of a manifest's own."""
    return (name for before, after in _edited(change, provided_in) for name in before - after)


def edited_dependencies(change: CodeChange) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
    """The dependencies of each manifest that a change edits, before and after."""
    return _edited(change, dependencies_in)


def _edited(change: CodeChange, read: Callable[[str, str], Found]) -> Iterator[tuple[Found, Found]]:
    for one in change.files:
        if one.old and is_manifest(basename(one.path)):
            before, after = (read(one.path, text_of(data)) for data in change.contents(one))
            yield before, after


def own_programs(facts: RepoFacts) -> set[str]:
    """Return the commands that the project builds or installs."""
    names = {basename(folder) for folder in facts.files.folders if basename(folder_of(folder)) == "cmd"}
    for path in facts.cached(manifests):
        names |= programs_in(path, facts.text(path))
    return names
