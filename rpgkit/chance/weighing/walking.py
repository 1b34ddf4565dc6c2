"""Pools and hands, weighed face by face with a small state, so that no sorted roll is listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import comb, factorial, gcd, prod
from operator import add
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter, bits_held
from rpgkit.chance.weighing.polynomials import Dense, as_weights, power
from rpgkit.chance.weighing.weights import Weights, gather

# The states before a step and after it are in memory together.
_COPIES_HELD = 2


class Supply(NamedTuple):
    """Where `count` members of a pool come from: a die's weights, or with `dealt` a deck's."""

    count: int  # type: ignore[assignment]
    ways: dict[Any, Any]
    total: int
    dealt: bool = False

    def showing(self, weight: Any, left: int, count: int) -> Any:
        """The ways for `count` of those left to show a face of this weight."""
        return comb(weight, count) if self.dealt else comb(left, count) * weight**count

    def within(self, weight: Any, left: int) -> Any:
        """The ways for all those left to fall among faces of this weight in all."""
        return comb(weight, left) if self.dealt else weight**left if left else 1


class Reading(NamedTuple):
    """What a hand is worth, read a face at a time: `step(state, face, how many)`, then `end`."""

    start: Any
    step: Callable[[Any, Any, int], Any]
    end: Callable[[Any], Any] = lambda state: state


class _Spread(dict[Any, Any]):
    """States with their weights. It adds and scales as a packed sum does."""

    def __mul__(self, ways: Any) -> _Spread:
        return self if ways == 1 else _Spread({state: n * ways for state, n in self.items()})

    def __add__(self, other: _Spread) -> _Spread:
        both = _Spread(self)
        for state, ways in other.items():
            both[state] = both.get(state, 0) + ways
        return both


def read_hands(
    supplies: Sequence[Supply], faces: Sequence[Any], kept: range, reading: Reading, meter: Meter
) -> Weights:
    """The weights of a reading of the dice whose places, in the order of `faces`, are `kept`."""

    def advance(states: _Spread, face: Any, count: int) -> _Spread:
        after = [reading.step(state, face, count) for state in states]
        meter.hold(len(after), 64 * len(kept))
        return _Spread(gather(after, states.values(), 1).counts)

    bits = _total(supplies).bit_length()

    def cost(states: _Spread) -> int:
        meter.spend(8 * len(states) + 20, bits, 30)
        return bits_held(len(states), bits)

    ends = _walk(supplies, faces, kept, _Spread({reading.start: 1}), advance, cost, meter)
    return gather(list(map(reading.end, ends)), ends.values(), _total(supplies))


def sum_hands(
    supplies: Sequence[Supply], faces: Sequence[int], kept: range, meter: Meter
) -> Weights:
    """The sum of the kept whole numbers. Each sum's weight takes some bits of one long integer."""
    total, low = _total(supplies), min(faces)
    stride, bits = gcd(*(face - low for face in faces)) or 1, total.bit_length()
    slots = len(kept) * (max(faces) - low) // stride + 1
    meter.hold(slots, bits)

    def advance(packed: int, face: int, count: int) -> int:
        return packed << bits * count * ((face - low) // stride)

    def cost(packed: int, steps: int = 1) -> int:
        meter.spend(8 * steps, packed.bit_length(), bits // 16)
        return packed.bit_length()

    if len(supplies) == 1 and supplies[0].dealt and len(kept) == supplies[0].count:
        meter.hold(slots * len(kept), bits)
        packed = _sum_whole_hand(supplies[0], advance, cost)
    else:
        packed = _walk(supplies, faces, kept, 1, advance, cost, meter)
    digits = f"{packed:b}".zfill(slots * bits)
    counts = [
        int(digits[start : start + bits], 2) for start in range((slots - 1) * bits, -1, -bits)
    ]
    return as_weights(Dense(low * len(kept), stride, counts), total, meter)


def _sum_whole_hand(
    cards: Supply, advance: Callable[[int, int, int], int], charge: Callable[[int, int], int]
) -> int:
    """With no card dropped, the only state is how many are held. Each has its packed sums."""
    sums, to_come = {0: 1}, cards.total
    for face, copies in cards.ways.items():
        to_come -= copies
        most = min(copies, cards.count)
        charge(advance(max(sums.values()), face, most), len(sums) * (most + 1))
        after: dict[int, int] = {}
        for count in range(most + 1):
            ways, fewest = comb(copies, count), cards.count - to_come
            for held, packed in sums.items():
                if fewest <= (now := held + count) <= cards.count:
                    after[now] = after.get(now, 0) + advance(packed * ways, face, count)
        sums = after
    return sums[cards.count]


def _total(supplies: Sequence[Supply]) -> int:
    return int(prod(supply.within(supply.total, supply.count) for supply in supplies))


def _mergers(supplies: Sequence[Supply], faces: Sequence[Any]) -> dict[int, list[tuple[int, int]]]:
    """From 8 down, a d12 that is still to come is just another d8, and one count serves both.

    For a place in `faces`, this gives each supply that becomes like another there, and that other.
    """
    mergers: dict[int, list[tuple[int, int]]] = defaultdict(list)
    alike = [[index for index, supply in enumerate(supplies) if not supply.dealt]]
    for place in reversed(range(len(faces))):
        groups, alike = (group for group in alike if len(group) > 1), []
        for group in groups:
            by_weight = defaultdict(list)
            for index in group:
                by_weight[supplies[index].ways.get(faces[place], 0)].append(index)
            alike += by_weight.values()
            mergers[place + 1] += [(part[0], group[0]) for part in by_weight.values()][1:]
        if not alike:
            break
    mergers[0] += [(index, group[0]) for group in alike for index in group[1:]]
    return mergers


def _handed_over(states: dict[Any, Any], index: int, heir: int) -> dict[Any, Any]:
    after: dict[Any, Any] = {}
    for (left, above), tally in states.items():
        counts = list(left)
        counts[heir], counts[index] = left[heir] + left[index], 0
        key = tuple(counts), above
        after[key] = after[key] + tally if key in after else tally
    return after


def _walk(
    supplies: Sequence[Supply],
    faces: Sequence[Any],
    kept: range,
    start: Any,
    advance: Callable[[Any, Any, int], Any],
    charge: Callable[[Any], int],
    meter: Meter,
) -> Any:
    """At each face, each supply in turn says how many show it. A hand ends once `kept` is full.

    `charge` counts the work of one step on a tally, and gives the bits that the tally takes.
    """
    size, finished = sum(supply.count for supply in supplies), None
    to_come = [sum(supply.ways.values()) for supply in supplies]
    # Keyed by how many each supply has left, and by how many dice lay above this face.
    states = {(tuple(supply.count for supply in supplies), 0): start}
    mergers, merged = _mergers(supplies, faces), set()
    for place, face in enumerate(faces):
        for index, heir in mergers.get(place, ()):
            states = _handed_over(states, index, heir)
            merged.add(index)
        for index, supply in enumerate(supplies):
            if index in merged or not (weight := supply.ways.get(face)):
                continue
            to_come[index] = to_come[index] - weight
            after: dict[Any, Any] = {}
            held = 0
            for (left, above), tally in states.items():
                mine, filling = left[index], 0
                room = kept.stop - (size - sum(left))
                counts = range(0 if to_come[index] else mine, mine + 1)
                bits = mine * supply.total.bit_length()
                meter.spend(3 * len(counts), bits, bits)
                before, behind = left[:index], left[index + 1 :]
                for count in counts:
                    if not (ways := supply.showing(weight, mine, count)):
                        break
                    if count >= room:
                        filling = filling + ways * supply.within(to_come[index], mine - count)
                        continue
                    key, taken = ((*before, mine - count, *behind), above), charge(tally)
                    if key in after:
                        after[key] = after[key] + tally * ways
                    else:
                        after[key], held = tally * ways, held + taken
                meter.hold(1, _COPIES_HELD * held)
                for other, rest in enumerate(supplies) if filling else ():
                    if other != index:
                        filling = filling * rest.within(to_come[other], left[other])
                if filling:
                    charge(tally)
                    full = advance(tally, face, kept.stop - max(above, kept.start)) * filling
                    finished = full if finished is None else finished + full
            states = after
        after, held = {}, 0
        for (left, above), tally in states.items():
            placed = size - sum(left)
            tally = advance(tally, face, max(placed - max(above, kept.start), 0))
            held += 0 if (left, placed) in after else charge(tally)
            meter.hold(1, _COPIES_HELD * held)
            after[left, placed] = after[left, placed] + tally if (left, placed) in after else tally
        states = after
    return finished


def largest_set_of_fair(count: int, sides: int, meter: Meter) -> Weights:
    """Counts the throws in which no face shows more than m times, by adding one die at a time."""
    bits = count * sides.bit_length()
    meter.spend(3 * count * count * min(sides, count.bit_length() + 1), bits, count // 4)
    counts, below = {}, 0
    for most in range(-(-count // sides), count + 1):
        fewer: list[int] = []
        deepest = min(sides, count // (most + 1))
        for removed in range(deepest, -1, -1):
            faces, ways = sides - removed, [1]
            for dice in range(count - removed * (most + 1)):
                # The new die must not land on a face that is full already.
                full = comb(dice, most) * fewer[dice - most] if dice >= most and faces else 0
                ways.append(faces * (ways[-1] - full))
            fewer = ways
        counts[most], below = fewer[count] - below, fewer[count]
    return Weights({size: ways for size, ways in counts.items() if ways}, sides**count)


def longest_run_of_fair(count: int, sides: int, meter: Meter) -> Weights:
    """Counts the sets of faces that show, then the throws that show exactly such a set."""
    most, bits = min(count, sides), count * sides.bit_length()
    meter.spend(4 * most * most * (most.bit_length() + 2) + count * most, bits, bits // 8)
    partitions = [1] + [0] * most
    for _ in range(count):
        partitions = [0, *(k * partitions[k] + partitions[k - 1] for k in range(1, most + 1))]
    onto = [factorial(shown) * ways for shown, ways in enumerate(partitions)]
    counts, below = {}, 0
    for run in range(1, most + 1):
        within = 0
        for shown in range(1, most + 1):
            gaps = sides - shown
            too_long = range(min(gaps + 1, shown // (run + 1)) + 1)
            within += onto[shown] * sum(
                (-1) ** i * comb(gaps + 1, i) * comb(sides - i * (run + 1), gaps) for i in too_long
            )
        counts[run], below = within - below, within
    return Weights({run: ways for run, ways in counts.items() if ways}, sides**count)


def middle_of_fair(count: int, sides: int, low: int, meter: Meter) -> Weights:
    """The sum less the highest and the lowest die, by the gap between those two."""
    kept, bits = count - 2, count * sides.bit_length()
    meter.spend(count * sides**3 // 5, bits)
    result = [0] * (kept * (sides - 1) + 1)
    spans = [
        [],
        *(power([1] * width, count, meter) if width > 1 else [1] for width in range(1, sides + 1)),
    ]
    for gap in range(sides):
        # The throws within a span that touch both of its ends.
        ways = list(spans[gap + 1])
        for inner, shift, sign in (
            ((gap, 0, -1), (gap, count, -1), (gap - 1, count, 1)) if gap else ()
        ):
            part = slice(shift, shift + len(spans[inner]))
            ways[part] = [a + sign * b for a, b in zip(ways[part], spans[inner], strict=True)]
        middle = ways[gap : gap + kept * gap + 1]
        for lowest in range(sides - gap):
            part = slice(kept * lowest, kept * lowest + len(middle))
            result[part] = map(add, result[part], middle)
    return as_weights(Dense(low * kept, 1, result), sides**count, meter)
