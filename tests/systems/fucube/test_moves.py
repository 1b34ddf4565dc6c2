"""What each move does to the table."""

from rpgkit.systems import fucube
from tests.systems.fucube.tables import SPELL, YES, alley, tower
from tests.systems.playing import offers, refused


def test_a_component_saves_no_more_than_its_aspect_adds():
    for effect, left in {"trick": -2, "alter": 0, "control": 0, "life": 1}.items():
        game = tower(components=[("Routine", "effect", 3)])
        game.play(
            fucube.prepare_spell, who="Joniss", spell={"effect": effect}, components=["Routine"]
        )
        assert game["Joniss"].prepared_spells[0].difficulty == left
        assert game["Joniss"].components == ()


def test_a_roll_that_wrote_a_spell_down_cannot_be_rerolled():
    game = tower()
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES)
    assert {"write_spell", "pay_reroll"} <= offers(game).keys()
    game.play(fucube.write_spell)
    assert offers(game).keys() == {"spend_combat_point"}
    refused(game, "already written down", fucube.pay_reroll, dice=[1])


def test_the_points_of_a_good_spell_are_not_offered_against_its_mage():
    game = tower()
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES)
    assert offers(game)["spend_combat_point"] == {"who": "Assassin"}
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=[1, 2, 2, 3, 6])
    assert offers(game)["spend_combat_point"] == {"who": "Joniss"}


def test_a_new_session_refills_aura_and_clears_the_dice():
    game = alley(aura=0)
    game.play(fucube.act, who="Teich", modifier=-1, faces=[1, 1, 2, 2, 3])
    game.play(fucube.start_session)
    assert (game["Teich"].aura, offers(game)) == (4, {})
    refused(game, "no roll on the table", fucube.pay_reroll)


def test_only_a_weakness_lifts_negative_aura():
    game = alley(aura=0, aura_not_bought=1, experience=100)
    refused(game, "not negative", fucube.cheat_fate, who="Teich", weakness="Scar")
    game.play(fucube.lose_aura, who="Teich")
    refused(game, "Only a weakness", fucube.gain_aura, who="Teich")
    refused(game, "Only a weakness", fucube.raise_aura, who="Teich")
    game.play(fucube.start_session)
    assert (game["Teich"].aura, list(offers(game))) == (-1, ["cheat_fate"])
    game.play(fucube.cheat_fate, who="Teich", weakness="scar")
    assert (game["Teich"].aura, game["Teich"].weaknesses[0].value) == (0, 2)


def test_an_object_keeps_more_aura_than_it_has_dice():
    game = alley()
    game.play(fucube.add_minion, name="Bridge", dice=0, aura=2)
    game.play(fucube.add_minion, name="Guard", dice=5, aura=1)
    assert game["Bridge"].advice() == []
    game.play(fucube.lose_aura, who="Bridge")
    game.play(fucube.start_session)
    assert (game["Bridge"].aura, game["Guard"].aura) == (2, 1)
