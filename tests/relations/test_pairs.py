from pathlib import Path

import pytest

from curator.model.memory import GLOBAL_PROJECT, Memory, entry_id
from curator.relations import relation_findings
from curator.relations.note import Note
from curator.relations.pairs import find_pairs
from curator.text.markdown import parse_markdown
from tests.benchmarks.relate import form_texts, near_copies

LINES = (Path(__file__).parent / "pairs.txt").read_text(encoding="utf-8").splitlines()
LABELLED = [line.split(" | ") for line in LINES if " | " in line]
PROJECT = 3


def notes(texts, first_key=1, **fields):
    return [Note(key, text, **{"project_id": PROJECT, **fields}) for key, text in enumerate(texts, first_key)]


def relation(one, other):
    return next((str(pair.relation) for pair in find_pairs(notes([one, other]))), "compatible")


@pytest.fixture(scope="module")
def verdicts():
    return [(label, relation(one, other)) for label, one, other in LABELLED]


@pytest.mark.parametrize(("kind", "recall"), [("duplicate", 0.8), ("contradiction", 0.85)])
def test_precision_and_recall_on_the_labelled_pairs(verdicts, kind, recall):
    hits = verdicts.count((kind, kind))
    assert hits >= 0.95 * sum(said == kind for _, said in verdicts)
    assert hits >= recall * sum(label == kind for label, _ in verdicts)


def test_opposites_are_never_duplicates(verdicts):
    assert ("contradiction", "duplicate") not in verdicts


def test_the_order_of_two_memories_does_not_matter(verdicts):
    assert [(label, relation(other, one)) for label, one, other in LABELLED] == verdicts


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("No casts except `as const`", "No casts, even `as const`", "contradiction"),
        ("Don't run the build; I do it.", "Don't run the build.", "duplicate"),
        ("Copy the dump from staging.", "Copy the dump to staging.", "compatible"),
        ("Avoid `any` in signatures.", "Avoid `this` in signatures.", "compatible"),
        ("Run `build-all` nightly.", "Run `build` nightly.", "compatible"),
        ("The upload timeout is 60 seconds.", "The upload timeout is 1 minute.", "duplicate"),
        ("Pin the base image, because tags move.", "Pin the base image.", "duplicate"),
        ("Enable the cache.", "Disable the cache.", "contradiction"),
        ("Prefer dependency injection.", "Prefer dependancy injection.", "duplicate"),
        ("2025-03-01: Likes dark mode", "Likes dark mode (session 12).", "duplicate"),
        ("???", "!!!", "compatible"),
        (
            "We use yarn, never bun.",
            "Use bun for installs in the kiosk; never run yarn install.",
            "contradiction",
        ),
        ("No decorators.", "Use decorators to register routes.", "contradiction"),
        ("No decorators.", "Replace decorators with plain calls.", "compatible"),
        ("Don't run awk.", "Count the rows with `awk -f count.awk`.", "contradiction"),
        ("Ask before merging.", "Merge automatically when checks pass.", "contradiction"),
        ("Show the toolbar.", "Hide the toolbar.", "contradiction"),
        ("Sign builds with Cosign.", "Sign builds with Minisign.", "contradiction"),
        ("Prefer tuples over lists.", "Prefer lists over generators.", "compatible"),
        ("Prefer tuples to lists.", "Use tuples, not lists.", "duplicate"),
        ("Trials are tracked in Aim.", "Trials are tracked in Guild Studio.", "contradiction"),
        ("Models are stored in Artifactory.", "Models are stored in ONNX format.", "compatible"),
        ("Binaries are built on Linux.", "Binaries are built on Windows.", "compatible"),
        ("Don't add comments.", "Write comments for every function.", "contradiction"),
        ("Never use inline styles.", "Use inline styles for tweaks.", "contradiction"),
        ("Don't start the server.", "Start the server with `just serve`.", "contradiction"),
        ("Soft-delete users.", "Hard-delete sessions.", "compatible"),
        ("Keep components small.", "Split up big components.", "compatible"),
        ("The service uses Postgres.", "The service uses Redis.", "compatible"),
        ("Strict mode is on.", "Strict mode is enabled.", "duplicate"),
        ("`tally daily` - Show the daily report", "`tally weekly` - Show the weekly report", "compatible"),
        ("`PORT` - The default is 8080", "`PORT` - The default is 3000", "contradiction"),
        ("Pushed build 201 of the client.", "Pushed build 464 of the client.", "compatible"),
        ("Connect timeout is 3 seconds.", "Send timeout is 9 seconds.", "compatible"),
    ],
)
def test_what_differs_decides(one, other, expected):
    assert relation(one, other) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use the query cache.", "Use the query cache. That was a mistake."),
        ("Orders depend on invoices.", "Invoices should always depend on orders."),
        ("The shell imports the plugin.", "The shell is imported by the plugin."),
        ("Warnings go to chat and errors to email.", "Errors go to chat and warnings go to email."),
        ("We decided on sharding.", "We decided against sharding."),
        ("Pin scipy below 1.12.", "Pin scipy to 1.12."),
        ("The bias is -3.", "The bias is 3."),
        ("金额向上取整", "金额向下取整"),
        (
            "Trace the capture, refund, dispute, payout, invoice, coupon, credit, tax and ledger queues.",
            "Stop tracing the capture, refund, dispute, payout, invoice, coupon, credit, tax and ledger queues.",
        ),
    ],
)
def test_the_same_words_with_another_sense_are_no_duplicate(one, other):
    assert "duplicate" not in (relation(one, other), relation(other, one))


