import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError
from rpgkit.play.moves.patches import diff, patched
from rpgkit.play.moves.stored import restore, store
from rpgkit.systems import dune, fucube, holobar
from tests.showing import text


def test_undo_and_redo_restore_whole_scenes():
    game = Game(fucube)
    start = game.scene
    game.play(fucube.attempt, who="Maëlle", aura=2, seed=1)
    played = game.scene
    assert game["maelle"].aura == 2
    game.undo()
    assert (game.scene, game.journal) == (start, ())
    game.redo()
    assert game.scene == played


def test_a_new_move_forgets_what_was_undone():
    game = Game(fucube)
    game.note("first")
    game.undo()
    game.note("second")
    with pytest.raises(RpgkitError, match="no move to redo"):
        game.redo()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"aura": 5}, "costs 5 Aura, and Maëlle has 4"),
        ({"aura": 1, "faces": [1, 2]}, "die 3 is wanted"),
        ({"assets": ["Quick hand"]}, "Did you mean Quick hands"),
    ],
)
def test_a_refused_move_changes_nothing(arguments, message):
    game, told = Game(fucube), []
    game.subscribe(lambda: told.append(True))
    start = game.scene
    with pytest.raises(RpgkitError, match=message):
        game.play(fucube.attempt, who="Maëlle", **arguments)
    assert (game.scene, game.journal, told) == (start, (), [])


def test_the_journal_keeps_arguments_faces_and_result():
    entry = Game(dune).play(dune.attempt, who="Idris Varn", skill="Mobilité", faces=[2, 20])
    assert (entry.move, entry.faces) == ("dune.attempt", (2, 20))
    assert (entry.arguments["who"], entry.arguments["skill"]) == ("Idris Varn", "move")
    assert (entry.outcome.successes, entry.outcome.complications) == (1, 1)


def test_a_subscription_returns_its_own_undo():
    game, told = Game(fucube), []
    stop = game.subscribe(lambda: told.append(True))
    game.note("heard")
    stop()
    game.note("unheard")
    assert told == [True]


def test_a_game_refuses_what_belongs_to_another():
    game = Game(fucube)
    with pytest.raises(RpgkitError, match="not a rule of FuCube"):
        game.play(dune.end_scene)
    with pytest.raises(RpgkitError):
        game.add(holobar.SYSTEM.ready_made[0])
    with pytest.raises(RpgkitError, match="stands twice"):
        game.add(fucube.Character(name="Maëlle"))


def test_a_renamed_character_can_still_reroll():
    game = Game(fucube)
    game.play(fucube.attempt, who="Maëlle", seed=1)
    game.edit("Maëlle", "name", "Mael")
    game.play(fucube.pay_reroll, dice=[1], seed=1)
    assert game["Mael"].aura == 3


def test_an_old_journal_opens_without_its_rules(tmp_path):
    path = tmp_path / "game.jsonl"
    Game(fucube, path=path).play(fucube.attempt, who="Maëlle", aura=1, faces=[6, 5, 4, 4, 2, 1, 1])
    path.write_bytes(path.read_bytes().replace(b"fucube.attempt", b"fucube.long_gone"))
    game = Game.open(path)
    assert game["Maëlle"].aura == 3
    assert "Long gone" in text(game.journal[0])
    assert game.journal[0].outcome.answer == "yes"


def test_a_fraction_in_an_outcome_comes_back_exact():
    assert restore(json.loads(json.dumps(store([Fraction(12, 11), 3]))), "") == (
        Fraction(12, 11),
        3,
    )


VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.text("ab", max_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=8,
)


@given(VALUES, VALUES)
def test_a_patch_turns_one_state_into_the_other(before, after):
    untouched = json.dumps(before)
    assert patched(before, json.loads(json.dumps(list(diff(before, after))))) == after
    assert json.dumps(before) == untouched


def test_an_invitation_is_played_or_opened_as_it_stands():
    game, offer = Game(fucube), fucube.lose_aura.invite(who="Maëlle")
    assert game.panel(offer).arguments == {"who": "Maëlle"}
    game.play(offer)
    assert game["Maëlle"].aura == 3
