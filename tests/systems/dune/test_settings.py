"""Each setting, worked by hand at a table where every target number is 12."""

import pytest

from rpgkit import Chance, Game, RpgkitError, rule
from rpgkit.systems import dune
from rpgkit.systems.dune.resolution import Outcome
from tests.showing import text
from tests.systems.dune.tables import FOUR, NONE, ONE, TWO, person, pools, table


def beside(name, value, **scene):
    """A game with a house rule, and then the stock game."""
    ours = table(**scene)
    ours.house_rule(name, value)
    return ours, table(**scene)


def owed(game):
    return {setback.who: setback.count for setback in game.scene.setbacks}


def test_a_19_is_a_complication_as_a_check_from_the_sheet_and_after_reopening(tmp_path):
    game = Game(dune, [person("Ana")], path=tmp_path / "game.jsonl")
    game.house_rule("complications_from", 19)
    checks = game.edition.rules["skill_test"], dune.skill_test
    assert [check(6, 6).roll(faces=[19, 18]).outcome.complications for check in checks] == [1, 0]
    tables = game, Game.open(game.path), table()
    entries = [each.play(dune.attempt, who="Ana", faces=[19, 20]) for each in tables[1:]]
    assert [entry.outcome.complications for entry in entries] == [2, 1]
    assert "reaches 19" in text(entries[0].why()) and "House rule" in text(entries[0].why())
    assert "House rule" not in text(entries[1].why())


def test_helpers_and_defenders_have_the_same_range():
    games = beside("complications_from", 19)
    for game in games:
        # Xan's two dice and Yul's, then Ana's two and Bo's.
        faces = [19, 13, 19, 12, 13, 19]
        game.play(dune.strike, who="Ana", target="Xan", helpers=["Bo", "Yul"], faces=faces)
    assert [owed(game) for game in games] == [{"Xan": 2, "Ana": 1}, {}]


def test_a_die_can_be_both_a_success_and_a_complication():
    test = dune.SYSTEM.variant("grim", settings={"complications_from": 16}).rules["skill_test"]
    for face in range(1, 21):
        got = test(9, 8).roll(faces=[face, 15]).outcome
        assert got.successes == 1 + (face <= 17) + (face == 1)
        assert got.complications == (face >= 16)
    # Three faces in 20 miss, and five are complications.
    assert test(9, 8).odds("success").of(False) * 400 == 3 * 3
    assert test(9, 8).odds("complications").of(0) * 400 == 15 * 15


@pytest.mark.parametrize(
    ("move", "given"),
    [
        (dune.oppose, {}),
        (dune.strike, {}),
        (dune.strike, {"circumstances": {"modifier": 0}}),
        (dune.target_asset, {"asset": "Sabre"}),
    ],
)
def test_a_tie_loses(move, given):
    assert [
        game.play(move, who="Ana", target="Xan", faces=ONE + ONE, **given).outcome.success
        for game in beside("ties_win", False)
    ] == [False, True]


def test_a_duel_and_a_forecast_follow_the_ties():
    ours = dune.SYSTEM.variant("ours", settings={"ties_win": False})
    pair = person("Ana", stature="minor"), person("Yul", stature="minor", side="opposition")
    # Either falls to one hit, so the first wins p + (1 - p)² p + … = 1 / (2 - p).
    for system, ties_win in (ours, False), (dune.SYSTEM, True):
        hit = dune.contest(6, 6, 6, 6, ties_win=ties_win).odds("success").of(True)
        assert system.rules["duel"](*pair).odds("winner").of("first") == 1 / (2 - hit)
        forecast = Game(system, pair).forecast(
            ["Ana"], ["Yul"], tactic="plain", foes_tactic="plain"
        )
        forecast.advance()
        assert forecast.low == forecast.high == 1 / (2 - hit)


def worked(game, **given):
    game.play(dune.start_task, name="Vault")
    game.play(dune.work_on_task, who="Ana", task="Vault", faces=ONE, **given)
    return game.scene.tasks[0].points


