"""Fights and arguments, on a damage table that is easy to reckon with."""

from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rpgkit
from rpgkit import Game, RpgkitError
from rpgkit.chance.budget import watching
from rpgkit.systems import galactique as g
from rpgkit.systems.galactique.combat.equilibrium import drawn, solve

STANCES = "attack", "feint", "parry"


@pytest.fixture
def plain(plain_damage):
    rpgkit.use_table("galactique.damage", plain_damage)


def outcome(chance, *faces):
    return chance.roll(faces=faces).outcome


def fighter(name, body, weapon="sword", armour="clothes", **more):
    skills = [(skill, 0) for skill in ("close_combat", "seduction", "faith", "logic")]
    scores = (*body, *body)
    return g.Character(
        name=name, characteristics=scores, skills=skills, weapon=weapon, armour=armour, **more
    )


@pytest.mark.parametrize(
    ("mine", "theirs", "blows"),
    [
        ("attack", "attack", (8, 5)),
        ("attack", "feint", (8, 0)),
        ("feint", "attack", (8, 0)),
        ("attack", "parry", (6, 0)),
        ("parry", "attack", (6, 0)),
        ("feint", "feint", (0, 0)),
        ("feint", "parry", (0, 0)),
        ("parry", "parry", (0, 0)),
    ],
)
def test_the_table_of_stances(plain, mine, theirs, blows):
    """Totals of 10 and 4, with swords of class D: half the total, plus 3."""
    exchange = g.exchange(stance=mine, their_stance=theirs)
    assert outcome(exchange, 5, 5, 2, 2)[:2] == blows
    assert outcome(exchange, 6, 6, 2, 2)[:2] == (0, 5)
    assert outcome(exchange, 6, 6, 6, 5)[:2] == (0, 0)


@pytest.mark.parametrize(
    ("mine", "theirs", "points"),
    [
        ("seduction", "seduction", (5, 2)),
        ("seduction", "faith", (0, 0)),
        ("seduction", "logic", (5, 0)),
        ("faith", "faith", (0, 0)),
        ("faith", "logic", (6, 0)),
        ("logic", "logic", (0, 0)),
    ],
)
def test_the_table_of_approaches(plain, mine, theirs, points):
    argument = g.argument(approach=mine, their_approach=theirs, relation="friendly")
    assert outcome(argument, 5, 5, 2, 2)[:2] == points


def test_ties_standoffs_and_eloquence(plain):
    assert outcome(g.exchange(their_stance="feint"), 3, 3, 2, 4)[:2] == (0, 0)
    assert list(g.exchange(stance="feint", standoff=True).odds("net")) == [0]
    assert len(g.argument(relation="hostile", eloquent=True).roll(seed=1).faces) == 3 + 4
    assert outcome(g.blow(10, 2, at_most=4), 4, 4, 4).damage == 4


@pytest.mark.parametrize(
    ("blow", "damage", "absorbs", "effect"),
    [
        (7, 0, 0, ("fit", 7, False, 0, False)),
        (8, 0, 0, ("stunned", 8, False, 0, False)),
        (12, 0, 0, ("knocked_out", 12, False, 12, False)),
        (13, 0, 0, ("knocked_out", 13, False, 13, True)),
        (12, 0, 14, ("knocked_out", 0, False, 12, False)),
        (7, 0, 6, ("fit", 1, True, 0, False)),
        (5, 20, 0, ("coma", 24, False, 0, False)),
        (1, 24, 0, ("dead", 24, False, 0, False)),
    ],
)
def test_wounds_at_a_resistance_of_24(blow, damage, absorbs, effect):
    assert g.wound_effect(blow, 24, damage, absorbs) == effect


def test_healing_and_emancipation():
    assert g.convalescence(7, 24, 7) == ("shock", 1, "hours", 0)
    assert g.convalescence(8, 24, 8, 2, True, True) == ("wounds", Fraction(1, 2), "days", 0)
    assert g.convalescence(16, 24, 8) == ("lesions", 2, "weeks", 1)
    assert g.convalescence(20, 24, 8, 2) == ("lesions", 2, "weeks", Fraction(8, 10))
    assert g.convalescence(7, 24, 7, awareness=2)[1:] == (Fraction(1, 4), "hours", 0)
    assert g.convalescence(16, 24, 8, awareness=4)[1:] == (4, "days", 2)
    swayed = [g.influence(points, 24).sway for points in (7, 8, 12, 24)]
    assert swayed == ["free", "shaken", "convinced", "subjugated"]
    assert g.emancipation(24, 8, "subjugated") == (3, "weeks")
    assert [g.crowd(n).sway for n in (4, 5, 10, 11)] == ["shaken", *["convinced"] * 2, "subjugated"]


