"""The moves of ranged combat."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, Roll, sure, together
from rpgkit.rules import (
    Default,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import (
    ARMS_LENGTH,
    CLOSE_METRES,
    Character,
    in_hand,
    metres_between,
    most_damage,
)
from rpgkit.systems.galactique.combat.blows import priests_vow
from rpgkit.systems.galactique.combat.close import AtMost, Blow
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.harming import (
    HURT_RULINGS,
    Stroke,
    harmed,
    landing,
)
from rpgkit.systems.galactique.combat.manoeuvres import PACE, draw_weapon, running_at
from rpgkit.systems.galactique.combat.order import attacking, joining
from rpgkit.systems.galactique.combat.shooting import METRES, METRES_A_STRENGTH, RANGE, reach, shot
from rpgkit.systems.galactique.owners import (
    GAME_MASTERS,
    THEIRS,
    Bonus,
    SetCharacteristic,
    SetDifficulty,
)
from rpgkit.systems.galactique.resolution import (
    Characteristic,
    Count,
    Difficulty,
    Precision,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height, Skill, Weapon
from rpgkit.systems.galactique.turns import (
    Distant,
    Handy,
    Target,
    lame,
    unready,
)
from rpgkit.systems.galactique.wounds import suffer

HANDGUNS = Weapon.PISTOL, Weapon.NEEDLER, Weapon.STUNNER

POINT_BLANK = Ruling(
    "Within 5 metres a shot tests Close combat. Only a handgun serves under 2 metres."
)
FIRST_SHOT = Ruling(
    "The second shooter fires only if the first shot leaves them fit. Equal skills fire at once."
)


class Volley(NamedTuple):
    dealt: int
    taken: int
    house_table: bool = False
    missed: bool = False
    they_missed: bool = False

    @property
    def hit(self) -> bool:
        return self.dealt > 0


class Fired(NamedTuple):
    """A volley, as the journal tells it."""

    dealt: int
    taken: int
    house_table: bool = False


class Aim(Record):
    characteristic: SetCharacteristic = Characteristic.DEXTERITY
    modifier: Bonus = 0
    at_most: Annotated[AtMost, Label("Pull the shot to")] = None


USUAL_AIM = Aim()


@cache
def _reach(weapon: Weapon, strength: int) -> int:
    return reach(weapon, strength)


def is_ranged(weapon: Weapon) -> bool:
    return weapon in METRES or weapon in METRES_A_STRENGTH


def reach_of(scene: Scene, who: Character) -> int:
    """How far the weapon in hand carries: 0 if it is not a ranged one."""
    weapon = in_hand(who)
    return _reach(weapon, scene.score(who, "strength")) if is_ranged(weapon) else 0


def shot_by(
    scene: Scene,
    who: Character,
    weapon: Weapon,
    metres: int,
    difficulty: Difficulty,
    precision: Precision,
    aim: Aim = USUAL_AIM,
) -> Chance[Blow]:
    """A shot with this sheet's scores."""
    if metres < ARMS_LENGTH and weapon not in HANDGUNS:
        raise RpgkitError("{weapon} needs 2 metres at least.", weapon=weapon.label)
    skill = Skill.CLOSE_COMBAT if metres <= CLOSE_METRES else Skill.RANGED_COMBAT
    scores = scene.score(who, aim.characteristic), who.level(skill)
    arm = scene.score(who, "strength"), who.level(Skill.WEAPON_PROSTHESIS) > 0
    fired = shot(*scores, weapon, metres, difficulty, precision, *arm, aim.modifier)
    if (most := most_damage(who, weapon, aim.at_most)) is None:
        return fired
    return fired.map(lambda got: got._replace(damage=min(got.damage, most)))


def _can_fire_back(scene: Scene, who: Character) -> bool:
    return not (unready(who) or who.yielded or who.name in scene.sequence.acted)


def _quicker(scene: Scene, who: Character, foe: Character, metres: int) -> bool:
    """Whether the foe is a shooter who fires before `who`."""
    better = foe.level(Skill.RANGED_COMBAT) > who.level(Skill.RANGED_COMBAT)
    return better and _can_fire_back(scene, foe) and CLOSE_METRES < metres <= reach_of(scene, foe)


Gun = Annotated[Weapon, Default(lambda who: who.weapon if is_ranged(who.weapon) else Weapon.PISTOL)]


def _distance(scene: Scene, who: Character, target: str) -> int:
    """If nobody has been placed or come to blows, a shot is from 10 metres."""
    return metres_between(who, scene[target]) or (0 if scene.placed else 10)


