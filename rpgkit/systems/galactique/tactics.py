"""Advice: who wins a whole duel, physical or verbal, under named policies."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, die, repeat, sure, together
from rpgkit.rules import Between, Label, Ruling, Term, rule
from rpgkit.systems.galactique.advice import PAIR, SPEAKERS, ChosenDice
from rpgkit.systems.galactique.character import Character, condition_of
from rpgkit.systems.galactique.combat.close import Side, Standoff
from rpgkit.systems.galactique.combat.efforts import (
    FIGHT_RULINGS,
    MIX,
    absorbed,
    balance,
    best_fighting,
    strongest,
)
from rpgkit.systems.galactique.combat.equilibrium import drawn
from rpgkit.systems.galactique.combat.stances import Effort, trade
from rpgkit.systems.galactique.combat.wounds import suffer
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision
from rpgkit.systems.galactique.terms import Attitude, Condition, Height, Sway
from rpgkit.systems.galactique.verbal.arguing import best_talking
from rpgkit.systems.galactique.verbal.arguments import ARGUMENT_RULINGS, Relation

DUEL = Ruling(
    "Each duellist keeps one number of dice, by default the one that deals most, and aims at the "
    "body when that number allows. An unanswered blow uses their best characteristic."
)


class Policy(Term):
    EQUILIBRIUM = "equilibrium", "Mélange d'équilibre", "Equilibrium mix"
    STRONGEST = "strongest", "Toujours le meilleur seuil", "Always the best threshold"
    AGGRESSIVE = "aggressive", "Toujours attaquer ou séduire", "Always attack or seduce"
    RANDOM = "random", "Au hasard", "Any stance at random"


class DuelOutcome(NamedTuple):
    winner: Side
    house_table: bool


class Duellist(NamedTuple):
    """`limit` is the damage at which they give in, and `absorbs` is against this foe's blows."""

    efforts: Sequence[Effort]
    policy: Policy
    resistance: int
    limit: int
    absorbs: int


class Body(NamedTuple):
    damage: int
    armoured: bool
    stunned: bool


@rule(
    headline=("winner", Side.FIRST),
    steps="Sequences",
    example=PAIR,
    rulings=[DUEL, MIX, *FIGHT_RULINGS, INEXPERIENCE],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.EQUILIBRIUM,
    second_policy: Policy = Policy.EQUILIBRIUM,
    dice: ChosenDice = None,
    second_dice: ChosenDice = None,
    initiative: Side = Side.NEITHER,
    standoff: Standoff = False,
) -> Chance[DuelOutcome]:
    """Two characters fight, each under a policy, until one is knocked out or in a coma. Neither
    wins if both fall at once, or if neither can hurt the other."""
    efforts = best_fighting(first, dice), best_fighting(second, second_dice)
    sides, bodies = [], []
    for n, (who, plan) in enumerate([(first, policy), (second, second_policy)]):
        absorbs = absorbed(who, height_for(efforts[1 - n][0].dice))
        sides.append(Duellist(efforts[n], plan, who.resistance, who.resistance, absorbs))
        late = initiative is list(Side)[1 - n] or who.condition is Condition.STUNNED
        down = condition_of(who).rank >= Condition.KNOCKED_OUT.rank
        bodies.append(None if down else Body(who.damage, bool(absorbs), late))
    house = efforts[0][0].harm.house_table or ARMOUR.current().house
    return _to_the_end(sides, bodies, standoff).map(lambda winner: DuelOutcome(winner, house))


