"""Rolls from a sheet, psi, rest, and the care of machines."""

from typing import Annotated

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    Among,
    Between,
    Label,
    RpgkitError,
    Ruling,
    Turn,
    named,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.galactique import equipment, psi, resolution, verbal, wounds
from rpgkit.systems.galactique.character import (
    AnySkill,
    Character,
    Guild,
    Item,
    Skill,
    require_awake,
)
from rpgkit.systems.galactique.equipment import State, Workplace
from rpgkit.systems.galactique.psi import Discipline
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Difficulty,
    ExtraDice,
    Modifier,
    Precision,
    Result,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.wounds import Condition

OwnItem = Annotated[str, Among(lambda who: names(who.items))]
OwnDiscipline = Annotated[str, Among(lambda who: [d for d in Discipline if who.level(d) > 0])]
PRIEST = {"who": "Sister Maelis"}
TEKNO = {"who": "Pim Dorrance"}

REPAIR_SKILLS = Ruling("Mechanics also mends what is below tech level 3.")


@rule(title="Use a skill", rulings=[INEXPERIENCE])
def use_skill(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    modifier: Modifier = 0,
    extra_dice: ExtraDice = 0,
) -> Turn[Scene]:
    """Test a skill of the sheet. The game master picks the characteristic and the difficulty, and
    the player the precision."""
    require_awake(who)
    score, level = who.score(characteristic), who.level(skill)
    note = translate(
        "Roll {target} or less on {dice}d6.",
        target=score + level + modifier,
        dice=resolution.dice_for(difficulty, precision, extra_dice),
    )
    if skill not in who.levels:
        lacks = translate(
            "{name} lacks this skill: {penalty}, by our ruling.", name=who.name, penalty=level
        )
        note = f"{lacks} {note}"
    test = resolution.skill_test(score, level, difficulty, precision, modifier, extra_dice)
    return Turn(test, lambda _: scene, note)


