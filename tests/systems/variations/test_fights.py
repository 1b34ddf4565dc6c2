"""The odds of a fight, against a twin that plays it out in plain fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import pytest

from rpgkit import Game
from rpgkit.chance.budget import watching
from rpgkit.play.forecasting.figures import Referee
from rpgkit.play.forecasting.forecasts import play_out
from rpgkit.play.forecasting.tallies import interval
from rpgkit.rules import names
from rpgkit.systems import variations as v
from rpgkit.systems.variations.combat.choices import Policy
from rpgkit.systems.variations.tactics import duel_fight
from tests.searching import wins
from tests.systems.playing import forecast_agrees, within_sampling_error
from tests.systems.variations.tables import armed, hero, power
from tests.systems.variations.test_rolls import PRINTED, exact, margin, oracle, to_odd

RANKS = {1: [6], 2: [5, 10], 3: [4, 8, 10]}


@cache
def chance_under(target):
    return oracle(margin(target) >= 0)[True]


def twin(fighters, turns, hinder):
    """Each fighter is (vitality, dexterity, celerity, level, aggravated, tiring)."""

    def down(health, side):
        return health[0] >= 4 * fighters[side][0] or health[1] >= 10

    @cache
    def blow(state, side):
        (_, dexterity, _, level, aggravated, _), foe = fighters[side], fighters[1 - side]
        penalty = sum(state[side][1] >= n for n in (3, 6, 9)) * hinder
        hits = chance_under(6 + dexterity - foe[1] - penalty)
        lost, boxes = state[1 - side]
        after = Counter({(lost, boxes): 1 - hits})
        for rolled, share in oracle(PRINTED[level - 1]).items():
            harm = rolled if aggravated else max(rolled - to_odd(foe[0], 3), 0)
            after[lost + harm, boxes + (harm if aggravated else to_odd(harm, foe[0]))] += (
                hits * share
            )
        return after

    def settle(states, second, tie=False):
        going = Counter()
        for state, share in states.items():
            fallen = [down(state[side], side) for side in (0, 1)]
            if all(fallen):
                for winner, ways in zip(WINNERS, (15, 15, 6) if tie else (0, 0, 36), strict=True):
                    ends[winner, second] += share * ways / 36
            elif any(fallen):
                ends[WINNERS[fallen[0]], second] += share
            else:
                going[state] = share
        return going

    ends, states = Counter(), Counter({((0, 0), (0, 0)): Fraction(1)})
    for second, rank in enumerate([10, *list(range(1, 11)) * turns], 1):
        for celerity in (3, 2, 1):
            due = [s for s in (0, 1) if fighters[s][2] == celerity and rank in RANKS[celerity]]
            struck, tired = Counter(), Counter()
            for state, share in states.items():
                sides = [blow(state, 1 - s) if 1 - s in due else {state[s]: 1} for s in (0, 1)]
                for (a, p), (b, q) in product(*(side.items() for side in sides)):
                    struck[a, b] += share * p * q
            for state, share in settle(struck, second, tie=True).items():
                paid = [(n + fighters[s][5] * (s in due), b) for s, (n, b) in enumerate(state)]
                tired[tuple(paid)] += share
            states = settle(tired, second)
        if rank == 10:
            rested = Counter()
            for state, share in states.items():
                rested[
                    tuple((max(n - fighters[s][0], 0), b) for s, (n, b) in enumerate(state))
                ] += share
            states = rested
    ends["neither", 10 * turns + 1] += sum(states.values())
    return +ends


WINNERS = ("first", "second", "neither")


def sheet(name, vitality, dexterity, celerity, level, aggravated, tiring):
    attack = power("aggravated_" * aggravated + "ranged_attack", level, *["tiring"] * tiring)
    scores = {"strength": 0, "vitality": vitality, "dexterity": dexterity, "celerity": celerity}
    return armed(attack, name=name, characteristics=scores)


@pytest.mark.parametrize("hinder", [False, True])
@pytest.mark.parametrize(
    "fighters",
    [
        [(2, 3, 2, 5, False, 0), (1, 2, 3, 5, False, 0)],
        [(2, 2, 2, 4, True, 0), (2, 3, 2, 6, False, 0)],
        [(1, 2, 3, 5, False, 1), (2, 4, 1, 3, True, 0)],
        [(1, 2, 2, 2, False, 1), (1, 2, 2, 3, False, 1)],
    ],
)
def test_a_fight_equals_its_twin(fighters, hinder):
    sheets = [sheet(name, *fighter) for name, fighter in zip("AB", fighters, strict=True)]
    odds = v.duel(*sheets, turns=2, wounds_hinder=hinder).odds()
    assert exact(odds) == twin(fighters, 2, hinder)


def test_a_stalemate_has_no_winner():
    wall = armed(power("defence", 9))
    assert dict(v.duel(wall, wall, turns=24).odds()) == {("neither", 241): 1}


def test_charges_run_out():
    archer = armed(
        power("aggravated_ranged_attack", 100, "charges_1"), characteristics={"strength": 0}
    )
    odds = v.duel(archer, hero(characteristics={"strength": 0})).odds("winner")
    assert exact(odds) == {"first": Fraction(15, 36), "neither": Fraction(21, 36)}


def test_the_quickest_fighters_fit_the_limits():
    blur = armed(power("ranged_attack", 9), characteristics={"celerity": 10, "vitality": 6})
    odds = v.duel(blur, blur).odds("winner")
    assert odds["first"] == odds["second"]


def test_the_summary_agrees_with_the_fight():
    fight, report = v.duel("Cinder", "Sister Maud"), v.duel_summary("Cinder", "Sister Maud")
    assert report.column("Chance")[:3] == list(fight.odds("winner").values())
    assert report.column("Seconds")[-1] == fight.odds("seconds").mean()


def test_the_next_point_depends_on_the_foe():
    ada = armed(power("ranged_attack", 7), skills=[("dodge", 4)])
    against = {
        kind: v.next_point(ada, armed(power(kind, 7)), turns=2)
        for kind in ("impulse", "ranged_attack")
    }
    assert any("Mind dodge" in label for label in against["impulse"].column("Purchase")[:3])
    assert not any("Mind" in label for label in against["ranged_attack"].column("Purchase"))
    report = against["ranged_attack"]
    gains = report.column("Gain a point")[:-1]
    assert gains == sorted(gains, reverse=True)
    tougher = ada.changed(characteristics={"vitality": 3})
    share = v.duel(tougher, armed(power("ranged_attack", 7)), turns=2).odds("winner")["first"]
    row = report.column("Purchase").index("Vitality 3")
    assert (report.column("Points")[row], report.column("Wins")[row]) == (3, share)


def test_a_fight_reports_its_progress():
    reports = []
    with watching(reports.append):
        v.duel("Bollard", "Cinder", turns=7).odds()
    assert len(set(reports)) > 10


@pytest.mark.parametrize(("hinder", "fights"), [(False, 2000), (True, 300)])
def test_played_fights_agree_with_the_duel_and_with_the_table(hinder, fights):
    first = sheet("A", 2, 4, 2, 9, False, 0).changed(boxes=3)
    second = sheet("B", 2, 3, 2, 6, True, 0)
    odds = v.duel(first, second, turns=1, wounds_hinder=hinder).odds("winner")
    fight = duel_fight(first, second, [Policy.OFFENSIVE] * 2, 1, hinder)
    won = [[*Referee(fight).moves(seed)][-1][-1].winner == 0 for seed in range(fights)]
    assert within_sampling_error(sum(won), fights, odds["first"])
    at_the_table = [play_out(fight, Game.at(v.SYSTEM, fight.scene), seed) for seed in range(20)]
    assert [played.won for played in at_the_table] == won[:20]


@pytest.mark.parametrize("policy", Policy)
def test_the_duel_equals_the_chain_of_real_moves(policy):
    first = sheet("A", 1, 3, 2, 3, False, 0).changed(skills=[("combat", 1, "", "ranged_attack")])
    second = sheet("B", 1, 2, 2, 3, True, 0)
    chained = duel_fight(first, second, [policy] * 2, 1).chance().odds("winner")
    odds = v.duel(first, second, policy, policy, turns=1).odds("winner")
    assert (chained[0], chained[1]) == (odds["first"], odds["second"])


def test_a_small_forecast_agrees_with_its_estimate_and_with_play():
    game = Game(
        v,
        [
            sheet("A", 1, 2, 2, 3, True, 0).changed(boxes=7),
            sheet("B", 1, 2, 2, 3, True, 0).changed(boxes=7),
        ],
    )
    forecast_agrees(game, ["A"], ["B"], fights=60, tactic="offensive", foes_tactic="offensive")


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    party, won, plays = [who for who in v.SYSTEM.ready_made if not who.hostile], [], 12
    for opponent in v.SYSTEM.opponents:
        asked = Game(v, [*party, opponent]).forecast(names(party), [opponent.name]).question
        won.append(sum(wins(asked, asked.tactics[0], range(plays))))
    assert (won[0], won[-1]) == (plays, 0) and any(0 < count < plays for count in won)
    assert all(interval(easier, plays)[1] >= harder / plays for easier, harder in pairwise(won))
