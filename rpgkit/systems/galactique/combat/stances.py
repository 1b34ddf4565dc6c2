"""One exchange of blows or of arguments: the two share everything but their tables."""

from collections.abc import Mapping
from typing import NamedTuple

from rpgkit.chance import Chance, sure, together
from rpgkit.rules import (
    Ruling,
    Term,
    phrase,
    reason,
)
from rpgkit.systems.galactique.resolution import Characteristic, judged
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
    """One side's attempt. It says `who` makes it only when it is to be told."""

    stance: Term
    dice: int
    threshold: int
    harm: Harm
    who: str = ""

    def roll(self) -> Chance[int]:
        """The total if it succeeds, and 0 if it fails."""
        dice = judged(self.dice, self.threshold, self.who)
        return dice.bands((self.threshold, lambda total: total), otherwise=0)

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
        gap = reason("The difference is {total}", ("", total), ("", -other), at_least=1, of=())
        return gap if isinstance(self.stance, Approach) else self.harm.of(min(self.dice, gap), gap)


class Traded(NamedTuple):
    """The points that the first side deals and takes, and whose roll failed."""

    dealt: int
    taken: int
    missed: bool = False
    they_missed: bool = False


def _tell_clash(one: Term, other: Term, clash: Clash) -> None:
    result, ruling = {
        Clash.BOTH: (phrase("both land"), None),
        Clash.BETTER: (phrase("only the higher total lands"), BETTER),
        Clash.DIFFERENCE: (
            phrase("the higher total lands, less the lower"),
            DIFFERENCE if isinstance(one, Stance) else BETTER,
        ),
        Clash.NOTHING: (phrase("nothing lands"), None),
    }[clash]
    reason(
        "{one} against {other}: {result}.",
        one=one,
        other=other,
        result=result,
        of=(),
        rests_on=ruling,
    )


def trade(first: Effort, second: Effort, standoff: bool = False, role: str = "") -> Chance[Traded]:
    """Both roll at once. `role` says whose the second side's dice are."""
    clash = clash_of(first.stance, second.stance)
    if standoff and clash is Clash.NOTHING:
        reason("With these two stances nothing happens, so nobody rolls.", of=())
        return sure(Traded(0, 0))

    def read(totals: tuple[int, ...]) -> Traded:
        mine, theirs = totals
        if first.who and mine and theirs:
            _tell_clash(first.stance, second.stance, clash)
        elif first.who and (mine or theirs):
            reason("A lone success lands, whatever the stances.", of=(), rests_on=LONE_SUCCESS)
        dealt, taken = first.beating(mine, theirs, clash), second.beating(theirs, mine, clash)
        return Traded(dealt, taken, not mine, not theirs)

    return together(first.roll(), second.roll().thrown_by(role) if role else second.roll()).map(
        read
    )
