"""Finding the notebooks under some paths, and running them all."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import TypeVar

from rpgkit.checking.changes import Changes, changes_in
from rpgkit.checking.repeats import confirmed
from rpgkit.checking.runs import Run, nbval_session
from rpgkit.checking.stored import Stored
from rpgkit.errors import RpgkitError
from rpgkit.play.storage import files

T = TypeVar("T")
_SKIPPED_FOLDERS = {"_build", "node_modules", "site-packages"}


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


def run_all(paths: list[Path], *, twice: bool) -> Iterator[Run]:
    def execute(run: Run) -> Run:
        run.execute()
        return confirmed(run) if twice else run

    return _each(paths, execute)


def compare_all(paths: list[Path], prelude: str) -> Iterator[Changes]:
    """What changes in each notebook once its kernel starts with some code."""
    return _each(paths, lambda run: changes_in(run, prelude))


def _each(paths: list[Path], job: Callable[[Run], T]) -> Iterator[T]:
    """Folders run side by side. The notebooks of one run in order, since they may share files."""
    session = nbval_session()
    folders = defaultdict(list)
    for path in paths:
        folders[path.parent.resolve()].append(Run(Stored(path), session))
    with ThreadPool(min(len(folders), os.cpu_count() or 1)) as threads:
        for done in threads.imap(lambda runs: [_do(job, run) for run in runs], folders.values()):
            yield from done


def _do(job: Callable[[Run], T], run: Run) -> T:
    with files.about(run.path):
        return job(run)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in _SKIPPED_FOLDERS for part in path.parts)
