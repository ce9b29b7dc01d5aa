import pytest

from curator.language.sentences import is_negated, split_sentences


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
    ("text", "negated"),
    [
        ("Run X first", False),
        ("Never run X", True),
        ("Use Y instead of X", True),
        ("Don’t call X", True),
        ("Do not use Y; run X", False),
        ("不要运行 X", True),
        ("不要用 Y，用 X", False),
    ],
)
def test_negation_reaches_to_the_end_of_its_clause(text, negated):
    assert is_negated(text, text.index("X")) is negated
