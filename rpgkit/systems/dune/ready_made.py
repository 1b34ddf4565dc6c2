"""Characters to start playing with: three servants of a minor House, and two enemies."""

from typing import Any

from rpgkit.systems.dune.character import Character

# Skills and drives stand in alphabetical order, as on the sheet.
_SHEETS: list[dict[str, Any]] = [
    {
        "name": "Idris Varn",
        "skills": (8, 4, 6, 6, 4),
        "drives": (8, 4, 7, 5, 6),
        "statements": [
            ("duty", "The heir sleeps because I do not."),
            ("justice", "Debts are paid."),
        ],
        "focuses": ["Short blades", "Tactics"],
        "traits": ["Swordmaster"],
        "assets": [("Kindjal", 1), {"name": "Personal shield", "defensive": True}],
    },
    {
        "name": "Sabeth Okoro",
        "skills": (4, 5, 7, 4, 8),
        "drives": (7, 4, 6, 5, 8),
        "statements": [("truth", "Every ledger hides a confession.")],
        "focuses": ["Deduction", "Poisons"],
        "traits": ["Mentat"],
        "assets": [{"name": "Informer at the port", "tangible": False}],
    },
    {
        "name": "Lio Tessaly",
        "skills": (5, 8, 4, 7, 4),
        "drives": (5, 7, 4, 8, 6),
        "statements": [("power", "A favour is a leash.")],
        "focuses": ["Charm", "Stealth"],
        "traits": ["Envoy"],
        "assets": ["Hidden needle"],
    },
    {
        "name": "Captain Orsk",
        "side": "opposition",
        "stature": "notable",
        "skills": (7, 5, 6, 5, 4),
        "drives": (6, 4, 4, 7, 5),
        "focuses": ["Dirty fighting"],
        "traits": ["Mercenary"],
        "assets": ["Sabre", {"name": "Half shield", "defensive": True}],
        "determination": 0,
    },
    {
        "name": "Hired blade",
        "side": "opposition",
        "stature": "minor",
        "skills": (6, 4, 4, 5, 4),
        "drives": (5, 4, 4, 5, 4),
        "assets": ["Knife"],
        "determination": 0,
    },
]
READY_MADE = tuple(map(Character.model_validate, _SHEETS))
