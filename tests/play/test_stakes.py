"""Weighing luck by what is at stake must leave the estimate true."""

from dataclasses import replace

import pytest

from rpgkit.play.forecasting.figures import estimates, solved
from rpgkit.play.forecasting.stakes import Stakes
from rpgkit.rules import Fight
from tests.outside import BRAWL, Brawler, Tavern

LUCKY = replace(BRAWL.combat, luck=lambda hit: [hit])
MIGHTY = replace(LUCKY, might=lambda who, enemies: who.aim * who.health / 4)


def brawl(combat, health=4, foes_aims=(1, 5)):
    aims = zip(("Ox", "Bull", "Rat", "Weasel"), (2, 3, *foes_aims), strict=True)
    scene = Tavern(characters=[Brawler(name=name, aim=aim, health=health) for name, aim in aims])
    return Fight(combat, scene, ["Ox", "Bull"], ["Rat", "Weasel"], 2 * tuple(combat.tactics))


def test_a_blow_counts_by_its_targets_share_of_their_sides_might():
    fight = brawl(MIGHTY)
    assert Stakes(fight).of(fight.start) == pytest.approx(1 / (1 + 5))


def test_it_counts_for_nothing_once_the_fight_is_decided():
    fight = brawl(MIGHTY)
    beaten = [fight.scene[name].changed(health=1) for name in ("Rat", "Weasel")]
    later = Fight(MIGHTY, fight.scene.having(*beaten), *fight.sides, fight.tactics).start
    stakes = Stakes(fight)
    stakes.follow(later)
    assert stakes.of(later) == 0


@pytest.mark.parametrize("fight", [brawl(LUCKY), brawl(MIGHTY, foes_aims=(0, 0))])
def test_with_no_might_to_compare_every_roll_counts_the_same(fight):
    stakes = Stakes(fight)
    stakes.follow(fight.start)
    assert stakes.of(fight.start) == 1


def test_estimates_still_hold_the_exact_figure():
    fight = brawl(MIGHTY, health=2)
    exact = float(solved(fight, 10_000).wins)
    found = [list(estimates(fight, seed))[-1] for seed in range(20)]
    assert sum(figures.low <= exact <= figures.high for figures in found) >= 17
    assert sum(figures.wins for figures in found) / 20 == pytest.approx(exact, abs=0.02)
