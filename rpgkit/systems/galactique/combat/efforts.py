"""What a sheet brings to an exchange, and the mix of stances that cannot be exploited."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from rpgkit.rules import (
    Addend,
    Percent,
    Report,
    Ruling,
    Term,
    average,
    translate,
)
from rpgkit.systems.galactique.character import (
    Character,
    fighting_skill,
    is_unarmoured,
    most_damage,
    wielded,
)
from rpgkit.systems.galactique.combat.equilibrium import Equilibrium, solve
from rpgkit.systems.galactique.combat.stances import (
    BETTER,
    DIFFERENCE,
    LONE_SUCCESS,
    USES,
    Effort,
    Stance,
    trade,
)
from rpgkit.systems.galactique.house_tables import ARMOUR, DAMAGE, TOTALS, WEAPONS, house_note
from rpgkit.systems.galactique.resolution import Precision, throwing
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Height
from rpgkit.systems.galactique.thresholds import (
    MODIFIER,
    needs,
)
from rpgkit.systems.galactique.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    Harm,
    absorption,
    harm_of,
)

MIX = Ruling(
    "The equilibrium is that of one exchange, in which each side wants the most points dealt less "
    "points taken, before armour. A d100 plays it, to the nearest hundredth."
)

FIGHT_RULINGS = [
    *WEAPON_TABLES,
    ARMOUR.stand_in,
    BETTER,
    LONE_SUCCESS,
    DIFFERENCE,
    THRESHOLDS,
    COVER,
]


Efforts = tuple[Effort, ...]
Declare = Callable[[Effort], Effort]


def fighting(
    scene: Scene,
    who: Character,
    dice: int,
    metres: int,
    modifier: int = 0,
    at_most: int | None = None,
) -> Efforts:
    """Their attack, feint and parry."""
    weapon = wielded(who, metres)
    level = who.level(fighting_skill(weapon)) + modifier
    scores = who.body if who.native or not scene.visit else _body_here(scene, who)
    return _efforts(scores, level, dice, harm_of(weapon, most_damage(who, weapon, at_most)))


def declaring(
    scene: Scene,
    who: Character,
    aim: tuple[Term, Precision],
    modifier: int,
    metres: int = 0,
    extra: Addend = ("", 0),
) -> Declare:
    """Of the three efforts that are weighed, the one that is really made says its terms."""

    def declared(effort: Effort) -> Effort:
        stance = effort.stance
        skill = fighting_skill(wielded(who, metres)) if isinstance(stance, Stance) else stance
        total = needs(scene, who, USES[stance], skill, (MODIFIER, modifier))
        return effort._replace(threshold=total, dice=throwing(*aim, extra, who.name), who=who.name)

    return declared


def _body_here(scene: Scene, who: Character) -> tuple[int, ...]:
    return tuple(scene.score(who, USES[stance]) for stance in Stance)


@lru_cache(maxsize=1024)
def _efforts(scores: tuple[int, ...], level: int, dice: int, harm: Harm) -> Efforts:
    return tuple(Effort(s, dice, n + level, harm) for s, n in zip(Stance, scores, strict=True))


def strongest(efforts: Sequence[Effort]) -> Effort:
    return max(efforts, key=lambda effort: effort.threshold)


def absorbed(who: Character, height: Height) -> int:
    """What they take off a blow. An animal's natural armour is never ruined."""
    bare = height in who.pierced or (who.items and is_unarmoured(who))
    worn = 0 if bare else absorption(who.armour, height)
    return worn + who.natural_armour


@lru_cache(maxsize=1024)
def most_telling(efforts: Efforts, counts: tuple[int, ...]) -> Efforts:
    """The same efforts, with whichever of these numbers of dice deals most on average."""
    best = strongest(efforts)
    dice = max(counts, key=lambda count: average(best._replace(dice=count).unopposed()))
    return tuple(effort._replace(dice=dice) for effort in efforts)


def best_fighting(scene: Scene, who: Character, dice: int | None, metres: int = 0) -> Efforts:
    return most_telling(fighting(scene, who, 1, metres), (dice,) if dice else tuple(TOTALS))


def _gains(
    first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> list[list[Fraction]]:
    return [
        [
            average(trade(one, other, standoff).map(lambda got: got.dealt - got.taken))
            for other in second
        ]
        for one in first
    ]


@lru_cache(maxsize=1024)
def balance(first: Efforts, second: Efforts, standoff: bool) -> Equilibrium:
    return solve(_gains(first, second, standoff))


def mix_report(
    people: Sequence[Character], first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> Report:
    gains = _gains(first, second, standoff)
    found = solve(gains)
    rows: list[Sequence[Any]] = [
        (effort.stance, Percent(mine), Percent(theirs), *gain)
        for effort, mine, theirs, gain in zip(first, found.first, found.second, gains, strict=True)
    ]
    against = [translate("Against {stance}", stance=e.stance.label.lower()) for e in second]
    note = translate(
        "How often each should take each stance, with {dice} dice against {other}. Then the points "
        "that {name} gains on average in each pairing. "
        "At the equilibrium, that is exactly {value}.",
        value=found.value,
        dice=first[0].dice,
        other=second[0].dice,
        name=people[0].name,
    )
    tables = (DAMAGE, WEAPONS) if isinstance(first[0].stance, Stance) else (DAMAGE,)
    if mark := house_note(*tables):
        note += f" {mark}."
    return Report("", (translate("Stance"), *(who.name for who in people), *against), rows, note)
