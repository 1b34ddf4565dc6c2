"""One power on several targets: areas, explosions and bursts."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.rules import (
    Among,
    Between,
    Default,
    Label,
    Record,
    Refers,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    quietly,
    reason,
    rule,
)
from rpgkit.systems.variations.basics.terms import Aim
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, calling, surprise, usage, weapons
from rpgkit.systems.variations.combat.rolls import Ranks, sharing
from rpgkit.systems.variations.combat.weapons import Distance
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers.aiming import PLAIN, Intent
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Attacker, narrated, opponent_of

SEVERAL_TARGETS = -2


class Placed(Record):
    """`metres` are counted from the centre of an area, or along a burst from its first target."""

    name: Annotated[str, Label("Target"), Refers("characters")]
    metres: Annotated[int, Between(0, 10**6)] = 0
    spared: bool = False


class Shape(Term):
    CIRCLE = "circle", "Cercle"
    LINE = "line", "Ligne"
    CONE = "cone", "Cône"


def spreading(who: Character) -> dict[str, str]:
    return {
        key: power_title(item.power)
        for key, item in bought(who).items()
        if item.power.spec.aim is Aim.TARGET and (item.find("area") or item.find("autofire"))
    }


def extent_of(who: Character, item: Bought, shape: Shape, size: int | None) -> int:
    """How many metres an area covers."""
    spread, area = item.effect("spread"), item.find("area")
    full = values(who).level(item) - 1 if spread["falloff"] else spread["radius"]
    if area and spread["sizes"]:
        points = min(max(item.active_points - area.points, 0), 10_000)
        full = measures.area_size(points, spread["sizes"] - 1)[shape.rank]
    if size is None:
        return full
    if not spread["shaped"]:
        raise RpgkitError("Only a shaped area can change its size.")
    return min(max(size, 1 if shape is Shape.CIRCLE else 4), full)


def _in_area(who: Character, item: Bought, targets: Sequence[Placed], extent: int) -> list[Placed]:
    spread = item.effect("spread")
    if any(target.spared for target in targets) and not spread["selective"]:
        raise RpgkitError("Only a selective area can spare someone.")
    inside = [target for target in targets if target.metres <= extent and not target.spared]
    return [t for t in inside if not (t.name == who.name and spread["spares_owner"])]


def _shots_each(item: Bought, targets: Sequence[Placed]) -> int:
    gaps = max(target.metres for target in targets) - min(target.metres for target in targets)
    each = (weapons.shots_of(item) - gaps) // len(targets)
    if each < 1:
        raise RpgkitError("The burst has too few shots for these targets.")
    return min(each, 80)


def _evident_targets(scene: Scene, who: Character) -> list[str]:
    foe = opponent_of(scene, who)
    return [foe] if foe else []


@rule(
    title="Attack several targets",
    account="{who} attacks several targets with {power}",
    upfront=["targets", "distance"],
    rulings=[
        Ruling(
            "Each target of an area or a burst has its own rolls. The shots that a burst does not "
            "lose between its targets are shared evenly among them."
        ),
        Ruling("An explosion loses a damage level for each metre, and not a point of the throw."),
        usage.UNRELIABLE_DEFENCE,
    ],
)
@narrated
def strike_many(
    scene: Scene,
    who: Attacker,
    power: Annotated[str, Among(lambda who: spreading(who))],
    targets: Annotated[tuple[Placed, ...], Default(_evident_targets)] = (),
    distance: Distance = 0,
    shape: Shape = Shape.CIRCLE,
    size: Annotated[int | None, Between(1, 10**6), Label("Size of a shaped area (m)")] = None,
    ranks: Ranks = (),
    terms: actions.MastersAttackTerms = actions.USUAL,
    intent: Intent = PLAIN,
) -> Turn[Scene] | Scene:
    """One action and one charge reach everyone in an area, friends too, who dodge at 2. An
    explosion loses a level a metre. A burst takes −2 on several targets, and loses a shot for each
    metre between them. Each target's roll is then due."""
    if not targets:
        raise RpgkitError("Name at least one target.")
    item = bought(who)[power]
    targets = tuple(target.changed(name=scene[target.name].name) for target in targets)
    if len({target.name for target in targets}) < len(targets):
        raise RpgkitError("A target is named twice.")
    scene = calling.called(scene, who, item)
    who = scene.as_they_act(who.name)
    aim = intent.aiming(item, "", distance, terms.bonus(who, ranks))
    aim = aim._replace(ambush=terms.ambush, unaware=terms.unexpected)
    calls = sharing(ranks)
    if item.find("area"):
        extent = extent_of(who, item, shape, size)
        reason("The area reaches {metres} m.", metres=extent, of=who)
        falls = item.effect("spread")["falloff"]
        inside = _in_area(who, item, targets, extent)
        aims = [aim._replace(target=t.name, points=t.metres if falls else 0) for t in inside]
    else:
        modifier = aim.modifier + (SEVERAL_TARGETS if targets[1:] else 0)
        aim = aim._replace(points=_shots_each(item, targets), modifier=modifier)
        reason("Each target gets up to {n:shot|shots} of the burst.", n=aim.points, of=who)
        if targets[1:]:
            reason("On several targets, each roll to hit is at {n}.", n=SEVERAL_TARGETS, of=())
        aims = [aim._replace(target=target.name) for target in targets]
    for target in targets:
        calling.require_free_to_aim(who, item, scene[target.name], aim.depth)
        said = actions.calls_on(who, scene[target.name], item, None)
        calls += [call for call in said if all(call.text != made.text for made in calls)]
        calls += surprise.calls_for(scene[target.name], terms.unaware, terms.ambush)
    with quietly():  # It refuses what is out of reach. Each roll to hit comes later.
        weapons.to_hit(who, item, scene[targets[0].name], distance=distance, to_dodge=aim.to_dodge)
    stance = weapons.stance_after(item, None, aim.to_dodge)
    return usage.using(scene, who.name, item, aims, None, stance, calls=calls)
