"""The moves of ranged combat."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, Roll, sure, together
from rpgkit.rules import (
    Default,
    Guide,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    is_heard,
    quietly,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.calls import HAMPERED, Evasion, evadable, hampered, mercy
from rpgkit.systems.galactique.character import (
    ARMS_LENGTH,
    CLOSE_METRES,
    Character,
    carried,
    in_hand,
    is_jammed,
    is_shielded,
    metres_between,
    most_damage,
)
from rpgkit.systems.galactique.combat.blows import priests_vow
from rpgkit.systems.galactique.combat.close import AtMost, Blow, hitting
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.harming import (
    HURT_RULINGS,
    Stroke,
    harmed,
    landing,
    risks,
)
from rpgkit.systems.galactique.combat.manoeuvres import (
    PACE,
    UNPLACED,
    USUAL_METRES,
    draw_weapon,
    opened,
    parted,
    running_at,
    weapon_menu,
)
from rpgkit.systems.galactique.combat.order import attacking, attacking_first, joining
from rpgkit.systems.galactique.combat.ranges import OPENING, Distant, carries, is_ranged, reach_of
from rpgkit.systems.galactique.combat.shooting import (
    RANGE,
    is_far,
    shot,
)
from rpgkit.systems.galactique.gear import FORMEC
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.owners import (
    GAME_MASTERS,
    THEIRS,
    Bonus,
    SetDifficulty,
)
from rpgkit.systems.galactique.resolution import (
    Characteristic,
    Count,
    Difficulty,
    Precision,
    throwing,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height, Skill, Weapon
from rpgkit.systems.galactique.thresholds import MODIFIER, needs, rated
from rpgkit.systems.galactique.turns import (
    THRALL,
    Handy,
    Victim,
    in_thrall,
    lame,
    surrounded,
    unready,
)
from rpgkit.systems.galactique.wounds import harm_of, pulled, wounding

HANDGUNS = Weapon.PISTOL, Weapon.NEEDLER, Weapon.STUNNER

POINT_BLANK = Ruling(
    "Within 5 metres a shot is close combat: it tests that skill, and its height gives the dice. "
    "Only a handgun serves under 2 metres."
)
LONG_BOW = Ruling("A bow tests Strength from the range that adds a die, and Dexterity short of it.")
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
    characteristic: Annotated[
        Characteristic | None, Label("Characteristic, if not the usual one"), GAME_MASTERS
    ] = None
    modifier: Bonus = 0
    at_most: Annotated[AtMost, Label("Pull the shot to")] = None


USUAL_AIM = Aim()


def is_steady(who: Character) -> bool:
    """Whether range means nothing to them."""
    return who.learned(Skill.WEAPON_PROSTHESIS) > 0 or is_shielded(who)


def aims_with(weapon: Weapon, far: bool) -> Characteristic:
    return Characteristic.STRENGTH if far and weapon is Weapon.BOW else Characteristic.DEXTERITY


def shot_by(
    scene: Scene,
    who: Character,
    weapon: Weapon,
    metres: int,
    difficulty: Difficulty,
    precision: Precision,
    aim: Aim = USUAL_AIM,
    height: Height = Height.MIDDLE,
) -> Chance[Blow]:
    """A shot with this sheet's scores."""
    if metres < ARMS_LENGTH and weapon not in HANDGUNS:
        raise RpgkitError("{weapon} needs 2 metres at least.", weapon=weapon.label)
    most, modifier = most_damage(who, weapon, aim.at_most), (MODIFIER, aim.modifier)
    strength = scene.score(who, "strength")
    limit, steady = carries(weapon, strength), is_steady(who)
    tested = aim.characteristic or aims_with(
        weapon, metres > CLOSE_METRES and is_far(metres, limit, steady)
    )
    if metres <= min(CLOSE_METRES, limit):
        total = needs(scene, who, tested, Skill.CLOSE_COMBAT, modifier)
        return hitting(throwing(height, precision), total, harm_of(weapon, most))
    if tested is Characteristic.STRENGTH and not aim.characteristic:
        reason("Drawing a bow so far takes Strength.", of=(), rests_on=LONG_BOW)
    if is_shielded(who):
        reason("From a formec, a shot is easy at any range.", of=(), rests_on=FORMEC)
        difficulty = Difficulty.EASY
    scores = rated(scene, who, tested, Skill.RANGED_COMBAT, modifier)
    fired = shot(*scores, weapon, metres, difficulty, precision, strength, steady)
    if most is None:
        return fired
    return fired.map(lambda got: got._replace(damage=pulled(got.damage, most)))


