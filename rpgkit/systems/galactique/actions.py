"""The basic rolls from a sheet."""

from rpgkit.rules import (
    Turn,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import AnySkill, Character, require_awake
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Difficulty,
    ExtraDice,
    Modifier,
    Precision,
    characteristic_roll,
    dice_for,
    evasion_roll,
    skill_test,
)
from rpgkit.systems.galactique.scene import Scene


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
        dice=dice_for(difficulty, precision, extra_dice),
    )
    if skill not in who.levels:
        lacks = translate(
            "{name} lacks this skill: {penalty}, by our ruling.", name=who.name, penalty=level
        )
        note = f"{lacks} {note}"
    test = skill_test(score, level, difficulty, precision, modifier, extra_dice)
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
    return Turn(characteristic_roll(who.score(characteristic), modifier), lambda _: scene)


@rule
def evade(
    scene: Scene, who: Character, mental: bool = False, modifier: Modifier = 0
) -> Turn[Scene]:
    """Roll three dice under the sheet's physical or mental evasion."""
    evasion = who.mental_evasion if mental else who.physical_evasion
    return Turn(evasion_roll(evasion, modifier), lambda _: scene)
