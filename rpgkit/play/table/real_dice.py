"""Asking for the dice that were thrown at the table, by whose they are."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from rpgkit.chance import Roll
from rpgkit.chance.nodes.processes import is_process
from rpgkit.chance.results.rolls import (
    ResumingThrower,
    Seed,
    TableThrower,
    Thrower,
    die_name,
    faces_in,
)
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.moves.lines import throwers
from rpgkit.rules import Step
from rpgkit.rules.state.running import Running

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


def resumed(chance: Any, faces: Sequence[Any], seed: Seed | None = None) -> Roll[Any]:
    """A roll that begins with some faces, and throws the rest."""
    thrower = ResumingThrower(faces, seed)
    return Roll(chance.throw_with(thrower), thrower.finish())


def own_hand(
    move: Step, name: str, thrown: Sequence[Any], seed: Seed | None = None
) -> tuple[list[Any], Hand | None]:
    """Someone's first dice in a move, and the faces before them: those `thrown`, then others."""
    faces = list(thrown)
    with Running(move.scene, move.rule.__module__):
        while hands := hands_wanted(move, " ".join(map(str, faces)), len(faces)):
            if hands[0].owner == name:
                return faces, hands[0]._replace(owner="", perhaps=False)
            rolled = resumed(move.turn.chance, faces, seed).faces
            faces = list(rolled[: len(faces) + len(hands[0].dice)])
    return faces, None


def with_typed(move: Step, name: str, thrown: Sequence[Any], typed: str, chance: Any) -> list[Any]:
    """All the faces of a move's `chance`. A player types their own first dice, and no others."""
    before, hand = own_hand(move, name, thrown)
    if hand is None or len(faces_in(typed)) != len(hand.dice):
        raise RpgkitError(
            "Type {dice} faces, one for each die.", dice=len(hand.dice) if hand else 0
        )
    probe = _Probe(" ".join([*map(str, before), typed]), False, len(before) + len(hand.dice))
    with Running(move.scene, move.rule.__module__):
        with suppress(_Enough):
            chance.throw_with(probe)
        return list(resumed(chance, Roll(None, tuple(probe.trace)).faces).faces)
