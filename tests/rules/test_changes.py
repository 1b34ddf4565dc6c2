"""What did I change?"""

from fractions import Fraction
from typing import Annotated

import pytest

import rpgkit
from rpgkit import Chance, RpgkitError, die, rule
from rpgkit.rules import Between, Combat, Derived, Group, Setting, Tactic, Turn, find_system
from tests.outside_table import ADA, BANDIT, TARGET, Camp, Raider, climb, raid
from tests.showing import Page, markup, text

CAP = Setting("cap", 20, Between(1, 20), "The most that a skill counts for.")
PRICE = Setting("price", 2, Between(1, 5), "What a point costs.")


@rule(example={"skill": 1})
def vault(skill: Annotated[int, Between(0, 12)]) -> Chance[bool]:
    return die(20) <= min(skill, CAP.value)


@rule
def training(points: Annotated[int, Between(0, 5)]) -> int:
    return points * PRICE.value


@rule
def avalanche() -> Chance[int]:
    return rpgkit.dice("300d100kh150")


@rule
def shove(scene: Camp, who: Raider, target: Raider) -> Turn[Camp]:
    down = scene.having(target.changed(health=0))
    return Turn(die(6) >= TARGET.value, lambda roll: down if roll.outcome else scene)


SHOVING = Tactic("shove", "", lambda seen, who: shove.invite(who=who, target=seen.enemies[0]))
STOCK = raid(
    "heights",
    [vault, training, avalanche, climb, shove],
    adjustable=[TARGET, CAP, PRICE],
    ready_made=[ADA],
    opponents=[BANDIT],
    sheet=[Group("Sheet", Derived("Worth", lambda who: training(who.skill)))],
    actions=lambda scene, who: [climb.invite(who=who)],
    combat=Combat(tactics=[SHOVING], is_down=lambda who: not who.health),
)


def changes(**settings):
    return STOCK.with_settings(settings).changes()


def test_a_change_that_the_example_does_not_show_is_found_with_its_curves_and_formulas():
    [moved] = (page := changes(cap=10)).findings.moved
    before, after = ({skill: p.fraction for skill, p in line.items()} for line in moved.curves)
    assert before == {skill: Fraction(skill, 20) for skill in range(13)}
    assert after == {skill: Fraction(min(skill, 10), 20) for skill in range(13)}
    first, second = text(page).split("\nAfter\n")
    assert "skill/20" in first and "1/2" in second and "where the rulebook has 20" in first


def test_prices_sheets_and_usual_moves_are_listed_and_the_rest_is_counted():
    price, worth = changes(price=3).findings.moved
    points = price.arguments["points"]
    assert (price.before, price.after) == (2 * points, 3 * points)
    assert (worth.title, worth.before, worth.after) == ("Ada · Worth", 4, 6)
    [move] = changes(target=6).findings.moved
    assert (move.before.fraction, move.after.fraction) == (Fraction(3, 6), Fraction(1, 6))
    page = " ".join(text(changes(price=3)).split())
    assert "Checks: 1" in page and "Vault" not in page
    assert "Not compared in full (1): Avalanche." in page


def test_it_compares_with_another_edition_of_the_same_game_only():
    ours = STOCK.with_settings({"price": 3, "target": 6})
    back = ours.with_settings({"target": 4}).changes(since=ours)
    assert back.departures() == ["“Target” is back to the rulebook."]
    assert [moved.title for moved in back.findings.moved] == ["Ada · Climb"]
    with pytest.raises(RpgkitError, match="not an edition of Raid"):
        ours.changes(since=find_system("dune"))


def test_a_replaced_rule_is_compared_with_the_original():
    @rule
    def vault(skill: int) -> Chance[bool]:
        return die(10) <= skill

    [moved] = STOCK.variant("low", replace=[vault]).changes().findings.moved
    assert (moved.before.fraction, moved.after.fraction) == (Fraction(1, 20), Fraction(1, 10))


def test_the_fights_are_to_come_on_a_still_page_and_follow_in_a_live_one(tmp_path):
    still = markup(page := changes(target=6))
    # Whoever shoves first wins p / (1 - (1 - p)²): 2/3 at p = 1/2, and 6/11 at p = 1/6.
    assert "1 × Bandit 66.7 % 54.5 %" in Page(page).text()
    assert "Fights that did not move: 1." in Page(changes(price=3)).text()
    assert "still to come" in still and still == markup(page) == markup(changes(target=6))
    rpgkit.save_page(page, tmp_path / "changes.html")
    assert "<title>What did I change?" in (tmp_path / "changes.html").read_text()


def test_a_saved_page_draws_its_formulas_with_no_script(tmp_path):
    rpgkit.save_page(changes(cap=10), path := tmp_path / "changes.html")
    assert "<mfrac>" in path.read_text() and "\\frac" not in path.read_text()


def test_a_critical_is_found_though_the_headline_does_not_move():
    found = find_system("holobar").with_settings({"critical_share": 10}).changes().findings
    before, after = next(moved for moved in found.moved if moved.rule == "skill_roll").curves
    assert (before[100].fraction, after[100].fraction) == (Fraction(5, 100), Fraction(10, 100))
