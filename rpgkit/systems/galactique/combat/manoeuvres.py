"""The moves of a fight that strike nobody: running, drawing, waiting and yielding."""

from typing import Annotated

from rpgkit.rules import (
    Between,
    Default,
    Guide,
    Label,
    RpgkitError,
    Ruling,
    Side,
    TimeSpan,
    Unless,
    event,
    reason,
    rule,
)
from rpgkit.systems.galactique.ageing import SEQUENCE
from rpgkit.systems.galactique.character import (
    ADJUSTABLE,
    ARMS_LENGTH,
    BARE,
    CLOSE_METRES,
    FARTHEST,
    Character,
    carried,
    holding,
    metres_between,
    released,
)
from rpgkit.systems.galactique.combat.order import NEW_SEQUENCE, taking_turn, waiting
from rpgkit.systems.galactique.combat.ranges import OPENING, Away, opening_metres, opens_apart
from rpgkit.systems.galactique.gear import ARMOUR_MODIFIERS
from rpgkit.systems.galactique.resolution import Count
from rpgkit.systems.galactique.running import Scale, map_scale
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import RUNNING_PACE
from rpgkit.systems.galactique.terms import Weapon
from rpgkit.systems.galactique.turns import LIMBS, Ready, Target, has_yielded, lame

PACE = Ruling(
    "Short of a house rule, one runs a square of 5 metres in a sequence, plus the armour's "
    "modifier."
)

UNPLACED = Ruling(
    "If nobody has been placed or come to blows, a shot or a throw is from 10 metres, unless a "
    "distance is given. The sides then stand that far apart."
)

USUAL_METRES = 10
SQUARE = map_scale(Scale.ON_FOOT)
Runner = Annotated[Ready, Unless(lame)]


def pace_of(who: Character) -> int:
    terms = ("", RUNNING_PACE.value), (who.armour, ARMOUR_MODIFIERS.get(who.armour, 0))
    return reason("{name} runs up to {total} m", *terms, name=who, of=(), rests_on=PACE)


def _placed(scene: Scene, *people: Character) -> Scene:
    """The scene with these sheets. No hold reaches beyond arm's length."""
    scene = scene.having(*people).in_position()
    holds = ((who, scene[who.held_by]) for who in scene.characters if who.held_by)
    loose = [released(who) for who, holder in holds if metres_between(who, holder) >= ARMS_LENGTH]
    return scene.having(*loose) if loose else scene


def parted(scene: Scene, who: Character, foe: Character, metres: int) -> Scene:
    """If nobody has a position yet, the first shot or throw sets how far apart the sides are."""
    if scene.has_positions:
        return scene
    if metres:
        event("{name} is now {metres} m from {other}.", name=foe, metres=metres, other=who)
    far = [foe]
    if foe.hostile != who.hostile:
        far = [other for other in scene.characters if other.hostile]
    position = min(who.position + metres, FARTHEST)
    return _placed(scene, *(other.changed(position=position) for other in far))


def opened(scene: Scene, who: Character, target: str) -> Scene:
    """The scene with the sides apart, if the fight opens that way."""
    return parted(scene, who, scene[target], opening_metres(scene)) if opens_apart(scene) else scene


def running_at(scene: Scene, name: str, target: str) -> Scene:
    who, foe = scene[name], scene[target]
    stride = min(pace_of(who), metres_between(who, foe))
    ahead = who.position + (stride if foe.position > who.position else -stride)
    return _ran(scene, who, ahead, foe)


def _ran(scene: Scene, who: Character, position: int, foe: Character) -> Scene:
    metres = abs(position - foe.position)
    if metres:
        event("{name} is now {metres} m from {other}.", name=who, metres=metres, other=foe)
    else:
        event("{name} reaches {other}.", name=who, other=foe)
    return _placed(scene, who.changed(position=position))


@rule(title="Stand apart", account="The two sides stand {metres} m apart")
def stand_apart(scene: Scene, metres: Annotated[Count, Between(0, 1000)] = 20) -> Scene:
    """Put the two sides this far from each other. Beyond 5 metres, they shoot or close in."""
    reason("Combat is close up to 5 metres, and at a distance beyond.", of=())
    event(
        "They are too far apart for blows."
        if metres > CLOSE_METRES
        else "They are at close quarters."
    )
    return _placed(
        scene, *(c.changed(position=metres if c.hostile else 0) for c in scene.characters)
    )


