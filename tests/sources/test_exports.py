"""Exports of any memory system, and memory kept in JSON files."""

import gzip
import json
import pickle
import zipfile

import pytest

from curator.errors import SourceError
from curator.model.memory import MemoryType
from curator.sources import exports
from curator.sources.discovery import open_source
from tests.sources.kit import texts_of

PAST = "2020-01-01T00:00:00Z"

# Each holds one live memory, "Use cents.", under the id "a".
SHAPES = {
    "mem0": {
        "results": [
            {"id": "a", "memory": "Use cents.", "hash": "9f", "metadata": None, "user_id": "dev"},
            {"id": "b", "memory": "Hidden.", "expiration_date": "2020-01-01"},
        ]
    },
    "mem0 in Qdrant": [{"id": "a", "payload": {"data": "Use cents.", "text_lemmatized": "use cent"}}],
    "OpenMemory": {
        "items": [
            {"id": "a", "content": "Use cents.", "state": "active", "categories": ["money"], "metadata_": {}},
            *(
                {"id": state, "content": "Hidden.", "state": state}
                for state in ("paused", "archived", "deleted")
            ),
        ]
    },
    "Qdrant": {
        "result": {"points": [{"id": "a", "payload": {"document": "Use cents.", "metadata": None}}]},
        "status": "ok",
    },
    "Graphiti": [
        {"uuid": "a", "name": "USES", "fact": "Use cents.", "invalid_at": None, "expired_at": None},
        {"uuid": "b", "name": "USES", "fact": "Hidden.", "invalid_at": PAST, "expired_at": None},
    ],
    "HeurChain": {"key": "a", "content": "Use cents.", "tags": ["money"], "tier": "cache"},
    "a wrapper that describes itself": {
        "description": "Ours",
        "memories": [{"id": "a", "text": "Use cents."}],
    },
    "records by id": {"a": {"text": "Use cents."}},
    "a wrapper with a note": {"note": "Nightly", "id": 7, "memories": [{"id": "a", "text": "Use cents."}]},
    "a wrapper with a list of its own name": {
        "body": "Nightly",
        "saved": [{"id": "a", "text": "Use cents."}],
    },
    "a wrapper in a wrapper": {"note": "Nightly", "export": {"items": [{"id": "a", "text": "Use cents."}]}},
    "records by id beside a note": {"note": "Nightly", "version": 2, "a": {"text": "Use cents."}},
    "an empty list before the full one": {"results": [], "items": [{"id": "a", "text": "Use cents."}]},
    "a list of pages": [{"page": 1, "results": [{"id": "a", "text": "Use cents."}]}],
    "a record with details": {"id": "a", "text": "Use cents.", "data": {"votes": 2}, "items": [1]},
}


