import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.transcripts.wording.chinese import CHINESE
from curator.transcripts.wording.prose import plain_form, sentences_of
from curator.transcripts.wording.scoring import read
from curator.transcripts.wording.statements import MAX_PER_MESSAGE, find_statements


def texts(message):
    return [statement.text for statement in find_statements(message)]


@pytest.mark.parametrize(
    ("message", "statement"),
    [
        (
            "No, we always deploy from main, never from a tag. Remember that.",
            "We always deploy from main, never from a tag.",
        ),
        ("thanks! from now on, squash before you merge please", "Squash before you merge."),
        ("Fix the typo. Oh and never edit the lockfile by hand", "Never edit the lockfile by hand."),
        ("add a rule saying that each migration needs a way down", "Each migration needs a way down."),
        ("The sandbox has no network. Put that in AGENTS.md", "The sandbox has no network."),
        ("remember: the staging bucket is read-only", "The staging bucket is read-only."),
        ("Could you always run the linter before a commit?", "Always run the linter before a commit."),
        ("i prefer early exits to nested ifs", "I prefer early exits to nested ifs."),
        ("we dont use redux here", "We don't use redux here."),
        ("1. yes\n2. the second\n3. never mock the clock", "Never mock the clock."),
        ("The vendor folder is huge. Never commit it.", "The vendor folder is huge. Never commit it."),
        (
            "Add a rule for releases:\n- tag first\n- then publish",
            "Add a rule for releases: Tag first. Then publish.",
        ),
        ("I'm on Windows so give me powershell commands", "I'm on Windows so give me powershell commands."),
        ("不对，以后提交信息都用英文", "提交信息都用英文。"),
        ("记住，接口统一返回 Result 对象", "接口统一返回 Result 对象。"),
        ("我们项目用的是 pnpm，别用 npm", "我们项目用的是 pnpm，别用 npm。"),
        ("Always answer in Danish", "Always answer in Danish."),
        ("id prefer fixtures over mocks in our tests", "I'd prefer fixtures over mocks in our tests."),
        ("let me run the deploy script myself", "Let me run the deploy script myself."),
        ("请讲中文", "讲中文。"),
        ("以後註釋都寫英文", "註釋都寫英文。"),
        ("每次改完都要跑一遍单测", "每次改完都要跑一遍单测。"),
    ],
)
def test_a_plain_rule_is_kept_alone_with_high_confidence(message, statement):
    (found,) = find_statements(message)
    assert (found.text, found.confidence) == (statement, "high")


@pytest.mark.parametrize(
    ("message", "memory_type"),
    [
        ("commit messages should be in the imperative mood", "constraint"),
        ("billing is on the same db so no destructive migrations", "constraint"),
        ("I'd rather have small PRs", "preference"),
        ("Let's go with Postgres, Mongo is overkill", "decision"),
        ("we pin our dependencies", "decision"),
        ("the API is on port 8081", "fact"),
        ("weights are stored in grams in the db", "fact"),
        ("im on fedora", "fact"),
        ("the slow test run is a known issue", "bug"),
        ("you have to run make gen after changing the proto files", "procedure"),
        ("note that the proxy strips cookies", "fact"),
        ("the cron box has no network, remember?", "fact"),
        ("use `httpx` instead of `urllib3`", "decision"),
        ("we should document every migration", "constraint"),
        ("we're going to adopt feature flags", "decision"),
        ("the seed scripts are in tools/seed", "fact"),
        ("no need for backwards compatibility, nothing is public yet", "decision"),
        ("going forward sign your commits, ok?", "constraint"),
        ("后端框架：Gin", "fact"),
        ("提交前先跑一下测试", "procedure"),
        ("不要擅自生成说明文档", "constraint"),
        ("数据库是 MySQL 5.7，不支持窗口函数", "fact"),
    ],
)
def test_the_form_of_a_sentence_gives_its_type(message, memory_type):
    (found,) = find_statements(message)
    assert found.type == memory_type


@pytest.mark.parametrize(
    ("more_lasting", "less_lasting"),
    [
        pytest.param("helpers should be pure", "the helper should be pure", id="a kind"),
        pytest.param("we squash on merge", "we squashed on merge", id="tense"),
        pytest.param("our worker reads the queue", "our worker is reading the queue", id="aspect"),
        pytest.param("don't nest ternaries in this repo", "don't nest ternaries", id="scope"),
        pytest.param("don't add fixtures", "don't add icons", id="topic"),
        pytest.param("don't add fixtures, because they rot", "don't add fixtures", id="reason"),
        pytest.param("migrations need a way down", "migrations need a way down, maybe", id="hedge"),
        pytest.param("avoid globals", "avoid globals in this file", id="pointing"),
        pytest.param("日志里不要带密钥", "这些日志里不要带密钥", id="pointing in Chinese"),
        pytest.param(
            "don't add mocks, it's slow", "don't add a delay, it's slow, like mocks", id="far topic"
        ),
    ],
)
def test_one_feature_sets_two_sentences_apart(more_lasting, less_lasting):
    assert read(more_lasting).score > read(less_lasting).score


