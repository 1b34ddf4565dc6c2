"""Rolls from a sheet, attacks, and switching powers on and off."""

from collections.abc import Callable
from typing import Annotated, Any

from rpgkit.chance import Chance, Roll
from rpgkit.rules import Among, Label, RpgkitError, Ruling, Turn, names, rule, translate
from rpgkit.systems.variations.basics.resolution import (
    Adjustment,
    Circumstance,
    Result,
    check,
    circumstance_bonus,
    dice_text,
    opposed,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Duration, FrameworkKind, Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, ranks, weapons
from rpgkit.systems.variations.combat.blows import Attack
from rpgkit.systems.variations.combat.weapons import Distance, Technique, ToDodge, Weapon
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.prices import (
    Bought,
    bought,
    charges_left,
    linked_groups,
    with_power,
)
from rpgkit.systems.variations.creation.values import rolls_against_blows, runs_by_itself, values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.scene import Scene

GENERAL_RANKS = Ruling(
    "General ranks count on every roll, and the wound penalty on all but damage."
)
UNRELIABLE_DEFENCE = Ruling(
    "An unreliable defence rolls against each blow. Any other power rolls when it is used or "
    "switched on."
)


def traits_of(who: Character) -> dict[str, str]:
    return {key: f"{label} ({value})" for key, (label, value) in values(who).rolls.items()}


def _ranks_of(who: Character) -> dict[str, int]:
    return {s.speciality: s.level for s in who.skills if s.kind == "ranks" and s.speciality}


def roll_target(who: Character, trait: str) -> int:
    return values(who).rolls[trait][1] + values(who).general_modifier


Trait = Annotated[str, Among(lambda who: traits_of(who))]
Other = Annotated[str, Among(lambda scene, who: ranks.without(names(scene.characters), who.name))]


@rule(title="Attempt something", rulings=[GENERAL_RANKS])
def attempt(
    scene: Scene,
    who: Character,
    trait: Trait,
    circumstance: Circumstance = Circumstance.NORMAL,
    modifier: Adjustment = 0,
    ranks: Annotated[tuple[str, ...], Among(lambda who: list(_ranks_of(who)))] = (),
) -> Turn[Scene]:
    """Roll a characteristic, Perception or a skill of the sheet. Without the right skill, roll a
    characteristic at −2 or worse."""
    care.require_standing(who)
    modifier += circumstance_bonus(circumstance) + sum(_ranks_of(who)[name] for name in ranks)
    target = roll_target(who, trait) + modifier
    return Turn(check(target), lambda _: scene, translate("Roll {target} or less.", target=target))


@rule(title="Oppose someone")
def oppose(
    scene: Scene,
    who: Character,
    trait: Trait,
    target: Other,
    target_trait: Annotated[str, Among(lambda scene, target: traits_of(scene[target]))],
    modifier: Adjustment = 0,
) -> Turn[Scene]:
    """Set one character's roll against another's, such as Stealth against Perception."""
    care.require_standing(who)
    rolls = roll_target(who, trait) + modifier, roll_target(scene[target], target_trait)
    return Turn(opposed(*rolls), lambda _: scene)


def ready(who: Character, item: Bought | None) -> Character:
    """The sheet once a power is called on: a charge is spent, and its Alternative turns to it."""
    if item is None:
        return who
    name, charges = item.power.name or item.power.kind.label, item.find("charges")
    if item.power.jammed:
        raise RpgkitError("{name} is out of order.", name=name)
    if charges_left(who, item) == 0:
        raise RpgkitError("{name} has no charges left.", name=name)
    for other in values(who).on:
        rival = item.within is FrameworkKind.ALTERNATIVE and other.framework == item.framework
        if other.key != item.key and (rival or item.find("exclusive") or other.find("exclusive")):
            who = with_power(who, other.key, active=False)
    return with_power(who, item.key, used=item.power.used + bool(charges))


def require_usable_on_others(item: Bought | None) -> None:
    if item and "self_only" in item.kinds:
        raise RpgkitError("This power works only on its owner.")


def require_free_to_aim(scene: Scene, who: Character, item: Bought | None) -> None:
    care.require_standing(who)
    ranks.require_turn(scene, who)
    now = values(who)
    if weapons.is_psychic(item):
        if (
            item
            and item.power.kind != "inquisition"
            and any(c.subject == "sight" for c in now.suffering("blindness"))
        ):
            raise RpgkitError("{name} is blinded, and a psychic power needs sight.", name=who.name)
    elif now.suffering("paralysis"):
        raise RpgkitError("{name} is paralysed, and must break free first.", name=who.name)
    if weapons.behind_own_barrier(who, item):
        raise RpgkitError("{name} must switch off their own Barrier first.", name=who.name)


def using(
    scene: Scene,
    who: Character,
    item: Bought | None,
    chance: Chance[Any],
    affect: Callable[[Scene, Any], Scene],
    stance: Stance,
    note: str,
) -> Turn[Scene]:
    """An action with a power: its effect, then its jams, its upkeep and its place in the ranks."""
    if item and "burns_out" in item.kinds and (lasts_on := weapons.works_on(who, item)) is not None:
        effect = chance
        chance = roll_under(lasts_on).then(
            lambda r: effect.map(lambda o: o._replace(misfired=not r.success))
        )

    def apply(roll: Roll[Any]) -> Scene:
        broken = item and item.find("jams") and roll.outcome.misfired
        after = scene.having(with_power(who, item.key, jammed=True) if item and broken else who)
        return ranks.acted(affect(after, roll.outcome), who.name, item, stance)

    if cost := values(who).upkeep(item):
        note += " " + translate("This action costs {cost} Conscience.", cost=cost)
    return Turn(chance, apply, note)


def _worn(target: Character, item: Bought | None, aggravated: bool, blow: Attack) -> Character:
    """What a blow does to the protections and the bonds in its way."""
    for guard in weapons.protections_against(target, item, aggravated):
        barrier = guard.power.kind == "barrier"
        if barrier and blow.barrier_broken:
            target = with_power(target, guard.key, active=False)
        absent = blow.defence_failed and weapons.works_on(target, guard) is not None
        breached = blow.barrier_broken if barrier else blow.consciousness_lost and not absent
        if guard.find("ablative") and breached:
            target = with_power(target, guard.key, wear=guard.power.wear + 1)
    if blow.damage_to_bonds and (bonds := weapons.bonds_on(target)):
        left = bonds.changed(amount=bonds.amount - blow.damage_to_bonds)
        conditions = [
            left if c == bonds else c for c in target.conditions if c != bonds or left.amount
        ]
        target = target.changed(conditions=conditions)
    return target


@rule(
    title="Attack someone",
    rulings=[
        blows.REBUILT,
        weapons.FISTS,
        weapons.MISSING_MANOEUVRES,
        weapons.OWN_BARRIER,
        weapons.PHASES,
        weapons.GUN_BONUS,
        weapons.UNSEEN,
        UNRELIABLE_DEFENCE,
        Ruling(
            "A defence that rolls against each blow never jams by itself. The game master marks it "
            "on the sheet."
        ),
        Ruling(
            "An ablative defence wears when a blow costs its owner Conscience. If several defences "
            "roll, one failure spares them all from wear."
        ),
        Ruling("A combat bonus bought as a power serves its framework, or else bare hands."),
    ],
)
def strike(
    scene: Scene,
    who: Character,
    target: Other,
    weapon: Weapon,
    manoeuvre: Technique = None,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
) -> Turn[Scene]:
    """Attack with a power or bare hands, and mark Conscience and wounds on the target's sheet."""
    item, victim = bought(who).get(weapon), scene[target]
    require_usable_on_others(item)
    who = ready(who, item)
    require_free_to_aim(scene, who, item)
    found = weapons.exchange(who, weapon, victim, manoeuvre, distance, to_dodge)

    def affect(after: Scene, blow: Attack) -> Scene:
        worn = _worn(victim, item, found.blow.aggravated, blow)
        return care.having_hurt(after, worn, blow.consciousness_lost, blow.boxes)

    note = translate(
        "Hits on {target} or less, for {dice}.",
        target=found.to_hit + modifier,
        dice=dice_text(found.blow.level),
    )
    chance = weapons.attack_odds(who, victim, weapon, manoeuvre, distance, modifier, to_dodge)
    return using(
        scene, who, item, chance, affect, weapons.stance_after(item, manoeuvre, to_dodge), note
    )


def guards_of(who: Character) -> list[Manoeuvre]:
    return [m for m in weapons.GUARDS if any(m in art.manoeuvres for art in who.martial_arts)]


@rule(title="Act without attacking", rulings=[weapons.MISSING_MANOEUVRES])
def take_action(
    scene: Scene,
    who: Character,
    manoeuvre: Annotated[Manoeuvre | None, Among(lambda who: guards_of(who))] = None,
    flat_out: Annotated[bool, Label("Moving flat out")] = False,
) -> Scene:
    """Spend the action on anything else: moving, a skill, or a martial evasion or parry. Moving
    flat out leaves only the dodge that was bought for it."""
    ranks.require_combat(scene)
    care.require_standing(who)
    ranks.require_turn(scene, who)
    stance = weapons.stance_after(None, manoeuvre)
    if flat_out:
        now = values(who.changed(stance=Stance()))
        stance = Stance(dodge=2 * now.skill_levels("flat_out_dodge") - now.dodge())
    return ranks.acted(scene, who.name, stance=stance)


def switches_of(who: Character) -> dict[str, str]:
    items = bought(who).items()
    lasting = (
        (k, i) for k, i in items if i.duration is not Duration.INSTANT and not runs_by_itself(i)
    )
    return {key: power_title(item.power) for key, item in lasting}


SWITCHING = Ruling(
    "Switching a power takes no action. In combat, Intangibility comes on only while its owner has "
    "an action to spend, so whoever turns solid to attack stays solid until their next."
)


@rule(title="Switch a power on or off", rulings=[SWITCHING, UNRELIABLE_DEFENCE])
def switch_power(
    scene: Scene, who: Character, power: Annotated[str, Among(lambda who: switches_of(who))]
) -> Turn[Scene] | Scene:
    """A power that is on changes the sheet and takes concentration. It switches off the others of
    its Alternative, and takes linked powers with it."""
    item = bought(who)[power]
    group = next((g for g in linked_groups(bought(who).values()) if item in g), [item])
    on = not item.power.active
    if on:
        care.require_standing(who)
    if on and any(linked.power.kind == "intangibility" for linked in group):
        ranks.require_turn(scene, who)
    who = switched = ready(who, item) if on else who
    for linked in group:
        switched = with_power(switched, linked.key, active=on)
    works_on = weapons.works_on(who, item)
    if not on or works_on is None or rolls_against_blows(item):
        return scene.having(care.harmed(switched, 0))

    def apply(roll: Roll[Result]) -> Scene:
        last_use = switched if "burns_out" in item.kinds else who
        failed = with_power(last_use, power, jammed=bool(item.find("jams")))
        return scene.having(switched if roll.outcome.success else failed)

    return Turn(check(works_on), apply)
