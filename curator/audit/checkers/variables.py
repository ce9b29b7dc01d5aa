"""Environment variables that nothing reads any more."""

import re
from collections.abc import Iterator
from functools import partial

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, mention_of
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import lines_with
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in, error_if
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Suppression
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

_READS_A_KEY = {"a.py": 'key = os.environ["SHOP_KEY"]\n'}
SUBJECT = "an environment variable"
RULES = [
    Rule(
        "removed-variable",
        Severity.ERROR,
        "The code read an environment variable, and nothing names it any more.",
        reports=Example("Set `SHOP_KEY`.", _READS_A_KEY, {"a.py": "key = 1\n"}),
        spares="Set `AWS_REGION`.",
    ),
]
COMPOSED_FROM_A_PREFIX = Suppression(
    "composed-from-a-prefix",
    "A settings library may still put the variable together from a prefix and a field.",
    Example("Set `SHOP_KEY`.", _READS_A_KEY, {"a.py": 'env_prefix = "SHOP_"\nkey: str\n'}),
)

_NAME = lazy(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b(?![.*/]\w|\*)")
_SETTING = lazy(rf"\s*(?:-\s|\")?({_NAME.pattern})\"?\s*[=:]")
_READING = lazy(r"(?i)env\w*(?:::|\.|\b)[\w.:!]{0,20}[\[(]?\s*=?\s*[\"']?$|\$\{?$")
_TASK_FILE = lazy(
    r"(?i)(?:^|/)(?:makefile|justfile|taskfile\.ya?ml|package\.json|(?:pyproject|\.?mise)\.toml)$"
)
_SETTINGS_LANGUAGES = {"env", "dotenv", "ini", "properties"}


def claims(passage: Passage) -> Iterator[Claim[None]]:
    for mention in passage.mentions:
        if mention.form is not Form.LINK and "_" in mention.text:
            for name in _NAME.findall(mention.text):
                yield claim_in(passage, mention, name, name, name, None)
    if passage.language is not None:
        for command, mention in passage.commands:
            for name in filter(_NAME.fullmatch, command.variables):
                yield claim_in(passage, mention, name, name, name, None)
    if passage.language in _SETTINGS_LANGUAGES:
        for line in passage.snippet:
            if found := _SETTING.match(line.text):
                yield claim_in(passage, line, found[1], found[1], found[1], None)


def touched(change: CodeChange) -> set[str]:
    return change.code_words


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return facts.code.find(mention_of(claim.name))


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES or is_placeholder(name):
        return None
    read = CodeQuery(f"read {name}", name, lambda source: _reads(source, name))
    breaking = facts.code.breaking_change(name, location, then=read, now=mention_of(name))
    if breaking is None:
        return None
    if _may_be_composed(name, facts):
        return COMPOSED_FROM_A_PREFIX
    severity = error_if(claim.form is not Form.PROSE and len(facts.code.holders_before(read, breaking)) == 1)
    message = f"`{name}` is no longer read by `{breaking.path}`"
    held_at = partial(facts.code.held_at, read, breaking.path)
    return Problem("removed-variable", severity, message, breaking, held_at=held_at)


def _reads(source: CodeFile, name: str) -> bool:
    if _TASK_FILE.search(source.path):
        return any(before.endswith(("$", "${")) for before, _ in lines_with(source.code, name))
    if source.language is None and "env" not in source.path.rpartition("/")[2]:
        return False  # A workflow that sets it may do so for another program, which still reads it.
    if source.language is None:
        return source.mentions(name)
    around = lines_with(source.code, name)
    return any(
        _READING.search(before[-60:]) or (before[-1:] in "\"'" and not is_test(source.path))
        for before, _ in around
    )


def _may_be_composed(name: str, facts: RepoFacts) -> bool:
    prefix, _, field = name.partition("_")
    pattern = re.compile(rf"""(?i)prefix\w*\W{{1,6}}{prefix}_?["']""")
    sets_prefix = CodeQuery(
        f"prefix {prefix}", prefix, lambda source: pattern.search(source.text) is not None
    )
    with_underscore = sets_prefix._replace(key=f"prefix {prefix}_", word=f"{prefix}_")
    has_prefix = facts.code.find(sets_prefix) or facts.code.find(with_underscore)
    return bool(has_prefix and facts.code.find(mention_of(field.lower())))
