"""Each setting, worked by hand, and the checks that a variant can replace."""

from fractions import Fraction

import pytest

from rpgkit import Chance, Game, RpgkitError, rule
from rpgkit.systems import fucube
from rpgkit.systems.fucube.advice import best_reroll
from rpgkit.systems.fucube.combat import Blow
from rpgkit.systems.fucube.resolution import Result
from rpgkit.systems.fucube.spells import Casting
from tests.showing import text
from tests.systems.fucube.tables import ASSASSIN, MAGE, SPELL, TEICH, YES, YES_AND, alley, tower

# The assassin's concept and dagger make 1 die, and Teich's concept, fists and leather 1 too.
BLOW = {"who": "Teich", "target": "Assassin"}


def beside(name, value, **teich):
    """A game with a house rule, and then the stock game."""
    ours = alley(**teich)
    ours.house_rule(name, value)
    return ours, alley(**teich)


def test_more_extra_dice_are_thrown_and_rerolled():
    ours, stock = games = beside("most_extra_dice", 7)
    entries = [game.play(fucube.attempt, who="Teich", modifier=9, seed=1) for game in games]
    assert [len(game.scene.last_roll.thrown) for game in games] == [12, 10]
    # A no is two successes at most: 1 + 12 + 66 ways in 2¹², and 1 + 10 + 45 in 2¹⁰.
    assert [1 - entry.odds for entry in entries] == [Fraction(79, 4096), Fraction(56, 1024)]
    assert ["House rule" in text(entry.why()) for entry in entries] == [True, False]
    ours.play(fucube.pay_reroll, dice=[12], faces=[6])
    assert (ours.scene.last_roll.thrown[11], stock["Teich"].aura - ours["Teich"].aura) == (6, 1)


def test_points_outlast_a_change_of_the_dice_but_the_reroll_does_not():
    game = alley()
    game.play(fucube.strike, **BLOW, modifier=5, faces=YES + [1] * 5)
    game.house_rule("most_extra_dice", 2)
    with pytest.raises(RpgkitError, match="same dice"):
        game.play(fucube.pay_reroll, dice=[1], faces=[6])
    game.play(fucube.spend_combat_point, who="Assassin")
    assert game["Assassin"].aura == ASSASSIN.aura - 1


def test_four_alike_give_one_extra_and_where_the_rulebook_gives_two():
    games = beside("matching_dice", 4)
    for game in games:
        game.play(fucube.strike, **BLOW, faces=[4, 4, 4, 4, 5])
    assert [game.scene.last_roll.points_left for game in games] == [2 + 1, 2 + 2]
    for game in games:
        game.play(fucube.pay_reroll, dice=[1], faces=[6])
    assert [game.scene.last_roll.points_left for game in games] == [2, 2 + 1]


def test_the_advice_counts_matching_dice_as_its_own_game_does():
    ours, stock = beside("matching_dice", 4)
    # Either pair becomes a triple if the 6 is thrown again. Four alike take two dice of a pair.
    assert best_reroll(tuple(YES_AND), 0, 0, 6)[0] == Fraction(1, 3)
    chances = [
        game.edition.rules["reroll_advice"](thrown=YES_AND).rows[0][2].fraction
        for game in (ours, stock)
    ]
    # Keeping 4 and 4, three dice give all 4s, or two 4s and a 5 or a 6 in any order.
    assert chances == [Fraction(1 + 2 * 3, 216), Fraction(1, 3)]


def test_attacks_are_secret_and_other_rolls_are_not():
    games = beside("secret_fights", True)
    assert [game.play(fucube.attempt, who="Teich", seed=1).secret for game in games] == [False] * 2
    assert [game.play(fucube.strike, **BLOW, faces=YES).secret for game in games] == [True, False]
    assert games[0].play(fucube.pay_reroll, dice=[1], faces=[6]).secret


def test_squares_a_round():
    games = beside("base_squares", 8)
    assert [game.edition.rules["movement"](2, 1) for game in games] == [9, 6]


def test_a_new_character_has_fewer_assets():
    games = beside("free_assets", 1)
    assert [game.edition.rules["starting_assets"](1) for game in games] == [2, 3]
    warning = "has 2 assets, not 3"
    assert [warning in text(game.sheet("Teich")) for game in games] == [True, False]


def test_advancing_is_cheaper():
    games = beside("price_a_point", 4, experience=50)
    for game in games:
        game.play(fucube.raise_asset, who="Teich", asset="Strong")
        game.play(fucube.ease_weakness, who="Teich", weakness="Scar")
    assert [game["Teich"].experience for game in games] == [50 - 8 - 4, 50 - 20 - 10]


def test_a_weakness_earns_less():
    games = beside("refund_a_point", 2)
    for game in games:
        game.play(fucube.take_weakness, who="Teich", weakness="Gambler", value=3)
    assert [game["Teich"].experience for game in games] == [6, 15]


def under(*replacements):
    return Game(fucube.SYSTEM.variant("ours", replace=replacements), [TEICH, ASSASSIN, MAGE])


def deadly(blow):
    return blow._replace(combat_points=blow.combat_points + 3)


@rule
def attack(**given) -> Chance[Blow]:
    return fucube.attack(**given).map(deadly)


@rule
def group_fight(**given) -> Chance[Blow]:
    return fucube.group_fight(**given).map(deadly)


@rule
def casting(**given) -> Chance[Casting]:
    return fucube.casting(**given).map(lambda cast: cast._replace(points_inflicted=4))


@pytest.mark.parametrize(
    ("check", "move", "given"),
    [
        (attack, fucube.strike, BLOW),
        (attack, fucube.shoot, BLOW),
        (group_fight, fucube.brawl, {"who": "Teich", "foes": ["Assassin"]}),
        (
            casting,
            fucube.cast_spell,
            {"who": "Joniss", "spell": SPELL, "targets": ["Assassin"], "modifier": 1},
        ),
    ],
)
def test_a_replaced_check_gives_its_move_the_combat_points(check, move, given):
    games = under(check), under()
    for game in games:
        game.play(move, **given, faces=YES)
    assert [game.scene.last_roll.points_left for game in games] == [4, 1]
    assert ["House rule" in text(game.journal[-1].why()) for game in games] == [True, False]


def test_the_table_keeps_the_answer_of_a_replaced_roll():
    @rule
    def action(modifier: int = 0, scale: int = 0) -> Chance[Result]:
        return fucube.action(modifier, scale + 1)

    game = under(action)
    entry = game.play(fucube.resist, who="Teich", intensity=1, faces=YES)
    assert entry.outcome.answer == game.scene.last_roll.result.answer == "yes_and"


def test_the_journal_names_no_roller_and_no_points_for_a_spell_without_victims():
    game = alley()
    for entry in (
        game.play(fucube.strike, **BLOW, faces=YES),
        game.play(fucube.pay_reroll, dice=[1], faces=[2]),
    ):
        assert "The exchange goes to Teich" in text(entry) and "Roller" not in text(entry)
    spell = {"who": "Joniss", "spell": SPELL, "faces": YES_AND}
    assert "oints" not in text(tower().play(fucube.cast_spell, **spell))
    aimed = tower().play(fucube.cast_spell, **spell, targets=["Assassin"], modifier=1)
    assert aimed.outcome.points_inflicted == 2
