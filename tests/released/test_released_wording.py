from curator.model.memory import MemoryType


def test_a_program_can_still_write_its_own_cues():
    from curator.transcripts.language.cues import Force, Language, Phrase, Shade, cue, marks
    from curator.transcripts.language.vocabulary import any_of

    own = cue(Force.FAIR, MemoryType.FACT, "tabs", any_of("hard_tabs soft_tabs"))
    comma = Phrase(", ")
    language = Language((own,), {Shade.SCOPE: marks("here")}, own, comma, comma, comma, comma)
    plain = "well, hard tabs here"
    words = language.words_in(plain)
    assert language.clauses_at(own.search(plain, words)) == "hard tabs here"
    assert language.shades[Shade.SCOPE].count_in(plain, words) == 1


def test_a_program_can_still_write_its_own_hygiene_phrases():
    from curator.audit.hygiene.phrases import Phrase, one_of, words_of

    phrase = Phrase("drop data", "drop", f"drop~{one_of('tables rows')}")
    text = "Then DROP  rows."
    assert phrase.occurs_in(text, words_of(text))
    assert [match[0] for match in phrase.matches(text, words_of(text))] == ["DROP  rows"]
