"""Tells what is out of date from what no refresh can mend, by running the notebook again."""

from dataclasses import replace

from rpgkit.checking.runs import Finding, Run, Verdict
from rpgkit.language import translate


def confirmed(first: Run) -> Run:
    """The run to believe, in which what two runs disagree on is unsteady."""
    verdicts = {finding.verdict for finding in first.findings}
    if Verdict.STALE not in verdicts or Verdict.BROKEN in verdicts:
        return first
    second = Run(first.stored, first.session)
    second.execute()
    if broken := [finding for finding in second.findings if finding.verdict is Verdict.BROKEN]:
        why = translate("This works once, and fails when the notebook runs again.")
        failed = replace(broken[0], verdict=Verdict.UNSTEADY, lines=[why, *broken[0].lines])
        first.findings = [failed if f.place == failed.place else f for f in first.findings]
        return first
    second.findings = list(map(_compared, first.findings, second.findings))
    return second


def _compared(first: Finding, second: Finding) -> Finding:
    if first.now == second.now:
        return second
    if second.in_prose:
        why = translate("This figure differs on every run. Give its roll a seed, or quote odds.")
    else:
        why = translate(
            "This output differs on every run. "
            "Give its rolls a seed, or tag the cell nbval-ignore-output."
        )
    stale = second if second.verdict is Verdict.STALE else first
    return replace(second, verdict=Verdict.UNSTEADY, lines=[why, *stale.lines])
