"""The contract of one check: its rolls, its odds and its formula agree."""

from collections import Counter
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

from rpgkit.chance import Chance
from rpgkit.chance.results.rolls import Thrower
from rpgkit.errors import RpgkitError
from rpgkit.rules import Rule
from rpgkit.rules.results.checks import event_of

_MOST_PATHS, _LONGEST_PATH = 8_000, 60
# Samples stop at whichever comes first, so that a long process takes no longer than one die.
_SAMPLES, _SAMPLED_DICE = 1_500, 12_000
_POINTS = 25


class _Scripted(Thrower):
    """Follows a list of faces, each counted from 0, then shows the lowest face of every further
    die."""

    def __init__(self, script: list[int]) -> None:
        super().__init__(0)
        self.script = script
        self.thrown: list[tuple[int, int]] = []

    def next_face(self, sides: int, low: int) -> int:
        position = len(self.trace)
        if position > _LONGEST_PATH:
            raise OverflowError
        self.thrown.append((sides, self.script[position] if position < len(self.script) else 0))
        return low + self.thrown[-1][1]


def enumerated(chance: Chance[Any]) -> dict[Any, Fraction] | None:
    """The odds found by throwing every sequence of faces, or None if there are too many."""
    found: dict[Any, Fraction] = {}
    script: list[int] = []
    for _ in range(_MOST_PATHS):
        thrower = _Scripted(script)
        try:
            outcome = chance.throw_with(thrower)
        except OverflowError:
            return None
        cases = prod(sides for sides, _ in thrower.thrown)
        if cases > _MOST_PATHS * 50:
            return None
        found[outcome] = found.get(outcome, 0) + Fraction(1, cases)
        dice = thrower.thrown
        while dice and dice[-1][1] == dice[-1][0] - 1:
            dice.pop()
        if not dice:
            return found
        script = [*(face for _, face in dice[:-1]), dice[-1][1] + 1]
    return None


def rolls_give_its_odds(rule: Rule[..., Any]) -> None:
    chance = rule(**rule.starting(None, {}))
    exact = chance.odds()
    odds = {outcome: Fraction(count, exact.total) for outcome, count in exact.counts.items()}
    assert sum(odds.values()) == 1, "its odds do not add up to 1."
    first = chance.roll(seed=1)
    assert chance.roll(faces=first.faces) == first, "a roll does not replay from its faces."
    if (listed := enumerated(chance)) is not None:
        assert listed == odds, "throwing every face gives other odds."
        return
    # Too many sequences to list: seeded rolls must lie within five standard deviations.
    samples = max(min(_SAMPLES, _SAMPLED_DICE // len(first.dice or "1")), 50)
    rolled = Counter(chance.roll(seed=seed).outcome for seed in range(samples))
    assert rolled.keys() <= odds.keys(), "it rolls an outcome that its odds call impossible."
    for outcome, share in odds.items():
        spread = float(samples * share * (1 - share)) ** 0.5
        assert abs(rolled[outcome] - samples * share) <= 5 * spread + 3, (
            f"{outcome} is rolled too seldom or too often."
        )


def formula_gives_its_odds(rule: Rule[..., Any]) -> int:
    """The result is how many points were compared: 0 if the rule has no formula in symbols."""
    given = rule.starting(None, {})
    event, left_open = event_of(rule(**given)), rule.open_symbols()
    if event is None or not left_open:
        return 0
    try:
        formula = rule.formula(
            **{name: value for name, value in given.items() if name not in left_open}
        )
    except RpgkitError as error:
        assert not rule.symbols, f"it declares symbols, and has no formula in them. {error}"
        return 0
    random = Random(rule.id)
    for _ in range(_POINTS):
        point = {}
        for name, span in formula.domain.items():
            spots = span[0], span[-1], random.choice(span), given[name] + random.randint(-9, 9)
            point[name] = random.choice([spot for spot in spots if spot in span])
        right = rule(**given | point).odds(event[0]).of(event[1])
        assert formula.at(**point) == right, f"its formula is wrong at {point}."
    return _POINTS
