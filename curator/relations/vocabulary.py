"""Lists the English that matters when two statements are compared."""

from curator.language.negation import NEGATING_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(text: str) -> dict[str, str]:
    """Read entries such as `meaning: wording, other wording;` into a look-up by wording."""
    entries = (entry.split(":") for entry in text.split(";") if entry.strip())
    return {
        " ".join(wording.split()): meaning.strip()
        for meaning, wordings in entries
        for wording in wordings.split(",")
    }


AUXILIARIES = _words(
    "do does did is are was were be been being am must should shall will would may can has have had"
)
ARTICLES = _words("the a an our")
COPULAS = _words("is are be : = called")
SCOPE_PREPOSITIONS = _words("in for on at within inside during under across outside")
PREPOSITIONS = SCOPE_PREPOSITIONS | _words("to from with by into via through of as onto against about per")
FILLERS = (
    (AUXILIARIES - {"may", "can"})
    | (PREPOSITIONS - {"outside"})
    | COPULAS
    | _words("""
        a an the this that these those it its we our us you your i me my they their them there here please
        always all any every each everywhere everything ever also just really simply strictly very still now currently
        use uses used using done doing need needs needed require requires required requirement mandatory
        prefer prefers preferred preference favor favour encouraged recommended like likes love loves want wants enjoys
        follow follows following get gets got which so own up note important remember rule
        project repo repository codebase team itself yourself based than exactly directly straight instead way
    """)
)
"""The presence or absence of these words changes nothing."""

CLAUSE_STARTERS = _words(
    "use always prefer run just only do go put keep write add call ask make let we you it they instead please"
)
CONNECTIVES = _words("before after then when unless until without rather except even but and because")
NEGATIONS = NEGATING_WORDS
NEGATED_FORMS = _table("""
    enable: disable, disables, disabled, disabling, off;
    include: exclude, excludes, excluded, omit, omits, omitted;
    may: forbid, forbids, forbidden, prohibited, prohibit, banned, ban, disallow, disallowed, discouraged;
    commit: gitignored, untracked;
    like: dislike, dislikes, hate, hates;
    run: skip, skips, skipped, skipping;
    optional: unnecessary, optional
""")
"""These words say "not" and something more."""

PHRASES = _table("""
    never: out of; caller: called by; manual: by hand; optin: opt in; optout: opt out;
    rather: instead of, rather than, in place of, as opposed to, in preference to;
    not: no longer, free of, stay away from, steer clear of, refrain from, stop using, is against,
        are against, decided against, advise against, recommend against; sometimes: not always;
    unnecessary: not required, not needed, not necessary, not mandatory, no need, need not, not need, not have
        to, not require;
    must: make sure, be sure, has to, have to, ought to, stick to, stick with, reach for, go with, rely on, at
        all times, from now on, at all, in order, for good, and so on, a lot;
    atmost: at most, no more than, not more than, up to, not exceed, never exceed, less than, fewer than, limited
        to, capped at, no longer than, or less, or fewer, shorter than, smaller than, no larger than;
    atleast: at least, no less than, or newer, or later, or higher, or above, or more, and above, and later,
        and newer, and up, at or above, or greater; before: prior to, ahead of; then: followed by, and then;
    when: as long as, in case, every time, each time, any time; except: apart from, other than, but for;
    enable: turn on, turned on, switch on, switched on;
    disable: turn off, turned off, switch off, switched off;
    may: feel free, is fine, are fine, is ok, is okay; formerly: we used to, it used to;
    pr: pull request, pull requests, merge request, merge requests; e2e: end to end;
    env: environment variable, environment variables, env var, env vars, env variable, env variables;
    typehint: type hint, type hints, type annotation, type annotations;
    typecheck: type check, type checking, type checker, type checks, type checked;
    timeout: time out, times out, timed out; timezone: time zone; login: log in, sign in;
    rollback: roll back; setup: set up; backup: back up, backed up; frontend: front end; backend: back end;
    cli: command line; ci: continuous integration; test: test suite; mode: color scheme, colour scheme;
    lockfile: lock file; commit: check in, checked in;
    hardcode: hard code, hard coded, hard coding; localtime: local time, local timezone; after: only after;
    before: only before; camelcase: camel case; snake_case: snake case; kebabcase: kebab case;
    pascalcase: pascal case; lowercase: lower case; uppercase: upper case; titlecase: title case;
    sentencecase: sentence case; githubactions: github actions; gitlabci: gitlab ci;
    azurepipelines: azure pipelines; gcp: google cloud; sqlserver: sql server;
    styledcomponents: styled components; cssmodules: css modules; vscode: vs code; piptools: pip tools;
    reactquery: react query, tanstack query; datefns: date fns; mui: material ui; newrelic: new relic;
    approuter: app router; pagesrouter: pages router; oneoff: one off; secondperson: second person;
    thirdperson: third person; firstperson: first person; redux: redux toolkit;
    esm: es modules; compose: jetpack compose; coredata: core data
""")

