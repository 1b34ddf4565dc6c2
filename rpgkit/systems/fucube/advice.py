"""How to spend a point of Aura: which dice to reroll, and whether to wait for the roll."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Annotated, Any

from rpgkit.chance import pool, remembered
from rpgkit.rules import Label, Percent, Report, rule, translate
from rpgkit.systems.fucube.resolution import (
    ANSWERS,
    D6,
    FACES,
    KEPT_DICE,
    Answer,
    Modifier,
    Result,
    Scale,
    Thrown,
    action,
    dice_for,
    read,
    read_table,
    require_whole_roll,
)
from rpgkit.systems.fucube.settings import MATCHING_DICE

Hand = tuple[int, ...]
YES_AND_AND = Answer.YES_AND.rank + 1
_LOW, _HIGH = min(FACES), max(FACES)


def standing(result: Result) -> int:
    """A result's place on one ladder, on which extra “and”s go on past both ends."""
    return result.answer.rank + (result.extra_ands if result.yes else -result.extra_ands)


def _stand_in(number: int) -> int:
    return _HIGH if FACES[number].success else _LOW


@remembered
def _chances(dice: int, bonus: bool, scale: int, goal: int) -> Callable[[Hand], Fraction]:
    """The chance to reach a standing, given the dice that stay on the table."""
    # Between the two ends of the ladder only successes count, so two faces do for six.
    plain = 0 < goal < YES_AND_AND
    faces = (_LOW, _HIGH) if plain else tuple(FACES)
    matching = MATCHING_DICE.value

    @cache
    def ways(staying: Hand) -> int:
        if len(staying) == dice:
            kept = staying[-KEPT_DICE:] if bonus else staying[:KEPT_DICE]
            return standing(read(tuple(FACES[n] for n in kept), scale, matching)) >= goal
        return sum(ways(tuple(sorted((*staying, face)))) for face in faces)

    def chance(staying: Hand) -> Fraction:
        hand = tuple(sorted(map(_stand_in, staying) if plain else staying))
        return Fraction(ways(hand), len(faces) ** (dice - len(hand)))

    return chance


def _splits(thrown: Hand) -> Iterator[tuple[Hand, Hand]]:
    """Each distinct way to choose dice: those that stay, and those thrown again."""
    numbers = sorted(set(thrown))
    for counts in product(*(range(thrown.count(number), -1, -1) for number in numbers)):
        pairs = list(zip(numbers, counts, strict=True))
        staying = tuple(n for n, count in pairs for _ in range(count))
        yield staying, tuple(n for n, count in pairs for _ in range(thrown.count(n) - count))


def best_reroll(thrown: Hand, modifier: int, scale: int, goal: int) -> tuple[Fraction, Hand, Hand]:
    """The best chance to reach a standing, the dice that stay, and the fewest dice to throw."""
    chance = _chances(len(thrown), modifier >= 0, scale, goal)
    staying, again = max(_splits(thrown), key=lambda split: (chance(split[0]), len(split[0])))
    return chance(staying), staying, again


def turned_over(thrown: Hand) -> Hand:
    """The dice as a defender sees them. Turned over, with the modifier and the scale reversed,
    they give the opposite answer: so the best reroll is found in one way for both sides."""
    return tuple(_LOW + _HIGH - number for number in thrown)


def _goal_label(goal: int, answers: Sequence[Answer]) -> str:
    return answers[goal].label if goal < YES_AND_AND else translate("One more “and”")


def _better_answers(
    thrown: Hand, modifier: int, scale: int
) -> Iterator[tuple[int, Hand, Percent, Percent]]:
    """Each better standing within reach, the dice to throw for it, its chance, and the risk."""
    now = standing(read_table(thrown, modifier, scale))
    no_worse = _chances(len(thrown), modifier >= 0, scale, now)
    for goal in range(max(now, 0) + 1, max(now + 1, Answer.YES_AND.rank) + 1):
        chance, staying, again = best_reroll(thrown, modifier, scale, goal)
        if chance:
            yield goal, again, Percent(chance), Percent(1 - no_worse(staying))


def _advice(result: Result, aim: str, rows: list[Any]) -> Report:
    columns = aim, translate("Reroll"), translate("Chance"), translate("Risk")
    title = translate("The dice say: {answer}", answer=result.answer.label)
    return Report(title, columns, rows, "" if rows else translate("No reroll can improve on this."))


@rule(title="Which dice to reroll", example={"thrown": (1, 2, 2, 5, 6)})
def reroll_advice(thrown: Thrown, modifier: Modifier = 0, scale: Scale = 0) -> Report:
    """For each better answer: the dice that give the best chance of it, that chance, and the risk
    of ending up worse."""
    require_whole_roll(thrown, modifier)
    rows = [
        (_goal_label(goal, ANSWERS), *rest)
        for goal, *rest in _better_answers(thrown, modifier, scale)
    ]
    return _advice(read_table(thrown, modifier, scale), translate("For at least"), rows)


def defence_advice(thrown: Hand, modifier: int, scale: int) -> Report:
    """The same advice for a defender, who wants the attacker's answer to be worse."""
    rows = [
        (_goal_label(goal, ANSWERS[::-1]), turned_over(again), *odds)
        for goal, again, *odds in _better_answers(turned_over(thrown), -modifier, -scale)
    ]
    return _advice(read_table(thrown, modifier, scale), translate("For at most"), rows)


@rule(title="Aura before or after?")
def aura_timing(
    modifier: Modifier = 0,
    goal: Annotated[Answer, Label("For at least")] = Answer.YES_BUT,
    scale: Scale = 0,
) -> Report:
    """One point of Aura buys a die before the roll, or a reroll after it. The reroll is the best
    one, and is paid for only when the roll falls short."""

    def outright(modifier: int) -> Fraction:
        return Percent(action(modifier, scale).odds("answer").at_least(goal)).fraction

    plain = outright(modifier)
    hands = pool(dice_for(modifier), D6.map(lambda face: _stand_in(face.number))).odds()
    after = (
        sum(
            Percent(share).fraction * best_reroll(hand, modifier, scale, goal.rank)[0]
            for hand, share in hands.items()
        )
        if plain < 1
        else plain
    )
    choices = [
        (translate("Keep the point"), plain, Fraction(0)),
        (translate("A die before"), outright(modifier + 1), Fraction(1)),
        (translate("A reroll after, if needed"), after, 1 - plain),
    ]
    rows = [(name, Percent(p), Percent(p - plain, signed=True), cost) for name, p, cost in choices]
    columns = "", translate("Chance"), translate("Gain"), translate("Aura spent, on average")
    best = max(range(len(choices)), key=lambda row: (choices[row][1], -choices[row][2]))
    return Report(translate("For at least: {answer}", answer=goal.label), columns, rows, best=best)


@remembered
def answers_after(staying: int, dice: int, bonus: bool, scale: int) -> dict[Answer, float]:
    """The chance of each answer, once all but so many successes are thrown again."""
    goals = range(1, len(ANSWERS))
    better = (_chances(dice, bonus, scale, goal)((_HIGH,) * staying) for goal in goals)
    reached = [Fraction(1), *better, Fraction(0)]
    return {answer: float(reached[answer.rank] - reached[answer.rank + 1]) for answer in ANSWERS}