def _can_fire_back(scene: Scene, who: Character, at: Character) -> bool:
    meek = who.yielded or in_thrall(scene, who, at)
    return not (meek or unready(who) or who.name in scene.sequence.acted)


def _quicker(scene: Scene, who: Character, foe: Character, metres: int) -> bool:
    """Whether the foe is a shooter who fires before `who`."""
    better = foe.level(Skill.RANGED_COMBAT) > who.level(Skill.RANGED_COMBAT)
    return (
        better and _can_fire_back(scene, foe, who) and CLOSE_METRES < metres <= reach_of(scene, foe)
    )


def gun_of(who: Character) -> Weapon | None:
    """What they shoot with: the weapon in hand, or else the one working gun that they carry."""
    if is_ranged(who.weapon) and not is_jammed(who, who.weapon):
        return who.weapon
    guns = list(filter(is_ranged, carried(who)))
    return guns[0] if len(guns) == 1 else None


def _own_guns(who: Character) -> dict[Weapon, str]:
    return weapon_menu(who, list(filter(is_ranged, (who.weapon, *carried(who)))) or [who.weapon])


Gun = Annotated[Weapon | None, Default(gun_of), Guide(choices=_own_guns)]


def _distance(scene: Scene, who: Character, target: str) -> int:
    return metres_between(who, scene[target]) if scene.has_positions else USUAL_METRES


def _facing_off(scene: Scene, who: Character, target: str) -> Scene:
    return attacking(opened(scene, who, target), who.name)


def _may_react(scene: Scene, target: str, who: Character | None = None) -> bool:
    """Whether the target has a turn to spend, in whichever sequence this shot falls."""
    if not who:
        return not unready(scene[target])
    with quietly():
        scene = _facing_off(scene, who, target)
    return _can_fire_back(scene, scene[target], who)


def _fires_back(scene: Scene, target: str, answers: bool, who: Character | None = None) -> bool:
    with quietly():
        apart = opened(scene, who, target) if who else scene
    metres = metres_between(apart[who.name], apart[target]) if who else CLOSE_METRES
    return answers and metres <= reach_of(apart, apart[target]) and _may_react(scene, target, who)


IF_THEY_FIRE = Guide(label=_fires_back)
Answers = Annotated[
    bool,
    Label("They fire back, or close in", own="You fire back, or close in"),
    Default(lambda scene, target: not scene.is_concentrating(target)),
    Guide(label=_may_react),
    THEIRS,
]
Metres = Annotated[Count, Default(_distance), GAME_MASTERS]


