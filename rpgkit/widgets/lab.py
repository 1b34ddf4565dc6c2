"""The dice lab: any dice, one roll a line, on one chart."""

from collections import deque
from collections.abc import Sequence
from secrets import randbits
from typing import Any, NamedTuple

from markupsafe import Markup

from rpgkit.chance import Chance, compare, dice
from rpgkit.chance.notation.parser import typed_dice
from rpgkit.chance.notation.readings import Ambiguous, Meaning
from rpgkit.errors import RpgkitError, within
from rpgkit.language import translate
from rpgkit.rules import rule
from rpgkit.spreadsheets import csv_text
from rpgkit.views.chances import charts
from rpgkit.views.drawing.blocks import Block, Fold, Rolled
from rpgkit.views.rulebook import rules
from rpgkit.views.story import journal
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Message, Surface
from rpgkit.widgets.live.work import Job

_ROLLS_SHOWN = 8


@rule
def dice_lab(notation: str = "4d6kh3") -> Chance[Any]:
    """Type any dice, such as 3d6+2, 2d20kl, 5d6cs>=4, 2d6ro1 or 3d6<=11. Each line is one roll."""
    return dice(notation)


class _Problem(NamedTuple):
    """A line that is refused, with its meanings if it has several."""

    line: int
    error: RpgkitError
    meanings: Sequence[Meaning]


class DiceLab(Surface):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.view, self.faces = text, "exactly", ""
        self._opened_on = text
        self._rolls: deque[Rolled] = deque(maxlen=_ROLLS_SHOWN)
        # The text, the real dice and the seed of each press of Roll, which give its rolls again.
        self._presses: deque[tuple[str, str, int]] = deque(maxlen=_ROLLS_SHOWN)
        self._job: Job | None = None

    @command
    def on_type(self, text: str) -> None:
        self.text = text
        self.on_view(self.view)

    @command
    def on_mean(self, line: int, notation: str) -> None:
        lines = self.text.splitlines()
        # The line may have been typed over since its question was drawn.
        for problem in _read_each(self.text)[1]:
            if problem.line == line and notation in (m.notation for m in problem.meanings):
                lines[line - 1] = notation
                self.on_type("\n".join(lines))

    @command
    def on_view(self, view: str) -> None:
        self.on_stop()
        self.view, self._job = view, None

    @command
    def on_stop(self) -> None:
        if self._job:
            self._job.stop()

    @command
    def on_faces(self, faces: str) -> None:
        self.faces = faces

    @command
    def on_roll(self) -> None:
        self._roll(self.text, self.faces.strip(), randbits(48))
        self.faces = ""

    def _roll(self, text: str, faces: str, seed: int) -> None:
        chances = _read(text)
        if faces and chances[1:]:
            raise RpgkitError("Real dice go with one roll at a time. Keep one line.")
        rolls = [
            (chance.title, chance.roll(faces=faces) if faces else chance.roll(seed + line))
            for line, chance in enumerate(chances)
        ]
        self._rolls.extend(journal.describe_roll(roll, title) for title, roll in reversed(rolls))
        self._presses.append((text, faces, seed))

    @command
    def on_add(self, notation: str) -> None:
        self.on_type(f"{self.text.rstrip()}\n{notation}".lstrip())

    @command
    def on_resume(self, desk: dict[str, Any]) -> None:
        """Put back what the page had before it was reloaded."""
        self.view = desk["view"] if desk["view"] in charts.view_labels() else self.view
        self.on_type(str(desk["text"]))
        self._rolls.clear()
        self._presses.clear()
        for press in desk["presses"]:
            self._roll(*press)

    def extras(self) -> Message:
        holds = {"text": self.text, "view": self.view, "presses": list(self._presses)}
        return {"desk": {"of": f"dice lab {self._opened_on}", "holds": holds}}

    @command
    def on_save(self, suffix: str) -> None:
        comparison = compare(*_read(self.text), view=self.view)
        self.download(
            "dice",
            suffix,
            csv_text(comparison.table_rows())
            if suffix == ".csv"
            else charts.comparison_svg(comparison, alone=True),
        )

    def html(self) -> Markup:
        text, view = self.text, self.view
        job = self._job = self._job or self.start(Job(lambda: _answer(text, view)))
        blocks, problems = job.result or ([], [])
        error = job.error or next((p.error for p in problems if not p.meanings), None)
        inside = render(
            "lab",
            part=self,
            job=job,
            blocks=blocks,
            problem=error_text(error) if error else "",
            questions=[problem for problem in problems if problem.meanings],
            words=translate(dice_lab.summary),
            notation=notation_help(),
            views=charts.view_labels(),
            rolls=list(reversed(self._rolls)),
        )
        return render("alone", title=dice_lab.title, inside=inside)


def notation_help() -> dict[str, str]:
    """An example of each form, and what it means."""
    return {
        "3d6+2": translate("Three six-sided dice, plus 2"),
        "d%": translate("A number from 1 to 100"),
        "d66": translate("A d6 for the tens, and a d6 for the units"),
        "4dF": translate("Four Fudge dice, each −1, 0 or +1"),
        "d{1,1,2}": translate("A die with those faces"),
        "4d6kh3": translate("Keep the three highest"),
        "2d20kl": translate("Keep the lowest"),
        "4d6dl": translate("Drop the lowest"),
        "2d6ro1": translate("Reroll each 1, once"),
        "2d6rr1": translate("Reroll each 1, until none is left"),
        "1d6!": translate("On a 6, throw again and add"),
        "2d6min2": translate("Each die counts for 2 at least"),
        "5d6cs>=4": translate("Count the dice that show 4 or more"),
        "3d6<=11": translate("Yes or no: is the total 11 or less?"),
        "max(d6, d8)": translate("The better of two rolls"),
    }


def _read(text: str) -> list[Any]:
    chances, problems = _read_each(text)
    if problems:
        raise problems[0].error
    return chances


def _read_each(text: str, weighed: bool = False) -> tuple[list[Any], list[_Problem]]:
    """With `weighed`, a line whose odds are refused is an error too. It could still be rolled."""
    chances, problems = [], []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            chance = typed_dice(line)
            if weighed:
                chance.odds()
            chances.append(chance)
        except RpgkitError as error:
            meanings = error.meanings if isinstance(error, Ambiguous) else ()
            placed = within(translate("line {number}", number=number), error)
            problems.append(_Problem(number, placed, meanings))
    return chances, problems


def _answer(text: str, view: str) -> tuple[list[Block], list[_Problem]]:
    """A line that is half typed leaves the others on the chart."""
    chances, problems = _read_each(text, weighed=True)
    return _odds_of(chances, view), problems


def _odds_of(chances: list[Any], view: str) -> list[Block]:
    if not chances:
        return []
    if len(chances) == 1 and view == "exactly":
        return rules.side_by_side(chances[0])
    formulas = [
        Fold(translate("Formula of {dice}", dice=c.title), rules.describe_working(c))
        for c in chances
    ]
    return [*charts.describe_comparison(compare(*chances, view=view)), *formulas]
