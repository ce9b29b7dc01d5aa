"""The one list of folders that do not hold a project's own product, by what they hold instead."""

import re

from curator.text.patterns import lazy

PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages", ".venv", "__pycache__", ".yarn"})
"""The folders that package managers and interpreters fill."""

# Each of these is a pattern for the whole name of a folder.
INSTALLED = "|".join(map(re.escape, sorted(PACKAGE_FOLDERS)))
VENDORED = r"vendor|third[-_]party"
BUILT = r"dist|dist-\w+"
TESTS = r"tests?|__tests__|spec|e2e|test[-_]\w+"
FIXTURES = r"[\w-]*fixtures?_*|test[-_]?data"
RECORDINGS = r"\.memcurate|\.changeset|__snapshots__|cassettes"
EXAMPLES = r"examples?|samples?"
TEMPLATES = r"templates?"
RESOURCES = r"resources"
ARCHIVES = r"_?archived?"


def in_folder(*kinds: str) -> str:
    """Return a pattern that is found in every path below a folder of one of these kinds."""
    return f"(?:^|/)(?:{'|'.join(kinds)})/"


SELDOM_MEANT = lazy(in_folder(INSTALLED, VENDORED, FIXTURES, EXAMPLES, ARCHIVES))
"""A file here is seldom the one that a text means by its name."""
OTHER_PROJECTS = lazy(in_folder(INSTALLED, VENDORED, FIXTURES, TEMPLATES, RESOURCES))
"""A manifest here describes some other project."""
SELF_CONTAINED = lazy(
    rf"(?:.*/)?(?:(?:{FIXTURES}|{TEMPLATES})/[^/]+|[\w-]+[-_]template|\{{\{{[^/]+)/|(?:docs?/)?(?:{ARCHIVES})/"
)
"""This matches the top of a fixture, a template or an archive, whose instructions speak only of itself."""
