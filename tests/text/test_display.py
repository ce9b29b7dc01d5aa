from curator.text.display import count, one_line, visible


def test_hidden_characters_are_spelled_out():
    assert visible("a\x1b[31m\u202eb\u200b\r\n\x9b") == "a<U+001B>[31m<U+202E>b<U+200B>\n<U+009B>"


def test_one_line_is_cut_to_its_limit():
    assert one_line("Parcels\n  leave at four.", 14) == "Parcels leave…"


def test_counts_are_worded():
    assert [count(1, "memory"), count(1200, "memory"), count(2, "day")] == [
        "1 memory",
        "1,200 memories",
        "2 days",
    ]
