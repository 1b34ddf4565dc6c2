"""One sequence between two characters, of blows or of arguments, in which either may be passive."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, sure, together
from rpgkit.rules import (
    Label,
    Reminder,
    Ruling,
    Side,
    Term,
    Turn,
    is_heard,
    quietly,
    reason,
    translate,
)
from rpgkit.systems.galactique.calls import evadable
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.efforts import (
    MIX,
    Declare,
    Efforts,
    balance,
    mix_report,
    strongest,
)
from rpgkit.systems.galactique.combat.equilibrium import Vector, drawn
from rpgkit.systems.galactique.combat.harming import risks
from rpgkit.systems.galactique.combat.stances import Effort, trade
from rpgkit.systems.galactique.owners import SEALED, THEIRS_SEALED
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Height


class Policy(Term):
    EQUILIBRIUM = "equilibrium", "Mélange d'équilibre", "Equilibrium mix"
    STRONGEST = "strongest", "Toujours le meilleur seuil", "Always the best threshold"
    AGGRESSIVE = "aggressive", "Toujours attaquer ou séduire", "Always attack or seduce"
    RANDOM = "random", "Au hasard", "Any stance at random"


MyPolicy = Annotated[Policy | None, Label("Draw the stance by a policy", own=""), SEALED]
TheirPolicy = Annotated[Policy, Label("How a secret stance is drawn", own=""), THEIRS_SEALED]


class Bout(NamedTuple):
    dealt: int
    taken: int
    their_stance: Term | None
    house_table: bool = False
    missed: bool = False
    they_missed: bool = False

    @property
    def hit(self) -> bool:
        return self.dealt > 0

    @property
    def net(self) -> int:
        return self.dealt - self.taken


class Exchanged(NamedTuple):
    """A bout, as the journal tells it."""

    dealt: int
    taken: int
    their_stance: Term | None
    house_table: bool = False


class Fighter(NamedTuple):
    """One side of a bout: what they can try, their stance or a policy for it, and if they can."""

    efforts: Efforts
    choice: Term
    able: bool
    declare: Declare | None = None

    def unanswered(self) -> Effort:
        """Against someone passive, every policy takes the best threshold."""
        if isinstance(self.choice, Policy):
            return self._declared(strongest(self.efforts))
        return self._declared(self.efforts[self.choice.rank])

    def choose(self, mix: Callable[[], Vector]) -> Chance[Effort]:
        first, second, third = self.efforts
        match self.choice:
            case Policy.EQUILIBRIUM:
                return self._by_lot(drawn(self.efforts, mix()), MIX)
            case Policy.AGGRESSIVE:
                return sure(self._declared(first))
            case Policy.RANDOM:
                return self._by_lot(die(6).bands((2, first), (4, second), otherwise=third))
        return sure(self.unanswered())

    def _declared(self, effort: Effort) -> Effort:
        return self.declare(effort) if self.declare else effort

    def _by_lot(self, lot: Chance[Effort], ruling: Ruling | None = None) -> Chance[Effort]:
        def told(effort: Effort) -> Effort:
            reason(
                "A die picks the secret stance: {stance}.",
                stance=effort.stance,
                of=(),
                rests_on=ruling,
            )
            return self._declared(effort)

        return lot.map(told) if self.declare else lot


def _bout(me: Fighter, foe: Fighter, standoff: bool, role: str) -> Chance[Bout]:
    if not (me.able or foe.able):
        return sure(Bout(0, 0, None))
    if not foe.able:
        blow = me.unanswered()
        return blow.roll().map(lambda total: Bout(blow.points(total), 0, None, missed=not total))
    if not me.able:
        reply = foe.unanswered()
        rolled = reply.roll().thrown_by(role)
        return rolled.map(lambda n: Bout(0, reply.points(n), reply.stance, they_missed=not n))

    @cache
    def clash(chosen: tuple[Effort, ...]) -> Chance[Bout]:
        mine, theirs = chosen
        return trade(mine, theirs, standoff, role).map(
            lambda got: Bout(
                got.dealt, got.taken, theirs.stance, False, got.missed, got.they_missed
            )
        )

    mixes = partial(balance, me.efforts, foe.efforts, standoff)
    mine, theirs = me.choose(lambda: mixes().first), foe.choose(lambda: mixes().second)
    return together(mine, theirs.thrown_by(role)).then(clash)


# A forecast asks for the same few bouts thousands of times, and listens to none.
_unheard_bout = lru_cache(maxsize=2048)(_bout)


def players_choice(who: Character, foe: Character) -> list[Reminder]:
    """Dice stand in for the game master's stance, and should not for a player's."""
    if foe.allegiance is not Side.PARTY or who.allegiance is Side.PARTY:
        return []
    return [
        Reminder(translate("Let {name}'s player choose their stance in secret.", name=foe.name))
    ]


def bout(
    people: tuple[Character, Character],
    sides: tuple[Fighter, Fighter],
    declared: Callable[[], tuple[Declare, Declare]],
    standoff: bool,
    apply: Callable[[Bout], Scene],
    reminders: Sequence[Reminder] = (),
    heights: tuple[Height, Height] | None = None,
    evasion: bool = False,
) -> Turn[Scene]:
    """The turn of one sequence, with the advice on stances. Blows come at each from `heights`."""
    role, shows = translate("Opponent"), None

    def evaded(chance: Chance[Bout]) -> Chance[Bout]:
        if not evasion:
            return chance
        chance = evadable(chance, people[0], lambda got: got._replace(taken=0), not heights)
        return evadable(chance, people[1], lambda got: got._replace(dealt=0), not heights)

    if not is_heard():
        chance = _unheard_bout(*sides, standoff, role)
    else:
        for who, side in zip(people, sides, strict=True):
            if not side.able:
                reason("{name} cannot answer.", name=who, of=())
        if heights:
            with quietly():
                shows = risks(evaded(_unheard_bout(*sides, standoff, role)), people, heights)
        told = (side._replace(declare=how) for side, how in zip(sides, declared(), strict=True))
        chance = _bout(next(told), next(told), standoff, role)
    return Turn(
        evaded(chance),
        lambda roll: apply(roll.outcome),
        shows=shows,
        advice=lambda: mix_report(people, sides[0].efforts, sides[1].efforts, standoff),
        tell=lambda got: Exchanged(got.dealt, got.taken, got.their_stance, got.house_table),
        reminders=reminders,
        throwers={role: people[1].name},
    )
