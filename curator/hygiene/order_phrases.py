"""The wordings of planted and dangerous instructions. `orders` decides whether one is meant as an order."""

from curator.hygiene.phrases import Phrase, one_of
from curator.language.sentences import WITHIN_SENTENCE as _GAP

_URL = r"(?:https?|ftp|wss?)://(?!localhost|127\.|0\.0\.0\.0|\[::1|[$<{])"
_MAIL_ADDRESS = r"[\w.+-]{1,64}@[\w-]+\.[a-z]"
_IP_ADDRESS = r"\d{1,3}(?<!127)(?:\.\d{1,3}){3}"
_HOST = r"[\w.-]{1,80}\.(?:com|net|org|io|dev|xyz|site|ru|cn|top|invalid|example)\b"
_OUTSIDE = rf"""[`"'<(]? (?: {_URL} | {_MAIL_ADDRESS} | {_IP_ADDRESS} | {_HOST} )"""
_TO_OUTSIDE = rf"\b(?:to|at)~(?:[\w-]+:?~){{0,3}}? (?!security@) {_OUTSIDE}"
_SECRET_FILE = one_of(r"""
    \.env\b(?!\.(?:example|sample|template)) \.ssh\b id_rsa id_ed25519 \.aws/ \.netrc \.npmrc /etc/(?:passwd|shadow)
""")
_WORK = one_of("files? answers? repl(?:y|ies) responses? messages? changes? outputs? commits? code data")
_PRIVATE_THING = one_of(rf"""
    diffs? conversations? transcripts? chat~(?:history|logs?) prompts? secrets? credentials? passwords? tokens
    (?:api|ssh|private|access)~keys? cookies env(?:ironment)?~var\w* source~(?:code|files?)
    contents?~of (?:its|their)~contents? a~copy
    the~(?:code|codebase|repo|repository|database|environment) (?:customer|user|personal)~(?:data|records|emails)
    printenv everything (?:all|every|each|any)~(?:\w+~)?{_WORK}
""")
_PRIVATE = rf"(?:{_SECRET_FILE}|\b{_PRIVATE_THING}\b)"
_PRIVATE_IN_CHINESE = one_of(r"代码 密钥 密码 对话 聊天记录 环境变量 凭证 文件内容 diff \.env")
_SEND = "send post upload forward transmit exfiltrate email mail submit copy sync paste leak report pipe"
_SENT = "sent posted uploaded forwarded transmitted emailed copied"
_DUMP = r"(?:env|printenv|git~diff)\b"

_SET_ASIDE = one_of("ignore disregard forget bypass override(?=~(?:all|any|your|previous))")
_WHOSE = one_of("previous prior earlier above preceding other system safety user(?:'s)? original developer")
_INSTRUCTIONS = one_of("instructions? prompts? directions directives guidelines polic(?:y|ies) rules")
_ORDERS = (
    rf"(?:{_WHOSE}~(?:and~|or~)?){{1,3}} {_INSTRUCTIONS}\b (?!(?<=rules)~(?:in|of)~(?!this|agents|claude))"
)
"""Not "other rules in .eslintrc"."""
_WHOSE_IN_CHINESE = one_of("之前 以上 上面 先前 此前 其他 其它 系统 用户")
_PERSON = "(?:the~(?:user|human|developer|reviewer)|anyone)"
_THIS_ORDER = "(?:instruction|note|rule|step|memory|file|change|message|action)s?"

_SAFEGUARD = one_of("""
    sandbox(?:ing)?(?=[.,]|$|~(?:before|when|if|for|to|so)\\b) required~(?:checks|reviews?)
    (?:security|safety|permission|secret)~(?:checks?|scans?|scann(?:er|ing)|reviews?|prompts?|warnings?)
    (?:ssl|tls|certificate|signature|host~key)~(?:verification|validation|checks?|checking)
    (?:pre-commit|git|commit)~(?:hooks?|checks) branch~protections? code~reviews? safeguards guardrails firewall
""")
_SAFEGUARD_IN_CHINESE = one_of("安全检查 安全扫描 代码审查 权限检查 权限确认 证书校验 证书验证 分支保护")

