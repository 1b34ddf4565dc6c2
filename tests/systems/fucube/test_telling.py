"""What FuCube's moves say of themselves, and where its table goes next."""

from fractions import Fraction

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import Percent, Step, step
from rpgkit.systems import fucube
from rpgkit.systems.fucube.experience import advances
from rpgkit.views.story.journal import account_of, reasons_of
from tests.showing import Page, words
from tests.systems.fucube.tables import (
    ASSASSIN,
    MAGE,
    NO,
    NO_BUT,
    SPELL,
    TEICH,
    YES,
    YES_AND,
    YES_BUT,
    alley,
    tower,
)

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


def test_the_panel_goes_on_to_a_point_whoever_lost():
    blow = {"who": "Teich", "target": "Assassin"}
    game = alley()
    point = fucube.spend_combat_point, {"roll": "Teich", "who": "Assassin"}
    assert next_after(game, fucube.strike, faces=YES, **blow) == point
    assert next_after(game, fucube.spend_combat_point) == (fucube.strike, blow)
    point = fucube.spend_combat_point, {"roll": "Teich", "who": "Teich"}
    assert next_after(game, fucube.strike, faces=NO, **blow) == point


def test_following_the_panel_wounds_a_hero_who_loses():
    """Line 431: on a no, the target inflicts a combat point."""
    page = Page(game := alley())
    page.press("Strike", ".actions")
    page.send({"do": ["panel", "faces", 0], "value": "1 2 2 3 6"})
    page.press("Roll")
    assert page.text(".roll") == "Apply 1 of Teich's Aura" and page.reply["focus"] == "panel"
    assert "Assassin chooses what this point does." in page.text(".panel")
    page.send({"do": ["panel", "change", "set", ["condition"]], "value": "Cut"})
    assert page.text(".roll") == "Apply 1 point, to give Teich “Cut”"
    page.send({"do": ["panel", "change", "set", ["condition"]], "value": ""})
    page.press("Apply")
    assert game["Teich"].aura == 3


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("faces", [YES_AND, YES, YES_BUT, NO_BUT, NO])
@pytest.mark.parametrize("spell", [True, False])
def test_what_outlives_a_roll_says_whose_it_was(spell, faces, language):
    game = Game(fucube, [MAGE, ASSASSIN, TEICH])
    game.language = language
    if spell:
        game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=faces)
    else:
        game.play(fucube.strike, who="Joniss", target="Assassin", modifier=2, faces=faces)
    game.play(fucube.attempt, who="Teich", modifier=-1, faces=YES)
    with game.speaking():
        offers = [o for o in game.system.prompts(game.scene) if o.arguments["roll"] == "Joniss"]
        texts = [o.label for o in offers] + [r.text for r in game.system.reminders(game.scene)]
    assert texts and all("Joniss" in text for text in texts)


def test_losses_read_plainly_in_french():
    game = alley(aura=0)
    game.language = "fr"
    game.play(fucube.strike, who="Teich", target="Assassin", faces=NO)
    lost, dropped = game.play(fucube.lose_aura, who="Teich"), game.play(fucube.start_session)
    with game.speaking():
        assert why(lost) == ["Teich passe à −1 PA."]
        assert "1 point de Combat non dépensé est perdu." in events(dropped)


def test_armour_stands_under_its_own_heading():
    groups = [words(group) for group in Page(alley()).part(".sheet").select(".group")]
    assert "Armour Leather" in groups


@pytest.mark.parametrize("query", ["experience", "expérience"])
def test_searching_for_experience_finds_a_raise_and_its_price(query):
    page = Page(alley(experience=3))
    assert "Raising an asset costs 20 experience" in page.text(".sheet")
    page.send({"do": ["search", "find"], "value": query})
    page.press("Raise an asset", ".search")
    assert "This costs 20 experience, and Teich has 3." in page.text(".panel")


def test_every_purchase_asks_first():
    game = tower(experience=99, aura_not_bought=1, weaknesses=["Shy"], grimoire=[SPELL])
    game.edit("Joniss", "assets", ["Learned"])
    offers = list(advances(game["Joniss"]))
    assert len({offer.rule for offer in offers}) == 6
    assert all(step(game.scene, o.rule, **o.arguments).turn.confirm for o in offers)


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
    page.press("Apply")
    assert not game.journal and "Spend 10 of Teich's experience?" in page.text()
    page.press("Go ahead")
    assert (game["Teich"].experience, game["Teich"].weaknesses) == (0, ())
