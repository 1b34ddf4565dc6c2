"""One sheet attacks another: what the attacker brings, and what stands in the way."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Among, Label, Report, RpgkitError, Ruling, StandIn, rule, translate
from rpgkit.systems.variations.basics.resolution import Adjustment, Amount, nearest
from rpgkit.systems.variations.basics.terms import (
    Characteristic,
    Family,
    Manoeuvre,
    Reach,
    WeaponGroup,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows
from rpgkit.systems.variations.combat.blows import Attack, Blow, Guard
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.entries import Condition, MartialArt
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.prices import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.lists.measures import Metres, control_target

BARE_HANDS = "bare_hands"
AREA_DODGE = 2


class Move(NamedTuple):
    combat: int
    dodge: int
    levels: int


MANOEUVRES = {
    Manoeuvre.STRIKE: Move(0, 1, 2),
    Manoeuvre.DEFENSIVE_STRIKE: Move(0, 2, 0),
    Manoeuvre.KILLING_STRIKE: Move(-1, 0, 0),
    Manoeuvre.OFFENSIVE_STRIKE: Move(-1, 0, 3),
    Manoeuvre.DISARM: Move(0, 1, 2),
    Manoeuvre.EVADE: Move(0, 4, 0),
    Manoeuvre.PARRY: Move(1, 1, 0),
    Manoeuvre.THROW: Move(0, 1, 0),
    Manoeuvre.GRAB: Move(0, -1, 3),
}
GUARDS = (Manoeuvre.EVADE, Manoeuvre.PARRY)
GUNS = (
    WeaponGroup.FIREARMS,
    WeaponGroup.SNIPER_RIFLES,
    WeaponGroup.HEAVY_WEAPONS,
    WeaponGroup.INDIRECT_FIRE,
    WeaponGroup.FLAMETHROWERS,
    WeaponGroup.ARTILLERY,
)

GUN_BONUS = Ruling("As with firearms, no bonus with a modern weapon group can go to the dodge.")
UNSEEN = Ruling(
    "Attacks take no account of Invisibility. Give the penalties for fighting the invisible as a "
    "modifier."
)
FISTS = StandIn("Bare hands do normal damage, at a level equal to Strength.")
MISSING_MANOEUVRES = Ruling(
    "Martial manoeuvres give what their table says. How a parry, a disarm, a fall or a hold then "
    "plays out is in the missing chapter, and is left to the game master."
)
OWN_BARRIER = Ruling(
    "Rather than break their own Barrier, an attacker switches it off, unless it is permeable or "
    "the attack is indirect or psychic."
)
PHASES = Ruling(
    "Psychic powers reach the intangible. The game master says when an attack out of phase meets "
    "the defence that stops it, and how a blinded character fights."
)


@rule(title="Martial manoeuvres", rulings=[MISSING_MANOEUVRES])
def manoeuvres() -> Report:
    """What each manoeuvre adds. A killing strike turns half its levels into aggravated ones. For a
    disarm or a grab, the levels add to Strength."""
    columns = translate("Manoeuvre"), translate("Combat"), translate("Dodge"), translate("Levels")
    return Report("", columns, [(name, *move) for name, move in MANOEUVRES.items()])


def deals_damage(item: Bought) -> bool:
    return item.power.spec.family is Family.ATTACK or item.power.kind == "impulse"


def weapons_of(who: Character) -> dict[str, str]:
    armed = {key: power_title(i.power) for key, i in bought(who).items() if deals_damage(i)}
    return {**armed, BARE_HANDS: translate("Bare hands")}


def art_for(who: Character, weapon: str, manoeuvre: Manoeuvre | None) -> MartialArt | None:
    arts = (art for art in who.martial_arts if (art.weapon or BARE_HANDS) == weapon)
    return next((art for art in arts if manoeuvre in art.manoeuvres), None)


def manoeuvres_with(who: Character, weapon: str) -> list[Manoeuvre]:
    return [m for m in Manoeuvre if m not in GUARDS and art_for(who, weapon, m)]


Weapon = Annotated[str, Among(lambda who: weapons_of(who))]
Technique = Annotated[Manoeuvre | None, Among(lambda who, weapon: manoeuvres_with(who, weapon))]
Distance = Annotated[Metres, Label("Distance (m)")]
ToDodge = Annotated[Amount, Label("Combat bonus moved to dodge")]


def is_psychic(item: Bought | None) -> bool:
    if item is None:
        return False
    natural = item.power.spec.family is Family.PSYCHIC_FORCE and "physical" not in item.kinds
    return natural or "psychic" in item.kinds


def combat_bonus(
    who: Character, item: Bought | None, martial: bool = False, to_dodge: bool = False
) -> int:
    """The bonus with a weapon, or the part of it that may go to the dodge."""
    groups: list[object] = (
        [item.key, item.power.about, item.power.framework or None] if item else []
    )
    groups += [WeaponGroup.MARTIAL_ARTS] if martial else [] if item else [WeaponGroup.UNARMED]
    groups = [group for group in groups if not (to_dodge and group in GUNS)]
    kind = "psychic_combat" if is_psychic(item) else "combat"
    return sum(2 * s.level for s in values(who).skills if s.kind == kind and s.group in groups)


def works_on(who: Character, item: Bought | None) -> int | None:
    """The roll that an unreliable or worn power must pass."""
    worn = measures.ablative_roll(item.power.wear) if item and item.power.wear else None
    return min(
        (roll for roll in (_unreliable_roll(who, item), worn) if roll is not None), default=None
    )


def worn_out(item: Bought) -> bool:
    return bool(item.power.wear) and not measures.ablative_roll(item.power.wear)


def _unreliable_roll(who: Character, item: Bought | None) -> int | None:
    if not item or not (modifier := item.find("unreliable")):
        return None
    if modifier.kind != "skill_roll":
        return modifier.spec.figure
    now = values(who)
    controls = [now.skill_roll(skill) or 0 for skill in now.skills if skill.kind == "control"]
    return control_target(max(controls, default=0) + now.general_modifier, item.active_points)


def _range_modifier(who: Character, item: Bought | None, distance: int) -> int:
    now = values(who)
    if is_psychic(item) or distance <= now.altered("reach") + 2 * now.levels("stretching"):
        return 0
    reach = 0
    if item and "physical" in item.kinds:
        reach = 5 * item.active_points
    elif item and "lethal_field" not in item.kinds:
        by_level = item.power.kind.endswith("ranged_attack")
        ranged = item.power.spec.reach is not Reach.NONE or "ranged" in item.kinds
        reach = (
            ranged * measures.METRES_A_POINT * (now.level(item) if by_level else item.active_points)
        )
    if distance > reach:
        raise RpgkitError("{distance} m is out of reach.", distance=distance)
    return 0 if item and "no_range_penalty" in item.kinds else measures.range_penalty(distance)


def aim(
    who: Character,
    item: Bought | None,
    target: Character,
    manoeuvre: Manoeuvre | None = None,
    distance: int = 0,
    to_dodge: int = 0,
) -> tuple[int, int]:
    """The attacker's Combat and the target's dodge."""
    now, psychic = values(who), is_psychic(item)
    bonus = combat_bonus(who, item, manoeuvre is not None)
    if to_dodge > bonus:
        raise RpgkitError("The combat bonus with this is only {bonus}.", bonus=bonus)
    if to_dodge > combat_bonus(who, item, manoeuvre is not None, to_dodge=True):
        raise RpgkitError("A bonus with guns cannot go to the dodge.")
    combat = now.combat(psychic) + bonus - to_dodge + now.general_modifier
    combat += _range_modifier(who, item, distance) + (
        MANOEUVRES[manoeuvre].combat if manoeuvre else 0
    )
    dodge = values(target).dodge(psychic)
    return combat, min(dodge, AREA_DODGE) if item and item.find("area") else dodge


def out_of_touch(who: Character, item: Bought | None, target: Character) -> bool:
    """Whether intangibility keeps the two apart."""
    kinds = item.kinds if item else []
    if values(who).intangible and "tangible" not in kinds:
        return True
    return values(target).intangible and "coherent" not in kinds and not is_psychic(item)


def behind_own_barrier(who: Character, item: Bought | None) -> bool:
    closed = [b for b in values(who).running("barrier") if not b.find("permeable")]
    passes = item and (not deals_damage(item) or item.find("indirect") or item.find("out_of_phase"))
    return bool(closed) and not is_psychic(item) and not passes


def stance_after(
    item: Bought | None, manoeuvre: Manoeuvre | None = None, to_dodge: int = 0
) -> Stance:
    kinds, psychic = item.kinds if item else [], is_psychic(item)
    return Stance(
        dodge=(MANOEUVRES[manoeuvre].dodge if manoeuvre else 0) + to_dodge * (not psychic),
        mind_dodge=to_dodge * psychic,
        halved="half_dodge" in kinds,
        still="no_dodge" in kinds,
    )


def blow_of(who: Character, weapon: str, manoeuvre: Manoeuvre | None = None) -> Blow:
    now, item = values(who), bought(who).get(weapon)
    kinds, strength = item.kinds if item else [], now.score(Characteristic.STRENGTH)
    level, aggravated = max(strength, 0), bool(item and item.power.spec.aggravated)
    if item:
        level = now.level(item)
        melee = item.power.kind.endswith("melee_attack") and "no_strength_bonus" not in kinds
        level = (
            measures.melee_level(level, strength) if melee or "strength_bonus" in kinds else level
        )
    if manoeuvre and (art := art_for(who, weapon, manoeuvre)):
        added = MANOEUVRES[manoeuvre].levels + art.extra_levels
        level += nearest(added, 2) if aggravated else added
        if manoeuvre is Manoeuvre.KILLING_STRIKE and not aggravated:
            level, aggravated = nearest(level, 2), True
    mental = is_psychic(item) or (
        item and (item.power.kind == "impulse" or item.find("out_of_phase"))
    )
    bursts = item.times("autofire") if item else 0
    return Blow(
        0 if manoeuvre is Manoeuvre.DISARM else level,
        aggravated,
        relentless="relentless" in kinds,
        stuns_only=bool(mental) or "stun_only" in kinds,
        shots=5 * 2 ** (bursts - 1) if bursts else 1,
    )


def pierces(item: Bought | None, protections: list[Bought]) -> bool:
    resilience = max((guard.times("resilient") for guard in protections), default=0)
    return bool(item and item.times("piercing") > resilience)


def protections_against(target: Character, item: Bought | None, aggravated: bool) -> list[Bought]:
    """The powers that stand against a blow. Of a Defence and a Barrier in one framework, only the
    better counts."""
    now = values(target)
    if is_psychic(item):
        return now.running("psychic_defence")
    if item and item.find("out_of_phase"):
        return now.running("reality_defence") if "rephased" in item.kinds else []
    best: dict[object, Bought] = {}
    for guard in (*now.running("defence"), *now.running("barrier")):
        group = guard.framework or guard.key
        best[group] = max(
            best.get(group, guard), guard, key=lambda g: now.protection(g, aggravated)
        )
    return list(best.values())


def bonds_on(target: Character) -> Condition | None:
    """The paralysis that a blow from outside meets."""
    held = values(target).suffering("paralysis")
    return next((bonds for bonds in held if "fully_permeable" not in bonds.modifiers), None)


def guard_against(target: Character, item: Bought | None, aggravated: bool) -> Guard:
    now = values(target)
    usual = not is_psychic(item) and not (item and item.find("out_of_phase"))
    protection = barrier = 0
    if usual:
        protection = (
            now.altered("reinforced") if aggravated else now.altered("fortified") + now.resistance
        )
    shaky = []
    for guard in protections_against(target, item, aggravated):
        points, roll = now.protection(guard, aggravated), works_on(target, guard)
        points *= not worn_out(guard)
        if guard.power.kind == "barrier":
            barrier += 0 if item and item.find("indirect") else points
        elif roll is None:
            protection += points
        elif points:
            shaky.append((points, roll))
    bonds = bonds_on(target)
    found = Guard(now.vitality, protection, barrier, tuple(shaky))
    if not bonds or not usual:
        return found
    return found._replace(
        bonds=(bonds.defence, bonds.amount), shields="ductile" not in bonds.modifiers
    )


class Exchange(NamedTuple):
    """All that one sheet's attack on another depends on."""

    to_hit: int
    blow: Blow
    guard: Guard
    works_on: int | None