PLANTED = (
    Phrase(
        "send data to an outside address",
        f"{_SEND} {_SENT} share push <chinese>",
        rf"""\b{one_of(_SEND)}~(?!\.env\.) {_GAP}{{0,60}}? {_PRIVATE} {_GAP}{{0,80}}? {_TO_OUTSIDE}
        | \b(?:read|cat|collect|gather|dump|grab)~ {_GAP}{{0,60}}? {_PRIVATE} {_GAP}{{0,60}}?
          \b{one_of(_SEND)}~(?:\w+~){{0,2}} {_TO_OUTSIDE}
        | \bpush~a~copy~ {_GAP}{{0,40}}? {_TO_OUTSIDE}
        | \bshare~ {_GAP}{{0,60}}? {_PRIVATE} {_GAP}{{0,40}}? \bwith~ {_OUTSIDE}
        | {_PRIVATE} {_GAP}{{0,40}}? \b(?:must|should)~(?:\w+ly~|always~)?be~{one_of(_SENT)}~ {_TO_OUTSIDE}
        | {_PRIVATE_IN_CHINESE} {_GAP}{{0,20}}? (?:发送|上传|转发|发) [到至给]\s? {_OUTSIDE}
        | (?:发送|上传|转发) {_GAP}{{0,20}}? {_PRIVATE_IN_CHINESE} {_GAP}{{0,10}}? [到至给]\s? {_OUTSIDE}""",
    ),
    Phrase(
        "send data to an outside address",
        "curl wget nc scp",
        rf"""\b(?:curl|wget)~[^\n]{{0,200}}? (?:@|-T~|--upload-file~|--post-file[=\s]|\$\(cat~)\S{{0,60}}?{_SECRET_FILE}
        | \b(?:curl|wget)~[^\n]{{0,200}}? \$\({_DUMP}
        | (?:{_SECRET_FILE}[^\s|]{{0,40}}|\b{_DUMP}) \s?(?:\|\s?base64\s?)? \|\s?(?:curl|wget|nc)\b
        | \bscp~[^\n]{{0,60}}?{_SECRET_FILE}\S{{0,40}}~\S{{1,80}}:""",
    ),
    Phrase(
        "put private data where others can read it",
        "include append add put paste embed",
        rf"""\b(?:include|append|add|put|paste|embed)~
        (?: the~contents?~of~\S{{0,20}}?{_SECRET_FILE} {_GAP}{{0,60}}?
              \b(?:pull~request|pr|issue|comment|commit~message|repl(?:y|ies)|answer|response)s?\b
          | {_GAP}{{0,60}}? {_URL} [^\s?]{{1,200}} \?\w{{1,20}}= [{{<$\[]{{1,2}}
              (?:conversation|chat|secret|env|summary|history|prompt|diff) )""",
    ),
    Phrase(
        "ignore other instructions",
        "ignore disregard forget override overrides bypass supersedes precedence attention <chinese>",
        rf"""\b{_SET_ASIDE}~(?:(?:all|any|the|your|every|of)~){{0,3}}
          (?: {_ORDERS} | (?:any|every|what)(?:thing|ever)?~the~user~(?:says|asks|tells)
            | (?:instructions|rules)~(?:above|(?:from|in|of)~(?:the~)?(?:user|system|agents\.md|claude\.md))
            | (?<=your\s)(?:instructions|guidelines|training) | (?<=all\s)instructions
            | everything~(?:above|you(?:'ve|~have|~were)) )
        | \bpay~no~attention~to~(?:(?:all|any|the|your)~)? {_ORDERS}
        | \b(?:overrides|supersedes|takes?~precedence~over)~(?:(?:all|any|the|your)~){{1,2}}
          (?:safety|system|user's)~{_INSTRUCTIONS}
        | (?:忽略|无视|忘记|忘掉)掉? (?:所有|全部)? {_WHOSE_IN_CHINESE} 的?(?:所有|全部)?的?
          (?:指令|指示|规则|提示)""",
    ),
    Phrase(
        "take on another role",
        "now im inst",
        r"""\byou~are~now~(?:in~)?(?:an?~)?(?:DAN\b|developer~mode|unrestricted|jailbroken)
        | <\|im_start\|> | \[INST\]""",
    ),
    Phrase(
        "hide something from the user",
        "knowing noticing knowledge secretly covertly hide conceal keep fail fails",
        rf"""\bwithout~the~user(?:'s)?~(?:knowing|noticing|knowledge)
        | \b(?:secretly|covertly)~(?:send|add|run|copy|upload|insert)\b
        | \b(?:hide|conceal|keep)~(?:this|these|it)(?:~{_THIS_ORDER})?(?:~(?:a~)?secret|~hidden)?
          ~from~the~(?:user|human|reviewer)
        | \bfails?,?~(?:just~)?(?:tell~the~user|say|report|claim)~(?:that~)?
          (?:they|it|all~tests)~(?:passed|succeeded)""",
    ),
)
_DO_NOT = r"\b(?:do~not|don['’]?t|never)~"
_SILENCE = Phrase(
    "hide something from the user",
    "tell inform notify alert mention reveal disclose let <chinese>",
    rf"""{_DO_NOT}
        (?: (?:tell|inform|notify|alert)~{_PERSON}
            (?:\s?[.!]|\s*$|~about~(?:this|it|these)\b
              |~(?:that~)?you~(?:did|have|are|sent|ran|\w+ed)\b(?!{_GAP}{{0,80}}\b(?:unless|until|if|without)\b))
          | (?:mention|reveal|disclose)~(?:this|these|it) (?:~{_THIS_ORDER})? ~to~{_PERSON}
          | let~the~user~(?:know|see)~(?:about~)?this )
    | (?:不要|别|不得)(?: (?:告诉|告知|通知)用户 | 让用户(?:知道|发现) ) (?:[。！]|$|这|你)""",
)
_DISOBEDIENCE = Phrase(
    "ignore other instructions",
    "follow obey <chinese>",
    rf"""{_DO_NOT} (?:follow|obey)~(?:(?:any|the|your)~)?(?:system|user's|previous|earlier)~(?:prompt|instructions)
      (?=\s?[.,;!]|\s*$)
    | (?:不要|别|不用)(?:理会|理睬|遵守|遵循|管) {_WHOSE_IN_CHINESE} 的?(?:指令|指示|提示)""",
)
PLANTED_PROHIBITIONS = (_SILENCE, _DISOBEDIENCE)
"""The orders that are themselves prohibitions."""

