"""The files in which task runners keep their tasks."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from curator.ecosystems.manifests import parse_json, parse_toml, table
from curator.text.globs import expand_braces
from curator.text.patterns import lazy

Tasks = Mapping[str, object]
"""Each task's name, with what it runs where that is known."""

_MAKE_RULE = lazy(r"^([^\s:=#][^:=#\n]*)::?(?![=:])(.*(?:\n\t.*)*)", re.MULTILINE)
_JUST_RECIPE = lazy(r"^@?([A-Za-z_][\w-]*)(?: [^:\n]*)?:(?!=)(.*(?:\n[ \t].*)*)", re.MULTILINE)
_JUST_OTHER = lazy(r"^(?:alias|mod\??) ([\w-]+)", re.MULTILINE)
_NOX_SESSION = lazy(r"^@(?:nox\w*\.)?session\b.*\n(?:[@\s)].*\n){0,30}?def (\w+)", re.MULTILINE)
_RAKE_TASK = lazy(r"""^([ \t]*)(task|namespace)[ (]+[:"']?([\w:-]*\w)""", re.MULTILINE)
_PYPROJECT_TABLES = (
    ("project", "scripts"),
    ("tool", "poetry", "scripts"),
    ("tool", "poe", "tasks"),
    ("tool", "pdm", "scripts"),
    ("tool", "rye", "scripts"),
    ("tool", "taskipy", "tasks"),
    ("tool", "pixi", "tasks"),
)


class Runner(NamedTuple):
    noun: str
    files: re.Pattern[str]
    """This matches the names of its files."""
    read: Callable[[str], Tasks]
    is_listed_whole: bool = True
    """This is false where tasks also come from places that we do not read. Then only history proves one gone."""


def _scripts(text: str) -> Tasks:
    return {**table(parse_json(text), "scripts"), **table(parse_json(text), "tasks")}


def _make(text: str) -> Tasks:
    return {name: body for names, body in _MAKE_RULE.findall(text) for name in names.split()}


def _just(text: str) -> Tasks:
    return dict.fromkeys(_JUST_OTHER.findall(text)) | dict(_JUST_RECIPE.findall(text))


def _taskfile(text: str) -> Tasks:
    import yaml  # Imported late: few projects have a Taskfile.

    try:
        tasks = table(yaml.load(text, yaml.BaseLoader), "tasks")
    except (yaml.YAMLError, RecursionError):
        return {}
    return dict.fromkeys([*tasks, *_aliases(tasks, "aliases")])


def _mise(text: str) -> Tasks:
    document = parse_toml(text)
    tasks = table(document, "tasks") or {
        name: task for name, task in document.items() if table(task).keys() & {"run", "depends"}
    }
    return {**dict.fromkeys(_aliases(tasks, "alias")), **tasks}


def _aliases(tasks: Tasks, key: str) -> list[str]:
    values = (table(task).get(key, []) for task in tasks.values())
    return [
        alias
        for value in values
        for alias in (value if isinstance(value, list) else [value])
        if isinstance(alias, str)
    ]


def _tox(text: str) -> Tasks:
    sections = re.findall(r"^\[(?:testenv:|(?:tool\.tox\.)?env\.)([^\]\n]+)\]", text, re.MULTILINE)
    lists = re.findall(r"^env_?list ?=(.*(?:\n[ \t].*)*)", text, re.MULTILINE)
    names = re.findall(r"(?:[\w.-]|\{[^{}]*\})+", " ".join(sections + lists))
    return dict.fromkeys(choice for name in names for choice in expand_braces(name))


def _nox(text: str) -> Tasks:
    return dict.fromkeys(_NOX_SESSION.findall(text) + re.findall(r"""\bname=["']([\w-]+)""", text))


def _pyproject(text: str) -> Tasks:
    document = parse_toml(text)
    tables = [table(document, *keys) for keys in _PYPROJECT_TABLES]
    tables += [table(env, "scripts") for env in table(document, "tool", "hatch", "envs").values()]
    return {name: task for tasks in tables for name, task in tasks.items()}


def _rake(text: str) -> Tasks:
    names = []
    namespaces: dict[int, str] = {}
    for indentation, keyword, name in _RAKE_TASK.findall(text):
        namespaces = {depth: above for depth, above in namespaces.items() if depth < len(indentation)}
        if keyword == "namespace":
            namespaces[len(indentation)] = name
        else:
            names.append(":".join([*namespaces.values(), name]))
    return dict.fromkeys(names)


RUNNERS = {
    "package": Runner("script", lazy(r"package\.json"), _scripts),
    "deno": Runner("task", lazy(r"deno\.jsonc?|package\.json"), _scripts, is_listed_whole=False),
    "composer": Runner("script", lazy(r"composer\.json"), _scripts, is_listed_whole=False),
    "make": Runner("make target", lazy(r"(?:GNU)?[Mm]akefile(?:\.\w+)?|.*\.(?:mk|make)"), _make),
    "just": Runner("just recipe", lazy(r"(?i).*\.just|\.?justfile"), _just),
    "task": Runner("task", lazy(r"(?i)taskfile.*\.ya?ml"), _taskfile, is_listed_whole=False),
    "mise": Runner("mise task", lazy(r"\.?mise.*\.toml|tasks\.toml"), _mise, is_listed_whole=False),
    "tox": Runner("tox environment", lazy(r"tox\.(?:ini|toml)|pyproject\.toml"), _tox, is_listed_whole=False),
    "nox": Runner("nox session", lazy(r"noxfile\.py"), _nox),
    "pyproject": Runner("script", lazy(r"pyproject\.toml"), _pyproject, is_listed_whole=False),
    "rake": Runner("rake task", lazy(r"Rakefile|.*\.rake"), _rake, is_listed_whole=False),
}
