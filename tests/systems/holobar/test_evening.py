"""An evening with given dice, worked out by hand, and what random play must never break."""

from rpgkit import Game
from rpgkit.systems import holobar
from rpgkit.testing import play_at_random
from tests.systems.holobar.tables import ticks
from tests.systems.playing import offers, refused

NASIRA, TEMBA, KHEPRI = "Nasira", "Old Temba", "Khepri"


def test_an_evening():
    game = Game(holobar)
    # Track 65, hard: 55. A slow retry keeps the 55.
    game.play(holobar.use_skill, who=NASIRA, skill="Track", circumstance="hard", faces=[56])
    game.play(holobar.retry, faces=[55])
    assert ticks(game[NASIRA]) == ["Track"] and offers(game) == {}
    # 12 against 9 is 65 %, and 35 % the other way. Both succeed, and then Temba alone.
    haggle = {"who": KHEPRI, "skill": "Haggle", "target": TEMBA, "target_skill": "Haggle"}
    game.play(holobar.oppose, **haggle, long=True, faces=[65, 35, 66, 35])
    assert (ticks(game[KHEPRI]), ticks(game[TEMBA])) == ([], ["Haggle"])

    game.play(holobar.expose, who=KHEPRI, disease="plague", faces=[75])
    herbs = {"who": TEMBA, "skill": "Potions and herbs", "patient": KHEPRI, "disease": "plague"}
    refused(game, "endure the first", holobar.treat, **herbs)
    game.play(holobar.endure, who=KHEPRI, disease="plague", faces=[56])
    assert (game[KHEPRI].score("strength"), game[KHEPRI].score("constitution")) == (8, 10)
    assert offers(game)["treat"]["skill"] == "Potions and herbs"
    game.play(holobar.treat, **offers(game)["treat"], circumstance="easy", faces=[85])
    assert not game[KHEPRI].illnesses

    # 13 hit points less 15, and one more for the round. First aid is 55 − 15 − 10.
    game.play(holobar.wound, who=NASIRA, damage=15)
    game.play(holobar.end_round)
    aid = offers(game)["give_first_aid"]
    assert (aid["who"].name, aid["skill"]) == (TEMBA, "First aid")
    assert not game.play(
        holobar.give_first_aid, **aid, circumstance="hard", faces=[31]
    ).outcome.success
    game.play(holobar.end_round)
    game.play(holobar.give_first_aid, **aid, circumstance="hard", faces=[25])
    game.play(holobar.end_round)
    assert game[NASIRA].hit_points == -4
    (waking,) = game.system.reminders(game.scene)
    game.play(waking.offer.rule, **waking.offer.arguments)
    assert (game[NASIRA].hit_points, game[NASIRA].health) == (2, "down")
    game.play(holobar.get_up, who=NASIRA, faces=[10])
    game.play(holobar.award_points, who=NASIRA, shared=4, acting=2)
    game.play(holobar.raise_skill, who=NASIRA, skill="Track", gain="10")
    nasira = game[NASIRA]
    assert (nasira.skill("Track"), nasira.tied_points, nasira.free_points) == (75, 0, 3)

    game.play(holobar.wound, who=TEMBA, damage=20)
    refused(game, "cannot act: dead", holobar.oppose, **haggle)
    game.play(holobar.last_dream, **offers(game)["last_dream"], faces=[45])
    assert game[TEMBA].afterlife == "dreamlands"
    refused(game, "already left", holobar.last_dream, who=TEMBA, skill="Dream")


def test_random_play_pays_for_all_and_lets_no_one_senseless_act():
    acts = {"use_skill", "oppose", "overcome", "give_first_aid", "treat", "spend_week"}
    rolls = purchases = 0
    for seed in range(6):
        game = Game(holobar)
        start = game.scene
        for before, entry in play_at_random(game, 200, seed=seed):
            move, given = entry.move.rpartition(".")[2], entry.arguments
            if move in acts:
                rolls += 1
                for name in {given["who"], given.get("target", given["who"])}:
                    assert before[name].hit_points > 1 and not before[name].collapsed
            if move == "raise_skill":
                purchases += 1
                old, new = before[given["who"]], game[given["who"]]
                paid = old.tied_points + old.free_points - new.tied_points - new.free_points
                price = {"5": 1, "10": 3, "15": 6}[given["gain"]]
                assert paid == (price if given["skill"] in ticks(old) else 2 * price)
        while game.journal:
            game.undo()
        assert game.scene == start
    assert rolls > 30 and purchases


def test_rivals_are_ranked_by_how_often_they_beat_the_partys_best():
    chances = []
    for rival in holobar.SYSTEM.opponents:
        party, trade = holobar.SYSTEM.ready_made, rival.skills[0].name
        scene = Game(holobar, [*party, rival]).scene
        contests = [
            holobar.oppose(scene, rival, trade, who.name, trade)
            for who in party
            if trade in [line.name for line in who.skills]
        ]
        chances.append(min(100 * turn.chance.odds("success")[True] for turn in contests))
    assert chances == [20, 35, 50, 65, 75, 90]
