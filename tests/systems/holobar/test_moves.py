"""What each move does to the table."""

import pytest

from rpgkit.systems import holobar
from tests.systems.holobar.tables import foretold, table, ticks
from tests.systems.playing import offers, refused


def test_a_collapsed_character_can_only_get_up():
    game = table(illnesses=["plague"])
    game.play(holobar.wound, who="Ana", damage=5, faces=[26])
    for move, arguments in {
        holobar.use_skill: {"skill": "Climb"},
        holobar.use_characteristic: {},
        holobar.overcome: {},
        holobar.oppose: {"skill": "Climb", "target": "Bo", "target_skill": "Climb"},
        holobar.give_first_aid: {"skill": "Herbs", "patient": "Bo"},
        holobar.treat: {"skill": "Herbs", "patient": "Ana", "disease": "plague"},
        holobar.spend_week: {"skill": "Fire"},
        holobar.read_papyrus: {"skill": "Fire"},
    }.items():
        refused(game, "can only crawl", move, who="Ana", **arguments)
    game.play(holobar.end_round)
    game.play(holobar.get_up, who="Ana", faces=[26])
    assert game["Ana"].health == "down"
    game.play(holobar.end_round)
    game.play(holobar.get_up, who="Ana", faces=[25])
    assert game["Ana"].health == "wounded"
    refused(game, "has not collapsed", holobar.get_up, who="Ana")


def test_herbs_are_tried_once_an_interval():
    game = table(illnesses=[("plague", 15)])
    herbs = {"who": "Bo", "skill": "Herbs", "patient": "Ana", "disease": "plague"}
    game.play(holobar.treat, faces=[60], **herbs)
    refused(game, "already tried", holobar.treat, **herbs)
    game.play(holobar.endure, who="Ana", disease="plague", faces=[50])
    game.play(holobar.treat, faces=[60], **herbs)
    assert game["Ana"].illnesses[0].virulence == 5


def test_first_aid_herbs_and_contests_tick_their_skill():
    for move, arguments in {
        holobar.give_first_aid: {"patient": "Bo"},
        holobar.treat: {"patient": "Ana", "disease": "plague"},
        holobar.oppose: {"target": "Bo", "target_skill": "Herbs"},
    }.items():
        for face, important, ticked in (40, True, ["Herbs"]), (40, False, []), (70, True, []):
            game = table(illnesses=["plague"])
            game.play(
                move, who="Ana", skill="Herbs", important=important, faces=[face], **arguments
            )
            assert ticks(game["Ana"]) == ticked
            assert bool(game["Ana"].illnesses) == (move is not holobar.treat or face == 70)


def test_adventure_points_do_not_raise_the_dead():
    game = table(characteristics={"strength": 0}, free_points=5)
    refused(game, "Ana is dead", holobar.raise_characteristic, who="Ana")


def test_a_shaman_pays_only_for_a_new_name():
    game = table(calling="shaman", free_points=9)
    refused(game, "does not know yet", holobar.learn_spirit, who="Ana")
    game.play(holobar.learn_spirit, who="Ana", name="Ibis", category="d")
    assert (game["Ana"].spirits, game["Ana"].free_points) == (("Ibis (D)",), 6)
    refused(game, "does not know yet", holobar.learn_spirit, who="Ana", name="Ibis", category="d")


def test_the_advice_beside_a_roll_follows_its_settings():
    scene = table(illnesses=[("pneumonia", 5, 2)]).scene
    sure = foretold(scene, holobar.use_skill, who="Ana", skill="Lore", modifier=35)
    assert "110 or less" in sure and "96 to 00 a fumble" in sure
    hard = holobar.use_skill(scene, "Ana", "Climb", circumstance="very_hard")
    assert hard.advice() == holobar.retry_advice(30)
    squalid = holobar.endure(scene, "Ana", "pneumonia", multiplier=3)
    assert squalid.advice().rows == holobar.prognosis("pneumonia", 10, multiplier=3).rows[:1]
    late = holobar.treat(scene, "Bo", "Herbs", "Ana", "pneumonia", penalty="by_loss")
    assert late.advice().rows == holobar.prognosis("pneumonia", 10, 50, penalty="by_loss").rows


