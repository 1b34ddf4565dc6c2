"""Close combat: initiative, blows, exchanges, several foes, holds and falls."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, repeat, sure
from rpgkit.rules import (
    Between,
    Default,
    Label,
    RpgkitError,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.galactique.combat.stances import (
    BETTER,
    DIFFERENCE,
    LONE_SUCCESS,
    Effort,
    Stance,
    trade,
)
from rpgkit.systems.galactique.house_tables import DAMAGE
from rpgkit.systems.galactique.resolution import (
    Count,
    Difficulty,
    Level,
    Modifier,
    Precision,
    Result,
    Score,
    evasion_roll,
    judged,
    roll_under,
    skill_test,
    throwing,
    total_of,
)
from rpgkit.systems.galactique.running import most_attackers
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.terms import Footing, Height, Weapon, WeaponClass
from rpgkit.systems.galactique.wounds import WEAPON_TABLES, Harm, Resistance, harm_of

Threshold = Annotated[int, Between(-10, 80, usual=(2, 18))]
Dice = Annotated[int, Between(1, 5, usual=(1, 5))]
AtMost = Annotated[int | None, Between(0, 1000), Label("Pull the blow to")]
Standoff = Annotated[bool, Label(STANDOFF.english), Default(lambda: STANDOFF.value)]


class Winner(Term):
    FIRST = "first", "Le premier"
    SECOND = "second", "Le second"
    NEITHER = "neither", "Aucun"

    @classmethod
    def leading(cls, lead: Fraction | int) -> "Winner":
        return cls.FIRST if lead > 0 else cls.SECOND if lead < 0 else cls.NEITHER


class Inkling(Term):
    NOTHING = "nothing", "Rien"
    THREAT = "threat", "Une menace indéfinie", "A vague threat"
    SIGN = "sign", "Un bruit ou un mouvement", "A noise or a movement"
    EVERYTHING = "everything", "Toute l'embuscade", "The whole ambush"


class Initiative(NamedTuple):
    winner: Winner


class Scouted(NamedTuple):
    noticed: Inkling
    success: bool


class Engagement(NamedTuple):
    close_combat: bool
    bare_hands: bool
    ranged_weapons: bool


class Blow(NamedTuple):
    hit: bool
    damage: int
    house_table: bool = False


class Exchange(NamedTuple):
    dealt: int
    taken: int
    house_table: bool = False

    @property
    def net(self) -> int:
        return self.dealt - self.taken


class Outnumbered(NamedTuple):
    free_blows: int

    @property
    def answers_all(self) -> bool:
        return not self.free_blows


class Fall(NamedTuple):
    damage: int
    house_table: bool = False


class Strangled(NamedTuple):
    strangled: bool
    house_table: bool = False


def hitting(dice: int, threshold: int, harm: Harm) -> Chance[Blow]:
    def hit(total: int) -> Blow:
        return Blow(True, harm.of(dice, total))

    return judged(dice, threshold).bands((threshold, hit), otherwise=Blow(False, 0))


@rule(
    headline=("winner", Winner.FIRST),
    steps="Tie-breaks",
    example={"first": (8, 9, 7), "second": (8, 8)},
    rulings=[
        Ruling(
            "The averages are not rounded. The higher roll breaks a tie, and equal rolls are "
            "thrown again."
        )
    ],
)
def initiative(
    first: Annotated[tuple[Score, ...], Label("Each Dexterity, first side")],
    second: Annotated[tuple[Score, ...], Label("Each Dexterity, second side")],
    modifier: Modifier = 0,
) -> Chance[Initiative]:
    """If the game master cannot decide, the side with the better average Dexterity strikes first,
    unanswered. Two dice a side break a tie."""
    if not (first and second):
        raise RpgkitError("Each side needs at least one Dexterity.")
    lead = Fraction(sum(first), len(first)) + modifier - Fraction(sum(second), len(second))
    tie_break = (total_of(2) - total_of(2)).map(Winner.leading)
    settled = repeat(Winner.leading(lead), lambda _: tie_break, until=lambda s: s != Winner.NEITHER)
    return settled.map(Initiative)


@rule(headline="success", chart="noticed", secret=True)
def ambush(
    characteristic: Score,
    level: Level,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Scouted]:
    """A secret test of Tactics lays an ambush, or finds one out. The more precise the test, the
    more a success tells."""
    seen, blind = Scouted(list(Inkling)[1 + precision.rank], True), Scouted(Inkling.NOTHING, False)
    test = skill_test(characteristic, level, difficulty, precision)
    return test.map(lambda result: seen if result.success else blind)


@rule(
    title="Distance between foes",
    rulings=[Ruling("At exactly 5 metres, where the text says both, combat is still close.")],
    summary_of=["fight", "shoot", "stand_apart"],
)
def engagement(metres: Count = 3) -> Engagement:
    """Combat is close up to 5 metres, and ranged beyond. Bare hands need less than 2 metres, and
    a weapon that is thrown or shot from afar needs 2 at least."""
    return Engagement(metres <= 5, metres < 2, metres >= 2)


@rule(
    headline="hit",
    chart="damage",
    rulings=WEAPON_TABLES,
    example={"level": 2},
    upfront=["weapon", "height", "precision"],
    summary_of=["strike", "shoot"],
)
def blow(
    characteristic: Score,
    level: Level,
    weapon: Weapon = Weapon.SWORD,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.NORMAL,
    at_most: AtMost = None,
) -> Chance[Blow]:
    """Height and precision give 1 to 5 dice, to roll at or under a characteristic plus a skill
    level. The damage follows from the weapon, the number of dice and their total."""
    harm = harm_of(weapon, at_most)
    return hitting(throwing(height, precision), characteristic + level, harm)


@rule(
    chart="net",
    rulings=[*WEAPON_TABLES, BETTER, LONE_SUCCESS, DIFFERENCE],
    upfront=["stance", "their_stance", "dice"],
    summary_of=["fight"],
)
def exchange(
    threshold: Threshold = 10,
    stance: Stance = Stance.ATTACK,
    dice: Dice = 2,
    weapon: Weapon = Weapon.SWORD,
    their_threshold: Threshold = 10,
    their_stance: Stance = Stance.PARRY,
    their_dice: Dice = 2,
    their_weapon: Weapon = Weapon.SWORD,
    standoff: Standoff = False,
) -> Chance[Exchange]:
    """Each secretly attacks with Strength, feints with Dexterity or parries with Endurance. If
    both succeed, two attacks both land; against a feint the better lands; against a parry the
    difference does; and with no attack, nothing."""
    mine = Effort(stance, dice, threshold, harm_of(weapon))
    theirs = Effort(their_stance, their_dice, their_threshold, harm_of(their_weapon))
    return trade(mine, theirs, standoff).map(lambda got: Exchange(got.dealt, got.taken))


@rule(headline="answers_all", chart="free_blows", summary_of=["fight"])
def outnumbered(
    threshold: Threshold,
    dice: Dice = 2,
    foes: Annotated[int, Between(1, 100, usual=(1, 6))] = 3,
    footing: Footing = Footing.OPEN,
) -> Chance[Outnumbered]:
    """Someone alone faces the best foe first, and each next one for as long as their own rolls
    succeed. After a failure, the rest strike unanswered."""

    def facing(waiting: int) -> Chance[Outnumbered]:
        if not waiting:
            return sure(Outnumbered(0))
        return roll_under(dice, threshold).then(
            lambda result: facing(waiting - 1) if result.success else sure(Outnumbered(waiting))
        )

    return facing(min(foes, most_attackers(footing)) - 1)


@rule(headline="success")
def hold(characteristic: Score, level: Level, height: Height = Height.MIDDLE) -> Chance[Result]:
    """A hold is a precise blow. Whoever lands it keeps the initiative until they miss."""
    return roll_under(throwing(height, Precision.PRECISE), characteristic + level)


@rule(headline="success")
def break_free(
    evasion: Score,
    strength: Score = 8,
    holder_strength: Score = 8,
    strangled_for: Annotated[Count, Label("Sequences of strangling")] = 0,
) -> Chance[Result]:
    """Roll physical evasion, plus the difference in Strength, less one for each sequence of
    strangling."""
    threshold = reason(
        "Breaking free takes {total} or less",
        (phrase("Evasion"), evasion),
        (phrase("{n} for the difference in Strength"), strength - holder_strength),
        (phrase("{n} for the strangling"), -strangled_for),
    )
    return evasion_roll(min(max(threshold, 0), 60))


@rule(
    headline="strangled",
    steps="Sequences",
    rulings=[
        DAMAGE.stand_in,
        Ruling(
            "Each sequence the strangler attacks bare-handed, then the victim tries to break "
            "free. A missed attack ends the hold, and no single squeeze stuns."
        ),
    ],
    upfront=["strength", "resistance", "evasion"],
    summary_of=["strangle", "struggle"],
)
def strangling(
    strength: Score = 10,
    level: Level = 2,
    dice: Dice = 2,
    resistance: Annotated[Resistance, Label("Victim's resistance")] = 21,
    evasion: Annotated[Score, Label("Victim's evasion")] = 7,
    victim_strength: Score = 7,
) -> Chance[Strangled]:
    """Once the hold is on, does the victim go under before breaking it? Their evasion drops by
    one a sequence. If they get free, all the damage fades."""
    harm = harm_of(WeaponClass.A)
    squeeze = hitting(dice, strength + level, harm)
    free = (-1, 0)

    def sequence(now: tuple[int, int]) -> Chance[tuple[int, int]]:
        left, held = now
        # Once escape is hopeless, more sequences change nothing.
        longer = min(held + 1, evasion + victim_strength)
        struggle = break_free(evasion, victim_strength, strength, longer)

        def after(grip: Blow) -> Chance[tuple[int, int]]:
            if not grip.hit or grip.damage >= left:
                return sure((0, 0) if grip.hit else free)
            return struggle.map(lambda got: free if got.success else (left - grip.damage, longer))

        return squeeze.then(after)

    ended = repeat((resistance, 0), sequence, until=lambda now: now[0] <= 0)
    return ended.map(lambda end: Strangled(end != free))


@rule(rulings=[DAMAGE.stand_in, Ruling("From 14 metres, every fall is of class H.")])
def fall(metres: Count = 3, dice: Dice = 3) -> Chance[Fall]:
    """A fall hurts like a weapon of class A under 2 metres, B under 4, and so on. The game master
    sets the dice by the ground."""
    harm = harm_of(list(WeaponClass)[min(metres // 2, len(WeaponClass) - 1)])
    reason(
        "A fall of {metres} m hurts like a weapon of class {kind}.",
        metres=metres,
        kind=harm.kind,
        of=(),
    )
    return total_of(dice).map(lambda total: Fall(harm.of(dice, total)))
