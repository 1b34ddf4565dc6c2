"""Opponents to drop into a scene, from a nuisance to a deadly one."""

from typing import Any

from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation import ledger


def _opponent(
    name: str, level: str, scores: tuple[int, ...], *powers: Any, **more: Any
) -> Character:
    """Its experience is whatever its build needs."""
    sheet = {"name": name, "power_level": level, "characteristics": scores, "powers": powers}
    who = Character.model_validate(sheet | more | {"hostile": True})
    return who.changed(experience=max(-ledger.balance(who).points_left, 0))


def _power(name: str, kind: str, level: int, *modifiers: str, **more: Any) -> dict[str, Any]:
    return {"name": name, "kind": kind, "level": level, "modifiers": modifiers} | more


# Characteristics stand in the order of the sheet.
OPPONENTS = (
    _opponent("Wharf rat", "average", (2, 2, 3, 2, 2, 2, 2, 1), skills=["pickpocket", "stealth"]),
    _opponent(
        "Night watchman",
        "capable",
        (3, 3, 3, 2, 2, 2, 2, 2),
        _power("Truncheon", "melee_attack", 4, "loose_obvious_focus", subject="blunt"),
    ),
    _opponent(
        "Salvage gunner",
        "heroic",
        (3, 3, 4, 3, 3, 2, 2, 2),
        _power("Rivet gun", "ranged_attack", 9, "loose_obvious_focus", tags=["iron"]),
        _power("Plated coat", "defence", 2, "permanent", reinforced=2),
    ),
    _opponent(
        "Lamplighter",
        "heroic",
        (2, 4, 4, 3, 3, 3, 2, 2),
        _power("Gas flare", "ranged_attack", 11, tags=["fire"]),
        _power("Heat haze", "defence", 3, reinforced=2, active=True),
        skills=["dodge"],
    ),
    _opponent(
        "Harpooner",
        "superheroic",
        (4, 4, 5, 4, 3, 3, 2, 2),
        _power("Harpoon gun", "aggravated_ranged_attack", 9, "loose_obvious_focus", "charges_6"),
        _power("Gaff", "melee_attack", 7, "loose_obvious_focus", tags=["iron"]),
        _power("Weighted net", "paralysis", 4, "loose_obvious_focus", "charges_2"),
        _power("Oilskins", "defence", 2, "permanent", reinforced=1),
    ),
    _opponent(
        "Fog caller",
        "superheroic",
        (2, 5, 5, 4, 3, 5, 3, 2),
        _power("Foghorn", "impulse", 10),
        _power("Shroud", "defence", 3, reinforced=2, active=True),
    ),
    _opponent(
        "Dredger",
        "superheroic",
        (7, 5, 5, 3, 2, 2, 2, 1),
        _power("Bucket arm", "melee_attack", 7, "greater_knockback", tags=["iron"]),
        _power("Hull plates", "defence", 6, "permanent", reinforced=5),
    ),
    _opponent(
        "Stoker",
        "stellar",
        (5, 6, 5, 4, 3, 3, 2, 1),
        _power("Live steam", "ranged_attack", 15, "explosion", "tiring", tags=["fire"]),
        _power("Shovel", "melee_attack", 6, "loose_obvious_focus", tags=["iron"]),
        _power("Boiler plate", "defence", 4, "permanent", reinforced=3),
    ),
    _opponent(
        "The Drowned Admiral",
        "stellar",
        (5, 7, 7, 5, 4, 5, 3, 3),
        _power("Broadside", "ranged_attack", 18, "piercing", "explosion", tags=["water"]),
        _power("Barnacle mail", "defence", 8, "permanent", reinforced=6),
        _power("Cold blood", "psychic_defence", 6),
        skills=["dodge", "tactics"],
    ),
)
