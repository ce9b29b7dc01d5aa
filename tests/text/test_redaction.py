import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.text.redaction import MASK, find_secrets, has_mask, holds_real_secret, redact
from tests.made_up import HEX, UPPER, made_up

PASSWORD = "v7" + made_up(9)


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("router login pass={}", "EXAMPLE123"),
        ("Sign in as ops / {} on the test box.", PASSWORD),
        ("<password>{}</password>", PASSWORD),
        ("密码改成了 {}", PASSWORD),
        ("https://maps.internal/tiles?key={}&zoom=3", made_up(24)),
        ("The staging password is {}.", PASSWORD),
        ("The password for the admin panel is `{}`", PASSWORD),
        ("**Password:** {}", PASSWORD),
        ("PGPASSWORD={} psql", "swordfish"),
        ('{{"password": "{}"}}', "correct-horse-battery"),
        ("数据库密码：{}，不要改", PASSWORD),
        ("Server=db;Pwd={};Database=shop", PASSWORD),
        ("postgres://app:{}@db.internal:5432/shop", PASSWORD),
        ("redis://:{}@cache", PASSWORD),
        ("https://api.example.com/v1?api_key={}&page=2", made_up(24)),
        ("password={}", "u8" + made_up(12)),
        ("mysql -u root -p{} shop", PASSWORD),
        ("curl -u deploy:{} https://ci.internal", PASSWORD),
        ("Authorization: Bearer {}", made_up(32)),
        ("SIGNING_SECRET={}", made_up(40, HEX)),
        ("Deploy with {}.", "ghp_" + made_up(36)),
        ("密钥是{}请保管", "sk-" + made_up(40)),
        ("The key id is {}", "AKIA" + made_up(16, UPPER)),
        ("Session: {}", f"eyJ{made_up(20)}.eyJ{made_up(30)}.{made_up(30)}"),
    ],
)
def test_masks_the_secret_and_nothing_else(frame, secret):
    text = frame.format(secret)
    assert redact(text) == frame.format(MASK)
    assert holds_real_secret(text)
    assert find_secrets(redact(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "export GITHUB_TOKEN=$TOKEN",
        "token: model-4-1-large-20250101",
        "Login page/v2signup is new.",
        "API_KEY=<your-key>",
        "api_key: your-api-key-here",
        "password=xxx",
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "password = os.environ['DB_PASSWORD']",
        "connect(password=supplied)",
        "const token = process.env.NPM_TOKEN2",
        "password: string",
        "postgres://postgres:postgres@localhost:5432/shop",
        "mysql://user:password@host/db",
        "All tests pass: 120/120",
        "The password is hashed with argon2id.",
        "The password is required.",
        "max_tokens=4096",
        "The token is validated in src/auth/session_v2.py",
        "cache_key = 'user-profile-v2'",
        "Use sk-learn-compatible-estimators everywhere.",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ],
)
def test_leaves_placeholders_and_prose_alone(text):
    assert redact(text) is text


def test_a_sample_is_masked_without_alarm():
    text = "Log in with password: admin123"
    assert has_mask(redact(text))
    assert not holds_real_secret(text)


def test_a_private_key_keeps_its_lines():
    body = [made_up(64), made_up(63), "Qw=="]
    lines = ["-----BEGIN RSA PRIVATE KEY-----", *body, "-----END RSA PRIVATE KEY-----", "Keep it safe."]
    assert redact("\r\n".join(lines)).split("\r\n") == [lines[0], MASK, MASK, MASK, *lines[-2:]]


def test_a_secret_is_masked_wherever_it_recurs():
    assert redact(f"password={PASSWORD}, so type {PASSWORD.upper()}") == f"password={MASK}, so type {MASK}"


def run_python(code, *args):
    return subprocess.run(
        [sys.executable, "-c", code, *args], capture_output=True, text=True, check=True
    ).stdout


def test_ordinary_text_and_common_keys_do_not_load_the_scanner():
    text = (
        f"Commit {made_up(40, HEX)} moved getUserByIdOrThrowV2 to src/modelcontextprotocol/session_helpers.py, "
        f"revision: {made_up(40, HEX)}, see https://docs.example.com/d/{made_up(30)} and use ghp_{made_up(36)}"
    )
    code = "import sys; from curator.text.redaction import *; redact(sys.argv[1]); print(*sys.modules)"
    assert "kingfisher_sdk" not in run_python(code, text).split()


def test_the_scanner_knows_other_providers_even_where_its_cache_cannot_be_written(home):
    for name in ".cache", "Library":
        (home / name).write_text("not a folder")
    code = "import sys; from curator.text.redaction import redact; print(redact(sys.argv[1]))"
    frame = "登录 with {}, then push.\n"
    assert run_python(code, frame.format("dckr_pat_" + made_up(27)).strip()) == frame.format(MASK)


PIECES = [
    "password",
    "=",
    ": ",
    " is ",
    "\n",
    '"',
    "`",
    "://",
    "@",
    ":",
    MASK,
    PASSWORD,
    "token",
    " ",
    "\ud800",
]


@settings(deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_is_idempotent_and_keeps_lines(text):
    masked = redact(text)
    assert redact(masked) == masked
    assert masked.count("\n") == text.count("\n")
