"""English words by what they show about a sentence."""


def any_of(words: str) -> str:
    """A pattern for any of the words. `_` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


TOOLS = any_of(
    r"""npm pnpm yarn bun bunx npx deno node nvm uv uvx pip pipx poetry conda venv virtualenv python3? cargo gradle
    maven docker podman compose git gh jq yq sed grep rg ripgrep curl bash zsh powershell wsl homebrew brew pytest
    unittest jest vitest playwright cypress eslint prettier biome ruff mypy pyright tsc typescript javascript js
    tailwind shadcn postgres(?:ql)? mysql sqlite redis prisma drizzle supabase pydantic zod axios lodash vite webpack
    terraform kubectl makefile mcp sudo"""
)
PRACTICE = any_of(
    r"""tests? testing tdd mocks? mocking stubs? fixtures? assert\w* coverage suite seeds? seeding
    commit(?:s|ting|ted)? push(?:ing|ed)? rebas\w+ squash\w* merg(?:e|es|ing) branch(?:es)? prs? pull_requests?
    worktrees? checkout stash\w* amend changelog releas(?:e|es|ing) tagging deploy\w* ci prod production staging
    lint\w* formatter formatting typecheck\w* type_(?:hints?|annotations?|checks?) types typing casts? compil\w+ builds?
    comments docstrings? docs documentation readme naming camel_?case snake_?case kebab\w* indent\w* tabs semicolons
    imports? dependenc(?:y|ies) deps librar(?:y|ies) libs? packages? frameworks? modules? layers? helpers? architecture
    logs? logging loggers? exceptions? error_handling fallbacks? workarounds? hacks? hard-?cod\w+ magic_numbers
    backwards?_compat\w* legacy abstractions? duplicat(?:ion|e_code) refactor\w* dead_code quality codebase
    migrations? schema queries query sql secrets? credentials env environment dev_server servers? scripts? terminal
    sub-?agents? tickets? conventions? guidelines? best_practices patterns? principles? workflow
    emojis? em_?-?dash(?:es)? spelling english concise verbose summaries apolog\w+ permission approval confirmation
    yourself guess\w* assum(?:e|ing|ptions) repo repository files folders? director(?:y|ies) functions classes
    inline_styles globally utc"""
)
PRODUCT = any_of(
    r"""buttons? pages? screens? modals? dialogs? popups? menus? dropdowns? sidebar navbar header footer icons? cards?
    tooltips? banner toggles? checkbox(?:es)? forms? rows? tab panel view layout labels? links? images? charts? ui
    fonts? colou?r(?:s|ed)? shadow animations? padding margins? width height px cent(?:er|re)(?:e?d)? aligned bar
    click\w* hover\w* scroll\w* drag\w* tap select(?:ed|able|ion) visible hidden hide show(?:s|n|ing)? display\w*
    appears? render(?:s|ed)? filters? sort(?:ed)? users? customers? players? visitors? enem(?:y|ies) by_default
    returns? notifications?"""
)
AGENT_ACTS = any_of(
    r"""use run commit push merge rebase amend stash deploy install start restart kill launch build test mock skip
    edit modify touch change overwrite delete remove reset drop load create add write generate make put import
    hard-?code ask assume guess invent apologi[sz]e suggest mention include ignore disable suppress leave stop
    check read update follow keep prefer call verify ensure respond reply answer explain tell wait work do try"""
)
MARKS_THE_START = (
    r"(?:^|[,;:(] ?| [-–—] |\b(?:and|but|so|also|please|pls|just|then|no|ok|okay|yes|btw|again),? )"
)
"""What can stand before the verb of an order."""
