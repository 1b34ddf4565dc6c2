"""What wounds and influence allow at the table, and what they leave on the sheet."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.systems import galactique as g

PAIR = {"who": "Ann", "target": "Bob"}


@pytest.fixture
def game(plain_damage):
    """Ann and Bob have 8 everywhere, so 24 of each resistance. A sword does half the total + 3."""
    game = Game(g)
    game.use_table("damage", plain_damage)
    names = "close_combat", "ranged_combat", "seduction", "faith", "logic"
    sheet = {"characteristics": (8,) * 6, "skills": [(name, 0) for name in names]}
    for name in PAIR.values():
        game.add(g.Character(name=name, weapon="sword", **sheet))
    return game


@pytest.mark.parametrize("move", [g.strike, g.shoot], ids=["strike", "shoot"])
def test_the_stunned_cannot_take_the_initiative(game, move):
    game.play(g.wound, who="Ann", points=8)
    with pytest.raises(RpgkitError, match="Ann cannot act: stunned"):
        game.play(move, **PAIR)
    game.play(g.pass_sequences)
    assert game.play(move, **PAIR, faces=[1, 1, 1]).outcome.hit


def test_damage_typed_up_to_the_resistance_is_a_coma(game):
    game.edit("Bob", "damage", 24)
    with pytest.raises(RpgkitError, match="in a coma"):
        game.play(g.strike, who="Bob", target="Ann")
    # Only Ann's dice are asked for, and any more damage kills.
    assert game.play(g.fight, **PAIR, faces=[2, 2]).outcome.taken == 0
    assert game["Bob"].condition == "dead"


def test_the_subjugated_do_not_argue_back(game):
    game.edit("Bob", "sway", "subjugated")
    bout = game.play(g.argue, **PAIR, faces=[6, 6]).outcome
    assert (bout.taken, bout.their_stance) == (0, None)


def test_a_listener_who_is_already_convinced_has_lost_the_duel(game):
    game.edit("Bob", "sway", "convinced")
    assert g.verbal_duel(game["Ann"], game["Bob"]).odds("winner") == {"first": 1}


def test_a_doctor_must_be_awake(game):
    game.play(g.wound, who="Sister Maelis", points=22)
    with pytest.raises(RpgkitError, match="Sister Maelis cannot act"):
        game.play(g.convalesce, who="Ann", doctor="Sister Maelis")


def test_a_blow_of_more_than_half_disables_the_part_until_it_heals(game):
    game.play(g.wound, who="Ann", points=12, height="low")
    assert game["Ann"].disabled == ()
    game.add(game["Bob"].changed(name="Cy", characteristics=(20,) * 6))
    # Four dice to the head, for 20 / 2 + 3 points out of 24.
    game.play(g.strike, who="Cy", target="Bob", height="high", faces=[5] * 4)
    assert (game["Bob"].damage, game["Bob"].disabled) == (13, ("head",))
    game.play(g.convalesce, who="Bob")
    assert game["Bob"].disabled == ()


def test_a_blow_can_be_pulled_in_an_exchange(game):
    game.play(g.fight, **PAIR, their_stance="attack", at_most=2, faces=[4, 4, 3, 3])
    assert (game["Bob"].damage, game["Ann"].damage) == (2, 6 // 2 + 3)


def test_a_modifier_such_as_superstrength_raises_the_threshold(game):
    both = {"their_stance": "attack", "modifier": 2, "their_modifier": -1}
    bout = game.play(g.fight, **PAIR, **both, faces=[5, 5, 4, 4]).outcome
    assert (bout.dealt, bout.taken) == (10 // 2 + 3, 0)
    for move in (g.strike, g.shoot):
        assert game.play(move, **PAIR, modifier=8, faces=[6, 5, 5]).outcome.hit
        assert not game.play(move, **PAIR, modifier=8, faces=[6, 6, 5]).outcome.hit


@pytest.mark.parametrize(
    ("metres", "allowed"),
    [
        (1, (True, True, False)),
        (2, (True, False, True)),
        (5, (True, False, True)),
        (6, (False, False, True)),
    ],
)
def test_distance_says_how_foes_can_fight(metres, allowed):
    assert g.engagement(metres) == allowed
