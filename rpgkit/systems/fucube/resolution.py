"""The action roll, from which every other roll of the game is made."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Pool, die, pool, sure
from rpgkit.rules import (
    Between,
    Erratum,
    Label,
    RpgkitError,
    Ruling,
    Term,
    is_heard,
    reason,
    rule,
    unexplained,
)
from rpgkit.systems.fucube.settings import MATCHING_DICE, MOST_EXTRA_DICE

KEPT_DICE = 5
HIGHEST_FAILURE = 3

Modifier = Annotated[int, Between(-200, 200, usual=(-5, 5))]
Scale = Annotated[int, Between(-5, 5, usual=(-1, 1))]
Dice = Annotated[int, Between(0, 100)]
Thrown = Annotated[tuple[Annotated[int, Between(1, 6)], ...], Label("Dice on the table")]

CAPPED = Ruling("A net modifier past the most extra dice, which is ±5 by the book, stops there.")
EXTRA_ANDS = Ruling(
    "Extra “and”s count for “Yes, and” and “No, and” alike: "
    "only the largest matching set among the kept dice counts."
)
SCALED = Ruling(
    "Scale never creates extra “and”s. They stand only if the dice alone gave an “and”."
)
TWO_BONUS_DICE = Erratum("The chance of a yes with two bonus dice.", printed="78 %", exact="77.3 %")


class Answer(Term):
    """In order of successes, from none to five."""

    NO_AND = "no_and", "Non, et…", "No, and…"
    NO = "no", "Non"
    NO_BUT = "no_but", "Non, mais…", "No, but…"
    YES_BUT = "yes_but", "Oui, mais…", "Yes, but…"
    YES = "yes", "Oui"
    YES_AND = "yes_and", "Oui, et…", "Yes, and…"


ANSWERS = tuple(Answer)
_YESES = Answer.YES_BUT, Answer.YES, Answer.YES_AND


class Face(NamedTuple):
    number: int
    success: bool


class Result(NamedTuple):
    answer: Answer
    successes: int
    extra_ands: int

    @property
    def yes(self) -> bool:
        return self.answer in _YESES


D6: Chance[Face] = die(6).bands(
    (HIGHEST_FAILURE, lambda number: Face(number, False)),
    otherwise=lambda number: Face(number, True),
)
FACES = {number: D6.roll(faces=[number]).outcome for number in range(1, 7)}


def dice_for(modifier: int) -> int:
    return KEPT_DICE + min(abs(modifier), MOST_EXTRA_DICE.value)


def read(kept: tuple[Face, ...], scale: int, matching: int) -> Result:
    """`matching` is the number of like faces that give the first extra “and”."""
    successes = sum(face.success for face in kept)
    answer = ANSWERS[min(max(successes + scale, 0), KEPT_DICE)]
    is_and = successes in (0, KEPT_DICE) and answer is ANSWERS[successes]
    extra_ands = max(max(map(kept.count, kept)) - matching + 1, 0) if is_and else 0
    return Result(answer, successes, extra_ands)


def read_table(thrown: Iterable[int], modifier: int, scale: int = 0) -> Result:
    """The result of dice that are already on the table."""
    kept = sorted(thrown, reverse=modifier >= 0)[:KEPT_DICE]
    return read(tuple(FACES[number] for number in kept), scale, MATCHING_DICE.value)


def _tell_throw(modifier: int) -> None:
    dice = dice_for(modifier)
    ruling = CAPPED if KEPT_DICE + abs(modifier) > dice else None
    if modifier > 0:
        reason(
            "A bonus: throw {n} dice, and keep the five highest.", n=dice, of=(), rests_on=ruling
        )
    elif modifier < 0:
        reason(
            "A penalty: throw {n} dice, and keep the five lowest.", n=dice, of=(), rests_on=ruling
        )
    else:
        reason("With no bonus or penalty, throw five dice.", of=())


def _tell_result(kept: tuple[Face, ...], scale: int, result: Result) -> None:
    reason(
        "Each 4, 5 or 6 counts, so {faces} give {count:success|successes}: “{answer}”.",
        faces=tuple(face.number for face in kept),
        count=result.successes,
        answer=ANSWERS[result.successes],
        of=(),
    )
    if scale:
        reason("Scale makes that “{answer}”.", answer=result.answer, of=(), rests_on=SCALED)
    if more := result.extra_ands:
        reason("Matching faces add {n} more “and”.", n=more, of=(), rests_on=EXTRA_ANDS)


def _keeping_five(dice: Pool[Face], modifier: int, scale: int) -> Chance[Result]:
    matching = MATCHING_DICE.value

    def answer(kept: tuple[Face, ...]) -> Result:
        result = read(kept, scale, matching)
        if is_heard():
            _tell_result(kept, scale, result)
        return result

    return (dice.highest(KEPT_DICE) if modifier >= 0 else dice.lowest(KEPT_DICE)).map(answer)


def require_whole_roll(thrown: tuple[int, ...], modifier: int) -> None:
    if len(thrown) != dice_for(modifier):
        raise RpgkitError(
            "A modifier of {modifier} throws {wanted} dice, not {given}.",
            modifier=modifier,
            wanted=dice_for(modifier),
            given=len(thrown),
        )


@rule(
    title="Action roll",
    headline="yes",
    chart="answer",
    rulings=[CAPPED, EXTRA_ANDS, SCALED, TWO_BONUS_DICE],
)
def action(modifier: Modifier = 0, scale: Scale = 0) -> Chance[Result]:
    """Throw five dice and count each 4, 5 or 6: three or more is a yes. Each point of modifier
    adds a die, up to {most_extra_dice}. A bonus keeps the five highest, and a penalty the five
    lowest."""
    if is_heard():
        _tell_throw(modifier)
    return _keeping_five(pool(dice_for(modifier), D6), modifier, scale)


@rule(headline="yes", chart="answer", example={"thrown": (1, 2, 2, 5, 6), "again": (1, 2, 2)})
def reroll(
    thrown: Thrown,
    again: Annotated[Thrown, Label("Dice to throw again")],
    modifier: Modifier = 0,
    scale: Scale = 0,
) -> Chance[Result]:
    """One point of Aura throws any of the dice again. Then the five to keep are chosen afresh."""
    require_whole_roll(thrown, modifier)
    staying = list(thrown)
    for number in again:
        if number not in staying:
            raise RpgkitError("There is no {number} left on the table to reroll.", number=number)
        staying.remove(number)
    reason(
        "Thrown again: {again}. Left on the table: {staying}.",
        again=again,
        staying=tuple(staying),
        of=(),
    )
    dice = pool(len(again), D6)
    for number in staying:
        dice = pool(1, sure(FACES[number])) | dice
    if action.current() is action:
        return _keeping_five(dice, modifier, scale)
    with unexplained():
        reading = action(modifier, scale)
    # A variant's action roll reads the dice as if they had first fallen so.
    return dice.highest(len(thrown)).map(
        lambda faces: reading.roll(faces=[face.number for face in faces]).outcome
    )


@rule(headline="yes", chart="answer")
def oracle(likelihood: Modifier = 0) -> Chance[Result]:
    """Ask any yes-or-no question about the world, and let an action roll answer it."""
    return action(likelihood)


@rule(
    title="Help",
    rulings=[Ruling("A helper's total includes useful gear, as in the fight with the cyclops.")],
)
def help_bonus(helpers: Annotated[tuple[Dice, ...], Label("Each helper's dice")] = (4,)) -> int:
    """Each helper adds half of their own dice, rounded down."""
    return sum(dice // 2 for dice in helpers)


OUTSIDE = Ruling("A task outside the concept loses the concept's dice, on top of its penalty die.")


@rule(
    rulings=[OUTSIDE],
    upfront=["concept", "assets", "obstacles"],
    summary_of=["attempt", "resist", "strike", "shoot", "brawl", "cast_spell", "release_spell"],
)
def net_modifier(
    concept: Dice = 1,
    assets: Dice = 0,
    advantages: Dice = 0,
    obstacles: Dice = 0,
    actions: Annotated[int, Between(1, 10)] = 1,
    unfamiliar: bool = False,
) -> int:
    """Add what helps and take off what hinders. Each action after the first costs a die. A task
    outside the concept costs one too, and the concept does not count for it."""
    return (-1 if unfamiliar else concept) + assets + advantages - obstacles - (actions - 1)


class Hazard(Term):
    FALL = "fall", "Chute (mètres)", "Fall (metres)"
    SUFFOCATION = "suffocation", "Asphyxie (minutes)", "Suffocation (minutes)"
    POISON = "poison", "Poison (virulence)", "Poison (virulence)"
    DISEASE = "disease", "Maladie (virulence)", "Disease (virulence)"
    EXPOSURE = "exposure", "Exposition (intensité)", "Exposure (intensity)"


MOST_VIRULENCE = 3


def require_virulence(kind: Hazard, intensity: int) -> None:
    if kind in (Hazard.POISON, Hazard.DISEASE) and intensity > MOST_VIRULENCE:
        raise RpgkitError("Virulence goes up to 3, not {value}.", value=intensity)


@rule(headline="yes", chart="answer")
def hazard(
    kind: Hazard = Hazard.FALL,
    intensity: Annotated[int, Between(0, 100, usual=(0, 6))] = 1,
    modifier: Modifier = 0,
    scale: Scale = 0,
) -> Chance[Result]:
    """Resist with a penalty die for each metre fallen, each minute without air, or each point of
    a poison, a disease or an exposure."""
    require_virulence(kind, intensity)
    net = reason("The modifier is {total}", ("", modifier), (kind, -intensity), of=())
    return action(net, scale)
