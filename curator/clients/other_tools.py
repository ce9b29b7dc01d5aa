"""Tools of which we know only the files that they keep in a repository. We cannot tell whether they are in use."""

from curator.clients.description import TrackedFiles

_SERENA_WORD = (
    "{project,purpose,overview,tech,stack,code,codebase,coding,style,and,conventions,guidelines,"
    "suggested,commands,task,completion,checklist,structure}"
)
"""Serena's onboarding writes a page on each of a few topics, and at first let the model name them."""

OTHER_TOOLS = {
    "Skills": TrackedFiles(rules=("SKILL.md",)),
    "Shared rules": TrackedFiles(rules=(".agents/rules/**/*.{md,mdc}",)),
    "Cursor": TrackedFiles(
        rules=(".cursorrules", ".cursor/rules/**/*.{md,mdc}"),
        on_request=(".cursor/{agents,commands}/**/*.md",),
    ),
    "Cline": TrackedFiles(rules=(".clinerules", ".clinerules/**/*.{md,txt}")),
    "Windsurf": TrackedFiles(
        rules=(".windsurfrules", ".windsurf/rules/**/*.{md,mdc}"),
        on_request=(".windsurf/workflows/**/*.md",),
    ),
    "Roo Code": TrackedFiles(rules=(".roo/rules/**/*.{md,mdc}",), on_request=(".roo/commands/**/*.md",)),
    "Copilot": TrackedFiles(
        rules=(".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md"),
        on_request=(".github/agents/*.md", ".github/prompts/**/*.prompt.md"),
    ),
    "Ruler": TrackedFiles(on_request=(".ruler/**/*.md",)),
    "Serena": TrackedFiles(
        rules=(".serena/memories/**/core.md", f".serena/memories/{{{_SERENA_WORD}{{,_,-}}}}+.md"),
        records=(".serena/memories/**/*.md",),
    ),
    "Memory bank": TrackedFiles(
        rules=("memory-bank/{project{,?}brief,product{,?}context,system{,?}patterns,tech{,?}context}.md",),
        records=("memory-bank/**/*.md",),
    ),
}

LOOSE_MEMORY = TrackedFiles(rules=("/MEMORY.md", "/.kimi/MEMORY.md", "/.kimi-code/MEMORY.md"))
"""People keep these for their agents, although no client loads them unless another file imports them."""
