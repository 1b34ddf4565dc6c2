"""Rivals for contests, from a nuisance to one who seldom loses.

Each one's first skill is their trade. They are ranked by how often it beats the best of the
ready-made party at that skill.
"""

from typing import Any

from rpgkit.systems.holobar.character import Character


def _rival(name: str, scores: tuple[int, ...], skills: dict[str, int], **more: Any) -> Character:
    sheet = {"name": name, "rival": True, "characteristics": scores, "skills": [*skills.items()]}
    return Character.model_validate(sheet | more)


# Characteristics stand in the sheet's order: STR, CON, SIZ, INT, POW, DEX, APP.
OPPONENTS = (
    _rival("Market urchin", (6, 9, 7, 11, 9, 14, 10), {"Haggle": 30, "Pick locks": 20}),
    _rival("Tomb robber", (11, 11, 10, 10, 8, 13, 8), {"Climb": 35, "Pick locks": 25}),
    _rival(
        "Savannah tracker",
        (12, 15, 12, 11, 10, 14, 9),
        {"Track": 65, "Spear": 50, "First aid": 30},
        items=[("Spear", "weapon", 9)],
    ),
    _rival(
        "Salt merchant",
        (9, 11, 14, 15, 11, 9, 14),
        {"Haggle": 75, "Old scripts": 30},
        items=[("Strongbox", "coins", 1500)],
    ),
    _rival(
        "Temple archivist",
        (7, 9, 10, 18, 15, 10, 11),
        {"Old scripts": 95, "Potions and herbs": 55, "Haggle": 50},
        calling="initiate",
    ),
    _rival(
        "Marsh dreamer",
        (8, 13, 9, 16, 18, 11, 12),
        {"Dream": 85, "Potions and herbs": 90, "Track": 70},
        calling="shaman",
    ),
)
