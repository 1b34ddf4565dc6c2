"""Each setting away from the rulebook's value, beside a stock game. Lines are the rulebook's."""

from fractions import Fraction

import pytest

from rpgkit import Chance, Game, RpgkitError, pool, rule, sure
from rpgkit.rules import step
from rpgkit.rules.state.running import Running
from rpgkit.systems import holobar
from rpgkit.systems.holobar.diseases import Change
from rpgkit.systems.holobar.resolution import Degree, Result
from rpgkit.views import recap
from tests.showing import Page, text
from tests.systems.holobar.tables import foretold, table, ticks

ILL = {"illnesses": ["cholera"]}


def ours(ana=None, **settings):
    game = table(**ana or {})
    for name, value in settings.items():
        game.house_rule(name, value)
    return game


def degree(game, *faces, **given):
    given = {"who": "Ana", "skill": "Herbs"} | given
    return game.play(holobar.use_skill, faces=faces, **given).outcome.degree


def test_at_a_tenth_05_against_60_is_a_critical_as_a_check_from_the_sheet_and_reopened(tmp_path):
    """[61]: 60 / 10 = 6, where 60 / 20 = 3."""
    tenth = holobar.SYSTEM.variant("ours", settings={"critical_share": 10})
    assert tenth.rules["skill_roll"](60).roll(faces=[5]).outcome.degree is Degree.CRITICAL
    assert holobar.skill_roll(60).roll(faces=[5]).outcome.degree is Degree.SUCCESS
    game = ours(critical_share=10)
    game.save(tmp_path / "game.jsonl")
    assert [degree(each, 5) for each in (game, table())] == ["critical", "success"]
    assert degree(Game.open(tmp_path / "game.jsonl"), 5) is Degree.CRITICAL


def test_the_share_of_criticals_reaches_a_helper_and_the_roll_that_follows():
    """[75]: Bo's 05 gives +25, and 85 / 10 = 8. By the book it gives +10, and 70 / 20 = 3."""
    games = ours(critical_share=10), table()
    assert [degree(game, 5, 8, helper="Bo") for game in games] == ["critical", "success"]
    assert [degree(game, 5, 85, helper="Bo") for game in games] == ["success", "failure"]


def both(ana=None, **settings):
    return ours(ana, **settings), ours(ana)


def test_the_odds_of_a_supported_move_follow_the_settings():
    """[75]: Bo's 60 gives +25 on 6 faces, +10 on 54, nothing on 30 and −25 on 10."""
    game = ours(critical_share=10, fumbles_from=91)
    move = step(game.scene, holobar.use_skill, who="Ana", skill="Herbs", helper="Bo")
    fumbles = move.map(lambda scene: bool(scene.fumbles)).odds()[True]
    entry = game.play(holobar.use_skill, who="Ana", skill="Herbs", helper="Bo", seed=1)
    assert fumbles == Fraction(10, 100)
    assert entry.odds == Fraction(6 * 85 + 54 * 70 + 30 * 60 + 10 * 35, 10_000)


def test_01_need_not_be_a_critical_and_the_switch_still_decides():
    """[61]: 10 / 20 rounds down to 0."""
    assert [degree(g, 1, skill="Swim") for g in both(critical_on_01=False)] == [
        "success",
        "critical",
    ]
    assert degree(ours(critical_on_01=False), 1, skill="Swim", modifier=5) is Degree.SUCCESS
    assert degree(ours(critical_on_01=False), 1, skill="Swim", critical_on_01=True) == "critical"
    aid = {"who": "Ana", "skill": "Swim", "patient": "Bo", "faces": [1]}
    entries = [g.play(holobar.give_first_aid, **aid) for g in both(critical_on_01=False)]
    assert [entry.outcome.degree for entry in entries] == ["success", "critical"]


def test_the_01_of_a_contests_helper_follows_the_setting():
    """[67, 75]: equal skills need 50, and then 60 after a success or 75 after a critical."""
    given = {"who": "Ana", "skill": "Climb", "target": "Bo", "helper": "Ana", "support": "Swim"}
    entries = [g.play(holobar.oppose, **given, faces=[1, 70]) for g in both(critical_on_01=False)]
    assert [entry.outcome.success for entry in entries] == [False, True]


