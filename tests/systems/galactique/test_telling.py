"""What the moves say of themselves, and where the table goes next."""

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.systems import galactique as g
from rpgkit.views import recap
from rpgkit.views.story.journal import account_of, reasons_of
from tests.showing import Page, text, words
from tests.systems.galactique.test_evening import BRANN, GUARD, ORIANE, PIM, on_forge
from tests.systems.galactique.test_every_path import AB, pair, person

PAIR = {"who": BRANN, "target": GUARD}


def why(entry):
    return [line.text for line in reasons_of(entry) if not line.text.startswith("It rests on")]


def story(entry):
    return list(account_of(entry).events)


def exchanged():
    game = Game(g)
    game.play(g.fight, **PAIR, precision="normal", their_stance="feint", faces=[3, 4, 3, 2, 5])
    return game


def test_an_exchange_is_told_from_the_thresholds_to_the_stun():  # 889-962
    entry = exchanged().journal[-1]
    assert why(entry) == [
        "Brann Kessad needs 11 or less: Strength 9 + Close combat 2.",
        "With height “Middle” and precision “Normal”, Brann Kessad throws 3 dice.",
        "Karia guard needs 10 or less: Dexterity 9 + Close combat 1.",
        "With height “Middle” and precision “Vague”, Karia guard throws 2 dice.",
        "Brann Kessad rolls 10: a success.",
        "Karia guard rolls 7: a success.",
        "Attack against Feint: only the higher total lands.",
        "Sword, of class D, does 9 for a total of 10 on 3 dice.",
        "Karia guard takes 7: 9 − Leather 2.",
        "Karia guard is at 7 damage, for a resistance of 26.",
        "A blow of 9 reaches Karia guard's resistance ÷ 3, which stuns.",
    ]
    assert story(entry) == [
        "Sequence 1 begins.",
        "Karia guard takes 7 damage, after armour.",
        "Karia guard's armour no longer covers the body.",
        "Karia guard is stunned.",
    ]


def test_the_players_get_their_own_terms_and_none_of_a_foes():
    told = " ".join(why(players_journal(exchanged().history)[-1]))
    assert "Strength 9 + Close combat 2" in told and "rolls 10" in told
    assert "Dexterity 9" not in told and "26" not in told


def test_gravity_and_a_missing_skill_are_terms():  # 344
    game = on_forge()
    game.play(g.travel, world="Mire")
    entry = game.play(g.use_skill, who=BRANN, skill="bribery", characteristic="strength")
    terms = "Strength 9 − 3 for the gravity − 2 for lacking Bribery"
    assert why(entry)[0] == f"Brann Kessad needs 4 or less: {terms}."


def test_the_recap_tells_a_rest_and_a_voyage_in_words():  # 970-978
    game = on_forge()
    game.play(g.wound, who=GUARD, points=11)
    # 11 of 26 is counted in days, and 11 / Endurance 9 is a day and 5 1/3 hours.
    game.play(g.convalesce, who=GUARD)
    told = " ".join(text(recap(game, secrets=True)).split())
    assert "rests for 1 day and 6 hours" in told and "They land on Forge" in told
    assert not [word for word in ("Unit", "Time:", "+ Visit", "→") if word in told]


def test_nobody_is_lucky_in_a_mishap():
    mishaps = {rule.name for rule in g.SYSTEM.rules.values() if rule.mishap}
    assert mishaps == {"check_up", "wear", "risk_infection", "infection", "hide_lot", "smuggle"}


def test_a_melee_shows_what_each_side_risks():
    # Each is wounded when the other rolls 9 or less on two dice: 30 in 36.
    page = Page(pair())
    page.surface.panel.open(g.fight.invite(**AB, their_stance="attack"))
    page.send({"hello": True})
    assert "A 83.3 % 0 % 0 % B 83.3 % 0 % 0 %" in page.text(".panel")


def test_a_trade_leads_from_landing_to_a_price_that_the_button_names():
    page = Page(game := on_forge())
    page.surface.panel.open(g.travel.invite(world="Hub"))
    page.send({"hello": True})
    assert not page.part(".panel .bars")
    game.undo()
    page.surface.panel.open(g.travel.invite(world="Forge"))
    page.send({"hello": True})
    for _ in range(1 + 6):  # The landing, and tech level 4 + Valuation 2 rolls.
        page.send({"do": ["panel", "roll"]})
    assert "Ask a price" in page.text(".panel h2")
    page.type("or type Oriane Velt's 2d6", "1 2")
    page.press("Roll")
    assert "Haggle" in page.text(".panel h2")
    page.type("or type Oriane Velt's 3d6, then any more", "4 4 5")
    page.type("or type Oriane Velt's 4d6", "4 4 5 1")
    page.press("Roll")
    assert words(page.part(".roll small")) == "1620 credits"
    page.send({"do": ["panel", "roll"]})
    assert game[ORIANE].credits == 4000 - 1620 and "Use a skill" in page.text(".panel h2")


def test_spare_parts_name_their_price():  # 1844
    page = Page(Game(g))
    page.surface.panel.open(g.buy_spares.invite(who=PIM, item="Skimmer"))
    page.send({"hello": True})
    assert words(page.part(".roll small")) == "20 credits"


def test_a_fight_goes_on_to_whoever_is_next_and_stops_with_the_last_foe():
    game = Game(g, [person("A"), person("C"), person("B", hostile=True)])
    game.play(g.fight, **AB, their_stance="attack", faces=[6] * 4)
    assert g.SYSTEM.next_move(game.scene, g.fight).arguments == {"who": "C", "target": "B"}
    game.edit("B", "damage", 21)
    assert g.SYSTEM.next_move(game.scene, g.fight).rule is g.use_skill


@pytest.mark.parametrize("move", [g.wound, g.throw_grenade, g.buy_spares, g.travel, g.train_psi])
def test_the_panel_never_waits_to_hurt_or_spend_again(move):
    assert g.SYSTEM.next_move(Game(g).scene, move).rule is g.use_skill


def test_one_foe_within_reach_is_enough_to_offer_blows():  # 731
    foes = [person(name, hostile=True, position=at) for name, at in (("B", 5), ("C", 40))]
    game = Game(g, [person("A", weapon="sword"), *foes])
    assert g.fight in [offer.rule for offer in g.SYSTEM.actions(game.scene, game["A"])]


def test_cargo_of_no_listed_kind_is_carried():
    game = on_forge()
    game.edit(ORIANE, "cargo", [("Silk", 4, 10)])
    game.play(g.travel, world="Hub")
    assert (game[ORIANE].cargo[0].goods, game[ORIANE].credits) == ("Silk", 4000)
