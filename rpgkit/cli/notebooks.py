"""`rpgkit check`: the cells and the figures in prose, with failures that an author can read."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path

from rpgkit.cli.checking.repeats import confirmed
from rpgkit.cli.checking.runs import Finding, Run, Verdict, nbval_session
from rpgkit.cli.checking.stored import Stored
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import files
from rpgkit.views.text import harmless

_SKIPPED_FOLDERS = {"_build", "node_modules", "site-packages"}
_MOST_LINES = 12


def find(paths: Iterable[Path]) -> list[Path]:
    found: list[Path] = []
    for path in map(files.located, paths):
        if not path.exists():
            raise RpgkitError("{name} does not exist.", name=path)
        inside = sorted(filter(Path.is_file, path.rglob("*.ipynb"))) if path.is_dir() else []
        found += [file for file in inside if not _is_hidden(file.relative_to(path))]
        found += [path] * path.is_file()
    if not found:
        raise RpgkitError("There is no notebook here to check.")
    return list({path.resolve(): path for path in found}.values())


def check(paths: list[Path]) -> bool:
    findings = [finding for run in _runs(paths, twice=True) for finding in run.findings]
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


def refresh(paths: list[Path], *, figures: bool = True) -> None:
    """Store fresh outputs and figures, except in a notebook that would still fail the check.

    Without `figures`, a wrong figure in prose is such a failure. That is for a derived edition,
    whose outputs are all new and are never checked, so nothing is run twice.
    """
    left = []
    for run in _runs(paths, twice=figures):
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


def _runs(paths: list[Path], *, twice: bool) -> Iterator[Run]:
    """Folders run side by side. The notebooks of one run in order, since they may share files."""
    session = nbval_session()
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent.resolve()].append(Run(Stored(path), session))
    with ThreadPool(min(len(folders), os.cpu_count() or 1)) as threads:
        for runs in threads.imap(
            lambda runs: [_execute(run, twice) for run in runs], folders.values()
        ):
            yield from runs


def _execute(run: Run, twice: bool) -> Run:
    with files.about(run.path):
        run.execute()
        return confirmed(run) if twice else run


def _count(findings: Iterable[Finding]) -> dict[str, int]:
    verdicts = Counter(finding.verdict for finding in findings)
    return {
        "passed": verdicts[Verdict.RIGHT],
        "failed": verdicts[Verdict.STALE] + verdicts[Verdict.UNSTEADY] + verdicts[Verdict.BROKEN],
        "skipped": verdicts[Verdict.SKIPPED],
    }


def _report(finding: Finding) -> None:
    print(harmless("\n  ".join([finding.place, *finding.lines[:_MOST_LINES]])), end="\n\n")


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in _SKIPPED_FOLDERS for part in path.parts)
