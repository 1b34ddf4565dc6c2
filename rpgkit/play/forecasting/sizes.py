"""Whether a fight is too large to solve, guessed in about a second.

Walks through the fight, in each of which the dice lean their own way, meet some moments once
and some twice. Those two counts say how many more there are at least (Chao's estimator).
"""

from collections import Counter, defaultdict
from random import Random

from rpgkit.rules import Fight, Moment

_MOVES, _LONGEST_WALK = 1_800, 300
_TRIES_TO_GO_ON = 3


def least_scenes(fight: Fight) -> float:
    """About how many scenes the exact odds need, at the least."""
    random, met, ways, longest = Random(0), Counter[Moment](), 0, 0
    start = now = fight.settled()
    walk: set[Moment] = set()
    leans = defaultdict[str, float](lambda: 4 ** random.uniform(-1, 1))

    def step() -> tuple[Moment, int]:
        return fight.any_next(now, random.random() ** leans[now.actor] % 1)

    for move in range(_MOVES):
        after, count = step()
        # Most of a fight's moments lie in its longest courses.
        for _ in range(_TRIES_TO_GO_ON):
            after = step()[0] if after.over else after
        walk.add(now)
        ways, now = ways + count, after
        if now.over or not (move + 1) % _LONGEST_WALK:
            met.update(walk)
            longest = max(longest, len(walk))
            now, walk = start, set()
            leans.clear()
    times = Counter(met.values())
    unmet = times[1] * (times[1] - 1) / (2 * (times[2] + 1))
    # Each side's losses can come in any order, so a long course spans a square of moments.
    return max(len(met) + unmet, longest**2 / 4) * ways / _MOVES
