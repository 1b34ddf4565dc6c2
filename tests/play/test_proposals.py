"""A move is proposed, answered, then played."""

import pytest

from rpgkit import Game, RpgkitError
from tests.outside_table import ADA, BANDIT, CHIEF, EVE, RAID, drug, strike
from tests.showing import Page


@pytest.fixture
def game(tmp_path):
    return Game(RAID, [ADA, EVE, BANDIT], tmp_path / "game.jsonl")


def test_each_gives_their_own_part_in_order_and_one_move_is_played(game):
    asked = game.seat("Ada").propose(strike, helpers=["Eve"])
    assert (game.proposals, asked.waiting_for) == ((asked,), ["Bandit", "Eve"])
    game.seat("Eve").answer(asked, helps=False)
    game.seat("Bandit").answer(asked, guard=1)
    thrown = asked.their_roll().faces
    assert asked.waiting_for == ["Ada"] and not game.journal
    game.seat("Ada").answer(asked, luck=2)
    entry = asked.approve(seed=1)
    chosen = [entry.arguments[name] for name in ("target", "helpers", "guard", "luck")]
    assert chosen == ["Bandit", (), 1, 2]
    assert (entry.faces[:1], game.journal, game.proposals) == (thrown, (entry,), ())
    with pytest.raises(RpgkitError, match="settled already"):
        asked.approve()


def test_nobody_chooses_what_is_anothers(game):
    ada = game.seat("Ada")
    for move, given in [
        (strike, {"guard": 0}),
        (strike, {"modifier": 0}),
        (strike, {"who": "Eve"}),
        (drug, {"who": "Ada"}),
        ("edit", {"who": "Ada", "field": "luck", "value": 9}),
    ]:
        with pytest.raises(RpgkitError):
            ada.propose(move, **given)
    assert not game.proposals
    asked = ada.propose(strike)
    with pytest.raises(RpgkitError, match="luck is not for Bandit"):
        game.seat("Bandit").answer(asked, luck=3)
    with pytest.raises(RpgkitError, match="Nothing is asked of Eve"):
        game.seat("Eve").answer(asked)


def test_neither_a_refusal_nor_a_restart_is_a_free_reroll(game):
    asked = game.seat("Ada").propose(strike)
    asked.throw_theirs(faces=[6])
    asked.refuse("Too far")
    assert (asked.refusal, game.proposals) == ("Too far", ())
    game = Game.open(game.path)
    assert game.seat("Ada").propose(strike).approve(faces=[2]).faces == (6, 2)
    assert game.seat("Ada").propose(strike).their_roll() is None


def test_new_terms_ask_again_whoever_had_bought(game):
    asked = game.seat("Ada").propose(strike)
    game.seat("Bandit").answer(asked)
    game.seat("Ada").answer(asked, luck=1)
    with pytest.raises(RpgkitError, match="Ada may buy again"):
        asked.approve(modifier=2)
    assert asked.waiting_for == ["Ada"]
    entry = asked.approve(seed=1, modifier=2)
    assert (entry.arguments["luck"], entry.arguments["modifier"]) == (0, 2)


def test_a_refusal_is_the_same_whether_or_not_someone_is_hidden(game):
    def refusal():
        with pytest.raises(RpgkitError) as error:
            game.seat("Ada").propose(strike, target="Chief")
        return str(error.value)

    without = refusal()
    game.add(CHIEF, secret=True)
    assert refusal() == without
    assert game.seat("Ada").propose(strike).waiting_for == ["Bandit"]


def test_at_the_table_they_throw_first_and_the_odds_follow(game):
    page = Page(game.panel(strike, who="Ada"))
    page.type("or type Bandit's 1d6", "6")
    page.press("Roll for Bandit")
    assert "33.3 %" in page.text(".odds") and not game.journal  # A 5 or a 6, with skill 2.
    page = Page(Game.open(game.path).panel(strike, who="Ada"))
    page.press("Roll")
    assert Game.open(game.path).journal[-1].faces[0] == 6


@pytest.mark.parametrize("road", ["spare proposal", "call", "rest", "renaming", "undone renaming"])
def test_dice_that_are_thrown_stand_by_every_road(game, road):
    asked, spare = (game.seat("Ada").propose(strike) for _ in range(2))
    asked.throw_theirs(faces=[6])
    if road == "rest":
        game.play("rest", who="Ada")
    if "renaming" in road:
        game.edit("Ada", "name", "Zed")
        game.edit("Bandit", "name", "Prince")
    if road == "undone renaming":
        game.undo(2)
    game = Game.open(game.path)
    assert game.proposals[0].waiting_for == [game.scene.characters[-1].name]
    if road == "spare proposal":
        entry = game.proposals[1].approve(seed=1)
    else:
        entry = game.play(strike, who=game.scene.characters[0].name, seed=1)
    assert (entry.faces[0], game.proposals) == (6, ()) and spare != asked


def test_a_seat_proposes_against_someone_by_the_name_that_it_knows(game):
    game.edit("Bandit", "name", "Prince", secret=True)
    asked = game.seat("Ada").propose(strike, target="Bandit")
    assert asked.approve(seed=1).arguments["target"] == "Prince"
