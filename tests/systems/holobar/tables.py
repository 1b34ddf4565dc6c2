"""Two characters with 10 in every characteristic, and so 10 hit points."""

from rpgkit import Game
from rpgkit.rules import Step
from rpgkit.systems import holobar
from rpgkit.views.rulebook.why import before_the_roll

SKILLS = [("Climb", 50), ("Herbs", 60), ("Lore", 75), ("Swim", 10, False, True)]


def table(**ana):
    first = {"name": "Ana", "skills": SKILLS, "magic_skills": [("Fire", 70)]} | ana
    return Game(holobar, [holobar.Character(**first), holobar.Character(name="Bo", skills=SKILLS)])


def ticks(who):
    return [line.name for line in who.skills if line.ticked]


def foretold(scene, move, **given):
    """What a panel says before the roll, with the rulings that it rests on."""
    lines = before_the_roll(Step(scene, move, given, listening=True).heard, move)
    return " ".join(f"{line.text} {line.ruling}" for line in lines)
