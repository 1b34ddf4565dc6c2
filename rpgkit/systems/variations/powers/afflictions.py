"""The dice of a power that does no damage, and what they leave on its target."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial, reduce
from operator import add
from typing import Any

from rpgkit.chance import Chance, sure
from rpgkit.rules import (
    Ruling,
    is_heard,
    quietly,
    reason,
    told_of,
    translate,
)
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.resolution import (
    Effect,
    best_roll,
    last_rolled,
    nearest,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Aim, Characteristic, Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards, knocks, usage, weapons
from rpgkit.systems.variations.combat.blows import least_effect, shots_landed
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import Bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.health.marks import replacing_condition
from rpgkit.systems.variations.lists.measures import explosion_level
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.powers.effects import Change, Depth
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming
from rpgkit.systems.variations.timing.holds import HOLDS
from rpgkit.systems.variations.turns import dead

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


BURSTS = Ruling(
    "In a burst of Autofire, bonds, adjustments and cumulative transformations add up. For any "
    "other power that does no damage, the best throw counts."
)

ONE_VALUE = Ruling(
    "Of several powers or skills of one kind, an adjustment reaches the highest. One of close "
    "attacks reaches a ranged attack if its target has no close one, and the other way round."
)
NO_DAMAGE = Ruling("A drain is not damage, and does not spoil a recovery.")
CONTAGION = Ruling("A contagious effect is rolled with its maker's power, at its present level.")


def afflicts(item: Bought) -> bool:
    return item.power.spec.aim is Aim.TARGET and not weapons.deals_damage(item)


def _nature(item: Bought) -> tuple[str, ...]:
    words = (*item.power.tags, item.power.name) if item.power.kind == "paralysis" else ()
    return tuple(word.casefold() for word in words if word)


def earlier_effect(target: Character, who: Character, item: Bought) -> Condition | None:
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


def _worn(scene: Scene, name: str, item: Bought, faces: Sequence[int]) -> Scene:
    """An ablative special defence wears when it stands and is beaten, and an unreliable one that
    fails brings its backlash. Their dice come first."""
    dice, target = iter(faces), scene[name]
    for guard in _special_defences(target, item):
        roll = weapons.works_on(target, guard)
        total = 2 if roll is None else next(dice, 1) + next(dice, 1)
        stood = total == 2 or (total < 12 and total <= (roll or 0))
        if stood and guard.find("ablative") and not weapons.worn_out(guard):
            target = with_power(target, guard.key, wear=guard.power.wear + 1)
        if not stood and guard.find("unreliable"):
            scene = scene.expecting(*usage.backlash(name, guard))
    return scene.having(target)


def _defence(target: Character, item: Bought) -> Chance[int]:
    """The special defence that a power meets, once the unreliable ones have rolled."""
    now, met = values(target), _special_defences(target, item)

    def offered_by(guard: Bought) -> Chance[int]:
        points, roll = (
            0 if weapons.worn_out(guard) else now.level(guard),
            weapons.works_on(target, guard),
        )
        reason(
            "{name} meets it with {power} {n}.",
            name=target.name,
            power=guard.known_as,
            n=points,
            of=target,
        )
        return sure(points) if roll is None else roll_under(roll).map(lambda r: points * r.success)

    total = reduce(add, map(offered_by, met), sure(0))
    return total.map(lambda points: nearest(points, 2)) if guards.pierces(item, met) else total


def _one_shot(
    who: Character, item: Bought, target: Character, how: Aiming, level: int, defence: int, had: int
) -> Chance[Effect]:
    """The dice of a power that has hit. It `had` done so much with earlier shots of its burst."""
    kind, family, victim = item.power.kind, item.power.spec.family, values(target)
    earlier, aim = earlier_effect(target, who, item), effects.SURE_HIT
    counted = [earlier] if earlier and not earlier.complete else []
    if item.find("whole_group"):  # One ceiling serves for all the powers of the group.
        counted = [
            c
            for c in victim.suffering(kind)
            if c.source == who.name and "whole_group" in c.modifiers
        ]
    so_far = min(had + sum(abs(condition.amount) for condition in counted), 10_000)
    if kind == "paralysis":
        return effects.paralysis(*aim, level, "brittle" in item.kinds)
    least = least_effect(level, "relentless" in item.kinds)
    shared: dict[str, Any] = {"defence": defence, "least": least}
    if kind == "blindness":
        return effects.blindness(*aim, level, **shared)
    if family is Family.ADJUSTMENT:
        return effects.adjustment(*aim, level, so_far=so_far, raised=_raised(item), **shared)
    if family is Family.PSYCHIC_FORCE:
        will = Characteristic.EGO if weapons.is_psychic(item) else Characteristic.VITALITY
        ego, depth = victim.score(will), list(Depth)[how.depth]
        return effects.psychic_force(*aim, level, ego, depth, how.secrecy, **shared)
    change, track = Change(kind.partition("_")[0]), FULL_TRACK + victim.altered("extra_boxes")
    vitality = victim.vitality + target.vitality_lost
    return effects.transformation(
        *aim, level, vitality, change, track=track, so_far=so_far, **shared
    )


def _burst(item: Bought, shot: Callable[[int], Chance[Effect]], shots: int) -> Chance[Effect]:
    """What adds up from one use to the next adds up here. Otherwise the best shot counts."""
    family = item.power.spec.family
    adds = item.power.kind == "paralysis" or family is Family.ADJUSTMENT or item.find("cumulative")

    def one_more(had: Effect) -> Chance[Effect]:
        if not adds:
            return shot(0).map(lambda new: max(had, new))
        return shot(had.amount).map(
            lambda new: Effect(had.success or new.success, had.amount + new.amount)
        )

    chance = shot(0)
    for _ in range(shots - 1):
        chance = chance.then(one_more)
    return chance


def _left_by(who: Character, item: Bought, amount: int) -> Condition:
    """It remembers those of the power's modifiers that go on mattering."""
    lasting = (
        "physical",
        "contagious",
        "whole_group",
        *(("coherent", "psychic", *item.power.spec.own) if item.power.kind == "paralysis" else ()),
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
    if points > 0 and item.power.kind.endswith("boost"):
        target, points = _healed(target, item, points)
    old = earlier_effect(target, who, item)
    total = points + (old.amount if old else 0)
    return replacing_condition(target, old, _left_by(who, item, total) if total else None)


def _healed(target: Character, item: Bought, points: int) -> tuple[Character, int]:
    """A boost that only makes up for damage or a drain heals it for good. Some points are left."""
    if item.power.about == "consciousness":
        healing = min(points, -(-target.consciousness_lost // 4))
        target, points = marks.mended(target, regained=4 * healing), points - healing
    elif item.power.about == "boxes":
        healing = min(points, target.boxes + target.growth_boxes)
        target, points = marks.mended(target, boxes=healing), points - healing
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
    return target, points


def _afflicted(scene: Scene, who: Character, item: Bought, how: Aiming, effect: Effect) -> Scene:
    kind, target = item.power.kind, scene[how.target]
    if dead(target):
        return scene
    if item.power.spec.family is Family.ADJUSTMENT:
        points = effect.amount if kind.endswith("boost") else -effect.amount
        scene = scene.having(_adjusted(target, who, item, points))
        if not kind.startswith("two_way"):
            return scene
        user, own = scene[who.name], item.power.own_subject or item.power.about
        item = replace(item, power=item.power.changed(subject=own))
        gained = earlier_effect(user, who, item)
        ceiling = best_roll(values(who).level(item)) + _raised(item)
        room = max(ceiling - (gained.amount if gained else 0), 0)
        return scene.having(_adjusted(user, who, item, min(-points, room)))
    if not effect.success and not (effect.amount and "cumulative" in item.kinds):
        return scene
    old = earlier_effect(target, who, item)
    if old and old.complete:
        return scene
    amount = effect.amount + (old.amount if old and kind not in HOLDS else 0)
    new = _left_by(who, item, amount)
    if kind == "paralysis":
        defence = 0 if "flimsy" in item.kinds else values(who).level(item)
        new = new.changed(defence=max(defence, old.defence if old else 0), at_first=amount)
    elif kind in HOLDS:
        new = new.changed(depth=how.depth)
    else:
        new = new.changed(complete=effect.success and kind != "blindness")
    return scene.having(replacing_condition(target, old, new))


def futile(who: Character, item: Bought, target: Character) -> str:
    """Why a power can do nothing to someone, whether it is aimed or only reaches them."""
    itself = who.name == target.name
    if itself and item.power.spec.family in (Family.TRANSFORMATION, Family.PSYCHIC_FORCE):
        return translate("This power cannot be used on oneself.")
    if not itself and guards.out_of_touch(who, item, target):
        return translate("Intangibility keeps this power from its target.")
    blinded = [condition.subject for condition in values(target).suffering("blindness")]
    if item.power.kind == "blindness" and item.power.about in blinded:
        return translate("{name} has already lost that sense.", name=target.name)
    return ""


def landing(who: Character, item: Bought, victim: Character, how: Aiming) -> usage.Landing:
    """A power's dice, and what they leave on its target. A welcome boost cannot miss."""
    caught = how.what is Coming.SURE and item.effect("spread")["contagious"]
    # What is caught from someone else does not depend on where its maker is.
    solid = [power for power in who.powers if power.kind != "intangibility"]
    if futile(who.changed(powers=solid) if caught else who, item, victim):
        reason("This attack cannot affect {name} at all.", name=victim.name, of=victim)
        return usage.Landing(chance=sure(Effect(False)))
    welcome = item.power.kind.endswith("boost") and not how.unwilling
    rolls = not welcome and how.what is not Coming.SURE
    with nullcontext() if rolls else quietly():
        to_hit = weapons.to_hit(
            who, item, victim, None, how.distance, how.to_dodge, how.modifier, how.unaware
        )
    falls = item.effect("spread")["falloff"]
    level = max(values(who).level(item), 0)
    level = explosion_level(level, how.points) if falls else level
    shots = min((0 if falls else how.points) or weapons.shots_of(item), 80)

    def affect(scene: Scene, effect: Effect, faces: Sequence[int]) -> Scene:
        if not usage.landed(effect):
            return scene
        scene = _worn(scene, victim.name, item, faces)
        scene = _afflicted(scene, who, item, how, effect).tidied()
        if how.keep_up and item.power.kind in HOLDS and effect.success and not item.is_on:
            scene = usage.came_on(scene, who.name, item)
        return knocks.noted(
            scene, victim.name, item, last_rolled(level, faces) if faces else 0, level
        )

    def one_shot(defence: int, had: int) -> Chance[Effect]:
        with told_of(victim):
            return _one_shot(who, item, victim, how, level, defence, had)

    def against(defence: int) -> Chance[Effect]:
        shot = cache(partial(one_shot, defence))
        if not rolls:
            return shot(0)
        burst, miss = cache(partial(_burst, item, shot)), sure(Effect(False))
        return roll_under(to_hit).then(
            lambda roll: burst(shots_landed(roll, shots)) if roll.success else miss
        )

    if is_heard():
        weapons.say_dice(who, level)
        one_shot(0, 0)  # It says what the effect must reach, which no defence changes.
    return usage.Landing(affect, _defence(victim, item).then(against))
