"""The walk: a tally carried along a lane, face by face, so that no sorted roll is listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from sys import getsizeof
from typing import Any, NamedTuple, Protocol

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.footprints import footprint
from rpgkit.chance.weighing.lanes import DONE, Counts, Lane, Move
from rpgkit.chance.weighing.weights import Weights, gather, unhashable

# The tallies before a face and after it are in memory together.
_COPIES_HELD = 2
_STATES_BETWEEN_MEASURES, _KEYS_BETWEEN_MEASURES = 32, 16


class Reading(NamedTuple):
    """What hands are worth, read a face at a time: `step(state, face, a count each)`, then `end`.

    Unless it `reads_gaps`, the faces after the last kept die may be left out.
    """

    start: Any
    step: Callable[..., Any]
    end: Callable[[Any], Any] = lambda state: state
    reads_gaps: bool = False


class _Tally(Protocol):
    """What is held for each key of a lane, and what becomes of it."""

    def opened(self, ways: Any) -> Any: ...
    def carried(self, face: Any, held: dict[Any, Any], moves: Any) -> dict[Any, Any]: ...
    def close(self, held: Any) -> None: ...


def _walk(lane: Lane, faces: Sequence[Any], tally: _Tally, stops_early: bool) -> None:
    held = {key: tally.opened(ways) for key, ways in lane.start.items()}
    for face, layer in zip(faces, lane.layers(faces), strict=True):
        held = tally.carried(face, held, layer.moves)
        if stops_early and DONE in held:
            tally.close(held.pop(DONE))
    for last in held.values():
        tally.close(last)


class _States:
    """A weight for each state. States go by number, and each meets the same counts only once."""

    def __init__(self, reading: Reading, bits: int, meter: Meter) -> None:
        self._step, self._bits, self._meter = reading.step, bits, meter
        self._states = [reading.start]
        self.ends: dict[Any, Any] = {}
        try:
            hash(reading.start)
        except TypeError:
            raise unhashable(reading.start) from None

    def opened(self, ways: Any) -> dict[int, Any]:
        return {0: ways}

    def carried(
        self, face: Any, held: dict[Any, dict[int, Any]], moves: Callable[[Any], list[Move]]
    ) -> dict[Any, dict[int, Any]]:
        meter, states, step = self._meter, self._states, self._step
        size = self._largest()
        numbers: dict[Any, int] = {}
        known: dict[Counts, dict[int, int]] = defaultdict(dict)
        after: dict[Any, dict[int, Any]] = defaultdict(dict)
        weights = 0
        for key, spread in held.items():
            found, pairs, olds = moves(key), list(spread.items()), set(spread)
            meter.spend(len(found) * (len(spread) + 4) + 10, self._bits, self._bits // 4)
            for to, counts, ways in found:
                target, leads_to = after[to], known[counts]
                if fresh := olds.difference(leads_to):
                    meter.spend(len(fresh) * (6 + size // 40))
                    meter.hold(len(numbers) + len(fresh), 8 * _COPIES_HELD * size)
                    for old in meter.paced(fresh):
                        state = step(states[old], face, *counts)
                        try:
                            leads_to[old] = numbers.setdefault(state, len(numbers))
                        except TypeError:
                            raise unhashable(state) from None
                get, weights = target.get, weights - len(target)
                for old, weight in pairs:
                    new = leads_to[old]
                    target[new] = get(new, 0) + weight * ways
                weights += len(target)
            meter.hold(weights, _COPIES_HELD * self._bits)
        self._states = list(numbers)
        return after

    def _largest(self) -> int:
        """About the bytes of the largest state. One that has grown past all use is refused."""
        states = self._states
        measured = [*states[::-_STATES_BETWEEN_MEASURES], max(states, key=getsizeof, default=0)]
        sizes = list(map(footprint, measured))
        self._meter.spend(sum(sizes) // 8)
        return max(sizes)

    def close(self, held: dict[int, Any]) -> None:
        for number, weight in held.items():
            state = self._states[number]
            self.ends[state] = self.ends.get(state, 0) + weight
        self._meter.hold(len(self.ends), self._bits)


def read_along(lane: Lane, faces: Sequence[Any], reading: Reading, meter: Meter) -> Weights:
    states = _States(reading, lane.total.bit_length(), meter)
    _walk(lane, faces, states, not reading.reads_gaps)
    return gather(list(map(reading.end, states.ends)), states.ends.values(), lane.total)


class _Sums:
    """A weight for each sum. Each takes some bits of one long integer, so all move at once."""

    def __init__(
        self, worth: Callable[[Any, Counts], int], slots: int, bits: int, meter: Meter
    ) -> None:
        self._worth, self._bits, self._longest, self._meter = worth, bits, slots * bits, meter
        self.packed = 0

    def opened(self, ways: int) -> int:
        return ways

    def carried(
        self, face: Any, held: dict[Any, int], moves: Callable[[Any], list[Move]]
    ) -> dict[Any, int]:
        meter, bits = self._meter, self._bits
        shifts: dict[Counts, int] = {}
        after: dict[Any, int] = {}
        longest, has_room_for = self._longest, 0
        for key, packed in held.items():
            found, shifted = moves(key), 0
            meter.spend(6 * len(found), 2 * packed.bit_length() // 3, bits // 16)
            if len(after) + len(found) > has_room_for:
                has_room_for = len(after) + len(found) + _KEYS_BETWEEN_MEASURES
                meter.hold(1, longest * max(len(after), len(found)))
            for to, counts, ways in found:
                if (shift := shifts.get(counts)) is None:
                    shift = shifts[counts] = bits * self._worth(face, counts)
                moved = packed if ways == 1 else packed * ways
                moved = moved << shift if shift else moved
                after[to] = after[to] + moved if to in after else moved
                shifted += shift
            meter.spend(1, 2 * shifted)
        return after

    def close(self, held: int) -> None:
        self.packed += held


def sum_along(
    lane: Lane, faces: Sequence[Any], worth: Callable[[Any, Counts], int], slots: int, meter: Meter
) -> list[Any]:
    """The weight of each sum from 0 up to `slots`, of what each face is worth with its counts."""
    bits = lane.total.bit_length()
    meter.hold(slots, bits)
    if not lane.is_plain:
        adding = Reading(0, lambda total, face, *counts: total + worth(face, counts))
        counts = read_along(lane, faces, adding, meter).counts
        return [counts.get(slot, 0) for slot in range(slots)]
    sums = _Sums(worth, slots, bits, meter)
    _walk(lane, faces, sums, True)
    digits = f"{sums.packed:b}".zfill(slots * bits)
    return [int(digits[start : start + bits], 2) for start in range((slots - 1) * bits, -1, -bits)]