def write(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("shape", SHAPES)
def test_the_record_shapes_of_other_systems(tmp_path, shape):
    source = open_source(str(write(tmp_path, "export", json.dumps(SHAPES[shape], indent=1))))
    assert [(entry.key, entry.content) for entry in source.read()] == [("a", "Use cents.")]
    assert source.read_only and not source.keyed_by_text


def test_cognees_documents_are_read_only_from_below_the_export(tmp_path, home):
    write(home, "text 1.txt", "Use cents.")
    listing = json.dumps([{"id": "a", "name": "text_1", "rawDataLocation": (home / "text 1.txt").as_uri()}])
    assert texts_of(write(home, "cognee.json", listing)) == ["Use cents."]
    (tmp_path / "elsewhere").mkdir()
    with pytest.raises(SourceError, match="outside its own folder"):
        texts_of(write(tmp_path / "elsewhere", "cognee.json", listing))


def test_openmemorys_backup_is_read_packed(tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("memories.json", json.dumps({"apps": [], "memories": [{"content": "Use cents."}]}))
    packed = write(tmp_path, "memories.jsonl.gz", gzip.compress(b'{"content": "Use cents."}\n'))
    assert texts_of(tmp_path / "backup.zip") == texts_of(packed) == ["Use cents."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,content,project\n1,"Café, then\ntea",shop\n'),
        ("a.csv", 'ID;Memory;Project Name\r\n\r\n1;"Café, then\ntea";shop\r\n'.encode("cp1252")),
        ("a.csv", 'sep=;\nid;text;repo\n1;"Café, then\ntea";shop\n'.encode("utf-8-sig")),
        ("a.csv", 'Our memories\n\nid,content,project\n1,"Café, then\ntea",shop\n,,\n'),
        ("a.txt", 'id\tfact\tnamespace\n1\t"Café, then\ntea"\tshop\n'.encode("utf-16")),
        ("a.jsonl", '\n{"id": 1, "body": "Café, then\\ntea", "metadata": {"project": "shop"}}\r\n\n'),
        ("a.json", '[{"memoryId": 1, "Text": "Café, then\\ntea", "projectName": "shop"}]'.encode("utf-16")),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (entry,) = open_source(str(write(tmp_path, name, content))).read()
    assert (entry.key, entry.content, entry.project) == ("1", "Café, then\ntea", "shop")


@pytest.mark.parametrize(
    "dates",
    [
        ("2/4/2026", "14/3/2026"),
        ("4/2/2026 9:30", "3/14/2026"),
        ("02.04.26", ""),
        ("Apr 2, 2026", "n/a"),
        ("2-Apr-26", ""),
        ("46114", ""),
    ],
)
def test_a_spreadsheets_dates_and_numbers(tmp_path, dates):
    rows = "".join(f"Use cents.;{date};0,95;1.200\n" for date in dates)
    entry = next(open_source(str(write(tmp_path, "a.csv", "text;created;confidence;hits\n" + rows))).read())
    assert (str(entry.created_at.date()), entry.confidence, entry.access_count) == (
        "2026-04-02",
        "high",
        1200,
    )


@pytest.mark.parametrize("past", ["25.11.2020", "25/11/2020 10:30", "11/25/2020", 44160])
def test_a_local_date_in_json_ends_a_record(tmp_path, past):
    records = [{"text": "Ended.", "expires_at": past}, {"text": "Use cents.", "expires_at": None}]
    assert texts_of(write(tmp_path, "a.json", json.dumps(records))) == ["Use cents."]


@pytest.mark.parametrize("no", ["FALSE", "No", "N/A", "NaN", "0"])
def test_a_spreadsheets_no_deletes_nothing(tmp_path, no):
    assert texts_of(write(tmp_path, "a.csv", f"text,deleted\nUse cents.,{no}\nGone.,TRUE\n")) == [
        "Use cents."
    ]


@pytest.mark.parametrize("top", ["content\n", "Our notes, as of May\n\nMemory\n"])
@pytest.mark.parametrize("row", ['"Text, date; then type"', "Text; then the rest, at last"])
def test_a_csv_of_one_column(tmp_path, top, row):
    assert texts_of(write(tmp_path, "a.csv", f"{top}Use cents.\n{row}\n")) == ["Use cents.", row.strip('"')]


@pytest.mark.parametrize(
    ("name", "content", "texts", "notice"),
    [
        ("a.json", '[{"text": "A", "expires": "next spring"}]', ["A"], "'next spring' are no dates"),
        ("a.json", '[{"text": "A"}, {"said": "B"}, {"text": ["C"]}]', ["A"], "no text in 2 of its records"),
        ("a.csv", "id,text\n1,\n", [], "no text in 1 of its records"),
        ("a.json", '{"memories": ["A"], "older": [{"text": "B"}]}', ["A"], "`older` was not read"),
        ("a.json", '{"text": "A", "items": [{"text": "B"}]}', ["A", "B"], "more texts in `items`"),
        (
            "a.csv",
            "text\nСуммы храним в копейках.\n".encode("cp1251"),
            ["Суммы храним в копейках."],
            "cp1251",
        ),
    ],
)
def test_what_may_be_misread_is_told(tmp_path, name, content, texts, notice):
    source = open_source(str(write(tmp_path, name, content)))
    assert [entry.content for entry in source.read()] == texts
    assert notice in source.notice


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.json.gz", b"[" + b"{}," * 3_000_000 + b"{}]", "3,000,000 objects"),
        ("a.csv.gz", b"text\n" + b"\n" * 16_000_000, "16,000,000 values"),
        ("a.jsonl.gz", b'{"text": "A"}\n' * 11, "10 records"),
    ],
    ids=["objects", "values", "records"],
)
def test_an_export_past_a_limit_gives_no_entry(tmp_path, monkeypatch, name, content, limit):
    monkeypatch.setattr(exports, "MAX_RECORDS", 10)
    with pytest.raises(SourceError, match=f"over the limit of {limit}"):
        next(open_source(str(write(tmp_path, name, gzip.compress(content, 1)))).read())


def test_odd_spellings_of_a_field(tmp_path):
    record = {"text": "Use cents.\0", "type": "ｂｕｇ", "confidence": "inf"}
    (entry,) = open_source(str(write(tmp_path, "a.json", json.dumps([record])))).read()
    assert (entry.content, entry.type, entry.confidence) == ("Use cents.", "bug", "medium")


def test_map_overrides_the_synonyms(tmp_path):
    path = write(tmp_path, "a.jsonl", '{"content": "Money", "payload": {"said": "Use cents."}}')
    (entry,) = open_source(str(path), {"content": "payload.said", "title": "content"}).read()
    assert (entry.content, entry.title) == ("Use cents.", "Money")


def test_records_without_ids_keep_their_keys_when_others_move(tmp_path):
    def keys(*texts):
        source = open_source(str(write(tmp_path, "a.json", json.dumps(texts))))
        return [entry.key for entry in source.read()], source.keyed_by_text

    (one, two, again), by_text = keys("One", "Two", "Two")
    assert by_text and len({one, two, again}) == 3
    assert keys("New", "Two", "Two", "One")[0][1:] == [two, again, one]


def test_our_own_json_export_reads_back_and_the_others_do_not(tmp_path):
    memories = [
        {"id": "a", "content": "Due.", "status": "active", "expires_at": PAST, "review_when": ["src/**"]},
        {"id": "b", "content": "Buried.", "status": "buried"},
    ]
    own = json.dumps({"generator": "memcurate:export", "format": "memcurate", "memories": memories})
    (entry,) = open_source(str(write(tmp_path, "a.json", own))).read()
    assert (entry.content, entry.review_when, entry.expires_at.year) == ("Due.", ("src/**",), 2020)
    assert texts_of(write(tmp_path, "a.md", "<!-- memcurate:export -->\n\n- Use cents.\n")) == []
    assert (
        texts_of(write(tmp_path, ".kimimemory.json", '{"_": "memcurate:export", "a": ["Use cents."]}')) == []
    )


def test_kimimemory_takes_any_list_and_its_key_hints_at_the_type(tmp_path):
    document = {
        "version": 1,
        "knownBugs": ["Totals drift."],
        "team": {"decisions": [{"text": "Use cents.", "tags": ["money"]}, {"id": 3}, 4]},
        "notes": [{"content": "Be brief.", "type": "preference"}],
    }
    entries = open_source(str(write(tmp_path, ".kimimemory.json", json.dumps(document)))).read()
    assert [(entry.content, entry.type) for entry in entries] == [
        ("Totals drift.", MemoryType.BUG),
        ("Use cents.", MemoryType.DECISION),
        ("Be brief.", MemoryType.PREFERENCE),
    ]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.bin", pickle.dumps(["Use cents."]), {}, "pickle"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', {}, "Line 3 .* not valid JSON"),
        ("a.json", "[" * 100_000, {}, "nested too deeply"),
        ("a.json", '[{"said": "a"}]', {}, "--map content=COLUMN; its columns are: said"),
        ("a.json", '[{"said": "a"}]', {"content": "told"}, "no column 'told'"),
        ("a.json", '[{"said": "a"}]', {"contnet": "said"}, "no field 'contnet'"),
        ("a.csv", 'id,content\n1,"open\n', {}, "not valid CSV"),
        ("a.csv", "id,content\n1,One, two\n", {}, "Line 2 .* more fields"),
        ("a.csv", "text,date\na,2/4/2026\n", {}, "2/4/2026 could have the day or the month first"),
        ("a.csv", "id,type\n1,fact\n2,bug\n", {}, "its columns are: id, type"),
        ("a.csv", "Use cents.\n", {}, "--map content=COLUMN"),
        ("a.csv", "Memory\nid;said;by\n1;Use cents.;me\n", {}, "its columns are: id, said, by"),
        ("a.csv", "text,date\na,13/4/2026\nb,4/13/2026\n", {}, "13/4/2026 has the day first"),
        ("a.json", '[{"text": "a", "expires": "2/4/2026"}]', {}, "could have the day or the month first"),
        ("a.json", '{"note": "Nightly", "memories": [{"said": "a"}]}', {}, "its columns are: said"),
        ("a.json", "", {}, "is empty"),
        ("a.gz", b"\x1f\x8b\x08broken", {}, "damaged"),
        ("a.png", b"\x89PNG\0\0", {}, "no kind of memory"),
        ("a.db", "plain text", {}, "not a database"),
        (".kimimemory.json", '"text"', {}, "not one JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_names_its_cause(tmp_path, name, content, options, message):
    with pytest.raises(SourceError, match=message):
        texts_of(write(tmp_path, name, content), **options)
