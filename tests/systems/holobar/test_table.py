"""Sides, whose choice each is, follow-ups, and what the players are told."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.secrets.players import players_scene
from rpgkit.systems import holobar
from rpgkit.views import luck, recap
from tests.systems.holobar.tables import foretold, table
from tests.systems.playing import offers, refused

NASIRA, TEMBA, KHEPRI, MERCHANT = "Nasira", "Old Temba", "Khepri", "Salt merchant"


def market():
    sefa = holobar.Character(name="Sefa", bystander=True)
    return Game(holobar, [sefa, *holobar.SYSTEM.ready_made, holobar.SYSTEM.opponents[3]])


def test_each_keeps_their_retry_whatever_the_others_roll():
    game = Game(holobar)
    game.play(holobar.use_skill, who=NASIRA, skill="Track", faces=[90])
    game.play(holobar.use_skill, who=KHEPRI, skill="Haggle", faces=[10])
    assert not game.play(holobar.retry, pace="hasty", faces=[56]).outcome.success
    game.play(holobar.use_skill, who=TEMBA, skill="Dream", faces=[90])
    assert game.play(holobar.retry, attempt=NASIRA, pace="hasty", faces=[40]).outcome.success
    assert offers(game)["retry"]["attempt"] == TEMBA and "Nasira tries again" in recap(game)


@pytest.mark.parametrize(
    ("move", "given", "stays"),
    [
        ("overcome", {"who": "Ana"}, False),
        ("pass_time", {"count": 23}, True),
        ("pass_time", {"count": 24}, False),
    ],
)
def test_when_a_retry_lapses(move, given, stays):
    game = table()
    game.play(holobar.use_skill, who="Ana", skill="Climb", faces=[90])
    game.play(move, **given)
    assert ("retry" in offers(game)) == stays


def test_the_reminder_of_a_fumble_goes_with_the_next_move():
    game = table()
    game.play(holobar.use_skill, who="Ana", skill="Climb", faces=[96])
    assert len(game.system.reminders(game.scene)) == 1
    game.play(holobar.overcome, who="Bo")
    assert not game.system.reminders(game.scene)


@pytest.mark.parametrize("fumbled", [False, True])
def test_an_old_games_failed_roll_is_kept(fumbled):
    last = {"who": "Ana", "skill": "Climb", "hasty": 2, "fumbled": fumbled}
    old = {"characters": [table()["Ana"].model_dump()], "last_attempt": last}
    scene = holobar.SYSTEM.scene.model_validate(holobar.SYSTEM.upgrade(old))
    assert [attempt.hasty for attempt in scene.attempts] == ([] if fumbled else [2])
    assert len(scene.fumbles) == fumbled


@pytest.mark.parametrize(
    ("move", "given", "target"),
    [
        (holobar.use_skill, {"skill": "Herbs"}, 60),
        (holobar.give_first_aid, {"skill": "Herbs", "patient": "Bo"}, 60),
        (holobar.treat, {"patient": "Ana"}, 60),
        (holobar.oppose, {"skill": "Herbs", "target": "Bo"}, 50),
    ],
)
@pytest.mark.parametrize("helper", ["Ana", "Cy"])
def test_a_supporting_roll_reaches_every_roll_of_a_skill(move, given, target, helper):
    game = table(illnesses=["plague"])
    game.add(holobar.Character(name="Cy", skills=[("Lore", 75)]))
    for face, bonus in (3, 25), (75, 10), (76, 0), (96, -25):
        chance = move(game.scene, who="Ana", helper=helper, support="Lore", **given).chance
        made = [chance.roll(faces=[face, target + bonus + n]).outcome.success for n in (0, 1)]
        assert made == [True, False]


def test_nobody_is_guessed():
    game = market()
    assert game.play(holobar.oppose, who=KHEPRI, skill="Haggle").arguments["target"] == MERCHANT
    refused(Game(holobar), "choose among", holobar.oppose, who=KHEPRI, skill="Haggle")
    game.play(holobar.wound, who=KHEPRI, damage=1)
    assert game.play(holobar.give_first_aid, who=TEMBA).arguments["patient"] == KHEPRI
    refused(game, "Choose the skill", holobar.give_first_aid, who=KHEPRI)
    game.play(holobar.wound, who=NASIRA, damage=2)
    refused(game, "choose among", holobar.give_first_aid, who=TEMBA)


def test_a_contest_gathers_each_ones_choices():
    game = market()
    khepri = game.seat(KHEPRI)
    with pytest.raises(RpgkitError, match="not for Khepri"):
        khepri.propose(holobar.oppose, skill="Haggle", circumstance="easy")
    asked = khepri.propose(holobar.oppose, skill="Haggle", long=True, helper=TEMBA)
    assert set(asked.waiting_for) == {MERCHANT, TEMBA}
    game.seat(TEMBA).answer(asked, support="Dream")
    game.seat(MERCHANT).answer(asked, target_skill="Old scripts", withdraws=True)
    # 12 against 6 is 80 %, with 10 for the support and −20 for the circumstance.
    assert asked.approve(circumstance="very_hard", faces=[45, 70]).outcome.success


def test_one_may_support_oneself_and_a_helper_may_decline():
    game = market()
    asked = game.seat(KHEPRI).propose(holobar.use_skill, skill="Pick locks", support="Old scripts")
    assert not asked.waiting_for and asked.approve(faces=[70, 50]).outcome.success
    asked = game.seat(KHEPRI).propose(holobar.use_skill, skill="Haggle", helper=TEMBA)
    game.seat(TEMBA).answer(asked, helps=False)
    assert not asked.approve(faces=[61]).outcome.success


def test_a_patient_may_decline_care():
    game = table(illnesses=["plague"])
    asked = game.seat("Bo").propose(holobar.treat, patient="Ana")
    game.seat("Ana").answer(asked, consents=False)
    before = game.scene
    assert asked.approve().outcome == "declined" and game.scene == before


def test_one_award_for_the_whole_party():
    game = market()
    game.play(holobar.wound, who=NASIRA, damage=14)
    game.play(holobar.award_party, shared=4, played_well=[NASIRA], played_best=[KHEPRI])
    earned = {who.name: who.tied_points + who.free_points for who in game.scene.characters}
    assert earned == {"Sefa": 0, NASIRA: 6, TEMBA: 5, KHEPRI: 7, MERCHANT: 0}
    refused(game, "not of the party", holobar.award_party, played_well=[MERCHANT])


def test_a_purchase_is_offered_with_its_price():
    game = table(skills=[("Climb", 50, True)])
    game.play(holobar.award_party)
    more = {"who": "Ana", "skill": "Climb", "gain": "10"}
    assert "0 points for ticked skills, and 1" in foretold(game.scene, holobar.raise_skill, **more)
    game.play(holobar.raise_skill, **offers(game)["raise_skill"])
    assert game["Ana"].skill("Climb") == 55 and not offers(game)


def test_a_papyrus_keeps_its_secrets_and_a_player_may_still_ask_to_study_it():
    game = table(papyri=[("Red scroll", "Fire", 4), ("Blank scroll",)])
    seen = players_scene(game.history)["Ana"].papyri[0]
    assert not seen.skill and seen.coefficient != 4
    asked = game.seat("Ana").propose(holobar.study_papyrus, scroll="Red scroll")
    assert asked.approve(faces=[40]).secret and game["Ana"].skill("Fire") == 75
    assert game.play(holobar.read_papyrus, who="Ana", skill="Fire").secret
    refused(game, "which magical skill", holobar.study_papyrus, who="Ana", scroll="Blank scroll")


def test_a_fever_is_no_success_and_a_cure_is_told_as_one():
    game = table()
    game.play(holobar.expose, who="Ana", disease="plague", faces=[75])
    assert [(row[0], row[3]) for row in luck(game).rows] == [("Ana", 0)]
    game.play(holobar.endure, who="Ana", faces=[10])
    assert "Cured" in recap(game)


def test_the_card_of_the_dying_keeps_their_hit_points():
    game = table(hit_points=-3)
    assert game.system.glance(game.scene, game["Ana"]).tags[0].text == "Coma, −3 HP"


@pytest.mark.parametrize(
    ("move", "given", "harder"),
    [
        (holobar.use_characteristic, {}, 20),
        (holobar.overcome, {}, 40),
        (holobar.oppose, {"skill": "Climb", "target": "Bo"}, 40),
    ],
)
def test_too_heavy_a_load_is_offered_on_every_feat(move, given, harder):
    scene = table(items=[("Goat", "creature", 11)]).scene
    (reminder,) = move(scene, who="Ana", **given).reminders
    assert 100 * move(scene, **reminder.offer.arguments).chance.odds("success")[True] == harder
