"""Damage, armour, wounds and healing."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import (
    Between,
    Label,
    Ruling,
    Table,
    Term,
    is_heard,
    reason,
    rule,
)
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.house_tables import ARMOUR, DAMAGE, TOTALS, WEAPONS, DamageRow
from rpgkit.systems.galactique.resolution import Count, Precision, Score, evasion_roll
from rpgkit.systems.galactique.settings import KNOCKOUT_SHARE, MACHINE_AID, STUN_SHARE
from rpgkit.systems.galactique.terms import Armour, Condition, Height, Location, Weapon, WeaponClass

MOST_DICE = max(TOTALS)
# A row for each height, and in it a place for each precision.
LOCATIONS = {
    Height.HIGH: (Location.SHOULDER, Location.HEAD, Location.EAR),
    Height.MIDDLE: (Location.ARM, Location.TORSO, Location.HAND),
    Height.LOW: (Location.LEG, Location.BELLY, Location.KNEE),
}

Resistance = Annotated[int, Between(1, 200, usual=(10, 40))]
Vigour = Annotated[int, Between(1, 60, usual=(2, 14))]

WEAPON_TABLES = [DAMAGE.stand_in, WEAPONS.stand_in]
THRESHOLDS = Ruling(
    "A stun and a knockout go by the full resistance, and count the blow before armour. "
    "A blow that passes 0 gives a coma, and only a later one kills. To disable a part, more than "
    "half must get through the armour."
)
COVER = Ruling(
    "Armour has three parts, one for each height. A blow ruins only the part it pierces."
)


class Severity(Term):
    SHOCK = "shock", "Choc"
    WOUNDS = "wounds", "Blessures"
    LESIONS = "lesions", "Lésions"


class Unit(Term):
    HOURS = "hours", "Heures"
    DAYS = "days", "Jours"
    WEEKS = "weeks", "Semaines"


class Harm(NamedTuple):
    """What one class of weapon does, with blows pulled to `at_most` points."""

    table: Table[DamageRow]
    kind: WeaponClass
    at_most: int | None = None
    weapon: Weapon | None = None

    def of(self, dice: int, total: int) -> int:
        """Past five dice, which the table stops at, its last row stands."""
        rows = min(dice, MOST_DICE)
        full: int = getattr(self.table.read(rows, min(total, 6 * rows)), self.kind)
        if is_heard():
            reason(
                "{weapon}, of class {kind}, does {points} for a total of {total} on "
                "{dice:die|dice}."
                if self.weapon
                else "The table of class {kind} gives {points} for a total of {total} on "
                "{dice:die|dice}.",
                weapon=self.weapon,
                kind=self.kind,
                points=full,
                total=total,
                dice=dice,
                of=(),
            )
        return pulled(full, self.at_most)


def pulled(points: int, at_most: int | None) -> int:
    if at_most is None or points <= at_most:
        return points
    reason("It is pulled to {points}.", points=at_most, of=())
    return at_most


def harm_of(weapon: Weapon | WeaponClass, at_most: int | None = None) -> Harm:
    if isinstance(weapon, WeaponClass):
        return Harm(DAMAGE.current(), weapon, at_most)
    kind = WEAPONS.current().read(weapon).weapon_class
    return Harm(DAMAGE.current(), kind, at_most, weapon)


class Wound(NamedTuple):
    condition: Condition
    damage: int
    armour_ruined: bool
    sequences_out: int
    part_disabled: bool


class Protection(NamedTuple):
    absorbs: int
    house_table: bool = False


class Convalescence(NamedTuple):
    severity: Severity
    time: Fraction
    unit: Unit
    unmovable_for: Fraction


class Fever(NamedTuple):
    fever: bool


def absorption(armour: Armour, height: Height) -> int:
    """What sound armour takes off a blow, by whichever rule the table plays."""
    if (ours := protection.current()) != protection:
        return int(ours(armour, height).absorbs)
    return _covering(armour, height)


def _covering(armour: Armour, height: Height) -> int:
    row = ARMOUR.current().read(armour)
    covered = {Height.LOW: row.legs, Height.MIDDLE: row.body, Height.HIGH: row.head}[height]
    return row.absorbs if covered else 0


def wounding() -> Callable[[int, int, int, int], Wound]:
    """`wound_effect` as the table plays it. A forecast calls it too often to check arguments."""
    if (ours := wound_effect.current()) != wound_effect:
        return ours
    return partial(_suffer, STUN_SHARE.value, KNOCKOUT_SHARE.value)


def _suffer(
    stun: int, knockout: int, blow: int, resistance: int, damage: int, absorbs: int
) -> Wound:
    """`damage` is all that has been taken, before the blow and in the result."""
    wound = max(blow - absorbs, 0)
    if damage + wound >= resistance:
        condition = Condition.DEAD if damage >= resistance and wound else Condition.COMA
    elif knockout * blow >= resistance:
        condition = Condition.KNOCKED_OUT
    else:
        condition = Condition.STUNNED if stun * blow >= resistance else Condition.FIT
    out = blow if condition is Condition.KNOCKED_OUT else 0
    taken = min(damage + wound, resistance)
    return Wound(condition, taken, bool(absorbs and wound), out, 2 * wound > resistance)


@rule
def location(height: Height = Height.MIDDLE, precision: Precision = Precision.NORMAL) -> Location:
    """Height and precision say where a blow lands. For a precise one, the attacker names the spot
    beforehand."""
    return LOCATIONS[height][precision.rank]


@rule(rulings=[ARMOUR.stand_in, COVER])
def protection(armour: Armour = Armour.VEST, height: Height = Height.MIDDLE) -> Protection:
    """What armour absorbs of a blow at this height."""
    return Protection(_covering(armour, height))


@rule(title="Effect of a blow", rulings=[THRESHOLDS], example={"blow": 9, "resistance": 24})
def wound_effect(
    blow: Points,
    resistance: Resistance,
    damage: Annotated[Points, Label("Damage already taken")] = 0,
    absorbs: Points = 0,
) -> Wound:
    """A blow of resistance ÷ {stun_share} stuns. One of resistance ÷ {knockout_share} knocks out,
    for a sequence a point. With no resistance left comes a coma, then death. Armour absorbs what it
    can, until a blow passes."""
    return _suffer(STUN_SHARE.value, KNOCKOUT_SHARE.value, blow, resistance, damage, absorbs)


@rule(
    example={"damage": 10, "resistance": 24},
    rulings=[Ruling("Psi awareness shortens each hour, day or week of the whole convalescence.")],
    upfront=["medicine", "medibloc"],
)
def convalescence(
    damage: Points,
    resistance: Resistance,
    endurance: Vigour,
    medicine: Annotated[Count, Label("Best Medicine level")] = 0,
    medibloc: bool = False,
    logimec: Annotated[bool, Label("Medical logimec")] = False,
    awareness: Annotated[Count, Label("Psi awareness level")] = 0,
) -> Convalescence:
    """Divide the damage by Endurance plus Medicine, plus {machine_aid} for a medibloc and
    {machine_aid} for a logimec. Under a third of resistance that is hours of rest, under two thirds
    days, and else weeks. Whoever needs weeks cannot be carried until their Endurance in points has
    healed."""
    aid = MACHINE_AID.value * (medibloc + logimec) if medibloc or logimec else 0
    per_point = Fraction(1, endurance + medicine + aid)
    step = min(3 * damage // resistance, 2)
    severity, unit = list(Severity)[step], list(Unit)[step]
    if severity is Severity.SHOCK and awareness >= 2:
        per_point /= 4
    elif awareness >= 4:
        per_point, unit = 2 * per_point, list(Unit)[step - 1]
    critical = min(endurance, damage) if severity is Severity.LESIONS else 0
    return Convalescence(severity, damage * per_point, unit, critical * per_point)


@rule(headline="fever", mishap=True)
def infection(evasion: Score) -> Chance[Fever]:
    """A patient who strains, or lies cold, damp or hungry, falls into a fever on a failed
    evasion."""
    return evasion_roll(evasion).map(lambda result: Fever(not result.success))
