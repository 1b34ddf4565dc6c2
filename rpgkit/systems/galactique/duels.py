"""Advice: how many dice to throw, which stance to take, and who wins a duel."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, die, repeat, sure, together
from rpgkit.rules import Between, Label, Percent, Report, Ruling, Term, rule, translate
from rpgkit.systems.galactique.character import Character, Skill, condition_of
from rpgkit.systems.galactique.combat import Side, Standoff, Threshold, hitting
from rpgkit.systems.galactique.equilibrium import Equilibrium, drawn, solve
from rpgkit.systems.galactique.house_tables import ARMOUR, TOTALS
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, dice_for
from rpgkit.systems.galactique.stances import (
    BETTER,
    DIFFERENCE,
    LONE_SUCCESS,
    USES,
    Approach,
    Effort,
    Stance,
    trade,
)
from rpgkit.systems.galactique.terms import Attitude, Height, Weapon
from rpgkit.systems.galactique.verbal import ARGUMENT_RULINGS, Relation, Sway, speech
from rpgkit.systems.galactique.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    Condition,
    Resistance,
    harm_of,
    protection,
    suffer,
)

ChosenDice = Annotated[int | None, Between(1, 5)]
PAIR = {"first": "Brann Kessad", "second": "Karia guard"}
SPEAKERS = {"first": "Oriane Velt", "second": "Pim Dorrance"}

MIX = Ruling(
    "The equilibrium is that of one exchange, in which each side wants the most points dealt less "
    "points taken, before armour. A d100 plays it, to the nearest hundredth."
)
DUEL = Ruling(
    "Each duellist keeps one number of dice, by default the one that deals most, and aims at the "
    "body when that number allows. An unanswered blow uses their best characteristic."
)
FIGHT_RULINGS = [
    *WEAPON_TABLES,
    ARMOUR.stand_in,
    BETTER,
    LONE_SUCCESS,
    DIFFERENCE,
    THRESHOLDS,
    COVER,
]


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


def fighting(who: Character, dice: int, modifier: int = 0) -> list[Effort]:
    bare = who.weapon in (Weapon.FISTS, Weapon.FEET)
    level = who.level(Skill.UNARMED_COMBAT if bare else Skill.CLOSE_COMBAT) + modifier
    return [Effort(s, dice, who.score(USES[s]) + level, harm_of(who.weapon)) for s in Stance]


def talking(who: Character, dice: int) -> list[Effort]:
    return [speech(a, who.score(USES[a]) + who.level(a), dice) for a in Approach]


def strongest(efforts: Sequence[Effort]) -> Effort:
    return max(efforts, key=lambda effort: effort.threshold)


def absorbed(who: Character, height: Height) -> int:
    return 0 if height in who.pierced else protection(who.armour, height).absorbs


def height_for(dice: int) -> Height:
    return Height.LOW if dice == 1 else Height.HIGH if dice == 5 else Height.MIDDLE


def _mean(chance: Chance[int]) -> Fraction:
    return Percent(chance.odds().mean()).fraction


def _best(efforts: Sequence[Effort], counts: Sequence[int]) -> list[Effort]:
    best = strongest(efforts)
    dice = max(counts, key=lambda count: _mean(best._replace(dice=count).unopposed()))
    return [effort._replace(dice=dice) for effort in efforts]


def _fighter(who: Character, dice: int | None) -> list[Effort]:
    return _best(fighting(who, 1), [dice] if dice else list(TOTALS))


def _speaker(who: Character, relation: Attitude, precision: Precision | None) -> list[Effort]:
    precisions = [precision] if precision else list(Precision)
    return _best(talking(who, 1), [dice_for(relation, chosen) for chosen in precisions])


def _gains(
    first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> list[list[Fraction]]:
    return [
        [_mean(trade(one, other, standoff).map(lambda got: got[0] - got[1])) for other in second]
        for one in first
    ]


def balance(first: Sequence[Effort], second: Sequence[Effort], standoff: bool) -> Equilibrium:
    return solve(_gains(first, second, standoff))


def mix_report(
    people: Sequence[Character], first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> Report:
    gains = _gains(first, second, standoff)
    found = solve(gains)
    rows: list[Sequence[Any]] = [
        (effort.stance, Percent(mine), Percent(theirs), *gain)
        for effort, mine, theirs, gain in zip(first, found.first, found.second, gains, strict=True)
    ]
    against = [translate("Against {stance}", stance=e.stance.label.lower()) for e in second]
    note = translate(
        "How often each should take each stance, with {dice} dice against {other}. Then the points "
        "that {name} gains on average in each pairing. "
        "At the equilibrium, that is exactly {value}.",
        value=found.value,
        dice=first[0].dice,
        other=second[0].dice,
        name=people[0].name,
    )
    note += (" " + translate("House table") + ".") * first[0].harm.house_table
    return Report("", (translate("Stance"), *(who.name for who in people), *against), rows, note)


@rule(title="How many dice?", rulings=WEAPON_TABLES, example={"threshold": 12})
def best_dice(
    threshold: Threshold,
    weapon: Weapon = Weapon.SWORD,
    resistance: Annotated[Resistance, Label("Victim's resistance")] = 24,
) -> Report:
    """More dice hit harder and less often. The marked row does the most damage on average."""
    harm, rows = harm_of(weapon), []
    for dice in TOTALS:
        struck = hitting(dice, threshold, harm)
        after = struck.map(lambda blow: suffer(blow.damage, resistance, 0, 0).condition).odds()
        hit, mean = struck.odds("hit").of(True), struck.odds("damage").mean()
        down = after.at_least(Condition.KNOCKED_OUT)
        rows.append((dice, Percent(hit), mean, Percent(after.of(Condition.STUNNED)), Percent(down)))
    columns = (
        translate("Dice"),
        translate("Hit"),
        translate("Average damage"),
        translate("Stuns"),
        translate("Fells"),
    )
    best = max(range(len(rows)), key=lambda row: rows[row][2])
    return Report("", columns, rows, translate("House table") * harm.house_table, best)


@rule(title="Which stance?", rulings=[MIX, *WEAPON_TABLES, LONE_SUCCESS], example=PAIR)
def stance_mix(
    first: Character,
    second: Character,
    dice: ChosenDice = None,
    second_dice: ChosenDice = None,
    standoff: Standoff = False,
) -> Report:
    """The mix of attack, feint and parry that the other side cannot exploit, solved exactly."""
    efforts = _fighter(first, dice), _fighter(second, second_dice)
    return mix_report((first, second), *efforts, standoff)


@rule(title="Which approach?", rulings=[MIX, *ARGUMENT_RULINGS], example=SPEAKERS)
def approach_mix(
    first: Character,
    second: Character,
    relation: Relation = Attitude.NEUTRAL,
    precision: Precision | None = None,
    second_precision: Precision | None = None,
    standoff: Standoff = False,
) -> Report:
    """The mix of seduction, faith and logic that the other side cannot exploit, solved exactly."""
    efforts = _speaker(first, relation, precision), _speaker(second, relation, second_precision)
    return mix_report((first, second), *efforts, standoff)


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
    efforts = _fighter(first, dice), _fighter(second, second_dice)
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
        sides.append(Duellist(_speaker(who, relation, chosen), plan, full, limit, 0))
        won_over = who.influence_lost >= limit or who.sway.rank >= Sway.CONVINCED.rank
        minds.append(None if won_over else Body(who.influence_lost, False, who.reeling))
    house = sides[0].efforts[0].harm.house_table
    return _to_the_end(sides, minds, standoff).map(lambda winner: DuelOutcome(winner, house))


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