SYNONYMS = _table("""
    may: can, allow, allows, allowed, permit, permitted, acceptable, freely, okay, ok;
    atmost: max, maximum, limit, limited, cap, capped; atleast: min, minimum; may: fine;
    when: whenever, if, while, where; after: once; even: including; but: however, whereas;
    store: keep, kept, stay, remain, live, lives, reside, locate, location, save, persist, place, put, belong,
        go, goes, sit, found, define, retain; write: written, wrote; run: ran, execute, execution, invoke;
    file: filename; i18n: translation, translations; draw: drawn; choose: chosen; take: taken; give: given;
    build: built; send: sent; make: made; create: open; add: include, contain; delete: remove, erase;
    edit: modify, touch, alter; check: verify; start: begin, launch; get: retrieve; throw: raise, thrown;
    show: display, shown; update: bump; reply: answer, response, respond; short: brief, concise, terse, succinct;
    long: verbose, lengthy, detailed; read: load; ask: confirm, confirmation; directory: folder, dir;
    doc: documentation, document; character: char, column; config: configuration, configure, setting;
    dependency: dep, deps; database: db; production: prod; development: dev; application: app;
    environment: env; authentication: auth; function: func; argument: arg; parameter: param; variable: var;
    library: lib; image: picture; error: exception; secret: credential; format: formatter; lint: linter;
    log: logger; manage: manager, management; bundle: bundler; deploy: deployment; install: installation;
    indent: indentation; approve: approval; review: reviewer;
    generate: autogenerate; expire: expiry, expiration, ttl; retry: retries; mode: theme; pr: prs, mr;
    postgres: postgresql, pg; mongodb: mongo; kubernetes: k8s; javascript: js; typescript: ts;
    node: nodejs, node.js; next: nextjs, next.js; vue: vuejs, vue.js; dayjs: day.js;
    moment: moment.js, momentjs; tailwind: tailwindcss; sass: scss; commonjs: cjs; yaml: yml;
    async: asynchronous, asynchronously; sync: synchronous, synchronously; automatic: automatically, auto;
    manual: manually; eager: eagerly; lazy: lazily; local: locally; global: globally;
    daily: nightly; uuid: uuidv4, uuidv7, guid;
    large: big, huge; small: tiny; fast: quick;
    behavior: behaviour; color: colour; license: licence; convention: conventional; ticket: issue;
    1: one, single; 2: two, twice; 3: three; 4: four; 5: five; 6: six; 7: seven; 8: eight; 9: nine; 10: ten;
    12: twelve; 15: fifteen; 20: twenty; 30: thirty; 0: zero
""")
"""A synonym is looked up by its word, and then by its stem."""

LIGHT_VERBS = """
    add run write store make set create send get call handle apply pin target host implement give provide
    listen leave happen take
"""
LIGHT_NOUNS = """
    code file directory line message style convention format name value tool framework module command
    user first version number standard proper
"""
"""One wording of a statement may have these and another lack them."""

SCOPE_WORDS = """
    unit integration e2e smoke ci local global production staging development test debug release legacy old
    frontend backend server client mobile web desktop admin internal external public private cli api worker
    python javascript typescript rust golang java kotlin swift ruby php sql yaml json markdown html css shell
    linux macos windows ios android docker script example doc notebook plugin core main feature hotfix
    only except unless formerly previously sometimes usually temporary other outside not
"""
"""These words narrow where or when a statement holds."""

REVERSING_WORDS = """
    stop cease quit drop delete ignore reject refuse block prevent undo revert rarely seldom hardly less
    deprecated obsolete outdated wrong mistake
"""
"""One of these turns a statement round, however long it is."""

ATTRIBUTES = """
    default level timezone branch language region format encoding name owner prefix host domain editor shell
    currency locale license provider engine theme mode strategy runtime channel bucket maintainer lead contact
"""
"""These things have one value at a time."""

MANNERS = "style tense voice spelling notation convention order syntax tone"
"""A thing is done in one of these at a time: the present tense, or the past."""

LABELS = """
    issue ticket pr bug step phase task item note record entry row case session sprint chapter section page
    observation memory fact rule user customer order commit line option attempt run copy id no # rfc adr day week
    build job
"""
"""After these a number names something, where elsewhere it measures."""

UNITS = {
    **dict.fromkeys(("ms", "millisecond"), ("s", 0.001)),
    **dict.fromkeys(("s", "sec", "second"), ("s", 1)),
    **dict.fromkeys(("m", "min", "minute"), ("s", 60)),
    **dict.fromkeys(("h", "hr", "hour"), ("s", 3600)),
    **dict.fromkeys(("d", "day"), ("s", 86_400)),
    "week": ("s", 7 * 86_400),
    "month": ("s", 30 * 86_400),
    "year": ("s", 365 * 86_400),
    **dict.fromkeys(("kb", "kib", "kilobyte"), ("kb", 1)),
    **dict.fromkeys(("mb", "mib", "megabyte"), ("kb", 1024)),
    **dict.fromkeys(("gb", "gib", "gigabyte"), ("kb", 1024**2)),
    **dict.fromkeys(("%", "percent"), ("%", 1)),
    **dict.fromkeys(("px", "pixel"), ("px", 1)),
}
