"""The characters of the rulebook's examples, at a table."""

from rpgkit import Game
from rpgkit.systems import fucube

YES_AND, YES, YES_BUT = [4, 4, 5, 5, 6], [1, 4, 4, 5, 6], [1, 2, 4, 5, 6]
NO_BUT, NO, NO_AND = [1, 2, 2, 5, 6], [1, 2, 2, 3, 6], [1, 1, 2, 2, 3]

TEICH = fucube.Character(
    name="Teich",
    concept="Grumpy sergeant",
    assets=["Strong", "Supple", "Big mess tin"],
    weaknesses=["Scar"],
    weapons=[("Sword", 1, False)],
    armour=[("Leather", 1)],
)
ASSASSIN = fucube.Character(
    name="Assassin",
    concept="Careful assassin",
    assets=["Knife work"],
    weapons=[("Dagger", 0)],
    armour=[("Clothes", 0)],
    side="foe",
)
MAGE = fucube.Character(name="Joniss", concept="Mage", magic={"neutral": 1})
# With this mage's two dice, a spell of difficulty 2 throws five dice.
SPELL = {"name": "Wall", "effect": "matter"}


def alley(**teich):
    return Game(fucube, [TEICH.changed(**teich), ASSASSIN])


def tower(**mage):
    return Game(fucube, [MAGE.changed(**mage), ASSASSIN])
