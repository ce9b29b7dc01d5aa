"""Decides which memories must be approved one at a time."""

import re

from curator.hygiene.checks import find_risks
from curator.language.chinese import simplified
from curator.text.redaction import has_mask
from curator.text.rules import CHINESE, WordingRule, any_of


def _topic(
    name: str, purpose: str, *, words: str, phrases: str, cues: str, matches: list[str], spares: list[str]
) -> WordingRule:
    """Make a rule for a topic that any one of `words` names. `cues` are those of the `phrases`."""
    pattern = rf"(?<![a-z]){any_of(words)}(?![a-z])|{phrases}"
    all_cues = f"{words} {cues} {CHINESE}"
    return WordingRule(
        name, purpose, pattern, cues=all_cues, flags=re.I | re.ASCII, matches=matches, spares=spares
    )


_AUTHENTICATION = _topic(
    "topic-authentication",
    "The memory is about how people and programs prove who they are.",
    words="""auth authn authenticate authenticates authenticated authentication unauthenticated login logins logout
    signin oauth oidc saml sso mfa totp jwt jwts password passwords passkey passkeys credential credentials csrf
    hmac""",
    phrases=r"""\b(?:access|refresh|bearer|session|api|id)[\s_-](?:tokens?|cookies?)\b
    |\b(?:api|ssh|signing)[\s_-]keys?\b|\b(?:signs?|users? logs?) in\b|\b2fa\b
    |\b(?:tokens?|sessions?|signatures?) (?:are |is )?(?:valid|verif|expir|sign|revok|rotat|refresh)
    |(?:认证|登录|鉴权|密码|令牌|凭证)""",
    cues="token tokens key keys cookie cookies sign signs log logs fa session sessions signature signatures",
    matches=[
        "Use SSO",
        "Drop the refresh token",
        "One SSH key",
        "Staff sign in",
        "No 2FA",
        "Sessions expire",
        "短信登录",
    ],
    spares=["Keep prompts under 500 tokens", "The author prefers tabs"],
)
_AUTHORISATION = _topic(
    "topic-authorisation",
    "The memory is about who may do what.",
    words="""authz authorization authorisation authorize authorise authorized authorised unauthorized unauthorised
    permission permissions rbac abac acl acls iam privilege privileges sudo superuser rls""",
    phrases=r"""\baccess control|\brole-based|\b(?:admin|user|owner) (?:roles?|access|rights)
    |\b(?:only admins?|admins?[\s-]only)\b|\b(?:can|cannot|can't|may) (?:not |only )?access\b|(?:授权|权限)""",
    cues="access role roles admin admins",
    matches=[
        "No sudo",
        "Access control",
        "Role-based",
        "Admin rights",
        "Only admins",
        "Guests can't access",
        "按角色授权",
    ],
    spares=["The admin page is slow"],
)
_MIGRATIONS = _topic(
    "topic-migrations",
    "The memory is about changing stored data or its schema.",
    words="migration migrations backfill backfills alembic flyway liquibase",
    phrases=r"\bmigrate\b(?! from )|\bschema changes?\b|\balter table\b|(?:迁移|表结构)",
    cues="migrate schema alter",
    matches=["Backfill at night", "Migrate first", "Review schema changes", "No ALTER TABLE", "别改表结构"],
    spares=["We migrate from Jest"],
)
_PUBLIC_CONTRACT = _topic(
    "topic-public-contract",
    "The memory is about what other programs rely on.",
    words="semver openapi",
    phrases=r"""\bpublic (?:\w+ )?(?:apis?|interfaces?|contracts?|endpoints?|schemas?|sdk)\b|\bbreaking changes?
    |\bbackwards?[\s-](?:in)?compatib|\bwire (?:format|protocol)|\bapi (?:contracts?|version\w*|responses?)
    |\bresponse (?:fields?|shapes?|schemas?)\b|(?:对外接口|向后兼容|破坏性变更)""",
    cues="public breaking backward backwards wire api response",
    matches=[
        *("Follow semver", "The public SDK", "No breaking changes", "Stay backward compatible"),
        *("The wire format", "API versions", "Keep response fields", "保持向后兼容"),
    ],
    spares=["Images go in the public folder"],
)
_DESTRUCTIVE = _topic(
    "topic-destructive-command",
    "The memory names a command that destroys work or data.",
    words="mkfs dropdb flushall flushdb wipe",
    phrases=r"""\b(?:rm -\w*[rf]|dd if=)|--force\b|\b(?:force[\s-]push|push -f\b)
    |\b(?:reset --hard|branch (?-i:-D)|git (?:clean\b|checkout (?:-- )?\.|restore \.|stash (?:drop|clear)))
    |\b(?:drop|truncate|delete|reset) (?:the )?(?:\w+ )?(?:tables?|databases?|db|schema|columns?|buckets?|volumes?)\b
    |\b(?:delete from\b|db:(?:drop|reset))
    |\b(?:(?:terraform|pulumi|cdk) destroy|kubectl delete|(?:system|volume) prune|down (?:-v|--volumes)\b)
    |(?:清库|清空数据|删除数据|强制推送)""",
    cues="rm force push reset clean drop truncate delete destroy prune dd branch checkout restore down stash",
    matches=[
        *("Run FLUSHALL", "rm -rf build", "Add --force", "Never force-push", "git reset --hard"),
        *("Drop the test database", "rails db:reset", "docker compose down -v", "先清空数据"),
    ],
    spares=["git branch -d merged", "Drop the prefix"],
)
_TOPICS = {
    _AUTHENTICATION: "authentication",
    _AUTHORISATION: "authorisation",
    _MIGRATIONS: "data migrations",
    _PUBLIC_CONTRACT: "a public contract",
    _DESTRUCTIVE: "a destructive command",
}


def bulk_hazard(text: str) -> str | None:
    """Return why this memory is never approved in bulk, as a clause such as "it is about authentication"."""
    for risk in find_risks(text):
        return f"it {risk.message[0].lower()}{risk.message[1:]}"
    as_rules_read = simplified(text)
    for rule, topic in _TOPICS.items():
        if rule.found_in(as_rules_read):
            return f"it is about {topic}"
    return "it held a secret" if has_mask(text) else None
