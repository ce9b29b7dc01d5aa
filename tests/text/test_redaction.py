import base64
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.model.memory import entry_id
from curator.text.entry_ids import tracked_id
from curator.text.redaction import MASK, find_secrets, has_mask, holds_real_secret, redact
from curator.text.secrets.proof import is_proven
from curator.text.secrets.scanner import holds_unexplained_token, scan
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
        ("git clone https://{}@git.internal/shop.git", made_up(24)),
        ("https://files.internal/a.csv?sv=2&sig={}&se=3", made_up(32)),
        ("| Service | User | Password |\n|---|---|---|\n| db2024x | app | `{}` |", PASSWORD),
        ("Host | API key\n--- | ---\ndb | {}", made_up(24)),
        ("| User | ops |\n| **Password** | {} (rotates monthly) |", PASSWORD),
        ("- Staging password:\n  - {}\n- build2024x", PASSWORD),
        ("- Passwords:\n  - ask first\n  - staging: {}", PASSWORD),
        ("The password is\r\n{}.", PASSWORD),
        ("The admin password is:\n\n```text\n{}\n```", PASSWORD),
        ("## API key\n\n    {}", made_up(24)),
        ("数据库密码如下：\n{}", PASSWORD),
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
        "| Password policy | Since |\n|---|---|\n| argon2 | 2024-05-01 |",
        "| Token | Value |\n|---|---|\n| color-primary-500 | #1a2b3c |",
        "## Passwords\n\nThey are hashed.\n\nbuild2024x",
        "Git signing key: " + made_up(16, HEX).upper(),
        "Secret: arn:aws:secretsmanager:eu-west-1:210987654321:secret:shop-" + made_up(6),
        "Password: 1Password, under Shop",
        "The design token is space-inline-200",
        "The Vault secret is shop-stripe-2024",
        "secret: prod/shop/db-2024",
        "NEXT_PUBLIC_STRIPE_KEY=pk_live_" + made_up(40),
        "RECAPTCHA_SITE_KEY=" + made_up(40),
        "Use sk-learn-compatible-estimators everywhere.",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ],
)
def test_leaves_placeholders_and_prose_alone(text):
    assert redact(text) is text


@pytest.mark.parametrize(
    ("text", "proven"),
    [
        ("Deploy with ghp_" + made_up(36), True),
        ("NEXT_PUBLIC_KEY=sk_live_" + made_up(30), True),
        ("aws_secret_access_key = " + made_up(40), True),
        ("DOCKER_TOKEN=dckr_pat_" + made_up(27), True),
        ("GEMINI_KEY=AIza" + made_up(35), True),
        ("Firebase apiKey: AIza" + made_up(35), False),
        ("The key id is AKIA" + made_up(16, UPPER), False),
        ("The build is ghp_" + made_up(18), False),
        ("token: build_" + made_up(30), False),
        (f"postgres://app:{PASSWORD}@db.internal/shop", False),
        (f"The password is {PASSWORD}", False),
    ],
)
def test_only_a_providers_own_format_is_proof(text, proven):
    (secret,) = find_secrets(text)
    assert is_proven(text, secret) is proven


def test_ids_of_tracked_entries_do_not_follow_later_changes_to_masking():
    now_shown, now_masked = "Password: 1Password", f"https://{made_up(24)}@git.internal"
    assert tracked_id("AGENTS.md", now_shown) == entry_id("AGENTS.md", f"Password: {MASK}")
    assert tracked_id("AGENTS.md", now_masked) == entry_id("AGENTS.md", now_masked)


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


@pytest.mark.parametrize(
    "text",
    [
        "Password:\n2026-03-14",
        "postgres://app:letmein@localhost/shop",
        "The password is 256-bit.",
        "arn:aws:iam::210987654321:secret:" + made_up(24),
    ],
)
def test_a_date_a_measure_and_a_local_or_public_value_are_no_secrets(text):
    assert find_secrets(text) == []


def test_a_token_for_anonymous_visitors_is_public():
    def token(role):
        claims = base64.urlsafe_b64encode(f'{{"iss":"supabase","role":"{role}"}}'.encode()).decode()
        return f"eyJ{made_up(20)}.{claims.rstrip('=')}.{made_up(40)}"

    assert find_secrets(f"Session: {token('anon')}") == []
    assert find_secrets(f"Session: {token('service_role')}") != []


def test_short_words_are_the_name_of_a_secret_though_together_they_look_random():
    assert find_secrets("secret: prod/xkcd/dbRw2/qzJx/vpc7") == []


@pytest.mark.parametrize(
    ("text", "is_worth_scanning"),
    [
        (f"It was {made_up(32)}", True),
        (f"See https://docs.example.com/pages/{made_up(32)}", False),
        (f"It broke in {made_up(40, HEX)}", False),
        (f"The token is {made_up(40, HEX)}", True),
        (f"DATADOG={made_up(32, HEX)}", True),
    ],
)
def test_only_a_token_that_nothing_explains_loads_the_scanner(text, is_worth_scanning):
    assert holds_unexplained_token(text) is is_worth_scanning


def test_the_scanner_names_the_provider():
    (secret,) = scan("Log in with dckr_pat_" + made_up(27))
    assert secret.kind.startswith("docker")
