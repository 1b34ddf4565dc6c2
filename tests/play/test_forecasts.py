"""The forecast, on a game small enough to work out by hand. Each system tests its own fights."""

from dataclasses import replace

import pytest
from sympy import Rational

from rpgkit import Game, RpgkitError
from rpgkit.rules import Habit, Tactic
from rpgkit.rules.fighting.fights import MOST_SCENES
from rpgkit.systems import dune, fucube, galactique, holobar
from rpgkit.views.forecasts import describe_forecast
from tests import outside
from tests.outside import BRAWL, Brawler
from tests.showing import Page, text

DUEL, FRIENDS = (["Ox"], ["Weasel"]), (["Maëlle"], ["Brannoc"])
PLAIN = {"tactic": "plain", "foes_tactic": "plain"}


@pytest.fixture
def game():
    return Game(BRAWL)


def test_a_small_fight_is_exact(game):
    # Ox lands 1 in 2, and Weasel 1 in 3. A round settles nothing 1 time in 3.
    forecast = game.forecast(*DUEL)
    assert forecast.exact and forecast.low == forecast.wins == forecast.high == Rational(3, 4)
    assert forecast.falls == {"Ox": Rational(1, 4), "Weasel": Rational(3, 4)}
    assert (forecast.rounds, forecast.stalemate) == (Rational(3, 2), 0)
    assert game.forecast(*DUEL, foes_first=True).wins == Rational(1, 2)


def test_an_estimate_says_so_holds_the_exact_figure_and_follows_its_seed(game):
    first, again, other = (game.forecast(*DUEL, exact=False, seed=seed) for seed in (1, 1, 2))
    assert not first.exact and first.low < 0.75 < first.high <= first.low + 0.1
    assert first.wins == again.wins != other.wins
    assert "stimate" in text(first) and "stimate" not in text(game.forecast(*DUEL))


def test_played_fights_are_journals_of_ordinary_moves_and_agree_with_the_odds(game):
    fights = [game.forecast(*DUEL).play(seed) for seed in range(300)]
    assert sum(fight.won for fight in fights) == pytest.approx(225, abs=25)
    for fight in fights[:20]:
        assert {entry.move for entry in fight.game.journal} == {"brawl.punch"}
        assert fight.won == (fight.game["Weasel"].health == 0)


def test_it_reads_the_sheets_as_they_stand_and_leaves_the_file_alone(tmp_path):
    game = Game(BRAWL, path=tmp_path / "game.jsonl")
    game.edit("Ox", "aim", 2)
    before = game.path.read_bytes(), game.scene
    forecast = game.forecast(*DUEL)
    forecast.play(1)
    assert forecast.wins == Rational(3, 5) and forecast.what_if().rows
    assert game.how_many(["Ox"], "Weasel").count == 1
    assert (game.path.read_bytes(), game.scene) == before


def test_one_change_of_a_rule_reaches_the_table_and_the_forecast(game, monkeypatch):
    game.edit("Weasel", "health", 2)
    assert game.forecast(*DUEL).wins == Rational(3, 4) * Rational(1, 2)
    monkeypatch.setattr(outside, "DAMAGE", 2)
    assert game.forecast(*DUEL).wins == Rational(3, 4)
    game.play(outside.punch, who="Ox", target="Weasel", faces=[1])
    assert game["Weasel"].health == 0


@pytest.mark.parametrize("exact", [None, False])
def test_a_fight_that_cannot_end_is_a_stalemate(game, exact):
    cower = Tactic("cower", "Nobody does anything.", lambda situation, who: None)
    forecast = game.forecast(*DUEL, tactic=cower, foes_tactic=cower, exact=exact)
    assert (forecast.wins, forecast.stalemate) == (0, 1)
    assert "talemate" in text(forecast) and forecast.play(1).stalemate


def test_a_side_that_is_down_has_lost(game):
    game.edit("Weasel", "health", 0)
    assert (game.forecast(*DUEL).wins, game.forecast(*DUEL[::-1]).wins) == (1, 0)


@pytest.mark.parametrize(
    ("party", "foes", "options", "message"),
    [
        (["Ox"], ["Weasle"], {}, "Weasel"),
        (["Ox"], [], {}, "someone on each side"),
        (["Ox", "Weasel"], ["weasel"], {}, "Weasel cannot be on both sides"),
        (["Ox"], [f"Rat {n}" for n in range(1, 25)], {}, "24 fighters at most"),
        (*DUEL, {"tactic": "swign"}, "swing"),
        (*DUEL, {"foes_tactic": Game(dune).system.combat.tactics[0]}, "belongs to Dune"),
    ],
)
def test_a_bad_question_is_refused_at_once(game, party, foes, options, message):
    game.add(Brawler(name="Rat"), count=24)
    with pytest.raises(RpgkitError, match=message):
        game.forecast(party, foes, **options)


