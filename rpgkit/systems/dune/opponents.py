"""Opponents to drop into a scene, from a nuisance to a deadly one."""

from typing import Any

from rpgkit.systems.dune.character import Character


def _opponent(name: str, stature: str, skills: Any, drives: Any, **more: Any) -> Character:
    sheet = {"name": name, "side": "opposition", "stature": stature, "determination": 0}
    return Character.model_validate(sheet | {"skills": skills, "drives": drives} | more)


# Skills and drives stand in alphabetical order, as on the sheet.
OPPONENTS = (
    _opponent("Dock cutpurse", "minor", (4, 5, 4, 6, 4), (4, 4, 4, 5, 4), assets=["Shiv"]),
    _opponent(
        "House trooper",
        "minor",
        (6, 4, 6, 5, 4),
        (6, 4, 5, 4, 4),
        assets=["Short sword", {"name": "Issue shield", "defensive": True}],
    ),
    _opponent(
        "Smuggler boss",
        "notable",
        (6, 7, 5, 6, 5),
        (4, 4, 4, 7, 5),
        focuses=["Intimidation", "Pistols"],
        traits=["Well connected"],
        assets=[("Dart pistol", 1)],
    ),
    _opponent(
        "Veiled assassin",
        "notable",
        (7, 4, 7, 8, 5),
        (7, 6, 4, 6, 4),
        focuses=["Assassination", "Stealth"],
        traits=["Unremarkable face"],
        assets=[("Poisoned blade", 2)],
    ),
    _opponent(
        "Arena champion",
        "notable",
        (8, 5, 6, 6, 4),
        (5, 4, 4, 8, 4),
        focuses=["Long blades"],
        traits=["Crowd's darling"],
        assets=[("Barbed sabre", 1), {"name": "Half shield", "defensive": True}],
    ),
    _opponent(
        "Imperial swordmaster",
        "major",
        (8, 5, 8, 7, 6),
        (8, 7, 5, 6, 4),
        statements=[("duty", "The throne does not repeat an order.")],
        focuses=["Long blades", "Shield fighting"],
        traits=["Never beaten"],
        determination=2,
        assets=[
            ("Masterwork sword", 3),
            {"name": "Personal shield", "defensive": True},
            {"name": "Court armour", "defensive": True},
        ],
    ),
)
