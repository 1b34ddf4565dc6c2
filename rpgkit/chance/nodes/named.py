"""A title on a Chance."""

from __future__ import annotations

from typing import Any, TypeVar

from rpgkit.chance.nodes.core import Chance, Die
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.weights import (
    Weights,
)

T = TypeVar("T")


class Named(Chance[T]):
    """A Chance with a title, such as the notation that it came from."""

    def __init__(self, source: Chance[T], title: str, notes: tuple[Any, ...] = ()) -> None:
        self.source, self.title, self.notation_notes = source, title, notes

    def weigh_with(self, solver: Solver) -> Weights:
        return solver.weigh(self.source)

    def throw_with(self, thrower: Thrower) -> T:
        return self.source.throw_with(thrower)

    def as_process(self) -> Chance[Any]:
        return self.source.as_process()

    def _is_shared(self) -> bool:
        return False

    def _like_dice(self) -> tuple[int, Die] | None:
        return self.source._like_dice()

    def __repr__(self) -> str:
        return f"<Chance {self.title}>"