def test_initiative_foes_holds_and_falls(plain):
    assert g.initiative([8, 9], [8, 8, 9]).odds("winner") == {"first": 1}
    assert g.initiative([8], [9], modifier=1).odds("winner")["first"] == Fraction(1, 2)
    assert g.outnumbered(7, 2, 6, "wall").odds("free_blows") == {
        0: Fraction(7, 12) ** 2,
        1: Fraction(7, 12) * Fraction(5, 12),
        2: Fraction(5, 12),
    }
    assert len(g.hold(8, 2, "high").roll(seed=1).faces) == 5
    assert g.break_free(9, 10, 7, 2).odds("success")[True] == Fraction(1, 2)
    assert [outcome(g.fall(metres, 1), 6).damage for metres in (1, 2, 5, 99)] == [3, 4, 5, 10]
    assert g.location("high", "normal") == "head"


def test_strangling_tightens(plain):
    choke = g.strangling(10, 2, 2, resistance=10, evasion=9, victim_strength=10)
    assert not outcome(choke, 4, 4, 3, 3, 2).strangled
    assert outcome(choke, 4, 4, 3, 3, 3, 4, 4, 3, 3, 2, 2, 2).strangled


def test_range(plain):
    assert [g.reach("stone", 5), g.reach("bow", 12), g.reach("rifle")] == [10, 120, 1000]
    thrown = [len(g.shot(8, 2, "rifle", m).roll(seed=1).faces) for m in (250, 333, 334, 1001)]
    assert thrown == [3, 3, 4, 0]
    assert len(g.cyborg_shot(8, 2, "rifle", 900).roll(seed=1).faces) == 2
    assert outcome(g.shot(40, 0, "rifle", 900, "hard", "precise"), *[6] * 6).damage == 15 + 5
    with pytest.raises(RpgkitError, match="not a ranged weapon"):
        g.shot(8, 2, "sword")


def test_the_grenades_twenty_metres():
    assert g.blast_radius(4) == 20
    assert [outcome(g.blast(4, squares), 3, 4) for squares in range(6)] == [28, 21, 14, 7, 0, 0]
    assert outcome(g.grenade(8, 2), 6, 6, 6, 3, 4) == (False, 4, 0)


def test_casings():
    casings = "open", "protected", "armoured"
    assert [g.breach(13, "laser", casing, 4) for casing in casings] == [9, 5, 1]
    assert [g.breach(13, "rifle", casing, 4) for casing in casings] == [9, 5, 0]
    assert [g.breach(13, "sword", casing, 4) for casing in casings] == [9, 0, 0]
    assert [g.formec_damage(blow, 8).working for blow in (26, 27)] == [True, False]
    assert [g.material_resistance(m) for m in ("verre", "cuir", "métal dur")] == [1, 7, 30]


def test_a_fight_at_the_table(plain):
    game = Game(g, [fighter("Ann", (10, 7, 7)), fighter("Bob", (8, 8, 8), armour="leather")])
    pair = {"who": "Ann", "target": "Bob"}
    game.play(g.fight, **pair, their_stance="feint", faces=[5, 5, 1, 1])
    assert (game["Bob"].damage, game["Bob"].condition) == (8 - 2, "stunned")
    # Stunned, Bob throws no dice, and his leather no longer helps.
    game.play(g.fight, **pair, faces=[1, 1])
    assert (game["Bob"].damage, game["Bob"].condition) == (6 + 4, "fit")
    game.play(g.pass_sequences)
    game.play(g.wound, who="Bob", points=12)
    game.play(g.pass_sequences, count=11)
    with pytest.raises(RpgkitError, match="knocked out"):
        game.play(g.strike, who="Bob", target="Ann")
    game.play(g.pass_sequences)
    assert game["Bob"].condition == "fit"
    rest = g.convalesce(game.scene, who="Bob").chance.roll().outcome
    assert rest == ("lesions", Fraction(11, 4), "weeks", 1)
    assert game.play(g.convalesce, who="Bob").outcome == rest[:3]
    assert game["Bob"].damage == 0


def test_an_argument_at_the_table(plain):
    game = Game(g, [fighter("Ann", (10, 12, 7)), fighter("Bob", (5, 5, 5))])
    pair = {"who": "Ann", "target": "Bob"}
    game.play(g.argue, **pair, their_approach="logic", faces=[5, 5, 6, 6])
    assert (game["Bob"].influence_lost, game["Bob"].sway) == (5, "shaken")
    game.play(g.argue, **pair, faces=[2, 2])
    assert (game["Bob"].influence_lost, game["Bob"].reeling) == (7, False)
    assert g.reflect(game.scene, who="Bob").chance.roll().outcome == (Fraction(7, 5), "hours")
    game.play(g.reflect, who="Bob")


@given(st.lists(st.integers(-4, 4), min_size=9, max_size=9))
def test_neither_side_can_do_better_than_the_equilibrium(cells):
    gains = [[Fraction(cell) for cell in cells[row::3]] for row in range(3)]
    first, second, value = solve(gains)
    assert sum(first) == sum(second) == 1 and min(*first, *second) >= 0
    assert min(sum(first[i] * gains[i][j] for i in range(3)) for j in range(3)) == value
    assert max(sum(second[j] * gains[i][j] for j in range(3)) for i in range(3)) == value


