"""How much a roll's luck counts towards the result of a fight.

A blow counts more against a dangerous fighter, and hardly at all once the fight is decided. Both
are known before the dice fall, so luck that is weighed by them still averages zero. A poor guess
makes an estimate slower, never wrong.
"""

from math import fsum

from rpgkit.rules import Fight, Moment

# A side has as good as won once its lead is this share of all the might that is left.
_DECISIVE_LEAD = 0.55


class Stakes:
    """By a system's `Combat.might`. With none, every roll counts the same."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._openness = fight, 1.0
        self._enemies = [[fight.scene[name] for name in side] for side in fight.sides[::-1]]
        mights = self._mights(fight.start)
        self._at_first = [fsum(side.values()) for side in mights]
        self._shares = {
            name: might / total
            for side, total in zip(mights, self._at_first, strict=True)
            for name, might in side.items()
            if all(self._at_first)
        }

    def follow(self, now: Moment) -> None:
        """See how open the fight still is. Only one that starts even needs many plays."""
        if self._shares:
            party, foes = (
                fsum(side.values()) / total
                for side, total in zip(self._mights(now), self._at_first, strict=True)
            )
            lead = (party - foes) / (party + foes) / _DECISIVE_LEAD if party or foes else 0
            doubt = max(1 - lead * lead, 0)
            self._openness = doubt * doubt

    def of(self, now: Moment) -> float:
        """The weight of this moment's move."""
        if not (self._shares and now.move):
            return 1
        target = now.move.arguments.get("target")
        return self._openness * self._shares.get(getattr(target, "name", str(target)), 0)

    def _mights(self, now: Moment) -> list[dict[str, float]]:
        might = self._fight.combat.might
        return [
            {
                name: might(now.scene[name], enemies)
                for name in side
                if might and name not in now.down
            }
            for side, enemies in zip(self._fight.sides, self._enemies, strict=True)
        ]
