"""Aiming a power that leaves something on its target, and getting rid of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Annotated, Any

from rpgkit.chance import Chance, sure
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.resolution import (
    Adjustment,
    Amount,
    Effect,
    best_roll,
    dice_text,
    last_rolled,
    nearest,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Aim, Characteristic, Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, guards, knocks, usage, weapons
from rpgkit.systems.variations.combat.actions import Ranks
from rpgkit.systems.variations.combat.blows import least_effect
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.combat.weapons import Distance, Hinder, ToDodge
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.holds import HOLDS
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.powers.effects import Change, Depth
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Anyone, Attacker, dead

TWO_WAY = Ruling(
    "A two-way adjustment that names no second value gives to, or takes from, the same value of "
    "its user."
)
SAME_BONDS = Ruling(
    "Bonds are of one nature, and merge, if their powers share a tag or a name. Those with neither "
    "merge if they have the same maker."
)
HEALING = Ruling(
    "Points of a positive adjustment that heal Conscience or wounds do not count toward its "
    "ceiling."
)


def afflicts(item: Bought) -> bool:
    return item.power.spec.aim is Aim.TARGET and not weapons.deals_damage(item)


def _afflictions_of(who: Character) -> dict[str, str]:
    return {key: power_title(item.power) for key, item in bought(who).items() if afflicts(item)}


def _nature(item: Bought) -> tuple[str, ...]:
    words = (*item.power.tags, item.power.name) if item.power.kind == "paralysis" else ()
    return tuple(word.casefold() for word in words if word)


def _earlier(target: Character, who: Character, item: Bought) -> Condition | None:
    """What the same attacker's power has already left on the target, or bonds of its nature."""
    alike, nature = (who.name, item.power.kind, item.power.about), set(_nature(item))
    for condition in target.conditions:
        if nature and condition.nature:
            if nature.intersection(condition.nature):
                return condition
        elif (condition.source, condition.kind, condition.subject) == alike:
            return condition
    return None


def _raised(item: Bought) -> int:
    return 5 * item.times("higher_ceiling")


def _special_defences(target: Character, item: Bought) -> list[Bought]:
    family = item.power.spec.family
    if (
        family is Family.PSYCHIC_FORCE and not weapons.is_psychic(item)
    ) or item.power.kind == "paralysis":
        return []
    if weapons.is_psychic(item):
        return values(target).running("psychic_defence")
    if item.power.kind == "blindness":
        return values(target).running("sense_defence", item.power.about)
    return values(target).running("reality_defence")


def _worn(target: Character, item: Bought, faces: Sequence[int]) -> Character:
    """An ablative special defence wears when it stands and is beaten. Its dice come first."""
    dice = iter(faces)
    for guard in _special_defences(target, item):
        roll = weapons.works_on(target, guard)
        total = 2 if roll is None else next(dice, 1) + next(dice, 1)
        stood = total == 2 or (total < 12 and total <= (roll or 0))
        if stood and guard.find("ablative") and not weapons.worn_out(guard):
            target = with_power(target, guard.key, wear=guard.power.wear + 1)
    return target


def _defence(target: Character, item: Bought) -> Chance[int]:
    """The special defence that a power meets, once the unreliable ones have rolled."""
    now, met = values(target), _special_defences(target, item)

    def offered_by(guard: Bought) -> Chance[int]:
        points, roll = (
            0 if weapons.worn_out(guard) else now.level(guard),
            weapons.works_on(target, guard),
        )
        return sure(points) if roll is None else roll_under(roll).map(lambda r: points * r.success)

    total = reduce(add, map(offered_by, met), sure(0))
    return total.map(lambda points: nearest(points, 2)) if guards.pierces(item, met) else total