def test_a_mix_is_played_by_a_d100():
    mix = [Fraction(1, 3), Fraction(0), Fraction(2, 3)]
    assert drawn("abc", mix).odds() == {"a": Fraction(33, 100), "c": Fraction(67, 100)}


def test_the_secret_stance_follows_the_mix():
    game = Game(g, [fighter("Ann", (8, 9, 8)), fighter("Bob", (6, 10, 10))])
    advised = g.stance_mix(game["Ann"], game["Bob"], 2, 2).column("Bob")
    played = g.fight(game.scene, who="Ann", target="Bob").chance.odds("their_stance")
    assert sum(0 < share < 1 for share in advised) >= 2
    for stance, share in zip(STANCES, advised, strict=True):
        assert abs(played.of(stance) - share) <= Fraction(1, 100)


def test_the_best_number_of_dice(plain):
    means = [
        Fraction(sum(sum(t) // 2 + 3 for t in product(range(1, 7), repeat=n) if sum(t) <= 14), 6**n)
        for n in range(1, 6)
    ]
    report = g.best_dice(14)
    assert report.column("Average damage") == means
    assert report.best == means.index(max(means))


def icepool_duel(thresholds, resistances, armour, harm, both_land, needed=None):
    """The first always takes the first stance, and the second any, with two dice each."""

    def landed(stance):
        def roll(side, chosen):
            return (2 @ icepool.d6).map(lambda t: t if t <= thresholds[side][chosen] else 0)

        def read(a, b):
            return both_land(stance, a, b) if a and b else (a and harm(a), b and harm(b))

        return icepool.map(read, roll(0, 0), roll(1, stance))

    def free(side):
        return (2 @ icepool.d6).map(lambda t: harm(t) if t <= max(thresholds[side]) else 0)

    exchanges = {
        (False, False): icepool.Die([landed(stance) for stance in range(3)]),
        (False, True): free(0).map(lambda points: (points, 0)),
        (True, False): free(1).map(lambda points: (0, points)),
        (True, True): icepool.Die([(0, 0)]),
    }

    def take(body, blow, full):
        left, worn, _ = body
        if blow > worn:
            left, worn = left - (blow - worn), 0
        return (0, 0, False) if left <= 0 or blow >= full / 2 else (left, worn, blow >= full / 3)

    def step(one, other):
        if not (one[0] and other[0]):
            return one, other
        return exchanges[one[2], other[2]].map(
            lambda a, b: (take(one, b, resistances[0]), take(other, a, resistances[1])), star=True
        )

    start = (resistances[0], armour[0], False), (needed or resistances[1], armour[1], False)
    ends = icepool.Die([start]).map(step, star=True, repeat="inf")
    winners = ends.map(lambda a, b: "first" if a[0] else "second" if b[0] else "neither", star=True)
    return {winner: winners.probability(winner) for winner in winners}


def test_a_duel_equals_an_icepool_model_of_it(plain):
    def sword(total):
        return total // 2 + 3

    def both_land(stance, a, b):
        if stance == 0:
            return sword(a), sword(b)
        points = sword(max(a, b) if stance == 1 else abs(a - b))
        return points * (a > b), points * (b > a)

    ann, bob = (
        fighter("Ann", (10, 2, 2), armour="leather"),
        fighter("Bob", (5, 7, 2), armour="vest"),
    )
    model = icepool_duel([(10, 2, 2), (5, 7, 2)], (14, 14), (2, 6), sword, both_land)
    assert len(model) == 3
    assert g.duel(ann, bob, "aggressive", "random", 2, 2).odds("winner") == model


def test_a_verbal_duel_equals_an_icepool_model_of_it(plain):
    def both_land(approach, a, b):
        if approach == 0:
            return a // 2, b // 2
        return (0, 0) if approach == 1 else (a // 2 * (a > b), b // 2 * (b > a))

    ann, bob = fighter("Ann", (1, 8, 1)), fighter("Bob", (4, 5, 3))
    model = icepool_duel([(8, 1, 1), (5, 3, 4)], (10, 12), (0, 0), lambda t: t // 2, both_land, 7)
    duel = g.verbal_duel(ann, bob, "aggressive", "random", "neutral", 7, "vague", "vague")
    assert duel.odds("winner") == model


def test_duels_that_cannot_end_and_duels_that_are_over():
    tank = fighter("Tank", (9, 9, 9), "fists", "antigrav_suit")
    assert g.duel(tank, tank).odds("winner") == {"neither": 1}
    assert g.duel(tank, tank.changed(condition="coma")).odds("winner") == {"first": 1}


def test_initiative_helps_and_a_duel_reports_progress():
    twin, reports = fighter("Twin", (9, 8, 8), "staff"), []
    with watching(reports.append):
        even = g.duel(twin, twin).odds("winner")
    assert even["first"] == even["second"] and len(reports) > 3
    assert g.duel(twin, twin, initiative="first").odds("winner")["first"] > even["first"]
