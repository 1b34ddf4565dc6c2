"""The moves of close combat."""

from dataclasses import replace
from typing import Annotated

from rpgkit.chance import remembered
from rpgkit.rules import (
    Default,
    Guide,
    Label,
    Record,
    Reminder,
    Ruling,
    Turn,
    Unless,
    quietly,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.calls import EVADED, Evasion, mercy
from rpgkit.systems.galactique.character import (
    LONG,
    Character,
    can_reach,
    is_beaten,
    is_jammed,
    metres_between,
    wielded,
)
from rpgkit.systems.galactique.combat.bouts import (
    Bout,
    Fighter,
    MyPolicy,
    Policy,
    TheirPolicy,
    bout,
    players_choice,
)
from rpgkit.systems.galactique.combat.close import AtMost, Standoff, Winner, hitting, initiative
from rpgkit.systems.galactique.combat.efforts import (
    FIGHT_RULINGS,
    MIX,
    Declare,
    declaring,
    fighting,
)
from rpgkit.systems.galactique.combat.harming import HURT_RULINGS, Stroke, harmed, landing
from rpgkit.systems.galactique.combat.manoeuvres import back_off, draw_weapon, running_at
from rpgkit.systems.galactique.combat.order import (
    FOCUS,
    NEW_SEQUENCE,
    PASSIVE,
    attacking_first,
    coming_to_blows,
    faces_the_next,
    is_overrun,
    joining,
)
from rpgkit.systems.galactique.combat.stances import Stance
from rpgkit.systems.galactique.gear import FORMEC, JAMMED
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.owners import GAME_MASTERS, SEALED, THEIRS, THEIRS_SEALED, Bonus
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.terms import Guild, Height, Weapon
from rpgkit.systems.galactique.turns import (
    LIMBS,
    THRALL,
    Near,
    Ready,
    in_thrall,
    lame,
    out_of_reach,
    too_far,
    unready,
)

MEASURE = Ruling(
    "In an exchange, bare hands that are 2 metres away or more do not strike: they close in. "
    "Under 2 metres, a bow or a long gun serves as a staff."
)


class Answer(Record):
    """How the target strikes back."""

    their_height: Annotated[Height, Label("Their height", own="Your height")] = Height.MIDDLE
    their_precision: Annotated[Precision, Label("Their precision", own="Your precision")] = (
        Precision.VAGUE
    )
    their_at_most: Annotated[AtMost, Label("They pull their blow to", own="Pull your blow to")] = (
        None
    )
    their_modifier: Bonus = 0
    their_policy: TheirPolicy = Policy.EQUILIBRIUM


class Manner(Record):
    at_most: AtMost = None
    modifier: Bonus = 0
    policy: MyPolicy = None
    standoff: Annotated[Standoff, GAME_MASTERS] = False


TheirAnswer = Annotated[Answer, Label("Their answer"), THEIRS]
USUAL_ANSWER, USUAL_MANNER = Answer(), Manner()
_STANDING_OFF = Manner(standoff=True)
TableManner = Annotated[Manner, Default(lambda: _STANDING_OFF if STANDOFF.value else USUAL_MANNER)]


def can_answer(scene: Scene, who: Character, attacker: Character) -> bool:
    meek = who.yielded or in_thrall(scene, who, attacker)
    return not (meek or unready(who) or is_overrun(scene, who, attacker))


def next_foes(scene: Scene, who: Character) -> list[Character]:
    """The attackers whom someone outnumbered may still face in this sequence."""
    if who.yielded or unready(who):
        return []
    return [
        foe
        for foe in scene.opponents_of(who)
        if not (too_far(who, foe) or unready(foe) or in_thrall(scene, who, foe))
        and _goes_on(scene, who, foe)
    ]


def _goes_on(scene: Scene, who: Character, foe: Character) -> bool:
    return can_reach(who, metres_between(who, foe)) and faces_the_next(scene, who, foe)


def _squaring_up(scene: Scene, who: Character, target: str) -> Scene:
    if _goes_on(scene, who, scene[target]):
        return joining(scene, who.name)
    return coming_to_blows(scene, who.name, target)


def _strikes_back(
    scene: Scene, target: str, concentrates: bool, who: Character | None = None
) -> bool:
    """Whether the target's choices will count, in whichever sequence this exchange falls."""
    if concentrates and scene.is_concentrating(target):
        return False
    if not who:
        return not unready(scene[target])
    with quietly():
        scene = _squaring_up(scene, who, target)
    who, foe = scene[who.name], scene[target]
    return can_answer(scene, foe, who) and can_reach(foe, metres_between(who, foe))


IF_THEY_ANSWER = Guide(label=_strikes_back)
TheirStance = Annotated[
    Stance | None,
    Label("Their stance, or else a secret one", own="Your stance"),
    THEIRS_SEALED,
    IF_THEY_ANSWER,
]
Concentrates = Annotated[
    bool,
    Label("They keep concentrating", own="You keep concentrating instead"),
    THEIRS,
    Guide(label=lambda scene, target: scene.is_concentrating(target)),
]


def keeps_concentrating(who: Character) -> Reminder:
    return Reminder(
        translate(
            "{name} keeps concentrating. To answer and let go, give them a stance.", name=who.name
        )
    )


def priests_vow(who: Character, weapon: Weapon) -> list[Reminder]:
    if who.guild is not Guild.PRIEST or weapon in (Weapon.FISTS, Weapon.FEET):
        return []
    text = translate("{name} is a priest, and has forsworn weapons.", name=who.name)
    return [Reminder(text, draw_weapon.invite(who=who.name, weapon=Weapon.FISTS))]


def _about_the_weapon(who: Character, foe: Character) -> list[Reminder]:
    if is_jammed(who, who.weapon):
        text = translate("{name}'s weapon is out of order.", name=who.name)
        carried = (item.weapon for item in who.items if item.weapon)
        other = next((weapon for weapon in carried if not is_jammed(who, weapon)), Weapon.FISTS)
        return [Reminder(text, draw_weapon.invite(who=who.name, weapon=other))]
    if who.guild is not Guild.PRIEST and who.weapon not in LONG:
        return []
    weapon = wielded(who, metres_between(who, foe))
    found = priests_vow(who, weapon)
    if weapon is Weapon.STAFF and who.weapon is not weapon:
        text = translate("{name}'s weapon needs 2 metres, and serves as a staff.", name=who.name)
        found.append(Reminder(text, back_off.invite(who=who.name, target=foe.name)))
    return found


@remembered
def _may_lead(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[Winner, ...]:
    return tuple(initiative(first, second).odds("winner"))


def _first_blow(scene: Scene, who: Character, foe: Character) -> list[Reminder]:
    """Before a fight, the side that its Dexterity would give the initiative to."""
    if scene.sequence.began is not None or unready(who) or unready(foe):
        return []

    def dexterities(one: Character) -> tuple[int, ...]:
        side = [c for c in scene.characters if c.allegiance is one.allegiance and not is_beaten(c)]
        in_line = side if who.allegiance.opposes(foe.allegiance) and side else [one]
        return tuple(sorted(c.score("dexterity") for c in in_line))

    first, second = dexterities(who), dexterities(foe)
    winners = _may_lead(first, second)
    if len(winners) > 1:
        text = translate("If in doubt about the initiative, roll: the sides tie in Dexterity.")
        return [Reminder(text, initiative.invite(first=first, second=second))]
    quick, slow = (who, foe) if winners[0] is Winner.FIRST else (foe, who)
    text = translate(
        "If in doubt about the initiative, {name}'s side has the better Dexterity.", name=quick.name
    )
    return [Reminder(text, strike.invite(who=quick.name, target=slow.name))]


@rule(
    title="Exchange blows",
    account="{who} trades blows with {target}",
    headline="hit",
    rulings=[
        MIX,
        *FIGHT_RULINGS,
        INEXPERIENCE,
        LIMBS,
        NEW_SEQUENCE,
        PASSIVE,
        MEASURE,
        THRALL,
        FOCUS,
        JAMMED,
        FORMEC,
        EVADED,
    ],
    upfront=["stance", "height", "precision"],
)
def fight(
    scene: Scene,
    who: Character,
    target: Near,
    stance: Annotated[Stance, SEALED] = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.VAGUE,
    their_stance: TheirStance = None,
    answer: Annotated[TheirAnswer, IF_THEY_ANSWER] = USUAL_ANSWER,
    manner: TableManner = USUAL_MANNER,
    evasion: Evasion = False,
    concentrates: Concentrates = False,
) -> Turn[Scene]:
    """One sequence of close combat. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The attacker's dice come next, then the target's."""
    asked = dict(locals())
    reminders = _first_blow(scene, who, scene[target])
    scene = _squaring_up(scene, who, target)
    may_run = True, target not in scene.sequence.acted
    rapt = (concentrates or not their_stance) and scene.is_concentrating(target)
    scene = scene.in_position() if rapt else joining(scene.in_position(), target)
    who, foe = scene[who.name], scene[target]
    metres, their_aim = metres_between(who, foe), (answer.their_height, answer.their_precision)
    mine = fighting(
        scene, who, dice_for(height, precision), metres, manner.modifier, manner.at_most
    )
    theirs = fighting(
        scene, foe, dice_for(*their_aim), metres, answer.their_modifier, answer.their_at_most
    )
    able = not unready(who), not rapt and can_answer(scene, foe, who)
    sides = (
        Fighter(mine, manner.policy or stance, able[0] and can_reach(who, metres)),
        Fighter(theirs, their_stance or answer.their_policy, able[1] and can_reach(foe, metres)),
    )
    if not able[1] and is_overrun(scene, foe, who):
        reason(
            "{name} has already missed another foe in this sequence.",
            name=foe,
            of=(),
            rests_on=PASSIVE,
        )
    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table too.
    moved, arms = scene, (wielded(who, metres), wielded(foe, metres))
    for one, other, free, runs, side in zip(
        (who, foe), (foe, who), able, may_run, sides, strict=True
    ):
        if free and runs and not side.able and not lame(one):
            moved = running_at(moved, one.name, other.name)

    def declared() -> tuple[Declare, Declare]:
        return (
            declaring(scene, who, (height, precision), manner.modifier, metres),
            declaring(scene, foe, their_aim, answer.their_modifier, metres),
        )

    def apply(got: Bout) -> Scene:
        return harmed(
            moved,
            Stroke(target, got.dealt, height, precision, who.name if got.missed else "", arms[0]),
            Stroke(who.name, got.taken, *their_aim, target if got.they_missed else "", arms[1]),
        )

    reminders += _about_the_weapon(who, foe) + _about_the_weapon(foe, who)
    if sides[1].able and not their_stance:
        reminders += players_choice(who, foe)
    if rapt:
        reminders.append(keeps_concentrating(foe))
    reminders += mercy(fight, asked, *[who] * sides[1].able, *[foe] * sides[0].able)
    return bout(
        (who, foe),
        sides,
        declared,
        manner.standoff,
        apply,
        reminders,
        (answer.their_height, height),
        evasion,
    )


@rule(
    title="Strike unanswered",
    account="{who} strikes at {target}, unanswered",
    headline="hit",
    rulings=[*HURT_RULINGS, MEASURE],
    upfront=["stance", "height", "precision"],
)
def strike(
    scene: Scene,
    who: Ready,
    target: Annotated[Near, Unless(out_of_reach)],
    stance: Stance = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.NORMAL,
    at_most: AtMost = None,
    modifier: Bonus = 0,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """A blow with the initiative, from an ambush or a hold, or at a foe who is outnumbered."""
    asked = dict(locals())
    scene, metres = (
        attacking_first(scene, who.name).in_position(),
        metres_between(who, scene[target]),
    )
    efforts = fighting(scene, who, dice_for(height, precision), metres, modifier, at_most)
    effort = declaring(scene, who, (height, precision), modifier, metres)(efforts[stance.rank])
    blow = hitting(effort.dice, effort.threshold, effort.harm)
    turn = landing(
        scene, who.name, target, blow, (height, precision), wielded(who, metres), evasion
    )
    foe = scene[target]
    return replace(turn, reminders=_about_the_weapon(who, foe) + mercy(strike, asked, foe))
