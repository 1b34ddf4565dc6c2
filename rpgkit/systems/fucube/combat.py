"""Combat: gear, blows, groups, and races to a goal."""

from functools import cache
from itertools import combinations
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, repeat
from rpgkit.rules import Between, Label, RpgkitError, Ruling, Term, phrase, reason, rule
from rpgkit.systems.fucube.character import BARE, Power, Value
from rpgkit.systems.fucube.resolution import SCALED, Answer, Modifier, Result, Scale, action
from rpgkit.systems.fucube.settings import BASE_SQUARES
from rpgkit.systems.fucube.spells import AND_POINTS, POINT_AN_AND

Total = Annotated[int, Between(-1000, 1000, usual=(0, 8))]
Hindrance = Annotated[int, Between(0, 3, usual=(0, 3))]
Goal = Annotated[int, Between(1, 50, usual=(1, 8))]
Forces = tuple[Annotated[int, Between(-1000, 1000)], ...]


class WeaponKind(Term):
    """In order of power, from -1."""

    UNARMED = "unarmed", "Mains nues"
    SMALL = "small", "Arme de poing"
    ONE_HANDED = "one_handed", "Arme à une main", "One-handed"
    TWO_HANDED = "two_handed", "Arme à deux mains", "Two-handed"


class Side(Term):
    ROLLER = "roller", "Lanceur"
    OPPONENT = "opponent", "Adversaire"
    TIE = "tie", "Égalité"


@rule
def initiative(concept: Value = 1, speed: Modifier = 0) -> int:
    """Add the concept and whatever makes for speed. The highest acts first; ties act at once."""
    return concept + speed


@rule(title="Squares a round")
def movement(asset: Value = 0, burden: Value = 0) -> int:
    """Move {base_squares} squares a round, plus a fitting asset, less the burden of armour."""
    return max(BASE_SQUARES.value + asset - burden, 0)


@rule
def weapon_power(kind: WeaponKind = WeaponKind.ONE_HANDED, quality: Modifier = 0) -> int:
    """From −1 for bare hands to 2 for a two-handed weapon. Quality moves it up or down."""
    return BARE + kind.rank + quality


@rule(
    example={"powers": (1, 1), "ambidexterity": 2},
    rulings=[Ruling("Without enough ambidexterity, only the better weapon counts.")],
)
def weapon_bonus(powers: tuple[Power, ...] = (), ambidexterity: Value = 0) -> int:
    """Two weapons add up, for a fighter whose ambidexterity is worth as much as both."""
    pairs = (sum(pair) for pair in combinations(powers, 2) if sum(pair) <= ambidexterity)
    return max((*powers, *pairs), default=weapon_power(WeaponKind.UNARMED))


class Blow(NamedTuple):
    answer: Answer
    yes: bool
    combat_points: int
    won_by: Side
    chosen_by: Side

    @property
    def extra_ands(self) -> int:
        return max(self.combat_points - AND_POINTS, 0)


@cache
def read_blow(result: Result) -> Blow:
    if result.yes:
        winner, loser = Side.ROLLER, Side.OPPONENT
    else:
        winner, loser = Side.OPPONENT, Side.ROLLER
    is_and = result.answer in (Answer.YES_AND, Answer.NO_AND)
    points = AND_POINTS + result.extra_ands if is_and else 1
    chooser = loser if result.answer in (Answer.YES_BUT, Answer.NO_BUT) else winner
    return Blow(result.answer, result.yes, points, winner, chooser)


@rule(
    headline="yes",
    chart="answer",
    example={"attacker": 4, "defender": 2},
    rulings=[POINT_AN_AND, SCALED],
)
def attack(attacker: Total, defender: Total, scale: Scale = 0) -> Chance[Blow]:
    """Each side adds its concept, an asset, its weapon and its armour, and the difference is the
    modifier. The winner inflicts a combat point, or two on an “and”. On a “but”, the loser chooses
    what is lost. Scale is −1 against a giant, and +1 against vermin."""
    sides = (phrase("attack"), attacker), (phrase("defence"), -defender)
    return action(reason("The modifier is {total}", *sides, of=()), scale).map(read_blow)


@rule(headline="yes", chart="answer", example={"shooter": 3}, upfront=["distance", "cover"])
def ranged_attack(
    shooter: Total,
    distance: Hindrance = 0,
    speed: Hindrance = 0,
    cover: Hindrance = 0,
    target_armour: Annotated[int, Between(-900, 900, usual=(-1, 4))] = 0,
    scale: Scale = 0,
) -> Chance[Blow]:
    """Distance, speed and cover each cost up to three dice, and the target's armour counts too."""
    return attack(shooter, distance + speed + cover + target_armour, scale)


@rule(headline="yes", chart="answer", example={"heroes": (3, 4, 2), "foes": (3, 3, 1)})
def group_fight(
    heroes: Annotated[Forces, Label("Each hero's dice")],
    foes: Annotated[Forces, Label("Each foe's dice")],
    modifier: Modifier = 0,
    scale: Scale = 0,
) -> Chance[Blow]:
    """Add up the dice of each side, and settle the whole fight with one roll."""
    sides = (phrase("attack"), sum(heroes)), (phrase("defence"), -sum(foes))
    net = reason("The modifier is {total}", *sides, (phrase("situation"), modifier), of=())
    return action(min(max(net, -100), 100), scale).map(read_blow)


class Score(NamedTuple):
    roller_points: int
    opponent_points: int

    def after(self, answer: Answer) -> "Score":
        mine, theirs = _RACE_POINTS[answer]
        return Score(self.roller_points + mine, self.opponent_points + theirs)

    def winner(self, goal: int) -> Side | None:
        if min(self) >= goal:
            return Side.TIE
        if max(self) < goal:
            return None
        return Side.ROLLER if self.roller_points >= goal else Side.OPPONENT


_RACE_POINTS = {
    Answer.YES_AND: (2, 0),
    Answer.YES: (1, 0),
    Answer.YES_BUT: (1, 1),
    Answer.NO_BUT: (0, 0),
    Answer.NO: (0, 1),
    Answer.NO_AND: (0, 2),
}
RACE = Ruling("A race ignores extra “and”s. If both sides reach the goal on one roll, it is a tie.")


class Finish(NamedTuple):
    winner: Side | None
    roller_points: int
    opponent_points: int


@rule(
    title="Race to a goal",
    headline=("winner", Side.ROLLER),
    steps="Rounds",
    rulings=[RACE],
    summary_of=["action", "race_round"],
)
def contest(modifier: Modifier = 0, goal: Goal = 3) -> Chance[Finish]:
    """One side rolls each round. A yes scores a point, or two with an “and”, and a no does the
    same for the other side. “Yes, but” scores for both, and “No, but” for neither."""
    answer = action(modifier).map(lambda result: result.answer)
    race = repeat(Score(0, 0), lambda s: answer.map(s.after), until=lambda s: s.winner(goal))
    return race.map(lambda score: Finish(score.winner(goal), *score))


def require_running(score: Score, goal: int) -> None:
    if score.winner(goal):
        raise RpgkitError("This race is over. Start another one.")
