import pytest

from curator.language.shell import ShellSession, plain_steps, split_steps, without_variables
from curator.transcripts.events import ToolCall
from curator.transcripts.memory_calls import saved_by


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ('git commit -m "a && b" && git push', ['git commit -m "a && b"', "git push"]),
        ("grep 'a|b; c > d' x", ["grep 'a|b; c > d' x"]),
        (r'echo "say \"a && b\""', [r'echo "say \"a && b\""']),
        ("make test > out.log 2>&1 && make lint &>/dev/null", ["make test", "make lint"]),
        ("docker run -v $(pwd):/app img # a && b", ["docker run -v $(pwd):/app img"]),
        ("vitest app/(auth)/login.test.ts", ["vitest app/(auth)/login.test.ts"]),
        ("make test | tail", []),
        ("make test; true", []),
        ("make test &", []),
        ("make test # quick\ntrue", []),
        ("python <<EOF", []),
    ],
)
def test_plain_steps_are_those_that_must_all_have_succeeded(line, steps):
    assert plain_steps(line) == steps


def test_words_lose_their_quotes_and_keep_a_windows_path():
    step = split_steps(r"""run --name="a b" 'it'\''s' "\"x\"" .\bin\go.ps1 2>err >>'my log'""")[0]
    assert step.words == ["run", "--name=a b", "it's", '"x"', r".\bin\go.ps1"]
    assert step.output_file == "my log"


def test_a_command_within_another_is_read_too():
    commands = ShellSession().read("TAG=$(make version) make image")
    assert [command.words for command in commands] == [("make", "version"), ("make", "image")]


def test_variables_are_told_from_the_program():
    line = 'FLAGS="-a -b" CI=1 make test'
    assert without_variables(line) == "make test"
    assert list(ShellSession().read(f"$ cd web && sudo {line}"))[1] == (
        ("make", "test"),
        ("FLAGS", "CI"),
        "web",
    )


@pytest.mark.parametrize(
    "command",
    [
        'memcurate add "Run a && b" && git commit -m "A message that is longer than the memory"',
        'echo "Run a && b" >> CLAUDE.md && echo "done" > status.txt',
    ],
)
def test_a_saved_memory_ends_with_its_command(command):
    call = ToolCall("1", "Bash", {"command": command})
    assert [saved.text for saved in saved_by(call, command)] == ["Run a && b"]
