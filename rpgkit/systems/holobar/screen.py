"""What the game master keeps in sight: the screen, and the difficulty picker."""

from typing import Any

from rpgkit.chance import Chance
from rpgkit.rules import Percent, Report, Rule, difficulty_picker, names, signed, translate
from rpgkit.systems.holobar import diseases, movement, resolution, retries, wounds
from rpgkit.systems.holobar.character import Character, Characteristic


def _settings(who: Character, trait: str) -> dict[str, Chance[resolution.Result]]:
    if isinstance(trait, Characteristic):
        score = who.score(trait)
        return {f"× {n}": resolution.characteristic_roll(score, n) for n in range(5, 0, -1)}
    bonuses = {c: resolution.circumstance_bonus(c) for c in reversed(resolution.Circumstance)}
    return {
        f"{circumstance.label} ({signed(bonus)})": resolution.skill_roll(who.skill(trait), bonus)
        for circumstance, bonus in bonuses.items()
    }


pick_difficulty = difficulty_picker(
    Character, lambda who: [*names(who.skills), *Characteristic], _settings
)


def screen_parts() -> list[Report | Rule[..., Any]]:
    circumstances = [(c, signed(resolution.circumstance_bonus(c))) for c in resolution.Circumstance]
    illnesses = [
        (
            disease,
            Percent(diseases.contagion(disease).odds("caught")[True]),
            [Characteristic(name) for name in profile.wastes],
        )
        for disease, profile in diseases.PROFILES.items()
    ]
    return [
        Report("", (translate("Circumstance"), translate("Modifier")), circumstances),
        Report("", (translate("Disease"), translate("Caught"), translate("Wastes")), illnesses),
        resolution.skill_roll,
        resolution.characteristic_roll,
        resolution.resistance,
        resolution.skill_contest,
        resolution.support_bonus,
        retries.retry_price,
        wounds.shock_roll,
        wounds.health,
        diseases.illness_roll,
        diseases.illness_interval,
        movement.tactical_movement,
        movement.journey,
    ]
