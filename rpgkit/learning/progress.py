"""What a learner has done, in a small file on their own machine, and what they should do next."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from rpgkit import host
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.storage import files
from rpgkit.rules import System, find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.views.describe import SelfDescribed
from rpgkit.views.drawing.blocks import Block, Facts, Heading, Paragraph

_SECONDS_TO_WAIT = 2
# A rehearsal is passed with this share of good rulings, and so many drills are enough.
_PASSED, _ENOUGH_DRILLS = 0.75, 20


@dataclass
class Progress:
    """In one game. `rehearsed` has the best share of good rulings, by the script's name."""

    rehearsed: dict[str, float] = field(default_factory=dict)
    right: int = 0
    missed: list[str] = field(default_factory=list)


_ALL = TypeAdapter(dict[str, Progress])


def _file() -> Path:
    if host.IN_BROWSER:
        return host.working_copy(host.DRIVE / "progress.json")
    return Path(os.environ.get("RPGKIT_HOME") or Path.home() / ".rpgkit", "progress.json")


def read_progress() -> dict[str, Progress]:
    with files.about("progress.json"):
        file = _file()
        try:
            return _ALL.validate_json(file.read_bytes()) if file.exists() else {}
        except ValidationError:
            raise RpgkitError(
                "this file is damaged. Delete {path} to start again.", path=file
            ) from None


@contextmanager
def progress_in(system: System) -> Iterator[Progress]:
    """What is changed in it is saved."""
    with files.about("progress.json"):
        (file := _file()).parent.mkdir(parents=True, exist_ok=True)
        with host.writing(file, _SECONDS_TO_WAIT):
            known = read_progress()
            yield known.setdefault(system.id, Progress())
            files.write_whole(file, _ALL.dump_json(known, indent=1))


def next_in(system: System, progress: Progress) -> str:
    for rehearsal in system.rehearsals:
        best = progress.rehearsed.get(rehearsal.path.stem)
        if best is None:
            return translate("Rehearse “{title}”.", title=rehearsal.title)
        if best < _PASSED:
            return translate(
                "Reread what its debrief named, and rehearse “{title}” again.",
                title=rehearsal.title,
            )
    if progress.missed:
        return translate(
            "Go back to the drills. Still to get right: {count}.", count=len(progress.missed)
        )
    if progress.right < _ENOUGH_DRILLS:
        return translate(
            "Do some drills: {count} right so far, of {enough}.",
            count=progress.right,
            enough=_ENOUGH_DRILLS,
        )
    return translate("You are ready. Print the adventure's kit, and invite your players.")


class NextSteps(SelfDescribed):
    """A stored page says the same to everyone. Live, it follows the learner's progress."""

    def blocks(self) -> list[Block]:
        first = translate(
            "Read the course, then the lessons of one game. Its page of rehearsals comes next, "
            "with drills at its end."
        )
        return [Heading(translate("What to do next"), minor=True), Paragraph(first)]

    def for_this_learner(self) -> list[Block]:
        begun = [
            (find_system(name), p) for name, p in read_progress().items() if name in system_ids()
        ]
        steps = Facts([(system.title, next_in(system, progress)) for system, progress in begun])
        return [self.blocks()[0], steps] if begun else self.blocks()


def next_steps() -> NextSteps:
    """A card that says what to practise next. Progress stays on this machine."""
    return NextSteps()
