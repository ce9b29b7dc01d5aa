import os
import shutil
import subprocess
import sys

import pytest

from curator import meaning
from curator.errors import CuratorError
from curator.inference import installed_model
from curator.ingest.outside_changes import take_inbox
from curator.meaning import Meaning
from curator.review import purge
from curator.review.lists import Browser, ListKind, browse
from curator.serving import build_packet
from curator.serving.agent_session import AgentSession
from tests.helpers import approved, propose, run_sql
from tests.support import write_files

RELEASES = "Releases are cut from a tag and published to PyPI."
OTHERS = ["Prices are whole cents.", "Indent with four spaces.", "The staging database is wiped nightly."]
TASK = "ship a new version to our users"


@pytest.fixture
def published(request):
    """A folder with the default model, fetched once for each pytest cache."""
    cache = request.config.cache.mkdir("embedding-model")
    if not (cache / "model").exists():
        try:
            meaning.turn_on()
        except CuratorError as error:
            pytest.skip(f"the model cannot be had: {error}")
        shutil.copytree(installed_model._folder(), cache / str(os.getpid()))
        if not (cache / "model").exists():
            (cache / str(os.getpid())).rename(cache / "model")
        installed_model.remove_model()
    return cache / "model"


@pytest.fixture
def search(published, workspace):
    meaning.turn_on(str(published))
    return Meaning.open(workspace)


def best(search, query, memories):
    by_key = {memory.key: memory.content for memory in memories}
    return [by_key[key] for key in search.closest(query, list(by_key), 5)]


def stored_vectors(workspace):
    return workspace.store.db.column("SELECT memory_key FROM vectors")


def test_recall_and_the_packet_find_what_shares_no_word_with_the_task(published, workspace):
    wanted = approved(workspace, "Releases are cut from the tag.")
    for text in OTHERS:
        approved(workspace, text)
    propose(workspace, "New versions are shipped on Fridays.")
    session = AgentSession(workspace)
    assert session.recall(TASK, [], 1) == "No approved memory matches."
    meaning.turn_on(str(published))
    assert wanted.id in session.recall(TASK, [], 1)
    assert "Fridays" not in session.recall(TASK, [], 10)
    assert session.recall("zebra", [], 10) == "No approved memory matches."
    assert build_packet(workspace, TASK).as_json()["memories"][0]["id"] == wanted.id


def test_an_identifier_or_path_as_written_outranks_what_is_only_alike(search, workspace):
    long = (
        "Refunds wait two days, the ledger is locked, and only then `parse_config` in `etc/load.py` may run."
    )
    memories = [approved(workspace, text) for text in (long, "Parse the config when loading, etc.")]
    for query in "parse_config", "etc/load.py", "why does parse_config fail":
        assert best(search, query, memories)[0] == long


def test_one_shared_word_of_many_counts_for_little_even_as_the_best_match(search, workspace):
    without_vector = approved(workspace, "our 金额一律用分表示，不要用浮点数。")
    keys = [without_vector.key, *(approved(workspace, text).key for text in OTHERS)]
    assert 0 < search.closest(TASK, keys, 5)[without_vector.key] < 0.03


def test_of_two_texts_as_near_the_less_typical_comes_first():
    np = pytest.importorskip("numpy")
    from curator.inference.embedding import VectorTable

    rows = [(0.6, 0.8, 0), (0.6, 0, 0.8), (0, 1, 0), (0, 1, 0), (0, 0, 0)]
    table = VectorTable({key: np.array(row, "<f2").tobytes() for key, row in enumerate(rows)}, 3)
    assert list(table.closeness(np.array((1, 0, 0), "<f2").tobytes(), 5, 0.15, also=())) == [1, 0]


def test_a_script_that_the_model_lacks_is_found_by_its_words_alone(search, workspace):
    texts = [
        "提交前先运行单元测试。",
        "金额一律用分表示。",
        "Цены хранятся в копейках.",
        "Тесты запускают дважды.",
    ]
    memories = [approved(workspace, text) for text in texts]
    assert best(search, "单元测试怎么跑", memories) == [texts[0]]
    assert best(search, "цены", memories) == [texts[2]]
    assert not any(search.neighbours([memory.key for memory in memories]).values())


