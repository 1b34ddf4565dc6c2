"""`rpgkit check`: strict nbval and the figures in prose, with failures that an author can read."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path

import nbformat

from rpgkit.cli.checking.runs import Finding, Run, Verdict, nbval_session
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import files
from rpgkit.views.text import harmless

_SKIPPED_FOLDERS = {"_build", "node_modules", "site-packages"}
_MOST_LINES = 12


def find(paths: Iterable[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise RpgkitError("{name} does not exist.", name=path)
        inside = sorted(path.rglob("*.ipynb")) if path.is_dir() else []
        found += [file for file in inside if not _is_hidden(file.relative_to(path))]
        found += [path] * path.is_file()
    if not found:
        raise RpgkitError("There is no notebook here to check.")
    for path in found:
        _require_notebook(path)
    return list(dict.fromkeys(found))


def check(paths: list[Path]) -> bool:
    findings = [finding for run in _runs(paths) for finding in run.findings]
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

    Without `figures`, a wrong figure in prose is such a failure.
    """
    left = []
    for run in _runs(paths):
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
        with files.about(run.path):
            files.write_whole(run.path, (nbformat.writes(run.fresh) + "\n").encode())
        for finding in run.findings:
            corrected = finding.in_prose and finding.verdict is Verdict.STALE
            if corrected or finding.verdict is Verdict.SKIPPED:
                _report(finding)
        print(harmless(translate("Wrote {name}.", name=run.path)))
    if left:
        raise RpgkitError("Nothing was stored in {names}: see above.", names=", ".join(left))


def _runs(paths: list[Path]) -> Iterator[Run]:
    """Folders run side by side. The notebooks of one run in order, since they may share files."""
    session = nbval_session()
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent.resolve()].append(Run(path, session))
    with ThreadPool(min(len(folders), os.cpu_count() or 1)) as threads:
        for runs in threads.imap(_execute, folders.values()):
            yield from runs


def _execute(runs: list[Run]) -> list[Run]:
    for run in runs:
        with files.about(run.path):
            run.execute()
    return runs


def _count(findings: Iterable[Finding]) -> dict[str, int]:
    verdicts = Counter(finding.verdict for finding in findings)
    return {
        "passed": verdicts[Verdict.RIGHT],
        "failed": verdicts[Verdict.STALE] + verdicts[Verdict.BROKEN],
        "skipped": verdicts[Verdict.SKIPPED],
    }


def _report(finding: Finding) -> None:
    print(harmless("\n  ".join([finding.place, *finding.lines[:_MOST_LINES]])), end="\n\n")


def _require_notebook(path: Path) -> None:
    with files.about(path):
        try:
            nbformat.validate(nbformat.read(path, as_version=4), relax_add_props=True)
        except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
            raise RpgkitError("this is not a notebook.") from None


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in _SKIPPED_FOLDERS for part in path.parts)
