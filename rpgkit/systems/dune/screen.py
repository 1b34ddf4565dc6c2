"""What the game master keeps in sight: the screen, and the difficulty picker."""

from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Report, Rule, difficulty_picker, odds_table, translate
from rpgkit.systems.dune import aftermath, conflict, economy, turns, zones
from rpgkit.systems.dune.character import Character, Skill
from rpgkit.systems.dune.resolution import Outcome, dice_price, extended_task, skill_test


def _settings(who: Character, skill: Skill) -> dict[str, Chance[Outcome]]:
    ratings = who.rating(skill), who.rating(who.best_drive)
    return {translate("Difficulty {level}", level=d): skill_test(*ratings, d) for d in range(6)}


pick_difficulty = difficulty_picker(Character, lambda who: Skill, _settings)


def _by_target(title: str, extra_dice: int) -> Report:
    return odds_table(
        title,
        {target: target for target in range(8, 17, 2)},
        {str(difficulty): difficulty for difficulty in range(1, 6)},
        lambda target, d: skill_test(target // 2, target // 2, d, extra_dice=extra_dice),
        corner=translate("Target \\ difficulty"),
    )


def screen_parts() -> list[Report | Rule[..., Any]]:
    return [
        _by_target(translate("Per cent of success, with two dice"), 0),
        _by_target(translate("With one extra die"), 1),
        skill_test,
        dice_price,
        economy.bank_momentum,
        economy.change_trait,
        economy.buy_off,
        extended_task,
        conflict.strike,
        aftermath.survive_defeat,
        turns.keep_initiative,
        zones.move_asset,
        economy.add_threat,
        economy.end_scene,
    ]
