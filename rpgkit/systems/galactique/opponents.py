"""Opponents to drop into a scene, from a nuisance to a deadly one."""

from typing import Any

from rpgkit.systems.galactique.character import Character


def _opponent(name: str, scores: Any, weapon: str, armour: str, **skills: int) -> Character:
    sheet = {"name": name, "hostile": True, "native": True, "characteristics": scores}
    gear = {"weapon": weapon, "armour": armour, "skills": list(skills.items())}
    return Character.model_validate(sheet | gear)


# Characteristics stand in the sheet's order: Strength, Dexterity, Endurance, Intelligence, Charm
# and Will.
OPPONENTS = (
    _opponent("Starport pickpocket", (5, 7, 5, 7, 8, 5), "fists", "clothes", disguise=2),
    _opponent("Dock bruiser", (9, 6, 8, 5, 4, 6), "staff", "clothes", close_combat=0),
    _opponent(
        "Tribal hunter", (8, 8, 8, 6, 6, 8), "bow", "leather", ranged_combat=1, close_combat=1
    ),
    _opponent(
        "Customs officer",
        (7, 8, 8, 8, 6, 9),
        "pistol",
        "vest",
        ranged_combat=0,
        close_combat=1,
        faith=2,
    ).changed(guild="soldier", grade=1),
    _opponent(
        "Bounty hunter", (8, 9, 8, 8, 6, 9), "needler", "vest", ranged_combat=2, close_combat=2
    ),
    _opponent("Hired blade", (9, 9, 9, 7, 7, 8), "sword", "vest", close_combat=2),
    _opponent(
        "Pirate raider", (9, 9, 9, 7, 6, 8), "rifle", "vest", ranged_combat=2, close_combat=2
    ),
    _opponent(
        "Mercenary sergeant",
        (10, 9, 10, 7, 6, 9),
        "rifle",
        "vest",
        ranged_combat=3,
        close_combat=3,
        command=1,
    ),
    _opponent(
        "Imperial marine",
        (11, 10, 11, 7, 6, 9),
        "laser",
        "armoured_suit",
        ranged_combat=4,
        close_combat=3,
        suit=1,
    ).changed(guild="soldier", grade=3),
)
