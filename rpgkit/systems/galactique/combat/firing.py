"""The moves of ranged combat, and of closing the distance."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure, together
from rpgkit.rules import (
    Between,
    Default,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import Character, in_hand, metres_between
from rpgkit.systems.galactique.combat.close import Blow
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.harming import (
    HURT_RULINGS,
    after_blows,
    after_moving,
    hurt,
    landing,
)
from rpgkit.systems.galactique.combat.shooting import METRES, METRES_A_STRENGTH, RANGE, reach, shot
from rpgkit.systems.galactique.combat.wounds import suffer
from rpgkit.systems.galactique.gear import armour_modifier
from rpgkit.systems.galactique.resolution import (
    Characteristic,
    Count,
    Difficulty,
    Modifier,
    Precision,
)
from rpgkit.systems.galactique.running import Scale, map_scale
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height, Skill, Weapon
from rpgkit.systems.galactique.turns import (
    CLOSE_METRES,
    LIMBS,
    Awake,
    Distant,
    Handy,
    Ready,
    Target,
    lame,
    unready,
)

SHORTEST_THROW = 2
HANDGUNS = Weapon.PISTOL, Weapon.NEEDLER, Weapon.STUNNER

POINT_BLANK = Ruling(
    "Within 5 metres a shot tests Close combat. Only a handgun serves under 2 metres."
)
PACE = Ruling("On foot, one covers a square of 5 metres in a sequence, plus the armour's modifier.")
FIRST_SHOT = Ruling(
    "The second shooter fires only if the first shot leaves them fit. Equal skills fire at once."
)


class Volley(NamedTuple):
    dealt: int
    taken: int
    house_table: bool = False

    @property
    def hit(self) -> bool:
        return self.dealt > 0


def is_ranged(weapon: Weapon) -> bool:
    return weapon in METRES or weapon in METRES_A_STRENGTH


def reach_of(scene: Scene, who: Character) -> int:
    """How far the weapon in hand carries: 0 if it is not a ranged one."""
    weapon = in_hand(who)
    return reach(weapon, scene.score(who, "strength")) if is_ranged(weapon) else 0


def shot_by(
    scene: Scene,
    who: Character,
    weapon: Weapon,
    metres: int,
    difficulty: Difficulty,
    precision: Precision,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    modifier: int = 0,
) -> Chance[Blow]:
    """A shot with this sheet's scores."""
    if metres < SHORTEST_THROW and weapon not in HANDGUNS:
        raise RpgkitError("{weapon} needs 2 metres at least.", weapon=weapon.label)
    skill = Skill.CLOSE_COMBAT if metres <= CLOSE_METRES else Skill.RANGED_COMBAT
    aim = scene.score(who, characteristic), who.level(skill)
    arm = scene.score(who, "strength"), who.level(Skill.WEAPON_PROSTHESIS) > 0
    return shot(*aim, weapon, metres, difficulty, precision, *arm, modifier)


def _quicker(scene: Scene, who: Character, foe: Character, metres: int) -> bool:
    """Whether the foe is a shooter who fires before `who`."""
    better = foe.level(Skill.RANGED_COMBAT) > who.level(Skill.RANGED_COMBAT)
    return better and not unready(foe) and CLOSE_METRES < metres <= reach_of(scene, foe)


Gun = Annotated[Weapon, Default(lambda who: who.weapon if is_ranged(who.weapon) else Weapon.PISTOL)]
Metres = Annotated[
    Count, Default(lambda scene, who, target: metres_between(who, scene[target]) or 10)
]


