"""What the game master keeps in sight: the screen, and the difficulty picker."""

from collections.abc import Callable
from itertools import product
from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Report, Rule, Term, difficulty_picker, odds_table, translate
from rpgkit.systems.galactique import resolution, shooting, verbal, wounds
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.resolution import Characteristic, Difficulty, Precision, dice_for
from rpgkit.systems.galactique.stances import Approach, Stance, clash_of
from rpgkit.systems.galactique.terms import Height


def _settings(who: Character, trait: str) -> dict[str, Chance[Any]]:
    if isinstance(trait, Characteristic):
        bonuses = {e: resolution.quick_difficulty(e) for e in reversed(resolution.Estimate)}
        return {
            f"{estimate.label} ({bonus:+})": resolution.characteristic_roll(who.score(trait), bonus)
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


def _grid(rows: type[Term], columns: type[Term], cell: Callable[[Any, Any], Any]) -> Report:
    cells = [(row, *(cell(row, column) for column in columns)) for row in rows]
    return Report("", ("", *(column.label for column in columns)), cells)


def _tested(difficulty: Difficulty, precision: Precision) -> str:
    words = (ladder[difficulty][precision.rank] for ladder in resolution.LADDERS)
    return f"{dice_for(difficulty, precision)}d6: " + " / ".join(w.label.lower() for w in words)


def screen_parts() -> list[Report | Rule[..., Any]]:
    return [
        _grid(Difficulty, Precision, _tested),
        odds_table(
            translate("Success, by threshold"),
            {f"{count}d6": count for count in range(1, 6)},
            {str(threshold): threshold for threshold in range(4, 19, 2)},
            lambda count, threshold: resolution.skill_test(threshold, 0, extra_dice=count - 3),
        ),
        _grid(Height, Precision, lambda h, p: f"{dice_for(h, p)}d6: {wounds.location(h, p).label}"),
        _grid(Stance, Stance, clash_of),
        _grid(Approach, Approach, clash_of),
        resolution.quick_test,
        resolution.evasion_roll,
        wounds.wound_effect,
        wounds.convalescence,
        verbal.influence,
        shooting.shot,
        shooting.blast,
    ]