@rule(
    headline=("winner", Side.FIRST),
    steps="Sequences",
    example=SPEAKERS,
    rulings=[
        Ruling("A speaker who is convinced gives in, and so does the first once subjugated."),
        MIX,
        *ARGUMENT_RULINGS,
        INEXPERIENCE,
    ],
)
def verbal_duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.EQUILIBRIUM,
    second_policy: Policy = Policy.EQUILIBRIUM,
    relation: Relation = Attitude.NEUTRAL,
    needed: Annotated[int | None, Between(1, 200), Label("Influence needed")] = None,
    precision: Precision | None = None,
    second_precision: Precision | None = None,
    standoff: Standoff = False,
) -> Chance[DuelOutcome]:
    """The first speaker wins once the second has lost the influence that the game master set, by
    default all of it. Each uses the precision that sways most, unless one is given."""
    sides, minds = [], []
    for who, plan, chosen, enough in (
        (first, policy, precision, None),
        (second, second_policy, second_precision, needed),
    ):
        full = who.mental_resistance
        limit = min(enough or full, full)
        sides.append(Duellist(best_talking(who, relation, chosen), plan, full, limit, 0))
        won_over = who.influence_lost >= limit or who.sway.rank >= Sway.CONVINCED.rank
        minds.append(None if won_over else Body(who.influence_lost, False, who.reeling))
    house = sides[0].efforts[0].harm.house_table
    return _to_the_end(sides, minds, standoff).map(lambda winner: DuelOutcome(winner, house))


def height_for(dice: int) -> Height:
    return Height.LOW if dice == 1 else Height.HIGH if dice == 5 else Height.MIDDLE


def _choice(side: Duellist, mix: Callable[[], Sequence[Fraction]]) -> Chance[int]:
    """The position of the stance that a policy takes."""
    match side.policy:
        case Policy.EQUILIBRIUM:
            return drawn(range(3), mix())
        case Policy.STRONGEST:
            return sure(side.efforts.index(strongest(side.efforts)))
        case Policy.AGGRESSIVE:
            return sure(0)
    return die(6).bands((2, 0), (4, 1), otherwise=2)


def _struck(side: Duellist) -> Callable[[Body, int], Body | None]:
    """What a blow makes of a body: None once it is out of the fight."""

    @cache
    def after(body: Body, blow: int) -> Body | None:
        wound = suffer(blow, side.resistance, body.damage, side.absorbs * body.armoured)
        if wound.condition.rank >= Condition.KNOCKED_OUT.rank or wound.damage >= side.limit:
            return None
        stunned = wound.condition is Condition.STUNNED
        return Body(wound.damage, body.armoured and not wound.armour_ruined, stunned)

    return after


def _to_the_end(sides: list[Duellist], start: list[Body | None], standoff: bool) -> Chance[Side]:
    one, other = sides
    found = cache(lambda: balance(one.efforts, other.efforts, standoff))
    stances = together(_choice(one, lambda: found().first), _choice(other, lambda: found().second))
    # The blows of a sequence, by who is stunned.
    blows: dict[tuple[bool, bool], Chance[tuple[int, int]]] = {
        (False, False): stances.then(
            lambda at: trade(one.efforts[at[0]], other.efforts[at[1]], standoff)
        ),
        (False, True): strongest(one.efforts).unopposed().map(lambda points: (points, 0)),
        (True, False): strongest(other.efforts).unopposed().map(lambda points: (0, points)),
        (True, True): sure((0, 0)),
    }
    hit_one, hit_other = _struck(one), _struck(other)

    def standing(first: Body | None, second: Body | None) -> Any:
        return (first, second) if first and second else Side.leading(bool(first) - bool(second))

    def sequence(now: Any) -> Chance[Any]:
        first, second = now
        return blows[first.stunned, second.stunned].map(
            lambda got: standing(hit_one(first, got[1]), hit_other(second, got[0]))
        )

    @cache
    def deadlocked(armoured: tuple[bool, bool]) -> bool:
        """Whether no run of sequences gets through this armour, or fells anyone."""
        seen = [(Body(0, armoured[0], False), Body(0, armoured[1], False))]
        for now in seen:
            for later in sequence(now).odds():
                if isinstance(later, Side) or later[0].damage or later[1].damage:
                    return False
                seen += [later] * (later not in seen)
        return True

    def over(now: Any) -> bool:
        if isinstance(now, Side):
            return True
        first, second = now
        return not (first.stunned or second.stunned) and deadlocked(
            (first.armoured, second.armoured)
        )

    ended = repeat(standing(*start), sequence, until=over)
    return ended.map(lambda end: end if isinstance(end, Side) else Side.NEITHER)
