import pytest

from curator.model.query import MAX_TERMS, QueryError, Term, parse_query


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("", []),
        ("pnpm  测试", [Term("text", "pnpm"), Term("text", "测试")]),
        ('"two words" "unclosed one', [Term("phrase", "two words"), Term("phrase", "unclosed one")]),
        ('Owner:"Ana Lee" -is:due', [Term("owner", "Ana Lee"), Term("is", "due", negated=True)]),
        ("type:DEC is:conf", [Term("type", "decision"), Term("is", "conflict")]),
        ("https://a.test --force", [Term("text", "https://a.test"), Term("text", "--force")]),
        ("owner: age:.. expires:-", []),
    ],
)
def test_terms(text, terms):
    assert list(parse_query(text).terms) == terms


@pytest.mark.parametrize(
    ("value", "bounds"), [("7", (7, 7)), ("7..30", (7, 30)), ("90..", (90, None)), ("..-1", (None, -1))]
)
def test_ranges(value, bounds):
    assert parse_query(f"age:{value}").terms[0].bounds == bounds


def test_no_step_of_typing_a_filter_is_an_error():
    text = 'is:conflict -type:bug expires:-3..14 copies:..5 owner:"Ana Lee"'
    assert [len(parse_query(text[:end]).terms) for end in range(len(text) + 1)][-1] == 5


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("type:x", "fact, decision"),
        ("age:old", "7..30"),
        ("age:1.5", "7..30"),
        ("a " * (MAX_TERMS + 1), "at most"),
    ],
)
def test_a_wrong_term_says_what_it_may_be(text, told):
    with pytest.raises(QueryError, match=told):
        parse_query(text)
