"""Characters to start playing with. Creation is in the players' book, so these are our own."""

from typing import Any

from rpgkit.systems.galactique.character import Character

# Characteristics stand in the sheet's order: Strength, Dexterity, Endurance, Intelligence, Charm
# and Will.
_SHEETS: list[dict[str, Any]] = [
    {
        "name": "Brann Kessad",
        "guild": "soldier",
        "grade": 2,
        "characteristics": (9, 7, 9, 6, 5, 8),
        "skills": [("close_combat", 2), ("ranged_combat", 3), ("tactics", 2), ("command", 2)],
        "weapon": "sword",
        "armour": "leather",
        "credits": 300,
        "items": [{"name": "Service pistol", "tech_level": 3, "quality": 9, "weapon": "pistol"}],
    },
    {
        "name": "Oriane Velt",
        "guild": "merchant",
        "grade": 3,
        "characteristics": (6, 7, 7, 9, 10, 7),
        "skills": [
            ("haggling", 3),
            ("bribery", 2),
            ("valuation", 2),
            ("seduction", 1),
            ("logic", 1),
        ],
        "credits": 4000,
        "items": [("Pocket computer", 5, 10)],
    },
    {
        "name": "Sister Maelis",
        "guild": "priest",
        "grade": 2,
        "characteristics": (6, 8, 8, 8, 7, 11),
        "skills": [
            ("telepathy", 3),
            ("telekinesis", 2),
            ("medicine", 2),
            ("faith", 1),
            ("logic", 1),
        ],
    },
    {
        "name": "Pim Dorrance",
        "guild": "tekno",
        "grade": 3,
        "characteristics": (7, 9, 6, 11, 6, 8),
        "skills": [("repair_4", 3), ("computing", 2), ("conversion", 2), ("driving_4", 1)],
        "weapon": "staff",
        "credits": 800,
        "items": [("Skimmer", 4, 9, 2, 2000, 5), ("Cutting laser", 4, 8, 0, 500)],
    },
    {
        "name": "Karia guard",
        "hostile": True,
        "guild": "soldier",
        "grade": 1,
        "characteristics": (8, 9, 9, 6, 4, 7),
        "skills": [("close_combat", 1), ("unarmed_combat", 1), ("ranged_combat", 1)],
        "weapon": "sword",
        "armour": "leather",
    },
]
READY_MADE = tuple(map(Character.model_validate, _SHEETS))
