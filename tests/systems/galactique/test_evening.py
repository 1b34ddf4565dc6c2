"""An evening with given faces, and sheets worked out by hand."""

from rpgkit import Game
from rpgkit.systems import galactique as g
from rpgkit.testing import play_at_random
from tests.systems.playing import offers, refused

BRANN, ORIANE, MAELIS, PIM, GUARD = (who.name for who in g.SYSTEM.ready_made)


def world(name, column, size, tech_level, *resources):
    place = {"name": name, "column": column, "row": 1, "size": size, "life": "intelligent"}
    return place | {"tech_level": tech_level, "regime": "bureaucracy", "resources": resources}


def on_forge():
    game = Game(g)
    worlds = [
        world("Forge", 1, 6, 4, "Tools", "Weapons", "Food"),
        world("Hub", 2, 3, 6),
        world("Mire", 3, 9, 2),
    ]
    game.override("sector", g.Sector(name="Rim", worlds=worlds))
    game.play(g.travel, world="Forge")
    return game


def test_a_trading_voyage(plain_damage):
    game = on_forge()
    game.use_table("damage", plain_damage)
    refused(game, "goods", g.ask_price, who=ORIANE, goods="Tools")
    for _ in range(3):
        game.play(g.survey_market, who=ORIANE, faces=[2, 3, 3])
    assert (game.scene.visit.on_sale, game.scene.visit.in_demand[0]) == (
        ("Tools", "Weapons", "Food"),
        "Spices",
    )
    # Without Valuation, tech level 4 gives only two rolls.
    refused(game, "nothing more", g.survey_market, who=BRANN)

    # Ten tools: 15 × tech level 4 × two dice of 3 × 10 = 1,800. Haggling takes off
    # 1 + grade 3 + Charm 10 − 4 = 10 %, then at Charm 9, 6 + 3 + 9 − 4 = 14 %.
    game.play(g.ask_price, who=ORIANE, goods="Tools", faces=[1, 2])
    assert {"bargain", "close_deal"} <= set(offers(game))
    game.play(g.bargain, faces=[4, 4, 5, 1])
    assert game.scene.deal.credits == 1620
    game.play(g.bargain, faces=[4, 4, 4, 6])
    game.play(g.close_deal)
    assert game[ORIANE].credits == 4000 - 1548 == 2452
    refused(game, "No price", g.close_deal)

    # Two weapons: 40 × 4 × three dice of 3 × 2 = 960, and the seller will not budge.
    game.play(g.ask_price, who=ORIANE, goods="Weapons", quantity=2, faces=[1, 1, 1])
    game.play(g.bargain, faces=[6, 6, 6])
    refused(game, "firm", g.bargain)
    game.play(g.close_deal)
    refused(game, "lower tech level", g.travel, world="Mire")
    # Customs find them: twice a tenth of 80, two days in prison, and no weapons.
    game.play(g.hide_lot, who=ORIANE, lot=2, faces=[3, 3, 2])
    oriane = game[ORIANE]
    assert (oriane.credits, oriane.days_in_prison, len(oriane.cargo)) == (2452 - 960 - 16, 2, 1)
    refused(game, "in prison", g.travel, world="Hub")
    # A bribe for two days: (4 − 3 + 1) × tech level 4 × bureaucracy 6 × 2 = 96.
    game.play(g.offer_bribe, who=ORIANE, their_grade=1, days=2, faces=[4, 4, 4, 4])
    game.play(g.close_deal)
    game.play(g.leave_prison, who=ORIANE)

    # The tax is a tenth of 150, once.
    assert game.play(g.travel, world="Hub").outcome.tax == 15
    assert game[ORIANE].credits == 1476 - 96 - 15 == 1365
    assert game.play(g.travel, world="Mire").outcome is None
    # At 1.5 g, Brann's Strength of 9 is 6: with Close combat 2, a 9 misses.
    assert not game.play(g.strike, who=BRANN, target=GUARD, faces=[3, 3, 3]).outcome.hit
    game.play(g.travel, world="Hub")
    # At 0.5 g it is 18. A sword does 18 / 2 + 3, less 2 for leather.
    game.play(g.strike, who=BRANN, target=GUARD, faces=[6, 6, 6])
    assert (game[GUARD].damage, game[GUARD].condition) == (10, "stunned")

    # Sold two tech levels away: 15 × 4 × 2 × two dice of 7 × 10 = 8,400, plus 12 %.
    refused(game, "does not carry", g.offer_lot, who=ORIANE, lot=1, quantity=11)
    game.play(g.offer_lot, who=ORIANE, lot=1, faces=[3, 4])
    game.play(g.bargain, faces=[1, 1, 1, 3])
    game.play(g.close_deal)
    assert (game[ORIANE].credits, game[ORIANE].cargo) == (1365 + 9408, ())

    # Pim's skimmer has 2 points of damage. One part at 1 % mends one, and a workshop the other.
    skimmer = {"who": PIM, "item": "Skimmer"}
    game.edit(PIM, "items", [("Skimmer", 4, 9, 2)])
    refused(game, "Give the price", g.buy_spares, **skimmer)
    refused(game, "no spare parts", g.mend, **skimmer)
    game.play(g.buy_spares, **skimmer, price=5000)
    game.play(g.mend, **skimmer, from_spares=True, faces=[1, 1, 1, 6])
    assert (game[PIM].items[0].damage, game[PIM].items[0].spares) == (1, 0)
    game.play(g.hire_workshop, **skimmer, price=5000)
    assert (game[PIM].items[0].damage, game[PIM].credits) == (0, 800 - 50 - 50)


