import codecs

import pytest

from curator.clients import CLAUDE_CODE, claude_slug
from curator.config import Settings, cache_folder
from curator.findings.full import MemoryChecker, audit_everything, instruction_files
from curator.model.memory import GLOBAL_PROJECT, UNASSIGNED_PROJECT, Memory, entry_id
from curator.repo.hunks import breaking_hunk
from curator.repo.repository import Repository
from tests.audit.support import PROJECT, after_change, brief, full, stored
from tests.support import Checkout, write_files

TEXT = "The worker is `src/index.js`."
GONE = ["error deleted-path src/index.js"]
CODE = "function startWorker() {\n  return 1\n}\n"
TOKEN = "ghp_" + "x7Kq2LmZ9" * 4


@pytest.fixture
def broken(shop):
    shop.commit({"AGENTS.md": TEXT, "src/index.js": CODE, "src/other.js": "1"})
    shop.commit({"src/index.js": None}, "Drop the worker")
    return shop


def clone(source, name, *options):
    source.git("config", "uploadpack.allowFilter", "true")
    source.git("clone", "--quiet", *options, source.root.as_uri(), source.root.parent / name)
    return Checkout(source.root.parent / name)


@pytest.mark.parametrize(
    "file",
    [".cursor/rules/a.mdc", ".github/copilot-instructions.md", ".serena/memories/a.md", "é 文/GEMINI.md"],
)
def test_every_kind_of_instruction_file_is_read(shop, file):
    (finding,) = after_change(shop, TEXT, {"src/index.js": CODE}, {"src/index.js": None}, file)
    assert (finding.file, finding.line, finding.memory) == (file, 1, entry_id(file, TEXT))


