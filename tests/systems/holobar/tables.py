"""Two characters with 10 in every characteristic, and so 10 hit points."""

from rpgkit import Game
from rpgkit.systems import holobar

SKILLS = [("Climb", 50), ("Herbs", 60), ("Lore", 75), ("Swim", 10, False, True)]


def table(**ana):
    first = {"name": "Ana", "skills": SKILLS, "magic_skills": [("Fire", 70)]} | ana
    return Game(holobar, [holobar.Character(**first), holobar.Character(name="Bo", skills=SKILLS)])


def ticks(who):
    return [line.name for line in who.skills if line.ticked]