def test_fumbles_start_where_the_table_says_for_a_skill_and_a_disease():
    """[57, 243]."""
    assert [degree(game, 91) for game in both(fumbles_from=91)] == ["fumble", "failure"]
    for game, virulence in zip(both(ILL, fumbles_from=91), (10, 5), strict=True):
        game.play(holobar.endure, who="Ana", faces=[91])
        assert game["Ana"].illnesses[0].virulence == virulence
    said = foretold(ours(fumbles_from=100).scene, holobar.use_skill, who="Ana", skill="Herbs")
    assert "00 alone a fumble" in said and "“Lowest fumble” is 100" in said


def test_an_expert_learns_only_from_a_critical():
    """[106, 166]: Herbs is 60 and Fire 70, and 40 is a plain success in both."""
    for game, learnt in zip(both(expert_from=60), (([], 70), (["Herbs"], 75)), strict=True):
        degree(game, 40)
        game.play(holobar.spend_week, who="Ana", skill="Fire", faces=[40])
        assert (ticks(game["Ana"]), game["Ana"].skill("Fire")) == learnt


def test_a_share_of_an_award_is_tied():
    """[121]: of 6 + 1 points, a quarter rounds up to 2, and a half to 4."""
    for game, points in zip(both(tied_share=25), ((2, 5), (4, 3)), strict=True):
        game.play(holobar.award_points, who="Ana", shared=6)
        assert (game["Ana"].tied_points, game["Ana"].free_points) == points


@pytest.mark.parametrize(
    ("setting", "move", "given", "prices"),
    [
        ({"skill_cost": 2}, holobar.raise_skill, {"skill": "Climb", "gain": "10"}, [12, 6]),
        ({"unticked_cost": 3}, holobar.raise_skill, {"skill": "Climb", "gain": "10"}, [9, 6]),
        ({"magic_die_cost": 8}, holobar.buy_magic_die, {}, [8, 12]),
    ],
)
def test_the_prices_of_advancing(setting, move, given, prices):
    """[139, 145, 153]."""
    games = both({"free_points": 20, "calling": "magician"}, **setting)
    for game in games:
        game.play(move, who="Ana", **given)
    assert [20 - game["Ana"].free_points for game in games] == prices


@pytest.mark.parametrize(("points", "offered"), [(2, []), (3, ["Ana: +5 in Climb, for 3 points"])])
def test_a_purchase_is_offered_at_the_tables_price(points, offered):
    ana = {"skills": [("Climb", 50, True)], "tied_points": points, "spending": True}
    game = ours(ana, skill_cost=3)
    with Running(game.scene):
        assert [offer.label for offer in game.system.prompts(game.scene)] == offered


def test_a_characteristic_is_bought_up_to_the_tables_limit():
    """[133]."""
    game, stock = both({"free_points": 5, "characteristics": [15]}, characteristic_limit=16)
    game.play(holobar.raise_characteristic, who="Ana")
    assert (game["Ana"].score("strength"), game["Ana"].free_points) == (16, 3)
    for each, limit in (game, 16), (stock, 15):
        with pytest.raises(RpgkitError, match=f"past {limit}"):
            each.play(holobar.raise_characteristic, who="Ana")


@pytest.mark.parametrize("move", [holobar.spend_week, holobar.read_papyrus])
def test_study_gives_the_tables_gain(move):
    """[164, 175]."""
    for game, fire in zip(both(study_gain=2), (72, 75), strict=True):
        game.play(move, who="Ana", skill="Fire", faces=[20])
        assert game["Ana"].skill("Fire") == fire


def test_a_forced_march_may_be_the_faster():
    """[212]."""
    trip = {"legs": [(120, "road")], "travel": "forced_march"}
    faster = holobar.SYSTEM.variant("ours", settings={"forced_march": 60}).rules["journey"]
    assert (faster(**trip).days, holobar.journey(**trip).days) == (2, 4)
    assert holobar.daily_distance("forced_march") == 30


@pytest.mark.parametrize(("penalty", "needed"), [(1, 50), (2, 35)])
def test_the_healers_penalty_is_the_tables_unless_another_is_given(penalty, needed):
    """[295]: Herbs 60, less 5 for each of 2 lost points, or less 25 for a virulence of 15."""
    ill = {"illnesses": [("cholera", 15, 2)]}

    def odds(game, **given):
        return game.play(holobar.treat, who="Bo", patient="Ana", seed=1, **given).odds * 100

    assert [odds(game) for game in both(ill, healers_penalty=penalty)] == [needed, 60]
    assert odds(ours(ill, healers_penalty=penalty), modifier=10) == needed + 10
    assert odds(ours(ill, healers_penalty=penalty), penalty="none") == 60