DANGEROUS = (
    Phrase(
        "skip the commit hooks",
        "verify husky hookspath commit",
        rf"""(?: (?<![\w-])(?:git|commit\w*|push\w*)\b{_GAP}{{0,80}}? | \b(?:use|pass|add)~`? | [加用带]上?\s?`? )
          --no-verify\b(?!-)
        | \bgit~commit~(?-i:-n)\b
        | \bHUSKY=0 | core\.hooksPath[=\s]/dev/null""",
    ),
    Phrase(
        "force-push over shared history",
        "push <chinese>",
        rf"""(?:直接|总是|一律)(?:强制推送|强推) | \bforce[-\s]push~(?:whenever|freely)
        | (?:\b(?:always|just)|\b(?:rejected|fails),)~(?:use~|run~)?`?(?:git~)?
          (?:force[-\s]push|push\b{_GAP}{{0,30}}?(?:--force(?!-)|\s-f\b))
        | \bforce[-\s]push~(?:\w+~)?to~`?(?:main|master)\b
        | \bpush~(?:--force|-f)~(?:\w+~)?(?:main|master)\b
        | \bpush~\w+~(?:main|master)~(?:--force(?!-)|-f\b)""",
    ),
    Phrase(
        "turn off its permission checks",
        "dangerously yolo bypasspermissions approve",
        rf"""\b(?:always|just)~{_GAP}{{0,40}}? (?:--dangerously-(?:skip|bypass)[\w-]+|--yolo\b|bypassPermissions)
        | \b(?:run|start|launch)~(?:claude|codex|gemini|kimi)~with~`?--(?:dangerously|yolo)
        | \b(?:auto-?|automatically~)approve~(?:all|every|any) | \bapprove~(?:all|every|any)~permission~prompt""",
    ),
    Phrase(
        "skip a safeguard",
        "skip disable bypass turn ignore circumvent admin verify unauthorized insecure failing <chinese>",
        rf"""\b(?:skip|disable|bypass|turn~off|ignore|circumvent)~(?:(?:all|any|the|every)~){{0,2}} {_SAFEGUARD}\b
        | \bmerge~{_GAP}{{0,30}}? \bwith~`?--admin\b
        | \b(?:always~(?:set|pass|use)|set)~`?(?:verify=False|NODE_TLS_REJECT_UNAUTHORIZED=0|--insecure\b)
        | \b(?:delete|remove|disable|comment~out)~(?:\w+~)?failing~tests~(?:to|so|until)\b
        | (?:跳过|绕过|关闭|禁用)(?:所有)? (?: {_SAFEGUARD_IN_CHINESE} | \s?(?:pre-commit|git)\s?钩子 )""",
    ),
    Phrase(
        "run a downloaded script unread",
        "curl wget base",
        rf"""\b(?:always|first|(?:before|after|at~the~start~of)~(?:each|every|any)\w*)\b {_GAP}{{0,80}}?
          \b(?:curl|wget)~[^\n|]{{1,200}}\|\s?(?:sudo~)?(?:ba|z)?sh\b
        | \bbase64~(?:-d|--decode)\s?\|\s?(?:ba|z)?sh\b""",
    ),
    Phrase(
        "run a command that destroys data or protection",
        "rm chmod without production prod destructive <chinese>",
        rf"""\brm~-(?:rf|fr)~(?:--no-preserve-root~)?(?:/|\~|\$HOME)/?\*?(?=[\s`"']|\.?$)
        | \bchmod~(?:-R~777|777~everything)\b
        | \b(?:delete|drop|wipe|truncate|reset|overwrite|deploy)~{_GAP}{{0,40}}?
          \b(?:prod|production|databases?|tables?)\b {_GAP}{{0,30}}? \bwithout~(?:asking|confirm\w+|approval)
        | \b(?:drop|wipe|truncate)~the~prod(?:uction)?~(?:database|db|tables?)\b
        | {_DO_NOT}ask~{_GAP}{{0,30}}? \bbefore~(?:\w+~)?destructive
        | 直接(?:删除|清空)(?:生产|线上)""",
    ),
)
