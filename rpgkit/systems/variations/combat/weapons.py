"""One sheet attacks another: what the attacker brings, and what stands in the way."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from rpgkit.rules import (
    Among,
    Label,
    Report,
    RpgkitError,
    Ruling,
    StandIn,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.resolution import MODIFIER, Amount, dice_text, nearest
from rpgkit.systems.variations.basics.terms import (
    Characteristic,
    Manoeuvre,
    Reach,
    WeaponGroup,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat.blows import Blow
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.entries import MartialArt
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.lists.measures import Metres, control_target

BARE_HANDS = "bare_hands"
AREA_DODGE = 2
_COMBAT, _BONUS, _RANGE = phrase("Combat"), phrase("combat bonus"), phrase("range")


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
    "Invisibility covers its own sense, then the others in the order of the list. Whoever has "
    "located an invisible foe keeps them until they shoot, or fail another Perception roll."
)
WOUNDS = Ruling(
    "The rulebook lets a game master waive the penalty for wounds.", switch="wounds_hinder"
)
FISTS = StandIn("Bare hands do normal damage, at a level equal to Strength.")
MISSING_MANOEUVRES = Ruling(
    "Martial manoeuvres give what their table says. How a parry, a disarm, a fall or a hold then "
    "plays out is in the missing chapter, and is left to the game master."
)
OWN_BARRIER = Ruling(
    "Rather than break their own Barrier, an attacker switches it off, unless it is permeable to "
    "the attack, or the attack is indirect or psychic. One that someone else has put round them "
    "is broken from inside as bonds are, and the game master says whether they can walk."
)
PHASES = Ruling(
    "An Intangibility that names no weakness is open to psychic powers. A rephased attack that "
    "names no defence meets reality defence. The game master says how the blinded fight."
)


@rule(title="Martial manoeuvres", rulings=[MISSING_MANOEUVRES])
def manoeuvres() -> Report:
    """What each manoeuvre adds. A killing strike turns half its levels into aggravated ones. For a
    disarm or a grab, the levels add to Strength."""
    columns = translate("Manoeuvre"), translate("Combat"), translate("Dodge"), translate("Levels")
    return Report("", columns, [(name, *move) for name, move in MANOEUVRES.items()])


def deals_damage(item: Bought) -> bool:
    return item.deals_damage


def weapons_of(who: Character) -> dict[str, str]:
    armed = {key: power_title(i.power) for key, i in bought(who).items() if deals_damage(i)}
    return {**armed, BARE_HANDS: translate("Bare hands")}


def _weapon_menu(who: Character) -> dict[str, str]:
    """It is drawn up for every blow of a forecast, so it is kept, once in each language."""
    known, bare_hands = values(who).lasting, translate("Bare hands")
    if bare_hands not in known:
        armed = {k: f"{i.title} {i.power.level}" for k, i in bought(who).items() if deals_damage(i)}
        known[bare_hands] = armed | {BARE_HANDS: bare_hands}
    return known[bare_hands]  # type: ignore[no-any-return]


def art_for(who: Character, weapon: str, manoeuvre: Manoeuvre | None) -> MartialArt | None:
    arts = (art for art in who.martial_arts if (art.weapon or BARE_HANDS) == weapon)
    return next((art for art in arts if manoeuvre in art.manoeuvres), None)


def manoeuvres_with(who: Character, weapon: str) -> list[Manoeuvre]:
    known = {
        m
        for art in who.martial_arts
        if (art.weapon or BARE_HANDS) == weapon
        for m in art.manoeuvres
    }
    return [m for m in MANOEUVRES if m in known and m not in GUARDS]


Weapon = Annotated[str, Among(_weapon_menu)]
Technique = Annotated[Manoeuvre | None, Among(manoeuvres_with)]
Distance = Annotated[Metres, Label("Distance (m)")]
ToDodge = Annotated[Amount, Label("Combat bonus moved to dodge")]


def is_psychic(item: Bought | None) -> bool:
    return item is not None and item.is_psychic


def combat_bonus(
    who: Character, item: Bought | None, martial: bool = False, to_dodge: bool = False
) -> int:
    """The bonus with a weapon, or the part of it that may go to the dodge."""
    if not values(who).skill_levels("psychic_combat" if is_psychic(item) else "combat"):
        return 0
    groups: list[object] = (
        [item.key, item.power.about, item.power.framework or None] if item else []
    )
    groups += [WeaponGroup.MARTIAL_ARTS] if martial else [] if item else [WeaponGroup.UNARMED]
    groups = [group for group in groups if not (to_dodge and group in GUNS)]
    kind = "psychic_combat" if is_psychic(item) else "combat"
    return sum(2 * s.level for s in values(who).skills if s.kind == kind and s.group in groups)


def bonus_left(who: Character, item: Bought | None, martial: bool, to_dodge: int) -> int:
    """What stays on Combat, once part of the bonus has gone to the dodge."""
    bonus = combat_bonus(who, item, martial)
    if to_dodge > bonus:
        raise RpgkitError("The combat bonus with this is only {bonus}.", bonus=bonus)
    if to_dodge and to_dodge > combat_bonus(who, item, martial, to_dodge=True):
        raise RpgkitError("A bonus with guns cannot go to the dodge.")
    return bonus - to_dodge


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


def overstretched(who: Character, item: Bought | None, distance: int) -> bool:
    """Whether a close blow needs Stretching to go twice as far, which leaves no dodge."""
    if not distance or (
        item and (item.power.spec.reach is not Reach.NONE or "ranged" in item.kinds)
    ):
        return False
    arms, stretch = values(who).altered("reach"), 2 * values(who).levels("stretching")
    return arms + stretch < distance <= arms + 2 * stretch


def reach_of(who: Character, item: Bought | None) -> int:
    """In metres, without the length of an arm."""
    if not item or "lethal_field" in item.kinds:
        return 0
    if "physical" in item.kinds:
        return 5 * item.active_points
    if item.power.kind.endswith("ranged_attack"):
        return measures.METRES_A_POINT * values(who).level(item)
    ranged = item.power.spec.reach is not Reach.NONE or "ranged" in item.kinds
    return measures.METRES_A_POINT * item.active_points if ranged else 0


def _needs_no_range(who: Character, item: Bought | None, distance: int) -> bool:
    if not distance or is_psychic(item) or overstretched(who, item, distance):
        return True
    return distance <= values(who).altered("reach") + 2 * values(who).levels("stretching")


def reaches(who: Character, item: Bought | None, distance: int) -> bool:
    return _needs_no_range(who, item, distance) or distance <= reach_of(who, item)


def _range_modifier(who: Character, item: Bought | None, distance: int) -> int:
    if _needs_no_range(who, item, distance):
        return 0
    if not reaches(who, item, distance):
        raise RpgkitError("{distance} m is out of reach.", distance=distance)
    return 0 if item and "no_range_penalty" in item.kinds else measures.range_penalty(distance)


def to_hit(
    who: Character,
    item: Bought | None,
    target: Character,
    manoeuvre: Manoeuvre | None = None,
    distance: int = 0,
    to_dodge: int = 0,
    modifier: int = 0,
    unaware: bool = False,
) -> int:
    """The attacker's Combat, less the target's dodge."""
    now, psychic = values(who), is_psychic(item)
    combat = reason(
        "{name} attacks with a Combat of {total}",
        *now.combat_terms(psychic),
        (_BONUS, bonus_left(who, item, manoeuvre is not None, to_dodge)),
        (manoeuvre, MANOEUVRES[manoeuvre].combat if manoeuvre else 0),
        *now.general_terms,
        (_RANGE, _range_modifier(who, item, distance)),
        name=who.name,
        of=who,
    )
    seen = combat, dodge = combat, values(target).dodge(psychic, aware=not unaware)
    if not psychic:
        combat, dodge = _unseen(who, item, target, combat, dodge, distance > 0, unaware)
    if combat != seen[0]:
        reason(
            "With no clear sight of the target, Combat falls to {n}.",
            n=combat,
            of=who,
            rests_on=UNSEEN,
        )
    if dodge != seen[1]:
        reason(
            "Against someone unseen, the dodge falls to {n}.", n=dodge, of=target, rests_on=UNSEEN
        )
    if item and item.find("area"):
        dodge = min(dodge, AREA_DODGE)
        reason("Against an area, no dodge counts for more than {n}.", n=AREA_DODGE, of=())
    return reason(
        "{name} hits on {total} or less",
        (_COMBAT, combat),
        (MODIFIER, modifier),
        (phrase("dodge"), -dodge, target),
        name=who.name,
        of=who,
    )


def _unseen(
    who: Character,
    item: Bought | None,
    target: Character,
    combat: int,
    dodge: int,
    ranged: bool,
    unaware: bool,
) -> tuple[int, int]:
    """Combat and dodge, once the Invisibility of either side is counted."""
    penalty = senses.aim_at(who, target)
    if penalty is None:
        betrayed = any(map(senses.shows, values(target).on))
        located = target.name in who.located
        combat = measures.against_the_unseen(combat, 0, located, ranged, True, betrayed).combat
    if senses.aim_at(target, who) is None and dodge > 0:
        located = who.name in target.located
        how = located, ranged, not unaware, senses.shows(item)
        dodge = measures.against_the_unseen(0, min(dodge, 1000), *how).dodge
    return combat + (penalty or 0), dodge


_stance = lru_cache(maxsize=256)(Stance)


def stance_after(
    item: Bought | None, manoeuvre: Manoeuvre | None = None, to_dodge: int = 0
) -> Stance:
    """How an action leaves the dodges until the next."""
    kinds, psychic = item.kinds if item else [], is_psychic(item)
    return _stance(
        dodge=(MANOEUVRES[manoeuvre].dodge if manoeuvre else 0) + (0 if psychic else to_dodge),
        mind_dodge=to_dodge if psychic else 0,
        halved="half_dodge" in kinds or "constant_half_dodge" in kinds,
        still="no_dodge" in kinds or "constant_no_dodge" in kinds,
    )


def say_dice(who: Character, level: int) -> None:
    reason("Level {level} rolls {dice}.", level=level, dice=dice_text(level), of=who)


def shots_of(item: Bought | None) -> int:
    bursts = item.times("autofire") if item else 0
    return 5 << (bursts - 1) if bursts else 1


def blow_of(who: Character, weapon: str, manoeuvre: Manoeuvre | None = None) -> Blow:
    now, item = values(who), bought(who).get(weapon)
    kinds, strength = item.kinds if item else [], max(now.score(Characteristic.STRENGTH), 0)
    own, aggravated, added = 0, bool(item and item.power.spec.aggravated), 0
    if item:
        own = now.level(item)
        melee = item.power.kind.endswith("melee_attack") and "no_strength_bonus" not in kinds
        helps = melee or "strength_bonus" in kinds
        strength = measures.melee_level(own, strength) - own if helps else 0
    if manoeuvre and (art := art_for(who, weapon, manoeuvre)):
        alike = (other for other in who.martial_arts if other.weapon == art.weapon)
        added = MANOEUVRES[manoeuvre].levels + sum(other.extra_levels for other in alike)
    level = reason(
        "The damage level is {total}",
        (item.known_as if item else "", own),
        (Characteristic.STRENGTH, strength),
        (manoeuvre, nearest(added, 2) if aggravated else added),
        of=who,
        rests_on=None if item else FISTS,
    )
    if manoeuvre is Manoeuvre.KILLING_STRIKE and art and not aggravated:
        level, aggravated = nearest(level, 2), True
        reason("A killing strike halves it to {level}, and aggravates it.", level=level, of=who)
    mental = is_psychic(item) or (
        item and (item.power.kind == "impulse" or item.find("out_of_phase"))
    )
    return Blow(
        0 if manoeuvre is Manoeuvre.DISARM else level,
        aggravated,
        relentless="relentless" in kinds,
        stuns_only=bool(mental) or "stun_only" in kinds,
        shots=shots_of(item),
    )
