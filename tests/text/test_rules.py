from curator.text.rules import CHINESE, WordingRule, any_of
from tests.wording_rules import alternatives


def rule(pattern, **options):
    return WordingRule("trial", "It is tried here.", pattern, matches=[], spares=[], **options)


def test_a_space_stands_for_any_white_space_between_words():
    assert rule("from now on").found_in("From  now\n  on")
    assert not rule("from now on").found_in("fromnowon")
    assert rule("log ?in").found_in("login")


def test_a_space_in_a_character_class_or_after_a_backslash_is_one_space():
    assert rule("log[ -]in").found_in("log in")
    assert not rule("log[ -]in").found_in("log8in")
    assert not rule(r"log\ in").found_in("log\nin")


def test_line_breaks_and_indentation_are_only_layout():
    assert rule("one\n      |two").search("a two")[0] == "two"


def test_a_text_without_a_cue_does_not_even_compile_the_pattern():
    gated = rule("push", cues="push")
    assert not gated.found_in("pushed")
    assert list(gated.finditer("pushed")) == []
    assert "regex" not in vars(gated)
    assert gated.found_in("先PUSH一下")


def test_any_chinese_character_is_a_cue():
    gated = rule("PR", cues=CHINESE)
    assert gated.found_in("这个PR")
    assert not gated.found_in("café PR")


def test_only_top_level_alternatives_are_split():
    assert alternatives(rf"{any_of('a b')}c|[|(]|\|") == ["(?:a|b)c", "[|(]", r"\|"]
