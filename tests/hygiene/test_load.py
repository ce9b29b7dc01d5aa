from curator.hygiene import check_load
from curator.model.memory import entry_id


def bullets(number, width):
    return "".join(f"- Entry {line} ".ljust(width - 1, "x") + "\n" for line in range(1, number + 1))


def index(home):
    return str(home / ".claude/projects/shop/memory/MEMORY.md")


def test_claudes_index_is_cut_at_200_lines(home):
    (finding,) = check_load({index(home): bullets(238, 20)})
    assert (finding.rule, finding.line) == ("load-limit", 201)
    assert finding.message.startswith(
        'Claude Code stops at 200 lines, losing 38 entries on lines 201 to 238: "Entry 201'
    )


def test_claudes_index_is_cut_at_its_size(home):
    (finding,) = check_load({index(home): bullets(120, 300)})
    assert finding.line == 84
    assert "25,000 bytes, losing 37 entries" in finding.message


def test_files_at_their_limits_load_whole(home):
    assert check_load({index(home): bullets(200, 125) + "\n\n", "AGENTS.md": bullets(32, 1024)}) == []


def test_one_long_file_is_one_finding_for_all_clients_that_cut_it():
    text = bullets(40, 1024)
    (finding,) = check_load({"AGENTS.md": text, "CLAUDE.md": text})
    assert finding.message.startswith("Kimi CLI and Codex stop at 32 KiB, losing 8 entries")
    assert finding.memory == entry_id("AGENTS.md", text.splitlines()[32][2:])


def test_files_add_up_on_the_way_to_a_folder():
    files = {
        "AGENTS.md": bullets(20, 1024),
        "a/b/AGENTS.md": bullets(20, 1024),
        "c/AGENTS.md": bullets(5, 1024),
    }
    found = {(one.file, one.line, one.message.partition(",")[0]) for one in check_load(files)}
    assert found == {
        ("a/b/AGENTS.md", 13, "Codex stops at 32 KiB of instructions in a/b/"),
        ("AGENTS.md", 13, "Kimi CLI stops at 32 KiB of instructions in a/b/"),
    }


def test_an_override_takes_the_place_of_its_file():
    (finding,) = check_load({"AGENTS.md": bullets(40, 1024), "AGENTS.override.md": "- Short\n"})
    assert finding.message.startswith("Kimi CLI stops")


def test_the_limit_counts_bytes():
    assert check_load({"AGENTS.md": ("- " + "测" * 100 + "\n") * 120})
