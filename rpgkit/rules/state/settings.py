"""A figure or a choice that a table may change."""

from dataclasses import dataclass
from typing import Annotated

from rpgkit.context import in_force
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values.hints import Between, Label
from rpgkit.rules.values.records import Record


@dataclass(frozen=True)
class Setting:
    """It has a name, the rulebook's value, a range and a sentence. A rule reads its `value`.

    >>> Setting("target", 4, Between(2, 6), "The lowest face that succeeds.").value
    4
    """

    name: str
    by_the_book: int
    span: Between
    text: str

    @property
    def value(self) -> int:
        """That of the game at hand."""
        return dict(in_force().settings).get(self.name, self.by_the_book)


class HouseRule(Record):
    name: str
    value: int = 0


class SceneWithSettings(Scene):
    """The scene of a system that has settings. It remembers those that the table has changed."""

    house_rules: Annotated[tuple[HouseRule, ...], Label("House rules")] = ()
