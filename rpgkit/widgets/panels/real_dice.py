"""Asking for the dice that were thrown at the table, by whose they are."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rpgkit.chance import Roll
from rpgkit.chance.results.rolls import TableThrower, Thrower, die_name, faces_in
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.moves.lines import throwers
from rpgkit.rules import Step
from rpgkit.views.chances.odds import is_process

# So many dice are not typed in by hand, and looking further ahead would only take time.
_MOST_DICE = 200
# A process may never end on faces that are all alike, so it is only followed a little way.
_DICE_AHEAD_IN_A_PROCESS = 16


class Hand(NamedTuple):
    """Dice in a row that are one person's. `perhaps` their faces will call for more."""

    owner: str
    dice: Sequence[str]
    perhaps: bool = False

    @property
    def prompt(self) -> str:
        dice = " + ".join(f"{count}{name}" for name, count in Counter(self.dice).items())
        if self.perhaps:
            dice = translate("{dice}, then any more", dice=dice)
        if self.owner:
            return translate("or type {name}'s {dice}", name=self.owner, dice=dice)
        return translate("or type your {dice}", dice=dice)


class _Enough(Exception):
    pass


class _Probe(TableThrower):
    """Takes the typed faces, then goes on with the lowest face of each die or the highest."""

    __slots__ = ("_high", "_most")

    def __init__(self, faces: str, high: bool, most: int) -> None:
        super().__init__(faces)
        self._high, self._most = high, most

    def next_face(self, sides: int, low: int) -> int:
        if len(self.trace) >= self._most:
            raise _Enough
        if len(self.trace) < len(self.given_faces):
            return super().next_face(sides, low)
        return low + sides - 1 if self._high else low

    def next_position(self, faces: Sequence[Any], reached: Sequence[int]) -> int:
        typed = len(self.trace) < len(self.given_faces)
        return (TableThrower if typed else Thrower).next_position(self, faces, reached)


def hands_wanted(move: Step, typed: str, thrown: int = 0) -> list[Hand]:
    """The dice that are sure to be thrown, given the faces so far. More may follow from them.

    The first so many are `thrown` already, and are left out.
    """
    ways, most = [], _MOST_DICE
    if is_process(move.turn.chance):
        most = min(len(faces_in(typed)) + _DICE_AHEAD_IN_A_PROCESS, most)
    for high in (False, True):
        probe = _Probe(typed, high, most)
        try:
            move.turn.chance.throw_with(probe)
        except (_Enough, RpgkitError):
            if len(probe.trace) < len(probe.given_faces):
                fitting = " ".join(map(str, probe.given_faces[: len(probe.trace)]))
                return hands_wanted(move, fitting, thrown)
        roll = Roll(None, tuple(probe.trace), probe.roles_from(0))
        ways.append(
            [
                (owner, die_name(die.sides, die.low))
                for owner, die in zip(throwers(move, roll), roll.dice, strict=True)
            ]
        )
    parting = (place for place, both in enumerate(zip(*ways, strict=False)) if both[0] != both[1])
    sure = ways[0][thrown : next(parting, min(map(len, ways)))]
    hands = [
        Hand(owner, [die for _, die in run]) for owner, run in groupby(sure, lambda die: die[0])
    ]
    if hands and thrown + len(sure) < max(map(len, ways)):
        hands[-1] = hands[-1]._replace(perhaps=True)
    return hands
