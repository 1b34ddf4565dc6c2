"""A few figures for running a game: time, maps, chance meetings and room to fight."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die
from rpgkit.rules import Between, Label, Ruling, Term, rule
from rpgkit.systems.galactique.resolution import Count
from rpgkit.systems.galactique.terms import Footing


class Scale(Term):
    CLOSE = "close", "Combat au contact", "Close combat"
    ON_FOOT = "on_foot", "Tir, marche et montures", "Shooting, walking and riding"
    DRIVING = "driving", "Véhicules à moteur"
    FLYING = "flying", "Appareils aériens"


class Meeting(NamedTuple):
    met: bool


@rule(title="Metres to a square")
def map_scale(scale: Scale = Scale.ON_FOOT) -> int:
    """A square is 1 metre in close combat, 5 on foot, 100 on the road and 1,000 in the air."""
    return {Scale.CLOSE: 1, Scale.ON_FOOT: 5, Scale.DRIVING: 100, Scale.FLYING: 1000}[scale]


@rule(title="Minutes in the story")
def story_minutes(real_minutes: Count = 15) -> int:
    """Exploring runs four times as fast in the story as on the clock."""
    return 4 * real_minutes


@rule(headline="met", rulings=[Ruling("A d60 stands for the minute hand of the watch.")])
def meeting(
    minutes: Annotated[int, Between(0, 60, usual=(0, 60)), Label("Minutes of the hour")],
) -> Chance[Meeting]:
    """Give each of someone's haunts a share of the hour. The game master's watch tells whether
    they are in."""
    return die(60).bands((minutes, Meeting(True)), otherwise=Meeting(False))


@rule
def most_attackers(footing: Footing = Footing.OPEN) -> int:
    """Four foes can reach someone in the open, three against a wall, two in a corner and one in a
    narrow corridor."""
    return footing.openings
