import codecs
import os

import pytest

from curator.errors import SourceError
from curator.text.decoding import decode, read_text, split_lines

WESTERN = "- Le café ouvre à sept heures – toujours.\r\n"
CHINESE = "- 金额一律以分为单位，见 `money.py`。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[
            (WESTERN, name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ],
        ("- Größe und Maße prüfen.\n", "latin-1"),
        *[(CHINESE, name) for name in ("utf-8", "gbk", "utf-16", "utf-16-le")],
        ("- 金額は常に整数で保存してください。\n", "shift_jis"),
        ("- 커밋 메시지는 영어로 작성하세요.\n", "euc_kr"),
        ("- Суммы храним в копейках.\n", "cp1251"),
        ("- Don’t round twice.\n", "cp1252"),
        ("✓ 🎉\n" + "│   └── a\n" * 30, "utf-8"),
        ("x" * 300_000 + WESTERN, "utf-8"),
        ("", "utf-8"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_reads_the_same_and_writes_back_the_same(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text
    assert decoded.encode(text) == text.encode(encoding)
    assert (decoded.notice("a.md") is None) == encoding.startswith("utf")


def test_a_marked_file_keeps_its_byte_order():
    data = codecs.BOM_UTF16_BE + WESTERN.encode("utf-16-be")
    assert decode(data).encode(WESTERN) == data


def test_an_ascii_file_takes_any_new_text():
    assert decode(b"- Use cents.\n").encode(CHINESE) == CHINESE.encode()


def test_a_write_that_would_change_other_bytes_is_refused():
    # Windows has two codes for this sign, and Python writes the other one.
    decoded = decode("- 金額は常に整数で保存してください。".encode("cp932") + b"\x87\x90\n")
    assert decoded.text.endswith("≒\n")
    with pytest.raises(UnicodeEncodeError):
        decoded.encode(decoded.text)


def test_a_file_cut_inside_a_character_says_so():
    with pytest.raises(SourceError, match="damaged"):
        decode(CHINESE.encode()[:-2])


def test_only_cr_and_lf_end_a_line():
    assert split_lines("a\u2028b\x0cc\r\nd\re") == ["a\u2028b\x0cc\r\n", "d\r", "e"]


def test_what_cannot_be_read_says_why(tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "dangling").symlink_to(tmp_path / "nowhere")
    (tmp_path / "large").write_bytes(b"x" * 2000)
    os.mkfifo(tmp_path / "pipe")
    reasons = {
        "binary": "not a text file",
        "dangling": "link to nothing",
        "large": "over the limit",
        "pipe": "not a regular",
    }
    for name, reason in reasons.items():
        with pytest.raises(SourceError, match=reason):
            read_text(tmp_path / name, limit=1500)


def test_binary_data_is_not_taken_for_utf_16():
    with pytest.raises(SourceError, match="not a text file"):
        decode(b"\0\1\2\xff")


def test_a_circle_of_links_is_named(tmp_path):
    (tmp_path / "a.md").symlink_to("a.md")
    with pytest.raises(SourceError, match="circle"):
        read_text(tmp_path / "a.md")