def test_one_success_scores_on_a_failed_test():
    assert [worked(game, difficulty=2) for game in beside("any_success_scores", True)] == [2, 0]


def test_a_pass_scores_more_on_a_task_and_on_a_foe():
    games = beside("points_a_pass", 4)
    assert [worked(game) for game in games] == [4, 2]
    for game in games:
        game.play(dune.strike, who="Ana", target="Xan", faces=NONE + ONE)
    assert [game["Xan"].harm for game in games] == [4 + 1, 2 + 1]
    assert ["House rule" in text(game.journal[-1].why()) for game in games] == [True, False]
    tasks = (game.edition.rules["extended_task"](6, 6, 0, attempts=1) for game in games)
    assert [task.odds("points").mean() for task in tasks] == [4, 2]


def test_a_larger_pool_fills_and_reopens():
    games = beside("most_momentum", 8, momentum=6)
    for game in games:
        game.play(dune.attempt, who="Ana", faces=FOUR)
        game.play(dune.bank_momentum)
    again = table()
    again.replace_with(games[0].to_bytes())
    assert [game.scene.momentum for game in (*games, again)] == [8, 6, 8]


def test_a_scene_ends_on_a_greater_loss():
    games = beside("momentum_lost", 3, momentum=5)
    for game in games:
        game.play(dune.end_scene)
    assert [game.scene.momentum for game in games] == [2, 4]


def test_two_players_bring_more_threat():
    games = beside("threat_a_player", 3)
    for game in games:
        game.play(dune.start_session)
    assert [game.scene.threat for game in games] == [6, 4]


def test_a_fourth_point_of_determination():
    ours, stock = beside("most_determination", 4)
    for game in ours, stock:
        game.edit("Ana", "determination", 3)
    ours.play(dune.gain_determination, who="Ana")
    assert ours["Ana"].determination == 4
    with pytest.raises(RpgkitError, match="already holds 3"):
        stock.play(dune.gain_determination, who="Ana")
    with pytest.raises(RpgkitError, match="3 Determination at most"):
        stock.edit("Ana", "determination", 4)


def test_buying_off_costs_more():
    games = beside("buy_off_price", 3)
    for game in games:
        game.play(dune.attempt, who="Ana", faces=[12, 20])
        game.play(dune.buy_off, who="Ana")
    assert [game.scene.threat for game in games] == [3, 2]


def test_keeping_the_initiative_costs_more():
    games = beside("keep_price", 3, momentum=4)
    for game in games:
        game.play(dune.start_conflict)
        game.play(dune.attempt, who="Ana", faces=ONE)
        game.play(dune.keep_initiative)
    assert [pools(game) for game in games] == [(0, 1, 0), (0, 2, 0)]


def test_replaced_points_reach_a_task_a_blow_and_its_pressing():
    @rule
    def task_points(quality: int = 0, momentum: int = 0) -> int:
        return 1 + 2 * quality + 2 * momentum

    game = Game(dune.SYSTEM.variant("keen", replace=[task_points]), table().scene.characters)
    assert worked(game) == 1
    game.play(dune.strike, who="Ana", target="Xan", faces=NONE + TWO)
    assert game["Xan"].harm == 1 + 2
    game.play(dune.press)
    assert game["Xan"].harm == 3 + 2


def test_a_replaced_test_reaches_both_sides_of_a_contest():
    @rule
    def skill_test(**given) -> Chance[Outcome]:
        return dune.skill_test(**given | {"focus": True})

    game = Game(dune.SYSTEM.variant("adepts", replace=[skill_test]), table().scene.characters)
    got = game.play(dune.oppose, who="Ana", target="Xan", faces=[6, 13, 6, 6]).outcome
    assert (got.difficulty, got.successes) == (2, 4)
    assert "is not the rulebook's" in text(game.journal[-1].why())