def _chance(
    who: Character,
    item: Bought,
    target: Character,
    aim: tuple[int, int],
    depth: Depth,
    secrecy: int,
    level: int,
    defence: int,
) -> Chance[Effect]:
    kind, family, victim = item.power.kind, item.power.spec.family, values(target)
    earlier = _earlier(target, who, item)
    so_far = abs(earlier.amount) if earlier and not earlier.complete else 0
    roll = None if "burns_out" in item.kinds else weapons.works_on(who, item)
    if kind == "paralysis":
        return effects.paralysis(*aim, level, "brittle" in item.kinds, roll)
    shared: dict[str, Any] = {
        "defence": defence,
        "least": least_effect(level, "relentless" in item.kinds),
        "works_on": roll,
    }
    if kind == "blindness":
        return effects.blindness(*aim, level, **shared)
    if family is Family.ADJUSTMENT:
        return effects.adjustment(*aim, level, so_far=so_far, raised=_raised(item), **shared)
    if family is Family.PSYCHIC_FORCE:
        will = Characteristic.EGO if weapons.is_psychic(item) else Characteristic.VITALITY
        return effects.psychic_force(*aim, level, victim.score(will), depth, secrecy, **shared)
    change, track = Change(kind.partition("_")[0]), FULL_TRACK + victim.altered("extra_boxes")
    vitality = victim.vitality + target.vitality_lost
    return effects.transformation(
        *aim, level, vitality, change, track=track, so_far=so_far, **shared
    )


def replacing_condition(
    target: Character, old: Condition | None, new: Condition | None
) -> Character:
    kept = [new if c == old else c for c in target.conditions] if old else [*target.conditions, new]
    return target.changed(conditions=[condition for condition in kept if condition])


def _left_by(who: Character, item: Bought, amount: int) -> Condition:
    """It remembers those of the power's modifiers that go on mattering."""
    lasting = (
        "physical",
        "contagious",
        *(item.power.spec.own if item.power.kind == "paralysis" else ()),
    )
    lost, groups = senses.veiled(item)
    return Condition(
        kind=item.power.kind,
        amount=amount,
        subject=item.power.about,
        source=who.name,
        modifiers=tuple(m.kind for m in item.modifiers if m.spec.family in lasting),
        open_to=item.power.open_to if item.find("permeable") else (),
        senses=tuple(lost),
        groups=tuple(groups),
        nature=_nature(item),
    )


