"""Which memories must be approved one at a time."""

from curator.hygiene.checks import find_risks
from curator.hygiene.phrases import Phrase, words_of
from curator.text.redaction import has_mask


def _topic(name: str, words: str, cues: str, pattern: str) -> Phrase:
    """Any of `words` names the topic alone. `pattern` covers what takes several, or is Chinese."""
    return Phrase(
        name, f"{words} {cues} <chinese>", rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])|{pattern}"
    )


_SENSITIVE = (
    _topic(
        "authentication",
        "auth authn authenticate authenticates authenticated authentication unauthenticated login logins logout "
        "signin oauth oidc saml sso mfa totp jwt jwts password passwords passkey passkeys credential credentials csrf "
        "hmac",
        "token tokens key keys cookie cookies sign signs log logs fa session sessions signature signatures",
        r"""\b(?:access|refresh|bearer|session|api|id)[\s_-](?:tokens?|cookies?)\b | \b(?:api|ssh|signing)[\s_-]keys?\b
        | \b(?:sign|log)-in\b | \b(?:signs?|users?~logs?)~in\b | \b2fa\b
        | \b(?:tokens?|sessions?|signatures?)~(?:are~|is~)?(?:valid|verif|expir|sign|revok|rotat|refresh)
        | 认证|验签|登录|鉴权|密码|令牌|凭证""",
    ),
    _topic(
        "authorisation",
        "authz authorization authorisation authorize authorise authorized authorised unauthorized unauthorised "
        "permission permissions rbac abac acl acls iam privilege privileges sudo superuser rls",
        "access role roles admin admins security only",
        r"""\baccess~control | \brole-based | \b(?:admin|user|owner)~(?:roles?|access|rights) | \brow[\s-]level~security
        | \b(?:only~admins?|admins?[\s-]only)\b
        | \bonly~(?:the~)?(?:\w+~)?(?:owner|member|manager|moderator|staff|user)s?~(?:can|may)\b
        | \b(?:can|cannot|can't|may)~(?:not~|only~)?access\b | 授权|权限|只有管理员|仅管理员""",
    ),
    _topic(
        "data migrations",
        "migration migrations backfill backfills alembic flyway liquibase",
        "migrate schema alter column columns",
        r"""\bmigrate\b(?!~from~) | \bschema~changes?\b | \balter~table\b | \brenam\w+~(?:\w+~)?columns?\b
        | 迁移|表结构""",
    ),
    _topic(
        "a public contract",
        "semver openapi",
        "public breaking backward backwards wire api contract contracts response endpoints",
        r"""\bpublic~(?:\w+~)?(?:apis?|interfaces?|contracts?|endpoints?|schemas?|sdk)\b | \bbreaking~changes?
        | \bbackwards?[\s-](?:in)?compatib | \bwire~(?:format|protocol) | \bapi~(?:contracts?|version\w*|responses?)
        | \bresponse~(?:fields?|shapes?|schemas?)\b | \bv\d~endpoints\b
        | 公共接口|公开接口|对外接口|向后兼容|破坏性变更""",
    ),
    _topic(
        "a destructive command",
        "mkfs dropdb flushall flushdb wipe",
        "rm force push reset clean drop truncate delete destroy prune dd branch checkout restore down stash",
        r"""\brm~-\w*[rf] | --force\b | \bforce[\s-]push | \bpush~-f\b | \breset~--hard | \bgit~clean\b
        | \bbranch~(?-i:-D)
        | \b(?:drop|truncate|delete|reset)~(?:the~)?(?:\w+~)?(?:tables?|databases?|db|schema|columns?|buckets?
          |volumes?)\b
        | \bdelete~from\b | \bdb:(?:drop|reset) | \b(?:terraform|pulumi|cdk)~destroy | \bkubectl~delete
        | \b(?:system|volume)~prune | \bdd~if= | \brm~--recursive | \bdown~(?:-v|--volumes)\b
        | \bgit~(?:checkout~(?:--~)?\.|restore~\.|stash~(?:drop|clear)) | 清库|删库|清空数据|删除数据|强制推送|强推""",
    ),
)


def bulk_hazard(text: str) -> str | None:
    """Why this memory is never approved in bulk, as a clause such as "it is about authentication"."""
    for risk in find_risks(text):
        return f"it {risk.message[0].lower()}{risk.message[1:]}"
    words = words_of(text)
    for topic in _SENSITIVE:
        if topic.occurs_in(text, words):
            return f"it is about {topic.meaning}"
    return "it held a secret" if has_mask(text) else None
