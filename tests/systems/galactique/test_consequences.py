"""Distances, helpers and local conditions, followed to the move that they bear on."""

from fractions import Fraction

import pytest

from rpgkit import Game
from rpgkit.systems import galactique as g
from tests.systems.galactique.test_evening import on_forge
from tests.systems.playing import refused

BRANN, GUARD, ORIANE, PIM = "Brann Kessad", "Karia guard", "Oriane Velt", "Pim Dorrance"


def said(turn):
    return " ".join(reminder.text for reminder in turn.reminders)


def test_empathy_carries_ten_metres_and_mind_reading_fifteen():
    game = Game(g)
    psi = {"who": "Sister Maelis", "discipline": "telepathy", "target": GUARD}
    game.play(g.stand_apart, metres=15)
    refused(game, "carries 10 m", g.use_psi, **psi, power=2)
    assert game.play(g.use_psi, **psi, power=3, faces=[1] * 4).outcome.success


def test_a_logimec_adds_three_to_hypnotism_and_to_repairs():
    game = Game(g)
    # Will 7 + 3 is half of all the throws of three dice.
    hypnosis = g.hypnotise(game.scene, who=ORIANE, target=GUARD, logimec=True)
    assert hypnosis.chance.odds("success")[True] == Fraction(1, 2)
    # Dexterity 9 + Repair 3 + 3.
    mending = {"who": PIM, "item": "Skimmer", "logimec": True}
    assert not game.play(g.mend, **mending, faces=[5, 5, 6]).outcome.success
    assert game.play(g.mend, **mending, faces=[5, 5, 5, 6]).outcome.success
    game.edit(PIM, "items", [("Formec", 6, 9, 2, 0, 2)])
    refused(game, "3 to 5", g.mend, who=PIM, item="Formec", logimec=True)


def test_poor_materials_give_a_smuggler_away():
    game = on_forge()
    game.edit(ORIANE, "cargo", [("Tools", 4, 10)])
    # Intelligence 9, less 2 for lacking Disguise.
    throw = {"who": ORIANE, "lot": 1, "faces": [2, 2, 3]}
    assert not game.play(g.hide_lot, **throw).outcome.caught
    game.undo()
    assert game.play(g.hide_lot, **throw, materials=-1).outcome.caught


def test_spare_parts_are_sold_only_where_the_machine_could_be():
    game = on_forge()
    game.play(g.buy_spares, who=PIM, item="Skimmer", price=2000)
    game.play(g.travel, world="Mire")
    refused(game, "sells such parts", g.buy_spares, who=PIM, item="Skimmer", price=2000)


def test_a_native_who_leaves_feels_the_next_worlds_gravity():
    game = on_forge()
    game.edit(BRANN, "native", True)
    game.play(g.travel, world="Mire")
    assert game.scene.score(game[BRANN], "strength") == 6  # 9, at 1.5 g


def test_an_arrival_tells_of_the_air_and_of_a_foreign_tongue():
    scene = on_forge().scene
    assert "interpreter" in said(g.travel(scene, world="Mire"))
    imperial = said(g.travel(scene, world="Hub"))
    assert "Air: " in imperial and "interpreter" not in imperial


def test_goods_in_demand_bear_a_local_tax():
    game = on_forge()
    game.edit(ORIANE, "cargo", [("Spices", 3, 10)])
    assert "local tax" not in said(g.offer_lot(game.scene, who=ORIANE, lot=1))
    game.play(g.survey_market, who=ORIANE, faces=[2, 3, 3])
    assert "local tax" in said(g.offer_lot(game.scene, who=ORIANE, lot=1))


@pytest.mark.parametrize("parting", ["stand_apart", "close_in", "exchange_fire"])
def test_no_hold_lasts_across_a_distance(parting):
    game = Game(g)
    game.play(g.grab, who=BRANN, target=GUARD, faces=[1] * 4)
    if parting == "stand_apart":
        game.play(g.stand_apart, metres=6)
    else:
        game.edit(PIM, "position", 40)
        for _ in range(2):
            game.play(getattr(g, parting), who=BRANN, target=PIM)
    assert game[GUARD].held_by == ""


def test_the_scenes_card_offers_what_makes_sense():
    def offered(game):
        return {offer.rule for offer in g.SYSTEM.scene_actions(game.scene)}

    assert {g.chart_sector, g.stand_apart, g.end_scene} <= offered(Game(g))
    game = on_forge()
    game.remove(GUARD)
    assert offered(game) == {
        g.travel,
        g.describe_world,
        g.add_animal,
        g.add_alien,
        g.pass_sequences,
        g.pass_hours,
        g.sleep,
        g.end_scene,
    }


def test_a_prepared_scene_sets_the_world_and_the_distance():
    game, sniper = Game(g), g.SYSTEM.opponents[6].changed(position=60)
    place = {"sector": on_forge().scene.sector, "visit": {"world": "Mire"}}
    game.start_scene(g.SYSTEM.prepare("The marsh", cast=[sniper], **place))
    assert g.SYSTEM.moment(game.scene) == "On Mire"
    refused(game, "60 m away", g.fight, who=BRANN, target=sniper.name)
