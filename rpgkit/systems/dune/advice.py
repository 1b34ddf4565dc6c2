"""What each way of improving a test buys, and who wins a duel."""

from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, repeat
from rpgkit.rules import Between, Label, Percent, Report, Ruling, Term, rule, translate
from rpgkit.systems.dune.character import Character, Skill, Stature
from rpgkit.systems.dune.defeat import FULL_TRACK, REQUIREMENT, defeat_requirement
from rpgkit.systems.dune.resolution import (
    MOST_BOUGHT_DICE,
    Difficulty,
    Rating,
    contest,
    dice_price,
    skill_test,
    task_points,
)


@rule(title="What does it buy?", example={"difficulty": 2})
def options(
    skill: Rating,
    drive: Rating,
    difficulty: Difficulty = 1,
    focus: bool = False,
    helper: Annotated[int, Between(1, 19, usual=(8, 16)), Label("Helper's target")] = 12,
) -> Report:
    """Each extra die, Determination and a helper, side by side. Net Momentum is what the test
    makes on average, less what its dice cost."""
    choices: list[tuple[str, dict[str, Any]]] = [
        (translate("As it stands"), {}),
        *(
            (translate("Extra dice: {count}", count=count), {"extra_dice": count})
            for count in range(1, MOST_BOUGHT_DICE + 1)
        ),
        (translate("Determination"), {"determination": True}),
        (translate("A helper"), {"assists": [helper]}),
    ]
    base = skill_test(skill, drive, difficulty, focus).odds("success").of(True)
    rows = []
    for name, change in choices:
        test = skill_test(skill, drive, difficulty, focus, **change)
        success, price = test.odds("success").of(True), dice_price(change.get("extra_dice", 0))
        trouble = Percent(test.odds("complications").at_least(1))
        gain = Percent(success - base, signed=True)
        rows.append((name, Percent(success), gain, trouble, test.odds("momentum").mean() - price))
    columns = (
        "",
        translate("Success"),
        translate("Gain"),
        translate("Complication"),
        translate("Net Momentum"),
    )
    return Report("", columns, rows)


class Policy(Term):
    PLAIN = "plain", "Sans rien dépenser", "Plain: spend nothing"
    STUBBORN = "stubborn", "Survivre à la défaite", "Stubborn: survive a defeat"
    ALL_OUT = (
        "all_out",
        "Survivre, acheter un dé, se dépasser",
        "All out: also a die and Determination",
    )


class Duellist(Term):
    FIRST = "first", "Le premier"
    SECOND = "second", "Le second"


class Fighter(NamedTuple):
    harm: int
    lives: int
    determination: int


class Standing(NamedTuple):
    """`attacker` is whoever strikes next."""

    turn: int
    attacker: Fighter
    defender: Fighter


class DuelOutcome(NamedTuple):
    winner: Duellist
    harm_taken: int


DUEL = Ruling(
    "Duellists alternate attacks with Battle, their best drive, their best asset and any Battle "
    "focus. They press no advantage and ignore complications, and what they buy is paid in Threat."
)


@rule(
    headline=("winner", Duellist.FIRST),
    steps="Attacks",
    example={"first": "Idris Varn", "second": "Captain Orsk"},
    rulings=[DUEL, REQUIREMENT, FULL_TRACK],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.STUBBORN,
    second_policy: Policy = Policy.STUBBORN,
) -> Chance[DuelOutcome]:
    """Two characters fight until one is defeated, each under a policy. The first strikes first."""
    sheets, policies = (first, second), (policy, second_policy)
    hits = {
        (turn, determined): _hit(sheets[turn], sheets[1 - turn], policies[turn], determined)
        for turn in (0, 1)
        for determined in (False, True)
    }
    points = [task_points(max((a.quality for a in c.usable_assets), default=0)) for c in sheets]
    limits = [defeat_requirement(c.skills.battle, c.stature) for c in sheets]

    def exchange(now: Standing) -> Chance[Standing]:
        turn, attacker, defender = now
        spent = attacker._replace(determination=max(attacker.determination - 1, 0))
        harm = min(defender.harm + points[turn], limits[1 - turn])
        struck = defender._replace(harm=harm, lives=defender.lives - (harm == limits[1 - turn]))
        hit = hits[turn, attacker.determination > 0]
        return hit.map(lambda lands: Standing(1 - turn, struck if lands else defender, spent))

    start = Standing(0, *map(_fighter, sheets, policies))
    fight = repeat(start, exchange, until=lambda now: not now.attacker.lives)
    return fight.map(lambda end: DuelOutcome(list(Duellist)[1 - end.turn], end.defender.harm))


def _fighter(who: Character, policy: Policy) -> Fighter:
    survives = policy is not Policy.PLAIN and who.stature is not Stature.MINOR and not who.survived
    return Fighter(who.harm, 1 + survives, who.determination if policy is Policy.ALL_OUT else 0)


def _hit(
    attacker: Character, defender: Character, policy: Policy, determined: bool
) -> Chance[bool]:
    return contest(
        attacker.skills.battle,
        attacker.rating(attacker.best_drive),
        defender.skills.battle,
        defender.rating(defender.best_drive),
        focus=attacker.has_focus_in(Skill.BATTLE),
        opponent_focus=defender.has_focus_in(Skill.BATTLE),
        determination=determined,
        extra_dice=int(policy is Policy.ALL_OUT),
        defensive_assets=sum(asset.defensive for asset in defender.usable_assets),
    ).map(lambda outcome: outcome.success)
