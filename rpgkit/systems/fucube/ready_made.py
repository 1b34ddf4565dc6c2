"""Characters to start playing with, and the sheets of their opponents."""

from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.opponents import CATALOGUE

OPPONENTS = tuple(
    Character(
        name=name, concept=concept, concept_value=dice, aura_not_bought=dice - aura, minion=True
    )
    for name, (concept, dice, aura) in CATALOGUE.items()
)

READY_MADE = tuple(
    map(
        Character.model_validate,
        [
            {
                "name": "Maëlle",
                "concept": "Cheerful smuggler",
                "assets": ["Quick hands", "Knows every dock", "Silver tongue"],
                "weaknesses": ["Owes the guild"],
                "weapons": [("Cutlass", 1)],
                "armour": [("Oilskin coat", 0)],
            },
            {
                "name": "Brannoc",
                "concept": "Retired gate guard",
                "assets": ["Immovable", "Eye for trouble", "Old comrades"],
                "weaknesses": ["Bad knee"],
                "weapons": [("Halberd", 2)],
                "armour": [("Studded leather", 1)],
            },
            {
                "name": "Ysoline",
                "concept": "Absent-minded mage",
                "assets": ["Well read"],
                "weaknesses": ["Short-sighted"],
                "magic": {"positive": 1, "neutral": 1},
                "weapons": [("Penknife", 0)],
                "armour": [("Robe", 0)],
                "grimoire": [("Borrowed lantern", "neutral", "trick", "minutes")],
                "components": [("Hourglass sand", "duration")],
            },
        ],
    )
)
