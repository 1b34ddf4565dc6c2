"""`rpgkit check`: the cells and the figures in prose, with failures that an author can read."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rpgkit.checking.notebooks import compare_all, run_all
from rpgkit.checking.runs import Finding, Verdict
from rpgkit.cli import everywhere
from rpgkit.cli.games import Games
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.views.drawing.text import harmless

_MOST_LINES = 12


def check(paths: list[Path]) -> bool:
    findings = [finding for run in run_all(paths, twice=True) for finding in run.findings]
    for finding in findings:
        if finding.verdict is not Verdict.RIGHT:
            _report(finding)
    cells, figures = (_count(f for f in findings if f.in_prose == kind) for kind in (False, True))
    if cells["skipped"]:
        print(translate("Cells: {passed} passed, {failed} failed, {skipped} skipped", **cells))
    else:
        print(translate("Cells: {passed} passed, {failed} failed", **cells))
    if any(figures.values()):
        print(translate("Figures in prose: {passed} passed, {failed} failed", **figures))
    if any(finding.verdict is Verdict.STALE for finding in findings):
        print(translate("If the new figures are right, run rpgkit check --refresh."))
    return not cells["failed"] and not figures["failed"]


def list_changes(paths: list[Path], own: list[Path]) -> bool:
    """Say what some house rules would change. The result is whether everything ran."""
    systems = Games(own).own
    if not any(system.edition for system in systems):
        raise RpgkitError("{name} is a new game, so it changes no figure of another.", name=own[-1])
    given = str(Path.cwd()), list(map(str, own))
    prelude = f"from {everywhere.__name__} import put_in_force; put_in_force{given!r}"
    pages = list(compare_all(paths, prelude))
    print(harmless("\n".join(text for s in systems for text in s.departures())), end="\n\n")

    figures = [(old, new) for page in pages for old, new in page.moved if old.in_prose]
    for old, new in figures:
        print(harmless(f"{old.place}\n  {old.now} → {new.now}"), end="\n\n")
    cells = Counter(page.path for page in pages for old, _ in page.moved if not old.in_prose)
    if cells:
        rows = (f"{os.path.relpath(path)}: {count}" for path, count in cells.items())
        title = translate("Cells whose outputs would change, by page:")
        print(harmless("\n  ".join([title, *rows])), end="\n\n")
    broken = [finding for page in pages for finding in page.broken]
    anyway = [finding for page in pages for finding in page.anyway]
    _report_all(translate("These fail to run under the house rules:"), broken)
    _report_all(translate("These fail without the house rules too, and are not counted:"), anyway)

    failed = [finding for finding in broken + anyway if finding.verdict is Verdict.BROKEN]
    if any(not finding.in_prose for finding in failed):
        print(translate("Nothing below a cell that fails was compared."))
    same = Counter(finding.in_prose for page in pages for finding in page.same)
    counts = {"changed": len(figures), "same": same[True]}
    print(translate("Figures in prose: {changed} would change, {same} would not", **counts))
    counts = {"changed": cells.total(), "same": same[False]}
    print(translate("Cells: {changed} would change, {same} would not", **counts))
    return not failed


def refresh(paths: list[Path], *, figures: bool = True) -> None:
    """Store fresh outputs and figures, except in a notebook that would still fail the check.

    Without `figures`, a wrong figure in prose is such a failure. That is for a derived edition,
    whose outputs are all new and are never checked, so nothing is run twice.
    """
    left = []
    for run in run_all(paths, twice=figures):
        broken = [
            finding
            for finding in run.findings
            if finding.verdict is Verdict.BROKEN
            or (finding.verdict is Verdict.STALE and finding.in_prose and not figures)
        ]
        if broken:
            left.append(os.path.relpath(run.path))
            for finding in broken:
                _report(finding)
            continue
        try:
            run.stored.replace(run.fresh)
        except RpgkitError as error:
            left.append(os.path.relpath(run.path))
            print(harmless(str(error)))
            continue
        for finding in run.findings:
            corrected = finding.in_prose and finding.verdict is Verdict.STALE
            if corrected or finding.verdict in (Verdict.SKIPPED, Verdict.UNSTEADY):
                _report(finding)
        print(harmless(translate("Wrote {name}.", name=run.path)))
    if left:
        raise RpgkitError("Nothing was stored in {names}: see above.", names=", ".join(left))


def _count(findings: Iterable[Finding]) -> dict[str, int]:
    verdicts = Counter(finding.verdict for finding in findings)
    return {
        "passed": verdicts[Verdict.RIGHT],
        "failed": verdicts[Verdict.STALE] + verdicts[Verdict.UNSTEADY] + verdicts[Verdict.BROKEN],
        "skipped": verdicts[Verdict.SKIPPED],
    }


def _report_all(title: str, findings: list[Finding]) -> None:
    if findings:
        print(title, end="\n\n")
    for finding in findings:
        _report(finding)


def _report(finding: Finding) -> None:
    print(harmless("\n  ".join([finding.place, *finding.lines[:_MOST_LINES]])), end="\n\n")
