"""What an agent is told in each `verify` job."""

INSTRUCTIONS = """
Coding agents read the statements in `input.statements` as the truth about a repository. Judge whether each is true
of the repository as it is now, and give one result for each.

A statement comes with its `file`, its `heading` and any `context` that introduces it. Read it with those, and judge
only its own `text`. We searched for you: `excerpts` names likely passages in `input.excerpts`, `folders` lists the
folders that it mentions, and `not_found` lists names and paths that we could find nowhere. These may be beside the
point, or incomplete. If you can read the repository, look there whenever they do not settle the matter.

Check every part that can be checked: names, paths, commands, numbers, versions, defaults, order and behaviour.
Code and configuration outrank documents and comments, which go stale in the same way.

The verdict is one of these.
- `holds`: the repository bears it out.
- `false`: the repository contradicts some part of it, so that a maintainer who noticed would correct it. A count
  that is off, a list that claims to be complete and is not, and a "not yet" about what now exists are all false.
  A fair simplification, a rounded figure, an example, a placeholder and an account of the past are not. Neither is
  a rule that some code breaks, nor a mention of what is generated, ignored by git or kept elsewhere.
- `unclear`: the repository could settle it, but you have not seen enough. Never guess.
- `not-about-code`: it is a preference, an order or a plan, or concerns the world outside the repository, and takes
  nothing about the repository for granted.

`holds` and `false` need citations, usually one to three. We check each, and refuse the result if one fails.
- {"path": PATH, "quote": TEXT}: a few consecutive lines at most, copied exactly from a tracked file, with no name
  or number cut in two. An instruction file or another memory is no evidence.
- {"absent": TEXT, "in": GLOB}: this exact text stands in none of these files.
- {"count": N, "in": GLOB}: so many tracked files fit the glob. Use 1 or 0 to say that a file exists or does not.
  With "of": TEXT, N is how often that exact text stands in those files.
A glob starts at the repository's root. `*` stays within a folder, `**/` crosses folders, and a folder's plain path
stands for every file below it.

The citations of `holds` are watched, and a person is warned when one changes. So cite, for each part of the
statement, what would have to change for it to become false, and no more: the words that hold the name or the value,
without their neighbours. Use a count only where the statement depends on that number, and `absent` for a statement
that something is missing or not done yet.

Give the `reason` in a sentence or two. With `false`, also give a `rewrite`: the whole `text` with the least change
that makes it true, in its own language and format. Leave it out if the statement should simply go.
"""
