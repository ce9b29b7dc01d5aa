"""Further rules for what we mask in our own copies. They have no part in the ids of tracked entries."""

from curator.text.secrets.rule import SecretRule, made_up
from curator.text.secrets.values import could_be_key, is_code, looks_random

_TOKEN_AS_USER = SecretRule(
    "token-as-url-user",
    "A URL gives a token in place of a user's name.",
    r"""://(?P<value>[\w.%~+=-]{16,300})(?::(?:x-oauth-basic)?)?@[\w\[]""",
    kind="token in a URL",
    hints=("://",),
    accepts=lambda match: looks_random(match["value"]),
    matches=[f"https://{made_up(24)}@git.internal/shop.git", f"https://{made_up(24)}:@api.internal"],
    spares=["ssh://deployment-service-user@git.internal/shop.git"],
)
_SIGNED_URL = SecretRule(
    "credential-in-query",
    "A parameter of a URL holds a signature or grants access.",
    r"""[?&;](?:sig|auth|jwt|code|[\w-]{0,20}signature)=(?P<value>[\w.%~+/=-]{12,2000})""",
    kind="token in a URL",
    hints=("://",),
    accepts=lambda match: could_be_key(match["value"]) and not is_code(match["value"]),
    matches=[f"https://files.internal/a?{name}={made_up(24)}" for name in ("sig", "auth", "X-Amz-Signature")],
    spares=["https://shop.internal/?code=summer-discount", "https://files.internal/a?sig=$SIGNATURE"],
)
EXTRA_RULES = (_TOKEN_AS_USER, _SIGNED_URL)
