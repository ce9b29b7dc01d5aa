from curator.audit.facts.words import longest_word, plain_names, positions


def test_a_name_is_not_found_within_another():
    assert list(positions("subtotal total totals", "total")) == [9]


def test_files_are_picked_by_the_longest_word_of_a_name():
    assert longest_word("@scope/left-pad") == "scope"


def test_a_go_module_is_known_without_its_version():
    assert {"github.com/go-chi/chi", "chi"} <= plain_names("require github.com/go-chi/chi/v5")