def test_a_linked_copy_counts_once_and_no_link_leads_out(broken, home):
    (home / "outside.md").write_text("See [it](gone/away.md).")
    (broken.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (broken.root / "GEMINI.md").symlink_to(home / "outside.md")
    broken.commit({"docs/AGENTS.md": b"\0\1\2\0\0"})
    assert instruction_files(Repository.open(broken.root), Settings()) == {"AGENTS.md": TEXT}
    assert sorted((one.file, one.rule) for one in full(broken)) == [
        ("AGENTS.md", "deleted-path"),
        ("GEMINI.md", "unreadable-file"),
        ("docs/AGENTS.md", "unreadable-file"),
    ]


@pytest.mark.parametrize(
    "data", [f"é\r\n\r\n{TEXT}".encode("latin-1"), codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le")]
)
def test_files_as_people_save_them(broken, data):
    broken.commit({"AGENTS.md": data})
    assert brief(full(broken)) == GONE


def test_uncommitted_edits_count(shop):
    shop.commit({"AGENTS.md": f"{TEXT} It runs `startWorker`.", "src/index.js": CODE})
    shop.write({"src/index.js": None})
    assert brief(full(shop)) == [*GONE, "error removed-symbol startWorker"]
    shop.write({"src/untracked.js": CODE})
    assert brief(full(shop)) == GONE


def test_the_cache_never_changes_an_answer(shop):
    shop.commit({"AGENTS.md": f"Call `startWorker`. Key: `{TOKEN}`", "a.js": CODE})
    for files, is_gone in ({"a.js": ""}, True), ({"b.js": CODE}, False), ({"b.js": None}, True):
        shop.commit(files)
        assert ("error removed-symbol startWorker" in brief(full(shop))) == is_gone
    shop.git("reset", "--hard", "HEAD~3")
    expected = full(shop)
    assert brief(expected) == ["error secret None"]
    for shelf in cache_folder().glob("audit/*/*"):
        assert TOKEN.encode() not in shelf.read_bytes()
        shelf.write_bytes(shelf.read_bytes()[:-9])
    assert full(shop) == expected


def test_a_shallow_clone_says_so_and_only_warns(broken):
    shallow = clone(broken, "shallow", "--depth=1")
    report = audit_everything(Repository.open(shallow.root), Settings(), None)
    assert brief(report.findings) == ["warning missing-path src/index.js"]
    assert "shallow" in report.notes[0]
    shallow.git("fetch", "--unshallow")
    assert brief(full(shallow)) == GONE


def test_a_partial_clone_fetches_nothing(broken):
    broken.commit({"AGENTS.md": f"{TEXT}\n\nIt runs `startWorker`."})
    partial = clone(broken, "partial", "--filter=blob:none")
    packs = sorted((partial.root / ".git/objects/pack").iterdir())
    # The line as it read before the break is in a blob that the clone lacks.
    assert brief(full(partial)) == ["warning deleted-path src/index.js"]
    assert sorted((partial.root / ".git/objects/pack").iterdir()) == packs


def test_a_sha_256_repository(home):
    shop = Checkout(home / "new", "--object-format=sha256")
    assert brief(after_change(shop, TEXT, {"src/index.js": CODE}, {"src/index.js": None})) == GONE


def test_a_linked_worktree_and_a_submodule(broken, home):
    library = Checkout(home / "library")
    library.commit({"src/lib.js": "1"})
    broken.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor/library")
    broken.commit({"AGENTS.md": f"{TEXT}\n\nSee [it](vendor/library/src/lib.js)."})
    broken.git("worktree", "add", home / "linked")
    assert brief(full(broken)) == brief(full(Checkout(home / "linked"))) == GONE


def test_a_repositorys_filter_is_never_run(broken, home):
    broken.commit({".gitattributes": "* filter=spy\n"})
    broken.git("config", "filter.spy.clean", f"touch {home}/ran; cat")
    broken.write({"src/other.js": "2"})
    broken.git("update-index", "--refresh", check=False)
    (home / "ran").unlink(missing_ok=True)
    assert brief(full(broken)) == GONE
    assert not (home / "ran").exists()


def test_the_hunk_shows_the_break(shop):
    (finding,) = after_change(shop, "Call `startWorker`.", {"a.js": CODE}, {"a.js": "let x\n"})
    assert "-function startWorker() {" in breaking_hunk(Repository.open(shop.root), finding)


def test_history_proves_a_stored_memory_stale_whatever_its_revision(broken):
    expected = [*GONE, "error removed-symbol startWorker"]
    for fields in {}, {"revision": "f" * 40}:
        assert brief(stored(broken, f"{TEXT} It runs `startWorker()`.", **fields)) == expected
    assert (
        brief(stored(broken, TEXT, revision=broken.git("rev-parse", "HEAD"), revision_inferred=True)) == GONE
    )


@pytest.mark.parametrize("project", [GLOBAL_PROJECT, UNASSIGNED_PROJECT])
def test_a_memory_that_may_be_about_another_project_is_never_an_error(broken, project):
    assert brief(stored(broken, TEXT, project_id=project)) == ["warning deleted-path src/index.js"]
    assert stored(broken, "See `src/unheard.js`.", project_id=project) == []


def test_a_global_memory_that_is_true_here(broken):
    (finding,) = stored(broken, "See `src/other.js`.", project_id=GLOBAL_PROJECT)
    assert finding.rule == "belongs-to-project"


def test_many_unknown_paths_are_one_warning(broken):
    text = ", ".join(f"`src/part{number}.js`" for number in range(5))
    assert brief(stored(broken, text)) == ["warning another-repository None"]


def test_changes_since_a_revision_on_another_branch_make_a_memory_due(shop):
    shop.commit({"a.js": CODE, "db/schema.sql": "1"})
    shop.git("switch", "-c", "side")
    fields = {"revision": shop.commit({"b.js": "2"}), "review_when": ("db/**",)}
    shop.git("switch", "main")
    assert stored(shop, "Call `startWorker`.", **fields) == []
    shop.commit({"a.js": CODE.replace("1", "2"), "db/schema.sql": "2"})
    findings = stored(shop, "Call `startWorker`.", **fields)
    assert brief(findings) == ["warning review-due None", "warning changed-definition None"]


def test_only_a_memory_with_a_claim_that_holds_is_confirmed(broken):
    texts = {"true": "See `src/other.js`.", "stale": TEXT, "unchecked": "Be brief."}
    memories = [Memory(id=name, content=text, project_id=PROJECT) for name, text in texts.items()]
    with MemoryChecker(Repository.open(broken.root), Settings()) as checker:
        assert checker.check(memories)[1] == {"true"}


def test_a_symbol_that_came_and_went_after_a_stored_memory_was_first_audited(shop):
    revision = shop.commit({"a.js": "1"})
    for content, expected in ("2", []), (CODE, []), ("3", ["error removed-symbol startWorker"]):
        shop.commit({"a.js": content})
        assert (
            brief(stored(shop, "Call `startWorker`.", revision=revision, revision_inferred=True)) == expected
        )


def test_claude_codes_index_is_checked_for_what_it_never_loads(shop):
    index = CLAUDE_CODE.root / "projects" / claude_slug(shop.root) / "memory" / "MEMORY.md"
    write_files(index.parent, {index.name: "".join(f"- Note {number}\n" for number in range(238))})
    findings = audit_everything(Repository.open(shop.root), Settings(), None).findings
    assert (findings[0].file, findings[0].line) == (str(index), 201)


def test_the_lines_of_claude_codes_index_are_audited_wherever_the_settings_put_it(broken, home):
    index = "# Notes\n\n- [Carts](carts.md): see `src/index.js`\n"
    settings = {".claude/settings.json": '{"autoMemoryDirectory": "~/notes"}'}
    write_files(home, {**settings, "notes/MEMORY.md": index, "notes/carts.md": "Carts load lazily."})
    findings = audit_everything(Repository.open(broken.root), Settings(), None).findings
    (found,) = [one for one in findings if one.file == str(home / "notes/MEMORY.md")]
    assert (found.line, found.severity, found.ref) == (3, "warning", "src/index.js")