Metres = Annotated[Count, Default(_distance), GAME_MASTERS]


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
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    height: Height = Height.MIDDLE,
    aim: Aim = USUAL_AIM,
) -> Turn[Scene]:
    """Fire at someone with Ranged combat, and take the damage off their sheet."""
    scene = attacking(scene, who.name)
    blow = shot_by(scene, who, weapon, metres, difficulty, precision, aim)
    reminders = priests_vow(who, weapon)
    if _quicker(scene, who, scene[target], metres):
        text = translate(
            "{name} is the better shot, and fires first unless surprised.", name=target
        )
        reminders.append(Reminder(text, shoot.invite(who=target, target=who.name, metres=metres)))
    if weapon is not who.weapon:
        text = translate(
            "{name} has yet to draw that weapon, which takes a sequence.", name=who.name
        )
        reminders.append(Reminder(text, draw_weapon.invite(who=who.name, weapon=weapon)))
    return replace(landing(scene, who.name, target, blow, height, precision), reminders=reminders)


@rule(
    title="Exchange fire",
    account="{who} faces {target} at a distance",
    headline="hit",
    rulings=[*HURT_RULINGS, RANGE, FIRST_SHOT, PACE],
    upfront=["precision", "difficulty"],
)
def exchange_fire(
    scene: Scene,
    who: Character,
    target: Distant,
    precision: Precision = Precision.VAGUE,
    their_precision: Annotated[Precision, THEIRS] = Precision.VAGUE,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    aim: Aim = USUAL_AIM,
    answers: Annotated[bool, Label("They fire back, or close in"), THEIRS] = True,
    their_at_most: Annotated[AtMost, Label("They pull their shot to"), THEIRS] = None,
) -> Turn[Scene]:
    """One sequence at a distance. Each fires the weapon in hand at the body, the more skilled
    first. Whoever has nothing that carries so far closes in."""
    scene = attacking(scene, who.name)
    who, foe = scene[who.name], scene[target]
    able = not unready(who), answers and _can_fire_back(scene, foe)
    takes_part = answers and target not in scene.sequence.acted
    scene = moved = joining(scene, target) if takes_part else scene
    metres, role = metres_between(who, foe), translate("Opponent")
    their_aim = USUAL_AIM if their_at_most is None else Aim(at_most=their_at_most)
    aims = (precision, aim), (their_precision, their_aim)
    shots: list[Chance[Blow | None]] = []
    for one, other, free, how in zip((who, foe), (foe, who), able, aims, strict=True):
        fires = free and metres <= reach_of(scene, one)
        fired: Chance[Any] = (
            shot_by(scene, one, one.weapon, metres, difficulty, *how) if fires else sure(None)
        )
        shots.append(fired)
        if free and not fires and not lame(one):
            moved = running_at(moved, one.name, other.name)
    mine, theirs = shots[0], shots[1].thrown_by(role)
    lead = who.level(Skill.RANGED_COMBAT) - foe.level(Skill.RANGED_COMBAT)
    if lead > 0:
        volley = mine.then(_answered(foe, theirs)).map(lambda got: _volley(*got))
    elif lead < 0:
        volley = theirs.then(_answered(who, mine)).map(lambda got: _volley(got[1], got[0]))
    else:
        volley = together(mine, theirs).map(lambda got: _volley(*got))

    def apply(roll: Roll[Volley]) -> Scene:
        got, body = roll.outcome, Height.MIDDLE
        return harmed(
            moved,
            Stroke(target, got.dealt, body, precision, who.name if got.missed else ""),
            Stroke(who.name, got.taken, body, their_precision, target if got.they_missed else ""),
        )

    return Turn(
        volley,
        apply,
        tell=lambda got: Fired(*got[:3]),
        reminders=priests_vow(who, in_hand(who)),
        throwers={role: target},
    )


def _answered(
    shooter: Character, reply: Chance[Blow | None]
) -> Callable[[Blow | None], Chance[tuple[Blow | None, Blow | None]]]:
    """The second shot, which comes only if the first leaves its shooter fit."""
    absorbs = absorbed(shooter, Height.MIDDLE)

    def after(first: Blow | None) -> Chance[tuple[Blow | None, Blow | None]]:
        wound = suffer(first.damage if first else 0, shooter.resistance, shooter.damage, absorbs)
        if wound.condition is not Condition.FIT:
            return sure((first, None))
        return reply.map(lambda second: (first, second))

    return after


def _volley(mine: Blow | None, theirs: Blow | None) -> Volley:
    dealt, taken = (fired.damage if fired else 0 for fired in (mine, theirs))
    missed, they_missed = (fired is not None and not fired.hit for fired in (mine, theirs))
    return Volley(dealt, taken, False, missed, they_missed)
