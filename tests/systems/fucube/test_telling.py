"""What FuCube's moves say of themselves, and where its table goes next."""

from fractions import Fraction

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import Percent, Step, step
from rpgkit.systems import fucube
from rpgkit.views.story.journal import account_of, reasons_of
from tests.showing import Page
from tests.systems.fucube.tables import NO, SPELL, YES, YES_AND, alley, tower

STAB = {"who": "Assassin", "target": "Teich", "assets": ["Knife work"]}


def why(entry):
    return [line.text for line in reasons_of(entry)]


def events(entry):
    return list(account_of(entry).events)


def next_after(game, move, **arguments):
    game.play(move, **arguments)
    offer = game.system.next_move(game.scene, move)
    return offer.rule, dict(offer.arguments)


def test_the_ambush_in_the_alley_is_told_as_the_rulebook_counts_it():
    """Lines 408 to 432: four dice against two, and four successes."""
    entry = alley().play(fucube.strike, modifier=2, faces=[4, 4, 4, 2, 2, 5, 3], **STAB)
    assert why(entry)[:4] == [
        "Assassin has 2 dice: concept 1 + Knife work 1.",
        "Teich resists with 2 dice: concept 1 + armour 1.",
        "The modifier is 2: Assassin 2 − Teich 2 + situation 2.",
        "A bonus: throw 7 dice, and keep the five highest.",
    ]
    assert "4 successes: “Yes”" in why(entry)[4]
    assert events(entry) == ["The exchange goes to Assassin, for 1 combat point."]


def test_players_get_their_own_terms_and_none_of_a_foes():
    game = alley()
    game.play(fucube.strike, who="Teich", target="Assassin", target_asset="Knife work", seed=1)
    told = " ".join(why(players_journal(game.history)[-1]))
    assert "Teich has 1 die: concept 1 − 1 for want of a weapon + armour 1." in told
    assert "Knife work" not in told and "Assassin resists" not in told


def test_a_spell_is_told_from_its_design():
    entry = tower().play(fucube.cast_spell, who="Joniss", spell=SPELL, slower=1, seed=1)
    assert why(entry)[:2] == [
        "The spell's difficulty is 2: 2 for its effect.",
        "At that pace, the difficulty is 1: 2 − 1 step slower.",
    ]


def test_a_minion_falls_and_a_heros_fate_is_sealed():
    game = alley(aura=0)
    game.play(fucube.add_minion, name="Guard")
    assert events(game.play(fucube.lose_aura, who="Guard")) == ["Guard falls."]
    assert "fate is sealed" in events(game.play(fucube.lose_aura, who="Teich"))[0]


@pytest.mark.parametrize(
    ("move", "arguments"), [(fucube.start_session, {}), (fucube.attempt, {"who": "Assassin"})]
)
def test_unspent_points_are_asked_about_and_their_loss_is_told(move, arguments):
    game = alley()
    game.play(fucube.strike, faces=YES_AND, **STAB)
    assert "spend: 2." in step(game.scene, move, **arguments).turn.confirm
    assert "That gives up 2 unspent combat points." in events(game.play(move, **arguments))


def test_an_evening_begins_with_full_aura():
    game = alley(aura=1)
    game.start_evening("The docks")
    assert game["Teich"].aura == 4


def test_a_point_that_outlasts_its_loser_can_still_ease_the_winner():
    game = alley(conditions=["Limp"])
    game.play(fucube.add_minion, name="Guard", dice=0)
    game.play(fucube.strike, who="Teich", target="Guard", faces=YES_AND)
    game.play(fucube.spend_combat_point, who="Guard")
    assert "spend: 1." in step(game.scene, fucube.attempt, who="Teich").turn.confirm
    [offer] = game.system.prompts(game.scene)
    assert events(game.play(offer.rule, **offer.arguments)) == ["Teich is rid of “Limp”."]


def test_a_melee_shows_what_each_side_risks():
    """Five dice: 16 throws in 32 are a yes, and one in 32 is each kind of “and”."""
    shown = Step(alley().scene, fucube.strike, STAB, listening=True).turn.shows
    risk = Percent(Fraction(1, 2)), Percent(Fraction(1, 32))
    assert list(shown.rows) == [("Teich", *risk), ("Assassin", *risk)]


def test_the_panel_goes_on_to_a_point_on_a_foe_and_never_to_one_on_a_hero():
    blow = {"who": "Teich", "target": "Assassin"}
    game = alley()
    point = fucube.spend_combat_point, {"roll": "Teich", "who": "Assassin"}
    assert next_after(game, fucube.strike, faces=YES, **blow) == point
    assert next_after(game, fucube.spend_combat_point) == (fucube.strike, blow)
    assert next_after(game, fucube.strike, faces=NO, **blow) == (fucube.strike, blow)


def test_an_asset_is_not_bought_again_by_the_next_roll():
    game = Game(fucube)
    page = Page(game)
    for asset in "Quick hands", "Silver tongue":
        page.press(f"{asset} 1", ".sheet")
    assert "1 Aura" in page.text(".panel")
    page.send({"do": ["panel", "roll"]})
    assert game["Maëlle"].aura == 3
    page.press("Knows every dock 1", ".sheet")
    page.send({"do": ["panel", "roll"]})
    assert (len(game.journal), game["Maëlle"].aura, game.scene.last_roll.modifier) == (2, 3, 2)


def test_a_weakness_in_the_panel_is_a_penalty_die():
    game = Game(fucube)
    page = Page(game)
    page.press("Owes the guild", ".panel")
    page.send({"do": ["panel", "roll"]})
    assert game.scene.last_roll.modifier == 1 - 1


def test_what_experience_can_buy_is_a_button_with_its_price():
    game = alley(experience=10)
    page = Page(game)
    assert "Raise “Strong”" not in page.text(".sheet")
    assert "10 experience" in page.text(".sheet")
    page.press(
        next(b.get_text(" ", strip=True) for b in page.part().select("button") if "Ease" in b.text)
    )
    assert (game["Teich"].experience, game["Teich"].weaknesses) == (0, ())
