"""Attacks. The source lacks its combat chapter, so damage is rebuilt from the other chapters."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

from rpgkit.chance import Chance, die, remembered, sure, together
from rpgkit.rules import Between, Erratum, Label, Ruling, StandIn, rule, translate
from rpgkit.systems.variations.basics.abilities import natural_resistance
from rpgkit.systems.variations.basics.resolution import (
    EVEN_FIGHT,
    Amount,
    Combat,
    Dodge,
    Level,
    Result,
    Score,
    effect_dice,
    nearest,
    roll_under,
)

T = TypeVar("T")
WorksOn = Annotated[int | None, Between(-1000, 1000), Label("Unreliable: works on")]

REBUILT = StandIn(
    "The source lacks its combat chapter, so damage is rebuilt from the others. Normal damage, "
    "less natural resistance and Fortified Defence, comes off Conscience, and that figure "
    "divided by Vitality fills boxes. Aggravated damage, less Reinforced Defence, comes off both."
)
DIVISOR = Erratum(
    "Under Defence, normal damage is divided by the wrong characteristic to give boxes.",
    printed="by Strength",
    exact="by Vitality",
)
PIERCING = Ruling("Piercing halves what a Barrier takes off, but not the roll that breaks it.")


class Blow(NamedTuple):
    level: int
    aggravated: bool = False
    piercing: bool = False
    relentless: bool = False
    stuns_only: bool = False
    shots: int = 1
    added: int = 0


class Bonds(NamedTuple):
    """One paralysis. It takes a blow in its prisoner's place if it `shields`."""

    defence: int
    boxes: int
    shields: bool = True


def after_damage(layers: Sequence[Bonds], damage: int) -> list[Bonds]:
    """Each set of bonds, once some boxes are filled. The first breaks before the next is hurt."""
    left = []
    for bonds in layers:
        left.append(bonds._replace(boxes=max(bonds.boxes - damage, 0)))
        damage = max(damage - bonds.boxes, 0)
    return left


class Guard(NamedTuple):
    """`shaky` are the unreliable defences, each with its points and its roll."""

    vitality: int
    protection: int = 0
    barrier: int = 0
    shaky: tuple[tuple[int, int], ...] = ()
    bonds: tuple[Bonds, ...] = ()


class Attack(NamedTuple):
    hit: bool
    consciousness_lost: int = 0
    boxes: int = 0
    barrier_broken: bool = False
    damage_to_bonds: int = 0
    misfired: bool = False
    defence_failed: bool = False


def least_effect(level: int, relentless: bool) -> int:
    return nearest(level, 3) if relentless else 0


def harm(rolled: int, blow: Blow, guard: Guard) -> Attack:
    rolled += blow.added
    to_bonds, force = 0, rolled
    for bonds in guard.bonds:
        defence = nearest(bonds.defence, 2) if blow.piercing else bonds.defence
        to_bonds += 0 if blow.stuns_only else min(max(force - defence, 0), bonds.boxes)
        force -= defence + bonds.boxes
        rolled -= defence + bonds.boxes if bonds.shields else 0
    protection = guard.protection + guard.barrier
    through = max(rolled - (nearest(protection, 2) if blow.piercing else protection), 0)
    if rolled <= guard.barrier:
        through = 0
    least = least_effect(blow.level, blow.relentless)
    if blow.aggravated and not blow.stuns_only:
        lost, boxes = through, max(through, least)
    else:
        lost, boxes = max(through, least), nearest(through, max(guard.vitality, 1))
    return Attack(True, lost, 0 if blow.stuns_only else boxes, rolled > guard.barrier > 0, to_bonds)


@lru_cache(maxsize=256)
def _one_shot(blow: Blow, guard: Guard) -> Chance[Attack]:
    if not guard.shaky:
        return effect_dice(blow.level).map(lambda rolled: harm(rolled, blow, guard))
    (points, works_on), failed = guard.shaky[0], guard._replace(shaky=guard.shaky[1:])
    held = failed._replace(protection=guard.protection + points)
    exposed = _one_shot(blow, failed).map(lambda shot: shot._replace(defence_failed=True))
    return roll_under(works_on).then(lambda r: _one_shot(blow, held) if r.success else exposed)


