"""Rolls from a sheet, attacks and other actions."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rpgkit.rules import (
    Among,
    Label,
    Reminder,
    Ruling,
    Turn,
    Unless,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.resolution import (
    Adjustment,
    Amount,
    Circumstance,
    check,
    circumstance_bonus,
    dice_text,
    last_rolled,
    opposed,
)
from rpgkit.systems.variations.basics.terms import Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, foci, guards, knocks, usage, weapons
from rpgkit.systems.variations.combat.blows import Attack
from rpgkit.systems.variations.combat.footings import face_to_face
from rpgkit.systems.variations.combat.ranks import acted, require_combat, without
from rpgkit.systems.variations.combat.weapons import Distance, Hinder, Technique, ToDodge, Weapon
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Attacker, Mover, Other, Standing, down

GENERAL_RANKS = Ruling(
    "General ranks count on every roll, and the wound penalty on all but damage."
)


def traits_of(who: Character) -> dict[str, str]:
    return {key: f"{label} ({value})" for key, (label, value) in values(who).rolls.items()}


def _ranks_of(who: Character) -> dict[str, tuple[str, int]]:
    """Each field of Ranks, whole by its name, or in part as "Cliffs +1"."""
    found = {}
    for skill in values(who).skills:
        if skill.kind == "ranks" and (field := skill.speciality):
            found[field] = field, skill.level
            found |= {f"{field} +{part}": (field, part) for part in range(1, skill.level)}
    return found


def from_ranks(who: Character, ranks: Sequence[str]) -> int:
    """A field counts once, however often it is named."""
    return sum(dict(sorted(_ranks_of(who)[name] for name in ranks)).values()) if ranks else 0


def sharing(ranks: Sequence[str]) -> list[Reminder]:
    if not ranks:
        return []
    return [Reminder(translate("Rolls that are made at the same time must share these Ranks."))]


def roll_target(who: Character, trait: str) -> int:
    return values(who).rolls[trait][1] + values(who).general_modifier


Trait = Annotated[str, Among(lambda who: traits_of(who))]
Ranks = Annotated[tuple[str, ...], Among(lambda who: list(_ranks_of(who)))]


@rule(
    title="Attempt something",
    account="{who} rolls {trait}",
    rulings=[GENERAL_RANKS, weapons.WOUNDS],
    upfront=["circumstance"],
)
def attempt(
    scene: Scene,
    who: Standing,
    trait: Trait,
    circumstance: Circumstance = Circumstance.NORMAL,
    modifier: Adjustment = 0,
    ranks: Ranks = (),
    wounds_hinder: Hinder = True,
) -> Turn[Scene]:
    """Roll a characteristic, Perception or a skill of the sheet. Without the right skill, roll a
    characteristic at −2 or worse."""
    modifier += circumstance_bonus(circumstance) + from_ranks(who, ranks)
    target = roll_target(who, trait) + modifier + guards.waived(who, wounds_hinder)
    reminders = sharing(ranks)
    if trait.startswith(("lore", "technology")):
        reminders.append(Reminder(translate("A success may give a bonus to a related roll.")))
    note = translate("Roll {target} or less.", target=target)
    return Turn(check(target), lambda _: scene, note, reminders=reminders)


@rule(
    title="Oppose someone",
    account="{who} sets {trait} against {target}'s {target_trait}",
    upfront=["modifier"],
)
def oppose(
    scene: Scene,
    who: Standing,
    trait: Trait,
    target: Annotated[Other, Unless(down)],
    target_trait: Annotated[str, Among(lambda scene, target: traits_of(scene[target]))],
    modifier: Adjustment = 0,
    target_modifier: Annotated[Adjustment, Label("Opponent's modifier")] = 0,
    ranks: Ranks = (),
) -> Turn[Scene]:
    """Set one character's roll against another's, such as Stealth against Perception. A giant is
    easier to perceive, and someone tiny is harder."""

    def against(one: Character, roll: str, other: Character) -> int:
        size = values(other).altered("to_be_noticed") if roll == "perception" else 0
        return roll_target(one, roll) + size

    chance = opposed(
        against(who, trait, scene[target]) + modifier + from_ranks(who, ranks),
        against(scene[target], target_trait, who) + target_modifier,
    )
    return Turn(
        chance, lambda _: scene, reminders=sharing(ranks), throwers={translate("Opponent"): target}
    )


def _worn(target: Character, item: Bought | None, aggravated: bool, blow: Attack) -> Character:
    """What a blow does to the protections and the bonds in its way."""
    fragile = blow.barrier_broken or values(target).has_on("ablative")
    for guard in guards.protections_against(target, item, aggravated) if fragile else ():
        barrier = guard.power.kind == "barrier"
        if barrier and blow.barrier_broken:
            target = with_power(target, guard.key, active=False)
        absent = blow.defence_failed and weapons.works_on(target, guard) is not None
        breached = blow.barrier_broken if barrier else blow.consciousness_lost and not absent
        if guard.find("ablative") and breached:
            target = with_power(target, guard.key, wear=guard.power.wear + 1)
    if blow.damage_to_bonds and (bonds := guards.bonds_on(target, item)):
        left = bonds.changed(amount=bonds.amount - blow.damage_to_bonds)
        conditions = [
            left if c == bonds else c for c in target.conditions if c != bonds or left.amount
        ]
        target = target.changed(conditions=conditions)
    return target


def landing(
    name: str, item: Bought | None, found: guards.Exchange, sure_hit: bool = False
) -> usage.Landing:
    """A blow's dice, and what they do to its target."""

    def affect(scene: Scene, blow: Attack, faces: Sequence[int]) -> Scene:
        if not blow.hit:
            return knocks.noted(scene, name, item, 0, 0)
        worn = _worn(scene[name], item, found.blow.aggravated, blow)
        scene = care.having_hurt(scene, worn, blow.consciousness_lost, blow.boxes)
        rolled = last_rolled(found.blow.level, faces) if faces else 0
        stopped = found.guard.barrier and not blow.barrier_broken
        return knocks.noted(scene, name, item, 0 if stopped else rolled, found.blow.level)

    to_hit = None if sure_hit else found.to_hit
    return usage.Landing(blows.resolve(to_hit, found.blow, found.guard, found.works_on), affect)


