"""Why each result came about, what the journal tells, and where the panel goes next."""

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.systems import holobar
from rpgkit.views import luck, recap
from rpgkit.views.story.journal import account_of, reasons_of
from tests.showing import Page, text
from tests.systems.holobar.tables import SKILLS, table
from tests.systems.playing import refused

CLIMB = {"who": "Ana", "skill": "Climb"}


def why(entry):
    return [line.text for line in reasons_of(entry)]


def events(game):
    return account_of(game.journal[-1]).events


def test_a_supported_roll_is_told_in_the_order_in_which_it_is_made():
    # [75, 87] Hard is −10, and a critical support +25. [61] 65 / 20 is 3.
    game = table()
    game.play(holobar.use_skill, **CLIMB, circumstance="hard", support="Lore", faces=[3, 65])
    assert why(game.journal[-1]) == [
        "Ana needs 40 or less: Climb 50 − Hard 10.",
        "First, Ana needs 75 or less in Lore, for the support.",
        "The supporting roll is a critical, worth 25.",
        "So Ana needs 65 or less: 40 + support 25.",
        "3 or less is a critical, and 96 to 00 a fumble.",
        "Ana rolls 65: a success.",
    ]
    assert events(game) == ["Ana earns a tick in Climb."]


def test_the_players_hear_their_own_score_and_not_a_rivals():
    rival = holobar.Character(name="Cy", rival=True, skills=[("Climb", 85)])
    game = Game(holobar, [table()["Ana"], rival])
    game.play(holobar.oppose, **CLIMB, target="Cy", faces=[99])
    # [67] 10 against 17 is 15 %.
    assert "needs 15 or less" in " ".join(why(game.journal[-1]))
    theirs = " ".join(why(list(players_journal(game.history))[-1]))
    assert "Ana has 50 in Climb." in theirs and "Ana rolls 99" in theirs
    assert not any(figure in theirs for figure in ("85", "17", "15", "35"))


def test_the_journal_tells_a_fall_a_coma_and_a_death():
    game = table()
    game.play(holobar.wound, who="Ana", damage=5, faces=[26])  # [303] 5 × 5 is 25.
    assert events(game) == ["Ana loses 5 hit points, and is at 5.", "Ana collapses."]
    game.play(holobar.wound, who="Ana", damage=14)
    assert events(game)[-1] == "Ana sinks into a coma."
    game.play(holobar.end_round)  # [313, 317]
    assert events(game) == ["Ana loses 1 hit point, and is at −10.", "Ana dies."]


def test_an_illness_and_a_week_of_study_read_as_a_story():
    game = table()
    game.play(holobar.expose, who="Bo", disease="plague", faces=[76])
    game.play(holobar.expose, who="Ana", disease="plague", faces=[75])
    assert [(row[0], row[3]) for row in sorted(luck(game).rows)] == [("Ana", 0), ("Bo", 1)]
    game.play(holobar.endure, who="Ana", faces=[50])
    game.play(holobar.treat, who="Bo", patient="Ana", faces=[90])
    game.play(holobar.endure, who="Ana", faces=[10])
    assert events(game) == ["Ana is cured of Plague."]
    game.play(holobar.spend_week, who="Ana", skill="Fire", faces=[90])
    game.play(holobar.pass_time, count=1, unit="days")
    story = text(recap(game, secrets=True))
    assert "Time passes. The clock moves on by 1 day." in story
    assert not any(sign in story for sign in ("→", "›", ": no"))


@pytest.mark.parametrize(("pace", "other"), [("slow", "hasty"), ("hasty", "slow")])
def test_a_retry_past_the_twentieth_is_refused_in_words_and_no_longer_offered(pace, other):
    game = table()
    game.play(holobar.use_skill, **CLIMB, faces=[95])
    for _ in range(20):
        game.play(holobar.retry, pace=pace, faces=[95])
    refused(game, "Ana has tried again 20 times", holobar.retry, pace=pace)
    assert [offer.arguments["pace"] for offer in game.system.prompts(game.scene)] == [other]
    assert game.play(holobar.retry, pace=other, faces=[5]).outcome.success


def test_modifiers_may_add_up_past_the_range_of_any_one():
    harder = holobar.use_skill(table().scene, **CLIMB, circumstance="hard", modifier=-1000)
    assert harder.chance.odds("success").of(True) == 0