@lru_cache(maxsize=256)
def _volley(shots: int, blow: Blow, guard: Guard) -> Chance[Attack]:
    if shots == 1:
        return _one_shot(blow, guard)

    def one_more(so_far: Attack) -> Chance[Attack]:
        layers = after_damage(guard.bonds, so_far.damage_to_bonds)
        left = guard._replace(
            barrier=0 if so_far.barrier_broken else guard.barrier,
            bonds=tuple(bonds for bonds in layers if bonds.boxes),
        )
        return _one_shot(blow, left).map(
            lambda shot: Attack(
                True,
                so_far.consciousness_lost + shot.consciousness_lost,
                so_far.boxes + shot.boxes,
                so_far.barrier_broken or shot.barrier_broken,
                so_far.damage_to_bonds + shot.damage_to_bonds,
                defence_failed=so_far.defence_failed and shot.defence_failed,
            )
        )

    return _volley(shots - 1, blow, guard).then(one_more)


def unreliably(chance: Chance[T], works_on: int | None, miss: Any) -> Chance[T]:
    """An unreliable power rolls first, and does nothing if that roll fails."""
    if works_on is None:
        return chance
    failed = sure(miss._replace(misfired=True))
    return roll_under(works_on).then(lambda roll: chance if roll.success else failed)


@remembered
def resolve(
    to_hit: int | None, blow: Blow, guard: Guard, works_on: int | None = None
) -> Chance[Attack]:
    """One attack, from its roll to hit, if it needs one, to the harm that it does."""
    if to_hit is None:
        return _one_shot(blow, guard)

    def land(roll: Result) -> Chance[Attack]:
        if not roll.success:
            return sure(Attack(False))
        return _volley(1 if blow.shots == 1 else min(roll.margin + 1, blow.shots, 80), blow, guard)

    return unreliably(roll_under(to_hit).then(land), works_on, Attack(False))


@rule(
    headline="hit",
    chart="consciousness_lost",
    symbols=("combat", "dodge"),
    example={"combat": 9, "dodge": 2, "level": 9, "vitality": 2},
    rulings=[REBUILT, DIVISOR, EVEN_FIGHT, PIERCING],
    upfront=["defence", "aggravated"],
)
def attack(
    combat: Combat,
    dodge: Dodge,
    level: Level,
    vitality: Score,
    defence: Amount = 0,
    aggravated: bool = False,
    barrier: Amount = 0,
    piercing: bool = False,
    relentless: bool = False,
    shots: Annotated[int, Between(1, 80)] = 1,
    works_on: WorksOn = None,
) -> Chance[Attack]:
    """Roll under Combat less the target's dodge, then roll damage. A Barrier stops any roll up to
    its level, and a greater one breaks it. With autofire, each point of margin lands another
    shot."""
    protection = defence + (0 if aggravated else natural_resistance(vitality))
    blow = Blow(level, aggravated, piercing, relentless, shots=shots)
    return resolve(combat - dodge, blow, Guard(vitality, protection, barrier), works_on)


@rule(
    title="Knockback, in metres",
    example={"rolled": 12, "level": 13},
    rulings=[Ruling("The rule is taken from Greater knockback, which subtracts Vitality.")],
)
def knockback(
    rolled: Annotated[Amount, Label("Damage rolled")],
    level: Level,
    vitality: Score = 2,
    kinetic_defence: Annotated[int, Between(-1000, 1000, usual=(-6, 9))] = 0,
    greater: Annotated[Amount, Label("Greater knockback")] = 0,
) -> Chance[int]:
    """The damage rolled, less a die, Vitality and kinetic defence. Greater knockback adds 5. It
    never passes twice the damage level."""
    force = rolled + 5 * greater - vitality - kinetic_defence
    return die(6).map(lambda face: min(max(force - face, 0), 2 * level))


class Contest(NamedTuple):
    won: bool


@rule(title="Strength against Strength", headline="won", example={"strength": 6, "opponent": 4})
def strength_contest(
    strength: Annotated[Level, Label("Strength")], opponent: Annotated[Level, Label("Opponent")]
) -> Chance[Contest]:
    """Each side rolls its Strength as a damage level, and the higher roll wins. This is how someone
    who clings is torn away. Clinging to a person counts half."""
    both = together(effect_dice(strength), effect_dice(opponent).thrown_by(translate("Opponent")))
    return both.map(lambda rolls: Contest(rolls[0] > rolls[1]))
