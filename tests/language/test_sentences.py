import pytest

from curator.language.sentences import sentence_end, sentence_start, split_sentences


@pytest.mark.parametrize(
    ("line", "sentences"),
    [
        ("Stop. Use uv! Why pip?", ["Stop.", "Use uv!", "Why pip?"]),
        ("See src/a.py, v1.2 and e.g. this one. Done", ["See src/a.py, v1.2 and e.g. this one.", "Done"]),
        ('Run `a. b` and say "Yes. No" twice. Go', ['Run `a. b` and say "Yes. No" twice.', "Go"]),
        ("Run git add . first", ["Run git add . first"]),
        ("先跑测试。再提交！好吗?可以", ["先跑测试。", "再提交！", "好吗?", "可以"]),
        ("  ", []),
    ],
)
def test_splits_where_a_sentence_ends(line, sentences):
    assert split_sentences(line) == sentences


@pytest.mark.parametrize(
    "sentence",
    [
        "Use uv, cf. the guide, for X",
        "Use approx. two of X",
        "Run git add . and X",
        "See (a, b, etc.) for X",
        "再用 X",
    ],
)
@pytest.mark.parametrize("before", ["", "Stop. ", "**Stop.** ", "停。", "Stop\n\n"])
def test_the_sentence_around_a_position_is_the_one_that_splitting_gives(before, sentence):
    text = f"{before}{sentence}. Then go."
    position = text.index("X")
    assert text[sentence_start(text, position) : sentence_end(text, position)] == sentence
    assert f"{sentence}." in split_sentences(text)
