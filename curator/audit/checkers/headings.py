"""Links to a heading that a Markdown page no longer has."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from curator.audit.facts.change import CodeChange
from curator.audit.facts.history import Fact
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import folder_of
from curator.audit.facts.words import text_of
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.language.passage import Form, Passage
from curator.language.paths import linked_path
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

SUBJECT = "a link to a heading"
RULES = [
    Rule(
        "missing-heading",
        Severity.WARNING,
        "A link leads to a heading that its page does not have.",
        reports=Example(
            "Follow `docs/setup.md#database`.",
            {"docs/setup.md": "# Database"},
            {"docs/setup.md": "# Postgres"},
        ),
        spares="Follow `docs/setup.md#postgres`.",
    ),
]

_PAGES = (".md", ".mdx", ".mdc", ".markdown")
_LINK = lazy(r"(?:mdc:)?(?P<page>[^#:]*)#(?!L\d)(?P<anchor>[^\s#:/]+)")
# A line that only looks like a heading does no harm here, so no parser is needed.
_ANCHORS = lazy(
    r"""^[ \t>]*\#{1,6}[ \t]+(.+) | ^(\S.*)\n[ ]{0,3}(?:=+|-+)[ \t\r]*$ | <h[1-6]\b[^<>]*>(.{1,300}?)</h
    | \b(?:id|name)=["']?([^\s"'<>]+)""",
    re.VERBOSE | re.MULTILINE,
)
_OWN_ID = lazy(r"\{:?\s?(?:/\*\s?)?#([\w-]+)[^{}]*\}")
_UNSEEN = lazy(r"\]\([^()]*\)|</?[a-z][^<>]*>")
_NUMBER_OF_A_REPEAT = lazy(r"[-_]\d{1,2}$")


def claims(passage: Passage) -> Iterator[Claim[str]]:
    """A claim's name is the page, which is empty for the text's own, and its detail is the anchor."""
    for mention in passage.mentions:
        found = _LINK.fullmatch(mention.text) if "#" in mention.text else None
        if found is None:
            continue
        page, anchor = linked_path(found["page"]) or "", unquote(found["anchor"])
        is_on_own_page = mention.form is Form.LINK and not found["page"]
        if is_on_own_page or page.endswith(_PAGES):
            yield claim_in(passage, mention, mention.text, page, _key_of(anchor), anchor)


def touched(change: CodeChange) -> set[str]:
    keys: set[str] = set()
    for one in change.files:
        if one.old and one.new and one.path.endswith(_PAGES):
            before, after = map(_anchors_in, change.contents(one))
            keys.update(map(_key_of, before - after))
    return keys


def confirms(claim: Claim[str], location: ClaimLocation, facts: RepoFacts) -> str | None:
    page = _page_meant(claim, location, facts)
    return page if page and _has_anchor(facts.snapshot.read(page) or b"", claim.about) else None


def judge(claim: Claim[str], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    page, anchor = _page_meant(claim, location, facts), claim.about
    if page is None or claim.stance is Stance.DENIES or confirms(claim, location, facts):
        return None
    fact = Fact(f"anchor {anchor}", "", lambda _, data: _has_anchor(data, anchor))
    breaking = facts.history.last_break([page], fact)
    if breaking:
        return Problem("missing-heading", Severity.WARNING, f"`{page}` no longer has `#{anchor}`", breaking)
    # An entry that links to no heading of its own page hides nothing: the agent has read the whole page.
    if claim.name and claim.stance is Stance.STATES and not is_placeholder(anchor):
        return Problem("missing-heading", Severity.WARNING, f"`{page}` has no heading for `#{anchor}`")
    return None


def _page_meant(claim: Claim[str], location: ClaimLocation, facts: RepoFacts) -> str | None:
    if not claim.name:
        return location.file
    folders = ("",) if claim.ref.startswith("/") else (folder_of(location.file or ""), location.folder, "")
    pages = (facts.snapshot.real_path(posixpath.normpath(posixpath.join(one, claim.name))) for one in folders)
    return next(filter(None, pages), None)


def _has_anchor(data: bytes, anchor: str) -> bool:
    """Sites differ in what they make of punctuation, so only letters and digits are compared."""
    known = set(map(_letters_of, _anchors_in(data)))
    return _letters_of(anchor) in known or _letters_of(_NUMBER_OF_A_REPEAT.sub("", anchor)) in known


@lru_cache(maxsize=32)
def _anchors_in(data: bytes) -> frozenset[str]:
    text = text_of(data)
    headings = (_UNSEEN.sub("", _OWN_ID.sub("", "".join(found))) for found in _ANCHORS.findall(text))
    return frozenset([*headings, *_OWN_ID.findall(text)])


def _key_of(heading: str) -> str:
    """Return the words of the anchor that GitHub gives a heading, without the number that a repeat gets."""
    anchor = "-".join(re.sub(r"[^\w\s-]", "", heading.lower()).replace("-", " ").split())
    return _NUMBER_OF_A_REPEAT.sub("", anchor)


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