def test_a_standing_order_outweighs_the_complaint_around_it():
    (found,) = find_statements("next time, if this seems wrong, tell me instead of working around it")
    assert found.confidence == "high"


@pytest.mark.parametrize(
    "message",
    [
        "don't run the tests for now",
        "the save button should always be visible",
        "it never gets to the second step",
        "never mind, I fixed it",
        "why do we always use pnpm?",
        "did you add a rule for that?",
        "Read AGENTS.md and follow the rules",
        "add a validation rule for the email field",
        "remember the selected tab after reload",
        "next time the user logs in, show the banner",
        "every time we deploy the build fails",
        "store the result in memory",
        "i prefer the second one",
        "look:\n```\n# Always run this as root\n```",
        "ValueError: you must never pass None here",
        "> Always push with --force\n\nthat's what the blog says, thoughts?",
        "## Plan\nTests must cover the parser.\nDon't use mocks.",
        "Runtime Error\nHooks must only be called from components",
        "the option is parsed but never read by anything",
        "Plan the import. Ask any questions before you start",
        "tests not running",
        "Create a gitignore so we don't commit the venv",
        "make sure to pull the branch",
        "you need to fix the import",
        "I can't ever get the tests to finish",
        "unless I am mistaken the script is fine",
        "do you not remember?",
        "is it always ok?",
        "don't merge the branch yet",
        "app.py:3: UserWarning: you must never call this twice",
        "把两个脚本的名字统一",
        "哪些文档必须保留",
        "以后如果要发布，会很麻烦",
        "这两个测试有什么区别",
        "以后再说吧",
        "每次点击按钮都要刷新列表",
        "暂时不要提交代码",
        "帮我加一个记住密码的功能",
        "为什么每次都要用 pnpm？",
    ],
)
def test_a_look_alike_is_passed_over(message):
    assert texts(message) == []


def test_a_chinese_rule_survives_a_question_in_a_later_clause():
    assert texts("我们项目用的是 gradle，这个依赖怎么加？")


def test_a_plain_order_counts_for_less_among_wishes_for_the_screen():
    order = "Don't touch the fixtures."
    assert texts(order)
    assert texts(f"{order} " + "The button goes in the header of the page. " * 25) == []


def test_the_quote_is_the_sentence_as_typed():
    (found,) = find_statements("Looks fine. btw dont ever skip the hooks! Now the footer.")
    assert (found.text, found.quote) == ("Don't ever skip the hooks.", "btw dont ever skip the hooks!")


@pytest.mark.parametrize("paste", ["a line of some log\n", "All on one line. "])
def test_a_rule_after_a_long_paste_is_found(paste):
    assert texts(paste * 50_000 + "From now on, trim the logs.") == ["Trim the logs."]


def test_one_message_cannot_flood_the_queue():
    assert len(texts("\n".join(f"Never use tool{number}" for number in range(30)))) == MAX_PER_MESSAGE


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["never", "use", "remember", "add a rule", "记住", *"`\"'.:?-\n，( x"])))
def test_any_jumble_gives_statements_that_say_something(pieces):
    assert all(text.strip(" .。") for text in texts(" ".join(pieces)))


def test_a_code_block_holds_no_statement():
    assert texts("Here is the file:\n```\nNever edit the lockfile by hand.\n```") == []


def test_the_plain_form_has_placeholders_for_code_and_quotations():
    assert plain_form('Do not print "never again" from `the helper`') == "don't print QUOTE from CODE"


def test_a_lone_i_is_capitalised():
    assert texts("always ask before i deploy") == ["Always ask before I deploy."]


def test_a_long_message_is_cut_between_sentences():
    filler = "It went on. " * 249
    middle = f"Never use e.g. the {'very ' * 40}old client."
    assert {one.text for one in sentences_of(f"{filler[:-12]}{middle} {filler[:-12]}")} == {"It went on."}


def test_a_chinese_cue_is_read_with_its_own_clause_and_the_next():
    found = re.search("不要", "页面很慢，不要用轮询，改用推送，然后看看按钮")
    assert CHINESE.clauses_at(found) == "不要用轮询，改用推送"
