"""Each setting away from the rulebook's value, beside a stock game. Lines are the rulebook's."""

from fractions import Fraction

import pytest

from rpgkit import Game, RpgkitError, rule
from rpgkit.rules import DAY, step
from rpgkit.systems import galactique as g
from rpgkit.systems.galactique.terms import Armour, Condition, Height
from rpgkit.systems.galactique.wounds import Protection, Wound
from tests.showing import text

PAIR = {"who": "Ann", "target": "Bob"}


def table(system=g.SYSTEM, **sheet):
    """Ann and Bob have 8 everywhere, so 24 of each resistance and 8 of each evasion."""
    game = Game(system)
    skills = [(name, 0) for name in ("close_combat", "ranged_combat", "faith")]
    sheet = {"characteristics": (8,) * 6, "skills": skills, "weapon": "sword"} | sheet
    game.add(g.Character(name="Ann", **sheet))
    game.add(g.Character(name="Bob", hostile=True, **sheet))
    return game


def both(name, value, **sheet):
    ours = table(**sheet)
    ours.house_rule(name, value)
    return ours, table(**sheet)


def edition(**settings):
    return g.SYSTEM.variant("ours", settings=settings)


def test_quick_qualities_take_the_bonus():
    """[39]"""
    ours = edition(quality_bonus=6).rules["quick_qualities"]
    assert ours().roll(faces=[1, 5]).outcome == (7, 11)
    assert g.quick_qualities().roll(faces=[1, 5]).outcome == (5, 9)


def test_lacking_a_skill_costs_the_penalty_in_a_test_and_after_reopening(tmp_path):
    """Three dice show 4 or less in 4 ways, and 6 or less in 20."""
    ours, stock = both("unskilled_penalty", 4)
    ours.save(tmp_path / "game.jsonl")
    given = {"who": "Ann", "skill": "tactics", "seed": 1}
    entries = [ours.play(g.use_skill, **given)]
    entries += [
        game.play(g.use_skill, **given) for game in (Game.open(tmp_path / "game.jsonl"), stock)
    ]
    assert [entry.odds for entry in entries] == [Fraction(n, 216) for n in (4, 4, 20)]


def test_the_penalty_reaches_a_defender_and_marks_no_skilled_test():
    """Bob's 5 is over 8 − 4, and within 8 − 2. Ann's 12 misses."""
    games = both("unskilled_penalty", 4, skills=[("faith", 0)])
    given = PAIR | {"their_stance": "attack", "faces": [6, 6, 2, 3]}
    assert [game.play(g.fight, **given).outcome.taken > 0 for game in games] == [False, True]
    skilled = games[0].play(g.use_skill, who="Ann", skill="faith", seed=1)
    assert "House rule" not in text(skilled.why())


def test_with_no_penalty_a_merchant_without_valuation_still_loses_two_rolls():
    """[1585]"""
    game = Game(edition(unskilled_penalty=0))
    game.play(g.chart_sector, number=7)
    world = next(world for world in game.scene.sector.worlds if world.civilised >= 3)
    game.play(g.travel, world=world.name)
    for _ in range(world.tech_level - 2):
        game.play(g.survey_market, who="Brann Kessad", seed=1)
    with pytest.raises(RpgkitError, match="finds nothing more"):
        game.play(g.survey_market, who="Brann Kessad", seed=1)


@pytest.mark.parametrize("move", [g.evade, g.struggle], ids=["evade", "struggle"])
def test_an_evasion_takes_its_dice(move):
    """[708, 1014]: 8 or less comes in 26 ways on two dice, and 56 on three."""
    games = both("evasion_dice", 2)
    for game in games:
        game.edit("Ann", "held_by", "Bob")
    entries = [game.play(move, who="Ann", seed=1) for game in games]
    assert [entry.odds for entry in entries] == [Fraction(26, 36), Fraction(56, 216)]


@pytest.mark.parametrize(
    ("move", "stances"),
    [
        (g.fight, {"stance": "parry", "their_stance": "parry"}),
        (g.fight, {"stance": "parry", "their_stance": "parry", "manner": {"at_most": 9}}),
        (g.argue, {"approach": "faith", "their_approach": "faith"}),
    ],
    ids=["fight", "fight in some manner", "argue"],
)
def test_in_a_standoff_an_idle_pair_lands_nothing(move, stances):
    """[847, 917]"""
    games = both("standoff", True)
    exchanges = [step(game.scene, move, **PAIR, **stances).turn.chance for game in games]
    assert [max(exchange.odds("dealt")) > 0 for exchange in exchanges] == [False, True]


def test_the_switch_still_decides_a_standoff():
    ours, _ = both("standoff", True)
    given = {"stance": "parry", "their_stance": "parry", "manner": {"standoff": False}}
    assert ours.play(g.fight, **PAIR, **given, faces=[2, 3, 6, 6]).outcome.dealt > 0


@pytest.mark.parametrize(
    ("name", "value", "points", "conditions"),
    [
        ("stun_share", 4, 6, ["stunned", "fit"]),
        ("knockout_share", 3, 8, ["knocked_out", "stunned"]),
    ],
)
def test_a_share_of_resistance_stuns_or_knocks_out(name, value, points, conditions):
    """[956, 958]: 24 ÷ 4 = 6, and 24 ÷ 3 = 8."""
    games = both(name, value)
    entries = [game.play(g.wound, who="Bob", points=points) for game in games]
    assert [game["Bob"].condition for game in games] == conditions
    assert f"resistance ÷ {value}" in text(entries[0].why())


