"""The moves that wear, break, mend and convert the machines on a sheet."""

from typing import Annotated

from rpgkit.rules import Among, Label, RpgkitError, Ruling, Turn, named, names, replacing, rule
from rpgkit.systems.galactique.character import Character, Guild, Item, Skill, require_awake
from rpgkit.systems.galactique.equipment.machines import Workplace, repair, wear
from rpgkit.systems.galactique.gear import State
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Characteristic, Difficulty, Precision
from rpgkit.systems.galactique.scene import Scene

OwnItem = Annotated[str, Among(lambda who: names(who.items))]

TEKNO = {"who": "Pim Dorrance"}

REPAIR_SKILLS = Ruling("Mechanics also mends what is below tech level 3.")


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
    test = wear(who.score(characteristic), _repair_level(who, machine), difficulty)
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
    test = repair(*skill, grade, machine.tech_level, workplace, difficulty, precision)
    return Turn(test, lambda roll: _damaging(scene, who, machine, -roll.outcome.points))
