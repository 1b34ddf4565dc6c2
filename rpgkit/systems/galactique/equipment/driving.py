"""The move of driving a vehicle."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import (
    HOUR,
    Between,
    Default,
    Label,
    Reminder,
    Ruling,
    Turn,
    event,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import WORK, duration
from rpgkit.systems.galactique.calls import hampered
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.equipment.machines import Trip, drive
from rpgkit.systems.galactique.equipment.repairs import damage_item
from rpgkit.systems.galactique.owners import GAME_MASTERS, SetDifficulty
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Difficulty, Precision, TechLevel
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.thresholds import rated
from rpgkit.systems.galactique.turns import Handy

# In order of tech level, from 1.
DRIVING = tuple(skill for skill in Skill if skill.startswith("driving"))


def _best_known(who: Character) -> int:
    """The tech level of the vehicles that they drive best."""
    known = [skill for skill in DRIVING if who.knows(skill)]
    return DRIVING.index(max(known, key=who.level)) + 1 if known else 4


@rule(
    title="Take the wheel",
    account="{who} takes the wheel",
    headline="safe",
    secret=True,
    rulings=[
        *drive.rulings,
        INEXPERIENCE,
        Ruling("Driving tests Dexterity. A trip that ends on its last safe hour has no accident."),
    ],
    upfront=["hours", "tech_level", "difficulty"],
)
def take_the_wheel(
    scene: Scene,
    who: Handy,
    hours: Annotated[int, Between(1, 1000, usual=(1, 24)), Label("Hours to go"), GAME_MASTERS] = 8,
    tech_level: Annotated[TechLevel, Default(_best_known), GAME_MASTERS] = 4,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """Test the sheet's Driving in secret. Time goes by until the trip ends, or its safe hours."""
    reminders = hampered(who, take_the_wheel, locals())
    scene = scene.unfocused(who.name)
    skill = rated(scene, who, "dexterity", DRIVING[tech_level - 1])
    vehicle = next((item.name for item in who.items if item.tech_level == tech_level), None)
    if vehicle:
        text = translate("After an accident, judge the damage as for a sabotage.")
        reminders.append(Reminder(text, damage_item.invite(who=who.name, item=vehicle)))

    def apply(roll: Roll[Trip]) -> Scene:
        driven = min(roll.outcome.hours, hours)
        time, left = duration(driven * HOUR), duration((hours - driven) * HOUR)
        if driven == hours:
            event("They arrive after {time}.", time=time)
        elif roll.outcome.safe:
            event("After {time}, test again for the last {left}.", time=time, left=left)
        else:
            event("They have an accident after {time}.", time=time)
        return scene.passing(driven * HOUR, WORK)

    return Turn(drive(*skill, tech_level, difficulty, precision), apply, reminders=reminders)