@rule(
    title="Close in",
    account="{who} closes in on {target}",
    rulings=[PACE, LIMBS, NEW_SEQUENCE, OPENING],
)
def close_in(scene: Scene, who: Runner, target: Away) -> Scene:
    """Spend a sequence running at someone."""
    return running_at(taking_turn(opened(scene, who, target), who.name), who.name, target)


@rule(
    title="Back off or flee",
    account="{who} backs away from {target}",
    rulings=[PACE, LIMBS, OPENING],
)
def back_off(scene: Scene, who: Runner, target: Target) -> Scene:
    """Spend a sequence running from someone. Out of their reach, the fight is over."""
    scene = taking_turn(opened(scene, who, target), who.name)
    who = scene[who.name]
    lead = who.position - scene[target].position
    forward = lead > 0 if lead else who.hostile
    ahead = who.position + (pace_of(who) if forward else -pace_of(who))
    return _ran(scene, who, max(min(ahead, FARTHEST), -FARTHEST), scene[target])


def weapon_menu(who: Character, own: list[Weapon]) -> dict[Weapon, str]:
    """One of the party is offered their own. Anyone else may have whatever the game master says."""
    return {weapon: weapon.label for weapon in (own if who.allegiance is Side.PARTY else Weapon)}


Drawn = Annotated[
    Weapon,
    Default(lambda who: who.weapon),
    Guide(choices=lambda who: weapon_menu(who, [who.weapon, *carried(who), *BARE])),
]
WeaponPower = Annotated[
    int | None,
    Between(1, 1000),
    Label("Power, if not full"),
    Guide(label=lambda weapon, power: weapon in ADJUSTABLE or power is not None),
]


@rule(
    title="Draw a weapon",
    account="{who} readies a weapon: {weapon}",
    rulings=[Ruling("The power that a weapon is set to is the most damage that it does.")],
)
def draw_weapon(
    scene: Scene,
    who: Ready,
    weapon: Drawn = Weapon.FISTS,
    power: WeaponPower = None,
) -> Scene:
    """Spend a sequence drawing or reloading. A stunner, a paralyser or an antigrav is set to a
    power as it is drawn."""
    if power and weapon not in ADJUSTABLE:
        raise RpgkitError("{weapon} has no power to set.", weapon=weapon.label)
    scene = taking_turn(scene, who.name)
    reason("Drawing or reloading takes the whole sequence.", of=())
    if power:
        event("{name} sets its power to {power}.", name=who, power=power, of=who)
    event("{name} is ready to use it.", name=who)
    return scene.having(holding(scene[who.name], weapon).changed(weapon_power=power))


@rule(title="Pass a turn", account="{who} passes", rulings=[NEW_SEQUENCE])
def pass_turn(scene: Scene, who: Character) -> Scene:
    """Spend a sequence waiting, hiding, ducking or getting up."""
    return waiting(scene, who.name)


@rule(
    title="Yield",
    account="{who} asks for mercy",
    rulings=[Ruling("Whoever yields answers no blow, until they attack again or the scene ends.")],
)
def give_up(scene: Scene, who: Annotated[Character, Unless(has_yielded)]) -> Scene:
    """Ask for mercy, let go of anyone held, and leave the fight."""
    event("{name} is out of the fight.", name=who)
    return scene.having(who.changed(yielded=True)).without_holds_of(who.name)


@rule(
    title="Let sequences pass",
    account="Sequences pass: {count}",
    rulings=[
        Ruling(
            "A stun wears off after one whole sequence, even if no blow comes. A sequence that "
            "is under way is the first to pass, and does not count for those struck in it."
        )
    ],
)
def pass_sequences(
    scene: Scene, count: Annotated[int, Between(1, 1000, usual=(1, 6)), TimeSpan()] = 1
) -> Scene:
    """A sequence is six seconds. Those who are knocked out come round when their count runs out."""
    return scene.passing(count * SEQUENCE)