def test_an_item_is_bought_damaged_and_converted():
    game = on_forge()
    game.play(g.shop, who=BRANN, name="Radio", price=400)
    refused(game, "costs 400", g.close_deal)
    game.play(g.walk_away)
    # Charm 6 less 2 without Valuation, averaged with Will 8 plus Repair 3.
    game.play(g.shop, who=PIM, name="Radio", price=400)
    game.play(g.close_deal)
    assert (game[PIM].items[2].quality, game[PIM].credits) == (7, 400)
    game.play(g.damage_item, who=PIM, item="Radio", points=10)
    assert game[PIM].items[2].damage == 10 - 2 * 4
    game.play(g.convert, who=PIM, item="Radio", name="Jammer", faces=[4, 4, 5, 2])
    assert (game[PIM].items[2].state, game[PIM].items[3].quality) == ("broken", 2 + 3)


def test_a_smuggler_gets_through_or_ends_in_debt():
    game = on_forge()
    game.edit(BRANN, "cargo", [("Robots", 4, 10), ("Weapons", 4, 10)])
    game.play(g.hide_lot, who=BRANN, lot=2, faces=[1, 1, 1])
    game.play(g.hide_lot, who=BRANN, lot=1, faces=[6, 6, 6])
    assert (game[BRANN].credits, game[BRANN].debt) == (0, 2 * 500 - 300)
    assert game.play(g.travel, world="Mire").outcome is None
    game.play(g.offer_lot, who=BRANN, lot=2, quantity=1, faces=[1, 1, 1])
    game.play(g.close_deal)
    assert (game[BRANN].credits, game[BRANN].debt) == (40 * 4 * 2 * 3 - 700, 0)
    assert game[BRANN].cargo[1].quantity == 9


def test_the_party_follows_its_world_through_a_renaming():
    game = on_forge()
    game.play(g.describe_world, world="Forge", name="Anvil")
    assert game.scene.world.name == "Anvil"
    sector = game.scene.sector
    renamed = [sector.worlds[0].changed(name="Tongs"), *sector.worlds[1:]]
    game.override("sector", sector.changed(worlds=renamed))
    assert game.scene.world.name == "Tongs"
    game.override("sector", sector.changed(worlds=renamed[1:]))
    assert game.scene.visit is None


def test_charting_again_asks_only_if_the_sector_was_edited():
    game = Game(g)
    assert not g.chart_sector(game.scene, number=7).confirm
    game.play(g.chart_sector, number=7)
    assert not g.chart_sector(game.scene, number=8).confirm
    game.play(g.describe_world, world=game.scene.sector.worlds[0].name, notes="Pirates")
    assert "Replace it?" in g.chart_sector(game.scene, number=8).confirm


def test_random_play_pays_for_all_and_lets_nobody_unconscious_act():
    game, seen = on_forge(), set()
    # Random play seldom comes to an open deal that someone can pay for.
    for who in game.scene.characters:
        game.play(g.shop, who=who, name="Radio", price=0)
    passive = {"wound", "take_fall", "catch_blast", "risk_infection", "check_up", "mend"}
    for before, entry in play_at_random(game, 900, seed=1):
        move, who = entry.move.removeprefix("galactique."), entry.arguments.get("who")
        seen.add(move)
        if who and entry.dice and move not in passive:
            # Whoever is behind on the clock catches up first, and may come round.
            assert before.caught_up()[who].condition in ("fit", "stunned"), move
        for old, new in zip(before.characters, game.scene.characters, strict=False):
            if new.credits > old.credits:
                assert move == "close_deal" and new.cargo != old.cargo
            if move == "close_deal" and old.name == entry.arguments["deal"]:
                deal = next(deal for deal in before.deals if deal.who == old.name)
                assert deal.selling or old.credits - new.credits == deal.credits
                assert deal not in game.scene.deals
    assert {"close_deal", "fight", "travel", "shoot"} <= seen