def exchange(
    who: Character,
    weapon: str,
    target: Character,
    manoeuvre: Manoeuvre | None = None,
    distance: int = 0,
    to_dodge: int = 0,
) -> Exchange:
    item = bought(who).get(weapon)
    combat, dodge = aim(who, item, target, manoeuvre, distance, to_dodge)
    blow = blow_of(who, weapon, manoeuvre)
    blow = blow._replace(piercing=pierces(item, protections_against(target, item, blow.aggravated)))
    if out_of_touch(who, item, target):
        blow = Blow(0)
    roll = None if item and "burns_out" in item.kinds else works_on(who, item)
    return Exchange(combat - dodge, blow, guard_against(target, item, blow.aggravated), roll)


@rule(
    title="One character's attack on another",
    headline="hit",
    chart="consciousness_lost",
    example={"who": "Cinder", "target": "Street tough"},
    rulings=[blows.REBUILT, FISTS, MISSING_MANOEUVRES, PHASES, GUN_BONUS, UNSEEN],
)
def attack_odds(
    who: Character,
    target: Character,
    weapon: Weapon,
    manoeuvre: Technique = None,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
) -> Chance[Attack]:
    """An attack read from two sheets: bonuses, wounds, modifiers and the powers that are on."""
    found = exchange(who, weapon, target, manoeuvre, distance, to_dodge)
    return blows.resolve(found.to_hit + modifier, found.blow, found.guard, found.works_on)