@rule(
    account="{who} shoots at {target}",
    headline="hit",
    rulings=[
        *HURT_RULINGS,
        RANGE,
        Ruling("Beyond 5 metres, a shot's height says where it lands, and adds no dice."),
        UNPLACED,
        THRALL,
        POINT_BLANK,
        LONG_BOW,
        HAMPERED,
    ],
    upfront=["weapon", "metres", "precision"],
)
def shoot(
    scene: Scene,
    who: Handy,
    target: Victim,
    weapon: Gun = None,
    metres: Metres = 10,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    height: Height = Height.MIDDLE,
    aim: Aim = USUAL_AIM,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """Fire at someone with Ranged combat, and take the damage off their sheet."""
    asked = dict(locals())
    if is_jammed(who, weapon or who.weapon):
        raise RpgkitError("{name}'s weapon is out of order.", name=who.name)
    if weapon is None:
        raise RpgkitError(
            "{name} has no gun in hand. Name the weapon that they shoot with.", name=who.name
        )
    if metres <= CLOSE_METRES and (refusal := surrounded(scene, who, scene[target])):
        raise RpgkitError("{reason}", reason=refusal)
    scene = attacking_first(parted(scene, who, scene[target], metres), who.name)
    blow = shot_by(scene, who, weapon, metres, difficulty, precision, aim, height)
    reminders = priests_vow(who, weapon) + mercy(shoot, asked, scene[target])
    if metres > CLOSE_METRES and not is_shielded(who):
        reminders += hampered(who, shoot, asked)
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
    turn = landing(scene, who.name, target, blow, (height, precision), weapon, evasion)
    return replace(turn, reminders=reminders)


@rule(
    title="Exchange fire",
    account="{who} faces {target} at a distance",
    headline="hit",
    rulings=[*HURT_RULINGS, RANGE, FIRST_SHOT, PACE, LONG_BOW, OPENING],
    upfront=["precision", "difficulty"],
)
def exchange_fire(
    scene: Scene,
    who: Character,
    target: Distant,
    precision: Precision = Precision.VAGUE,
    their_precision: Annotated[
        Precision, Label("Their precision", own="Your precision"), THEIRS, IF_THEY_FIRE
    ] = Precision.VAGUE,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    aim: Aim = USUAL_AIM,
    answers: Answers = True,
    their_at_most: Annotated[
        AtMost, Label("They pull their shot to", own="Pull your shot to"), THEIRS, IF_THEY_FIRE
    ] = None,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """One sequence at a distance. Each fires the weapon in hand at the body, the more skilled
    first. Whoever has nothing that carries so far closes in."""
    asked = dict(locals())
    scene = _facing_off(scene, who, target)
    who, foe = scene[who.name], scene[target]
    able = not unready(who), answers and _can_fire_back(scene, foe, who)
    takes_part = answers and target not in scene.sequence.acted
    scene = moved = joining(scene, target) if takes_part else scene
    metres, role = metres_between(who, foe), translate("Opponent")
    their_aim = USUAL_AIM if their_at_most is None else Aim(at_most=their_at_most)
    aims = (precision, aim), (their_precision, their_aim)
    shots: list[Chance[Blow | None]] = []
    under_fire = []
    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table too.
    for one, other, free, how in zip((who, foe), (foe, who), able, aims, strict=True):
        fires = free and metres <= reach_of(scene, one)
        fired: Chance[Any] = (
            shot_by(scene, one, one.weapon, metres, difficulty, *how) if fires else sure(None)
        )
        if fires:
            under_fire.append(other)
        if fires and evasion:
            fired = evadable(fired, other, lambda got: got._replace(damage=0))
        shots.append(_named(fired, one) if fires and is_heard() else fired)
        if not free:
            reason("{name} cannot answer.", name=one, of=())
        if free and not fires and not lame(one):
            moved = running_at(moved, one.name, other.name)
    mine, theirs = shots[0], shots[1].thrown_by(role)
    lead = who.level(Skill.RANGED_COMBAT) - foe.level(Skill.RANGED_COMBAT)
    if lead and is_heard() and all(able) and metres <= min(reach_of(scene, c) for c in (who, foe)):
        quicker = who if lead > 0 else foe
        reason(
            "{name} is the better shot, and fires first.", name=quicker, of=(), rests_on=FIRST_SHOT
        )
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
            Stroke(target, got.dealt, body, precision, who.name if got.missed else "", who.weapon),
            Stroke(
                who.name,
                got.taken,
                body,
                their_precision,
                target if got.they_missed else "",
                foe.weapon,
            ),
        )

    return Turn(
        volley,
        apply,
        shows=risks(volley, (who, foe), (Height.MIDDLE, Height.MIDDLE)) if is_heard() else None,
        tell=lambda got: Fired(*got[:3]),
        reminders=priests_vow(who, in_hand(who)) + mercy(exchange_fire, asked, *under_fire),
        throwers={role: target},
    )


def _named(fired: Chance[Any], shooter: Character) -> Chance[Any]:
    """A shot that says whose it is before its dice are read, since the check knows no names."""

    def told(_: None) -> Chance[Any]:
        reason("{name} fires.", name=shooter, of=())
        return fired

    return sure(None).then(told)


def _answered(
    shooter: Character, reply: Chance[Blow | None]
) -> Callable[[Blow | None], Chance[tuple[Blow | None, Blow | None]]]:
    """The second shot, which comes only if the first leaves its shooter fit."""
    absorbs, suffer = absorbed(shooter, Height.MIDDLE), wounding()

    def after(first: Blow | None) -> Chance[tuple[Blow | None, Blow | None]]:
        points = first.damage if first and not is_shielded(shooter) else 0
        wound = suffer(points, shooter.resistance, shooter.damage, absorbs)
        if wound.condition is not Condition.FIT:
            return sure((first, None))
        return reply.map(lambda second: (first, second))

    return after


def _volley(mine: Blow | None, theirs: Blow | None) -> Volley:
    dealt, taken = (fired.damage if fired else 0 for fired in (mine, theirs))
    missed, they_missed = (fired is not None and not fired.hit for fired in (mine, theirs))
    return Volley(dealt, taken, False, missed, they_missed)
