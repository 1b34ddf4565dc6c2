"""The sheet."""

from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.faults import broken_rules


class Character(Build):
    """A Variations character.

    >>> Character(name="Ada", powers=[("flight", 40)]).advice()
    ['The build costs 40 points, and only 15 are available.']
    """

    def advice(self) -> list[str]:
        return broken_rules(self)
