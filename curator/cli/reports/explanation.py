"""What `audit --explain` prints."""

from collections.abc import Iterator

from curator.audit.checkers import CHECKS
from curator.cli.output import paint, say
from curator.cli.reports.text import described, label_of
from curator.findings.explain import Explanation, Reference
from curator.language.stance import Stance
from curator.model.finding import Finding
from curator.text.display import one_line

_STANCES = {
    Stance.EXAMPLE: "The words around it give it as an example, so only history can show it to be stale.",
    Stance.MAKES: "The words around it say that it is made or generated, so it need not be there.",
    Stance.DENIES: "The words around it say that it is absent.",
    Stance.NONE: "The words around it forbid it, recall it, or speak of another repository.",
}
_WHY_AN_ERROR = "The text stands, names one thing and was true when it was written, and a change broke it."


def show(explanation: Explanation) -> None:
    say(paint(f"{one_line(explanation.place)}:", bold=True), one_line(explanation.standing))
    for line in explanation.lines:
        say(paint("    |", dim=True), line)
    if explanation.lines and not explanation.references:
        say()
        say(
            "It names nothing that the repository could prove wrong. `memcurate ask verify` judges statements."
        )
    for reference in explanation.references:
        say()
        say(paint(_reading_of(reference), bold=True))
        if reference.stance in _STANCES:
            say(" ", _STANCES[reference.stance])
        if reference.resolved_to:
            say(f"  It resolves to {one_line(reference.resolved_to)}.")
        for finding in reference.findings:
            say(" ", label_of(finding), one_line(finding.message))
            for reason in _reasons(finding):
                say("   ", reason)
        if not reference.findings:
            for reason in _reasons_for_silence(reference):
                say("  No finding:", reason)


def _reading_of(reference: Reference) -> str:
    if reference.ref is None:
        return "The text as a whole"
    kind = CHECKS[reference.check].SUBJECT if reference.check else "no claim"
    return f"`{one_line(reference.ref)}` is read as {kind}"


def _reasons(finding: Finding) -> Iterator[str]:
    if finding.changed_path:
        change = described(finding.broken_by) if finding.broken_by else "not committed yet"
        yield f"The change to {one_line(finding.changed_path)} is {change}."
    if finding.doubt:
        yield f"Why it is no error: {finding.doubt}"
    elif finding.is_proven_conflict:
        yield f"Why it is an error: {_WHY_AN_ERROR}"
    if finding.fix:
        yield f"--fix writes `{one_line(finding.fix)}`."


def _reasons_for_silence(reference: Reference) -> list[str]:
    if reference.suppressions:
        return list(dict.fromkeys(f"{one.reason} ({one.name})" for one in reference.suppressions))
    if not reference.check:
        return ["Nothing was checked."]
    if reference.resolved_to and reference.stance is not Stance.DENIES:
        return ["The repository bears it out."]
    return ["Nothing shows it to be true, and no change is known to have broken it."]
