"""English words by what they show about a sentence, as pieces of patterns."""


def any_of(words: str) -> str:
    """A pattern for any of the words. `_` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


_TOOLS = """
    npm pnpm yarn bun bunx npx deno node nvm uv uvx pip pipx poetry hatch conda venv virtualenv python python3
    cargo rust java kotlin gradle maven dotnet docker podman git gh jq yq sed grep rg ripgrep curl bash zsh
    powershell cmd wsl homebrew brew sudo makefile pytest unittest jest vitest playwright cypress eslint
    prettier biome ruff mypy pyright tsc typescript javascript js tailwind tailwindcss bootstrap shadcn daisyui
    react vue vue2 vue3 svelte angular nextjs nuxt django flask fastapi rails laravel phoenix spring jquery redux
    zustand postgres postgresql mysql sqlite mongo mongodb dynamodb redis prisma drizzle supabase firebase
    pydantic zod axios lodash pandas polars pytorch pathlib loguru vite webpack terraform kubernetes kubectl
    nginx aws azure gcp vercel netlify heroku railway cloudflare github gitlab mcp vim nvim neovim vscode
"""
_SYSTEMS = "windows mac macos macbook osx linux ubuntu debian fedora arch nixos android ios safari ie ie11"
WELL_KNOWN = dict.fromkeys(_TOOLS.split(), "TOOL") | dict.fromkeys(_SYSTEMS.split(), "SYSTEM")
"""What the plain form of a sentence has in place of each of these names."""

PRACTICE = any_of(
    r"""tests? testing tdd mock(?:s|ing|ed)? stubs? fixtures? assert\w* coverage suite seeds? seeding
    commit(?:s|ting|ted)? push(?:ing|ed)? rebas\w+ squash\w* merg(?:e|es|ing) branch(?:es)? prs? pull_requests?
    worktrees? checkout stash\w* amend changelog releas(?:e|es|ing) tagging deploy\w* ci prod production staging
    lint\w* formatter formatting typecheck\w* type_(?:hints?|annotations?|checks?) types typing casts? compil\w+
    builds? comments docstrings? docs documentation readme naming camel_?case snake_?case generated
    config explanations mood controllers services logic kebab\w* indent\w*
    semicolons imports? exports dependenc(?:y|ies) deps librar(?:y|ies) libs? packages? frameworks? modules?
    layers? helpers? architecture logs? logging loggers? exceptions? error_handling fallbacks? workarounds?
    hacks? hard-?cod\w+ magic_numbers backwards?_compat\w* legacy abstractions? duplicat(?:ion|\w+_code)
    refactor\w* dead_code quality codebase migrations? schema queries query sql database db secrets? credentials
    env environment network servers? scripts? terminal commands shell sub-?agents? tickets? conventions? guidelines?
    best_practices patterns principles? workflow emojis? em_?-?dash(?:es)? spelling english concise verbose
    summaries apolog\w+ permission approval confirmation yourself guess\w* assum(?:e|ing|ptions) repo repository
    files folders? director(?:y|ies) functions classes components endpoints variables constants interfaces
    inline_(?:styles?|css) globally utc placeholders (?:dummy|fake)_data over-?engineer\w* backend frontend"""
)
PRODUCT = any_of(
    r"""buttons? pages? screens? modals? dialogs? popups? menus? dropdowns? sidebar navbar header icons? cards?
    tooltips? banner toggles? checkbox(?:es)? forms? rows? tab panel view layout labels? links? images? charts?
    fonts? colou?r(?:s|ed)? shadow animations? padding margins? width height px cent(?:er|re)(?:e?d)? aligned
    bar wider taller bigger click\w* hover\w* scroll\w* drag\w* tap select(?:ed|able|ion) visible hidden hide
    show(?:s|n|ing)? display\w* appears? render(?:s|ed)? filters? sort(?:ed)? users? customers? players?
    visitors? enem(?:y|ies) by_default should_return must_return scores? notifications? videos?
    thumbnails? top_of_the_list"""
)
AGENT_ACTS = any_of(
    r"""use run commit push merge rebase amend stash deploy install start restart kill launch build test mock
    skip edit modify touch change overwrite delete remove reset drop load create add write generate make put
    import hard-?code ask assume guess invent apologi[sz]e suggest mention include ignore disable suppress leave
    stop check read update follow keep prefer call verify ensure respond reply answer explain tell wait work do
    try give bump document rewrite rename execute"""
)
INFRASTRUCTURE = any_of(
    """api db database server backend frontend staging prod production ci pipeline tests build schema table column
    branch cluster bucket service repo deployment environment"""
)
_DEFINITE = any_of(
    "the this these those it that there he she they i we you and but so my your both its all some"
)
BARE_PLURAL = rf"(?:(?!{_DEFINITE} )[\w-]+ ){{0,2}}?(?!{_DEFINITE} )\w+[^sui'\W]s"
"""A subject such as `commit messages`, which speaks of a whole kind and not of some of them."""
ORDER = r"(?:^|[,;:(] ?| [-–—] |\b(?:and|but|so|also|please|pls|just|then|no|ok|okay|yes|btw|hey|again),? )"
"""What can stand before the verb of an order."""
NAME = "(?:CODE|QUOTE|TOOL)"
MODAL = r"(?:should(?:n't)?|must(?:n't)?|ha(?:ve|s) to|needs? to|ought to)"
