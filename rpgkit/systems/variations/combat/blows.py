"""Attacks. The source lacks its combat chapter, so damage is rebuilt from the other chapters."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

from rpgkit.chance import Chance, die, remembered, sure, together
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Erratum,
    Label,
    Ruling,
    StandIn,
    is_heard,
    phrase,
    quietly,
    reason,
    rule,
    translate,
    unexplained,
)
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
from rpgkit.systems.variations.basics.terms import Characteristic

T = TypeVar("T")
GREATER_PUSH = 5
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
    """`shaky` are the unreliable defences, each with its points and its roll. `owner` is named
    only for a listener, so that a forecast shares its work among like sheets."""

    vitality: int
    protection: int = 0
    barrier: int = 0
    shaky: tuple[tuple[int, int], ...] = ()
    bonds: tuple[Bonds, ...] = ()
    owner: str | tuple[()] = ()
    # The Defence of the Barrier's own Synergy, which counts only once that is broken.
    behind: int = 0

    def breached(self) -> "Guard":
        return self._replace(protection=self.protection + self.behind, barrier=0, behind=0)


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


_ROLLED, _AMBUSH = phrase("{n} rolled"), phrase("Ambush")
_BONDS, _PROTECTION = phrase("bonds"), phrase("protection")


def harm(rolled: int, blow: Blow, guard: Guard) -> Attack:
    to_bonds, shielded, force = 0, 0, rolled + blow.added
    for bonds in guard.bonds:
        defence = nearest(bonds.defence, 2) if blow.piercing else bonds.defence
        to_bonds += 0 if blow.stuns_only else min(max(force - defence, 0), bonds.boxes)
        force -= defence + bonds.boxes
        shielded += defence + bonds.boxes if bonds.shields else 0
    reaching, protection = rolled + blow.added - shielded, guard.protection + guard.barrier
    if blow.piercing:
        protection = nearest(protection, 2)
        reason(
            "Piercing halves the protection, to {n}.",
            n=protection,
            of=guard.owner,
            rests_on=PIERCING,
        )
    if guard.barrier and reaching <= guard.barrier:
        through = reason("The damage roll of {n} does not break the Barrier.", n=rolled, of=())
    else:
        through = reason(
            "The damage that gets through is {total}",
            (_ROLLED, rolled),
            (_AMBUSH, blow.added),
            (_BONDS, -shielded),
            (_PROTECTION, -protection, guard.owner),
            at_least=0,
            of=(),
        )
    least = least_effect(blow.level, blow.relentless)
    if blow.aggravated and not blow.stuns_only:
        lost, boxes = through, max(through, least)
    else:
        lost, boxes = max(through, least), nearest(through, max(guard.vitality, 1))
    if is_heard():
        _say_harm(blow, through, least, boxes)
    return Attack(
        True, lost, 0 if blow.stuns_only else boxes, reaching > guard.barrier > 0, to_bonds
    )


def _say_harm(blow: Blow, through: int, least: int, boxes: int) -> None:
    if least > through:
        reason("A relentless power always does at least {n}.", n=least, of=())
    if not through:
        return
    if blow.stuns_only:
        reason("It comes off Conscience, and fills no boxes.", of=())
    elif blow.aggravated:
        reason(
            "Aggravated, it comes off Conscience and fills as many boxes.", of=(), rests_on=REBUILT
        )
    else:
        reason(
            "It comes off Conscience, and divided by Vitality it fills {n:box|boxes}.",
            n=boxes,
            of=(),
            rests_on=REBUILT,
        )


@remembered
def _one_shot(blow: Blow, guard: Guard) -> Chance[Attack]:
    if not guard.shaky:
        return effect_dice(blow.level).map(lambda rolled: harm(rolled, blow, guard))
    (points, works_on), failed = guard.shaky[0], guard._replace(shaky=guard.shaky[1:])
    held = failed._replace(protection=guard.protection + points)
    exposed = _one_shot(blow, failed).map(lambda shot: shot._replace(defence_failed=True))
    return roll_under(works_on).then(lambda r: _one_shot(blow, held) if r.success else exposed)


@remembered
def _volley(shots: int, blow: Blow, guard: Guard) -> Chance[Attack]:
    if shots == 1:
        return _one_shot(blow, guard)

    def one_more(so_far: Attack) -> Chance[Attack]:
        layers = after_damage(guard.bonds, so_far.damage_to_bonds)
        left = guard.breached() if so_far.barrier_broken else guard
        left = left._replace(bonds=tuple(bonds for bonds in layers if bonds.boxes))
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


def shots_landed(roll: Result, shots: int) -> int:
    landed = min(roll.margin + 1, shots, 80)
    if shots > 1:
        reason(
            "One shot lands, and one more for each point of margin: {n} in all.", n=landed, of=()
        )
    return landed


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
        if blow.shots == 1:
            return _one_shot(blow, guard)
        return _volley(shots_landed(roll, blow.shots), blow, guard)

    return unreliably(roll_under(to_hit).then(land), works_on, Attack(False))


@rule(
    headline="hit",
    chart="consciousness_lost",
    symbols=("combat", "dodge"),
    example={"combat": 9, "dodge": 2, "level": 9, "vitality": 2},
    rulings=[REBUILT, DIVISOR, EVEN_FIGHT, PIERCING],
    upfront=["defence", "aggravated"],
    summary_of=["check", "damage", "natural_resistance", "strike"],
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
    # A move that calls it unexplained has read these from a sheet that players may not see.
    owner = () if is_heard() else GAME_MASTER
    return _thrown_back(rolled, GREATER_PUSH * greater, level, vitality, kinetic_defence, owner)


def thrown_back(
    rolled: int, push: int, level: int, vitality: int, kinetic_defence: int, owner: Any = ()
) -> Chance[int]:
    """The knockback of someone's sheet, or what a variant has in its place."""
    if knockback.current() is knockback:
        return _thrown_back(rolled, push, level, vitality, kinetic_defence, owner)
    with unexplained():
        return knockback(rolled, level, vitality, kinetic_defence, push // GREATER_PUSH)


def can_throw_back(rolled: int, push: int, level: int, vitality: int, kinetic_defence: int) -> bool:
    if knockback.current() is knockback:
        return rolled + push - vitality - kinetic_defence > 1
    with quietly():
        return any(thrown_back(rolled, push, level, vitality, kinetic_defence).odds())


def _thrown_back(
    rolled: int, push: int, level: int, vitality: int, kinetic_defence: int, owner: Any
) -> Chance[int]:
    def metres(face: int) -> int:
        return reason(
            "The blow throws its target {total} m",
            (phrase("damage"), rolled),
            (phrase("Greater knockback"), push),
            (phrase("{n} on the die"), -face),
            (Characteristic.VITALITY, -vitality, owner),
            (phrase("kinetic defence"), -kinetic_defence, owner),
            at_least=0,
            at_most=2 * level,
            of=(),
        )

    return die(6).map(metres)


class Contest(NamedTuple):
    won: bool


@rule(title="Strength against Strength", headline="won", example={"strength": 6, "opponent": 4})
def strength_contest(
    strength: Annotated[Level, Label("Strength")], opponent: Annotated[Level, Label("Opponent")]
) -> Chance[Contest]:
    """Each side rolls its Strength as a damage level, and the higher roll wins. This is how someone
    who clings is torn away. Clinging to a person counts half."""
    both = together(effect_dice(strength), effect_dice(opponent).thrown_by(translate("Opponent")))

    def compared(rolls: tuple[int, ...]) -> Contest:
        ours, theirs = rolls
        reason(
            "Strength rolls {ours} against {theirs}, and only more wins.",
            ours=ours,
            theirs=theirs,
            of=(),
        )
        return Contest(ours > theirs)

    return both.map(compared)
