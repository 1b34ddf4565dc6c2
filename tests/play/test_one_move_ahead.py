"""The tactic that needs no writing, in a game with a follow-up, an answer, help and a resource."""

from collections import Counter
from typing import Annotated

import pytest

from rpgkit import Game, RpgkitError, System, die, rule
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import (
    Among,
    Chapter,
    Character,
    ChosenBy,
    Combat,
    FollowUp,
    Helping,
    Opposed,
    Scene,
    Section,
    Tactic,
    Turn,
    Unless,
    oneself,
)
from rpgkit.rules.fighting.foresight import points_left

CALLS = Counter()


class Sailor(Character):
    life: int = 6
    aim: int = 6
    grit: int = 1


class Miss(FollowUp):
    target: str


class Deck(Scene):
    misses: tuple[Miss, ...] = ()


def hurt(scene, name, points):
    return scene.having(scene[name].changed(life=max(scene[name].life - points, 0)))


def paying(scene, who):
    if not who.grit:
        raise RpgkitError("No grit is left.")
    return scene.having(who.changed(grit=who.grit - 1))


@rule
def slash(
    scene: Deck,
    who: Sailor,
    target: Annotated[Sailor, Opposed(), Unless(oneself)],
    helped_by: Annotated[tuple[str, ...], Helping(), Unless(oneself)] = (),
    dodges: Annotated[bool, ChosenBy("target")] = False,
) -> Turn[Deck]:
    """A d10 of the aim or less takes 2. Each helper adds 2 to the aim, and a dodge takes 2 off."""
    CALLS["slash"] += 1
    paid = paying(scene, target) if dodges else scene
    missed = Miss(who=who.name, target=target.name).opened_in(paid)
    hits = die(10) <= who.aim + 2 * len(helped_by) - 2 * dodges
    return Turn(hits, lambda roll: hurt(paid, target.name, 2) if roll.outcome else missed)


@rule
def press(scene: Deck, miss: Miss) -> Turn[Deck]:
    """After a miss, a point of grit buys an even chance to take 1."""
    paid = miss.closed_in(paying(scene, scene[miss.who]))
    return Turn(die(2) <= 1, lambda roll: hurt(paid, miss.target, int(roll.outcome)))


@rule
def bandage(scene: Deck, who: Sailor, friend: Annotated[Sailor, Unless(oneself)]) -> Deck:
    """Someone who has 1 life left gets 3 more."""
    return scene.having(friend.changed(life=4)) if friend.life == 1 else scene


@rule
def pray(
    scene: Deck,
    who: Annotated[Sailor, Unless(lambda person: "Not yet." if person.life > 1 else "")],
    saint: Annotated[str, Among(lambda who: ["Elmo"] * who.life)] = "Elmo",
) -> Deck:
    """It does nothing. Its menu reads the sheet of someone whom it may refuse."""
    return scene


Shanty = Annotated[str, Among(lambda: list("ABCDEFGH"))]


@rule
def sing(scene: Deck, who: Sailor, shanty: Shanty) -> Deck:
    """It does nothing, in eight ways."""
    return scene


@rule
def drink(scene: Deck, who: Sailor, shanty: Shanty) -> Deck:
    """Someone who has 1 life left gets 1 more, with the right song."""
    return scene.having(who.changed(life=2)) if (who.life, shanty) == (1, "H") else scene


DECK = System(
    id="deck",
    title="Deck",
    chapters=[Chapter("Boarding", Section("Blades", slash, press, bandage, pray, sing, drink))],
    character=Sailor,
    scene=Deck,
    combat=Combat(is_down=lambda who: who.life == 0),
)


def fight(party, foes, **options):
    """Each side is a list of what its sheets change. They are named P0, P1… and F0, F1…"""
    sides = [
        [Sailor(name=f"{letter}{n}", **changes) for n, changes in enumerate(side)]
        for letter, side in (("P", party), ("F", foes))
    ]
    game = Game(DECK, [*sides[0], *sides[1]])
    return game.forecast(
        *([who.name for who in side] for side in sides), **options
    ).question.fight()


@pytest.mark.parametrize(
    "is_down", [lambda w: w.life == 0, lambda w: w.life <= 0, lambda w: not w.life]
)
def test_health_is_read_however_the_test_is_written(is_down):
    assert [points_left(is_down, Sailor(name="A", life=n)) for n in (0, 1, 7)] == [0, 1, 7]


def test_it_finishes_the_weak_and_the_target_answers():
    move = fight([{}], [{}, {"life": 2}, {}]).start.move
    assert (move.rule, move.arguments["target"], move.arguments["dodges"]) == (slash, "F1", True)


def test_it_follows_up_a_miss_whose_target_is_a_plain_text():
    played = Referee(fight([{"aim": 0}], [{}, {}])).moves(1)
    assert [next(played)[0].move.rule for _ in range(2)] == [slash, press]


def test_a_helper_must_be_worth_their_turn():
    # Two slashes at 6 beat one at 8, and one at 3 beats two at 1.
    assert not fight([{}, {}], [{}]).start.move.arguments.get("helped_by")
    assert fight([{"aim": 1}] * 2, [{}]).start.move.arguments["helped_by"] == ["P1"]


def test_an_ally_under_another_tactic_is_still_an_ally():
    idle = Tactic("idle", "", lambda seen, who: None)
    move = fight([{}], [{}, {"life": 1}], foes_tactic={"F1": idle}, foes_first=True).start.move
    assert (move.rule, move.arguments["friend"]) == (bandage, "F1")


def test_a_move_with_many_forms_is_left_out_only_if_it_never_bears_on_health():
    moves = fight([{}], [{}]).combat.moves
    assert drink in moves and sing not in moves


def test_like_enemies_are_judged_once():
    calls = []
    for foes in (2, 12):
        CALLS.clear()
        assert fight([{}], [{}] * foes).start.move.rule is slash
        calls.append(CALLS["slash"])
    assert calls[0] == calls[1]
