"""The moves of a fight or an argument between characters on the table."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import Among, Between, Label, Ruling, Term, Turn, names, rule, translate
from rpgkit.systems.galactique.character import Character, Skill, condition_of, require_awake
from rpgkit.systems.galactique.combat.close import AtMost, Blow, Standoff, hitting
from rpgkit.systems.galactique.combat.efforts import (
    FIGHT_RULINGS,
    MIX,
    absorbed,
    balance,
    fighting,
    mix_report,
    strongest,
)
from rpgkit.systems.galactique.combat.equilibrium import drawn
from rpgkit.systems.galactique.combat.shooting import RANGE, shot
from rpgkit.systems.galactique.combat.stances import Effort, Stance, trade
from rpgkit.systems.galactique.combat.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    location,
    suffer,
)
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Count,
    Difficulty,
    Modifier,
    Precision,
    dice_for,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height, Weapon

Target = Annotated[
    str, Among(lambda scene, who: [n for n in names(scene.characters) if n != who.name])
]
PASSING = Condition.STUNNED, Condition.KNOCKED_OUT
HURT_RULINGS = [*WEAPON_TABLES, ARMOUR.stand_in, THRESHOLDS, COVER, INEXPERIENCE]


class Bout(NamedTuple):
    dealt: int
    taken: int
    their_stance: Term | None
    house_table: bool

    @property
    def net(self) -> int:
        return self.dealt - self.taken


class Hurt(NamedTuple):
    condition: Condition
    house_table: bool


def hurt(who: Character, blow: int, height: Height | None, precision: Precision) -> Character:
    """The character after a blow, which may be one of 0. A stun lasts for that one blow."""
    absorbs = absorbed(who, height) if height else 0
    wound = suffer(blow, who.resistance, who.damage, absorbs)
    lasting = who.condition if who.condition is not Condition.STUNNED else Condition.FIT
    condition = max(wound.condition, lasting, key=lambda state: state.rank)
    out = max(wound.sequences_out, who.sequences_out) * (condition is Condition.KNOCKED_OUT)
    parts = [location(height, precision)] if height and wound.part_disabled else []
    return who.changed(
        disabled=list(dict.fromkeys([*who.disabled, *parts])),
        damage=wound.damage,
        condition=condition,
        sequences_out=out,
        pierced=[*who.pierced, height] if wound.armour_ruined else who.pierced,
    )


def bout_of(
    mine: Sequence[Effort],
    theirs: Sequence[Effort],
    stances: tuple[Term, Term | None],
    able: tuple[bool, bool],
    standoff: bool,
    house_table: bool,
) -> Chance[Bout]:
    """An exchange in which either side may be unable to answer."""
    effort = mine[stances[0].rank]
    if not able[1]:
        dealt = effort.unopposed() if able[0] else sure(0)
        return dealt.map(lambda points: Bout(points, 0, None, house_table))

    def against(rank: int) -> Chance[Bout]:
        reply = theirs[rank]
        free = reply.unopposed().map(lambda points: (0, points))
        blows = trade(effort, reply, standoff) if able[0] else free
        return blows.map(lambda got: Bout(*got, reply.stance, house_table))

    if stances[1] or not able[0]:
        return against((stances[1] or strongest(theirs).stance).rank)
    return drawn(range(3), balance(mine, theirs, standoff).second).then(against)


def unanswered(people: Sequence[Character], able: Sequence[bool]) -> str:
    passive = [who.name for who, can in zip(people, able, strict=True) if not can]
    return " ".join(translate("{name} cannot answer.", name=name) for name in passive)


@rule(title="Exchange blows", rulings=[MIX, *FIGHT_RULINGS, INEXPERIENCE])
def fight(
    scene: Scene,
    who: Character,
    target: Target,
    stance: Stance = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.VAGUE,
    their_stance: Annotated[Stance | None, Label("Their stance, or else a secret one")] = None,
    their_height: Height = Height.MIDDLE,
    their_precision: Precision = Precision.VAGUE,
    standoff: Standoff = False,
    modifier: Modifier = 0,
    their_modifier: Modifier = 0,
    at_most: AtMost = None,
) -> Turn[Scene]:
    """One sequence of close combat. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The attacker's dice come next, then the target's."""
    require_awake(who)
    foe: Character = scene[target]
    efforts = fighting(who, dice_for(height, precision), modifier)
    mine = [effort._replace(harm=effort.harm.pulled(at_most)) for effort in efforts]
    theirs = fighting(foe, dice_for(their_height, their_precision), their_modifier)
    able = who.condition is Condition.FIT, condition_of(foe) is Condition.FIT
    house = mine[0].harm.house_table or ARMOUR.current().house

    def apply(roll: Roll[Bout]) -> Scene:
        bout = roll.outcome
        return scene.having(
            hurt(who, bout.taken, their_height, their_precision),
            hurt(foe, bout.dealt, height, precision),
        )

    return Turn(
        bout_of(mine, theirs, (stance, their_stance), able, standoff, house),
        apply,
        unanswered((who, foe), able),
        lambda: mix_report((who, foe), mine, theirs, standoff),
    )


def _landing(
    scene: Scene, target: str, blow: Chance[Blow], height: Height, precision: Precision
) -> Turn[Scene]:
    house = ARMOUR.current().house
    marked = blow.map(lambda got: got._replace(house_table=got.house_table or house))
    return Turn(
        marked,
        lambda roll: scene.having(hurt(scene[target], roll.outcome.damage, height, precision)),
        location(height, precision).label,
    )


@rule(title="Strike unanswered", rulings=HURT_RULINGS)
def strike(
    scene: Scene,
    who: Character,
    target: Target,
    stance: Stance = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.NORMAL,
    at_most: AtMost = None,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """A blow with the initiative, from an ambush or a hold, or at a foe who is outnumbered."""
    require_awake(who, Condition.STUNNED)
    effort = fighting(who, dice_for(height, precision), modifier)[stance.rank]
    blow = hitting(effort.dice, effort.threshold, effort.harm.pulled(at_most))
    return _landing(scene, target, blow, height, precision)


@rule(
    rulings=[*HURT_RULINGS, RANGE, Ruling("A shot's height says where it lands, and adds no dice.")]
)
def shoot(
    scene: Scene,
    who: Character,
    target: Target,
    weapon: Weapon = Weapon.PISTOL,
    metres: Count = 10,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    height: Height = Height.MIDDLE,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Fire at someone with Ranged combat, and take the damage off their sheet."""
    require_awake(who, Condition.STUNNED)
    skill = who.score(characteristic), who.level(Skill.RANGED_COMBAT)
    arm = who.score(Characteristic.STRENGTH), who.level(Skill.WEAPON_PROSTHESIS) > 0
    blow = shot(*skill, weapon, metres, difficulty, precision, *arm, modifier)
    return _landing(scene, target, blow, height, precision)


@rule(title="Take damage", rulings=[ARMOUR.stand_in, THRESHOLDS, COVER], example={"points": 5})
def wound(
    scene: Scene,
    who: Character,
    points: Points,
    height: Annotated[Height | None, Label("Height, if armour counts")] = None,
) -> Turn[Scene]:
    """Damage from a fall, a blast, an animal or anything else."""
    after = hurt(who, points, height, Precision.NORMAL)
    result = Hurt(after.condition, bool(height) and ARMOUR.current().house)
    return Turn(sure(result), lambda _: scene.having(after))


@rule(
    title="Let sequences pass",
    rulings=[Ruling("A stun wears off after one sequence, even if no blow comes.")],
)
def pass_sequences(scene: Scene, count: Annotated[int, Between(1, 1000)] = 1) -> Scene:
    """A sequence is six seconds. Those who are knocked out come round when their count runs out."""
    out = [who for who in scene.characters if who.condition in PASSING]
    return scene.having(
        *(
            who.changed(sequences_out=who.sequences_out - count)
            if who.sequences_out > count
            else who.changed(sequences_out=0, condition=Condition.FIT)
            for who in out
        )
    )
