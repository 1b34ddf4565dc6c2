"""The basic rolls from a sheet."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from rpgkit.rules import (
    Default,
    Invitation,
    Label,
    Reminder,
    Ruling,
    Turn,
    Unless,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import AnySkill, Character, freed
from rpgkit.systems.galactique.gear import ARMOUR_MODIFIERS, armour_modifier
from rpgkit.systems.galactique.owners import GAME_MASTERS, Bonus, SetCharacteristic, SetDifficulty
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Difficulty,
    ExtraDice,
    Precision,
    characteristic_roll,
    dice_for,
    evasion_roll,
    skill_test,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.turns import Anyone, obeys_nobody

DRIVING = frozenset(skill for skill in Skill if skill.startswith("driving"))
PHYSICAL = Characteristic.STRENGTH, Characteristic.DEXTERITY, Characteristic.ENDURANCE

Moving = Annotated[bool, Label("Moving or carrying: armour counts"), GAME_MASTERS]
GRAVITY = Ruling(
    "On a world, gravity divides Strength in every test, blows included, and leaves resistance "
    "and evasion alone."
)


def _is_secret(skill: str) -> bool:
    return skill in (Skill.TACTICS, Skill.DISGUISE) or skill in DRIVING


def _burden(who: Character, moving: bool) -> int:
    return armour_modifier(who.armour) if moving else 0


def _handicaps(who: Character, harder: Callable[[], Invitation] | None = None) -> list[Reminder]:
    """What may make a test harder, if the game master thinks that it bears on it."""
    found = []
    if who.disabled or who.fever:
        text = translate("{name} has a bad wound or a fever, which may add a die.", name=who.name)
        found.append(Reminder(text, harder() if harder else None))
    if who.armour in ARMOUR_MODIFIERS and Skill.SUIT not in who.levels:
        found.append(Reminder(translate("This armour needs the Suit skill.")))
    return found


@rule(
    title="Use a skill",
    account="{who} uses {skill}",
    rulings=[INEXPERIENCE, GRAVITY],
    upfront=["characteristic", "difficulty", "precision"],
)
def use_skill(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    characteristic: SetCharacteristic = Characteristic.DEXTERITY,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    modifier: Bonus = 0,
    extra_dice: Annotated[ExtraDice, GAME_MASTERS] = 0,
    moving: Moving = False,
) -> Turn[Scene]:
    """Test a skill of the sheet. The game master picks the characteristic and the difficulty, and
    the player the precision."""
    scene = scene.unfocused(who.name)
    score, level = scene.score(who, characteristic), who.level(skill)
    given = {"characteristic": characteristic, "difficulty": difficulty, "precision": precision}
    harder = partial(
        use_skill.invite, who=who.name, skill=skill, modifier=modifier, moving=moving, **given
    )
    reminders = [] if extra_dice else _handicaps(who, lambda: harder(extra_dice=1))
    modifier += _burden(who, moving)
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
    return Turn(
        test, lambda _: scene, note, reminders=reminders, secret_if=lambda _: _is_secret(skill)
    )


@rule(
    title="Use a characteristic",
    account="{who} rolls under {characteristic}",
    rulings=[GRAVITY],
    upfront=["characteristic", "moving"],
)
def use_characteristic(
    scene: Scene,
    who: Character,
    characteristic: SetCharacteristic = Characteristic.STRENGTH,
    modifier: Bonus = 0,
    moving: Annotated[Moving, Default(lambda characteristic: characteristic in PHYSICAL)] = False,
) -> Turn[Scene]:
    """Roll two dice under a characteristic of the sheet."""
    scene = scene.unfocused(who.name)
    test = characteristic_roll(scene.score(who, characteristic), modifier + _burden(who, moving))
    return Turn(test, lambda _: scene, reminders=_handicaps(who))


@rule(account="{who} tries to evade")
def evade(scene: Scene, who: Character, mental: bool = False, modifier: Bonus = 0) -> Turn[Scene]:
    """Roll three dice under the sheet's physical or mental evasion."""
    evasion = who.mental_evasion if mental else who.physical_evasion
    return Turn(evasion_roll(evasion, modifier), lambda _: scene)


@rule(title="End the scene", account="The scene ends")
def end_scene(scene: Scene) -> Scene:
    """Holds, trances, orders and mind control end, and an open deal lapses. Wounds stay."""
    return scene.calmed()


@rule(title="Stop obeying", account="{who} stops obeying", actor="")
def break_control(scene: Scene, who: Annotated[Anyone, Unless(obeys_nobody)]) -> Scene:
    """End an order, a suggestion or a mind control before its minutes have run out."""
    return scene.having(freed(who))