def _adjusted(target: Character, who: Character, item: Bought, points: int) -> Character:
    """Points that only make up for damage or a drain heal it for good."""
    if points > 0 and item.power.about == "consciousness":
        healing = min(points, -(-target.consciousness_lost // 4))
        target, points = care.mended(target, regained=4 * healing), points - healing
    elif points > 0 and item.power.about == "boxes":
        healing = min(points, target.boxes + target.growth_boxes)
        target, points = care.mended(target, boxes=healing), points - healing
    for drain in target.conditions:
        if (
            points > 0 > drain.amount
            and drain.subject == item.power.about
            and drain.kind != item.power.kind
        ):
            repaired = min(points, -drain.amount)
            left = drain.changed(amount=drain.amount + repaired)
            target, points = (
                replacing_condition(target, drain, left if left.amount else None),
                points - repaired,
            )
    old = _earlier(target, who, item)
    total = points + (old.amount if old else 0)
    new = _left_by(who, item, total)
    return care.harmed(replacing_condition(target, old, new if total else None), 0)


def _afflicted(scene: Scene, who: Character, item: Bought, name: str, effect: Effect) -> Scene:
    kind, target = item.power.kind, scene[name]
    if dead(target):
        return scene
    if item.power.spec.family is Family.ADJUSTMENT:
        points = effect.amount if kind.endswith("boost") else -effect.amount
        scene = scene.having(_adjusted(target, who, item, points))
        if not kind.startswith("two_way"):
            return scene
        user, own = scene[who.name], item.power.own_subject or item.power.about
        item = replace(item, power=item.power.changed(subject=own))
        gained = _earlier(user, who, item)
        ceiling = best_roll(values(who).level(item)) + _raised(item)
        room = max(ceiling - (gained.amount if gained else 0), 0)
        return scene.having(_adjusted(user, who, item, min(-points, room)))
    if not effect.success and not (effect.amount and "cumulative" in item.kinds):
        return scene
    old = _earlier(target, who, item)
    amount = effect.amount + (old.amount if old and kind not in HOLDS and not old.complete else 0)
    new = _left_by(who, item, amount)
    if kind == "paralysis":
        defence = 0 if "flimsy" in item.kinds else values(who).level(item)
        new = new.changed(defence=max(defence, old.defence if old else 0), at_first=amount)
    elif kind not in HOLDS:
        new = new.changed(complete=effect.success and kind != "blindness")
    return scene.having(replacing_condition(target, old, new))


def _refuse_the_impossible(who: Character, item: Bought, target: Character, depth: Depth) -> None:
    kind = item.power.kind
    if who.name == target.name and kind != "boost":
        raise RpgkitError("This power cannot be used on oneself.")
    if who.name != target.name:
        usage.require_usable_on_others(item)
    if who.name != target.name and guards.out_of_touch(who, item, target):
        raise RpgkitError("Intangibility keeps this power from its target.")
    if kind == "inquisition" and depth is Depth.SUBCONSCIOUS:
        raise RpgkitError("Inquisition goes no deeper than Ego + 4.")
    blinded = [condition.subject for condition in values(target).suffering("blindness")]
    if kind == "blindness" and item.power.about in blinded:
        raise RpgkitError("{name} has already lost that sense.", name=target.name)


def landing(
    who: Character, item: Bought, victim: Character, aim: tuple[int, int], how: Aiming, level: int
) -> usage.Landing:
    """A power's dice, and what they leave on its target."""

    def affect(scene: Scene, effect: Effect, faces: Sequence[int]) -> Scene:
        if not usage.landed(effect):
            return scene
        scene = scene.having(_worn(scene[victim.name], item, faces))
        scene = _afflicted(scene, who, item, victim.name, effect)
        return knocks.noted(
            scene, victim.name, item, last_rolled(level, faces) if faces else 0, level
        )

    dice = partial(_chance, who, item, victim, aim, list(Depth)[how.depth], how.secrecy, level)
    return usage.Landing(_defence(victim, item).then(dice), affect)


def _calls(who: Character, item: Bought, victim: Character) -> Iterator[Reminder]:
    if item.power.kind == "paralysis":
        if values(victim).running("barrier"):
            yield Reminder(translate("You decide whether the Barrier stops these bonds."))
        if values(victim).suffering("paralysis") and not _earlier(victim, who, item):
            yield Reminder(
                translate("These bonds stay apart from the others, unless they share a tag.")
            )
    if item.power.kind == "inquisition":
        yield Reminder(translate("Set a modifier from −3 to +3 for how well the target is known."))
        yield Reminder(translate("The first depth allows only talk, the second any psychic force."))
    if item.power.kind in HOLDS and item.effect("veil")["shows"] >= 0:
        yield Reminder(
            translate("If it fails, or once it ends, {name} knows who did it.", name=victim.name)
        )
    if item.power.spec.family is Family.TRANSFORMATION:
        yield Reminder(
            translate("If it works, edit the sheet, and say what would undo the change.")
        )


@rule(
    title="Use a power on someone",
    account="{who} uses {power} on {target}",
    rulings=[effects.WHOLE_STEPS, TWO_WAY, SAME_BONDS, HEALING, weapons.PHASES, weapons.WOUNDS],
    upfront=["depth", "distance"],
)
def use_power(
    scene: Scene,
    who: Attacker,
    power: Annotated[str, Among(lambda who: _afflictions_of(who))],
    target: Anyone,
    depth: Annotated[Depth, Label("Depth, for a psychic force")] = Depth.SURFACE,
    secrecy: Annotated[Amount, Label("Added for secrecy")] = 0,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
    ranks: Ranks = (),
    wounds_hinder: Hinder = True,
    unwilling: Annotated[bool, Label("The target refuses a boost")] = False,
    minds: Annotated[int, Between(1, 10**12), Label("Minds that an Inquisition searches")] = 1,
) -> Turn[Scene] | Scene:
    """Aim an adjustment, a blindness, a psychic force, a paralysis or a transformation, and note
    what it leaves on the target's sheet."""
    item, victim = bought(who)[power], scene[target]
    _refuse_the_impossible(who, item, victim, depth)
    who = usage.ready(scene, who, item)
    usage.require_free_to_aim(scene, who, item, target)
    modifier += actions.from_ranks(who, ranks) + guards.waived(who, wounds_hinder)
    if item.power.kind == "inquisition":
        modifier += measures.inquisition_modifier(minds)
    combat, dodge = weapons.aim(who, item, victim, None, distance, to_dodge)
    welcome = item.power.kind.endswith("boost") and not unwilling
    aim = effects.SURE_HIT if welcome else (combat + modifier, dodge)
    how, level = Aiming(target, distance, modifier, depth.rank, secrecy), values(who).level(item)
    return usage.using(
        scene,
        who,
        item,
        how,
        landing(who, item, victim, aim, how, level),
        weapons.stance_after(item, None, to_dodge),
        translate("Its effect is {dice}.", dice=dice_text(level)),
        [*_calls(who, item, victim), *actions.sharing(ranks)],
    )