@pytest.mark.parametrize("query", ["[SEP] [CLS]", '" OR *', "\udcff\0", "😀", "word " * 5000])
def test_any_text_can_be_a_query(search, workspace, query):
    memory = approved(workspace, RELEASES)
    assert best(search, f"PyPI {query}", [memory]) == [RELEASES]


def test_neighbours_are_the_paraphrases(search, workspace):
    first, second, *others = [
        propose(workspace, text).key
        for text in (RELEASES, "We publish to PyPI by tagging a release.", *OTHERS)
    ]
    found = search.neighbours([first, second, *others])
    assert (list(found[first]), list(found[second]), found[others[0]]) == ([second], [first], {})


def test_a_vector_is_made_once_and_does_not_outlast_its_text(search, workspace):
    kept, reworded, purged = [approved(workspace, text) for text in OTHERS]
    assert (search.embed_all(), search.embed_all()) == (3, 0)
    run_sql(workspace.store.path, "UPDATE memories SET content = ? WHERE key = ?", (RELEASES, reworded.key))
    take_inbox(workspace)
    purge.purge(workspace, purged.key)
    assert stored_vectors(workspace) == [kept.key]
    assert list(search.closest(TASK, [kept.key, reworded.key], 1)) == [reworded.key]
    search._rows.save([(purged, b"read before the purge")])
    assert purged.key not in stored_vectors(workspace)


def test_a_search_embeds_a_few_at_a_time_and_those_with_its_words_first(search, workspace, monkeypatch):
    monkeypatch.setattr(meaning, "_MOST_NEW_IN_A_SEARCH", 2)
    memories = [approved(workspace, text) for text in (RELEASES, *OTHERS)]
    assert best(search, "PyPI upload", memories)[0] == RELEASES
    assert stored_vectors(workspace) == [memories[0].key, memories[-1].key]
    best(search, "PyPI upload", memories)
    assert len(stored_vectors(workspace)) == 4


def test_the_filter(published, workspace):
    wanted, *others = [propose(workspace, text) for text in (RELEASES, *OTHERS)]
    browser = Browser(workspace)
    assert browser.browse(ListKind.QUEUE, TASK).keys == []
    with pytest.raises(CuratorError, match="memcurate embed"):
        browser.browse(ListKind.QUEUE, "like:shipping")
    meaning.turn_on(str(published))
    guessed = browser.browse(ListKind.QUEUE, TASK)
    assert (guessed.keys[0], guessed.fuzzy) == (wanted.key, True)
    assert browser.browse(ListKind.QUEUE, "whole cents").keys == [others[0].key]
    assert browser.browse(ListKind.QUEUE, f"{TASK} is:pinned").keys == []
    assert browse(workspace, ListKind.QUEUE, TASK).keys == [], "A script gets no guess unasked."
    assert browse(workspace, ListKind.QUEUE, f'like:"{TASK}"').keys == guessed.keys
    assert wanted.key not in browse(workspace, ListKind.QUEUE, f'-like:"{TASK}"').keys


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": "x"}, "holds no ONNX model"),
        ({"tokenizer.json": "{}", "model.onnx": "version https://git-lfs.github.com/spec/v1"}, "Cannot run"),
    ],
)
def test_a_folder_without_a_usable_model_leaves_the_installed_one(search, home, files, cause):
    before = installed_model.installed_model()
    write_files(home / "other", files)
    with pytest.raises(CuratorError, match=cause):
        meaning.turn_on("~/other")
    assert installed_model.installed_model() == before


def test_a_name_that_is_no_folder_and_no_model(home):
    with pytest.raises(CuratorError, match="is no folder"):
        meaning.turn_on(str(home / "no/such/folder"))


def test_the_command_turns_it_on_and_off_and_no_hook_loads_it(published, workspace, shop):
    approved(workspace, RELEASES)
    assert "Embedded 1 memory" in shop.run("embed", published).stdout
    event = '{"hook_event_name": "UserPromptSubmit", "prompt": "ship a new version"}'
    command = [sys.executable, "-X", "importtime", "-m", "curator", "hook", "kimi-code"]
    hook = subprocess.run(command, cwd=shop.root, input=event, capture_output=True, text=True)
    assert RELEASES in hook.stdout and "onnxruntime" not in hook.stderr and "numpy" not in hook.stderr
    shop.run("embed", "--remove")
    assert (Meaning.open(workspace), stored_vectors(workspace)) == (None, [])
