"""Sets, runs and middle dice of a pool of fair, like dice, by counting in place of walking."""

from math import comb, factorial
from operator import add

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.polynomials import Dense, as_weights, power
from rpgkit.chance.weighing.weights import Weights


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
