"""The one step of play, who may take it, and the names that it keeps whole."""

from typing import Annotated

import pytest
from sympy import Rational

from rpgkit import Game, RpgkitError, die, repeat, rule
from rpgkit.rules import Character, Record, Refers, Scene, Turn, step
from tests.outside import BRAWL, Brawler, Tavern, punch
from tests.showing import Page


@pytest.fixture
def game():
    return Game(BRAWL, [Brawler(name="Ox", health=2), Brawler(name="Weasel", aim=2, health=2)])


def swing(scene):
    return step(scene, punch, who="Ox", target="Weasel")


def test_steps_chain_and_leave_the_game_alone(game):
    health = swing(game.scene).then(swing).map(lambda scene: scene["Weasel"].health).odds()
    assert dict(health) == {0: Rational(1, 4), 1: Rational(1, 2), 2: Rational(1, 4)}
    assert not game.journal and game["Weasel"].health == 2


def test_a_process_of_steps_ends_once_scenes_merge_on_a_key(game):
    def health(scene):
        return scene["Weasel"].health

    # The noise grows without end, so these scenes are finitely many only by their key.
    def to_the_end(start):
        return repeat(start, lambda now: swing(now.scene).merged(health), lambda now: now.key == 0)

    fight = swing(game.scene).merged(health).then(to_the_end)
    assert list(fight.map(lambda now: now.key).odds()) == [0]


def test_a_step_rolls_as_the_game_plays(game):
    after = swing(game.scene).roll(faces=[3]).outcome
    game.play(punch, who="Ox", target="Weasel", faces=[3])
    assert after == game.scene and after["Weasel"].health == 1


def test_a_move_that_reads_its_dice_says_why_it_has_no_odds():
    @rule
    def shout(scene: Tavern) -> Turn[Tavern]:
        return Turn(die(6), lambda roll: scene.changed(noise=len(roll.dice)))

    assert step(Tavern(), shout).roll().outcome.noise == 1
    with pytest.raises(RpgkitError, match="reads its dice"):
        step(Tavern(), shout).odds()


def test_one_objection_gives_the_menu_and_the_refusal(game):
    game.add(Brawler(name="Sot", health=0))
    for who, target, reason in (("Sot", "Ox", "on the floor"), ("Ox", "Ox", "other than Ox")):
        with pytest.raises(RpgkitError, match=reason):
            game.play(punch, who=who, target=target)
    offered = Page(game.panel(punch, who="Ox")).part().select("input[type=radio]")
    assert [choice["value"] for choice in offered] == ['"Ox"', '"Weasel"', '"Weasel"']


def test_a_reference_follows_a_renaming_and_lets_go_on_a_removal(game):
    game.edit("Ox", "rival", "Weasel")
    game.edit("Weasel", "name", "Stoat")
    assert game["Ox"].rival == "Stoat"
    game.remove("Stoat")
    assert game["Ox"].rival == ""
    game.undo()
    assert game["Ox"].rival == "Stoat"


def test_a_record_that_cannot_do_without_its_reference_goes_with_it():
    class Debt(Record):
        debtor: Annotated[str, Refers("characters")]
        coins: int = 1

    class Inn(Scene):
        debts: tuple[Debt, ...] = ()

    @rule
    def leave(scene: Inn) -> Inn:
        return scene.changed(characters=scene.characters[1:])

    inn = Inn(characters=[Character(name="A"), Character(name="B")], debts=["A", "B"])
    assert step(inn, leave).roll().outcome.debts == (Debt(debtor="B"),)