@pytest.mark.parametrize(
    ("rule", "item"),
    [
        ("No unused flags.", "Are there unused flags?"),
        ("Close the cursor.", "Not closing the cursor."),
        ("Never use global state.", "Global State"),
    ],
)
def test_a_question_a_pitfall_and_a_topic_in_a_file_oppose_nothing(rule, item):
    assert find_pairs(notes([rule, item], tracked=True, file="AGENTS.md")) == []


def test_copies_form_one_star_and_their_opposite_stays_out():
    copies = near_copies()
    pairs = find_pairs(notes([*copies, "The user dislikes dark mode.", "The user likes dark chocolate."]))
    joined = [pair for pair in pairs if pair.joins]
    assert {pair.known.key for pair in joined} == {1}
    assert {pair.new.key for pair in joined} == set(range(2, len(copies) + 1))
    opposed = [pair for pair in pairs if pair.difference]
    assert {pair.new.key for pair in opposed} == {len(copies) + 1}
    assert 1 < len(opposed) < 20


def test_a_form_filled_in_many_times_is_no_disagreement():
    assert find_pairs(notes(f"The importer handled {number} rows." for number in range(50))) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always use pnpm here.", "Use npm for all installs."),
        ("We use yarn, never bun.", "Use bun for installs in the kiosk tablet; never run yarn install."),
        ("Pull requests need two approvals.", "PRs need 1 approval."),
        ("Never deploy on Fridays.", "No Friday deploys."),
        ("提交信息要用中文", "提交信息不要用中文"),
    ],
)
def test_a_late_arrival_finds_its_partner_in_a_crowd(old, new):
    (pair,) = find_pairs(notes([new], 5000), notes([old, *form_texts(1500)]))
    assert pair.known.content == old


def test_projects_are_kept_apart_and_all_meet_the_global_ones():
    own = notes(["Use pnpm."]) + notes(["Use yarn."], 2, project_id=PROJECT + 1)
    personal = notes(["Use npm."], 3, project_id=GLOBAL_PROJECT)
    assert find_pairs(own) == []
    for new, settled in (own, personal), (personal, own), (own + personal, []):
        assert {frozenset((pair.new.key, pair.known.key)) for pair in find_pairs(new, settled)} == {
            frozenset((1, 3)),
            frozenset((2, 3)),
        }


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"scope": "frontend"}, {"scope": "backend"}),
        ({"paths": ("apps/web/**",)}, {"paths": ("apps/api/**",)}),
        ({"title": "Frontend tooling"}, {"title": "Backend tooling"}),
    ],
)
def test_stored_memories_of_different_places_may_differ(one, other):
    assert find_pairs(notes(["Use pnpm."], **one) + notes(["Use npm."], 2, **other)) == []


def findings(files):
    return relation_findings(
        Memory(
            id=entry_id(path, block.text), content=block.text, title=block.title, file=path, line=block.line
        )
        for path, text in files.items()
        for block in parse_markdown(text).entries
    )


def test_a_contradiction_names_both_entries():
    (finding,) = findings({"AGENTS.md": "## Setup\n- Use pnpm.\n## Workflow\n- Use npm.\n"})
    assert (finding.rule, finding.line, finding.other) == (
        "contradiction",
        4,
        entry_id("AGENTS.md", "Use pnpm."),
    )
    assert finding.message == 'Contradicts line 2, "Use pnpm.": they name rival tools'


@pytest.mark.parametrize(
    "files",
    [
        {"web/AGENTS.md": "- Use pnpm.", "api/AGENTS.md": "- Use npm."},
        {"AGENTS.md": "## Website\n- Use pnpm.\n## Extension\n- Use npm.\n"},
        {
            "AGENTS.md": "- The server listens on port 80.",
            "api/AGENTS.md": "- The server listens on port 81.",
        },
        {"AGENTS.md": "- Use pnpm.", ".claude/skills/publish/SKILL.md": "- Use npm."},
        {"AGENTS.md": "- Run the linter first.", "CLAUDE.md": "- Run the linter first."},
        {"AGENTS.md": '- "Shall I retry the job?"\n- "Want me to retry the job?"'},
        {"AGENTS.md": "- **Removing old flags**\n- Avoid removing old flags."},
        {
            ".claude/rules/a.md": "Applies to all Ruby files.",
            ".claude/rules/b.md": "Applies to all Ruby files.",
        },
    ],
)
def test_other_places_and_other_clients_give_no_finding(files):
    assert findings(files) == []


def test_two_clients_files_may_not_disagree():
    assert [one.rule for one in findings({"AGENTS.md": "- Use pnpm.", "CLAUDE.md": "- Use npm."})] == [
        "contradiction"
    ]


def test_a_copied_file_is_one_finding():
    text = "- Wrap errors.\n- Sort imports.\n- Name things well.\n- Close every file.\n- Pin versions of images.\n"
    (finding,) = findings({".cursor/rules/a.mdc": text, ".cursor/rules/b.mdc": text})
    assert finding.message.endswith("and 4 more entries of that file")


def test_a_clients_settings_folder_governs_the_folder_around_it():
    rules = {
        "AGENTS.md": "- The server listens on port 80.",
        ".claude/CLAUDE.md": "- The server listens on port 81.",
    }
    assert [finding.rule for finding in findings(rules)] == ["contradiction"]


def test_a_file_that_repeats_much_of_itself_is_one_finding():
    text = "- Wrap errors.\n- Sort imports.\n- Name things well.\n- Close every file.\n- Pin versions of images.\n"
    (finding,) = findings({"AGENTS.md": text * 2})
    assert finding.message.endswith("and 4 more entries of that file")