@face_to_face
def _blow(
    who: Character,
    victim: Character,
    weapon: str,
    manoeuvre: Manoeuvre | None,
    distance: int,
    to_dodge: int,
    modifier: int,
    ambush: int,
) -> tuple[guards.Exchange, usage.Landing, Stance]:
    """An attack's figures, its dice, and the stance in which it leaves the attacker."""
    item = bought(who).get(weapon)
    found = guards.exchange(who, victim, weapon, manoeuvre, distance, to_dodge)
    blow = found.blow._replace(added=ambush) if found.blow.level else found.blow
    found = found._replace(to_hit=found.to_hit + modifier, blow=blow)
    stance = weapons.stance_after(item, manoeuvre, to_dodge)
    if weapons.overstretched(who, item, distance):
        stance = stance.changed(still=True)
    return found, landing(victim.name, item, found), stance


def _calls(
    who: Character, victim: Character, item: Bought | None, manoeuvre: Manoeuvre | None
) -> Iterator[Reminder]:
    """What an attack leaves to the game master."""
    if not (manoeuvre or who.conditions or victim.conditions or victim.handicaps):
        return
    if manoeuvre in (Manoeuvre.DISARM, Manoeuvre.THROW, Manoeuvre.GRAB):
        text = translate("On a hit, you decide how the disarm, the fall or the hold plays out.")
        held = foci.foci_of(victim) and manoeuvre is not Manoeuvre.THROW
        yield Reminder(
            text,
            foci.lose_focus.invite(who=victim.name, power=next(iter(foci.foci_of(victim))))
            if held
            else None,
        )
    if values(who).suffering("blindness") and not senses.sees(who):
        yield Reminder(translate("{name} is fighting blind. Set a modifier.", name=who.name))
        if values(who).skill_levels("combat_sense"):
            text = translate("An Inspiration roll lets {name} strike back blind.", name=who.name)
            yield Reminder(text, attempt.invite(who=who.name, trait="inspiration"))
    if values(victim).suffering("blindness") and not senses.sees(victim):
        yield Reminder(translate("{name} is fighting blind. Set a modifier.", name=victim.name))
    bound = values(victim).suffering("paralysis") and not weapons.is_psychic(item)
    if bound and not guards.bonds_on(victim, item):
        text = translate("This passes through the bonds. Aimed at them, it could break them.")
        yield Reminder(text)
    for weak in victim.handicaps if item and item.power.tags else ():
        if item and weak.category == "vulnerability" and weak.name.casefold() in item.tags:
            text = translate("{name} is vulnerable to this. You may add harm.", name=victim.name)
            yield Reminder(text, care.wound.invite(who=victim.name, lost=weak.severity.rank))


