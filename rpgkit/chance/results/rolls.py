"""Rolls, and the sources that they ask for faces."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from rpgkit.chance.budget import current_limits, current_watcher, over_limit
from rpgkit.chance.results.odds import outcome_text
from rpgkit.chance.results.sets import is_unordered
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold

T_co = TypeVar("T_co", covariant=True)
Faces = str | Iterable[int | str]
Seed = int | str

FUDGE_LOW, OWN_FACES = -1, 0
# A roll may visit this many parts for each die that it may throw, since parts need no dice.
_VISITS_A_THROW = 4
_SIGNS = {"+": 1, "-": -1}

# Seeded by the system. It is not the `random` module's own, which any program may seed.
_unseeded = Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unseeded.seed)


class Throw(NamedTuple):
    """One die on the table. `low` is its lowest face: 1, or -1 for a Fudge die.

    A card, or a die with faces of its own, has a `low` of 0, and its `face` may be any outcome.
    """

    sides: int
    face: Any
    dropped: bool = False
    low: int = 1


class Roll(Displayed, Generic[T_co]):
    """An outcome, and every die that led to it, in the order thrown.

    >>> from rpgkit import dice
    >>> roll = dice("4d6kh3 + 2").roll(faces=[6, 5, 2, 2])
    >>> roll.outcome, roll.faces, [die.dropped for die in roll.dice]
    (15, (6, 5, 2, 2), [False, False, False, True])
    """

    __slots__ = ("_dice", "_outcome", "notation_notes", "roles")

    def __init__(self, outcome: T_co, dice: tuple[Throw, ...], roles: tuple[str, ...] = ()) -> None:
        self._outcome = outcome
        self._dice = dice
        self.roles = roles
        self.notation_notes: Sequence[Any] = ()

    @property
    def outcome(self) -> T_co:
        return self._outcome

    @property
    def dice(self) -> tuple[Throw, ...]:
        return self._dice

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple([die.face for die in self.dice])

    @property
    def kept(self) -> tuple[int, ...]:
        """The faces that were not dropped."""
        return tuple([die.face for die in self.dice if not die.dropped])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Roll) and (self.outcome, self.dice) == (other.outcome, other.dice)

    def __hash__(self) -> int:
        return hash((self.outcome, self.dice))

    def __repr__(self) -> str:
        faces = " ".join(f"({d.face})" if d.dropped else str(d.face) for d in self.dice)
        return f"Roll({outcome_text(self.outcome)}, dice: {faces or 'none'})"


def die_name(sides: int, low: int) -> str:
    if low == OWN_FACES:
        return "d{…}"
    return "dF" if low == FUDGE_LOW else f"d{sides}"


def faces_in(text: str) -> list[str]:
    return re.findall(r"[^\s,;\[\]()]+", text)


class Thrower:
    """Throws dice from a seed, or at random, and keeps the trace."""

    __slots__ = ("_allowed", "_random", "_visits", "roles", "trace")

    def __init__(self, seed: Seed | None = None) -> None:
        if seed is not None and not isinstance(seed, int | str):
            raise RpgkitError("A seed is a whole number or a text, not {value}.", value=shown(seed))
        self._random = (_unseeded if seed is None else Random(seed)).random
        self._allowed = current_limits().throws
        self._visits = self._allowed * _VISITS_A_THROW
        self.trace: list[Throw] = []
        self.roles: dict[int, str] = {}
        # Long work may be made of many rolls, as when a map is drawn.
        if watcher := current_watcher():
            watcher(0)

    def throw(self, sides: int, low: int) -> int:
        if len(self.trace) >= self._allowed:
            raise over_limit("throws", len(self.trace) + 1)
        face = self.next_face(sides, low)
        self.trace.append(tuple.__new__(Throw, (sides, face, False, low)))
        return face

    def visit(self, parts: int) -> None:
        self._visits -= parts
        if self._visits < 0:
            raise over_limit("throws", self._allowed + 1)

    def choose(self, faces: Sequence[Any], reached: Sequence[int]) -> int:
        """The position of one face. `reached` is the running total of the faces' counts."""
        if len(self.trace) >= self._allowed:
            raise over_limit("throws", len(self.trace) + 1)
        position = self.next_position(faces, reached)
        self.trace.append(Throw(reached[-1], faces[position], False, OWN_FACES))
        return position

    def next_position(self, faces: Sequence[Any], reached: Sequence[int]) -> int:
        return bisect_left(reached, self.next_face(reached[-1], 1))

    def throw_and_keep(self, count: int, sides: int, low: int, kept: int, high: bool) -> list[int]:
        """The best faces of several like dice, best first. Of equal dice, the first is kept."""
        trace = self.trace
        start = len(trace)
        if start + count > self._allowed:
            raise over_limit("throws", start + count)
        faces = []
        for _ in range(count):
            faces.append(face := self.next_face(sides, low))
            trace.append(tuple.__new__(Throw, (sides, face, False, low)))
        if kept < count:
            for index in sorted(range(count), key=faces.__getitem__, reverse=high)[kept:]:
                trace[start + index] = tuple.__new__(Throw, (sides, faces[index], True, low))
        faces.sort(reverse=high)
        return faces[:kept]

    def next_face(self, sides: int, low: int) -> int:
        # random() is the one method whose sequence Python keeps from version to version.
        return low + int(self._random() * sides)

    def expect_digits(self, digits: int) -> None:
        """The next dice are read as the digits of one number."""

    def drop(self, start: int, stop: int) -> None:
        for index in range(start, stop):
            sides, face, _, low = self.trace[index]
            self.trace[index] = tuple.__new__(Throw, (sides, face, True, low))

    def finish(self) -> tuple[Throw, ...]:
        return tuple(self.trace)

    def give_role(self, start: int, role: str) -> None:
        """Say who threw each die from this one on, unless that has been said."""
        for index in range(start, len(self.trace)):
            self.roles.setdefault(index, role)

    def roles_from(self, start: int) -> tuple[str, ...]:
        """Who threw each die from this one on, if anyone was named."""
        if not self.roles:
            return ()
        return tuple(self.roles.get(index, "") for index in range(start, len(self.trace)))