@pytest.mark.parametrize(
    ("arguments", "faces", "ticked"),
    [
        ({"skill": "Climb"}, [50], True),
        ({"skill": "Climb"}, [51], False),
        ({"skill": "Climb", "important": False}, [1], False),
        ({"skill": "Herbs", "circumstance": "very_easy"}, [80], True),
        ({"skill": "Climb", "failures": 2}, [26], False),
        ({"skill": "Climb", "support": "Lore"}, [3, 75], True),
        ({"skill": "Lore"}, [4], False),
        ({"skill": "Lore"}, [3], True),
        ({"skill": "Fire"}, [1], False),
    ],
)
def test_what_ticks_a_skill(arguments, faces, ticked):
    game = table()
    game.play(holobar.use_skill, who="Ana", faces=faces, **arguments)
    assert ticks(game["Ana"]) == [arguments["skill"]] * ticked


def test_rolls_from_the_sheet():
    scene = table(characteristics={"power": 14}).scene
    assert (
        holobar.use_characteristic(scene, "Ana", "POU", 5).chance.odds("success")[True] * 100 == 70
    )
    assert holobar.overcome(scene, "Ana", "power", 18).chance.odds("success")[True] * 100 == 30


def test_half_of_an_award_goes_to_ticked_skills():
    game = table(skills=[("Climb", 50, True), ("Herbs", 60)])
    refused(game, "from 1 to 10", holobar.award_points, who="Ana", shared=11)
    refused(game, "from 1 to 3", holobar.award_points, who="Ana", acting=4)
    game.play(holobar.award_points, who="Ana", shared=5, acting=2)
    assert (game["Ana"].tied_points, game["Ana"].free_points) == (4, 3)
    refused(
        game,
        "costs 6 points, and Ana can spend 3",
        holobar.raise_skill,
        who="Ana",
        skill="Herbs",
        gain="10",
    )
    game.play(holobar.raise_skill, who="Ana", skill="Climb", gain="15")
    assert (game["Ana"].tied_points, game["Ana"].free_points, game["Ana"].skill("Climb")) == (
        0,
        1,
        65,
    )
    refused(game, "already raised", holobar.raise_skill, who="Ana", skill="Climb")
    refused(game, "Fire", holobar.raise_skill, who="Ana", skill="Fire")
    game.play(holobar.erase_ticks, who="Ana")
    game.play(holobar.award_points, who="Ana", shared=1, acting=1)
    game.play(holobar.raise_skill, who="Ana", skill="Climb")
    assert (game["Ana"].tied_points, game["Ana"].free_points, game["Ana"].skill("Climb")) == (
        1,
        0,
        70,
    )


def test_the_price_lists():
    prices = [
        holobar.skill_price(gain, ticked) for ticked in (True, False) for gain in ("5", "10", "15")
    ]
    assert prices == [1, 3, 6, 2, 6, 12]
    assert [holobar.spirit_price(category) for category in "BCDEF"] == [1, 2, 3, 6, 12]


@pytest.mark.parametrize(
    ("name", "value", "calling", "price"),
    [
        ("strength", 9, "layperson", 1),
        ("constitution", 10, "layperson", 2),
        ("dexterity", 14, "layperson", 2),
        ("appearance", 3, "layperson", 1),
        ("power", 9, "layperson", 2),
        ("power", 14, "shaman", 2),
        ("power", 15, "shaman", 3),
    ],
)
def test_the_price_of_a_characteristic(name, value, calling, price):
    game = table(
        characteristics={name: value}, calling=calling, free_points=price - 1, tied_points=9
    )
    refused(
        game, f"costs {price} points", holobar.raise_characteristic, who="Ana", characteristic=name
    )
    game.edit("Ana", "free_points", price)
    game.play(holobar.raise_characteristic, who="Ana", characteristic=name)
    assert (game["Ana"].score(name), game["Ana"].free_points) == (value + 1, 0)


