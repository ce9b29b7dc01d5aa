import pytest

from curator.ingest import intake
from curator.ingest.refresh import refresh
from curator.ingest.relate import fullest, relate, verdict_of_repository
from curator.model.entry import Entry
from curator.model.memory import Memory
from curator.review import verdicts
from curator.review.lists import ListKind, browse
from curator.review.undo import undo
from tests.benchmarks.relate import near_copies


def add(workspace, *texts):
    keys = [intake.add(workspace, Entry(key="", content=text)).key for text in texts]
    relate(workspace)
    return keys


def links(workspace, key):
    return {other: relation for _, other, _, relation, _ in workspace.store.memories.links([key])}


def test_near_copies_are_one_card_one_verdict_and_one_undo(workspace):
    copies = add(workspace, *near_copies()[:20]) + add(workspace, *near_copies()[-10:])
    (other,) = add(workspace, "Invoices are numbered by year.")
    heads, members = browse(workspace, ListKind.QUEUE).cards()
    assert (heads, members) == ([copies[0], other], {copies[0]: copies})
    verdicts.bury(workspace, members[copies[0]])
    assert browse(workspace, ListKind.QUEUE).keys == [other]
    undo(workspace)
    assert len(browse(workspace, ListKind.QUEUE).keys) == 31


def test_opposites_are_linked_both_ways_and_not_clustered(workspace):
    one, other = add(workspace, "Always use pnpm here.", "Use npm for all installs.")
    assert (links(workspace, one), links(workspace, other)) == (
        {other: "contradiction"},
        {one: "contradiction"},
    )
    assert browse(workspace, ListKind.QUEUE).cards() == ([one, other], {})


def test_a_contradiction_outlasts_the_burial_of_one_copy(workspace):
    first, second, opposite = add(workspace, "Use pnpm.", "Always use pnpm!", "Use npm.")
    verdicts.bury(workspace, [first])
    assert browse(workspace, ListKind.QUEUE, "is:opposed").keys == [second, opposite]


def test_a_rewording_meets_its_grave_entry_and_an_opposite_does_not(workspace):
    (buried,) = add(workspace, "Retry failed uploads with jitter.")
    verdicts.bury(workspace, [buried])
    same, reworded = add(
        workspace, "Always retry failed uploads with jitter", "Retry failed uploads with random jitter."
    )
    (opposite,) = add(workspace, "Never retry failed uploads with jitter.")
    assert links(workspace, buried) == {same: "duplicate", reworded: "duplicate"}
    assert buried not in links(workspace, opposite)


def test_a_stored_memory_meets_the_tracked_entries(shop, workspace):
    shop.commit({"AGENTS.md": "# Shop\n\n- Use pnpm.\n"})
    (key,) = add(workspace, "Use npm.")
    refresh(workspace)
    assert list(links(workspace, key).values()) == ["contradiction"]


def test_nothing_is_redone_when_nothing_is_new(workspace):
    add(workspace, "Use pnpm.", "Use npm.")
    written = workspace.store.db.connection.total_changes
    relate(workspace)
    assert workspace.store.db.connection.total_changes == written


def test_a_memory_that_changes_meanwhile_is_left_for_the_next_run(workspace):
    one, other = (intake.add(workspace, Entry(key="", content=text)) for text in ("Use pnpm.", "Use npm."))

    def rewrite(*_):
        with workspace.reopen() as second, second.batch("edit") as batch:
            batch.change(other, content="Always use pnpm.")

    relate(workspace, rewrite)
    assert links(workspace, one.key) == {}
    relate(workspace)
    assert links(workspace, one.key) == {other.key: "duplicate"}


def test_the_fullest_wording_says_most():
    texts = [
        "Please, do not ever run the build at all.",
        "Don't run the build; it is slow.",
        "Don't run the build.",
    ]
    assert fullest([Memory(id=text, content=text) for text in texts]).content == texts[1]


@pytest.mark.parametrize(
    ("files", "right", "wrong", "why"),
    [
        ({"pnpm-lock.yaml": ""}, "Use pnpm, not npm.", "Use npm.", "the repository has pnpm-lock.yaml"),
        (
            {"package.json": '{"devDependencies": {"vitest": "3"}}'},
            "Use Vitest.",
            "Use Jest.",
            "package.json names vitest",
        ),
        ({".nvmrc": "v22.3.0\n"}, "Use Node 22.", "Use Node 18.", ".nvmrc has node 22"),
        (
            {"compose.yml": "image: postgres:16"},
            "We run Postgres 16.",
            "We run Postgres 15.",
            "compose.yml has postgres 16",
        ),
        ({"app/UI/a.ts": ""}, "Views live in app/UI/.", "Views live in src/views/.", "app/UI exists"),
        ({}, "The default branch is main.", "The default branch is master.", "the default branch is main"),
    ],
)
def test_the_repository_takes_sides(shop, workspace, files, right, wrong, why):
    shop.commit(files)
    right, wrong = Memory(id="a", content=right), Memory(id="b", content=wrong)
    assert verdict_of_repository(workspace.repo, right, wrong) == (right, why)
    assert verdict_of_repository(workspace.repo, wrong, right) == (right, why)


@pytest.mark.parametrize("files", [{}, {"pnpm-lock.yaml": "", "package-lock.json": ""}])
def test_the_repository_is_silent_where_it_cannot_tell(shop, workspace, files):
    shop.commit(files)
    one, other = Memory(id="a", content="Use pnpm."), Memory(id="b", content="Use npm.")
    assert verdict_of_repository(workspace.repo, one, other) is None
