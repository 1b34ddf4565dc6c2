"""One exchange of blows or of arguments: the two share everything but their tables."""

from collections.abc import Mapping
from typing import NamedTuple

from rpgkit.chance import Chance, sure, together
from rpgkit.rules import Ruling, Term
from rpgkit.systems.galactique.resolution import Characteristic, total_of
from rpgkit.systems.galactique.wounds import Harm

BETTER = Ruling(
    "When both succeed, the better result is the higher total. Equal totals do nothing."
)
LONE_SUCCESS = Ruling(
    "The table of stances is read only when both succeed. A lone success lands whatever the "
    "stances, although the table says of some pairs that nothing happens.",
    switch="standoff",
)
DIFFERENCE = Ruling(
    "Against a parry, the difference of the totals is read on the winner's damage table, with "
    "fewer dice if theirs cannot show so little."
)


class Stance(Term):
    ATTACK = "attack", "Attaque"
    FEINT = "feint", "Feinte"
    PARRY = "parry", "Parade"


class Approach(Term):
    SEDUCTION = "seduction", "Séduction"
    FAITH = "faith", "Foi"
    LOGIC = "logic", "Logique"


class Clash(Term):
    BOTH = "both", "Les deux"
    BETTER = "better", "Meilleur"
    DIFFERENCE = "difference", "Écart"
    NOTHING = "nothing", "Rien"


USES: Mapping[Term, Characteristic] = {
    Stance.ATTACK: Characteristic.STRENGTH,
    Stance.FEINT: Characteristic.DEXTERITY,
    Stance.PARRY: Characteristic.ENDURANCE,
    Approach.SEDUCTION: Characteristic.CHARM,
    Approach.FAITH: Characteristic.WILL,
    Approach.LOGIC: Characteristic.INTELLIGENCE,
}
_CLASHES: Mapping[tuple[Term, Term], Clash] = {
    (Stance.ATTACK, Stance.ATTACK): Clash.BOTH,
    (Stance.ATTACK, Stance.FEINT): Clash.BETTER,
    (Stance.ATTACK, Stance.PARRY): Clash.DIFFERENCE,
    (Approach.SEDUCTION, Approach.SEDUCTION): Clash.BOTH,
    (Approach.SEDUCTION, Approach.LOGIC): Clash.BETTER,
    (Approach.FAITH, Approach.LOGIC): Clash.DIFFERENCE,
}


def clash_of(one: Term, other: Term) -> Clash:
    return _CLASHES.get((one, other)) or _CLASHES.get((other, one), Clash.NOTHING)


class Effort(NamedTuple):
    """One side's attempt."""

    stance: Term
    dice: int
    threshold: int
    harm: Harm

    def roll(self) -> Chance[int]:
        """The total if it succeeds, and 0 if it fails."""
        return total_of(self.dice).bands((self.threshold, lambda total: total), otherwise=0)

    def points(self, total: int) -> int:
        return self.harm.of(self.dice, total) if total else 0

    def unopposed(self) -> Chance[int]:
        return self.roll().map(self.points)

    def beating(self, total: int, other: int, clash: Clash) -> int:
        """The points dealt with this total, against the other side's."""
        if not other or clash is Clash.BOTH:
            return self.points(total)
        if total <= other or clash is Clash.NOTHING:
            return 0
        if clash is Clash.BETTER:
            return self.points(total)
        gap = total - other
        return gap if isinstance(self.stance, Approach) else self.harm.of(min(self.dice, gap), gap)


class Traded(NamedTuple):
    """The points that the first side deals and takes, and whose roll failed."""

    dealt: int
    taken: int
    missed: bool = False
    they_missed: bool = False


def trade(first: Effort, second: Effort, standoff: bool = False, role: str = "") -> Chance[Traded]:
    """Both roll at once. `role` says whose the second side's dice are."""
    clash = clash_of(first.stance, second.stance)
    if standoff and clash is Clash.NOTHING:
        return sure(Traded(0, 0))

    def read(totals: tuple[int, ...]) -> Traded:
        mine, theirs = totals
        dealt, taken = first.beating(mine, theirs, clash), second.beating(theirs, mine, clash)
        return Traded(dealt, taken, not mine, not theirs)

    return together(first.roll(), second.roll().thrown_by(role) if role else second.roll()).map(
        read
    )