class ResumingThrower(Thrower):
    """Takes faces that were thrown earlier, as far as they fit, and then throws."""

    __slots__ = ("_earlier",)

    def __init__(self, earlier: Sequence[int], seed: Seed | None = None) -> None:
        super().__init__(seed)
        self._earlier = earlier

    def next_face(self, sides: int, low: int) -> int:
        place = len(self.trace)
        if place < len(self._earlier) and self._earlier[place] in range(low, low + sides):
            return self._earlier[place]
        return super().next_face(sides, low)


class TableThrower(Thrower):
    """Takes the faces that were thrown at a real table, in the order they are asked for."""

    __slots__ = ("_typed", "given_faces")

    def __init__(self, faces: Faces) -> None:
        super().__init__()
        self._typed = isinstance(faces, str)
        if isinstance(faces, str):
            faces = faces_in(faces)
        if not isinstance(faces, Iterable) or is_unordered(faces):
            raise RpgkitError(
                "Faces come as a list, such as [3, 5], not {value}.", value=shown(faces)
            )
        self.given_faces = list(islice(faces, self._allowed + 1))

    def next_face(self, sides: int, low: int) -> int:
        position = len(self.trace) + 1
        high = low + sides - 1
        wanted = {"position": position, "die": die_name(sides, low), "low": low, "high": high}
        if position > len(self.given_faces):
            raise RpgkitError(
                "Too few faces: die {position} is wanted, a {die} ({low} to {high}).", **wanted
            )
        given = self.given_faces[position - 1]
        face = _read_face(given)
        if face == 0 and sides in (10, 100):
            face = sides  # These dice print their highest face as 0 or 00.
        if face is None or not low <= face <= high:
            raise RpgkitError(
                "Die {position} is a {die} ({low} to {high}), and cannot show {value}.",
                value=shown(given),
                **wanted,
            )
        return face

    def next_position(self, faces: Sequence[Any], reached: Sequence[int]) -> int:
        number = len(self.trace) + 1
        left = [i for i in range(len(faces)) if reached[i] > (reached[i - 1] if i else 0)]
        if number <= len(self.given_faces):
            if self._typed:
                self._join_words(number - 1, faces)
            given = self.given_faces[number - 1]
            tests = (
                lambda face: face == given,
                lambda face: str(face) == str(given).replace("−", "-"),
                lambda face: isinstance(face, str) and fold(face) == fold(str(given)),
            )
            for matches in tests:
                if found := [position for position in left if matches(faces[position])]:
                    return found[0]
        listed = ", ".join(shown(faces[position]) for position in left[:20])
        if number > len(self.given_faces):
            raise RpgkitError(
                "Too few faces: die {position} is wanted, one of {faces}.",
                position=number,
                faces=listed,
            )
        raise RpgkitError(
            "Die {position} shows one of {faces}, and not {value}.",
            position=number,
            faces=listed,
            value=shown(given),
        )

    def expect_digits(self, digits: int) -> None:
        # At a table, a 3 and a 5 on a d66 are called out as 35.
        place = len(self.trace)
        number = _read_face(self.given_faces[place]) if place < len(self.given_faces) else None
        if number is not None and 10 ** (digits - 1) <= number < 10**digits:
            self.given_faces[place : place + 1] = list(str(number))

    def _join_words(self, start: int, faces: Sequence[Any]) -> None:
        """A typed text was cut at every space, and a face such as "big hit" has one."""
        cut = {face: faces_in(face) for face in faces if isinstance(face, str)}
        for face, words in sorted(cut.items(), key=lambda item: -len(item[1])):
            given = self.given_faces[start : start + len(words)]
            if words[1:] and [fold(str(word)) for word in given] == list(map(fold, words)):
                self.given_faces[start : start + len(words)] = [face]
                return

    def finish(self) -> tuple[Throw, ...]:
        if len(self.given_faces) > len(self.trace):
            raise RpgkitError(
                "Too many faces: {given} were given, and this roll wants {used} ({dice}).",
                given=len(self.given_faces),
                used=len(self.trace),
                dice=", ".join(die_name(die.sides, die.low) for die in self.trace[:20]) or "–",
            )
        return super().finish()


def _read_face(given: object) -> int | None:
    if isinstance(given, str):
        text = given.strip().replace("−", "-")
        return int(text) if re.fullmatch(r"[+-]?[0-9]{1,18}", text) else _SIGNS.get(text)
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        return None
    return int(given.__index__())
