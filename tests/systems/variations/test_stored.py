"""Files written in the first format go on opening."""

from pathlib import Path
from shutil import copy

from rpgkit import Game, load
from rpgkit.systems import variations as v

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"


def test_a_stored_character():
    who = load(FIXTURES / "variations-character.toml")
    assert (who.boxes, who.consciousness_lost, v.balance(who).spent) == (3, 7, 90)
    assert who.powers[0].modifiers[0].kind == "piercing"


def test_a_stored_game_goes_on(tmp_path):
    game = Game.open(copy(FIXTURES / "variations-game.jsonl", tmp_path))
    assert (game["Cinder"].boxes, game["Street tough"].conditions[0].kind) == (4, "blindness")
    game.play(v.strike, who="Sister Maud", target="Street tough", weapon="Staff", faces=[6, 6])
    assert game.scene.combat.holding == ()