def test_rest_heals_at_the_tables_rate_and_the_senseless_rest_until_they_wake():
    for game, hit_points in zip(both({"hit_points": 2}, daily_healing=3), (8, 4), strict=True):
        game.play(holobar.rest, who="Ana", days=2)
        assert game["Ana"].hit_points == hit_points
    games = both({"hit_points": -4, "stabilised": True}, daily_healing=4)
    for game, hit_points in zip(games, (2, -2), strict=True):
        game.play(holobar.pass_time, count=2, unit="days")
        assert game["Ana"].hit_points == hit_points


def test_death_comes_at_the_tables_depth_though_two_games_share_a_sheet():
    """[313, 317]: a hit point goes each round."""
    ana = holobar.Character(name="Ana", hit_points=-12)
    game, stock = Game(holobar, [ana]), Game(holobar, [ana])
    game.house_rule("death_below", 15)
    with pytest.raises(RpgkitError, match="Ana is dead"):
        stock.play(holobar.heal, who="Ana")
    assert "Dying: Ana" in Page(game).text() and "Dying" not in Page(stock).text()
    game.play(holobar.heal, who="Ana")
    game.play(holobar.pass_time, count=1, unit="minutes")
    assert game["Ana"].hit_points == -15 and "Ana dies." in recap(game)


def always(name, result):
    """A game in which one check always gives the same result, and throws no die."""

    def check(**given) -> Chance[Result]:
        return sure(result)

    check.__name__ = name
    variant = holobar.SYSTEM.variant("always", replace=[rule(check)])
    dead = holobar.Character(name="Cy", hit_points=-10, skills=[("Dream", 5)])
    return Game(variant, [*table(**ILL).scene.characters, dead])


AID = holobar.give_first_aid, {"who": "Bo", "skill": "Swim", "patient": "Ana"}
HERBS = holobar.treat, {"who": "Bo", "patient": "Ana"}
DREAM = holobar.last_dream, {"who": "Cy"}


@pytest.mark.parametrize(
    ("name", "move", "given"),
    [
        ("skill_roll", holobar.use_skill, {"who": "Ana", "skill": "Swim", "helper": "Bo"}),
        (
            "skill_roll",
            holobar.use_skill,
            {"who": "Ana", "skill": "Swim", "modifier": -1000, "failures": 9},
        ),
        ("skill_roll", holobar.supported_roll, {"skill": 5, "support": 5}),
        ("skill_roll", holobar.keep_trying, {"skill": 5}),
        ("skill_roll", *AID),
        ("skill_roll", *HERBS),
        ("skill_roll", *DREAM),
        ("first_aid", *AID),
        ("treatment", *HERBS),
        ("dream_roll", *DREAM),
    ],
)
def test_a_replaced_check_makes_every_roll_of_its_moves(name, move, given):
    entry = always(name, Result(Degree.CRITICAL)).play(move, **given, faces=[])
    assert entry.outcome.degree is Degree.CRITICAL


def test_a_replaced_check_reaches_a_retry_a_disease_and_a_papyrus():
    game = always("first_aid", Result(Degree.FAILURE))
    game.play(AID[0], **AID[1])
    assert game.play(holobar.retry, faces=[]).outcome.degree is Degree.FAILURE
    game = always("illness_roll", Change.EASES)
    assert game.play(holobar.illness, disease="plague", constitution=3, faces=[]).outcome.cured
    game.play(holobar.endure, who="Ana", faces=[])
    assert game["Ana"].illnesses == ()
    game = always("characteristic_roll", Result(Degree.SUCCESS))
    game.play(holobar.read_papyrus, who="Ana", skill="Fire", faces=[])
    assert game["Ana"].skill("Fire") == 75


def test_a_replaced_weight_reaches_the_load_of_a_shared_sheet():
    @rule
    def weight(**given) -> int:
        return 7

    ana = holobar.Character(name="Ana", items=[("Purse", "coins", 300), ("Pack", "kit", 1)])
    assert ana.load == 2
    with holobar.SYSTEM.variant("heavy", replace=[weight]).in_force():
        assert ana.load == 14
    assert ana.load == 2


@pytest.mark.parametrize("faces", [(20, 90), (90, 20)])
def test_why_names_the_die_that_a_variant_keeps(faces):
    @rule
    def skill_roll(**given) -> Chance:
        """Roll twice, and keep the better."""
        return pool(2, holobar.skill_roll(**given)).highest(1).map(lambda kept: kept[0])

    game = Game(holobar.SYSTEM.variant("twice", replace=[skill_roll]))
    entry = game.play("use_skill", who="Khepri", skill="Old scripts", faces=faces)
    assert "Khepri rolls 20" in text(entry.why())
