"""Calling on a power: what it needs, what it costs, and what it leaves to come."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rpgkit.chance import Chance, Roll
from rpgkit.rules import Reminder, RpgkitError, Ruling, Turn, names, thrown, translate
from rpgkit.systems.variations import clock
from rpgkit.systems.variations.basics.resolution import check, roll_under
from rpgkit.systems.variations.basics.terms import Aim, Duration, FrameworkKind, Reach
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards, ranks, weapons
from rpgkit.systems.variations.combat.blows import Attack
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    charges_left,
    linked_groups,
    members,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.scene import Coming, Due, Scene
from rpgkit.systems.variations.turns import paralysed, refuse

UNRELIABLE_DEFENCE = Ruling(
    "An unreliable defence rolls against each blow. Any other power rolls when it is used or "
    "switched on."
)


class Landing(NamedTuple):
    """A power's dice, and what their outcome and their faces do to the scene."""

    chance: Chance[Any]
    affect: Callable[[Scene, Any, Sequence[int]], Scene]


class Aiming(NamedTuple):
    target: str
    distance: int = 0
    modifier: int = 0
    depth: int = 0
    secrecy: int = 0


def barred(scene: Scene, who: Character, item: Bought) -> str:
    """Why a power cannot be called on just now."""
    gate, now = item.effect("gate"), values(who)
    if item.power.jammed:
        return translate("{name} is out of order.", name=item.title)
    if item.power.focus_lost:
        return translate("{name} has lost its focus.", name=item.title)
    if item.power.lent:
        return translate("{name} is lent already.", name=item.title)
    if charges_left(who, item) == 0:
        return translate("{name} has no charges left.", name=item.title)
    if gate and gate["hands"] and now.tied:
        return translate("{name} needs free hands.", name=item.title)
    if gate and gate["voice"] > 0 and who.gagged:
        return translate("{name} needs a voice.", name=item.title)
    if gate and gate["calm"] and scene.combat and who.name not in scene.combat.outside:
        return translate("{name} cannot be used in combat.", name=item.title)
    if (other := now.exclusive) and other.key != item.key and other.runs_by_itself:
        return translate("{name} shuts out every other power.", name=other.title)
    return ""


def ready(scene: Scene, who: Character, item: Bought | None) -> Character:
    """The sheet once a power is called on: a charge is spent, and its Alternative turns to it."""
    if item is None:
        return who
    refuse(barred(scene, who, item))
    now = values(who)
    alone = item.find("exclusive") or now.exclusive
    for other in now.on if alone or item.within is FrameworkKind.ALTERNATIVE else ():
        if other.key != item.key and (alone or other.framework == item.framework):
            who = with_power(who, other.key, active=False)
    return with_power(who, item.key, used=item.power.used + 1) if item.find("charges") else who


def partners(who: Character, item: Bought) -> list[Bought]:
    """The other powers of its linked group."""
    groups = linked_groups(bought(who).values()) if item.find("linked") else []
    group = next((g for g in groups if any(other.key == item.key for other in g)), [])
    return [other for other in group if other.key != item.key]


def require_usable_on_others(item: Bought | None) -> None:
    if item and "self_only" in item.kinds:
        raise RpgkitError("This power works only on its owner.")


def _in_contact(scene: Scene, who: Character, target: str) -> bool:
    """Whether an Inquisition joins two minds. It works both ways."""
    pairs = (who, target), (scene[target], who.name)
    return any(
        c.source == name for one, name in pairs for c in values(one).suffering("inquisition")
    )


def require_free_to_aim(scene: Scene, who: Character, item: Bought | None, target: str) -> None:
    if item and item.effect("spread")["field"]:
        raise RpgkitError("A lethal field is switched on, and cannot be aimed.")
    if not weapons.is_psychic(item):
        refuse(paralysed(who))
    elif (
        item
        and item.power.kind != "inquisition"
        and not (senses.sees(who) or _in_contact(scene, who, target))
    ):
        raise RpgkitError("{name} is blinded, and a psychic power needs sight.", name=who.name)
    if guards.behind_own_barrier(who, item):
        raise RpgkitError("{name} must switch off their own Barrier first.", name=who.name)


