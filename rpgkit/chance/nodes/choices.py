"""A process with choices, played as well as it can be."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import chain
from math import isfinite
from numbers import Rational as AnyRational
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rpgkit.chance.nodes.core import Chance, too_deep
from rpgkit.chance.nodes.processes import Numbering, Process
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.odds import exact
from rpgkit.chance.weighing import chains, decisions
from rpgkit.chance.weighing.weights import unhashable
from rpgkit.errors import RpgkitError, shown

if TYPE_CHECKING:
    from sympy import Rational

S = TypeVar("S")


class Decision(NamedTuple):
    """What is known of a state: the names of its options, the best one, and the state's worth."""

    options: tuple[Any, ...]
    choice: Any
    worth: Any
    scale: int


class BestPlay(Process[S]):
    """The Chance of the end state, under the best choices. `best_play` makes one."""

    def __init__(
        self,
        start: S,
        options: Callable[[S], Mapping[Any, Chance[S]]],
        until: Callable[[S], object],
        score: Callable[[S], Any],
    ) -> None:
        super().__init__(start, lambda state: options(state)[self.choice(state)], until)
        self._options, self._score = options, score
        self._decided: dict[S, Decision] = {}

    @property
    def value(self) -> Rational:
        """The mean score under best play."""
        return self.worth(self.start)

    def worth(self, state: S) -> Rational:
        """The mean score under best play from this state on."""
        if self.until(state):
            return exact(self._scored(state))
        known = self._decision(state)
        return exact(Fraction(known.worth) / known.scale)

    def choice(self, state: S) -> Any:
        """The name of the best option, even in a state that the start never leads to."""
        if self.until(state):
            raise RpgkitError(
                "The play is over at {state}, so there is no choice.", state=shown(state)
            )
        return self._decision(state).choice

    def choices(self) -> dict[S, Any]:
        """The best option in each state met so far that has more than one."""
        if not self.until(self.start):
            self._decision(self.start)
        return {state: known.choice for state, known in self._decided.items() if known.options[1:]}

    def _decision(self, state: S) -> Decision:
        try:
            is_known = state in self._decided
        except TypeError:
            raise unhashable(state) from None
        if not is_known:
            try:
                # What is decided stays so: two solutions may break a tie in ways that never end.
                self._decided = self._solved_from(state) | self._decided
            except RecursionError:
                raise too_deep() from None
        return self._decided[state]

    def _solved_from(self, start: S) -> dict[S, Decision]:
        solver = Solver()
        numbering = Numbering(Process(start, self.step, self.until), solver)
        states, names, rows = (
            numbering.states,
            dict[int, tuple[Any, ...]](),
            dict[int, list[chains.Row]](),
        )

        def every_way_on(number: int) -> chains.Row | None:
            if self.until(state := states[number]):
                return None
            options = self._options(state)
            if not isinstance(options, Mapping) or not options:
                raise RpgkitError(
                    "At {state}, options must give a dictionary of Chances by name, not {value}.",
                    state=shown(state),
                    value=shown(options),
                )
            names[number] = tuple(options)
            rows[number] = [numbering.row_of(state, step) for step in options.values()]
            return tuple(dict.fromkeys(chain.from_iterable(row[0] for row in rows[number]))), ()

        found = chains.explore(every_way_on, solver)
        scores = {n: self._scored(state) for n, state in enumerate(states) if n not in rows}
        try:
            best, worth, scale = decisions.solve(found, rows, scores, solver)
        except chains.Endless as endless:
            raise RpgkitError(
                "This play may never end: from {state}, no choice leads to an end. "
                "Check its options and its 'until'.",
                state=shown(states[endless.state]),
            ) from None
        return {states[n]: Decision(names[n], names[n][best[n]], worth[n], scale) for n in rows}

    def _scored(self, end: S) -> Fraction:
        score = self._score(end)
        if isinstance(score, AnyRational):
            return Fraction(int(score.numerator), int(score.denominator))
        if isinstance(score, float) and isfinite(score):
            return Fraction(str(score))
        raise RpgkitError(
            "The score of {state} must be a number, not {value}.",
            state=shown(end),
            value=shown(score),
        )


def best_play(
    start: S,
    options: Callable[[S], Mapping[Any, Chance[S]]],
    until: Callable[[S], object],
    score: Callable[[S], Any],
) -> BestPlay[S]:
    """Go from `start` to a state of which `until` is true, choosing for the best mean score.

    `options(state)` is a dictionary of Chances of the next state, by name, and `score(end)` is a
    number. It is solved exactly, cycles included. Stalling for ever is never chosen, and a state
    from which no choice leads to an end is refused.

    >>> from rpgkit import die, sure
    >>> def options(state):
    ...     face, left = state
    ...     return {"keep": sure((face, 0)), "again": die(6).map(lambda new: (new, left - 1))}
    >>> best = best_play((0, 3), options, until=lambda s: s[1] == 0, score=lambda s: s[0])
    >>> best.value, best.choice((4, 2)), best.choice((4, 1))
    (14/3, 'again', 'keep')
    """
    return BestPlay(start, options, until, score)
