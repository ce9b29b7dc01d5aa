"""Lists choices of which a project picks one. The tools are in `curator.language.tools`."""

CHOICES = """
    indent: tab space
    name case: camelcase snake_case kebabcase pascalcase
    case: lowercase uppercase titlecase sentencecase
    spell english: british american
    language: english chinese japanese korean german french spanish portuguese russian italian
    docstring: google numpy sphinx
    : json yaml toml xml csv ini protobuf parquet
    language: javascript typescript
    : java kotlin
    : png jpeg webp svg avif
    : utf8 utf16 latin1 ascii gbk
    hash: bcrypt argon2 scrypt pbkdf2 md5 sha1 sha256
    sign: hs256 rs256 es256
    license: mit gpl agpl lgpl bsd
    : utc localtime
    : cent dollar
    : integer float decimal string uuid ulid cuid nanoid
    : firstperson secondperson thirdperson
    authentication: jwt cookie
    : hourly daily weekly monthly quarterly yearly
    : monday tuesday wednesday thursday friday saturday sunday
    : imperative past present
    : start end
    merge: squash rebase
    : rebase merge
    paginate pagination: cursor offset
    : cookie localstorage sessionstorage
    ending: lf crlf
    : markdown restructuredtext rst asciidoc
    : === ==
    branch: main master develop trunk
"""
"""Each line gives what is chosen, and then the choices."""

OPPOSITES = """
    relative absolute; stdout stderr; async sync; dark light; short long; small large; automatic manual;
    singular plural; ascend descend; soft hard; eager lazy; parallel serial; parallel sequential;
    parallel serially; parallel sequentially; mutable immutable; static dynamic; formal casual;
    active passive; top bottom; http https; accept reject; strict lenient; stateful stateless;
    inclusive exclusive; true false; allowlist denylist; minimize maximize; increase decrease;
    sensitive insensitive; composition inheritance; public private; 1 double; named default;
    optimistic pessimistic; class functional; class function; optin optout; metric imperial; monolith microservice
"""
"""To ask for one word of such a pair is to refuse the other."""

OPPOSED_VERBS = """
    keep delete; add delete; show hide; ignore fix; ignore commit; ignore handle; accept reject; allow reject;
    allow block; allow deny; increase decrease; expand collapse; split combine; minimize maximize;
    keep strip; keep drop; approve reject
"""
