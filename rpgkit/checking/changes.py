"""What house rules would change in a notebook: a run with them, against a run without."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from rpgkit.checking.repeats import confirmed
from rpgkit.checking.runs import Finding, Run, Verdict

_SOUND = Verdict.RIGHT, Verdict.SKIPPED


@dataclass
class Changes:
    """`moved` has each finding before and after. What is wrong `anyway` is never among them."""

    path: Path
    moved: list[tuple[Finding, Finding]] = field(default_factory=list)
    broken: list[Finding] = field(default_factory=list)
    anyway: list[Finding] = field(default_factory=list)
    same: list[Finding] = field(default_factory=list)


def changes_in(stock: Run, prelude: str) -> Changes:
    """`prelude` puts the house rules in force. A page that they leave as it is runs only once."""
    ours = Run(stock.stored, stock.session, prelude)
    ours.execute()
    if all(finding.verdict in _SOUND for finding in ours.findings):
        stock = ours
    else:
        stock.execute()
        stock = confirmed(stock)
    changes, after = Changes(stock.path), _by_place(ours)
    for place, old in _by_place(stock).items():
        new = after.get(place)
        if old.verdict not in _SOUND:
            changes.anyway.append(old)
        if new is None or old.verdict is Verdict.BROKEN:
            continue
        if new.verdict is Verdict.BROKEN:
            changes.broken.append(new)
        elif old.verdict is Verdict.RIGHT and new.verdict is Verdict.RIGHT:
            changes.same.append(old)
        elif old.verdict is Verdict.RIGHT:
            changes.moved.append((old, new))
    return changes


def _by_place(run: Run) -> dict[tuple[int, int], Finding]:
    """By its cell, and by its rank there: a text may quote the same expression twice."""
    ranks: Counter[int] = Counter()
    found = {}
    for finding in run.findings:
        ranks[finding.position] += 1
        found[finding.position, ranks[finding.position]] = finding
    return found
