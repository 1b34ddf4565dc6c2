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
from rpgkit.systems.galactique.character import AnySkill, Character
from rpgkit.systems.galactique.combat.harming import released
from rpgkit.systems.galactique.gear import ARMOUR_MODIFIERS, armour_modifier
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
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.turns import Awake, obeys_nobody

PHYSICAL = Characteristic.STRENGTH, Characteristic.DEXTERITY, Characteristic.ENDURANCE

Moving = Annotated[bool, Label("Moving or carrying: armour counts")]
GRAVITY = Ruling(
    "On a world, gravity divides Strength in every test, blows included, and leaves resistance "
    "and evasion alone."
)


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
    who: Awake,
    skill: AnySkill,
    characteristic: Characteristic = Characteristic.DEXTERITY,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    modifier: Modifier = 0,
    extra_dice: ExtraDice = 0,
    moving: Moving = False,
) -> Turn[Scene]:
    """Test a skill of the sheet. The game master picks the characteristic and the difficulty, and
    the player the precision."""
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
    return Turn(test, lambda _: scene, note, reminders=reminders)


@rule(
    title="Use a characteristic",
    account="{who} rolls under {characteristic}",
    rulings=[GRAVITY],
    upfront=["characteristic", "moving"],
)
def use_characteristic(
    scene: Scene,
    who: Awake,
    characteristic: Characteristic = Characteristic.STRENGTH,
    modifier: Modifier = 0,
    moving: Annotated[Moving, Default(lambda characteristic: characteristic in PHYSICAL)] = False,
) -> Turn[Scene]:
    """Roll two dice under a characteristic of the sheet."""
    test = characteristic_roll(scene.score(who, characteristic), modifier + _burden(who, moving))
    return Turn(test, lambda _: scene, reminders=_handicaps(who))


@rule(account="{who} tries to evade")
def evade(scene: Scene, who: Awake, mental: bool = False, modifier: Modifier = 0) -> Turn[Scene]:
    """Roll three dice under the sheet's physical or mental evasion."""
    evasion = who.mental_evasion if mental else who.physical_evasion
    return Turn(evasion_roll(evasion, modifier), lambda _: scene)


@rule(title="End the scene", account="The scene ends")
def end_scene(scene: Scene) -> Scene:
    """Holds, trances, orders and mind control end, and an open deal lapses. Wounds stay."""
    calm = (
        released(who).changed(boosted=(), obeys="", position=0, missed_against="")
        for who in scene.characters
    )
    return scene.having(*calm).changed(deal=None, explosion=None, placed=False)


@rule(title="Stop obeying", account="{who} stops obeying")
def break_control(scene: Scene, who: Annotated[Character, Unless(obeys_nobody)]) -> Scene:
    """The minutes of an order, a suggestion or a mind control have run out."""
    return scene.having(who.changed(obeys=""))
