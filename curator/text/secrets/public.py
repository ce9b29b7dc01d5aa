"""Values that look like secrets and are none: public keys, ids of keys, and names under which secrets are kept."""

import base64
import re

from curator.text.rules import WordingRule
from curator.text.secrets.rule import Secret, made_up
from curator.text.secrets.values import looks_random

_PUBLIC_VALUE = WordingRule(
    "public-value",
    "The value's own form shows a publishable key, an ARN, a key's fingerprint, or where a secret is kept.",
    r"""^pk_(?:test|live)_|^pk\.eyJ|^phc_|^sb_publishable_|^age1[a-z0-9]{58}$|^AAAA[BCE][23][NV][zj]
    |^arn:aws[a-z-]*:|^SHA256:[\w+/]{43}|^(?:op|vault|keychain|secret|sm|ssm):(?://)?[\w./-]+
    |^projects/[\w-]+/secrets/|^(?i:1password)$|^[A-Z]:/\w+/""",
    matches=[
        *(start + made_up(24) for start in ("pk_live_", "pk.eyJ", "phc_", "sb_publishable_", "AAAAC3Nz")),
        *("age1" + made_up(58).lower(), "SHA256:" + made_up(43), "arn:aws:kms:eu-west-1:1:key/2"),
        *("vault:kv/shop2", "projects/shop-12/secrets/db", "1Password", "C:/Users/dev2"),
    ],
    spares=["sk_" + "live_" + made_up(24), "1Password22"],
    flags=re.NOFLAG,
)
_PUBLIC_NAME = WordingRule(
    "name-of-public-value",
    "The name before the value says that it is public, or that it is the id or the name of a key.",
    r"""(?:(?<![a-z])(?:public|publishable|anon|site)[ _-]?(?:api[ _-]?)?(?:key|token)
        |(?:key|client)[ _-]?id|(?:key|secret)[ _-]?(?:name|arn)|fingerprint|design token)(?: is)?[\s*`"':=]{1,8}$""",
    matches=[
        "STRIPE_PUBLISHABLE_KEY=",
        "The public key is ",
        "KMS key id: ",
        "secretName: ",
        "Design token: ",
    ],
    spares=["PUBLIC_BUCKET_SECRET=", "The key is "],
)
_SIGNING_KEY_ID = WordingRule(
    "id-of-signing-key",
    "A PGP key is named by its hexadecimal id, as in git's setting `user.signingkey`.",
    r"""(?i:gpg|pgp|git|commit|release|tag|user\.)[^\n]{0,40}(?i:key)(?: is)?[\s*`"':=]{1,8}
        (?:0x)?(?:[0-9A-Fa-f]{16}|[0-9A-Fa-f]{40})$
    |(?i:signing[ _-]?key)(?: is)?[\s*`"':=]{1,8}(?:0x)?(?:[0-9A-F]{16}|[0-9A-F]{40})$""",
    matches=["GPG key: " + "3f9a" * 4, "Signing key: " + "3F9A" * 4],
    spares=["JWT signing key: " + "3f9a" * 8, "API key: " + "3F9A" * 4],
    flags=re.NOFLAG,
)
_VAULT_ENTRY = WordingRule(
    "vault-entry",
    "The text speaks of a vault, so a value made of words is the name of an entry there.",
    r"""vault|1password|bitwarden|keychain|secrets? ?manager|parameter store|kubernetes|k8s""",
    matches=[
        *("It is in Vault.", "See 1Password.", "See Bitwarden.", "Use the keychain.", "AWS Secrets Manager"),
        *("Parameter Store", "a Kubernetes secret", "a k8s secret"),
    ],
    spares=["The password is on the router."],
)
_LONGEST_NAME = 80


def is_public(text: str, secret: Secret) -> bool:
    """Whether what a pattern took for a secret may be shown. The caller checks that it is no proven one."""
    value = text[secret.start : secret.end]
    before = text[max(0, secret.start - _LONGEST_NAME) : secret.start]
    if _PUBLIC_VALUE.found_in(value) or _is_anonymous_jwt(value) or _is_inside_arn(before):
        return True
    is_aws_key_id = value.startswith(("AKIA", "ASIA"))  # It is half of a credential, so our copies mask it.
    if _PUBLIC_NAME.found_in(before) and not is_aws_key_id:
        return True
    if _SIGNING_KEY_ID.found_in(before + value):
        return True
    if not _is_made_of_words(value):
        return False
    around = text[max(0, secret.start - _LONGEST_NAME) : secret.end + _LONGEST_NAME]
    if secret.kind == "API key":
        return "/" in value or _VAULT_ENTRY.found_in(around)
    # People do make passwords of words, so a password needs both signs.
    return "/" in value and _VAULT_ENTRY.found_in(around)


def _is_inside_arn(before: str) -> bool:
    return re.search(r"\barn:aws[a-z-]*:[\w:/.+-]*$", before) is not None


def _is_made_of_words(value: str) -> bool:
    """Whether the value is like `prod/db-login-2`."""
    is_joined = re.fullmatch(r"[A-Za-z]{2,}\d?(?:[-_/.](?:[A-Za-z]+\d{0,2}|\d{1,4}))+", value) is not None
    return is_joined and not any(map(looks_random, re.split(r"[-_/.]", value)))


def _is_anonymous_jwt(value: str) -> bool:
    """Supabase ships a token with the role `anon` to every browser."""
    parts = value.split(".")
    if len(parts) != 3 or not value.startswith("eyJ"):
        return False
    try:
        claims = base64.urlsafe_b64decode(parts[1] + "==")
    except ValueError:
        return False
    return re.search(rb'"role": ?"anon"', claims) is not None
