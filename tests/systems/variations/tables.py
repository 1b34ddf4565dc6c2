"""Small sheets and games for the tests."""

from rpgkit import Game
from rpgkit.rules import Step
from rpgkit.systems import variations as v
from rpgkit.views.rulebook.why import before_the_roll


def hero(name="Ada", **fields):
    return v.Character(**{"name": name, "experience": 500} | fields)


def power(kind, level=1, *modifiers, **fields):
    return {"kind": kind, "level": level, "modifiers": modifiers, **fields}


def armed(*powers, **fields):
    return hero(powers=powers, **fields)


def table(*people):
    return Game(v, people)


def duel(*powers, foe=(), **fields):
    """Ada with these powers, and Bob with the foe's. Both hit on 6 or less."""
    return table(armed(*powers, **fields), armed(*foe, name="Bob"))


def terms(game, move, **arguments):
    """What a move's panel says before the roll."""
    heard = Step(game.scene, move, arguments, listening=True).heard
    return " ".join(line.text for line in before_the_roll(heard, move))