def test_a_game_with_no_combat_says_so():
    with pytest.raises(RpgkitError, match="no rules for fights"):
        Game(holobar).forecast(*DUEL)


def test_how_many_draws_the_curve_and_picks_the_nearest(game):
    # Against two, Ox fells one before being hit 9 times in 14, and is then second to act.
    curve = game.how_many(["Ox"], "Weasel", wanted="1 in 3")
    wins = [forecast.wins for forecast in curve.rows.values()]
    assert wins[:2] == [Rational(3, 4), Rational(9, 14) * Rational(1, 2)]
    assert curve.count == 2 and "2 × Weasel" in text(curve)


def test_how_many_says_when_no_number_will_do(game):
    game.edit("Weasel", "aim", 0)
    curve = game.how_many(["Ox"], "Weasel")
    assert curve.count == 23 and "Still too few" in text(curve)
    assert "Already too many" in text(game.how_many(["Weasel"], "Ox"))


def test_how_many_copies_nobody_who_is_down(game):
    game.edit("Weasel", "health", 0)
    with pytest.raises(RpgkitError, match="out of the fight already"):
        game.how_many(["Ox"], "Weasel")
    table = Game(dune)
    table.add(dune.SYSTEM.opponents[-1].changed(defeated=True), count=1)
    first = table.how_many(["Lio Tessaly"], table.scene.characters[-1].name).by_count[1]
    assert not first._fight.start.over


def test_forecasts_side_by_side_show_their_stalemates(game):
    for name in ("Ox", "Weasel"):
        game.edit(name, "aim", 0)
    table = " ".join(text(game.forecast(*DUEL).what_if()).split())
    assert "Stalemate" in table and "As things stand 0 % exact – 100 %" in table


def test_a_slow_duel_is_played_to_its_end(game):
    game.edit("Ox", "aim", 0)
    game.edit("Ox", "health", 25)
    game.edit("Weasel", "aim", 1)
    fight = game.forecast(*DUEL).play(seed=1)
    assert len(fight.game.journal) > 200 and not fight.stalemate


def test_what_one_change_buys(game):
    game.copy("Weasel")
    rows = game.forecast(["Ox"], ["Weasel", "Weasel 2"]).what_if().rows
    assert rows["Without Weasel 2"].wins == Rational(3, 4)
    assert rows["The foes act first"].wins == Rational(4, 9) * rows["As things stand"].wins


def test_each_kind_of_foe_is_left_out_in_turn(game):
    game.add(game["Weasel"].changed(name="Stoat"))
    game.copy("Weasel")
    rows = game.forecast(["Ox"], ["Stoat", "Weasel", "Weasel 2"]).what_if().rows
    fewer = {label: row.question.foes for label, row in rows.items() if "Without" in label}
    assert fewer == {
        "Without Stoat": ("Weasel", "Weasel 2"),
        "Without Weasel 2": ("Stoat", "Weasel"),
    }


def test_who_begins_is_no_choice_where_the_rules_settle_it():
    assert not Game(galactique).forecast(["Brann Kessad"], ["Karia guard"]).has_first_side
    game = Game(
        dune, [w for w in dune.SYSTEM.ready_made if w.name in ("Idris Varn", "Hired blade")]
    )
    page = Page(game)
    page.press("Ask the forecast")
    assert "The foes act first" in page.text(".view")
    game.play(dune.start_conflict)
    page.press("What one change buys")
    assert "The party: Stubborn" in page.text(".view") and "act first" not in page.text(".view")


def test_someone_who_is_down_has_no_chance_to_fall(game):
    game.copy("Weasel")
    game.edit("Weasel 2", "health", 0)
    said = " ".join(text(game.forecast(["Ox"], ["Weasel", "Weasel 2"])).split())
    assert "Weasel 2 The foes already down" in said


def test_the_last_question_is_the_one_answered(game):
    page = Page(game.forecast(*DUEL))
    page.press("What one change buys")
    page.press("Show me one")
    assert page.text(".follow-on").startswith("One such fight")
    assert "As things stand" not in page.text()


def test_a_forecast_has_its_rows_before_it_has_figures(game):
    forecast = game.forecast(*DUEL)
    before = [type(block) for block in describe_forecast(forecast)]
    forecast.advance()
    assert before == [type(block) for block in describe_forecast(forecast)]


