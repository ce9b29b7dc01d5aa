import pytest

from curator.text.quotes import lines_of_quote, reduced

CALL = "def fetch(url):\n    return send(url, retries=3, mode='fast')\n"


@pytest.mark.parametrize(
    "laid_out",
    [
        'def fetch(url):\r\n\treturn send(\r\n\t\turl,\r\n\t\tretries = 3,\r\n\t\tmode="fast",\r\n\t)\r\n',
        "def fetch(url):\n    return (send(url, retries=3,\n                 mode='fast'))\n",
    ],
)
def test_a_formatter_does_not_hide_a_quote(laid_out):
    assert lines_of_quote("send(url, retries=3, mode='fast')", laid_out).start == 2


@pytest.mark.parametrize(
    "changed", ["retries=30", "retries=3.5", "max_retries=3", "retries>=3", "retries=-3"]
)
def test_a_quote_is_not_found_in_a_longer_word_or_under_another_operator(changed):
    assert lines_of_quote("retries=3", CALL) == range(2, 3)
    assert lines_of_quote("retries=3", CALL.replace("retries=3", changed)) is None


def test_a_comment_may_be_wrapped_anew():
    assert lines_of_quote("// Keys are\n// never logged", "\n// Keys\n// are never\n// logged.\n") == range(
        2, 5
    )


def test_part_of_a_chinese_sentence_is_found():
    assert lines_of_quote("重试三次", "x = 1\n# 请求最多重试三次后失败\n") == range(2, 3)


def test_code_that_is_commented_out_is_no_longer_code():
    assert reduced("retries=3", code_only=True) not in reduced("  # retries=3\n", code_only=True)


def test_punctuation_alone_is_no_quote():
    assert lines_of_quote("(),", CALL) is None
