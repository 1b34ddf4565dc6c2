"""What the game master keeps in sight: the screen, and the difficulty picker."""

from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Percent, Report, Rule, difficulty_picker, named, names, signed, translate
from rpgkit.systems.fucube import actions, aftermath, combat, experience, spells
from rpgkit.systems.fucube.character import Character, armour
from rpgkit.systems.fucube.resolution import Answer, Result, action, hazard
from rpgkit.systems.fucube.settings import MOST_EXTRA_DICE


def _modifiers() -> range:
    most = MOST_EXTRA_DICE.value
    return range(-most, most + 1)


def _assets(who: Character) -> list[str]:
    return names((*who.assets, *who.schools))


def _settings(who: Character, trait: str) -> dict[str, Chance[Result]]:
    own = who.concept_value - who.handicap
    if trait in _assets(who):
        own += named(who.helps, trait).value
    return {
        translate("Situation {dice}", dice=signed(net - own)): action(net)
        for net in reversed(_modifiers())
    }


pick_difficulty = difficulty_picker(
    Character, lambda who: [*_assets(who), who.concept or who.name], _settings
)


def screen_parts() -> list[Report | Rule[..., Any]]:
    goals = Answer.YES_BUT, Answer.YES, Answer.YES_AND
    odds = [
        (signed(m), *(Percent(action(m).odds("answer").at_least(goal)) for goal in goals))
        for m in _modifiers()
    ]
    effects = [(effect, spells.spell_difficulty(effect)) for effect in spells.Effect]
    steps = list(enumerate(zip(spells.Duration, spells.Reach, spells.Area, strict=True)))
    return [
        Report(
            translate("Per cent, for this answer or better"),
            (translate("Modifier"), *(goal.label for goal in goals)),
            odds,
            heat=True,
        ),
        Report(
            translate("A spell's variables"),
            ("+", translate("Duration"), translate("Reach"), translate("Area")),
            [(dice, *step) for dice, step in steps],
        ),
        Report(translate("Spells"), (translate("Effect"), translate("Difficulty")), effects),
        action,
        actions.attempt,
        combat.attack,
        aftermath.spend_combat_point,
        combat.weapon_power,
        armour,
        spells.preparation,
        hazard,
        experience.experience_price,
    ]