def test_a_second_enter_does_not_wound_again_and_the_dying_get_first_aid():
    game = Game(holobar)
    page = Page(game)
    page.press("Khepri")
    page.press("Take a wound")
    page.press("Apply")
    assert (game["Nasira"].hit_points, game["Khepri"].hit_points) == (13, 10)
    assert "Use a skill Read the rule" in page.text() and "Apply" not in page.text()
    game.play(holobar.wound, who="Khepri", damage=12)
    offer = game.system.next_move(game.scene, holobar.wound)
    assert (offer.rule, offer.arguments["patient"].name) == (holobar.give_first_aid, "Khepri")


def test_an_award_leads_to_each_purchase_whose_button_names_its_price():
    game = table(calling="magician", free_points=12, skills=[*SKILLS, ("Track", 50, True)])
    game.play(holobar.award_party)
    moves = [offer.rule for offer in game.system.actions(game.scene, game["Ana"])]
    assert {holobar.take_up_skill, holobar.buy_magic_die, holobar.erase_ticks} <= set(moves)
    assert moves[0] is holobar.use_skill
    page = Page(game)
    page.press("Raise a characteristic")
    assert any("2 adventure points" in button.text for button in page.part().select("button"))
    assert "12 adventure points" in page.find("Buy a magic die").text  # [153]
    page.press("Buy a magic die")
    assert game["Ana"].free_points == 2


def test_purchases_come_last_and_push_no_move_out():
    skills = [*SKILLS, ("First aid", 50, True)]
    game = table(calling="magician", free_points=12, skills=skills, hit_points=6)
    before = [offer.rule for offer in game.system.actions(game.scene, game["Ana"])]
    game.play(holobar.award_party)
    moves = [offer.rule for offer in game.system.actions(game.scene, game["Ana"])]
    assert set(before) - set(moves) == {holobar.award_points}
    assert moves[1:3] == [holobar.give_first_aid, holobar.heal]
    assert (moves[-5], moves[-1]) == (holobar.raise_skill, holobar.erase_ticks)


def test_only_those_with_a_tick_are_reminded_to_erase_it():
    game = table(skills=[("Climb", 50, True)])
    game.play(holobar.award_party)
    game.play(holobar.use_skill, who="Bo", skill="Climb", faces=[20])  # It is for the next award.
    assert [call.offer.arguments["who"].name for call in game.system.reminders(game.scene)] == [
        "Ana"
    ]


def test_an_account_names_what_its_odds_are_of():
    game = table()
    plague = game.play(holobar.expose, who="Ana", disease="plague", faces=[75])
    assert account_of(plague).title == "Ana tries not to catch Plague. Odds: 1 in 4"
    blow = game.play(holobar.wound, who="Bo", damage=6, faces=[50])  # [303] 5 × 4 is 20.
    assert account_of(blow).title == "Bo must withstand 6 damage. Odds: 1 in 5"
    fight = game.play(holobar.endure, who="Ana", faces=[50])
    game.language = "fr"
    with game.speaking():
        assert account_of(blow).title.startswith("Bo doit encaisser une blessure de 6 PV")
        assert account_of(fight).title.startswith("Ana lutte contre la maladie (Peste)")


def test_a_sheet_says_what_an_items_figure_means_and_keeps_stand_ins_from_health():
    page = Page(Game(holobar))
    assert "Spear needs STR 9 Hide armour protects for 2" in page.text(".sheet")
    health = next(g.text for g in page.part(".sheet").select(".group") if "State" in g.text)
    assert "Stand-in" not in health and "full magic points are POW" in page.text(".sheet")


def test_a_shock_roll_and_a_contests_support_are_marked_as_house_rules():
    game = table()
    game.house_rule("fumbles_from", 90)
    sides = {"target": "Bo", "target_skill": "Climb", "helper": "Ana", "support": "Lore"}
    contest = game.play(holobar.oppose, **CLIMB, **sides, faces=[40, 40])
    shock = game.play(holobar.wound, who="Ana", damage=5, faces=[20])
    for entry in contest, shock:
        assert any(line.startswith("House rule") and "90" in line for line in why(entry))
