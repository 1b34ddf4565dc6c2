"""What the game master keeps in sight: the screen, and the difficulty picker."""

from collections.abc import Callable
from itertools import product
from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Report, Rule, Term, difficulty_picker, odds_table, signed, translate
from rpgkit.systems.galactique import resolution, sway, wounds
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.stances import Approach, Stance, clash_of
from rpgkit.systems.galactique.resolution import (
    FAILURES,
    SUCCESSES,
    Characteristic,
    Difficulty,
    Precision,
    dice_for,
)
from rpgkit.systems.galactique.terms import Height


def _settings(who: Character, trait: str) -> dict[str, Chance[Any]]:
    if isinstance(trait, Characteristic):
        bonuses = {e: resolution.quick_difficulty(e) for e in reversed(resolution.Estimate)}
        return {
            f"{estimate.label} ({signed(bonus)})": resolution.characteristic_roll(
                who.score(trait), bonus
            )
            for estimate, bonus in bonuses.items()
        }
    # The game master chooses the characteristic; the best one shows what the character can do.
    best = max(Characteristic, key=who.score)
    pairs = sorted(product(Difficulty, Precision), key=lambda pair: dice_for(*pair))
    return {
        f"{best.label}, {hard.label.lower()}, {aim.label.lower()} ({dice_for(hard, aim)}d6)": (
            resolution.skill_test(who.score(best), who.level(trait), hard, aim)
        )
        for hard, aim in pairs
    }


pick_difficulty = difficulty_picker(
    Character, lambda who: [*who.levels, *Characteristic], _settings
)


def _grid(
    rows: type[Term], cell: Callable[[Any, Any], Any], columns: type[Term], title: str
) -> Report:
    cells = [(row, *(cell(row, column) for column in columns)) for row in rows]
    return Report(title, ("", *(column.label for column in columns)), cells)


def _ladders() -> Report:
    rows = [
        (f"{hard.label}, {aim.label.lower()}", SUCCESSES[hard][aim.rank], FAILURES[hard][aim.rank])
        for hard, aim in product(Difficulty, Precision)
    ]
    return Report("", ("", translate("Success"), translate("Failure")), rows)


def screen_parts() -> list[Report | Rule[..., Any]]:
    both = translate("If both succeed")
    return [
        _grid(Difficulty, lambda *pair: f"{dice_for(*pair)}d6", Precision, translate("Skill test")),
        odds_table(
            translate("Success, by threshold"),
            {f"{count}d6": count for count in range(1, 6)},
            {str(threshold): threshold for threshold in range(4, 19, 2)},
            lambda count, threshold: resolution.skill_test(threshold, 0, extra_dice=count - 3),
        ),
        _ladders(),
        _grid(
            Height,
            lambda *aim: f"{dice_for(*aim)}d6 {wounds.location(*aim).label}",
            Precision,
            translate("Blow"),
        ),
        _grid(Stance, clash_of, Stance, both),
        _grid(Approach, clash_of, Approach, both),
        wounds.wound_effect,
        sway.influence,
        resolution.quick_test,
        resolution.evasion_roll,
    ]
