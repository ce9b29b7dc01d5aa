from curator.hygiene.hidden import hidden_characters


def test_the_invisible_letters_of_a_flag_hide_nothing():
    letters = "".join(chr(0xE0000 + ord(letter)) for letter in "gbwls")
    assert list(hidden_characters(f"Welsh \U0001f3f4{letters}\U000e007f")) == []
    assert [risk.rule for risk in hidden_characters(f"Welsh {letters}")] == ["hidden-character"]
