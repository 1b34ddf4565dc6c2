"""What helps a new game master: a difficulty picker, and exercises that mark themselves."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any
from zlib import crc32

from rpgkit.chance import Chance, Roll
from rpgkit.chance.results.rolls import Faces
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.calling.definitions import Rule, rule
from rpgkit.rules.results.checks import headline_of
from rpgkit.rules.results.reports import Percent, Report
from rpgkit.rules.values.chances_in_words import read_probability, with_digits
from rpgkit.rules.values.hints import Among, Label
from rpgkit.rules.values.kinds import Choice, Flag, Kind, WholeNumber, pick
from rpgkit.rules.values.records import Character

_SETTINGS_AROUND = 3


def odds_table(
    title: str,
    rows: Mapping[Any, Any],
    columns: Mapping[str, Any],
    check: Callable[[Any, Any], Chance[Any]],
    corner: str = "",
) -> Report:
    """A heat map of the headline of `check(row, column)`. Both mappings go from label to value.

    >>> from rpgkit import dice
    >>> odds_table("", {"d6": 6}, {"4+": 4}, lambda n, t: dice(f"d{n}>={t}")).column("4+")
    [Fraction(1, 2)]
    """
    cells = [
        (label, *(Percent(headline_of(check(row, column))) for column in columns.values()))
        for label, row in rows.items()
    ]
    return Report(title, (corner, *columns), cells, heat=True)


def difficulty_picker(
    sheet: type[Character],
    traits: Callable[[Any], Iterable[Any]],
    settings: Callable[[Any, Any], Mapping[str, Chance[Any]]],
) -> Rule[..., Report]:
    """A system's `pick_difficulty` rule.

    `traits(who)` lists what a character can roll, and `settings(who, trait)` gives the check at
    each setting of difficulty, by the setting's label, from the easiest to the hardest.
    """

    @rule(title="Pick a difficulty")
    def pick_difficulty(
        who: sheet,  # type: ignore[valid-type]
        trait: Annotated[str, Among(lambda who: traits(who))],
        wanted: Annotated[str, Label("Chance wanted")] = "2 in 3",
    ) -> Report:
        """Say how often a character should succeed, such as “2 in 3” or “40 %”, and get the
        setting that comes nearest."""
        goal = read_probability(wanted)
        rows = [(name, Percent(headline_of(check))) for name, check in settings(who, trait).items()]
        best = min(range(len(rows)), key=lambda row: abs(rows[row][1].fraction - goal))
        start = max(best - _SETTINGS_AROUND, 0)
        columns = translate("Setting"), translate("Success")
        return Report(
            rows[best][0], columns, rows[start : best + _SETTINGS_AROUND + 1], best=best - start
        )

    return pick_difficulty


@dataclass(frozen=True)
class Exercise(Displayed):
    """A question whose answer the rules work out. `guess_odds` and `rule_on` make one."""

    question: str
    why: str
    chance: Chance[Any]
    answer: Any
    roll: Roll[Any] | None = None
    tolerance: Fraction = Fraction(0)

    @property
    def kind(self) -> Kind:
        if isinstance(self.answer, bool):
            return Flag()
        return WholeNumber() if isinstance(self.answer, int) else Choice(type(self.answer))

    def is_right(self, reply: object) -> bool:
        """Mark a reply. One that cannot be read is refused with a hint."""
        if self.roll is None:
            return bool(abs(read_probability(str(reply)) - self.answer) <= self.tolerance)
        in_digits = (
            with_digits(reply)
            if isinstance(reply, str) and isinstance(self.kind, WholeNumber)
            else reply
        )
        return bool(self.kind.parse(in_digits) == self.answer)


def guess_odds(question: str, chance: Chance[Any], why: str = "", within: int = 7) -> Exercise:
    """Ask for the chance of a check's headline, to within some points of per cent.

    >>> from rpgkit import dice
    >>> guess_odds("Seven or more on two dice?", dice("2d6 >= 7")).is_right("3 in 5")
    True
    """
    return Exercise(question, why, chance, headline_of(chance), tolerance=Fraction(within, 100))


def rule_on(
    question: str, chance: Chance[Any], faces: Faces, field: str | None = None, why: str = ""
) -> Exercise:
    """Show some dice, and ask what they give: a whole number, a yes or no, or a named outcome.

    >>> from rpgkit import dice
    >>> rule_on("What is the total?", dice("4d6kh3"), [6, 5, 2, 2]).is_right(15)
    False
    """
    roll = chance.roll(faces=faces)
    answer = getattr(roll.outcome, field) if field else roll.outcome
    return Exercise(question, why, chance, answer, roll)


@dataclass(frozen=True)
class Dilemma(Displayed):
    """A situation at the table, with one right ruling. `what_now` makes one."""

    question: str
    answer: str
    reasons: Mapping[str, str]

    @property
    def choices(self) -> list[str]:
        """In an order that gives nothing away, and is the same every time."""
        return sorted(self.reasons, key=lambda choice: crc32(choice.encode()))

    def is_right(self, reply: object) -> bool:
        return bool(pick(reply, {choice: choice for choice in self.reasons}) == self.answer)


def what_now(question: str, right: str, why: str, wrong: Mapping[str, str]) -> Dilemma:
    """Ask for a ruling among a few. `wrong` gives each other choice, with why it is not right.

    >>> what_now("Roll to walk?", "No", "No risk.", {"Yes": "For what?"}).is_right("no")
    True
    """
    if not wrong or right in wrong:
        raise RpgkitError("Give at least one wrong choice, other than the right one.")
    return Dilemma(question, right, {right: why, **wrong})
