"""The state of the table."""

from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import Between, Label, Record, Unlisted
from rpgkit.systems.variations.character import Character

Names = tuple[str, ...]


class Pace(Record):
    name: str
    celerity: Annotated[int, Between(1, 10)] = 1


class Combat(Record):
    """The ten ranks. `waiting` have yet to act on this rank, in order."""

    turn: Annotated[int, Between(0, 10**6)] = 0
    rank: Annotated[int, Between(1, 10)] = 10
    waiting: Annotated[Names, Label("Yet to act")] = ()
    holding: Annotated[Names, Label("Holding an action")] = ()
    slowed: tuple[Pace, ...] = ()
    resting: Annotated[Names, Unlisted()] = ()
    hurt: Annotated[Names, Unlisted()] = ()
    strained: Annotated[Names, Unlisted()] = ()
    fading: Annotated[Names, Unlisted()] = ()
    settled: Annotated[Names, Unlisted()] = ()


_LISTS_OF_NAMES = ("waiting", "holding", "resting", "hurt", "strained", "fading", "settled")


class Scene(rules.Scene):
    characters: tuple[Character, ...] = ()
    combat: Annotated[Combat | None, Label("In combat")] = None

    def renaming(self, old: str, new: str) -> Self:
        if not self.combat:
            return self
        lists = {
            field: [new if name == old else name for name in getattr(self.combat, field)]
            for field in _LISTS_OF_NAMES
        }
        slowed = [p.changed(name=new) if p.name == old else p for p in self.combat.slowed]
        return self.changed(combat=self.combat.changed(slowed=slowed, **lists))