@rule(
    account="{who} shoots at {target}",
    headline="hit",
    rulings=[
        *HURT_RULINGS,
        RANGE,
        Ruling("A shot's height says where it lands, and adds no dice."),
        POINT_BLANK,
    ],
    upfront=["weapon", "metres", "precision"],
)
def shoot(
    scene: Scene,
    who: Handy,
    target: Target,
    weapon: Gun = Weapon.PISTOL,
    metres: Metres = 10,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    height: Height = Height.MIDDLE,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Fire at someone with Ranged combat, and take the damage off their sheet."""
    blow = shot_by(scene, who, weapon, metres, difficulty, precision, characteristic, modifier)
    turn = landing(scene, target, blow, height, precision)
    if not _quicker(scene, who, scene[target], metres):
        return turn
    text = translate("{name} is the better shot, and fires first unless surprised.", name=target)
    first = shoot.invite(who=target, target=who.name, weapon=scene[target].weapon, metres=metres)
    return replace(turn, reminders=[Reminder(text, first)])


def _nearer(who: Character, foe: Character) -> Character:
    """Someone after a sequence of running at a foe."""
    pace = map_scale(Scale.ON_FOOT) + armour_modifier(who.armour)
    stride = min(pace, metres_between(who, foe))
    return who.changed(position=who.position + (stride if foe.position > who.position else -stride))


@rule(title="Stand apart")
def stand_apart(scene: Scene, metres: Annotated[Count, Between(0, 1000)] = 20) -> Scene:
    """Put the two sides this far from each other. Beyond 5 metres, they shoot or close in."""
    placed = (who.changed(position=metres if who.hostile else 0) for who in scene.characters)
    return after_moving(scene.in_position(), *placed)


@rule(title="Close in", account="{who} closes in on {target}", rulings=[PACE, LIMBS])
def close_in(scene: Scene, who: Annotated[Ready, Unless(lame)], target: Distant) -> Scene:
    """Spend a sequence running at someone."""
    return after_moving(scene, _nearer(who, scene[target]))


@rule(
    title="Exchange fire",
    account="{who} faces {target} at a distance",
    headline="hit",
    rulings=[*HURT_RULINGS, RANGE, FIRST_SHOT, PACE],
    upfront=["precision", "difficulty"],
)
def exchange_fire(
    scene: Scene,
    who: Awake,
    target: Distant,
    precision: Precision = Precision.VAGUE,
    their_precision: Precision = Precision.VAGUE,
    difficulty: Difficulty = Difficulty.MEDIUM,
) -> Turn[Scene]:
    """One sequence at a distance. Each fires the weapon in hand at the body, the more skilled
    first. Whoever has nothing that carries so far closes in."""
    foe: Character = scene[target]
    metres, role = metres_between(who, foe), translate("Opponent")

    def fire(shooter: Character, aim: Precision) -> Chance[int]:
        if unready(shooter) or metres > reach_of(scene, shooter):
            return sure(0)
        blow = shot_by(scene, shooter, shooter.weapon, metres, difficulty, aim)
        return blow.map(lambda got: got.damage)

    def answer(shooter: Character, reply: Chance[int]) -> Callable[[int], Chance[tuple[int, int]]]:
        absorbs = absorbed(shooter, Height.MIDDLE)

        def after(points: int) -> Chance[tuple[int, int]]:
            wound = suffer(points, shooter.resistance, shooter.damage, absorbs)
            back = reply if wound.condition is Condition.FIT else sure(0)
            return back.map(lambda returned: (points, returned))

        return after

    mine, theirs = fire(who, precision), fire(foe, their_precision).thrown_by(role)
    lead = who.level(Skill.RANGED_COMBAT) - foe.level(Skill.RANGED_COMBAT)
    if lead > 0:
        shots = mine.then(answer(foe, theirs)).map(lambda got: Volley(got[0], got[1]))
    elif lead < 0:
        shots = theirs.then(answer(who, mine)).map(lambda got: Volley(got[1], got[0]))
    else:
        shots = together(mine, theirs).map(lambda got: Volley(got[0], got[1]))

    def moved(runner: Character, other: Character) -> Character:
        stays = unready(runner) or lame(runner) or metres <= reach_of(scene, runner)
        return runner if stays else _nearer(runner, other)

    def apply(roll: Roll[Volley]) -> Scene:
        me = moved(who, foe)
        them = moved(foe, me)
        return after_blows(
            after_moving(scene, me, them) if me is not who or them is not foe else scene,
            hurt(me, roll.outcome.taken, Height.MIDDLE, their_precision),
            hurt(them, roll.outcome.dealt, Height.MIDDLE, precision),
        )

    return Turn(shots, apply, throwers={role: target})
