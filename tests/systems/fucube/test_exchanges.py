"""After an attack's roll: the defender's reroll, and the points that are still to spend."""

from fractions import Fraction
from itertools import combinations, product

import pytest

from rpgkit.rules import step
from rpgkit.systems import fucube
from tests.systems.fucube.tables import NO, SPELL, YES, YES_AND, alley, tower
from tests.systems.playing import offers, refused


def attacked(faces, **teich):
    """The assassin's concept and asset against Teich's concept and leather: five dice."""
    game = alley(**teich)
    game.play(fucube.strike, who="Assassin", target="Teich", assets=["Knife work"], faces=faces)
    return game


def question(game, who="Assassin"):
    return step(game.scene, fucube.attempt, who=who).turn.confirm


def test_a_new_roll_asks_until_both_points_of_a_yes_and_are_spent():
    game = attacked(YES_AND)
    assert "spend: 2." in question(game)
    game.play(fucube.spend_combat_point, who="Teich")
    assert "spend: 1." in question(game) and not question(game, "Teich")
    game.play(fucube.spend_combat_point, who="Teich")
    assert not question(game)


def test_a_program_may_still_roll_on_and_a_reroll_does_not_ask():
    game = attacked(NO)
    assert "spend: 1." in question(game)
    assert not step(game.scene, fucube.pay_reroll, dice=[1]).turn.confirm
    game.play(fucube.attempt, who="Assassin", modifier=-1, faces=YES)
    assert not question(game)


def test_nothing_is_asked_about_points_that_no_one_is_left_to_take():
    game = attacked(YES_AND, minion=True, concept_value=2, aura=0)
    game.play(fucube.spend_combat_point, who="Teich")
    assert game.scene.last_roll.points_left == 1 and not question(game, "Assassin")


@pytest.mark.parametrize(
    ("victims", "faces", "asks"), [([], YES, False), ([1], YES, True), ([], NO, True)]
)
def test_a_spell_has_points_at_stake_if_it_has_victims_or_backfires(victims, faces, asks):
    game = tower()
    against = {"victims": victims, "modifier": len(victims)}
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, **against, faces=faces)
    assert bool(question(game, "Joniss")) is asks


def test_starting_a_race_leaves_the_points_to_spend():
    game = attacked(YES)
    game.play(fucube.start_race)
    game.play(fucube.spend_combat_point, who="Teich")
    assert game["Teich"].aura == 3


def test_a_defender_pays_one_aura_to_turn_a_hit_into_a_miss():
    game = attacked(YES)
    offer = offers(game)["pay_reroll"]
    assert offer == {"roll": "Assassin", "dice": [2, 3, 4, 5], "paid_by": "Teich"}
    entry = game.play(fucube.pay_reroll, **offer, faces=[1, 2, 3, 6])
    assert (entry.outcome.answer, game.scene.last_roll.winners) == (
        "no",
        (game.scene.last_roll.target,),
    )
    assert (game["Teich"].aura, game["Assassin"].aura) == (3, 2)
    assert offers(game)["pay_reroll"].keys() == {"roll", "dice"}


def test_a_defender_needs_aura_and_a_bystander_cannot_pay():
    game = attacked(YES, aura=0)
    assert "paid_by" not in offers(game)["pay_reroll"]
    refused(game, "Teich has 0", fucube.pay_reroll, dice=[2], paid_by="Teich")
    game.play(fucube.attempt, who="Teich", modifier=-1, faces=YES)
    refused(game, "Assassin", fucube.pay_reroll, dice=[2], paid_by="Assassin")


def test_a_foe_may_pay_in_a_group_fight():
    game = alley()
    game.play(fucube.brawl, who="Teich", foes=["Assassin"], faces=YES)
    game.play(fucube.pay_reroll, dice=[2], paid_by="Assassin", faces=[1])
    assert (game["Teich"].aura, game["Assassin"].aura) == (4, 1)


@pytest.mark.parametrize(("modifier", "scale"), [(1, 0), (-1, 0), (1, -1), (-1, 1)])
def test_a_defenders_advice_is_the_best_of_all_choices(modifier, scale):
    hand, game = [2, 4, 4, 5, 6, 6], alley()
    how = {"modifier": modifier + 1, "scale": scale, "faces": hand}
    game.play(fucube.strike, who="Assassin", target="Teich", **how)

    def chance_of_a_no(staying):
        throws = list(product((1, 6), repeat=len(hand) - len(staying)))
        kept = (sorted([*staying, *new], reverse=modifier > 0)[:5] for new in throws)
        return Fraction(sum(sum(n > 3 for n in five) + scale < 3 for five in kept), len(throws))

    best = max(chance_of_a_no(some) for count in range(6) for some in combinations(hand, count))
    advice = step(game.scene, fucube.pay_reroll, dice=[1], paid_by="Teich").turn.advice()
    _, again, chance, _ = next(row for row in advice.rows if row[0] == "No, but…")
    assert (sorted(again), chance.fraction) == ([4, 4, 5, 6, 6], best)