@rule(title="Use a characteristic")
def use_characteristic(
    scene: Scene,
    who: Character,
    characteristic: Characteristic = Characteristic.STRENGTH,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Roll two dice under a characteristic of the sheet."""
    require_awake(who)
    return Turn(
        resolution.characteristic_roll(who.score(characteristic), modifier), lambda _: scene
    )


@rule
def evade(
    scene: Scene, who: Character, mental: bool = False, modifier: Modifier = 0
) -> Turn[Scene]:
    """Roll three dice under the sheet's physical or mental evasion."""
    evasion = who.mental_evasion if mental else who.physical_evasion
    return Turn(resolution.evasion_roll(evasion, modifier), lambda _: scene)


@rule(
    title="Use psi",
    example=PRIEST,
    rulings=[
        Ruling("A failed attempt costs one minute's Will."),
        Ruling(
            "Nobody spends more Will than they have left. Spent Will also lowers mental "
            "resistance and evasion."
        ),
    ],
)
def use_psi(
    scene: Scene,
    who: Character,
    discipline: OwnDiscipline,
    power: psi.Power = 1,
    minutes: Annotated[int, Between(1, 100, usual=(1, 12))] = 1,
    characteristic: Characteristic = Characteristic.WILL,
) -> Turn[Scene]:
    """Use a power of the sheet. Telekinesis and telepathy cost a point of Will a minute."""
    require_awake(who)
    level, tiring = min(who.level(discipline), psi.HIGHEST), discipline != Discipline.AWARENESS
    longest = min(psi.concentration(who.grade_as(Guild.PRIEST), level), who.score("will"))
    if discipline == Discipline.TELEKINESIS:
        longest = min(longest, power)
    if tiring and minutes > longest:
        raise RpgkitError("{name} can keep this up for {most} min.", name=who.name, most=longest)

    def apply(roll: Roll[Result]) -> Scene:
        spent = tiring * (minutes if roll.outcome.success else 1)
        return scene.having(who.changed(will_spent=who.will_spent + spent))

    scores = who.characteristics
    note = psi.psi_powers(Discipline(discipline), scores.strength, scores.will).rows[power - 1][-1]
    return Turn(psi.psi_test(who.score(characteristic), level, power), apply, note)


@rule(title="Train in a monastery", example=PRIEST)
def train_psi(
    scene: Scene,
    who: Character,
    discipline: OwnDiscipline,
    characteristic: Characteristic = Characteristic.WILL,
) -> Turn[Scene]:
    """A year's retreat. A success raises the discipline by a level."""
    require_awake(who)
    level = who.level(discipline)
    if level >= psi.HIGHEST:
        raise RpgkitError("{skill} stops at level 6.", skill=Discipline(discipline).label)
    skills = [s.changed(level=level + 1) if s.skill == discipline else s for s in who.skills]
    return Turn(
        psi.psi_training(getattr(who.characteristics, characteristic), level),
        lambda roll: scene.having(who.changed(skills=skills)) if roll.outcome.success else scene,
    )


@rule(title="A night's sleep")
def sleep(scene: Scene) -> Scene:
    """Everyone gets back the Will that psi cost them."""
    return scene.having(*(who.changed(will_spent=0) for who in scene.characters))


@rule
def convalesce(
    scene: Scene,
    who: Character,
    doctor: Character | None = None,
    medibloc: bool = False,
    logimec: Annotated[bool, Label("Medical logimec")] = False,
) -> Turn[Scene]:
    """Rest until all damage is healed, and see how long that takes."""
    if who.condition is Condition.DEAD:
        raise RpgkitError("{name} is dead.", name=who.name)
    if doctor:
        require_awake(doctor)
    medicine = max(doctor.level(Skill.MEDICINE), 0) if doctor else 0
    body = who.damage, who.resistance, max(who.characteristics.endurance, 1)
    rest = wounds.convalescence(*body, medicine, medibloc, logimec, max(who.level("awareness"), 0))
    healed = who.changed(damage=0, condition=Condition.FIT, sequences_out=0, disabled=())
    return Turn(sure(rest), lambda _: scene.having(healed))


@rule(title="Think it over")
def reflect(scene: Scene, who: Character) -> Turn[Scene]:
    """Stay away from the speaker until all influence wears off, and see how long that takes."""
    time = verbal.emancipation(who.influence_lost, max(who.characteristics.will, 1), who.sway)
    freed = who.changed(influence_lost=0, sway=verbal.Sway.FREE, reeling=False)
    return Turn(sure(time), lambda _: scene.having(freed))


def _repair_level(who: Character, item: Item) -> int:
    skills = Skill.MECHANICS, Skill.REPAIR_4, Skill.COMPUTING, Skill.ROBOTICS
    return who.level(skills[max(item.tech_level - 3, 0)])


def _damaging(scene: Scene, owner: Character, item: Item, points: int) -> Scene:
    changed = item.changed(damage=max(item.damage + points, 0))
    return scene.having(owner.changed(items=replacing(owner.items, item.name, changed)))


@rule(title="Check-up", example=TEKNO, rulings=[REPAIR_SKILLS, INEXPERIENCE])
def check_up(
    scene: Scene,
    who: Character,
    item: OwnItem,
    characteristic: Characteristic = Characteristic.WILL,
    difficulty: Difficulty = Difficulty.MEDIUM,
) -> Turn[Scene]:
    """Test one of a character's machines for wear."""
    machine = named(who.items, item)
    test = equipment.wear(who.score(characteristic), _repair_level(who, machine), difficulty)
    return Turn(test, lambda roll: _damaging(scene, who, machine, roll.outcome.worn))


@rule(title="Mend a machine", example=TEKNO, rulings=[REPAIR_SKILLS, INEXPERIENCE])
def mend(
    scene: Scene,
    who: Character,
    item: OwnItem,
    mechanic: Annotated[Character | None, Label("Mechanic, if not the owner")] = None,
    workplace: Workplace = Workplace.TOOLKIT,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """One spell of repairs on one of a character's machines."""
    machine, mechanic = named(who.items, item), mechanic or who
    require_awake(mechanic)
    if machine.state is State.SCRAP:
        raise RpgkitError("{item} is scrap, and cannot be mended.", item=item)
    if workplace is Workplace.BARE_HANDS and mechanic.level(Skill.REPAIR_PROSTHESIS) > 0:
        workplace = Workplace.TOOLKIT
    skill = mechanic.score(characteristic), _repair_level(mechanic, machine)
    grade = mechanic.grade_as(Guild.TEKNO)
    test = equipment.repair(*skill, grade, machine.tech_level, workplace, difficulty, precision)
    return Turn(test, lambda roll: _damaging(scene, who, machine, -roll.outcome.points))