@pytest.mark.parametrize(
    ("name", "value", "calling", "reason"),
    [
        ("size", 9, "shaman", "cannot be raised"),
        ("intelligence", 9, "shaman", "cannot be raised"),
        ("strength", 15, "shaman", "past 15"),
        ("power", 15, "magician", "past 15"),
        ("power", 18, "shaman", "racial maximum is 18"),
    ],
)
def test_the_limits_of_a_characteristic(name, value, calling, reason):
    game = table(characteristics={name: value}, calling=calling, free_points=20)
    refused(game, reason, holobar.raise_characteristic, who="Ana", characteristic=name)


def test_new_skills_and_magic_dice():
    game = table(free_points=14)
    refused(game, "Only a shaman", holobar.learn_spirit, who="Ana", name="Ibis")
    refused(game, "Only an initiate", holobar.buy_magic_die, who="Ana")
    refused(game, "Climb", holobar.take_up_skill, who="Ana", skill="Climb")
    game.edit("Ana", "calling", "initiate")
    game.play(holobar.take_up_skill, who="Ana", skill="Swim")
    game.play(holobar.buy_magic_die, who="Ana")
    assert (game["Ana"].skill("Swim"), game["Ana"].magic_dice, game["Ana"].free_points) == (
        30,
        1,
        0,
    )


def test_study_remembers_its_failed_weeks():
    game = table()
    for face, value, failed in (51, 70, 1), (61, 70, 2), (70, 75, 0), (3, 75, 1), (3, 80, 0):
        game.play(holobar.spend_week, who="Ana", skill="Fire", faces=[face])
        assert (game["Ana"].skill("Fire"), game["Ana"].magic_skills[0].failed_weeks) == (
            value,
            failed,
        )
    for face, value in (3, 80), (2, 85):
        game.play(holobar.read_papyrus, who="Ana", skill="Fire", coefficient=4, faces=[face])
        assert game["Ana"].skill("Fire") == value


def test_a_coma_bleeds_until_first_aid_or_death():
    game = table()
    refused(game, "still alive", holobar.last_dream, who="Ana", skill="Lore")
    assert game.play(holobar.wound, who="Ana", damage=4).faces == ()
    assert game.play(holobar.wound, who="Ana", damage=8).faces == ()
    refused(game, "cannot act: coma", holobar.use_skill, who="Ana", skill="Climb")
    for face in (51, 45):
        game.play(holobar.give_first_aid, who="Bo", skill="Herbs", patient="Ana", faces=[face])
        game.play(holobar.end_round)
        assert game["Ana"].hit_points == -3
    assert offers(game) == {}
    game.play(holobar.heal, who="Ana", points=50)
    assert game["Ana"].hit_points == 10
    game.undo()
    game.play(holobar.wound, who="Ana", damage=6)
    game.play(holobar.end_round)
    refused(game, "Ana is dead", holobar.heal, who="Ana")
    assert game.play(holobar.last_dream, who="Ana", skill="Lore", faces=[75]).outcome.success


def test_a_spirits_disease_runs_its_course_without_herbs():
    game = table()
    game.play(holobar.possess, who="Ana", disease="pneumonia", spirit_power=5)
    refused(game, "already has this disease", holobar.expose, who="Ana", disease="pneumonia")
    refused(
        game,
        "against a spirit",
        holobar.treat,
        who="Bo",
        skill="Herbs",
        patient="Ana",
        disease="pneumonia",
    )
    for face, virulence, constitution in (
        (96, [15], 9),
        (46, [15], 8),
        (9, [15], 8),
        (8, [10], 8),
        (1, [5], 8),
        (1, [], 8),
    ):
        game.play(holobar.endure, who="Ana", disease="pneumonia", faces=[face])
        assert [illness.virulence for illness in game["Ana"].illnesses] == virulence
        assert game["Ana"].score("constitution") == constitution
