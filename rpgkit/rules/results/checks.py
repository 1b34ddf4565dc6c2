"""The Chance that a check gives, and its headline."""

from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import Any

from rpgkit.chance import Chance, Odds
from rpgkit.chance.nodes.named import Named
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.weights import Weights
from rpgkit.context import putting
from rpgkit.errors import RpgkitError
from rpgkit.rules.state.tables import HouseOdds, rests_on_house_table

Headlined = tuple[str | None, object]


class Applied(Named[Any]):
    """The Chance of a check, which remembers its rule, its arguments and its house rules."""

    def __init__(
        self,
        source: Chance[Any],
        rule: Any,
        arguments: dict[str, Any],
        house: bool,
        edition: tuple[Any, ...] | None = None,
    ):
        self.source, self.rule, self.arguments, self.house = source, rule, arguments, house
        self.notation_notes, self.edition = source.notation_notes, edition

    def at_home(self) -> AbstractContextManager[None]:
        """Its dice may call rules of their own, long after it was made."""
        return putting(edition=self.edition) if self.edition else nullcontext()

    def weigh_with(self, solver: Solver) -> Weights:
        with self.at_home():
            return solver.weigh(self.source)

    def throw_with(self, thrower: Thrower) -> Any:
        if not self.edition:
            return self.source.throw_with(thrower)
        with self.at_home():
            return self.source.throw_with(thrower)

    def odds(self, field: str | None = None) -> Odds[Any]:
        odds = super().odds(field)
        if self.house or (
            field and self.rule._reads_tables and rests_on_house_table(super().odds())
        ):
            return HouseOdds(odds.weights, field)
        return odds

    def __repr__(self) -> str:
        return f"<Chance {self.rule.id}>"


def event_of(chance: Chance[Any]) -> Headlined | None:
    """The field and value that a Chance leads with, if it has a yes-or-no question."""
    outcome = next(iter(chance.odds().counts))
    event: Headlined | None = chance.rule.headline if isinstance(chance, Applied) else None
    if event is None:
        return (None, True) if set(map(type, chance.odds().counts)) == {bool} else None
    # A headline that names a number alone asks how many, not whether.
    counts = event[1] is True and type(getattr(outcome, event[0] or "", None)) is int
    return None if counts else event


def success_of(chance: Chance[Any]) -> Headlined | None:
    """Its headline or, for a move that declares none, a yes-or-no field named `success`."""
    event = event_of(chance)
    if event is None and type(getattr(next(iter(chance.odds().counts)), "success", None)) is bool:
        return "success", True
    return event


def headline_of(chance: Chance[Any]) -> Fraction:
    """The probability of a check's headline, or of a plain Chance being true."""
    if (event := success_of(chance)) is None:
        raise RpgkitError("This Chance has no headline. Map its outcome to True or False.")
    return share_of(chance, event)


def share_of(chance: Chance[Any], event: Headlined) -> Fraction:
    odds = chance.odds(event[0])
    return Fraction(odds.counts.get(event[1], 0), odds.total)
