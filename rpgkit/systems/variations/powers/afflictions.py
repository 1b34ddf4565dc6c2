"""Aiming a power that leaves something on its target, and getting rid of it."""

from functools import partial, reduce
from operator import add
from typing import Annotated, Any

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import Among, Label, RpgkitError, Ruling, Turn, names, rule, translate
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.resolution import (
    Adjustment,
    Amount,
    Effect,
    Result,
    best_roll,
    dice_text,
    nearest,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Aim, Characteristic, Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, ranks, weapons
from rpgkit.systems.variations.combat.blows import harm, least_effect
from rpgkit.systems.variations.combat.weapons import Distance, ToDodge, Weapon
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.prices import Bought, bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.powers.effects import Change, Depth, Effort, Struggle
from rpgkit.systems.variations.scene import Scene

_HOLDS = ("compulsion", "inquisition", "transmission")

TWO_WAY = Ruling("A two-way adjustment gives to, or takes from, the same value of its user.")
HEALING = Ruling(
    "Points of a positive adjustment that heal Conscience or wounds do not count toward its "
    "ceiling."
)


def afflicts(item: Bought) -> bool:
    return item.power.spec.aim is Aim.TARGET and not weapons.deals_damage(item)


def _afflictions_of(who: Character) -> dict[str, str]:
    return {key: power_title(item.power) for key, item in bought(who).items() if afflicts(item)}


def _targets_of(scene: Scene, who: Character) -> list[str]:
    return [*ranks.without(names(scene.characters), who.name), who.name]


def _earlier(target: Character, who: Character, item: Bought) -> Condition | None:
    """What the same power of the same attacker has already left on the target."""
    alike = (who.name, item.power.kind, item.power.about)
    return next((c for c in target.conditions if (c.source, c.kind, c.subject) == alike), None)


def _raised(item: Bought) -> int:
    return 5 * item.times("higher_ceiling")


def _defence(target: Character, item: Bought) -> Chance[int]:
    """The special defence that a power meets, once the unreliable ones have rolled."""
    now, family = values(target), item.power.spec.family
    physical = family is Family.PSYCHIC_FORCE and not weapons.is_psychic(item)
    if physical or item.power.kind.endswith(("boost", "paralysis")):
        return sure(0)
    kind = "sense_defence" if item.power.kind == "blindness" else "reality_defence"
    kind = "psychic_defence" if weapons.is_psychic(item) else kind
    guards = now.running(kind, item.power.about if kind == "sense_defence" else None)

    def offered_by(guard: Bought) -> Chance[int]:
        points, roll = now.level(guard), weapons.works_on(target, guard)
        return sure(points) if roll is None else roll_under(roll).map(lambda r: points * r.success)

    total = reduce(add, map(offered_by, guards), sure(0))
    return total.map(lambda points: nearest(points, 2)) if weapons.pierces(item, guards) else total


def _chance(
    who: Character,
    item: Bought,
    target: Character,
    aim: tuple[int, int],
    depth: Depth,
    secrecy: int,
    defence: int,
) -> Chance[Effect]:
    kind, family, victim = item.power.kind, item.power.spec.family, values(target)
    level, earlier = values(who).level(item), _earlier(target, who, item)
    so_far = abs(earlier.amount) if earlier else 0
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
        willing = kind.endswith("boost")
        return effects.adjustment(
            *aim, level, so_far=so_far, raised=_raised(item), willing=willing, **shared
        )
    if family is Family.PSYCHIC_FORCE:
        will = Characteristic.EGO if weapons.is_psychic(item) else Characteristic.VITALITY
        return effects.psychic_force(*aim, level, victim.score(will), depth, secrecy, **shared)
    change, track = Change(kind.partition("_")[0]), FULL_TRACK + victim.altered("extra_boxes")
    vitality = victim.vitality + target.vitality_lost
    return effects.transformation(
        *aim, level, vitality, change, track=track, so_far=so_far, **shared
    )


def _replacing(target: Character, old: Condition | None, new: Condition | None) -> Character:
    kept = [new if c == old else c for c in target.conditions] if old else [*target.conditions, new]
    return target.changed(conditions=[condition for condition in kept if condition])


def _adjusted(target: Character, who: Character, item: Bought, points: int) -> Character:
    """Points that only make up for damage heal it for good."""
    if points > 0 and item.power.about == "consciousness":
        healing = min(points, -(-target.consciousness_lost // 4))
        target, points = care.mended(target, regained=4 * healing), points - healing
    elif points > 0 and item.power.about == "boxes":
        healing = min(points, target.boxes + target.growth_boxes)
        target, points = care.mended(target, boxes=healing), points - healing
    old = _earlier(target, who, item)
    total = points + (old.amount if old else 0)
    new = Condition(kind=item.power.kind, amount=total, subject=item.power.about, source=who.name)
    return care.harmed(_replacing(target, old, new if total else None), 0)


def _afflicted(scene: Scene, who: Character, item: Bought, name: str, effect: Effect) -> Scene:
    kind, target = item.power.kind, scene[name]
    if item.power.spec.family is Family.ADJUSTMENT:
        points = effect.amount if kind.endswith("boost") else -effect.amount
        scene = scene.having(_adjusted(target, who, item, points))
        if not kind.startswith("two_way"):
            return scene
        user = scene[who.name]
        gained = _earlier(user, who, item)
        ceiling = best_roll(values(who).level(item)) + _raised(item)
        room = max(ceiling - (gained.amount if gained else 0), 0)
        return scene.having(_adjusted(user, who, item, min(-points, room)))
    if not effect.success and not (effect.amount and "cumulative" in item.kinds):
        return scene
    old = _earlier(target, who, item)
    amount = effect.amount + (old.amount if old and kind not in _HOLDS else 0)
    new = Condition(kind=kind, amount=amount, subject=item.power.about, source=who.name)
    if kind == "paralysis":
        defence = 0 if "flimsy" in item.kinds else values(who).level(item)
        own = [m.kind for m in item.modifiers if m.spec.family in item.power.spec.own]
        new = new.changed(
            defence=max(defence, old.defence if old else 0), at_first=amount, modifiers=own
        )
    elif kind in _HOLDS:
        new = new.changed(modifiers=["physical"] * ("physical" in item.kinds))
    else:
        new = new.changed(complete=effect.success and kind != "blindness")
    return scene.having(_replacing(target, old, new))


def _refuse_the_impossible(who: Character, item: Bought, target: Character, depth: Depth) -> None:
    kind = item.power.kind
    if who.name == target.name and kind != "boost":
        raise RpgkitError("This power cannot be used on oneself.")
    if who.name != target.name:
        actions.require_usable_on_others(item)
    if who.name != target.name and weapons.out_of_touch(who, item, target):
        raise RpgkitError("Intangibility keeps this power from its target.")
    if kind == "inquisition" and depth is Depth.SUBCONSCIOUS:
        raise RpgkitError("Inquisition goes no deeper than Ego + 4.")
    blinded = [condition.subject for condition in values(target).suffering("blindness")]
    if kind == "blindness" and item.power.about in blinded:
        raise RpgkitError("{name} has already lost that sense.", name=target.name)


@rule(
    title="Use a power on someone", rulings=[effects.WHOLE_STEPS, TWO_WAY, HEALING, weapons.PHASES]
)
def use_power(
    scene: Scene,
    who: Character,
    power: Annotated[str, Among(lambda who: _afflictions_of(who))],
    target: Annotated[str, Among(_targets_of)],
    depth: Annotated[Depth, Label("Depth, for a psychic force")] = Depth.SURFACE,
    secrecy: Annotated[Amount, Label("Added for secrecy")] = 0,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
) -> Turn[Scene]:
    """Aim an adjustment, a blindness, a psychic force, a paralysis or a transformation, and note
    what it leaves on the target's sheet."""
    item, victim = bought(who)[power], scene[target]
    _refuse_the_impossible(who, item, victim, depth)
    who = actions.ready(who, item)
    actions.require_free_to_aim(scene, who, item)
    combat, dodge = weapons.aim(who, item, victim, None, distance, to_dodge)
    return actions.using(
        scene,
        who,
        item,
        _defence(victim, item).then(
            partial(_chance, who, item, victim, (combat + modifier, dodge), depth, secrecy)
        ),
        lambda after, effect: _afflicted(after, who, item, target, effect),
        weapons.stance_after(item, None, to_dodge),
        translate("Its effect is {dice}.", dice=dice_text(values(who).level(item))),
    )


def holds_on(who: Character) -> list[Condition]:
    return [condition for condition in who.conditions if condition.kind in _HOLDS]


@rule(title="Resist a psychic hold", rulings=[effects.FIRST_TRY])
def resist(
    scene: Scene, who: Character, maintained: effects.Maintained = False, modifier: Adjustment = 0
) -> Turn[Scene]:
    """At each step of time the victim rolls to end the oldest psychic hold on them. It takes no
    action."""
    if not holds_on(who):
        raise RpgkitError("No psychic force holds {name}.", name=who.name)
    hold = holds_on(who)[0]
    will = Characteristic.VITALITY if "physical" in hold.modifiers else Characteristic.EGO

    def apply(roll: Roll[Result]) -> Scene:
        still = None if roll.outcome.success else hold.changed(tries=hold.tries + 1)
        return scene.having(_replacing(who, hold, still))

    target = actions.roll_target(who, will.value) + modifier
    return Turn(effects.shake_off(target, max(hold.amount, 0), hold.tries, maintained), apply)


@rule(title="Break free of a paralysis")
def break_free(scene: Scene, who: Character, weapon: Weapon) -> Turn[Scene]:
    """Strike the oldest bonds, with Strength or with an attack that the game master allows. Bonds
    that ricochet send back every blow but the last."""
    care.require_standing(who)
    ranks.require_turn(scene, who)
    bonds = next(iter(values(who).suffering("paralysis")), None)
    if not bonds:
        raise RpgkitError("{name} is not paralysed.", name=who.name)
    item, blow = bought(who).get(weapon), weapons.blow_of(who, weapon)
    if blow.stuns_only:
        raise RpgkitError("Only an attack that fills boxes can break bonds.")
    who = actions.ready(who, item)

    def apply(roll: Roll[Struggle]) -> Scene:
        effort, left, rolled, misfired = roll.outcome
        after = _replacing(who, bonds, bonds.changed(amount=left) if left else None)
        if misfired and item and item.find("jams"):
            after = with_power(after, item.key, jammed=True)
        if left and rolled and "ricochet" in bonds.modifiers:
            guard = weapons.guard_against(who, item, blow.aggravated)._replace(bonds=(0, 0))
            back = harm(rolled, blow, guard)
            after = care.harmed(after, back.consciousness_lost, back.boxes)
        if effort in (Effort.HELD, Effort.WHOLE_ACTION):
            return ranks.acted(scene.having(after), who.name, item)
        return scene.having(after)

    chance = effects.wrench(blow.level, bonds.amount, bonds.defence, bonds.at_first)
    if (works_on := weapons.works_on(who, item)) is None:
        return Turn(chance, apply)
    failed = (
        chance if item and "burns_out" in item.kinds else sure(Struggle(Effort.HELD, bonds.amount))
    )
    misfired = failed.map(lambda struggle: struggle._replace(misfired=True))
    return Turn(roll_under(works_on).then(lambda r: chance if r.success else misfired), apply)
