"""The sheet."""

from collections.abc import Sequence
from typing import Any, Self

from rpgkit.rules import Side, names
from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.entries import Framework, Power
from rpgkit.systems.variations.creation.faults import broken_rules


def _renamed(old: Sequence[Framework | Power], new: Sequence[Framework | Power]) -> dict[str, str]:
    """The old and new names of entries that differ in nothing else."""
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {
        before.name: after.name
        for before, after in pairs
        if before.name
        and before.name not in names(new)
        and after.name
        and before.changed(name=after.name) == after
    }


class Character(Build):
    """A Variations character.

    >>> Character(name="Ada", powers=[("flight", 40)]).advice()
    ['The build costs 40 points, and only 15 are available.']
    """

    @property
    def allegiance(self) -> Side:
        return Side.FOE if self.hostile else Side.PARTY

    def advice(self) -> list[str]:
        return broken_rules(self)

    def changed(self, **changes: Any) -> Self:
        new = super().changed(**changes)
        if changes and changes.keys() <= {"frameworks", "powers"}:
            return new._following(self)
        return new

    def edited(self, before: Self) -> Self:
        """A handicap that is given the name of one of the rulebook's takes its values."""
        same_count = len(self.handicaps) == len(before.handicaps)
        known = names(before.handicaps if same_count else self.handicaps)
        handicaps = tuple(
            h if h.name in known else h.changed(**h.sampled()) for h in self.handicaps
        )
        sheet = self if handicaps == self.handicaps else self.changed(handicaps=handicaps)
        return sheet._following(before)

    def _following(self, before: Self) -> Self:
        """What named a framework or a power follows it when it is renamed."""
        frames = _renamed(before.frameworks, self.frameworks)
        powers = _renamed(before.powers, self.powers)
        if not frames and not powers:
            return self
        groups = frames | powers
        return self.changed(
            powers=[p.changed(framework=frames.get(p.framework, p.framework)) for p in self.powers],
            skills=[s.changed(group=groups.get(s.group, s.group)) for s in self.skills],
            martial_arts=[
                a.changed(weapon=powers.get(a.weapon, a.weapon)) for a in self.martial_arts
            ],
        )
