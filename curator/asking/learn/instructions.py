"""What an agent is told in each `learn` job."""

INSTRUCTIONS = """
`input.turns` holds what people typed to their coding agents in one project (role `human`), each after the end of the
reply that came before it (role `agent`). Turns with the same `session` are one conversation. Read every human turn,
and propose the lessons in them.

A lesson is what a new agent should be told before an unrelated task in this project a month from now, because it
would otherwise get it wrong or have to ask again:
- a rule or preference about how work is done here, or about how this person wants the agent to work and answer;
- a convention or decision that governs future work beyond the feature at hand;
- a lasting fact about the project, its data, its tools, its environment or its users that is not plain from the code;
- a trap that will come up again, and the way around it.
People seldom announce these. They ask for a rule to be written down, tack a wish onto the end of a request, speak
as "we", correct the agent in general terms, explain something in passing, or give the same correction in several
conversations. One clause of a long turn is enough.

These are no lessons, however firmly they are put:
- a task, a plan, a question, an idea under discussion, or the state of the work;
- how the feature at hand should look or behave, even if that is said often or with "always" or "never", since
  the code will record it;
- a limit on this task alone, or a routine step that the person asks for whenever they want it;
- a correction that bears only on one edit, or a complaint that does not say what is wanted;
- what was pasted or written by a machine: logs, code, reviews, templates and the agent's own claims;
- what any competent agent does anyway, and what the person took back later.
Most turns hold no lesson, and an empty list is a good answer.

A person must review each lesson, unless you mark it `tentative`. Such a one waits out of their way until other
conversations say it too. Leave unmarked what the person clearly means to last and a new agent would really miss.
Mark what is minor, and what was said of the case at hand but plainly holds for every case of its kind: which tool or
library to use, where a kind of thing belongs, a convention that was broken, a step that goes with another, a remedy,
a fact that came out in a correction, or a choice with its reason. Do propose those. But the mark is no way around the
list above: directions for one task, screen or document, and the habitual wording of requests, are still no lessons.

`input.known` is remembered already, and `input.buried` was thrown out by the person. Propose neither, in any wording.
If a turn shows that a known memory no longer holds, propose what holds now, and list the old `id` in `replaces`.
`input.proposed` holds lessons from other conversations. If a turn here says one of them again, give that lesson
with its `text` copied exactly and the new citation. `input.days` dates the conversations; the later word counts.

A lesson's `text` is one fact in one or two plain sentences, in the language that the person wrote in. It must stand
alone: name the things that "this" and "it" meant, keep exact names and commands, and give the reason if the person
did. Claim no more than was said, and word a personal taste as this person's. Give what several turns say as one lesson
that cites them all. Its `type` is `constraint` for a rule, `procedure` for steps, `bug` for a trap, or else
`preference`, `decision` or `fact`.

Each of its `citations` is {"turn": ID, "quote": TEXT}, where the quote is a phrase or sentence copied exactly from
that turn, mistakes included. We check each. Cite the person's own words. Each citation counts as the person saying
the lesson once more, so cite a turn only if you would draw the lesson from that turn alone, and not one that merely
fits it. Add the agent's turn only where the person merely agreed to it or pointed at it.
"""
