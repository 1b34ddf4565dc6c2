"""What a roll puts at stake, before the dice and after: combat points, and a race's score."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Percent, Report, event, phrase, quietly, reason, translate
from rpgkit.systems.fucube import combat
from rpgkit.systems.fucube.resolution import Answer
from rpgkit.systems.fucube.scene import LastRoll, Outcome, Purpose, Scene
from rpgkit.systems.fucube.spells import POINT_AN_AND, Casting, Twist


class Exchanged(NamedTuple):
    """An attack, for the journal. Its event names the winners."""

    answer: Answer
    yes: bool
    combat_points: int


def for_the_journal(roll: LastRoll, outcome: Outcome) -> Outcome | Exchanged:
    if isinstance(outcome, combat.Blow):
        return Exchanged(outcome.answer, outcome.yes, outcome.combat_points)
    if isinstance(outcome, Casting) and not roll.resisted:
        twist = Twist.BETTER if outcome.twist is Twist.IMPROVED else outcome.twist
        return outcome._replace(twist=twist, points_inflicted=0)
    return outcome


def before_dropping(scene: Scene, rolls: Iterable[LastRoll]) -> str:
    """For a move that clears rolls away: tell of their unspent points, and give what to ask."""
    if not (points := sum(map(scene.points_at_stake, rolls))):
        return ""
    event("That gives up {n:unspent combat point|unspent combat points}.", n=points)
    return translate(
        "There are still combat points to spend: {points}. Go on, and lose them?", points=points
    )


def risks(attack: LastRoll, chance: Chance[Any]) -> Report:
    """One roll settles an exchange, so the attacker can be hurt too."""
    with quietly():
        odds = chance.odds("answer")
    best, hit, not_worst = (
        Percent(odds.at_least(answer)).fraction
        for answer in (Answer.YES_AND, Answer.YES_BUT, Answer.NO)
    )
    rows = [
        (", ".join(attack.defenders), Percent(hit), Percent(best)),
        (", ".join((attack.who, *attack.allies)), Percent(1 - hit), Percent(1 - not_worst)),
    ]
    columns = translate("At risk"), translate("A point or more"), translate("Two or more")
    return Report("", columns, rows)


def tell_outcome(roll: LastRoll, after: Scene) -> None:
    """What a throw or a reroll has won or lost."""
    if roll.purpose is Purpose.RACE:
        _tell_race(roll, after)
    elif roll.points_left > 0:
        _tell_points(roll)


def _tell_points(roll: LastRoll) -> None:
    points = phrase("{n:combat point|combat points}", n=roll.points_left)
    reason(
        "That answer is worth {points}, and {chooser}.",
        points=points,
        chooser=phrase("the loser chooses what is lost")
        if roll.loser_chooses
        else phrase("the winner chooses what is lost"),
        of=(),
        rests_on=POINT_AN_AND if roll.result.extra_ands else None,
    )
    if not roll.winners:
        event("The spell turns on {name}, for {points}.", name=roll.who, points=points)
    elif roll.purpose is Purpose.SPELL:
        event("{name}'s spell strikes home, for {points}.", name=roll.who, points=points)
    else:
        event("The exchange goes to {names}, for {points}.", names=roll.winners, points=points)


def _tell_race(roll: LastRoll, after: Scene) -> None:
    assert after.race
    own, other = combat.Score(0, 0).after(roll.result.answer)
    reason(
        "That answer scores {own} for the roller's side, and {other} for the other.",
        own=own,
        other=other,
        of=(),
        rests_on=combat.RACE,
    )
    party, foes = after.race.score
    event(
        "The party has {party} and the foes {foes}, in a race to {goal}.",
        party=party,
        foes=foes,
        goal=after.race.goal,
    )
    winner = after.race.score.winner(after.race.goal)
    if winner is combat.Side.ROLLER:
        event("The party wins the race.")
    elif winner is combat.Side.OPPONENT:
        event("The foes win the race.")
    elif winner:
        event("The race is a tie.")
