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
    Ruling,
    Turn,
    Unless,
    event,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.calls import HAMPERED
from rpgkit.systems.galactique.character import AnySkill, Character, freed
from rpgkit.systems.galactique.combat.blows import strike
from rpgkit.systems.galactique.combat.close import ambush
from rpgkit.systems.galactique.equipment.driving import DRIVING, take_the_wheel
from rpgkit.systems.galactique.equipment.machines import ask_computer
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
from rpgkit.systems.galactique.talents import disguise, study_language
from rpgkit.systems.galactique.terms import Guild, Skill
from rpgkit.systems.galactique.thresholds import (
    GRAVITY,
    MODIFIER,
    as_score,
    evasion_of,
    needs,
    rated,
)
from rpgkit.systems.galactique.turns import Anyone, obeys_nobody, stunned

COMBAT_SKILLS = Skill.UNARMED_COMBAT, Skill.CLOSE_COMBAT, Skill.RANGED_COMBAT
PHYSICAL = Characteristic.STRENGTH, Characteristic.DEXTERITY, Characteristic.ENDURANCE

Moving = Annotated[bool, Label("Moving or carrying: armour counts"), GAME_MASTERS]


USUAL = Ruling(
    "The players' book says which characteristics suit each skill. Unless one is chosen, a test "
    "takes the one that the skill's own procedure uses, and else Dexterity."
)
_SUITS = {
    Characteristic.STRENGTH: (Skill.COMMAND,),
    Characteristic.ENDURANCE: (Skill.TACTICS,),
    Characteristic.INTELLIGENCE: (Skill.LANGUAGES, Skill.COMPUTING, Skill.CONVERSION, Skill.LOGIC),
    Characteristic.CHARM: (
        *(Skill.HAGGLING, Skill.BRIBERY, Skill.VALUATION),
        *(Skill.ADMINISTRATION, Skill.SEDUCTION, Skill.DISGUISE),
    ),
    Characteristic.WILL: (
        *(Skill.TELEKINESIS, Skill.TELEPATHY, Skill.AWARENESS),
        *(Skill.MEDICINE, Skill.HYPNOTISM, Skill.FAITH),
    ),
}


def _usual(skill: str) -> Characteristic:
    return next((name for name in _SUITS if skill in _SUITS[name]), Characteristic.DEXTERITY)


def procedure_of(who: Character, skill: str) -> Invitation | None:
    """The roll that says more than a plain test of this skill, filled in from the sheet."""
    scores = {"characteristic": who.score(_usual(skill)), "level": who.level(skill)}
    if skill in DRIVING:
        return take_the_wheel.invite(who=who.name, tech_level=DRIVING.index(Skill(skill)) + 1)
    if skill == Skill.LANGUAGES:
        return study_language.invite(who=who.name)
    if skill == Skill.COMPUTING:
        return ask_computer.invite(**scores, grade=who.grade_as(Guild.TEKNO))
    if skill == Skill.TACTICS:
        return ambush.invite(**scores)
    return disguise.invite(**scores) if skill == Skill.DISGUISE else None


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
    rulings=[INEXPERIENCE, GRAVITY, USUAL, HAMPERED],
    upfront=["characteristic", "difficulty", "precision"],
)
def use_skill(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    characteristic: Annotated[SetCharacteristic, Default(_usual)] = Characteristic.DEXTERITY,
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
    if procedure := procedure_of(who, skill):
        reminders.append(Reminder(translate("This skill has a roll of its own."), procedure))
    if skill == Skill.TACTICS:
        text = translate("An ambush that succeeds gives the initiative.")
        reminders.append(Reminder(text, strike.invite(who=who.name)))
    rating = rated(scene, who, characteristic, skill, (MODIFIER, modifier), _burden(who, moving))
    test = skill_test(*rating, difficulty, precision, extra_dice=extra_dice)
    return Turn(test, lambda _: scene, reminders=reminders, secret_if=lambda _: _is_secret(skill))


@rule(
    title="Use a characteristic",
    account="{who} rolls under {characteristic}",
    rulings=[GRAVITY],
    upfront=["characteristic", "modifier", "moving"],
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
