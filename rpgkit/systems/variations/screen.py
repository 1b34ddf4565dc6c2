"""What the game master keeps in sight: the screen, and the difficulty picker."""

from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Report, Rule, difficulty_picker, odds_table, signed, translate
from rpgkit.systems.variations.basics import abilities, resolution
from rpgkit.systems.variations.basics.resolution import (
    Circumstance,
    Result,
    check,
    circumstance_bonus,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, ranks, rolls
from rpgkit.systems.variations.lists import measures


def _settings(who: Character, trait: str) -> dict[str, Chance[Result]]:
    target = rolls.roll_target(who, trait)
    return {setting.label: check(target, circumstance_bonus(setting)) for setting in Circumstance}


pick_difficulty = difficulty_picker(Character, rolls.traits_of, _settings)


def screen_parts() -> list[Report | Rule[..., Any]]:
    levels = {n: resolution.dice_text(n) for n in range(1, 19)}
    return [
        odds_table(
            translate("Per cent of success"),
            {target: target for target in range(4, 13)},
            {signed(modifier): modifier for modifier in range(-4, 4)},
            check,
            corner=translate("Roll under"),
        ),
        abilities.rank_table(),
        Report(
            translate("Damage levels"),
            ("", "", "", "", "", ""),
            [(n, levels[n], n + 6, levels[n + 6], n + 12, levels[n + 12]) for n in range(1, 7)],
            translate(blows.REBUILT.text),
        ),
        blows.attack,
        check,
        resolution.opposed,
        abilities.wound_state,
        abilities.full_consciousness,
        ranks.recover,
        measures.overload,
    ]
