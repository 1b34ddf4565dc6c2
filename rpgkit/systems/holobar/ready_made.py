"""Characters to start playing with. The source has no skill list, so these skills are our own."""

from typing import Any

from rpgkit.systems.holobar.character import Character

# Characteristics stand in the sheet's order: STR, CON, SIZ, INT, POW, DEX, APP.
_SHEETS: list[dict[str, Any]] = [
    {
        "name": "Nasira",
        "characteristics": (13, 14, 12, 11, 9, 15, 10),
        "skills": [("Track", 65), ("Spear", 60), ("Climb", 50), ("First aid", 35), ("Haggle", 30)],
        "items": [("Spear", "weapon", 9), ("Hide armour", "armour", 2), ("Travel kit", "kit")],
    },
    {
        "name": "Old Temba",
        "calling": "shaman",
        "characteristics": (8, 10, 9, 14, 16, 10, 11),
        "skills": [("Potions and herbs", 75), ("First aid", 55), ("Dream", 45), ("Haggle", 45)],
        "items": [("Drum and pouches", "kit")],
    },
    {
        "name": "Khepri",
        "calling": "magician",
        "characteristics": (9, 11, 11, 16, 14, 12, 13),
        "skills": [
            ("Old scripts", 70),
            ("Haggle", 60),
            ("Pick locks", 40),
            ("Swim", 10, False, True),
        ],
        "magic_skills": [("Fire", 45), ("Wards", 75)],
        "magic_dice": 1,
        "items": [("Writing case", "kit"), ("Purse", "coins", 320)],
    },
]
READY_MADE = tuple(map(Character.model_validate, _SHEETS))
