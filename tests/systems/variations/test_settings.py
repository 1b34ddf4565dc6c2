"""Each setting, worked by hand. Both games of a pair hold the very same sheets, so a cache that
crossed from one to the other would show."""

import pytest

from rpgkit import Chance, Game, RpgkitError, rule
from rpgkit.systems import variations as v
from rpgkit.systems.variations.basics.resolution import Result
from tests.showing import text
from tests.systems.variations.tables import armed, hero, power, table

# Level 7 is a die and a half, so these faces hit and do 6 + 3.
ADA, BOB, NINE = hero(characteristics={"strength": 7}), hero("Bob"), [1, 1, 6, 3]
BLOW = {"who": "Ada", "target": "Bob"}


def beside(name, value, *people):
    """The stock game, one with a house rule, and the stock game again."""
    games = [table(*people) for _ in range(3)]
    games[1].house_rule(name, value)
    return games


def margin(game, move=v.attempt, **given):
    return game.play(move, who="Ada", trait="ego", faces=[2, 2], **given).outcome.margin


def hits(game, faces, **given):
    return game.play(v.strike, **BLOW, faces=faces, **given).outcome.hit


def test_rolls_start_from_five_once_whatever_the_sheet_says():
    """Lines 488-490: 4 or 5, plus Ego 2, less a roll of 4."""
    assert [margin(game) for game in beside("base_five", True, ADA)] == [2, 3, 2]
    assert [margin(game) for game in beside("base_five", True, hero(base_five=True))] == [3, 3, 3]


def test_the_human_maximum_prices_characteristics_and_the_powers_that_raise_them():
    """Lines 369-375: Strength 6 costs 6 and not 4. A power's seventh point costs 2 and not 1."""
    who = armed(power("characteristic", 1, subject="strength"), characteristics={"strength": 6})
    games = beside("human_maximum", True, who)
    assert [game.edition.rules["balance"](who).spent for game in games] == [5, 8, 5]
    prices = [game.edition.rules["characteristic_price"]("strength", 6) for game in games]
    assert prices == [4, 6, 4]


def test_a_table_may_do_without_conceptions():
    stock, ours, _ = beside("conceptions", False, hero(frameworks=[("Kit", "conception", 12)]))
    stock.play(v.reshape, who="Ada", framework="Kit", powers=[power("flight", 4)])
    assert len(stock["Ada"].powers) == 1 and "not allow" not in text(stock.sheet("Ada"))
    with pytest.raises(RpgkitError, match="does not allow Conceptions"):
        ours.play(v.reshape, who="Ada", framework="Kit")
    assert "does not allow Conceptions" in text(ours.sheet("Ada"))


def test_equals_hit_on_the_base_of_combat():
    stock, ours, again = beside("combat_base", 8, ADA, BOB)
    assert not hits(stock, [4, 4]) and hits(ours, [4, 4, 1, 1]) and not hits(again, [4, 4])


def test_more_conscience_keeps_someone_up_and_the_story_says_why():
    """9 less a resistance of 1 fells someone with 4 × 2, and leaves 4 of 6 × 2."""
    games = beside("conscience_factor", 6, ADA, BOB)
    reopened = Game(v)
    reopened.replace_with(games[1].to_bytes())
    told = [text(game.play(v.strike, **BLOW, faces=NINE).why()) for game in (*games, reopened)]
    assert ["at 4 Conscience, of 12" in why for why in told] == [False, True, False, True]
    assert ["House rule" in why for why in told] == [False, True, False, True]
    assert "6 times Vitality" in games[1].edition.rules["full_consciousness"].words


def test_natural_resistance():
    """Vitality 2 resists 1 by the rulebook, and 2 with a divisor of 1."""
    games = beside("resistance_divisor", 1, ADA, BOB)
    entries = [game.play(v.strike, **BLOW, faces=NINE) for game in games]
    assert [game["Bob"].consciousness_lost for game in games] == [8, 7, 8]
    assert ["House rule" in text(entry.why()) for entry in entries] == [False, True, False]


def test_wounds_give_no_penalty_unless_the_game_master_asks_for_it_on_a_roll():
    """Line 589: 6 boxes give −2."""
    games = beside("wounds_hinder", False, ADA.changed(boxes=6), BOB)
    assert [margin(game) for game in games] == [0, 2, 0]
    assert [margin(game, wounds_hinder=True) for game in games] == [0, 0, 0]
    assert [margin(game, wounds_hinder=False) for game in games] == [2, 2, 2]
    stock, ours, _ = games
    assert not hits(stock, [3, 3]) and hits(ours, [3, 3, 1, 1])
    assert hits(ours, [3, 3, 1, 1], terms={"modifier": 0})
    assert not hits(ours, [3, 3], terms={"wounds_hinder": True})
    lead = ours.play(v.oppose, **BLOW, trait="ego", faces=[3, 3, 3, 3]).outcome.lead
    assert lead == 0


@pytest.mark.parametrize(("wounds", "dies"), [([10], True), ([9], False), ([5, 5], False)])
def test_ten_boxes_at_once_kill(wounds, dies):
    """Line 611. By the rulebook, Vitality 2 dies at 12 boxes."""
    games = beside("ten_boxes_kill", True, BOB)
    for game in games:
        for boxes in wounds:
            game.play(v.wound, who="Bob", boxes=boxes)
    assert [game["Bob"].boxes >= 12 for game in games] == [False, dies, False]


def first_wins(system):
    """Ada fells Bob with any blow that lands, and he can do her no harm."""
    ada = hero(characteristics={"strength": 40, "vitality": 30})
    return system.rules["duel"](ada, BOB, turns=1).odds("winner").of("first")


def test_a_duel_follows_the_settings():
    """She strikes on ranks 10, 5 and 10. Of 36 throws, 21 miss a 6 and 10 miss an 8."""
    ours = v.SYSTEM.variant("ours", settings={"combat_base": 8})
    misses = [(1 - first_wins(system)) * 36**3 for system in (v.SYSTEM, ours, v.SYSTEM)]
    assert misses == [21**3, 10**3, 21**3]


def test_a_replaced_standard_roll_reaches_blows_and_duels():
    @rule
    def check(target: int, modifier: int = 0) -> Chance[Result]:
        """Everything is easier by 2."""
        return v.check(target, modifier + 2)

    ours = v.SYSTEM.variant("easier", replace=[check])
    game, stock = Game(ours, [ADA, BOB]), table(ADA, BOB)
    assert (margin(game), margin(stock)) == (4, 2)
    assert hits(game, [4, 4, 1, 1]) and not hits(stock, [4, 4])
    assert [(1 - first_wins(system)) * 36**3 for system in (ours, v.SYSTEM)] == [10**3, 21**3]


def test_replaced_calculations_reach_what_a_sheet_keeps():
    @rule
    def natural_resistance(vitality: int) -> int:
        """Everyone resists 5."""
        return 5

    @rule
    def skill_price(skill: str, level: int = 1) -> int:
        """Every skill costs 7."""
        return 7

    ours = v.SYSTEM.variant("tougher", replace=[natural_resistance, skill_price])
    who = armed(power("skill", 1, subject="medicine"))
    found = []
    for system in v.SYSTEM, ours, v.SYSTEM:
        game = Game(system, [ADA, BOB])
        game.play(v.strike, **BLOW, faces=NINE)
        found.append((game["Bob"].consciousness_lost, system.rules["balance"](who).spent))
    assert found == [(8, 1), (4, 7), (8, 1)]
