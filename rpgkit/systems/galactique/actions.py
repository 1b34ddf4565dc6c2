"""The basic rolls from a sheet."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from rpgkit.rules import (
    Addend,
    Default,
    Invitation,
    Label,
    Reminder,
    RpgkitError,
    Turn,
    Unless,
    event,
    reason,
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
    evasion_roll,
    skill_test,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.thresholds import (
    GRAVITY,
    MODIFIER,
    as_score,
    evasion_of,
    needs,
    rated,
)
from rpgkit.systems.galactique.turns import Anyone, obeys_nobody, stunned

DRIVING = frozenset(skill for skill in Skill if skill.startswith("driving"))
COMBAT_SKILLS = Skill.UNARMED_COMBAT, Skill.CLOSE_COMBAT, Skill.RANGED_COMBAT
PHYSICAL = Characteristic.STRENGTH, Characteristic.DEXTERITY, Characteristic.ENDURANCE

Moving = Annotated[bool, Label("Moving or carrying: armour counts"), GAME_MASTERS]


def _is_secret(skill: str) -> bool:
    return skill in (Skill.TACTICS, Skill.DISGUISE) or skill in DRIVING


def _burden(who: Character, moving: bool) -> Addend:
    return who.armour, armour_modifier(who.armour) if moving else 0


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
    if skill in COMBAT_SKILLS and (refusal := stunned(who)):
        raise RpgkitError("{reason}", reason=refusal)
    scene = scene.unfocused(who.name)
    given = {"characteristic": characteristic, "difficulty": difficulty, "precision": precision}
    harder = partial(
        use_skill.invite, who=who.name, skill=skill, modifier=modifier, moving=moving, **given
    )
    reminders = [] if extra_dice else _handicaps(who, lambda: harder(extra_dice=1))
    rating = rated(scene, who, characteristic, skill, (MODIFIER, modifier), _burden(who, moving))
    test = skill_test(*rating, difficulty, precision, extra_dice=extra_dice)
    return Turn(test, lambda _: scene, reminders=reminders, secret_if=lambda _: _is_secret(skill))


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
    total = needs(scene, who, characteristic, "", (MODIFIER, modifier), _burden(who, moving))
    reason("With no skill to test, it takes two dice. What is left over is the margin.", of=())
    test = characteristic_roll(as_score(total), min(max(total - as_score(total), -30), 30))
    return Turn(test, lambda _: scene, reminders=_handicaps(who))


@rule(account="{who} tries to evade")
def evade(scene: Scene, who: Character, mental: bool = False, modifier: Bonus = 0) -> Turn[Scene]:
    """Roll {evasion_dice} dice under the sheet's physical or mental evasion."""
    if not mental and (refusal := stunned(who)):
        raise RpgkitError("{reason}", reason=refusal)
    return Turn(evasion_roll(evasion_of(who, modifier, mental)), lambda _: scene)


@rule(title="End the scene", account="The scene ends")
def end_scene(scene: Scene) -> Scene:
    """Holds, trances, orders and mind control end, and an open deal lapses. Wounds stay."""
    event("All is quiet again.")
    return scene.calmed()


@rule(title="Stop obeying", account="{who} stops obeying", actor="")
def break_control(scene: Scene, who: Annotated[Anyone, Unless(obeys_nobody)]) -> Scene:
    """End an order, a suggestion or a mind control before its minutes have run out."""
    return scene.having(freed(who))
