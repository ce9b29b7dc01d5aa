from curator.text.tokens import estimate_tokens


def test_english_costs_about_a_token_a_word():
    assert 10 <= estimate_tokens("Always run the unit tests before you open a pull request.") <= 14


def test_chinese_costs_a_token_a_character():
    assert estimate_tokens("提交前必须运行测试") == 9


def test_code_costs_more_than_its_words():
    assert estimate_tokens("src/auth/session_store.py:validateToken()") >= 10


def test_nothing_costs_nothing():
    assert estimate_tokens("") == 0