def _surprise(victim: Character) -> Iterator[Reminder]:
    name = victim.name
    yield Reminder(translate("Taken by surprise, {name} barely dodges. Set a modifier.", name=name))
    if values(victim).skill_levels("active_defence"):
        text = translate("An Inspiration roll warns {name} of an attack from behind.", name=name)
        yield Reminder(text, attempt.invite(who=name, trait="inspiration"))


@rule(
    title="Attack someone",
    account="{who} attacks {target}",
    headline="hit",
    chart="consciousness_lost",
    upfront=["manoeuvre", "distance"],
    rulings=[
        blows.REBUILT,
        weapons.FISTS,
        weapons.MISSING_MANOEUVRES,
        weapons.OWN_BARRIER,
        weapons.PHASES,
        weapons.GUN_BONUS,
        weapons.UNSEEN,
        weapons.WOUNDS,
        usage.UNRELIABLE_DEFENCE,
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
    who: Attacker,
    target: Other,
    weapon: Weapon,
    manoeuvre: Technique = None,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
    ranks: Ranks = (),
    wounds_hinder: Hinder = True,
    ambush: Annotated[Amount, Label("Margin of an Ambush roll")] = 0,
) -> Turn[Scene] | Scene:
    """Attack with a power or bare hands, and mark Conscience and wounds on the target's sheet.
    Against someone who expects nothing, the margin of an Ambush roll adds to the damage."""
    item, victim = bought(who).get(weapon), scene[target]
    usage.require_usable_on_others(item)
    who = usage.ready(scene, who, item)
    usage.require_free_to_aim(scene, who, item, target)
    modifier += from_ranks(who, ranks) + guards.waived(who, wounds_hinder)
    found, lands, stance = _blow(
        who, victim, weapon, manoeuvre, distance, to_dodge, modifier, ambush
    )
    if distance and target in who.located:
        who = who.changed(located=without(who.located, target))
    note = translate(
        "Hits on {target} or less, for {dice}.",
        target=found.to_hit,
        dice=dice_text(found.blow.level),
    )
    calls = [*_calls(who, victim, item, manoeuvre), *sharing(ranks)]
    if ambush:
        calls += _surprise(victim)
    aim = usage.Aiming(target, distance, modifier)
    return usage.using(scene, who, item, aim, lands, stance, note, calls)


def guards_of(who: Character) -> list[Manoeuvre]:
    return [m for m in weapons.GUARDS if any(m in art.manoeuvres for art in who.martial_arts)]


@rule(
    title="Act without attacking",
    account="{who} acts without attacking",
    rulings=[weapons.MISSING_MANOEUVRES],
)
def take_action(
    scene: Scene,
    who: Mover,
    manoeuvre: Annotated[Manoeuvre | None, Among(lambda who: guards_of(who))] = None,
    flat_out: Annotated[bool, Label("Moving flat out")] = False,
) -> Scene:
    """Spend the action on anything else: moving, a skill, or a martial evasion or parry. Moving
    flat out leaves only the dodge that was bought for it."""
    require_combat(scene)
    stance = Stance(flat_out=True) if flat_out else weapons.stance_after(None, manoeuvre)
    return acted(scene, who.name, stance=stance)
