"""A small game from outside rpgkit, whose fights can be worked out by hand."""

from typing import Annotated

from rpgkit import System, die, rule
from rpgkit.rules import (
    Chapter,
    Character,
    Combat,
    Private,
    Refers,
    Scene,
    Section,
    Tactic,
    Turn,
    Unless,
    oneself,
)

DAMAGE = 1


class Brawler(Character):
    health: int = 1
    aim: int = 3
    rival: Annotated[str, Refers("characters")] = ""
    plan: Annotated[str, Private()] = ""


class Tavern(Scene):
    noise: int = 0


def floored(person):
    return f"{person.name} is on the floor." if person.health <= 0 else ""


Standing = Annotated[Brawler, Unless(floored)]


@rule(account="{who} punches {target}")
def punch(
    scene: Tavern, who: Standing, target: Annotated[Standing, Unless(oneself)]
) -> Turn[Tavern]:
    """A punch lands on a d6 of the aim or less."""

    def land(roll):
        hurt = target.changed(health=max(target.health - DAMAGE * roll.outcome, 0))
        return scene.having(hurt).changed(noise=scene.noise + 1)

    return Turn(die(6) <= who.aim, land)


def at_the_first(situation, who):
    return punch.invite(who=who, target=situation.enemies[0])


BRAWL = System(
    id="brawl",
    title="Brawl",
    chapters=[Chapter("Fists", Section("Punching", punch))],
    character=Brawler,
    scene=Tavern,
    ready_made=[Brawler(name="Ox"), Brawler(name="Weasel", aim=2)],
    combat=Combat(
        tactics=[Tactic("swing", "Everyone punches the first enemy.", at_the_first)],
        is_down=lambda who: who.health <= 0,
        key=lambda scene: tuple(who.health for who in scene.characters),
    ),
)