def test_a_party_with_no_foe_yet_can_ask_how_many():
    page = Page(game := Game(fucube, fucube.SYSTEM.ready_made[:1]))
    page.press("Ask the forecast")
    page.type("How many for a fair fight?", "Brass sentinel")
    assert "1 × Brass sentinel" in page.text(".follow-on") and len(game.scene.characters) == 1


def test_it_is_live_in_a_notebook(game):
    page = Page(game.forecast(*DUEL))
    assert "75" in page.text()
    page.press("Show me one")
    assert " punches Weasel" in page.text()


def test_the_changes_to_an_exact_fight_are_exact_too():
    game = Game(fucube)
    rows = game.forecast(*FRIENDS, **PLAIN).what_if().rows
    assert [label for label, row in rows.items() if not row.exact] == ["The party: Competent"]
    all_out = game.forecast(*FRIENDS, tactic="All out", foes_tactic="plain")
    assert rows["The party: All out"].wins == all_out.wins


def test_combat_points_that_are_won_and_not_yet_spent_count():
    game = Game(fucube)
    before = game.forecast(*FRIENDS, **PLAIN).wins
    game.play(fucube.strike, who="Maëlle", target="Brannoc", seed=3)
    owing = game.forecast(*FRIENDS, **PLAIN).wins
    game.play(fucube.spend_combat_point, who="Maëlle")
    assert before > owing == game.forecast(*FRIENDS, **PLAIN).wins


def test_a_foe_can_be_told_when_to_give_up(game):
    game.edit("Weasel", "health", 4)
    # Each blow that Ox needs must come before Weasel's, which acts next: 3 in 4, then 1 in 2 each.
    for nerve, blows in ("never", 4), ("badly_hurt", 2), ("hurt", 1):
        forecast = game.forecast(*DUEL, yields=nerve)
        assert forecast.wins == Rational(3, 4) / 2 ** (blows - 1) == forecast.falls["Weasel"]
    assert "At the first wound, these flee or yield" in text(forecast)
    won = next(fight for fight in map(forecast.play, range(9)) if fight.won)
    assert "Weasel flees or yields" in text(won)


def test_a_gang_breaks_once_half_of_it_is_down(game):
    game.add(Brawler(name="Rat", aim=2), count=2)
    forecast = game.forecast(["Ox"], ["Rat 1", "Rat 2"], yields={"Rat": "half_down"})
    assert forecast.low < Rational(9, 14) < forecast.high


def test_each_foe_can_have_a_tactic_of_their_own(game):
    cower = Tactic("cower", "Nobody does anything.", lambda situation, who: None)
    game.add(Brawler(name="Yokel", aim=6))
    forecast = game.forecast(["Ox"], ["Weasel", "Yokel"], foes_tactic={"Yokel": cower})
    assert forecast.wins == Rational(3, 4) and "Yokel: Cower" in text(forecast)
    with pytest.raises(RpgkitError, match="Yokel"):
        game.forecast(["Ox"], ["Weasel", "Yokel"], yields={"Yokle": "hurt"})


def test_it_says_what_a_careless_party_loses_and_by_which_habit():
    swing = BRAWL.combat.tactics[0]
    idle = Tactic("idle", "Nobody does anything.", lambda situation, who: None)
    habits = Habit("Whistling", swing), Habit("Hitting back", idle)
    tactics = [replace(swing, habits=habits), idle]
    combat = replace(BRAWL.combat, tactics=tactics, careless="idle")
    forecast = Game(BRAWL.variant("habits", combat=combat)).forecast(*DUEL)
    assert forecast.careless.wins == 0 and forecast.habits == {"Hitting back": 0.75}
    assert "careless party wins 0 %. Hitting back is worth about 75 points" in Page(forecast).text()


def test_exact_odds_of_a_tactic_that_has_none_name_those_that_do():
    with pytest.raises(RpgkitError, match="among: plain, stubborn, all_out"):
        assert Game(fucube).forecast(*FRIENDS, exact=True).wins


def test_a_fight_too_large_to_solve_is_refused_before_it_is_tried(game):
    game.add(Brawler(name="Rat", health=100), count=6)
    rats = [f"Rat {n}" for n in range(1, 7)]
    forecast = game.forecast(rats[:3], rats[3:], exact=True)
    with pytest.raises(RpgkitError, match="too large for exact odds"):
        assert forecast.wins
    assert forecast._fight.scenes_left == MOST_SCENES