def backlash(who: Character, item: Bought, failed: bool) -> list[Due]:
    """It comes with every use, but for an unreliable power only with a failure."""
    size, unreliable = item.effect("cost")["backlash"], bool(item.find("unreliable"))
    if not size or (unreliable and not failed):
        return []
    points = measures.backlash_points(min(item.active_points, 10_000), size // 4, unreliable)
    return [Due(who=who.name, power=item.key, what=Coming.BACKLASH, target=who.name, points=points)]


def turned(scene: Scene, who: Character, item: Bought) -> Scene:
    """An Inquisition ends when its Alternative turns to another power."""
    if item.within is not FrameworkKind.ALTERNATIVE or not item.framework:
        return scene
    kinds = [other.power.kind for other in members(who, item.framework)]
    if item.power.kind == "inquisition" or "inquisition" not in kinds:
        return scene
    for one in scene.characters:
        kept = [c for c in one.conditions if (c.kind, c.source) != ("inquisition", who.name)]
        if len(kept) < len(one.conditions):
            scene = scene.having(one.changed(conditions=kept))
    return scene


def _with_partners(scene: Scene, name: str, item: Bought, aim: Aiming) -> Scene:
    """Linked powers start too: attacks go at the same target, and lasting ones come on."""
    for other in partners(scene[name], item):
        if other.is_on or barred(scene, scene[name], other):
            continue
        scene = scene.having(ready(scene, scene[name], other))
        if other.power.spec.aim is Aim.TARGET and aim.target:
            scene = scene.expecting(
                clock.delayed(other, Due(who=name, power=other.key, **aim._asdict()))
            )
        elif other.duration is not Duration.INSTANT:
            scene = scene.having(with_power(scene[name], other.key, active=True))
    return scene


def paid(
    scene: Scene, name: str, item: Bought | None, aim: Aiming, stance: Stance, failed: bool = False
) -> Scene:
    """The scene once a power is paid for: its jam, its backlash, its upkeep and the action."""
    if item and (item.modifiers or item.within is FrameworkKind.ALTERNATIVE):
        scene = _with_partners(turned(scene, scene[name], item), name, item, aim)
        scene = scene.expecting(*backlash(scene[name], item, failed))
        if failed and item.find("jams"):
            scene = scene.having(with_power(scene[name], item.key, jammed=True))
    return ranks.acted(scene, name, item, stance)


def going_on(scene: Scene, name: str, item: Bought | None, aim: Aiming) -> Scene:
    """After a hit, a continuous power stays on, and strikes on each of its owner's actions."""
    if not item or not item.effect("timer")["repeats"]:
        return scene
    again = Due(
        who=name, power=item.key, what=Coming.SURE, actions=1, repeats=True, **aim._asdict()
    )
    others = [d for d in scene.due if (d.who, d.power, d.target) != (name, item.key, aim.target)]
    scene = scene.having(with_power(scene[name], item.key, active=True)).changed(due=others)
    return scene.expecting(again, *clock.running_out(scene[name], item))


def on_contact(scene: Scene, owner: Character, toucher: str) -> list[Due]:
    """What touching someone brings: their lethal fields, and any contagious effect on them."""
    sources = [(owner, item) for item in values(owner).on if item.effect("spread")["field"]]
    for condition in owner.conditions:
        if "contagious" in condition.modifiers and condition.source in names(scene.characters):
            source = scene[condition.source]
            sources += [
                (source, i)
                for i in bought(source).values()
                if i.power.kind == condition.kind and i.effect("spread")["contagious"]
            ]
    return [
        Due(who=source.name, power=item.key, what=Coming.SURE, target=toucher)
        for source, item in sources
        if not (source.name == toucher and item.effect("spread")["spares_owner"])
    ]


def landed(outcome: Any) -> bool:
    return bool(outcome.hit if isinstance(outcome, Attack) else outcome.success or outcome.amount)


def reminders_of(item: Bought | None) -> list[Reminder]:
    return [Reminder(text) for text in item.calls] if item else []


def roll_first(who: Character, item: Bought | None) -> list[Reminder]:
    """For an unreliable power, in a move that has no roll of its own for it."""
    if not item or (target := weapons.works_on(who, item)) is None:
        return []
    text = translate("{name} is unreliable: roll {target} or less.", name=item.title, target=target)
    return [Reminder(text, check.invite(target=target))]


def using(
    scene: Scene,
    who: Character,
    item: Bought | None,
    aim: Aiming,
    landing: Landing,
    stance: Stance,
    note: str,
    calls: Iterable[Reminder] = (),
) -> Turn[Scene] | Scene:
    """An action with a power: its effect, then all that it costs."""
    if item and clock.is_delayed(item):
        later = clock.delayed(item, Due(who=who.name, power=item.key, **aim._asdict()))
        return paid(scene.having(who), who.name, item, aim, stance).expecting(later)
    chance, first_dice = landing.chance, 0
    if item and "burns_out" in item.kinds and (lasts_on := weapons.works_on(who, item)) is not None:
        first_dice = 2
        chance = roll_under(lasts_on).then(
            lambda r: landing.chance.map(lambda o: o._replace(misfired=not r.success))
        )
    close = not aim.distance and not weapons.is_psychic(item) and aim.target != who.name
    touches = close and (not item or item.power.spec.reach is Reach.NONE)

    def apply(roll: Roll[Any]) -> Scene:
        faces = roll.faces[first_dice:] if thrown(roll) else ()
        after = landing.affect(
            scene if who is scene[who.name] else scene.having(who), roll.outcome, faces
        )
        after = paid(after, who.name, item, aim, stance, roll.outcome.misfired)
        if not landed(roll.outcome):
            return after
        after = going_on(after, who.name, item, aim)
        if not touches:
            return after
        return after.expecting(
            *on_contact(scene, scene[aim.target], who.name), *on_contact(scene, who, aim.target)
        )

    if cost := values(who).upkeep(item):
        note += " " + translate("This action costs {cost} Conscience.", cost=cost)
    return Turn(chance, apply, note, reminders=[*reminders_of(item), *calls])
