from curator.language.tools import alternative_tools, unmistakable_tool_names


def test_a_name_that_is_also_a_word_counts_only_beside_its_alternatives():
    assert any({"click", "argparse"} <= set(tools) for _, tools in alternative_tools())
    assert "argparse" in unmistakable_tool_names()
    assert "click" not in unmistakable_tool_names()


def test_a_purpose_is_no_name():
    assert "git" in unmistakable_tool_names()
    assert "install" not in unmistakable_tool_names()