def test_the_shares_of_a_blow_leave_arguments_alone():
    """[1304]: 7 is under a third of 24."""
    assert edition(stun_share=6, knockout_share=4).rules["influence"](7, 24).sway == "free"


def test_a_stun_at_the_tables_share_stops_the_second_shot(plain_damage):
    """A pistol's 2 + 2 does less than 8, and 4 at least, which is 24 ÷ 6."""
    games = both("stun_share", 6, weapon="pistol")
    for game in games:
        game.use_table("damage", plain_damage)
        game.edit("Ann", "skills", [("ranged_combat", 1)])
        game.play(g.stand_apart, metres=20)
    ours, stock = (step(game.scene, g.exchange_fire, **PAIR).turn.chance for game in games)
    assert ours.roll(faces=[2, 2]).outcome.taken == 0
    assert stock.roll(faces=[2, 2, 2, 2]).outcome.taken > 0


def test_long_range_begins_at_the_tables_share():
    """[1049, 1061]: 80 m is past 300 ÷ 4. 8 or less comes in 70 ways on four dice, 56 on three."""
    games = both("range_share", 4, weapon="pistol")
    entries = [game.play(g.shoot, **PAIR, metres=80, seed=1) for game in games]
    assert [entry.odds for entry in entries] == [Fraction(70, 1296), Fraction(56, 216)]


def test_one_runs_at_the_tables_pace():
    games = both("running_pace", 12)
    for game in games:
        game.play(g.stand_apart, metres=20)
        game.play(g.close_in, **PAIR)
    assert [game["Ann"].position for game in games] == [12, 5]


def test_a_medibloc_and_a_logimec_give_the_tables_help():
    """[972]: 7 ÷ (8 + 6) hours, for 7 ÷ (8 + 3). [1746]: 14 or less on three dice, for 11."""
    games = both("machine_aid", 6, damage=7)
    given = {"who": "Bob", "doctor": None, "medibloc": True}
    times = [game.play(g.convalesce, **given).outcome.time for game in games]
    assert times == [Fraction(1, 2), Fraction(7, 11)]
    odds = [game.play(g.hypnotise, **PAIR, logimec=True, seed=1).odds for game in games]
    assert odds == [Fraction(196, 216), Fraction(135, 216)]


def test_a_retreat_lasts_the_tables_days():
    """[1545]"""
    games = both("retreat_days", 30, skills=[("telepathy", 1)])
    for game in games:
        game.play(g.train_psi, who="Ann", discipline="telepathy", seed=1)
    assert [game.scene.clock.time_of("Ann") for game in games] == [30 * DAY, 365 * DAY]


def test_the_export_tax_is_paid_at_the_tables_rate():
    """[1660]"""
    games, paid = both("tax_rate", 30, credits=10_000), []
    for game in games:
        game.play(g.chart_sector, number=7)
        here, there, *_ = game.scene.sector.worlds
        game.play(g.travel, world=here.name)
        game.edit("Ann", "cargo", [("Tools", 4, 100)])
        paid.append(game.play(g.travel, world=there.name).outcome.tax)
    base = next(row.base_price for row in g.house_tables.RESOURCES.rows if row.goods == "Tools")
    assert paid == [30 * base, 10 * base]


def test_a_duel_and_a_forecast_follow_a_setting_and_agree():
    pair, ours = ("Brann Kessad", "Karia guard"), edition(knockout_share=4)
    duel = ours.rules["duel"](*pair, metres=0).odds("winner")["first"]
    assert duel == Game(ours).forecast(pair[:1], pair[1:], tactic="wary", foes_tactic="wary").wins
    assert duel != g.duel(*pair, metres=0).odds("winner")["first"]


def test_two_who_always_parry_never_end_a_duel_in_a_standoff():
    wall = g.Character(name="Wall", characteristics=(3, 3, 9, 7, 7, 7), weapon="sword")
    duel = edition(standoff=True).rules["duel"](wall, wall, "strongest", "strongest")
    assert duel.odds("winner")["neither"] == 1


def test_a_replaced_rule_of_wounds_reaches_every_harm():
    @rule
    def wound_effect(blow: int, resistance: int, damage: int = 0, absorbs: int = 0) -> Wound:
        """Any blow kills."""
        return g.wound_effect(blow, resistance, damage, absorbs)._replace(condition=Condition.DEAD)

    deadly = g.SYSTEM.variant("ours", replace=[wound_effect])
    for move, given in (
        (g.wound, {"who": "Bob", "points": 1}),
        (g.strike, PAIR | {"faces": [1, 1, 1]}),
        (g.take_fall, {"who": "Bob", "faces": [1, 1, 1]}),
    ):
        games = table(deadly), table()
        for game in games:
            game.play(move, **given)
        assert [game["Bob"].condition for game in games] == ["dead", "fit"]


def test_a_replaced_rule_of_armour_reaches_a_wound():
    @rule
    def protection(armour: Armour = Armour.VEST, height: Height = Height.MIDDLE) -> Protection:
        """Even clothes absorb 4."""
        return Protection(4)

    games = table(g.SYSTEM.variant("ours", replace=[protection])), table()
    for game in games:
        game.play(g.wound, who="Bob", points=5, height="middle")
    assert [game["Bob"].damage for game in games] == [1, 5]
